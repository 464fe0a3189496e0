package flip

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"observe/internal/fact"
)

// newKeys finds the new keys whose default acts on an existing install.
type newKeys struct {
	old, new      fact.Defaults
	before, after map[string]readings
	keys          keyChanges
	notes         *notes
	context       Context
	// unread is what the old release says nothing about, and gone are its keys that the new one lacks.
	unread, gone []string
}

func byKey(d fact.Defaults, name func(string) string) map[string]readings {
	found := map[string]readings{}
	for _, value := range d.Values {
		if value.Key != "" {
			found[name(value.Key)] = append(found[name(value.Key)], value)
		}
	}
	return found
}

func newDefaults(old, new fact.Defaults, keys keyChanges, notes *notes, context Context) []Change {
	n := newKeys{old, new, byKey(old, keys.newName), byKey(new, func(key string) string { return key }), keys, notes, context, unreadSubjects(old, old), nil}
	n.gone = slices.DeleteFunc(slices.Collect(maps.Keys(n.before)), func(key string) bool { return keys.after[key] })
	found := []Change{}
	for _, key := range slices.Sorted(maps.Keys(n.after)) {
		d, known := n.after[key].best()
		if !known {
			d, known = n.after[key].ofResolver()
		}
		if known && n.isNew(d) {
			if change, acts := n.change(d); acts {
				found = append(found, change)
			}
		} else if known && n.gainsDefault(d) {
			if change, acts := n.change(d); acts {
				change.Rank, change.Keep = 3, nil // the old default may only have been out of sight
				found = append(found, change)
			}
		}
	}
	// A new feature is one finding: its switch.
	found = slices.DeleteFunc(slices.Clone(found), func(c Change) bool {
		return slices.ContainsFunc(found, func(other Change) bool {
			feature := strings.TrimSuffix(other.Key, ".enabled")
			return other.Key != c.Key && other.Key+".enabled" != c.Key && IsUnder(c.Key, feature) && !keys.before[feature]
		})
	})
	n.foldGeneralKeys(found)
	fold(found, context.Vocabulary)
	slices.SortStableFunc(found, byRankAndKey)
	return found
}

// foldGeneralKeys lowers to rank 3 a key that a function reads only after a narrower one, as in
// `cfg.group.replies ?? cfg.replies ?? "quiet"`. That is surely the default of the narrower key alone.
func (n newKeys) foldGeneralKeys(found []Change) {
	for i, c := range found {
		general, _ := n.after[c.Key].best()
		if slices.ContainsFunc(found, func(other Change) bool {
			return other.Key != c.Key && IsUnder(other.Key, parent(c.Key)) && lastPart(other.Key) == lastPart(c.Key) &&
				general.In != "" && n.after[other.Key].at(general).count(c.New) > 0
		}) {
			found[i].Rank, found[i].Keep = max(c.Rank, 3), nil
		}
	}
}

// isNew reports whether the old release knew nothing of a key, under this name or another, and the user may have what it belongs to.
func (n newKeys) isNew(d fact.Default) bool {
	// Where a channel has no schema, only the notes can tell that a key is new, or a name that is given to a way back.
	if id := channelOf(d.Key); id != "" && !n.keys.before["channels."+id] && n.before[d.Key] == nil {
		return (n.notes.names(d.Key) || splitWords(lastPart(d.Key)).has(escapeWords)) && slices.ContainsFunc(n.old.Plugins, func(p fact.Plugin) bool { return slices.Contains(p.Channels, id) })
	}
	if n.keys.before[d.Key] || n.before[d.Key] != nil || n.old.Help[d.Key] != "" || !n.keys.after[d.Key] && !n.keys.after[parent(d.Key)] ||
		IsUnderAny(d.Key, n.unread) {
		return false
	}
	v := n.context.Vocabulary
	for _, table := range []string{v.Channels, v.Providers} {
		if root, found := sectionIn(table, d.Key); found && !n.keys.before[root] {
			return false
		}
	}
	if root, found := sectionIn(v.Plugins, d.Key); found && !n.keys.before[root] && n.before[root+".enabled"] == nil {
		// A new plugin is one finding, unless it does nothing until a setting switches it on or chooses it.
		return d.Key == root+".enabled" && string(d.Value) == "true" && !slices.ContainsFunc(n.new.Plugins, func(p fact.Plugin) bool {
			return p.Key() == root && len(p.Providers)+len(p.Channels) > 0
		})
	}
	return !n.wasMoved(d) && !n.wasConstant(d)
}

// gainsDefault reports whether the code gives an old key a value where the old code gave none. As that
// may only have been out of sight, the notes must name the key, or the value must be a new constant of the core's.
func (n newKeys) gainsDefault(d fact.Default) bool {
	before := n.before[d.Key]
	if !n.keys.before[d.Key] || len(before) > len(before.of(fact.FormComputed)) || d.Form != fact.FormFallback && d.Form != fact.FormComparison {
		return false
	}
	isNewConstant := d.Plugin == "" && strings.Contains(d.Symbol, "DEFAULT") && !slices.ContainsFunc(n.old.Values, func(old fact.Default) bool { return old.Symbol == d.Symbol })
	return isNewConstant || n.notes.names(d.Key) && !n.wasConstant(d)
}

// wasMoved reports whether a key that is gone had much the same name, though no migration says so.
// It must have had the same value or, if its default was not seen, have stood in a section above the new key.
func (n newKeys) wasMoved(d fact.Default) bool {
	if slices.Contains(n.old.Keys, parent(d.Key)) && n.before[parent(d.Key)].count(d.Value) > 0 {
		return true // a plain value has become a section
	}
	for _, key := range n.gone {
		isOtherChannels := channelOf(key) != "" && channelOf(d.Key) != "" && channelOf(key) != channelOf(d.Key)
		if n.before[key].count(d.Value) > 0 && !isOtherChannels && (lastTwoParts(key) == lastTwoParts(d.Key) || endsAlike(key, d.Key) || endsAlike(d.Key, key)) {
			return true
		}
	}
	return slices.ContainsFunc(n.keys.removed, func(key string) bool {
		return n.before[key] == nil && IsUnder(d.Key, parent(key)) && endsAlike(key, d.Key)
	})
}

// endsAlike reports whether a key's last part has several words, which all stand at the end of another key: dmPolicy and dm.policy.
func endsAlike(key, other string) bool {
	own, others := splitWords(lastPart(key)), splitWords(other)
	ending := strings.Join(others[max(len(others)-len(own), 0):], " ")
	return len(own) > 1 && !slices.ContainsFunc(own, func(word string) bool { return !strings.Contains(ending, strings.TrimSuffix(word, "d")) })
}

// wasConstant reports whether the key only lets the user change a value that the code already had.
func (n newKeys) wasConstant(d fact.Default) bool {
	return d.Symbol != "" && !isTable(d.Form) && slices.ContainsFunc(n.old.Values, func(old fact.Default) bool {
		return old.Symbol == d.Symbol && equal(old.Value, d.Value)
	})
}

// switchAbove returns the nearest switch above a key that is off unless it is set, if there is one.
func switchAbove(key string, values map[string]readings) string {
	for root := parent(key); root != ""; root = parent(root) {
		if d, known := values[root+".enabled"].best(); known && d.Key != key && string(d.Value) == "false" {
			return d.Key
		}
	}
	return ""
}

// change describes a new key, and reports whether its default does anything.
func (n newKeys) change(d fact.Default) (c Change, acts bool) {
	c = Change{Key: d.Key, New: d.Value, Form: d.Form, Help: n.new.Help[d.Key], Evidence: n.context.link(d.Path, d.Line), Needs: switchAbove(d.Key, n.after)}
	if c.Needs != "" && !n.keys.before[parent(c.Needs)] && n.before[c.Needs] == nil {
		return c, false // nobody has switched on what did not exist
	}
	c.Rank, c.Direction = n.rank(c)
	c.Unless = fallbacksLike(n.after[d.Key], d).standIns()
	if c.Rank == 0 {
		return c, false
	}
	c.Notes, c.Keep = n.notes.mention(c), n.keep(d, c.Important())
	if c.Direction == Tightens && c.Keep != nil && !n.notes.namesWithDefault(c.Key) {
		c.Direction, c.Keep = "", nil // the old release may have been just as strict, and a pin would then weaken it
	}
	if IsUnderAny(c.Key, n.old.Undeclared) {
		c.Rank, c.Keep = max(c.Rank, 3), nil // most likely only the schema has caught up with the code, and a pin would be the change
	}
	return c, true
}

// keep returns the value that undoes a new default, where only one can: the other side of a switch, or the mode that is off.
// The other of two modes does so only if behaviour surely changed. Otherwise it is most likely the option for which the key was added.
func (n newKeys) keep(d fact.Default, isSure bool) json.RawMessage {
	if on, isBoolean := decode(d.Value).(bool); isBoolean {
		return json.RawMessage(map[bool]string{true: "false", false: "true"}[on])
	}
	others := slices.DeleteFunc(slices.Clone(n.new.Choices[d.Key]), func(choice json.RawMessage) bool {
		_, isMode := decode(choice).(string)
		return !isMode || equal(choice, d.Value)
	})
	if len(others) == 1 && (isSure || isClosed(decode(others[0]))) {
		return others[0]
	}
	// Off is the old behaviour only for a feature that is new as a whole.
	isFeature := lastPart(d.Key) == "mode" && !n.keys.before[parent(d.Key)]
	if i := slices.IndexFunc(others, func(choice json.RawMessage) bool { return isClosed(decode(choice)) }); i >= 0 && isFeature {
		return others[i]
	}
	return nil
}
