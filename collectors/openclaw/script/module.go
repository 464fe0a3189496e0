// Package script works out what JavaScript computes, without running it: the
// values of constants, and the value that code takes for a config key that is unset.
package script

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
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

// ParseModule indexes a file. Its code is from the file named by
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
		if name, text := plainFunction(source[start:]); name != nil {
			if mentions := mentionsConfig(text); mentions || mayConvert(text) || strings.Contains(origin, "schema") || strings.Contains(origin, "config") {
				m.declare(name, Declaration{File: origin, Text: string(text), IsFunction: true, MentionsConfig: mentions})
			}
			start = skipComments(source, start+len(text))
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

// plainFunction returns the function at the start of source if its layout shows
// where it ends: an indented body, then a brace alone on a line. Such functions
// are most of the code, and are parsed only when they are needed.
func plainFunction(source []byte) (name, text []byte) {
	rest, is := bytes.CutPrefix(bytes.TrimPrefix(source, []byte("async ")), []byte("function "))
	if !is {
		return nil, nil
	}
	heading, rest, _ := bytes.Cut(rest, []byte("\n"))
	name, _, _ = bytes.Cut(heading, []byte("("))
	for len(rest) > 0 && rest[0] == '\t' {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	rest, closed := bytes.CutPrefix(rest, []byte("}\n"))
	text = source[:len(source)-len(rest)]
	if !closed || !bytes.HasSuffix(heading, []byte(") {")) || !js.AsIdentifierName(name) || bytes.Count(text, []byte("`"))%2 != 0 {
		return nil, nil
	}
	return name, text
}

// mayConvert reports whether a function could be one that checks or converts a key's value.
func mayConvert(text []byte) bool {
	return len(text) <= converterSize && bytes.HasPrefix(text, []byte("function")) && bytes.Contains(text, []byte("return"))
}

// skipComments passes over the block comments that start lines at from.
func skipComments(source []byte, from int) int {
	for bytes.HasPrefix(source[from:], []byte("/**")) {
		end := bytes.Index(source[from:], []byte("*/"))
		if end < 0 || !bytes.HasPrefix(source[from+end:], []byte("*/\n")) {
			break
		}
		from += end + len("*/\n")
	}
	return from
}

// parsePiece parses from start to the next line that looks like a top-level
// declaration. Such a line may lie within a statement: then the piece does not
// parse, and grows until it does.
func parsePiece(source []byte, start int) (*js.AST, int, error) {
	for end := nextDeclaration(source, start); ; end = nextDeclaration(source, min(end+(end-start)/4, len(source))) {
		tree, err := parseText(source[start:end])
		if err == nil || end == len(source) {
			return tree, end, err
		}
	}
}

const maxBrackets = 300_000

// parseText parses statements. The parser does not know `using`, which binds a name as const does.
func parseText(text []byte) (*js.AST, error) {
	// The parser bounds the nesting of statements and expressions, but not of patterns.
	if len(text) > maxBrackets && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("a statement has more than the limit of %d brackets, nested or not", maxBrackets)
	}
	input := parse.NewInputBytes(text)
	tree, err := js.Parse(input, js.Options{})
	input.Restore()
	if err != nil && bytes.Contains(text, []byte("using ")) {
		using := regexp.MustCompile(`\b(?:await )?using( [\w$]+ (?:=|of) )`)
		return js.Parse(parse.NewInputBytes(using.ReplaceAll(text, []byte("const$1"))), js.Options{})
	}
	return tree, err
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

// minifiedSize is the size above which a piece with several declarations is taken for a minified library.
const minifiedSize = 64 << 10

func (m *Module) index(tree *js.AST, origin string, piece []byte) {
	var found []definition
	for _, statement := range tree.List {
		switch statement := statement.(type) {
		case *js.ImportStmt:
			m.addAliases(m.imported, statement.List, statement.Module)
		case *js.ExportStmt:
			m.addAliases(m.exported, statement.List, statement.Module)
		}
		found = append(found, definitions(statement)...)
	}
	if len(found) == 0 {
		return
	}
	common := Declaration{File: origin, Text: string(piece), MentionsConfig: mentionsConfig(piece)}
	if len(found) > 1 {
		common.shared = map[string]definition{}
		common.MentionsConfig = common.MentionsConfig && len(piece) < minifiedSize
	}
	for _, d := range found {
		if _, isClass := d.value.(*js.ClassDecl); !isClass || common.MentionsConfig {
			common.IsFunction = asFunction(d.value) != nil
			m.declare(d.name, common)
		}
	}
}

func (m *Module) declare(name []byte, d Declaration) {
	d.local, d.module = string(name), m
	d.Name = baseName(d.local)
	m.declared[d.local] = &d
	m.Declarations = append(m.Declarations, &d)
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
