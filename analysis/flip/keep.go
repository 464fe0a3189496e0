package flip

import (
	"encoding/json"
	"slices"
	"strings"

	"observe/internal/fact"
)

// NoKeep says why no setting keeps the old behaviour of a change.
type NoKeep string

// The reasons.
const (
	KeyUnknown      NoKeep = "no_key"       // no setting is known for the value
	KeyRetired      NoKeep = "retired"      // the new release no longer has the setting
	PerEntry        NoKeep = "per_entry"    // the key stands for one in each entry of a map or list
	NewInstallsOnly NoKeep = "template"     // it is what an installer writes
	ValueRefused    NoKeep = "refused"      // the new release does not accept the old value
	ValueIgnored    NoKeep = "ignored"      // the new release reads the old value as the new default
	NotLikeUnset    NoKeep = "unlike_unset" // the old release treated the written value otherwise than the unset key
	OldWasComputed  NoKeep = "conditional"  // the old default depended on the case
	SideEffect      NoKeep = "side_effect"  // the old value would change something else as well
	NoValueKnown    NoKeep = "no_value"     // none is known to give the old behaviour
)

// WhyNoKeep returns the reason why a change has no Keep.
func (c Change) WhyNoKeep() NoKeep {
	switch {
	case c.NoKey:
		return KeyUnknown
	case c.Retired:
		return KeyRetired
	case c.Form == fact.FormTemplate:
		return NewInstallsOnly
	case c.NoKeep != "":
		return c.NoKeep
	}
	return NoValueKnown
}

// withKeepChecked holds Keep against what the two releases do with a value that is
// written out. oldKey is the key's name in the old release.
func (c Change) withKeepChecked(oldKey string, old, new fact.Defaults) Change {
	has := func(among []fact.Explicit, effect fact.ExplicitEffect, value json.RawMessage) bool {
		return slices.ContainsFunc(among, func(e fact.Explicit) bool { return e.Effect == effect && equal(e.Value, value) })
	}
	before, after := old.Explicit[oldKey], new.Explicit[c.Key]
	isIgnored := slices.ContainsFunc(after, func(e fact.Explicit) bool {
		return e.Effect == fact.Means && equal(e.Value, c.Keep) && equal(e.Other, c.New)
	})
	lifts := slices.IndexFunc(after, func(e fact.Explicit) bool { return e.Effect == fact.Means && string(e.Other) == "null" })
	switch {
	case c.Keep == nil && c.WhyNoKeep() == NoValueKnown && string(c.Old) == "null" && lifts >= 0 && !equal(after[lifts].Value, c.New):
		c.Keep = after[lifts].Value
	case c.Keep == nil:
	case isIgnored:
		c.Keep, c.NoKeep = nil, ValueIgnored
	case has(before, fact.UnlikeUnset, c.Old):
		c.Keep, c.NoKeep = nil, NotLikeUnset
	case has(before, fact.DefaultAtTimes, c.Old):
		c.Keep, c.NoKeep = nil, OldWasComputed
	case c.switchesOffMore(oldKey, old, new):
		c.Keep, c.NoKeep = nil, SideEffect
	}
	return c
}

// switchesOffMore reports whether Keep switches off a section into which the new release has merged another feature of the old one.
func (c Change) switchesOffMore(oldKey string, old, new fact.Defaults) bool {
	section, isSwitch := strings.CutSuffix(c.Key, ".enabled")
	if !isSwitch || oldKey != c.Key || string(c.Keep) != "false" {
		return false
	}
	for from, to := range new.Renames {
		if to == section && !IsUnder(from, section) && slices.ContainsFunc(old.Keys, func(key string) bool { return IsUnder(key, from) }) {
			return true
		}
	}
	return false
}

// FormerName returns what the old release calls a key of the new one.
func (d Difference) FormerName(key string) string {
	former, longest := key, 0
	for _, r := range d.Renamed {
		if IsUnder(key, r.To) && len(r.To) > longest {
			former, longest = r.From+key[len(r.To):], len(r.To)
		}
	}
	return former
}
