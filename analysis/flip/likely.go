package flip

import (
	"encoding/json"
	"slices"
	"strings"

	"observe/internal/fact"
)

// likelyChange looks for a change in the evidence that is less sure: the manual, readings
// tied by names alone, and conditions. It is doubtful unless two witnesses agree on it.
func likelyChange(o, n readings, trustsOld bool) (pair, bool) {
	if len(o.declared()) > 0 && len(n.declared()) > 0 {
		return pair{}, false
	}
	if p, changed := documentedChange(o, n, trustsOld); changed {
		return p, true
	}
	if p, changed := conditionalChange(o, n); changed {
		return p, true
	}
	if p, changed := changeAtOnePlace(o.of(fact.FormSection), n.of(fact.FormSection)); changed && p.old.Symbol == p.new.Symbol {
		return p, true
	}
	if p, changed := listChange(o, n); changed {
		return p, true
	}
	if p, changed := ownPluginsChange(o, n); changed {
		return p, true
	}
	if p, changed := onePluginsChange(o, n); changed {
		return p, true
	}
	if p, changed := nowFixed(o, n); changed {
		return p, true
	}
	return changeByName(o, n)
}

// listChange compares a list that the code merges with the user's, in either release.
func listChange(o, n readings) (pair, bool) {
	if p, changed := changeAtOnePlace(o.of(fact.FormList), n.of(fact.FormList)); changed {
		return p, true
	}
	p, changed := unanimousChange(o.of(fact.FormList, fact.FormFallback), n.of(fact.FormList, fact.FormFallback))
	return p, changed && (p.old.Form == fact.FormList || p.new.Form == fact.FormList)
}

// ownPluginsChange finds a plugin that now gives a key of its own another value than the core's, which all had before.
func ownPluginsChange(o, n readings) (pair, bool) {
	own := slices.DeleteFunc(n.of(fact.FormFallback), func(d fact.Default) bool { return !isOwners(d) })
	p, changed := unanimousChange(o.code(), own)
	p.doubtful = true // the plugin's code may only have come into sight
	return p, changed && p.old.Plugin == "" && o.count(p.new.Value) == 0 && n.of(fact.FormSchema, fact.FormHelp).count(p.old.Value) == 0
}

// channelOf returns the channel whose own key this is; empty if there is none.
func channelOf(key string) string {
	if parts := strings.SplitN(key, ".", 3); len(parts) == 3 && parts[0] == "channels" && parts[1] != "defaults" {
		return parts[1]
	}
	return ""
}

// isUnread reports whether a key is a channel's, and the release has next to none of that channel's code.
func isUnread(values []fact.Default, key string) bool {
	if channelOf(key) == "" {
		return false
	}
	section, inCode := "channels."+channelOf(key)+".", 0
	for _, d := range values {
		if (d.Form == fact.FormFallback || d.Form == fact.FormComparison) && strings.HasPrefix(d.Key, section) {
			inCode++
		}
	}
	return inCode < 3
}

// stated returns what the help and the manual say; the help alone where they differ.
func (r readings) stated() (fact.Default, bool) {
	if help, says := r.of(fact.FormHelp).agreed(); says {
		return help, true
	}
	return r.of(fact.FormManual).agreed()
}

// seen returns all that was seen in code, however surely.
func (r readings) seen() readings {
	return slices.Concat(r.declared(), r.code(), r.of(fact.FormSchema, fact.FormByName))
}

// documentedChange compares what two releases say of themselves. The code of each must bear it out or be out of
// sight. An old statement with no code behind it may have been wrong, so it counts only if trustsOld is set.
func documentedChange(o, n readings, trustsOld bool) (pair, bool) {
	before, oldSays := o.stated()
	after, newSays := n.stated()
	oldCode, newCode := o.seen(), n.seen()
	if !newSays && trustsOld && len(oldCode) == 0 {
		after, newSays = n.code().agreed()
	}
	p := pair{old: before, new: after}
	// The name of a model is not corrected into that of another, so it needs no old code.
	isModel := len(newCode) > 0 && splitWords(after.Key).last().has([]string{"model"})
	if !oldSays || !newSays || !p.differs() || len(oldCode) == 0 && !trustsOld && !isModel || len(n.of(fact.FormConditional)) > 0 {
		return p, false
	}
	if len(oldCode)+len(newCode) == 0 && before.Form == fact.FormManual && after.Form == fact.FormManual {
		return p, false // the manual may only have been corrected
	}
	bearsOut := func(code readings, value, other json.RawMessage) bool {
		return len(code) == 0 || code.count(value) > code.count(other)
	}
	if i := slices.IndexFunc(newCode, func(d fact.Default) bool { return equal(d.Value, after.Value) }); i >= 0 {
		p.new = newCode[i]
	}
	p.doubtful = len(oldCode) == 0 || len(newCode) == 0
	return p, bearsOut(oldCode, before.Value, after.Value) && bearsOut(newCode, after.Value, before.Value)
}

// changeByName finds a function or a constant that gives another value, where names alone tie it to the key in either release.
func changeByName(o, n readings) (pair, bool) {
	if len(o.of(fact.FormByName))+len(n.of(fact.FormByName)) == 0 {
		return pair{}, false
	}
	p, changed := changeAtOnePlace(o.of(fact.FormByName), n.of(fact.FormByName))
	if !changed {
		p, changed = unanimousChange(o.seen(), n.seen())
		changed = changed && (p.old.Symbol != "" && p.old.Symbol == p.new.Symbol || p.old.In == p.new.In && (p.old.Symbol == "" || p.new.Symbol == ""))
	}
	stated, says := n.stated()
	isSure := p.old.Form != p.new.Form && p.old.Symbol != "" && p.old.Symbol == p.new.Symbol
	p.doubtful = !isSure && (!says || !equal(stated.Value, p.new.Value))
	return p, changed && o.seen().count(p.new.Value) == 0
}

// replacedKeys finds a key that was renamed, with no migration to say so, while its default
// changed: a function gave a default to the old key alone, and now gives another to a new key alone.
func replacedKeys(old, new fact.Defaults, keys keyChanges) []pair {
	before, after := soleFallbacks(old), soleFallbacks(new)
	var pairs []pair
	for _, d := range new.Values {
		p := pair{key: d.Key, old: before[d.In], new: d, doubtful: true}
		if d.Key == "" || after[d.In].Key != d.Key || p.old.Key == "" || keys.before[d.Key] || !p.differs() || d.Form != fact.FormFallback {
			continue
		}
		_, wasMode := decode(p.old.Value).(string)
		_, isMode := decode(d.Value).(string)
		stillRead := slices.ContainsFunc(new.Values, func(other fact.Default) bool { return other.Key == keys.newName(p.old.Key) })
		// Numbers may be in another unit, and a switch may have the opposite sense.
		if wasMode && isMode && !stillRead && !slices.ContainsFunc(pairs, func(other pair) bool { return other.key == d.Key }) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// soleFallbacks returns the fallback of each function that has just one.
func soleFallbacks(d fact.Defaults) map[string]fact.Default {
	sole := map[string]fact.Default{}
	for _, value := range d.Values {
		if value.Form != fact.FormFallback {
			continue
		}
		if _, several := sole[value.In]; several {
			value.Key = ""
		}
		sole[value.In] = value
	}
	return sole
}
