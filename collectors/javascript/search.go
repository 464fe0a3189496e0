package javascript

import (
	"math"
	"slices"
	"strings"

	"observe/collectors/keytree"
	"observe/internal/fact"
)

// Reading is a place where code gives an unset key a value.
type Reading struct {
	Key *keytree.Key
	// Value is as encoding/json decodes it. A conditional one is a list of the options, or a range.
	Value any
	// Converted is set when Value was divided by the factor that the code applies to the user's number.
	Converted bool
	Form      fact.Form
	Origin    Origin
	// In is the function that reads the key.
	In *Declaration
	// Unless are the keys that are tried after Key, as b is in `a ?? b ?? 3`. The value holds only while they are unset too.
	Unless []*keytree.Key
	// DependsOn are the other keys and sections that, once set, may give Key another default.
	DependsOn []*keytree.Key
}

// Found is what a search finds.
type Found struct {
	Readings []Reading
	Handoffs []Handoff
	// Undeclared are the keys that code reads from a section whose schema lacks them, once for each read.
	Undeclared []string
}

// Hints is what a search knows of the program's habits.
type Hints struct {
	// Sections returns the sections of the config that a variable or property of the given name may hold, in a declaration.
	Sections func(name string, in *Declaration) []*keytree.Key
	// IDs are the strings by which code tells a helper which section to read, as a channel's id does.
	IDs []string
}

type search struct {
	Hints
	// named holds the keys that a property of a name is taken for, whatever its object.
	named map[string][]*keytree.Key
	// entry is the function for which they are.
	entry *Declaration
	// matters holds the declarations that are known to read a key, or not to.
	matters  map[*Declaration]bool
	readings []Reading
	// explicit is nil while every key is taken to be unset.
	explicit *explicit
	// asked holds the choices with which unset keys were compared.
	asked []Reading
	// handoffs holds the keys that were passed to code which was not followed.
	handoffs   []Handoff
	undeclared []string
}

// isID reports whether v is, or has as a field, one of the IDs.
func (s *search) isID(v Value) bool {
	is := func(v Value) bool { return v.kind == text && slices.Contains(s.IDs, v.text) }
	return s != nil && (is(v) || v.kind == object && slices.ContainsFunc(v.fields(), func(f field) bool { return is(f.value) }))
}

func (s *search) guess(name string, in *Declaration) *link {
	if s.Sections == nil {
		return nil
	}
	keys := s.Sections(name, in)
	if len(keys) == 0 {
		return nil
	}
	return &link{keys: keys, role: given, ambiguous: len(keys) > 1, scale: 1}
}

// record notes that the keys of l default to v, where that is a value they accept.
func (f *frame) record(l *link, v Value, form fact.Form) {
	if f.search == nil || l.ambiguous {
		return
	}
	// The entries of a map inherit from the general key in their chain.
	hasGeneral := slices.ContainsFunc(l.keys, func(key *keytree.Key) bool { return !key.IsPattern() })
	for _, key := range l.keys {
		if !hasGeneral || !key.IsPattern() {
			f.recordKey(key, l, v, form)
		}
	}
}

func (f *frame) recordKey(key *keytree.Key, l *link, v Value, form fact.Form) {
	if v.kind == object {
		for _, part := range v.fields() {
			if child := key.Find(part.name); child != nil && part.value.kind != unknown && !part.value.isBlank() {
				f.recordKey(child, l, part.value, form)
			}
		}
		return
	}
	if v.kind == number && l.scale != 1 {
		v.number = math.Round(v.number/l.scale*1e6) / 1e6
	}
	if v.kind == text && l.derived && !v.isNamedDefault() && !slices.Contains(key.Choices, v.text) {
		return // any string fits, so nothing shows that this one is of the key's kind
	}
	decoded, whole := v.Decoded()
	// A key that takes a duration, such as "24h", has its default in milliseconds.
	isDuration := v.kind == number && key.Types&keytree.Text != 0 && v.origin != nil && strings.HasSuffix(v.origin.Symbol, "_MS")
	if v.kind == text && form == fact.FormFallback && len(key.Choices) > 1 && !key.Accepts(decoded) && f.isResolverOf(key) {
		// Being unset is a mode of its own, which no user can write.
		decoded, form = []any{v.text}, fact.FormConditional
	} else if !key.TakesValue() || form != fact.FormComputed && (!whole || decoded != nil && !key.Accepts(decoded) && !isDuration) {
		return
	}
	if form == fact.FormComputed && l.scale == 1 {
		if decoded = v.optionsFor(key.Accepts); decoded != nil {
			form = fact.FormConditional
		}
	}
	origin := Origin{In: f.declaration}
	if v.origin != nil {
		origin = *v.origin
	}
	in := l.readIn
	if in == nil {
		in = f.declaration
	}
	reading := Reading{Key: key, Value: decoded, Converted: l.scale != 1, Form: form, Origin: origin.place(), In: in}
	if form == fact.FormFallback && f.search.named == nil { // in a search by name, the keys are no chain but namesakes
		reading.Unless = l.keys[:max(slices.Index(l.keys, key), 0)]
		if origin.deciders != nil {
			reading.DependsOn = slices.DeleteFunc(slices.Clone(origin.deciders.keys), func(other *keytree.Key) bool { return other == key })
		}
	}
	f.search.readings = append(f.search.readings, reading)
}

// fallback returns the value of code that takes v when the keys of l are unset.
func (f *frame) fallback(l *link, v Value) Value {
	l = l.as(unset)
	if usual, has := v.usual(); has && v.link == nil {
		v = usual
	}
	switch {
	case v.has(unset):
		return v.linked(l.join(v.link))
	case v.isBlank():
		if v.kind == null && v.isNamedDefault() {
			f.record(l, v, fact.FormFallback)
		}
		return v.linked(l)
	case v.kind == unknown:
		if l.takesValue() && l.readIn == f.declaration && v.link == nil {
			f.record(l, v, fact.FormComputed)
		}
		return v.linked(l)
	}
	f.record(l, v, fact.FormFallback)
	if v.kind == object {
		return v.linked(l)
	}
	return v.linked(nil).decidedBy(l)
}

// choose returns the value of a choice in which a test on an unset key picks live and not dead.
func (f *frame) choose(live, dead Value, test *link) Value {
	if l := passedThrough(dead, test); l != nil {
		return f.fallback(l, live)
	}
	if live.isBlank() && dead.has(unset) && test != nil {
		return dead // as in `section ? section.key : undefined`
	}
	if dead.isScalar() && !dead.sameScalar(live) {
		return live.decidedBy(test)
	}
	return live
}

// overrule records that code takes v outright when the tested key, or the section around a key, is absent.
// The default on the other branch, which gave instead, is then not for a user who has set nothing.
func (f *frame) overrule(test *link, v, instead Value) {
	if f.search == nil || test == nil || !test.absent || test.ambiguous || !v.isScalar() || !instead.isScalar() || instead.origin == nil {
		return
	}
	tested := test.keys[len(test.keys)-1]
	for i, r := range slices.Backward(f.search.readings) {
		if r.Origin != instead.origin.place() || r.Key != tested && r.Key != tested.Find(r.Key.Name()) {
			continue
		}
		if v.kind == number && r.Key == tested || v.kind == text && slices.Contains(r.Key.Choices, v.text) {
			f.search.readings = slices.Delete(f.search.readings, i, i+1)
			f.recordKey(r.Key, &link{keys: test.keys, scale: 1, readIn: f.declaration}, v.decidedBy(test), fact.FormFallback)
			return
		}
	}
}

// passedThrough returns the link to the tested key if v, from a branch taken
// when that is set, is the user's value or one of the key's choices.
func passedThrough(v Value, test *link) *link {
	if test == nil {
		return nil
	}
	if v.has(given) && v.link.shares(test.keys) {
		return v.link
	}
	if v.kind == text && len(test.keys) == 1 && slices.Contains(test.keys[0].Choices, v.text) {
		return test
	}
	return nil
}

// compared records what `key === true` and `key !== false` say of a switch: that it is off, or on, unless set.
func (f *frame) compared(key, literal Value) {
	f.comparedWithChoice(key, literal)
	if !key.has(unset) || !key.isNullish() || literal.kind != boolean {
		return
	}
	if key.link.keys[0].Types&keytree.Boolean == keytree.False {
		return // false is only its way to say "none"
	}
	form := fact.FormComparison
	if f.testing {
		form = fact.FormGuard
	}
	f.record(key.link, booleanOf(literal.number == 0), form)
}

// testedAlone records that a switch in a bare condition is off unless set. A
// guessed section may have had its defaults filled in, so it counts only in a search by name, whose guards need a second witness.
func (f *frame) testedAlone(key Value) {
	if !key.has(unset) || !key.isNullish() || !key.link.rooted && f.search.named == nil {
		return
	}
	if k := key.link.keys[0]; k.Types == keytree.Boolean || k.IsUntyped() && k.Name() == "enabled" {
		f.record(key.link, booleanOf(false), fact.FormGuard)
	}
}

// exit is a return statement.
type exit struct {
	value Value
	reach reach
	// test is the link of the conditions around it.
	test *link
}

// result returns the value of the function whose exits the frame has gathered.
func (f *frame) result() Value {
	taken := slices.IndexFunc(f.exits, func(e exit) bool { return e.reach == live })
	value := f.exits[taken].value
	if taken+1 < len(f.exits) {
		f.overrule(f.exits[taken].test, value, f.exits[taken+1].value)
	}
	for _, e := range slices.Backward(f.exits[:taken]) {
		if e.reach == maybe {
			value = merge(e.value, value)
		}
	}
	isResolved := false
	for i, e := range f.exits {
		// A return of the user's value is dead, or follows a return for the unset case.
		test := e.test
		switch {
		case e.reach == dead:
		case e.value.link != nil:
			test = &link{keys: f.assumedSet}
		case i > taken && e.reach == maybe:
			test = f.exits[taken].test
		default:
			test = nil
		}
		if l := passedThrough(e.value, test); l != nil {
			if instead, found := f.exitWhenUnset(l, i); found && instead.hasOptions() && instead.link == nil && !isResolved {
				f.fallback(l, instead) // and so for the keys that are tried after it
			} else if found && isResolved && f.isResolverOf(l.keys[0]) {
				f.fallback(l, instead) // a key that is tried later may only be borrowed, unless the function is named for it
			} else if found && !isResolved {
				value, isResolved = f.resolve(l, instead, value), true
			}
		}
		if !isResolved && e.value.has(unset) && value.isBlank() && value.link == nil {
			value = e.value
		}
	}
	return value
}

// exitWhenUnset finds the return that is taken in place of the one at passed, when the keys of l are unset.
func (f *frame) exitWhenUnset(l *link, passed int) (Value, bool) {
	var usual Value
	var modes []Value // of two, neither is the default
	for i, e := range f.exits {
		switch {
		case e.reach == dead || i == passed || i < passed && !e.test.shares(l.keys):
		case e.reach == live && modes != nil:
			either := e.value
			for _, mode := range slices.Backward(modes) {
				either = oneOf(mode, either)
			}
			return either, either.hasOptions()
		case e.reach == live && e.value.kind == unknown && usual.kind != unknown:
			return usual, true
		case e.reach == live:
			return e.value, true
		case e.value.kind == text || e.value.kind == boolean:
			modes = append(modes, e.value)
		case e.value.isNamedDefault():
			usual = e.value
		}
	}
	return Value{}, false
}

// resolve records that a function returns taken when the keys of l are unset, and returns its value.
func (f *frame) resolve(l *link, taken, value Value) Value {
	// Helpers pass "nothing" on. Only the key's own resolver means by it that there is no limit.
	key := l.keys[0]
	if taken.isNullish() && key.Types&keytree.Number != 0 && l.readIn == f.declaration && f.isResolverOf(key) {
		f.record(l, taken, fact.FormFallback)
	}
	resolved := f.fallback(l, taken)
	for _, e := range f.exits {
		if e.reach != dead && e.value.isScalar() && !e.value.sameScalar(taken) {
			return value // something else decides first
		} else if e.reach == live {
			break
		}
	}
	if _, isUsual := taken.usual(); taken.isOpaque() && !isUsual {
		return Value{}
	}
	return resolved
}

// isResolverOf reports whether the function's name ends with the key's, but for a unit.
func (f *frame) isResolverOf(key *keytree.Key) bool {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, "Ms")) }
	return strings.HasSuffix(stem(f.declaration.Name), stem(key.Name()))
}
