// Package script works out what JavaScript computes, without running it: the
// values of constants, and the value that code takes for a config key that is unset.
package script

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Module is the index of one JavaScript file. It keeps the text of each
// declaration and no syntax tree, which would be ten times the size.
type Module struct {
	Path         string
	Declarations []*Declaration

	declared  map[string]*Declaration
	imported  map[string]foreignName
	exported  map[string]foreignName // file is empty for a name of this module
	reexports []string               // the files of each `export * from`
}

type foreignName struct{ file, name string }

// Declaration is a top-level function, class or variable.
type Declaration struct {
	// Name is without the suffix, such as $1, by which a bundler keeps names apart.
	Name string
	// File is the source file that it came from.
	File       string
	IsFunction bool
	// Text holds the declaration, and may hold its neighbours.
	Text string

	local  string
	module *Module
}

// ParseModule checks and indexes a file. Its code is from the file named by
// origin, but for the regions that a bundler marked; those of libraries are skipped.
func ParseModule(file, origin string, source []byte) (*Module, error) {
	m := &Module{Path: file, declared: map[string]*Declaration{}, imported: map[string]foreignName{}, exported: map[string]foreignName{}}
	source = bytes.TrimPrefix(source, []byte("\ufeff"))
	for start := 0; start < len(source); {
		if region, marked := regionAt(source[start:]); marked {
			origin = region
		}
		if strings.Contains(origin, "node_modules/") {
			start = regionEnd(source, start)
			origin = file
			continue
		}
		tree, end, err := parsePiece(source, start)
		if err != nil {
			return nil, describe(err, source[:start])
		}
		m.index(tree, origin, source[start:end])
		start = end
	}
	return m, nil
}

const regionMark = "//#region "

func regionAt(source []byte) (string, bool) {
	rest, marked := bytes.CutPrefix(source, []byte(regionMark))
	if !marked {
		return "", false
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(bytes.TrimSpace(line)), true
}

func regionEnd(source []byte, start int) int {
	if at := bytes.Index(source[start:], []byte("\n//#endregion")); at >= 0 {
		return start + at + 1
	}
	return len(source)
}

// parsePiece parses from start to the next line that looks like a top-level
// declaration. Such a line may lie within a statement: then the piece does not
// parse, and is doubled until it does.
func parsePiece(source []byte, start int) (*js.AST, int, error) {
	for end := nextDeclaration(source, start); ; end = nextDeclaration(source, min(2*end-start, len(source))) {
		input := parse.NewInputBytes(source[start:end])
		tree, err := js.Parse(input, js.Options{})
		input.Restore()
		if err == nil || end == len(source) {
			return tree, end, err
		}
	}
}

func nextDeclaration(source []byte, from int) int {
	for {
		at := bytes.IndexByte(source[from:], '\n')
		if at < 0 {
			return len(source)
		}
		from += at + 1
		line := source[from:]
		if len(line) == 0 || line[0] <= ' ' {
			continue
		}
		for _, opening := range [...]string{"function ", "const ", "async function ", regionMark, "let ", "var ", "class ", "export "} {
			if len(line) >= len(opening) && string(line[:len(opening)]) == opening {
				return from
			}
		}
	}
}

// describe gives a parser's error its line in the whole file, and drops its excerpt of the code.
func describe(err error, before []byte) error {
	if syntax, is := errors.AsType[*parse.Error](err); is {
		return fmt.Errorf("line %d: %.200s", syntax.Line+bytes.Count(before, []byte("\n")), syntax.Message)
	}
	return err
}

func (m *Module) index(tree *js.AST, origin string, piece []byte) {
	text := ""
	for _, statement := range tree.List {
		switch statement := statement.(type) {
		case *js.ImportStmt:
			m.addAliases(m.imported, statement.List, statement.Module)
		case *js.ExportStmt:
			m.addAliases(m.exported, statement.List, statement.Module)
		}
		for _, d := range definitions(statement) {
			if text == "" {
				text = string(piece)
			}
			local := string(d.name)
			declaration := &Declaration{Name: baseName(local), File: origin, IsFunction: asFunction(d.value) != nil, Text: text, local: local, module: m}
			m.declared[local] = declaration
			m.Declarations = append(m.Declarations, declaration)
		}
	}
}

func (m *Module) addAliases(names map[string]foreignName, aliases []js.Alias, quotedFile []byte) {
	file := ""
	if quotedFile != nil {
		if file = unquote(quotedFile); !strings.HasPrefix(file, ".") {
			return
		}
		file = path.Join(path.Dir(m.Path), file)
	}
	for _, alias := range aliases {
		name := alias.Name
		if name == nil {
			name = alias.Binding
		}
		if string(alias.Binding) == "*" {
			m.reexports = append(m.reexports, file)
		} else {
			names[string(alias.Binding)] = foreignName{file, string(name)}
		}
	}
}

func baseName(name string) string {
	if at := strings.LastIndexByte(name, '$'); at > 0 && strings.Trim(name[at+1:], "0123456789") == "" {
		return name[:at]
	}
	return name
}

// definition gives a top-level name its value.
type definition struct {
	name    []byte
	value   js.IExpr
	mutable bool
}

func definitions(node js.INode) []definition {
	switch node := node.(type) {
	case *js.ExportStmt:
		found := definitions(node.Decl)
		if node.Default && found == nil && node.Decl != nil {
			return []definition{{name: []byte("default"), value: node.Decl}}
		}
		return found
	case *js.FuncDecl:
		if node.Name != nil {
			return []definition{{name: node.Name.Name(), value: node}}
		}
	case *js.ClassDecl:
		if node.Name != nil {
			return []definition{{name: node.Name.Name(), value: node}}
		}
	case *js.VarDecl:
		var found []definition
		for _, element := range node.List {
			if name, is := element.Binding.(*js.Var); is && element.Default != nil {
				found = append(found, variableDefinitions(name, element.Default, node.TokenType == js.LetToken)...)
			}
		}
		return found
	}
	return nil
}

// variableDefinitions looks through the wrapper in which a bundler sets a module's variables on first use.
func variableDefinitions(name *js.Var, value js.IExpr, mutable bool) []definition {
	call, is := value.(*js.CallExpr)
	if !is || !strings.HasPrefix(calleeName(call.X), "__esm") || len(call.Args.List) != 1 || asFunction(call.Args.List[0].Value) == nil {
		return []definition{{name.Name(), value, mutable}}
	}
	var found []definition
	for _, statement := range asFunction(call.Args.List[0].Value).body.List {
		if expression, is := statement.(*js.ExprStmt); is {
			if assignment, is := expression.Value.(*js.BinaryExpr); is && assignment.Op == js.EqToken {
				if target, is := assignment.X.(*js.Var); is {
					found = append(found, definition{name: target.Name(), value: assignment.Y})
				}
			}
		}
	}
	return found
}

// definition parses the declaration again.
func (d *Declaration) definition() definition {
	tree, err := js.Parse(parse.NewInputString(d.Text), js.Options{})
	if err != nil {
		return definition{} // it parsed when it was indexed
	}
	for _, statement := range tree.List {
		for _, found := range definitions(statement) {
			if string(found.name) == d.local {
				return found
			}
		}
	}
	return definition{}
}
