package javascript

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

// The search for defaults takes every key to be unset. This file asks what code does with a key that is set.

// explicit is the value that one function finds in one key.
type explicit struct {
	in    *Declaration
	key   *keytree.Key
	value Value
}

// given returns the value that an evaluation has put into one of the keys.
func (f *frame) given(keys []*keytree.Key) (Value, bool) {
	e := f.search.explicit
	if e == nil || e.in != f.declaration || !slices.Contains(keys, e.key) {
		return Value{}, false
	}
	return e.value.linked(&link{keys: []*keytree.Key{e.key}, role: given, scale: 1, readIn: f.declaration}), true
}

// TakenForDefault evaluates a function that gives a key a default, once with the key unset and once for each
// of its choices and each string that the function tests for. It returns those that come out as the default too,
// and those that come out as they went in. It goes on from the search that Defaults has made.
func (p *Program) TakenForDefault(d *Declaration, key *keytree.Key, byDefault string) (replaced, kept []string) {
	fn := p.function(d)
	if choosesBy(fn.code, key.Name()) { // the function may be handed the key's section, so the name must do
		defer func(main *search) { p.search = main }(p.search)
		p.search = &search{named: map[string][]*keytree.Key{key.Name(): {key}}, entry: d}
	} else if d.size > resolverSize { // it would take long, and such a one leaves the choice to a helper
		return nil, nil
	}
	unsetOutcomes := p.outcomes(fn, nil)
	if !slices.Contains(slices.Collect(maps.Values(unsetOutcomes)), byDefault) {
		return nil, nil
	}
	candidates := slices.Clone(key.Choices)
	if key.Types&keytree.Text != 0 {
		candidates = append(candidates, "any-other")
		for e := range fn.code.All() {
			if !isEquality(e) {
				continue
			}
			if word, is := stringIn(e.Second()); is && !slices.Contains(candidates, word) {
				candidates = append(candidates, word)
			}
		}
	}
	candidates = slices.DeleteFunc(candidates, func(word string) bool { return word == byDefault })
	// The places that count hold the default while the key is unset, and the user's own value for some other.
	outcomes, counts := map[string]map[place]string{}, map[place]bool{}
	for _, word := range candidates {
		outcomes[word] = p.outcomes(fn, &explicit{d, key, textOf(word)})
		for at, got := range outcomes[word] {
			if got == word && unsetOutcomes[at] == byDefault {
				counts[at] = true
			}
		}
	}
	places := slices.Collect(maps.Keys(counts))
	for _, word := range candidates {
		switch {
		case word == "":
		case slices.ContainsFunc(places, func(at place) bool { return outcomes[word][at] == byDefault }):
			replaced = append(replaced, word)
		case slices.ContainsFunc(places, func(at place) bool { return outcomes[word][at] == word }):
			kept = append(kept, word)
		}
	}
	return replaced, kept
}

// choosesBy reports whether code has a choice such as `rawMode === "auto" ? a : b`, on a value with a name.
func choosesBy(code syntax.Node, name string) bool {
	for e := range code.All() {
		if e.Kind() != syntax.Conditional || !isEquality(e.First()) {
			continue
		}
		if _, isString := stringIn(e.First().Second()); isString && strings.Contains(strings.ToLower(namesIn(e.First().First())), strings.ToLower(name)) {
			return true
		}
	}
	return false
}

// place is a variable of a function by its number or, with -1, its result; field is a dotted path into that.
type place struct {
	variable int
	field    string
}

// outcomes returns the strings that a function ends up with.
func (p *Program) outcomes(fn *function, set *explicit) map[place]string {
	p.search.explicit, p.search.readings, p.search.handoffs, p.steps = set, nil, nil, 0
	seen := *fn
	seen.variables = make([]variable, fn.code.Tree.Variables+1)
	found := map[place]string{}
	var note func(at place, v Value, depth int)
	note = func(at place, v Value, depth int) {
		if v.kind == text {
			found[at] = v.text
		} else if v.kind == object && depth > 0 {
			for i, part := range v.fields() {
				note(place{at.variable, at.field + "." + part.name + strconv.Itoa(i)}, part.value, depth-1)
			}
		}
	}
	note(place{variable: -1}, p.run(&seen, nil, 0), 2)
	for i, v := range seen.variables {
		note(place{variable: i}, v.value, 0)
	}
	return found
}

// Fallback is code of the form `object.property ?? "value"`.
type Fallback struct {
	// Object holds the names before the property.
	Object, Property, Value string
	// Other is set when the code takes Value only in a special case, and Other in the rest.
	Other string
	// IsToldApart is set when the same function also asks whether the property itself is Value, which it is only if it is set.
	IsToldApart bool
}

// Fallbacks returns the fallbacks to a string that are written in a declaration.
func (p *Program) Fallbacks(d *Declaration) (found []Fallback) {
	tested := map[Fallback]bool{}
	for e := range p.tree(d).Root().All() {
		if e.Kind() != syntax.Binary || firstOperand(e).Kind() != syntax.Member {
			continue
		}
		with := func(value, other string) Fallback {
			return Fallback{Object: namesIn(firstOperand(e).First()), Property: firstOperand(e).Text(), Value: value, Other: other}
		}
		switch word, isString := stringIn(e.Second()); {
		case isString && isEquality(e):
			tested[with(word, "")] = true
		case e.Op() != js.NullishToken:
		case isString:
			found = append(found, with(word, ""))
		case e.Second().Kind() == syntax.Conditional:
			if special, usual, are := casesOf(e.Second()); are {
				found = append(found, with(special, usual))
			}
		}
	}
	for i, fallback := range found {
		found[i].IsToldApart = tested[fallback]
	}
	return found
}

func namesIn(e syntax.Node) string {
	var names []string
	for part := range e.All() {
		names = append(names, part.Text())
	}
	return strings.Join(names, " ")
}

// casesOf returns the strings of `x === y ? special : usual`, whichever way round it is written.
func casesOf(choice syntax.Node) (special, usual string, areStrings bool) {
	special, isSpecial := stringIn(choice.Second())
	usual, isUsual := stringIn(choice.Third())
	if choice.First().Is(syntax.Binary, js.NotEqEqToken) {
		special, usual = usual, special
	}
	return special, usual, isSpecial && isUsual
}

// firstOperand returns the left side of an operator, and of `a ?? b ?? c` the a.
func firstOperand(e syntax.Node) syntax.Node {
	if e.Op() == js.NullishToken && e.First().Is(syntax.Binary, js.NullishToken) {
		return firstOperand(e.First())
	}
	return e.First()
}

func isEquality(e syntax.Node) bool {
	return e.Is(syntax.Binary, js.EqEqEqToken) || e.Is(syntax.Binary, js.NotEqEqToken)
}

// stringIn returns the text of a literal, in quotes or, as a minifier writes it, in backticks.
func stringIn(e syntax.Node) (string, bool) {
	if e.Is(syntax.Template, 0) && e.Count() == 1 {
		e = e.First()
	}
	return e.Text(), e.Is(syntax.Literal, js.StringToken)
}
