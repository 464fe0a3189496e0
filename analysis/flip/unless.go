package flip

import (
	"slices"

	"observe/internal/fact"
)

// A default is for a user who has set nothing. Other keys of theirs may take its place, or have given them another.

// fallbacksLike returns the fallbacks that give d's key d's value.
func fallbacksLike(among readings, d fact.Default) (found readings) {
	for _, other := range among {
		if other.Key == d.Key && other.Form == fact.FormFallback && equal(other.Value, d.Value) {
			found = append(found, other)
		}
	}
	return found
}

// standIns returns the keys that all the fallbacks try before they give their default.
func (r readings) standIns() (keys []string) {
	for i, d := range r {
		if i == 0 {
			keys = slices.Clone(d.Unless)
		}
		keys = slices.DeleteFunc(keys, func(key string) bool { return !slices.Contains(d.Unless, key) })
	}
	return keys
}

// withOtherKeys gives a change its Unless and its OldDependsOn.
func (c Change) withOtherKeys(p pair, old, new fact.Defaults, keys keyChanges) Change {
	before := fallbacksLike(old.Values, p.old)
	// With a stand-in that the old function did not read, behaviour may still change.
	c.Unless = slices.DeleteFunc(fallbacksLike(new.Values, p.new).standIns(), func(key string) bool {
		return !slices.ContainsFunc(old.Values, func(d fact.Default) bool { return keys.newName(d.Key) == key && len(before.at(d)) > 0 })
	})
	for _, d := range append(before, p.old) {
		for _, key := range slices.Concat(d.DependsOn, d.Unless) {
			if !slices.Contains(c.Unless, keys.newName(key)) && !slices.Contains(c.OldDependsOn, key) {
				c.OldDependsOn = append(c.OldDependsOn, key)
			}
		}
	}
	return c
}
