package javascript

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/internal/fact"
)

// spreadOf adds the fields of an expression to an object. In `...key ? { field: key } : {}`, the field that is left out still stands for the key.
func (f *frame) spreadOf(v Value, e syntax.Node) Value {
	outer := f.untaken
	f.untaken = Value{}
	v = f.spread(v, f.operand(e))
	untaken := f.untaken
	f.untaken = outer
	if untaken.kind != object || e.Kind() != syntax.Conditional && !e.Is(syntax.Binary, js.AndToken) {
		return v
	}
	for _, part := range untaken.fields() {
		if !part.value.has(given) || !part.value.link.shares(untaken.link.keys) {
			continue
		}
		earlier, _ := v.field(part.name)
		if earlier.isOpaque() {
			earlier.kind = undefined
		}
		v.parts.fields = append(v.parts.fields, field{part.name, f.fallback(part.value.link, earlier)})
	}
	return v
}

// passOver notes the value of a branch that is not taken because a key is unset.
func (f *frame) passOver(v Value, test *link) {
	if f.untaken = (Value{}); test != nil {
		f.untaken = v.linked(test)
	}
}

// spread adds the fields of from to an object. A section of the config overrides the fields before it, so those are its defaults.
func (f *frame) spread(v, from Value) Value {
	if from.carries() {
		if from.has(unset) {
			f.record(from.link, v, fact.FormFallback)
		}
		v.link = v.link.join(from.link.as(unset))
	}
	f.steps += len(from.fields())
	if from.kind == unknown || from.parts != nil && from.parts.partial || f.steps > maxSteps {
		v.parts.partial = true
	}
	if from.kind == object && f.steps <= maxSteps {
		v.parts.fields = append(v.parts.fields, from.fields()...)
	}
	return v
}

// mergedWithDefault records `mergeLists(key, other, DEFAULT_LIST)`, where that list is all there is while the keys are unset.
func (f *frame) mergedWithDefault(callee string, arguments []Value) {
	if len(arguments) < 2 || !strings.HasPrefix(callee, "merge") {
		return
	}
	last := arguments[len(arguments)-1]
	for _, key := range arguments {
		if key.has(unset) && last.kind == list && last.isNamedDefault() {
			f.record(key.link, last, fact.FormFallback)
		}
	}
}
