package javascript

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

// term is what a trace knows of a value: a literal, a key of the settings, or nothing.
type term struct {
	Value // its kind, and a scalar's value
	// unsure is set when it may be something else instead.
	unsure bool
	// hasAny is set for a string with keytree.Any in place of a part that is not known.
	hasAny bool

	items []*term
	named map[string]*term
	// open is set when a list or object may hold more or less than is known.
	open bool

	code  syntax.Node
	scope *scope

	isSetting bool
	// path is that of the key, also in a list of its keys and in the name of any one of them.
	path string
	// from are the keys that the value was worked out from.
	from []string
	// isType marks the result of typeof, isTest that of a test, isKeys the list of a section's keys and isKeyOf an item of that.
	isType, isTest, isKeys, isKeyOf bool
	// trueFor are the keys whose presence makes a test true.
	trueFor []string
}

// keysNamed returns the paths that the name of a section's key stands for when it equals one of some strings.
func (v *term) keysNamed(names ...*term) (paths []string) {
	for _, name := range names {
		if v.isKeyOf && name.kind == text && name.isKnown() {
			paths = append(paths, strings.TrimPrefix(v.path+"."+name.text, "."))
		}
	}
	return paths
}

func scalar(v Value) *term { return &term{Value: v} }

func listOf(items ...*term) *term { return &term{Value: Value{kind: list}, items: items} }

func anyName() *term { return &term{Value: textOf(keytree.Any), hasAny: true} }

// derived returns an unknown value that was worked out from others.
func derived(from ...*term) *term {
	return &term{from: listOf(from...).sources(2)}
}

// sources returns the keys that v holds or comes from, looking so deep into it.
func (v *term) sources(depth int) []string {
	const most = 8
	if v.isSetting {
		return []string{v.path}
	}
	found := slices.Clone(v.from)
	if depth == 0 {
		return found
	}
	parts := slices.Clip(v.items)
	for _, name := range v.names() {
		parts = append(parts, v.named[name])
	}
	for _, part := range parts[:min(len(parts), 4*most)] {
		for _, path := range part.sources(depth - 1) {
			if len(found) < most && !slices.Contains(found, path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func (v *term) names() []string {
	if len(v.named) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(v.named))
}

func (v *term) isKnown() bool { return v.kind != unknown && !v.unsure && !v.hasAny }

func (v *term) truth() (truthy, known bool) {
	truthy, known = v.Value.truth()
	return truthy, known && !v.unsure
}

func (v *term) isSentence() bool { return v.kind == text && strings.Contains(v.text, " ") }

func (v *term) leadsRecursion() bool {
	isWord := func(v *term) bool {
		return v.kind == text && v.isKnown() && v.text != "" && !strings.ContainsAny(v.text, ". ")
	}
	return isWord(v) || v.kind == list && !v.open && !slices.ContainsFunc(v.items, func(item *term) bool { return !isWord(item) })
}

// name returns v as the name of a property.
func (v *term) name() string {
	if name, known := v.asText(); known {
		return name
	}
	return keytree.Any
}

func (v *term) member(name string) *term {
	switch {
	case v.isSetting && name == "length":
		return &term{isTest: true}
	case v.isSetting && strings.Count(v.path, ".") < maxPathLength:
		return &term{isSetting: true, path: strings.TrimPrefix(v.path+"."+name, ".")}
	case v.kind == object && v.named[name] != nil:
		return v.named[name]
	case v.kind == object && !v.open && name != keytree.Any, v.isNullish() && !v.unsure:
		return scalar(Value{kind: undefined})
	case v.kind == list:
		return v.item(name)
	}
	return &term{from: v.from}
}

func (v *term) item(name string) *term {
	at, err := strconv.Atoi(name)
	if err != nil {
		at = -1
	}
	switch {
	case name == "length" && (v.open || v.unsure):
		return &term{isTest: true}
	case name == "length":
		return scalar(numberOf(float64(len(v.items))))
	case at >= 0 && at < len(v.items):
		return v.items[at]
	case at >= 0 && !v.open:
		return scalar(Value{kind: undefined})
	}
	return derived(v)
}

// elements returns what a loop over v sees.
func (v *term) elements() []*term {
	if v.kind == list {
		return v.items
	}
	return []*term{v.member(keytree.Any)}
}

// joined returns what is known of a value that is either a or b. A key of the settings wins, as the traces are about those.
func joined(a, b *term) *term { return joinedWithin(a, b, 3) }

func joinedWithin(a, b *term, depth int) *term {
	switch {
	case a == nil || a == b:
		return b
	case b == nil || a.isSetting:
		return a
	case b.isSetting:
		return b
	case a.kind == object && b.kind == object && depth > 0:
		both := &term{Value: a.Value, named: map[string]*term{}, open: true, unsure: a.unsure || b.unsure}
		for _, name := range slices.Concat(a.names(), b.names()) {
			both.named[name] = joinedWithin(a.named[name], b.named[name], depth-1)
		}
		return both
	case a.sameScalar(b.Value) && !b.unsure:
		return a
	case a.isScalar() && b.isScalar():
		return &term{from: derived(a, b).from, isTest: a.kind == boolean}
	case a.kind == unknown && b.kind == unknown:
		return &term{from: derived(a, b).from, isTest: a.isTest && b.isTest}
	case a.isNullish(), a.kind == unknown && !b.isNullish() && !b.isScalar(), a.isScalar() && b.kind == unknown, a.kind == list && len(a.items) == 0:
		a = b
	}
	either := *a
	either.unsure, either.open = true, true
	return &either
}
