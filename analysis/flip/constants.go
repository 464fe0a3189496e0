package flip

import (
	"cmp"
	"slices"
	"strings"

	"observe/internal/fact"
)

// place identifies a constant: by its name and its first user or, where the reader gave none, its file.
type place struct{ user, symbol string }

func placeOf(d fact.Default) place { return place{cmp.Or(d.In, d.Path), d.Symbol} }

// constants indexes the named values of one release.
type constants struct {
	order  []place
	at     map[place]readings
	byName map[string][]place
}

func indexConstants(d fact.Defaults) constants {
	c := constants{at: map[place]readings{}, byName: map[string][]place{}}
	for _, value := range d.Values {
		if value.Form != fact.FormConstant || value.Key != "" {
			continue
		}
		here := placeOf(value)
		if c.at[here] == nil {
			c.order = append(c.order, here)
			c.byName[here.symbol] = append(c.byName[here.symbol], here)
		}
		c.at[here] = append(c.at[here], value)
	}
	return c
}

// pairConstants finds the constants whose value differs and that no pair in found explains.
func pairConstants(old, new fact.Defaults, found []pair, keys keyChanges) []pair {
	before, after := indexConstants(old), indexConstants(new)
	var pairs []pair
	for _, here := range after.order {
		p, changed := unanimousChange(before.at[origin(here, before, after)], after.at[here])
		if !changed {
			continue
		}
		fed := keyFedBy(p.new, new)
		if slices.ContainsFunc(found, func(other pair) bool {
			return (other.new.Symbol == here.symbol || other.key == fed) && other.sameValues(p)
		}) {
			continue
		}
		p.key = keyOfOneSide(p, old, new, keys)
		if p.key == "" || !slices.ContainsFunc(slices.Concat(found, pairs), func(other pair) bool { return other.key == p.key }) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// origin returns where the old release has a constant. It follows a move only
// when one such name left and one arrived, and the name is specific or stays in its plugin.
func origin(here place, before, after constants) place {
	if before.at[here] != nil {
		return here
	}
	missingFrom := func(c constants, places []place) []place {
		return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return c.at[p] != nil })
	}
	left, arrived := missingFrom(after, before.byName[here.symbol]), missingFrom(before, after.byName[here.symbol])
	if len(left) != 1 || len(arrived) != 1 {
		return here
	}
	plugin := after.at[here][0].Plugin
	if isSpecific(here.symbol) || plugin != "" && plugin == before.at[left[0]][0].Plugin {
		return left[0]
	}
	return here
}

// commonWords make up the names that many unrelated files use.
const commonWords = " default defaults max min timeout ms seconds tokens ttl entries limit size bytes chars count interval delay" +
	" retry retries attempts model id url base port host path name poll cache context window cost input output read write" +
	" config options provider mode enabled request results concurrency version api "

func isSpecific(symbol string) bool {
	return slices.ContainsFunc(splitWords(symbol), func(word string) bool { return !strings.Contains(commonWords, " "+word+" ") })
}

// keyOfOneSide returns the key that a changed constant is the default of in
// one release, while the other release has no other default for that key.
func keyOfOneSide(p pair, old, new fact.Defaults, keys keyChanges) string {
	if key := keyFedBy(p.new, new); key != "" {
		if !slices.ContainsFunc(old.Values, func(d fact.Default) bool {
			return d.Form == fact.FormFallback && lastPart(d.Key) == lastPart(key) && keys.newName(d.Key) == key
		}) {
			return key
		}
	}
	if key := keys.newName(keyFedBy(p.old, old)); key != "" {
		if value, known := ValueOf(new, key); !known || equal(value, p.new.Value) {
			return key
		}
	}
	return ""
}

func keyFedBy(constant fact.Default, d fact.Defaults) string {
	for _, value := range d.Values {
		if value.Form == fact.FormFallback && value.Symbol == constant.Symbol && value.Plugin == constant.Plugin && equal(value.Value, constant.Value) {
			return value.Key
		}
	}
	return ""
}
