package flip

import (
	"maps"
	"slices"
	"strings"

	"observe/internal/fact"
)

// keyChanges is how the set of accepted keys differs.
type keyChanges struct {
	before, after  keySet
	renames        map[string]string
	added, removed []string
	renamed        []Rename
}

// keySet holds keys and every subtree above them.
type keySet map[string]bool

func knownKeys(d fact.Defaults) keySet {
	set := make(keySet, 2*len(d.Keys))
	add := func(key string) {
		for ; key != "" && !set[key]; key = parent(key) {
			set[key] = true
		}
	}
	for _, key := range d.Keys {
		add(key)
	}
	for _, value := range d.Values {
		if isTable(value.Form) {
			add(value.Key)
		}
	}
	return set
}

func parent(key string) string { return key[:max(strings.LastIndexByte(key, '.'), 0)] }

// IsUnder reports whether a dotted key is root, or lies below it.
func IsUnder(key, root string) bool {
	rest, found := strings.CutPrefix(key, root)
	return found && (rest == "" || rest[0] == '.')
}

// IsUnderAny is IsUnder for several roots.
func IsUnderAny(key string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return IsUnder(key, root) })
}

func compareKeys(old, new fact.Defaults) keyChanges {
	k := keyChanges{before: knownKeys(old), after: knownKeys(new), renames: map[string]string{}, renamed: []Rename{}}
	for _, from := range slices.Sorted(maps.Keys(new.Renames)) {
		// A single key that is folded into a section which was already there is not that section's former name.
		if to := new.Renames[from]; !k.before[to] || slices.Contains(old.Keys, to) || !slices.Contains(old.Keys, from) {
			k.rename(from, to)
		}
	}
	// A switch that gives way to a new mode beside it is still the same setting.
	for _, from := range old.Keys {
		if section, isSwitch := strings.CutSuffix(from, ".enabled"); isSwitch && k.newName(from) == from && !k.before[section+".mode"] {
			k.rename(from, section+".mode")
		}
	}
	carried := k.before
	if len(k.renames) > 0 {
		carried = make(keySet, len(k.before))
		for key := range k.before {
			for key = k.newName(key); key != "" && !carried[key]; key = parent(key) {
				carried[key] = true
			}
		}
	}
	k.before = carried
	k.added = missing(k.after, k.before, unreadSubjects(old, old))
	k.removed = missing(k.before, k.after, unreadSubjects(old, new))
	return k
}

// rename notes a move, if the two releases bear it out.
func (k *keyChanges) rename(from, to string) {
	if k.before[from] && !k.after[from] && k.after[to] && k.newName(from) != to {
		k.renames[from] = to
		k.renamed = append(k.renamed, Rename{From: from, To: to})
	}
}

// newName returns what the new release calls a key of the old one.
func (k keyChanges) newName(key string) string {
	for root := key; root != "" && len(k.renames) > 0; root = parent(root) {
		if to, moved := k.renames[root]; moved {
			return to + key[len(root):]
		}
	}
	return key
}

func (k keyChanges) isRetired(key string) bool {
	return IsUnderAny(key, k.removed)
}

// missing returns the roots of the subtrees that are in from and not in other, bar those that are unknown.
func missing(from, other keySet, unknown []string) []string {
	roots := []string{}
	for key := range from {
		if above := parent(key); other[key] || above != "" && !other[above] {
			continue
		}
		if !slices.ContainsFunc(unknown, func(subject string) bool { return IsUnder(key, subject) || IsUnder(subject, key) }) {
			roots = append(roots, key)
		}
	}
	slices.Sort(roots)
	return roots
}
