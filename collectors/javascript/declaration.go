package javascript

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"observe/collectors/javascript/syntax"
)

// Declaration is a top-level function, class or variable.
type Declaration struct {
	// Name is without the suffix, such as $1, by which a bundler keeps names apart.
	Name string
	// File is the source file that it came from, as far as comments say. It serves as evidence, and must decide nothing.
	File string
	// Text has spaces in place of comments. It is empty for a function, class or asset that can have nothing to do with the config.
	Text       string
	IsFunction bool
	// HasCode is set for a function, and for a class or a value that holds some.
	HasCode bool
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
	parsed atomic.Pointer[syntax.Tree]
	// usedAs holds the hash of the name by which it knows each of Uses, and ownName that of its own.
	usedAs  []uint64
	ownName uint64
}

var seed = maphash.MakeSeed()

// lookup returns the declaration that a name means in d, or nil if that has no text.
func (d *Declaration) lookup(name string) *Declaration {
	hash := maphash.String(seed, name)
	if hash == d.ownName {
		return d
	}
	if i := slices.Index(d.usedAs, hash); i >= 0 && d.Uses[i].Text != "" {
		return d.Uses[i]
	}
	return nil
}

// tree returns a declaration's syntax, and notes the first that does not parse.
func (p *Program) tree(d *Declaration) *syntax.Tree {
	tree, err := d.parse()
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("parse %q: in %s, %w", d.module.Path, d.Name, err)
	}
	if err != nil {
		tree, _ = syntax.Parse("") // it has no error
	}
	return tree
}

// parse keeps the tree of code. That of a plain value is not needed again, as the value is kept.
func (d *Declaration) parse() (_ *syntax.Tree, err error) {
	defer failOnPanic(&err)
	if tree := d.parsed.Load(); tree != nil {
		return tree, nil
	}
	tree, err := syntax.Parse(d.Text)
	if d.HasCode {
		d.parsed.Store(tree)
	}
	return tree, err
}
