package openclaw

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// isCatalog reports whether a file lists the plugins that are installed separately. Older releases have only the list of channels.
func isCatalog(name string) bool {
	matches, _ := path.Match("scripts/lib/official-external-*-catalog.json", name) // the pattern is valid
	return matches || name == "dist/channel-catalog.json"
}

type catalogEntry struct {
	Name     string `json:"name"`
	Source   string `json:"source"`
	OpenClaw struct {
		Plugin    labelled   `json:"plugin"`
		Channel   labelled   `json:"channel"`
		Providers []labelled `json:"providers"`
		FormerIDs []string   `json:"legacyPluginIds"`
		Install   struct {
			NPM     string `json:"npmSpec"`
			ClawHub string `json:"clawhubSpec"`
			Choice  string `json:"defaultChoice"`
			MinHost string `json:"minHostVersion"`
		} `json:"install"`
	} `json:"openclaw"`
}

type labelled struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// A catalog's text ends up in paths and on command lines, so only these forms are taken.
var (
	pluginID    = regexp.MustCompile(`^\w[\w-]*$`)
	npmName     = regexp.MustCompile(`^(@\w[\w.-]*/)?\w[\w.-]*$`)
	installSpec = regexp.MustCompile(`^(clawhub:)?(@\w[\w.-]*/)?\w[\w.-]*(@\w[\w.-]*)?$`)
)

func (e catalogEntry) plugin(catalog string) fact.Plugin {
	about, install := e.OpenClaw, e.OpenClaw.Install
	p := fact.Plugin{
		ID: cmp.Or(about.Plugin.ID, about.Channel.ID), Label: cmp.Or(about.Channel.Label, about.Plugin.Label),
		FormerIDs: about.FormerIDs, MinHost: install.MinHost, Catalog: catalog,
	}
	if about.Channel.ID != "" {
		p.Channels = []string{about.Channel.ID}
	}
	for _, provider := range about.Providers {
		p.Providers = append(p.Providers, provider.ID)
	}
	official := e.Source == "official" || e.Source == "" && strings.HasPrefix(e.Name, "@openclaw/")
	if official && install.NPM == e.Name && npmName.MatchString(e.Name) {
		p.Package = e.Name
	}
	// This is the choice that OpenClaw makes in its own "plugin not installed" message.
	spec := cmp.Or(install.NPM, install.ClawHub)
	if install.Choice == "clawhub" {
		spec = cmp.Or(install.ClawHub, install.NPM)
	}
	if installSpec.MatchString(spec) {
		p.Install = "openclaw plugins install " + spec
	}
	return p
}

// knownPlugins returns the plugins that the release bundles or has in its catalogs, in order of id.
func (r parsed) knownPlugins() ([]fact.Plugin, error) {
	byID := map[string]fact.Plugin{}
	for _, name := range slices.Sorted(maps.Keys(r.documents)) {
		if !isCatalog(name) {
			continue
		}
		var catalog struct {
			Entries []catalogEntry `json:"entries"`
		}
		if err := r.documents.decode(name, &catalog); err != nil {
			return nil, err
		}
		for _, entry := range catalog.Entries {
			if p := entry.plugin(name); pluginID.MatchString(p.ID) {
				byID[p.ID] = p
			}
		}
	}
	for _, p := range r.plugins {
		byID[p.ID] = fact.Plugin{ID: p.ID, FormerIDs: p.FormerIDs, Channels: p.Channels, Providers: p.Providers, Bundled: true}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b fact.Plugin) int { return cmp.Compare(a.ID, b.ID) }), nil
}

// pluginInstaller goes by the functions that the release has for the purpose.
func (r *release) pluginInstaller() fact.PluginInstaller {
	has := func(name string) bool { return len(r.named(name)) > 0 }
	// A release that wants consent for official plugins too cannot install one unattended.
	asksConsent := slices.ContainsFunc(r.named("resolvePluginArtifactCapabilityConsent"), func(d *javascript.Declaration) bool { return !strings.Contains(d.Text, "Official") })
	switch {
	case (has("runStartupUpgradeConvergence") || has("planStartupPluginConvergence")) && !asksConsent:
		return fact.InstalledAtStart
	case has("runPostCorePluginConvergence") && !asksConsent:
		return fact.InstalledByUpdate
	case has("repairMissingConfiguredPluginInstalls"):
		return fact.InstalledByDoctor
	}
	return fact.InstalledByHand
}
