package flip

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"observe/internal/fact"
)

// pairKeys finds the keys whose default differs, and as gaps, those whose default is now computed or in other terms.
func pairKeys(old, new fact.Defaults, keys keyChanges) (pairs []pair, computed []fact.Gap) {
	before, after := map[string]readings{}, map[string]readings{}
	for _, d := range withPlugins(old.Values) {
		// A key of a table that is folded into an older one was never that one's default.
		key := keys.newName(d.Key)
		if folded := key != d.Key && isTable(d.Form) && slices.Contains(old.Keys, key); key != "" && !folded {
			before[key] = append(before[key], d)
		}
	}
	for _, d := range withPlugins(new.Values) {
		if before[d.Key] != nil {
			after[d.Key] = append(after[d.Key], d)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		o, n := before[key], after[key]
		if slices.EqualFunc(o, n, func(a, b fact.Default) bool {
			return a.Form == b.Form && a.In == b.In && a.Symbol == b.Symbol && !pair{old: a, new: b}.differs()
		}) {
			continue // as nearly all are
		}
		p, changed := runtimeChange(o, n)
		if !changed {
			// The manual needs no code behind it where the key took one value only, or its plugin could not be read.
			trustsOld := len(o.of(fact.FormManual, fact.FormHelp)) > 0 && (len(old.Choices[o[0].Key]) == 1 || isUnread(old.Values, key))
			p, changed = likelyChange(o, n, trustsOld)
		}
		changed = changed && !p.meansTheSame() && !p.isRenamedChoice(old.Choices[o[0].Key], new.Choices[key])
		if changed && p.isInOtherTerms() {
			computed = append(computed, fact.NewGap(key, fact.DefaultReplaces.With(string(p.new.Value), p.old.Key, string(p.old.Value))))
		} else if changed {
			p.key = key
			pairs = append(pairs, p)
		} else if gap, is := nowComputed(key, o, n); is {
			computed = append(computed, gap)
		}
		t, differs := changeAtOnePlace(o.of(fact.FormTemplate), n.of(fact.FormTemplate))
		if differs && (!changed || !equal(t.new.Value, p.new.Value)) {
			pairs = append(pairs, pair{key: key, old: t.old, new: t.new})
		}
	}
	return append(pairs, replacedKeys(old, new, keys)...), computed
}

// runtimeChange decides whether a key's default changed, from the surest evidence that both sides have.
func runtimeChange(o, n readings) (pair, bool) {
	if p, changed := unanimousChange(o.declared(), n.declared()); changed {
		return p, true
	}
	if p, changed := changeAtOnePlace(o.of(fact.FormSideTable), n.of(fact.FormSideTable)); changed {
		return p, true
	}
	// A schema fills a key in before any code reads it.
	if p, changed := unanimousChange(o.of(fact.FormSchema), n.of(fact.FormSchema)); changed {
		return p, true
	}
	tables := []fact.Form{fact.FormTable, fact.FormSideTable}
	switch {
	case len(o.declared()) > 0 && len(n.declared()) > 0:
		return pair{}, false
	case len(o.of(tables...)) > 0 && len(n.of(tables...)) > 0: // the key may have moved to another table
		before, oldKnown := o.best()
		after, newKnown := n.best()
		p := pair{old: before, new: after}
		return p, oldKnown && newKnown && p.differs()
	case len(o.code()) > 0 && len(n.code()) > 0:
		return codeChange(o, n)
	}
	if p, changed := helpChange(o, n); changed && len(o.code()) == 0 && n.code().count(p.new.Value) > 0 {
		return p, true
	}
	// One side has no code to go by, so all that is said on either side must agree.
	stated := []fact.Form{fact.FormConstant, fact.FormFallback, fact.FormComparison, fact.FormSchema, fact.FormHelp}
	return unanimousChange(o.of(stated...), n.of(stated...))
}

// codeChange compares the code that reads a key. A rewritten guard looks like
// a flip, so a change is held back if the new value already applied before, or if the old one still prevails.
func codeChange(o, n readings) (pair, bool) {
	if p, changed := helpChange(o, n); changed {
		return p, true
	}
	p, changed := changeAtOnePlace(o.code(), n.code())
	if !changed {
		p, changed = movedChange(o, n)
	}
	rivals := n.code()
	if p.new.Form == fact.FormFallback {
		rivals = n.of(fact.FormFallback, fact.FormComparison) // guards see the key once the fallback has filled it in
	}
	if !changed || rivals.count(p.old.Value) >= max(3, 2*rivals.count(p.new.Value)) || o.of(fact.FormSchema, fact.FormHelp).count(p.new.Value) > 0 {
		return pair{}, false
	}
	if isOwners(p.old) && isOwners(p.new) { // what the core does for any plugin does not count against the key's own
		o = slices.DeleteFunc(slices.Clone(o), func(d fact.Default) bool { return !isOwners(d) })
	}
	had, hadOld := o.of(fact.FormFallback, fact.FormComparison).count(p.new.Value), o.code().count(p.old.Value)
	// Between two fallbacks that disagreed, there is no telling which one the user got.
	p.doubtful = had == hadOld
	return p, had < hadOld || p.doubtful && p.old.Form == fact.FormFallback && p.new.Form == fact.FormFallback
}

// movedChange returns the change when the old code agrees on a value, and code with another took its place.
func movedChange(o, n readings) (pair, bool) {
	before, oldAgrees := o.code().agreed()
	after, newAgrees := slices.DeleteFunc(n.code(), func(d fact.Default) bool { return equal(d.Value, before.Value) }).agreed()
	p := pair{old: before, new: after}
	if !oldAgrees || !newAgrees || p.isOfTwoOwners() {
		return p, false
	}
	stated, left := n.of(fact.FormSchema, fact.FormHelp), n.code().count(before.Value)
	if left == 0 {
		// Help can be late, but it is surer than a comparison.
		return p, after.Form == fact.FormFallback || stated.count(before.Value) == 0
	}
	// Guards with the old value may be left beside a new fallback, as they see the key once that has filled it in.
	prevails := n.of(fact.FormFallback).count(before.Value) == 0 || stated.count(after.Value) > 0
	oneIsGone := slices.ContainsFunc(o.code(), func(d fact.Default) bool { return len(n.at(d)) == 0 })
	return p, oneIsGone && after.Form == fact.FormFallback && prevails && stated.count(before.Value) == 0
}

// isOwners reports whether a value is from the plugin that its key belongs to.
func isOwners(d fact.Default) bool {
	return d.Plugin != "" && slices.Contains(strings.Split(d.Key, "."), d.Plugin)
}

// isOfTwoOwners reports whether one value is only what some plugin makes of a key that is not its own.
func (p pair) isOfTwoOwners() bool {
	before, after := p.old.Plugin, p.new.Plugin
	return before != after && (before != "" && after != "" || !slices.Contains(strings.Split(p.new.Key, "."), before+after))
}

// withPlugins gives each value its plugin, from its path, if they were stored by a reader that noted none.
func withPlugins(values []fact.Default) []fact.Default {
	if slices.ContainsFunc(values, func(d fact.Default) bool { return d.Plugin != "" }) {
		return values
	}
	values = slices.Clone(values)
	for i, d := range values {
		if rest, inPlugin := strings.CutPrefix(d.Path, "extensions/"); inPlugin {
			values[i].Plugin, _, _ = strings.Cut(rest, "/")
		}
	}
	return values
}

// helpChange returns a change in the help text that the code bears out, or at
// least does not deny. Help that only catches up with the code is no change.
func helpChange(o, n readings) (pair, bool) {
	p, changed := unanimousChange(o.of(fact.FormHelp), n.of(fact.FormHelp))
	if !changed {
		return p, false
	}
	had, has := o.code().count(p.new.Value), n.code().count(p.new.Value)
	if has > had && (o.code().count(p.old.Value) > 0 || len(o.code()) == 0) {
		p.new = n.code()[slices.IndexFunc(n.code(), func(d fact.Default) bool { return equal(d.Value, p.new.Value) })]
		return p, true
	}
	denying := slices.DeleteFunc(n.of(fact.FormFallback, fact.FormComparison), func(d fact.Default) bool { return !equal(d.Value, p.old.Value) })
	// What the core does for any channel does not rule out that this one passes it another default.
	p.doubtful = len(denying) > 0
	return p, had == 0 && has == 0 && !slices.ContainsFunc(denying, func(d fact.Default) bool { return d.Plugin != "" || channelOf(d.Key) == "" })
}

// unanimousChange returns the change when each side agrees on a value, and the two differ.
func unanimousChange(o, n readings) (pair, bool) {
	before, oldAgrees := o.agreed()
	after, newAgrees := n.agreed()
	p := pair{old: before, new: after}
	return p, oldAgrees && newAgrees && p.differs()
}

// changeAtOnePlace compares each function or table with itself, and returns
// the change if all those that changed did so alike.
func changeAtOnePlace(o, n readings) (pair, bool) {
	var found []pair
	for _, d := range n {
		if p, changed := unanimousChange(o.at(d), n.at(d)); changed {
			found = append(found, p)
		}
	}
	if len(found) == 0 {
		return pair{}, false
	}
	return found[0], !slices.ContainsFunc(found, func(p pair) bool { return !p.sameValues(found[0]) })
}

// at returns the readings in the same function as d or, where there is none, in the same table.
func (r readings) at(d fact.Default) readings {
	var found readings
	for _, other := range r {
		if cmp.Or(other.In, other.Symbol, other.Path) == cmp.Or(d.In, d.Symbol, d.Path) {
			found = append(found, other)
		}
	}
	return found
}

func (p pair) differs() bool {
	return !equal(p.old.Value, p.new.Value) || p.old.Vendor != p.new.Vendor
}

// meansTheSame reports whether code only spells a value otherwise: this machine's address, or "off" as false.
func (p pair) meansTheSame() bool {
	before, after := decode(p.old.Value), decode(p.new.Value)
	return !isTable(p.new.Form) && (isLoopback(before) && isLoopback(after) || isClosed(before) && before != nil && after == false)
}

// isRenamedChoice reports whether the new value is merely the mode that the code does not ask for, and has taken the old one's place among the choices.
func (p pair) isRenamedChoice(before, after []json.RawMessage) bool {
	_, isMode := decode(p.new.Value).(string)
	return isMode && p.new.Form == fact.FormGuard && len(after) > 0 && !hasValue(after, p.old.Value) && !hasValue(before, p.new.Value)
}

func hasValue(values []json.RawMessage, value json.RawMessage) bool {
	return slices.ContainsFunc(values, func(other json.RawMessage) bool { return equal(other, value) })
}

// isInOtherTerms reports whether a table's key got a name with another last word, as from hours
// to minutes. Its old value may then mean something else, and must not be offered as a pin.
func (p pair) isInOtherTerms() bool {
	lastWord := func(key string) string { return key[strings.LastIndexAny(key, "._")+1:] }
	before, after := lastWord(p.old.Key), lastWord(p.new.Key)
	return isTable(p.old.Form) && before != after && (before != "enabled" || after != "mode")
}

func (p pair) sameValues(other pair) bool {
	return equal(p.old.Value, other.old.Value) && equal(p.new.Value, other.new.Value)
}

// nowComputed reports a key that had a fixed default, and whose reader now works one out.
func nowComputed(key string, o, n readings) (fact.Gap, bool) {
	before, fixed := o.code().agreed()
	now := n.of(fact.FormComputed).at(before)
	if !fixed || len(now) == 0 || len(n.code()) > 0 || string(before.Value) == "null" {
		return fact.Gap{}, false
	}
	return fact.NewGap(key, fact.DefaultNowComputed.With(string(before.Value), now[0].Path)), true
}

// mergeCauses drops a key that only repeats the change of another: of its own
// long form, or of a more general key that the same function reads.
func mergeCauses(pairs []pair) []pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool {
		return p.key != "" && p.new.In != "" && slices.ContainsFunc(pairs, func(other pair) bool {
			inherits := other.new.In == p.new.In && lastPart(other.key) == lastPart(p.key) &&
				strings.Count(other.key, ".") < strings.Count(p.key, ".")
			return (inherits || parent(other.key) == p.key) && other.sameValues(p)
		})
	})
}

func lastPart(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
