package flip

import (
	"slices"

	"observe/internal/fact"
)

// A general key may have another default with each provider. Such a change reaches only that provider's users, and a pin would reach all.

// providerChanges finds the providers whose own model differs. The key may have another name by now.
func providerChanges(old, new fact.Defaults) (pairs []pair) {
	before := readings(old.Values).of(fact.FormProvider)
	for _, d := range readings(new.Values).of(fact.FormProvider) {
		i := slices.IndexFunc(before, func(other fact.Default) bool { return other.Plugin == d.Plugin && other.In == d.In })
		if i >= 0 && !equal(before[i].Value, d.Value) {
			pairs = append(pairs, pair{key: d.Key, old: before[i], new: d, doubtful: true, onlyWith: d.Plugin})
		}
	}
	return pairs
}

// onePluginsChange finds a plugin that gives a key of the core's a value that no code gave it before, in place of the one that it used to give.
func onePluginsChange(o, n readings) (pair, bool) {
	for _, d := range n.of(fact.FormFallback) {
		isOthers := func(other fact.Default) bool { return other.Plugin != d.Plugin }
		if d.Plugin == "" || isOwners(d) || o.count(d.Value) > 0 {
			continue
		}
		if p, changed := unanimousChange(slices.DeleteFunc(o.of(fact.FormFallback), isOthers), slices.DeleteFunc(n.of(fact.FormFallback), isOthers)); changed {
			p.doubtful, p.onlyWith = true, d.Plugin
			return p, true
		}
	}
	return pair{}, false
}
