package javascript

import (
	"strings"

	"observe/collectors/javascript/syntax"
	"observe/internal/fact"
)

// A feature may have no switch: it is started only if its section is there, or also if it is not.

// startedIfSet records `section ? createFeature(section) : undefined` as off.
func (f *frame) startedIfSet(condition Value, then syntax.Node, otherwise Value) {
	if condition.isNullish() && otherwise.isNullish() && then.Kind() == syntax.Call && then.Count() == 2 {
		f.recordStart(condition, calleeName(then.First()), false)
	}
}

// startedAlways records `createFeature(section ?? {})` as on.
func (f *frame) startedAlways(callee string, arguments []Value) {
	if len(arguments) == 1 && arguments[0].kind == object && arguments[0].isBlank() {
		f.recordStart(arguments[0], callee, true)
	}
}

func (f *frame) recordStart(section Value, callee string, on bool) {
	if f.search == nil || !section.has(unset) || !section.link.isSection() || !strings.HasPrefix(callee, "create") && !strings.HasPrefix(callee, "start") {
		return
	}
	origin := Origin{In: f.declaration, Symbol: callee, Function: f.declaration.Name}
	f.search.readings = append(f.search.readings, Reading{Key: section.link.keys[0], Value: on, Form: fact.FormSection, Origin: origin, In: f.declaration})
}
