package flip

import (
	"cmp"
	"slices"
	"strings"

	"observe/internal/fact"
)

// DiffAligned is Diff for releases whose plugins may have moved in or out of the package. It is the same for every user.
func DiffAligned(old, new fact.Defaults, context Context) Difference {
	for _, before := range old.Plugins {
		if after, kept := new.Successor(before); kept {
			old, new = alignPlugin(before, after, old, new)
		}
	}
	return Diff(old, new, context)
}

// ForUses fits a comparison to one user. A plugin that is in use and was not read on both sides is a gap. One that
// is not in use is none, even if it leaves. Of the two releases it needs only the versions and the plugins.
func (d Difference) ForUses(old, new fact.Defaults, uses fact.Uses) Difference {
	var gaps []fact.Gap
	var quiet []string // the subjects of gaps that say nothing to this user, or are worded better here
	for _, before := range old.Plugins {
		after, kept := new.Successor(before)
		inUse := before.UsedBy(uses) || kept && after.UsedBy(uses)
		if uses.Known() && !inUse {
			quiet = append(quiet, before.Key())
		}
		// A third party's plugin does not change with the release.
		if kept && inUse && (!isSeen(before) || !isSeen(after)) && (before.Bundled || before.Package != "" || after.Package != "") {
			quiet = append(quiet, before.Key())
			gaps = append(gaps, unreadPlugin(before, after, old.Version, new.Version))
		}
	}
	for _, after := range new.Plugins {
		// The old release may have had it as a separate package that no catalog listed.
		if after.Wanted(uses) {
			gaps = append(gaps, unreadPlugin(after, after, old.Version, new.Version))
		}
	}
	if !uses.Known() && slices.ContainsFunc(new.Plugins, func(p fact.Plugin) bool { return p.Package != "" && !p.Read }) {
		gaps = append(gaps, fact.NewGap("plugins", fact.PluginsUnchosen))
	}
	d.Gaps = withoutRepeats(gaps, slices.DeleteFunc(slices.Clone(d.Gaps), func(gap fact.Gap) bool {
		return IsUnderAny(gap.Subject, quiet)
	}))
	return d
}

func isSeen(p fact.Plugin) bool { return p.Bundled || p.Read }

// unreadPlugin names the new release if it lacks the plugin, and otherwise the old one.
func unreadPlugin(before, after fact.Plugin, oldVersion, newVersion string) fact.Gap {
	unread, version := after, newVersion
	if isSeen(after) {
		unread, version = before, oldVersion
	}
	why := cmp.Or(unread.Failure, fact.NotReadYet.With())
	if unread.Package == "" {
		why = fact.PluginThirdParty.With()
	}
	return fact.NewGap(after.Key(), fact.PluginUnread.With(after.ID, version, why))
}

// alignPlugin readies two releases for a comparison, if a plugin was read from its own package in either.
func alignPlugin(before, after fact.Plugin, old, new fact.Defaults) (fact.Defaults, fact.Defaults) {
	switch {
	case !before.Read && !after.Read:
		return old, new
	case !isSeen(before) || !isSeen(after):
		return withoutCodeOf(before, old), withoutCodeOf(after, new)
	}
	// Where the plugin's own code changes its mind, what other code takes for the key does not reach its users.
	changed, now := map[string]bool{}, ownReadings(after, new)
	for key, was := range ownReadings(before, old) {
		_, changed[key] = unanimousChange(was, now[key])
	}
	othersOf := func(p fact.Plugin) func(fact.Default) bool {
		return func(d fact.Default) bool { return changed[d.Key] && d.Plugin != p.ID && len(readings{d}.code()) > 0 }
	}
	old.Values = slices.DeleteFunc(slices.Clone(old.Values), othersOf(before))
	new.Values = slices.DeleteFunc(slices.Clone(new.Values), othersOf(after))
	return old, new
}

// ownReadings returns, by key, the fallbacks and comparisons in a plugin's own code.
func ownReadings(p fact.Plugin, d fact.Defaults) map[string]readings {
	own := map[string]readings{}
	for _, value := range readings(d.Values).of(fact.FormFallback, fact.FormComparison) {
		if value.Plugin == p.ID && value.Key != "" {
			own[value.Key] = append(own[value.Key], value)
		}
	}
	return own
}

// withoutCodeOf leaves of a plugin what the release says of it in any case. The code
// of one side must not be set against the mere help texts of the other.
func withoutCodeOf(p fact.Plugin, d fact.Defaults) fact.Defaults {
	isOwn := func(key string) bool { return IsUnder(key, p.Key()) }
	d.Values = slices.DeleteFunc(slices.Clone(d.Values), func(value fact.Default) bool {
		stated := value.Form == fact.FormHelp || value.Form == fact.FormManual || value.Form == fact.FormSchema
		return value.Plugin == p.ID || strings.HasPrefix(value.Path, "extensions/"+p.ID+"/") || !stated && p.Owns(value.Key)
	})
	d.Keys = slices.DeleteFunc(slices.Clone(d.Keys), isOwn)
	d.Parts = slices.DeleteFunc(slices.Clone(d.Parts), isOwn)
	return d
}

// UnreadPlugins returns the gaps that are plugins in use.
func (d Difference) UnreadPlugins() []fact.Gap {
	return slices.DeleteFunc(slices.Clone(d.Gaps), func(gap fact.Gap) bool { return gap.Typed.Kind != fact.PluginUnread })
}

// bridgePlugins follows each plugin that was read in the stable at one index across the releases before it in which it was not.
func (w *walk) bridgePlugins(difference Difference, earlier []int, to int) {
	for _, gap := range difference.UnreadPlugins() {
		id := strings.TrimPrefix(gap.Subject, fact.Plugin{}.Key())
		plugin := fact.Plugin{ID: id, Channels: []string{id}}
		if gap.Typed.Values[1] == w.stables[to].Bare() {
			continue
		}
		for _, from := range slices.Backward(earlier) {
			across := w.Compare(w.stables[from], w.stables[to])
			if across.Blind || slices.ContainsFunc(across.Gaps, func(other fact.Gap) bool { return other.Subject == gap.Subject }) {
				continue
			}
			// The release's own help texts may have shown the change on the way.
			w.addStable(slices.DeleteFunc(slices.Clone(across.Changes), func(c Change) bool {
				return !plugin.Owns(c.Key) || equal(w.last[c.subject()].New, c.New)
			}), from, to)
			break
		}
	}
}
