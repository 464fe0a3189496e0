package javascript

import "observe/collectors/keytree"

// Handoff is a key that code passes to a function or a class, as a field of an object, in a call that was not followed.
type Handoff struct {
	Key           *keytree.Key
	Callee, Field string
}

// handedOff notes the unset keys among the fields of a call's arguments.
func (f *frame) handedOff(callee string, arguments []Value) {
	if f.search == nil || callee == "" {
		return
	}
	for _, argument := range arguments {
		if argument.kind != object {
			continue
		}
		for _, part := range argument.fields() {
			v := part.value
			if !v.carries() || v.isScalar() || v.link.ambiguous || v.link.scale != 1 {
				continue
			}
			for _, key := range v.link.keys {
				if key.TakesValue() && !key.IsPattern() {
					f.search.handoffs = append(f.search.handoffs, Handoff{key, callee, part.name})
				}
			}
		}
	}
}
