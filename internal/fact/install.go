package fact

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Install is what was found of the user's own copy of a project. It is read
// afresh by each command and never stored.
type Install struct {
	// Version is the version that the user runs; empty when it is not known.
	Version string
	// VersionKey names the setting that Version was taken from, where no program was found.
	VersionKey string
	// Runtime is the version of the Node or Python that runs the user's copy; empty when it is not known.
	Runtime string
	// Settings is the parsed settings file, with its includes merged. Its values
	// may be secrets: never store, print or marshal them.
	Settings map[string]any `json:"-"`
	// HasIncludes is set when the settings file pulls in other files.
	HasIncludes bool
	// SetKeys are the dotted paths of the values in the user's settings that the gateway
	// honours. A short form, such as model: "name", also gives the key that it stands for.
	SetKeys []string
	// Moved maps the usual root of some keys to the one that this user must use.
	Moved map[string]string
	// Uses says which channels, plugins and model providers the settings switch on.
	Uses Uses `json:"-"`
	// OwnPlugins are the ids of the plugins that were installed apart from the program, and so outlast an upgrade.
	OwnPlugins []string `json:"-"`
	// SettingsRead is false when there is no settings file, or it could not be read.
	SettingsRead bool
	// Problem says why a settings file that exists could not be read.
	Problem string
}

// Sets reports whether the settings give a value to a key, or to something inside it.
func (i Install) Sets(key string) bool {
	return slices.ContainsFunc(i.SetKeys, func(set string) bool { return set == key || strings.HasPrefix(set, key+".") })
}

// Holds reports whether the settings have a key with exactly that value, which may be null.
func (i Install) Holds(key string, value json.RawMessage) bool {
	own, found := Settings(i.Settings).Lookup(key)
	return found && IsValue(own, value)
}

// Uses is the channels, plugins and model providers of one install. Its zero
// value, for an install whose settings were not read, excludes nothing.
type Uses struct {
	// Channels, Plugins and Providers are the sorted ids that the settings switch on or choose.
	// Plugins has the channels too, but not the plugins that are on unless switched off.
	Channels, Plugins, Providers []string
	// Models are those that the settings define, as "provider/id". Where no main model is
	// chosen, the gateway takes one of these, and its default only if that is among them.
	Models []string
	// Implied are the keys that these settings decide without having them.
	Implied []string
	// SideEffects are the roots of the keys that, once written into these settings, would change more than they say.
	SideEffects []string
	// Roots says, for the root of some keys, whether what they configure may be in use.
	// A root that ends in ".*" answers for the names that have no entry of their own.
	Roots map[string]bool
}

// Excludes reports whether a dotted key belongs to a channel, plugin or provider
// that is not in use. What is in doubt is in use.
func (u Uses) Excludes(key string) bool {
	for root := key; ; {
		if used, known := u.Roots[root]; known && !strings.HasSuffix(root, ".*") {
			return !used
		}
		dot := strings.LastIndex(root, ".")
		if dot < 0 {
			return false
		}
		if used, known := u.Roots[root[:dot]+".*"]; known && root[dot+1:] != "*" {
			return !used
		}
		root = root[:dot]
	}
}

// WithOptIn also excludes those of the roots, such as "plugins.entries.voice-call", that
// the settings do not mention. The caller knows from a release that they are off until switched on.
func (u Uses) WithOptIn(roots []string) Uses {
	if u.Roots == nil {
		return u
	}
	u.Roots = maps.Clone(u.Roots)
	for _, root := range roots {
		if _, known := u.Roots[root]; !known {
			u.Roots[root] = false
		}
	}
	return u
}
