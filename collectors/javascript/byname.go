package javascript

import (
	"slices"
	"strings"
	"unicode"

	"observe/collectors/keytree"
)

// DefaultsByName evaluates one declaration as if each property with one of the given names, of whatever
// object, were those keys, and so too the first argument of a function that is named for one. It finds the defaults of keys whose way from the config cannot be followed.
func (p *Program) DefaultsByName(d *Declaration, named map[string][]*keytree.Key) Found {
	p.search = &search{named: named, entry: d}
	defer func() { p.search = nil }()
	p.evaluate(d, false)
	for _, name := range d.ResolvedNames() {
		if keys := named[name]; keys != nil {
			p.steps = 0
			p.run(p.function(d), []Value{{kind: undefined, link: &link{keys: keys, scale: 1, readIn: d}}}, 0)
		}
	}
	return Found{Readings: p.search.readings, Handoffs: p.search.handoffs}
}

// ResolvedNames returns the names of two words or more for which a small function such as resolvePumpHoseLength may give a default: pumpHoseLength and hoseLength.
func (d *Declaration) ResolvedNames() (names []string) {
	if !d.IsFunction || d.size > helperSize || !strings.HasPrefix(d.Name, "resolve") && !strings.HasPrefix(d.Name, "normalize") {
		return nil
	}
	for at := range strings.LastIndexFunc(d.Name, unicode.IsUpper) {
		if c := d.Name[at]; c >= 'A' && c <= 'Z' {
			names = append(names, string(rune(c|0x20))+d.Name[at+1:])
		}
	}
	return names
}

// byName returns the unset key that a property is taken for.
func (f *frame) byName(property string) (Value, bool) {
	if f.search == nil || f.search.named[property] == nil || f.declaration != f.search.entry && (f.callDepth != 1 || f.depth > 1) {
		return Value{}, false
	}
	if v, isSet := f.given(f.search.named[property]); isSet {
		return v, true
	}
	return f.assuming(Value{kind: undefined, link: &link{keys: f.search.named[property], scale: 1, readIn: f.declaration}}), true
}

// readsNamed reports whether a small function reads one of the properties that are taken for keys.
func (s *search) readsNamed(d *Declaration) bool {
	if d.size > converterSize {
		return false
	}
	for property := range s.named {
		if strings.Contains(d.Text, "."+property) {
			return true
		}
	}
	return false
}

// Property is a place where a declaration's text reads one, as in Object.Name. Object is empty if no name comes before it.
type Property struct {
	Object, Name  string
	before, after string
}

// Properties calls visit for each property that a declaration's text reads, and whose name is wanted.
func (d *Declaration) Properties(isWanted func(name string) bool, visit func(Property)) {
	text := d.Text
	for at := 0; ; {
		dot := strings.IndexByte(text[at:], '.')
		if dot < 0 {
			return
		}
		dot += at
		for at = dot + 1; at < len(text) && isWordByte(text[at]); {
			at++
		}
		if at == dot+1 || at < len(text) && text[at] == '(' || !isWanted(text[dot+1:at]) {
			continue
		}
		before := strings.TrimSuffix(text[:dot], "?")
		start := len(before)
		for start > 0 && isWordByte(before[start-1]) {
			start--
		}
		visit(Property{before[start:], text[dot+1 : at], text[:start], text[at:]})
	}
}

// IsHandedOn reports whether the code around the property makes it no more than the value of a field of that name, or an assignment's target.
func (p Property) IsHandedOn() bool {
	before := strings.TrimRightFunc(p.before, func(c rune) bool { return c == '.' || c == '?' || c == ' ' || c < 0x80 && isWordByte(byte(c)) })
	after := strings.TrimLeft(p.after, " \t\r\n")
	isField := strings.HasSuffix(before, p.Name+":") && (strings.HasPrefix(after, ",") || strings.HasPrefix(after, "}"))
	return isField || strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
}

// MayGetDefault reports whether a search by name could find a default for the property. A large declaration takes
// long to evaluate, so there the property must be followed by a fallback or a comparison.
func (d *Declaration) MayGetDefault(p Property) bool {
	if d.size <= resolverSize {
		return true
	}
	after := strings.TrimLeft(p.after, " \t\r\n)")
	next, isArgument := strings.CutPrefix(after, ",")
	next = strings.TrimLeft(next, " \t\r\n")
	return isArgument && next != "" && (next[0] >= 'A' && next[0] <= 'Z' || next[0] >= '0' && next[0] <= '9') ||
		slices.Contains([]string{"??", "||", "==", "!="}, after[:min(len(after), 2)])
}
