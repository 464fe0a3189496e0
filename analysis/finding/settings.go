package finding

import (
	"encoding/json"
	"slices"
	"strings"

	"observe/analysis/flip"
	"observe/analysis/snapshot"
	"observe/internal/fact"
)

// HasSet reports whether the user's settings have a key.
func HasSet(p *snapshot.Project, key string) bool { return p.Install.Sets(usersKey(p, key)) }

func isSwitchedOff(p *snapshot.Project, key string) bool {
	return p.Install.Holds(usersKey(p, key), []byte("false"))
}

// hasSetFormerName reports whether they have it under its old name, from which the gateway carries it over.
func hasSetFormerName(p *snapshot.Project, key string, renames []flip.Rename) bool {
	return slices.ContainsFunc(renames, func(rename flip.Rename) bool {
		former, moved := reroot(key, rename.To, rename.From)
		return moved && p.Install.Sets(former)
	})
}

// mayUse reports whether the user may have what a key belongs to. needs is the switch, off unless it is set, that the key depends on.
func mayUse(p *snapshot.Project, key, needs string) bool {
	uses := p.Install.Uses
	if needs == "" || !p.Install.SettingsRead {
		return !uses.Excludes(key)
	}
	if isSwitchedOff(p, needs) {
		return false
	}
	// Another setting can switch a plugin on, as by choosing it for a slot.
	root := strings.TrimSuffix(needs, ".enabled")
	return !uses.Excludes(key) && (HasSet(p, root) || uses.Roots[root] || !flip.IsUnder(key, root))
}

// usersKey is a key as this user must spell it.
func usersKey(p *snapshot.Project, key string) string {
	for usual, own := range p.Install.Moved {
		if moved, ok := reroot(key, usual, own); ok {
			return moved
		}
	}
	return key
}

// isKeptAway reports whether the user's settings decide a key whose default changes.
// A null or an empty table does that only where it is the pin.
func isKeptAway(p *snapshot.Project, change flip.Change, renames []flip.Rename) bool {
	return !change.NoKey && (HasSet(p, change.Key) || p.Install.Holds(usersKey(p, change.Key), change.Keep) || hasSetFormerName(p, change.Key, renames))
}

// movedValues returns the keys and sections into which the target's migrations turn plain values of the user's.
func movedValues(install fact.Install, rules *fact.SettingsRules) (keys []string) {
	if rules == nil {
		return nil
	}
	for _, m := range rules.Migrations {
		if m.Action == fact.MoveKey && isPlainValue(install, m.Path) {
			keys = append(keys, m.To)
		}
	}
	return keys
}

// isPlainValue reports whether the settings have a key, and not as a section.
func isPlainValue(install fact.Install, key string) bool {
	value := fact.Settings(install.Settings).Value(key)
	_, isSection := value.(map[string]any)
	return value != nil && !isSection
}

// hasSetStandIn reports whether they have a key whose value takes the place of the default.
func hasSetStandIn(p *snapshot.Project, change flip.Change, renames []flip.Rename) bool {
	return slices.Contains(p.Install.Uses.Implied, change.Key) ||
		slices.ContainsFunc(change.Unless, func(key string) bool { return HasSet(p, key) || hasSetFormerName(p, key, renames) })
}

// mayMissAnAccount reports whether a channel's key is in a section that one of the user's accounts has too, but
// without the key. Most channels take an account's section in place of their own, and do not merge the two.
func mayMissAnAccount(p *snapshot.Project, key string) bool {
	settings, v := fact.Settings(p.Install.Settings), p.Profile.Vocabulary
	parts := strings.SplitN(key, ".", 4)
	if len(parts) < 4 || parts[0] != v.Channels {
		return false
	}
	for _, account := range settings.Entries(v.Channels + "." + parts[1] + "." + v.Accounts) {
		if section := account.Table(parts[2]); section != nil && section.Value(parts[3]) == nil {
			return true
		}
	}
	return false
}

// runsOwnModel reports whether a change is of the main model, and the user has had one of their own in place of the old default.
func runsOwnModel(p *snapshot.Project, change flip.Change) bool {
	return slices.Contains(p.Profile.Vocabulary.PrimaryModels, change.Key) && change.Keep != nil && len(change.OldDependsOn) > 0 && len(p.Install.Uses.Models) > 0 &&
		!slices.ContainsFunc(p.Install.Uses.Models, func(model string) bool { return fact.IsValue(model, change.Keep) })
}

// definesModel reports whether the settings define a model. One that is named without its provider may be any provider's.
func definesModel(p *snapshot.Project, name json.RawMessage) bool {
	return slices.ContainsFunc(p.Install.Uses.Models, func(model string) bool {
		_, id, _ := strings.Cut(model, "/")
		return fact.IsValue(model, name) || fact.IsValue(id, name)
	})
}

func reroot(key, from, to string) (string, bool) {
	return to + strings.TrimPrefix(key, from), flip.IsUnder(key, from)
}

// maskedWhereOther puts a star for each part of the user's key that the usual one does not have.
func maskedWhereOther(own, usual string) string {
	parts, known := strings.Split(own, "."), strings.Split(usual, ".")
	for i, part := range parts {
		if !slices.Contains(known, part) {
			parts[i] = "*"
		}
	}
	return strings.Join(parts, ".")
}
