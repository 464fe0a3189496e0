package openclaw

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// startSearch readies the search of the code. It returns the declarations to search, and those that surely will be evaluated, which come first.
func (r *release) startSearch() (entries, readers []*javascript.Declaration) {
	entries = r.where(func(d *javascript.Declaration) bool { return d.MentionsConfig && r.roleOf(d) != bystander })
	readers = r.program.StartSearch(entries, javascript.Hints{Sections: newSections(r).guess, IDs: r.channels})
	return slices.Concat(readers, entries), readers
}

// asDefaults keeps the readings that can be a default, one for each key in each function.
func (r *release) asDefaults(readings []javascript.Reading) []fact.Default {
	var found []fact.Default
	for _, reading := range readings {
		d := fact.Default{Key: reading.Key.Path, Path: reading.Origin.In.File, Plugin: r.owners[reading.Origin.In.Number], Symbol: reading.Origin.Symbol, In: cmp.Or(reading.Origin.Function, reading.In.Name), Form: reading.Form, Value: encode(inUnitOfKey(reading))}
		switch role := max(r.roleOf(reading.In), r.roleOf(reading.Origin.In)); {
		case d.Form == fact.FormConditional && reading.Key.IsPattern():
			continue
		case reading.Key.IsUntyped() && !strings.Contains(d.Key, "."): // more likely the field of some section
			continue
		case isDecidedElsewhere(reading), isPlaceholder(reading.Value), role == bystander, role == installer && d.Form != fact.FormFallback:
			continue
		case role == installer:
			d.Form = fact.FormTemplate
		}
		// A section above the key does not stand in for it, though the code may try that as its short form.
		d.Unless = pathsOf(reading.Unless, func(k *keytree.Key) bool { return k.TakesValue() && !strings.HasPrefix(d.Key, k.Path+".") })
		// A test of a whole section seldom leads to another default.
		d.DependsOn = pathsOf(reading.DependsOn, func(k *keytree.Key) bool { return !k.IsSection() })
		if isPredicate(reading.Origin.In) && saysNoIfOff(reading.Origin.In, reading.Key) {
			d.Predicate = reading.Origin.In.Name
		}
		found = append(found, d)
	}
	return surest(found)
}

// pathsOf returns the paths of the keys that pass a test, but for patterns.
func pathsOf(keys []*keytree.Key, test func(*keytree.Key) bool) (paths []string) {
	for _, k := range keys {
		if !k.IsPattern() && test(k) {
			paths = append(paths, k.Path)
		}
	}
	return paths
}

// isPredicate reports whether a function decides if something is done, as shouldStartPump does.
func isPredicate(d *javascript.Declaration) bool {
	return d.IsFunction && strings.HasPrefix(d.Name, "should")
}

// saysNoIfOff reports whether a predicate has the line `if (key === false) return false`.
func saysNoIfOff(d *javascript.Declaration, k *keytree.Key) bool {
	text := strings.NewReplacer("{", "", "!1", "false").Replace(strings.Join(strings.Fields(d.Text), ""))
	return strings.Contains(text, k.Name()+"===false)returnfalse")
}

// predicates returns the sorted names of all predicates, also of those whose text was not kept.
func (r *release) predicates() (names []string) {
	for _, m := range r.modules {
		for _, d := range m.Declarations {
			if isPredicate(d) {
				names = append(names, d.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isDecidedElsewhere reports whether a reading cannot be the default: a manifest says whether
// its plugin is on, and a function such as hasExplicitX asks only whether the user has spoken.
func isDecidedElsewhere(reading javascript.Reading) bool {
	name, key := reading.In.Name, reading.Key.Path
	asksIfSet := strings.HasPrefix(name, "has") || strings.HasPrefix(name, "collect") || strings.Contains(name, "Explicit") || strings.HasSuffix(name, "Evidence")
	return asksIfSet && reading.Form != fact.FormFallback ||
		strings.HasPrefix(key, "plugins.entries.") && strings.Count(key, ".") == 3 && reading.Key.Name() == "enabled"
}

// isPlaceholder reports whether a value is only shown in place of one, as "(default)" is.
func isPlaceholder(value any) bool {
	text, _ := value.(string)
	return text == "undefined" || strings.HasPrefix(text, "(") || strings.HasPrefix(text, "<") || strings.HasPrefix(text, "__")
}

// surest keeps, for each key in each function, the readings of the surest form, and those only if they agree.
func surest(found []fact.Default) []fact.Default {
	forms := []fact.Form{fact.FormTemplate, fact.FormFallback, fact.FormComparison, fact.FormGuard, fact.FormConditional, fact.FormComputed, fact.FormSection}
	slices.SortStableFunc(found, func(a, b fact.Default) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.In, b.In), slices.Index(forms, a.Form)-slices.Index(forms, b.Form),
			-strings.Compare(a.Plugin, b.Plugin), -strings.Compare(a.Symbol, b.Symbol))
	})
	hasValue := map[string]bool{}
	for _, d := range found {
		hasValue[d.Key] = hasValue[d.Key] || string(d.Value) != "null" && givesValue(d)
	}
	// A resolver's null may be only its way to tell the caller that the key is unset.
	found = slices.DeleteFunc(found, func(d fact.Default) bool { return string(d.Value) == "null" && hasValue[d.Key] })

	var kept []fact.Default
	for len(found) > 0 {
		first, agree, n := found[0], true, 0
		for ; n < len(found) && found[n].Key == first.Key && found[n].In == first.In; n++ {
			isOverridden := found[n].Plugin == "" && first.Plugin != "" && first.Plugin == ownerOfKey(first.Key) // by what the key's plugin passes in
			agree = agree && (found[n].Form != first.Form || isOverridden || string(found[n].Value) == string(first.Value))
		}
		if found = found[n:]; agree {
			kept = append(kept, first)
		}
	}
	return kept
}

// inUnitOfKey returns a reading's value. Milliseconds are converted for a key that takes another unit, or a duration such as "30d".
func inUnitOfKey(reading javascript.Reading) any {
	ms, isNumber := reading.Value.(float64)
	// A bundler may have put the number in the constant's place.
	isMs := strings.Contains(reading.Origin.Symbol+".", "_MS.") || reading.Origin.Symbol == "" && strings.HasSuffix(reading.In.Name, "Ms") && ms >= 1e4 && reading.Key.Types&keytree.Text != 0
	name := reading.Key.Name()
	if !isNumber || !isMs || reading.Converted || strings.HasSuffix(name, "Ms") {
		return reading.Value
	}
	for _, unit := range []struct {
		word, letter string
		ms           float64
	}{{"Days", "d", 864e5}, {"Hours", "h", 36e5}, {"Minutes", "m", 6e4}, {"Seconds", "s", 1e3}} {
		if strings.HasSuffix(name, unit.word) {
			return ms / unit.ms
		}
		if reading.Key.Types&keytree.Text != 0 && math.Mod(ms, unit.ms) == 0 && (ms != 864e5 || unit.letter != "d") { // one day is written as "24h"
			return fmt.Sprintf("%.0f%s", ms/unit.ms, unit.letter)
		}
	}
	return ms
}
