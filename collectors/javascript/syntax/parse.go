package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// builders keeps the room for a tree from one declaration to the next.
var builders = sync.Pool{New: func() any { return new(builder) }}

// Parse returns the value of one declaration: a function, a class, a variable or a default export.
func Parse(declaration string) (*Tree, error) {
	b := builders.Get().(*builder)
	defer builders.Put(b)
	b.source = append(append(b.source[:0], declaration...), 0) // the parser needs a byte to spare
	parsed, err := parseText(b.source[:len(declaration)])
	if err != nil {
		return nil, err
	}
	if b.variables == nil {
		b.variables = map[*js.Var]node{}
	}
	b.nodes, b.texts = b.nodes[:0], b.texts[:0]
	value, isLet := valueIn(parsed)
	b.expression(value)
	tree := &Tree{Variables: len(b.variables), IsLet: isLet, nodes: slices.Clone(b.nodes), texts: string(b.texts)}
	if clear(b.variables); tree.Variables > 50 { // a large map would be slow to clear after each small function
		b.variables = nil
	}
	return tree, nil
}

func valueIn(parsed *js.AST) (value js.IExpr, isLet bool) {
	for _, statement := range parsed.List {
		switch statement := statement.(type) {
		case *js.ExportStmt:
			return statement.Decl, false
		case *js.VarDecl:
			return statement.List[0].Default, statement.TokenType == js.LetToken
		case js.IExpr: // a function or a class
			return statement, false
		}
	}
	return nil, false
}

// Check returns the first syntax error in a file.
func Check(source []byte) error {
	_, err := parseText(source)
	return err
}

// parseText parses statements. The parser does not know `using`, which binds a name as const does.
func parseText(text []byte) (*js.AST, error) {
	input := parse.NewInputBytes(text)
	tree, err := js.Parse(input, js.Options{})
	input.Restore()
	if err != nil && bytes.Contains(text, []byte("using ")) {
		using := regexp.MustCompile(`\b(?:await )?using( [\w$]+(?: ?=| of\b))`)
		tree, err = js.Parse(parse.NewInputBytes(using.ReplaceAll(text, []byte("const$1"))), js.Options{})
	}
	// The parser's own message has an excerpt of the code.
	if cause, is := errors.AsType[*parse.Error](err); is {
		return nil, fmt.Errorf("line %d: %.200s", cause.Line, cause.Message)
	}
	return tree, err
}
