package javascript

import (
	"slices"
	"strings"

	"observe/collectors/keytree"
	"observe/internal/fact"
)

// A mode may have no fallback at all: the code asks whether it is each of the other choices, and else goes on as usual.

// comparedWithChoice notes that code asks whether an unset key has one of its choices.
// A guessed section may have had its defaults filled in, so it counts only if it is the agents', which never has.
func (f *frame) comparedWithChoice(key, literal Value) {
	if f.search == nil || !key.has(unset) || !key.isNullish() || key.link.ambiguous || literal.kind != text {
		return
	}
	for _, k := range key.link.keys {
		if (key.link.rooted || strings.HasPrefix(k.Path, "agents.")) && k.Types&^keytree.Boolean == 0 && slices.Contains(k.Choices, literal.text) {
			f.search.asked = append(f.search.asked, Reading{Key: k, Value: literal.text, Form: fact.FormGuard, Origin: *f.origin, In: f.declaration})
		}
	}
}

// lastChoices returns, for each key that has no other reading, the one choice for which the code
// never asks. A function that asks for both of two has a third way for the unset key, and does not count.
func (s *search) lastChoices() []Reading {
	type use struct {
		key *keytree.Key
		in  *Declaration
	}
	askedIn := map[use][]any{}
	for _, r := range s.asked {
		if here := (use{r.Key, r.In}); !slices.Contains(askedIn[here], r.Value) {
			askedIn[here] = append(askedIn[here], r.Value)
		}
	}
	asked := slices.DeleteFunc(s.asked, func(r Reading) bool { return len(r.Key.Choices) == 2 && len(askedIn[use{r.Key, r.In}]) == 2 })
	left := map[*keytree.Key][]string{}
	for _, r := range asked {
		if _, seen := left[r.Key]; !seen {
			left[r.Key] = slices.Clone(r.Key.Choices)
		}
		left[r.Key] = slices.DeleteFunc(left[r.Key], func(choice string) bool { return r.Value == any(choice) })
	}
	for _, r := range s.readings {
		if r.Form != fact.FormComputed {
			delete(left, r.Key)
		}
	}
	var found []Reading
	for _, r := range asked {
		if len(left[r.Key]) == 1 {
			r.Value = left[r.Key][0]
			found = append(found, r)
		}
	}
	return found
}

// pairedWithDefault records `{ value: cfg.mode, defaultMode: "slow" }`, which hands a resolver a mode and the choice to take without it.
func (f *frame) pairedWithDefault(options Value) {
	fields := options.fields()
	if len(fields) < 2 || fields[0].name != "value" || !fields[0].value.has(unset) || !strings.HasPrefix(fields[1].name, "default") {
		return
	}
	if key, usual := fields[0].value.link, fields[1].value; usual.kind == text && slices.Contains(key.keys[0].Choices, usual.text) {
		f.record(key, usual, fact.FormFallback)
	}
}
