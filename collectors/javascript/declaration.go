package javascript

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Declaration is a top-level function, class or variable.
type Declaration struct {
	// Name is without the suffix, such as $1, by which a bundler keeps names apart.
	Name string
	// File is the source file that it came from, as far as comments say. It serves as evidence, and must decide nothing.
	File string
	// Text is empty for a function, class or asset that can have nothing to do with the config.
	Text       string
	IsFunction bool
	// MentionsConfig is set when a name in Text may hold the user's config.
	MentionsConfig bool
	// Fingerprint is the same for the copies that a bundler makes of a declaration.
	Fingerprint uint64
	// Uses are the declarations that it names, and Loads those of the modules that it passes to import().
	Uses, Loads []*Declaration
	// Number is its position among the declarations of the program.
	Number int32
	// Users counts the declarations that use or load it.
	Users int32

	size   int32 // in names and literals, which layout does not change
	module *Module
	// usedAs holds the hash of the name by which it knows each of Uses, and ownName that of its own.
	usedAs  []uint64
	ownName uint64
}

var seed = maphash.MakeSeed()

// lookup returns the declaration that a name means in d, or nil if that has no text.
func (d *Declaration) lookup(name []byte) *Declaration {
	hash := maphash.Bytes(seed, name)
	if hash == d.ownName {
		return d
	}
	if i := slices.Index(d.usedAs, hash); i >= 0 && d.Uses[i].Text != "" {
		return d.Uses[i]
	}
	return nil
}

// definition is what a top-level name is given.
type definition struct {
	value   js.IExpr
	mutable bool
}

// definition parses a declaration, and notes the first that does not parse.
func (p *Program) definition(d *Declaration) definition {
	found, err := p.ahead.definition, p.ahead.err
	if p.ahead.declaration != d {
		found, err = d.parse()
	}
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("parse %q: in %s, %w", d.module.Path, d.Name, describe(err))
	}
	return found
}

func (d *Declaration) parse() (_ definition, err error) {
	defer failOnPanic(&err)
	tree, err := parseText(append(make([]byte, 0, len(d.Text)+1), d.Text...)) // the parser appends a byte
	if err != nil {
		return definition{}, err
	}
	for _, statement := range tree.List {
		switch statement := statement.(type) {
		case *js.ExportStmt:
			return definition{value: statement.Decl}, nil
		case *js.VarDecl:
			return definition{statement.List[0].Default, statement.TokenType == js.LetToken}, nil
		case js.IExpr: // a function or a class
			return definition{value: statement}, nil
		}
	}
	return definition{}, nil
}

// parseText parses statements. The parser does not know `using`, which binds a name as const does.
func parseText(text []byte) (*js.AST, error) {
	input := parse.NewInputBytes(text)
	tree, err := js.Parse(input, js.Options{})
	input.Restore()
	if err != nil && bytes.Contains(text, []byte("using ")) {
		using := regexp.MustCompile(`\b(?:await )?using( [\w$]+(?: ?=| of\b))`)
		return js.Parse(parse.NewInputBytes(using.ReplaceAll(text, []byte("const$1"))), js.Options{})
	}
	return tree, err
}

// describe drops the excerpt of the code from a parser's error.
func describe(err error) error {
	if syntax, is := errors.AsType[*parse.Error](err); is {
		return fmt.Errorf("line %d: %.200s", syntax.Line, syntax.Message)
	}
	return err
}

// parsedText returns a part of a syntax tree as a string. Nothing writes to a parsed text, so it need not be copied, which would be a tenth of all allocations.
func parsedText(part []byte) string { return unsafe.String(unsafe.SliceData(part), len(part)) }
