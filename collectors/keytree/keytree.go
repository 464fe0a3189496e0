// Package keytree holds the config keys that a release accepts, as its schemas declare them.
package keytree

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Any is the name of the child that stands for every entry of a map or list.
const Any = "*"

// maxDepth bounds the length of a key, in parts.
const maxDepth = 12

// Type is a set of JSON types.
type Type uint8

// The types that a key can accept.
const (
	True Type = 1 << iota
	False
	Number
	Text // any string, as opposed to one of Choices
	List
	Object

	Boolean = True | False
)

// Key is a config key, or a section that holds further keys.
type Key struct {
	// Path is what a user would type; empty for the root.
	Path string
	// Types is zero, with no Choices, where the schema does not say.
	Types   Type
	Choices []string
	// Default is what the schema declares; nil if it does not.
	Default any
	Help    string
	// File is the source of the schema that gave Default, and HelpFile that of Help.
	File, HelpFile string
	// Open is set where there is no schema, so that any child is taken to exist.
	Open bool

	children map[string]*Key
}

// Name returns the last part of the key's path.
func (k *Key) Name() string { return k.Path[strings.LastIndexByte(k.Path, '.')+1:] }

// Add returns the key at a dotted path below k, and makes it if need be.
func (k *Key) Add(path string) *Key {
	for name := range strings.SplitSeq(path, ".") {
		child := k.children[name]
		if child == nil {
			child = &Key{Path: strings.TrimPrefix(k.Path+"."+name, "."), Open: k.Open}
			if k.children == nil {
				k.children = map[string]*Key{}
			}
			k.children[name] = child
		}
		k = child
	}
	return k
}

// Find returns the declared key at a dotted path below k, or nil.
func (k *Key) Find(path string) *Key {
	for name := range strings.SplitSeq(path, ".") {
		if k = k.children[name]; k == nil {
			return nil
		}
	}
	return k
}

// Match is Find, but where a key is not declared, it returns the pattern that the key fits.
func (k *Key) Match(path string) *Key {
	if k == nil || path == "" {
		return k
	}
	name, rest, _ := strings.Cut(path, ".")
	return cmp.Or(k.children[name].Match(rest), k.children[Any].Match(rest))
}

// OpenUp makes k and the sections below it Open.
func (k *Key) OpenUp() {
	k.Open = true
	k.Walk(func(below *Key) { below.Open = below.Open || below.IsSection() })
}

// Clone returns a copy of k and all below it.
func (k *Key) Clone() *Key {
	copied := *k
	copied.children = maps.Clone(k.children)
	for name, child := range copied.children {
		copied.children[name] = child.Clone()
	}
	return &copied
}

// Remove drops a child and all below it.
func (k *Key) Remove(name string) { delete(k.children, name) }

// Child returns the key that code reaches by a property of k, or nil. An entry
// of a map is made when it is first named, after the pattern of all entries.
func (k *Key) Child(name string) *Key {
	if child := k.children[name]; child != nil || name == Any || name == "length" || name == "" || strings.Contains(name, ".") {
		return child
	}
	if pattern := k.children[Any]; pattern != nil && k.Types&List == 0 {
		k.Add(name).imitate(pattern)
	} else if k.Open && strings.Count(k.Path, ".") < maxDepth {
		k.Add(name)
	}
	return k.children[name]
}

func (k *Key) imitate(pattern *Key) {
	k.Types, k.Choices, k.Open = pattern.Types, pattern.Choices, k.Open || pattern.Open
	for name, child := range pattern.children {
		k.Add(name).imitate(child)
	}
}

// Walk visits every key below k, a section before its keys, in order of name.
func (k *Key) Walk(visit func(*Key)) {
	for _, name := range k.Names() {
		visit(k.children[name])
		k.children[name].Walk(visit)
	}
}

// Names returns the names of the keys right below k, in order. k may be nil.
func (k *Key) Names() []string {
	if k == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(k.children))
}

// IsSection reports whether there are keys below k.
func (k *Key) IsSection() bool { return len(k.children) > 0 }

// IsPattern reports whether the key stands for many, as it lies within an entry of a map or list.
func (k *Key) IsPattern() bool { return strings.Contains(k.Path, Any) }

// IsUntyped reports whether no schema says what the key takes.
func (k *Key) IsUntyped() bool { return k.Types == 0 && len(k.Choices) == 0 }

// TakesValue reports whether the key can be given a boolean, number, string or list of them.
func (k *Key) TakesValue() bool {
	return k.Path != "" && (!k.IsSection() && k.Types != Object || k.Types&(Boolean|Number|Text) != 0 || len(k.Choices) > 0)
}

// Accepts reports whether a decoded JSON value is one that the key takes.
func (k *Key) Accepts(value any) bool {
	if !k.TakesValue() {
		return false
	}
	untyped := k.IsUntyped()
	switch value := value.(type) {
	case bool:
		return untyped || k.Types&typeOf(value) != 0
	case float64:
		return untyped || k.Types&Number != 0
	case string:
		return untyped || k.Types&Text != 0 || slices.Contains(k.Choices, value)
	case []any:
		return untyped || k.Types&List != 0
	}
	return false
}

func typeOf(value bool) Type {
	if value {
		return True
	}
	return False
}
