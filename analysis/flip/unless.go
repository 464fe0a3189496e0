package flip

import (
	"slices"

	"observe/internal/fact"
)

// standIns returns the keys that all the code tries before it gives a key the default d.
func standIns(among readings, d fact.Default) []string {
	found := slices.Clone(d.Unless)
	for _, other := range among {
		if len(found) > 0 && other.Key == d.Key && other.Form == d.Form && equal(other.Value, d.Value) {
			found = slices.DeleteFunc(found, func(key string) bool { return !slices.Contains(other.Unless, key) })
		}
	}
	return found
}

// unless returns the keys that stand in for a pair's key, and that the old function read too. With any other, behaviour may still change.
func (p pair) unless(old, new fact.Defaults, keys keyChanges) []string {
	return slices.DeleteFunc(standIns(new.Values, p.new), func(key string) bool {
		return !slices.ContainsFunc(old.Values, func(d fact.Default) bool { return d.In == p.old.In && keys.newName(d.Key) == key })
	})
}
