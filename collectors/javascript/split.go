package javascript

import (
	"bytes"
	"path"
	"strings"

	"observe/collectors/javascript/syntax"
)

// Splitter cuts files into the declarations, imports and exports of modules. It keeps its room from one file to the next.
type Splitter struct {
	scanner
	module *Module
	// found are the module's declarations, whose names and texts lie one after the other in these.
	found        []found
	names, texts []byte
	// numbers holds the number of each name of the module, by its hash.
	numbers map[uint64]int32
	uses    []reference
	// file is the source file that the last comment named.
	file    string
	comment int // the next to look at
	// keepsAssets is set where any variable may be asked for by name.
	keepsAssets bool
}

type span struct{ from, to int }

// statements reads the top-level statements.
func (s *Splitter) statements() {
	for i := 0; i < len(s.tokens); {
		for ; s.comment < len(s.comments) && s.comments[s.comment].before <= i; s.comment++ {
			s.file = s.comments[s.comment].file
		}
		i = max(s.statement(i), i+1)
	}
}

// sourceFileIn returns the path in a comment by which a bundler says where code came from.
func sourceFileIn(comment []byte) (string, bool) {
	if len(comment) > 300 {
		return "", false
	}
	file := bytes.TrimSpace(bytes.TrimPrefix(bytes.Trim(comment, "/*! \r"), []byte("#region")))
	if !bytes.Contains(file, []byte("/")) || bytes.ContainsAny(file, " :\n=") {
		return "", false
	}
	extension := path.Ext(string(file))
	return string(file), strings.Contains(extension, "ts") || strings.Contains(extension, "js")
}

// statement reads the statement at i, and returns the index of the next.
func (s *Splitter) statement(i int) int {
	if s.kind(i) != wordToken {
		return s.statementEnd(i)
	}
	switch string(s.text(i)) {
	case "import":
		return s.aliases(i, &s.module.imported)
	case "export":
		return s.export(i)
	case "const", "var", "let":
		return s.variables(i)
	case "function", "async", "class":
		if name, end := s.functionOrClass(i); name != nil {
			s.declare(name, "", span{i, end}, !s.isWord(i, "class"))
			return end
		}
	}
	return s.statementEnd(i)
}

// functionOrClass returns the name and the end of the declaration at i, if it is one.
func (s *Splitter) functionOrClass(i int) (name []byte, end int) {
	if s.isWord(i, "async") {
		i++
	}
	if !s.isWord(i, "function") && !s.isWord(i, "class") {
		return nil, 0
	}
	if i++; s.kind(i) == '*' {
		i++
	}
	for end = i; end < len(s.tokens) && s.kind(end) != '{'; {
		end = s.after(end)
	}
	if s.kind(i) != wordToken || end >= len(s.tokens) {
		return nil, 0
	}
	return s.text(i), s.after(end)
}

// statementEnd returns the index after the semicolon of the statement at i, or of the next declaration if it has none.
func (s *Splitter) statementEnd(i int) int {
	end := s.valueEnd(i)
	for s.kind(end) == ',' {
		end = s.valueEnd(end + 1)
	}
	if s.kind(end) == ';' {
		end++
	}
	return end
}

// valueEnd returns the index of the comma, semicolon, closing bracket or declaration that ends the expression at i.
func (s *Splitter) valueEnd(i int) int {
	for from := i; i < len(s.tokens); i = s.after(i) {
		switch s.kind(i) {
		case ',', ';', '}', ')':
			return i
		case wordToken:
			if i > from && s.startsDeclaration(i) {
				return i
			}
		}
	}
	return len(s.tokens)
}

func (s *Splitter) startsDeclaration(i int) bool {
	switch string(s.text(i)) {
	case "const", "var", "let", "function", "async", "class", "import", "export":
		return s.kind(i-1) == '}' || s.endsValue(i-1) && !s.isWord(i-1, "async")
	}
	return false
}

func (s *Splitter) export(i int) int {
	switch {
	case s.kind(i+1) == '{', s.kind(i+1) == '*':
		return s.aliases(i, &s.module.exported)
	case s.isWord(i+1, "default"):
		if name, _ := s.functionOrClass(i + 2); name != nil {
			s.module.exported = append(s.module.exported, alias{binding: "default", name: string(name)})
			return s.statement(i + 2)
		}
		end := s.valueEnd(i + 2)
		s.declare([]byte("default"), "export default ", span{i + 2, end}, s.isFunction(i+2))
		s.module.exported = append(s.module.exported, alias{binding: "default", name: "default"})
		return end
	case s.isWord(i+1, "export"):
		return i + 1
	}
	before := len(s.found)
	end := s.statement(i + 1)
	for _, f := range s.found[before:] {
		name := string(s.names[f.name.from:f.name.to])
		s.module.exported = append(s.module.exported, alias{binding: name, name: name})
	}
	return end
}

// aliases reads an import, or an export of names. Those from Node's own modules are left out.
func (s *Splitter) aliases(i int, to *aliases) int {
	end := s.valueEnd(i + 1)
	if s.kind(end) == ',' { // after a default import
		end = s.valueEnd(end + 1)
	}
	var file *string
	if s.kind(end-1) == stringToken {
		if file = s.importedFile(end - 1); file == nil {
			return end
		}
	}
	if s.kind(i+1) == '*' && s.isWord(i+2, "from") && file != nil {
		s.module.reexports = append(s.module.reexports, *file)
	}
	// The names share one string, as the garbage collector would otherwise spend its time on them.
	start := s.tokens[i].start
	statement := string(s.source[start:s.tokens[end-1].end])
	nameAt := func(at int) string { return statement[s.tokens[at].start-start : s.tokens[at].end-start] }
	for at := i + 1; at < end; at++ {
		if before := s.kind(at - 1); s.kind(at) != wordToken || before != '{' && before != ',' {
			continue
		}
		a := alias{name: nameAt(at), file: file}
		if a.binding = a.name; s.isWord(at+1, "as") && at+2 < end {
			a.binding = nameAt(at + 2)
		}
		*to = append(*to, a)
	}
	return end
}

// byPackageName starts the name of a module that is imported through its package.
const byPackageName = "package:"

// importedFile returns the module that a string names, or nil if it is one of Node's.
func (s *Splitter) importedFile(i int) *string {
	switch name := s.text(i); {
	case len(name) < 3 || bytes.HasPrefix(name[1:], []byte("node:")):
		return nil
	case name[1] != '.':
		return new(byPackageName + unquote(name))
	}
	return new(path.Join(path.Dir(s.module.Path), unquote(s.text(i))))
}

// variables reads each variable of a const, let or var statement.
func (s *Splitter) variables(i int) int {
	keyword := string(s.text(i)) + " "
	for {
		end := s.valueEnd(i + 1)
		if s.kind(i+1) == wordToken && s.kind(i+2) == '=' {
			s.variable(keyword, span{i + 1, end})
		}
		if i = end; s.kind(end) != ',' {
			return end
		}
	}
}

// variable looks through the wrapper in which a bundler sets a module's variables on first
// use. The one for CommonJS holds a library.
func (s *Splitter) variable(keyword string, tokens span) {
	value := tokens.from + 2
	switch wrapper := s.text(value); {
	case bytes.HasPrefix(wrapper, []byte("__commonJS")):
	case bytes.HasPrefix(wrapper, []byte("__esm")):
		for s.kind(value) != '{' && value < tokens.to {
			value++
		}
		for i := value + 1; i < min(s.after(value)-1, tokens.to); i = max(s.valueEnd(i), i) + 1 {
			if s.kind(i) == wordToken && s.kind(i+1) == '=' {
				s.declare(s.text(i), "var ", span{i, s.valueEnd(i)}, s.isFunction(i+2))
			}
		}
	default:
		s.declare(s.text(tokens.from), keyword, tokens, s.isFunction(value))
	}
}

// isFunction reports whether the expression at i is a function.
func (s *Splitter) isFunction(i int) bool {
	for s.kind(i) == '(' && s.kind(s.after(i)) != arrowToken && s.valueEnd(i) == s.after(i) {
		i++
	}
	return s.isWord(i, "function") || s.isWord(i, "async") || s.kind(s.after(i)) == arrowToken
}

// unquote returns the value of a string literal.
func unquote(literal []byte) string { return syntax.Unescape(string(literal[1 : len(literal)-1])) }
