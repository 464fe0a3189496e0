package javascript

import (
	"slices"
	"strings"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

// link ties a value to the config keys that it comes from. Code is evaluated as
// if the user had set nothing, so a key reads as undefined, with a link.
type link struct {
	// keys are those of a chain such as `a ?? b`, the last first; or, if ambiguous, the candidates for one key.
	keys      []*keytree.Key
	role      role
	ambiguous bool
	// rooted is set when the way from the whole config is known, and not guessed from a name.
	rooted bool
	// derived is set once the value has passed through code that was not followed.
	derived bool
	// absent is set on a test of whether the keys are undefined.
	absent bool
	// scale is the factor by which the code has multiplied the user's number.
	scale float64
	// readIn is the function that read the key.
	readIn *Declaration
}

type role uint8

const (
	unset  role = iota // the value stands for a key that is unset
	given              // it is the user's own: the whole config, or a key in a branch taken only when that is set
	tested             // it is the outcome of a test on the key
)

func (v Value) has(r role) bool { return v.link != nil && v.link.role == r }

// carries reports whether v is a key's value, as opposed to a test on one.
func (v Value) carries() bool { return v.link != nil && v.link.role != tested }

// isOpaque reports whether a value is unknown, and has nothing to do with a key.
func (v Value) isOpaque() bool { return v.kind == unknown && v.link == nil }

func (v Value) linked(l *link) Value {
	v.link = l
	return v
}

func (l *link) as(r role) *link {
	if l == nil || l.role == r {
		return l
	}
	changed := *l
	changed.role = r
	return &changed
}

func (l *link) asDerived() *link {
	changed := *l
	changed.derived = true
	return &changed
}

func (l *link) scaled(factor float64) *link {
	changed := *l
	changed.scale *= factor
	return &changed
}

// join returns the link of a value that may come from either; where they cannot be joined, that of the later.
func (l *link) join(later *link) *link {
	switch {
	case later == nil || l == later:
		return l
	case l == nil:
		return later
	case later.role != tested && !l.ambiguous && later.ambiguous:
		return l
	case later.role != tested && (l.ambiguous || l.scale != later.scale):
		return later
	}
	joined := *later
	joined.ambiguous = l.ambiguous || later.ambiguous
	joined.keys = slices.Clip(later.keys)
	for _, key := range l.keys {
		if len(joined.keys) < 16 && !slices.Contains(joined.keys, key) {
			joined.keys = append(joined.keys, key)
		}
	}
	return &joined
}

func (l *link) shares(keys []*keytree.Key) bool {
	return l != nil && slices.ContainsFunc(l.keys, func(key *keytree.Key) bool { return slices.Contains(keys, key) })
}

func (l *link) isRoot() bool { return len(l.keys) == 1 && l.keys[0].Path == "" }

// isSection reports whether l stands for one section with fixed keys, which code has read by its name.
func (l *link) isSection() bool {
	return l.readIn != nil && !l.derived && len(l.keys) == 1 && l.keys[0].IsSection() && !l.keys[0].Open && l.keys[0].Find(keytree.Any) == nil
}

func (l *link) takesValue() bool { return slices.ContainsFunc(l.keys, (*keytree.Key).TakesValue) }

// testOf returns the link of a test on the given values.
func testOf(a, b Value) *link { return a.link.as(tested).join(b.link.as(tested)) }

// child returns the value of a property of the section that l stands for.
func (f *frame) child(l *link, name string) (Value, bool) {
	var children []*keytree.Key
	rooted := l.rooted
	for _, key := range l.keys {
		child := key.Child
		if f.search.named != nil { // searches by name share their keys, so they must not add any
			child = key.Find
		}
		if child := child(name); child != nil {
			children = append(children, child)
			rooted = rooted || key.Path == ""
		}
	}
	if children == nil {
		return Value{}, false
	}
	if v, isSet := f.given(children); isSet {
		return v, true
	}
	return f.assuming(Value{kind: undefined, link: &link{keys: children, ambiguous: l.ambiguous && len(children) > 1, rooted: rooted, scale: 1, readIn: f.declaration}}), true
}

// assuming turns an unset key into the user's value, in code that is reached only when it is set.
func (f *frame) assuming(v Value) Value {
	if v.has(unset) && v.link.shares(f.assumedSet) {
		return Value{link: v.link.as(given)}
	}
	return v
}

// guess takes a value of which nothing is known for the section that its name suggests.
func (f *frame) guess(v Value, name string) Value {
	if v.kind != unknown || v.link != nil || v.parts != nil || f.search == nil {
		return v
	}
	return Value{link: f.search.guess(name, f.declaration)}
}

// narrowed settles which of several sections a value is, if the name of its variable points to one of them.
func (f *frame) narrowed(v Value, name string) Value {
	if named := f.guess(Value{}, name); named.link != nil && !named.link.ambiguous && v.link.shares(named.link.keys) {
		return named
	}
	return v
}

// merge returns what is known of a value that is either a or b. An override
// from outside the config is taken to be absent.
func merge(a, b Value) Value {
	switch {
	case a.carries() && b.carries():
		return b.linked(a.link.join(b.link))
	case a.has(given) && b.kind == unknown:
		return Value{link: a.link.asDerived()}
	case b.has(given) && a.kind == unknown:
		return Value{link: b.link.asDerived()}
	case a.carries() && (b.kind == unknown || b.isBlank()), a.kind == object && b.isNullish():
		return a
	case b.carries() && (a.kind == unknown || a.isBlank()), b.kind == object && a.isNullish(), a.sameScalar(b):
		return b
	}
	return oneOf(a, b)
}

// ofAccount settles that `account.config` is a channel's section, and not the whole config.
func (f *frame) ofAccount(member syntax.Node, v Value) Value {
	if v.has(given) && v.link.ambiguous && member.Text() == "config" && strings.HasSuffix(calleeName(member.First()), "ccount") {
		return f.narrowed(v, "accountConfig")
	}
	return v
}
