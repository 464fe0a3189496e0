// Package javascript works out what JavaScript computes, without running it: the
// values of constants, and the value that code takes for a config key that is unset.
package javascript

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"observe/collectors/javascript/syntax"
)

// Module is the index of one JavaScript file. It keeps the text of each
// declaration and no syntax tree, which would be ten times the size.
type Module struct {
	Path         string
	Declarations []*Declaration
	// PublicNames are those by which code imports it as a part of its package, such as "name/sdk". They must be set before NewProgram.
	PublicNames []string

	// named holds what each name means, once the module is linked. Names are numbered: first come the declarations, then the imports.
	named     []*Declaration
	exported  aliases
	reexports []string // the files of each `export * from`
	// These become named and the declarations' Uses and Loads, and are then dropped.
	imported   aliases
	references []reference
	loads      []load
}

// reference is a declaration's use of a name, by their numbers.
type reference struct {
	user, used int32
	name       uint64 // a hash
}

// load is a call of import(). Its file is nil for one of Node's own modules.
type load struct {
	user *Declaration
	file *string
}

// alias is a name that a module imports or exports. There are some 200,000, so they are kept small.
type alias struct {
	binding, name string
	file          *string // nil for a name of this module
	number        int32   // of that name; -1 if it has none
}

// aliases can be searched once they are sorted.
type aliases []alias

func (a aliases) find(binding string) (alias, bool) {
	i, found := slices.BinarySearchFunc(a, binding, func(other alias, binding string) int { return strings.Compare(other.binding, binding) })
	if !found {
		return alias{}, false
	}
	return a[i], true
}

func (a aliases) sorted() aliases {
	slices.SortFunc(a, func(x, y alias) int { return strings.Compare(x.binding, y.binding) })
	return a
}

// Module indexes a file, and overwrites the comments in source. Its code is from the source file named by origin, until a comment names another.
// Unless thorough is set, the syntax of a declaration is checked only when it is evaluated, or if the file's brackets do not add up.
func (s *Splitter) Module(file, origin string, source []byte, thorough bool) (_ *Module, err error) {
	defer failOnPanic(&err)
	m := &Module{Path: file}
	source = bytes.TrimPrefix(source, []byte("\ufeff"))
	s.module, s.file, s.comment = m, origin, 0
	s.found, s.names, s.texts = s.found[:0], s.names[:0], s.texts[:0]
	scanErr := s.scan(source)
	if errors.Is(scanErr, errUnbalanced) || scanErr == nil && thorough {
		if err := syntax.Check(source); err != nil {
			return nil, err
		}
	}
	if scanErr != nil {
		return nil, scanErr
	}
	s.statements()
	s.finish()
	return m, nil
}

// baseName drops the suffix, such as $1, by which a bundler keeps names apart.
func baseName[Name string | []byte](name Name) Name {
	at := len(name) - 1
	for at > 0 && name[at] >= '0' && name[at] <= '9' {
		at--
	}
	if at > 0 && at < len(name)-1 && name[at] == '$' {
		return baseName(name[:at])
	}
	return name
}

// failOnPanic is deferred by what parses. That is done in goroutines of its own, where a panic would end the program.
func failOnPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
