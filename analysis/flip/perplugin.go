package flip

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"observe/internal/fact"
)

// A general key may have another default with each provider. Such a change reaches only that provider's users, and a pin would reach all.

// providerChanges finds the providers that no longer give a value of their own. The key may have another name by now.
// Where a provider has several, one that is only added is for a model that is new too.
func providerChanges(old, new fact.Defaults) (pairs []pair) {
	type setting struct{ plugin, in string }
	before, after := map[setting]readings{}, map[setting]readings{}
	for _, d := range readings(new.Values).of(fact.FormProvider) {
		after[setting{d.Plugin, d.In}] = append(after[setting{d.Plugin, d.In}], d)
	}
	had := readings(old.Values).of(fact.FormProvider)
	for _, d := range had {
		before[setting{d.Plugin, d.In}] = append(before[setting{d.Plugin, d.In}], d)
	}
	for _, d := range had {
		s := setting{d.Plugin, d.In}
		if now := after[s]; len(now) > 0 && now.count(d.Value) == 0 {
			fresh := now[max(slices.IndexFunc(now, func(d fact.Default) bool { return before[s].count(d.Value) == 0 }), 0)]
			pairs = append(pairs, pair{key: fresh.Key, old: d, new: fresh, doubtful: true, onlyWith: cmp.Or(d.Plugin, subjectOfProfile(d.In))})
			delete(after, s)
		}
	}
	return pairs
}

// subjectOfProfile returns the models that the core's code is for, from its name: "acme 2" for ACME_2_THINKING_PROFILE or resolveAcme2ThinkingProfile.
func subjectOfProfile(name string) string {
	all := splitWords(strings.TrimLeftFunc(name, unicode.IsLower))
	return cmp.Or(strings.Join(all[:max(len(all)-2, 0)], " "), name)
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
