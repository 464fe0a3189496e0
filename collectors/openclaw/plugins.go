package openclaw

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"observe/internal/fact"
)

// plugin is a plugin's manifest.
type plugin struct {
	ID           string         `json:"id"`
	Enabled      *bool          `json:"enabledByDefault"`
	Platforms    []string       `json:"enabledByDefaultOnPlatforms"`
	ConfigSchema any            `json:"configSchema"`
	Hints        map[string]any `json:"uiHints"`
	Providers    []string       `json:"providers"`
	Channels     []string       `json:"channels"`
	Contracts    map[string]any `json:"contracts"`
	// Kind names the slot, such as memory, that the plugin can fill.
	Kind      any      `json:"kind"`
	FormerIDs []string `json:"legacyPluginIds"`
	// ChannelConfigs holds each channel's schema and uiHints.
	ChannelConfigs map[string]any `json:"channelConfigs"`
	// Catalog says, under "providers", where each is reached and how.
	Catalog any `json:"modelCatalog"`
	// Understanding says, by provider, how it reads media.
	Understanding map[string]any `json:"mediaUnderstandingProviderMetadata"`

	file string // in the repository
}

func (p plugin) key() string { return "plugins.entries." + p.ID }

// loadsOnDemand reports whether the plugin starts when its provider, channel or slot is used, whatever its manifest says.
func (p plugin) loadsOnDemand() bool {
	isProviders := func(contract string) bool { return strings.HasSuffix(contract, "Providers") }
	return p.Kind != nil || len(p.Providers)+len(p.Channels) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(p.Contracts)), isProviders)
}

func (d documents) plugins() ([]plugin, error) {
	var plugins []plugin
	for _, name := range slices.Sorted(maps.Keys(d)) {
		p := plugin{file: strings.TrimPrefix(name, "dist/")}
		if path.Base(name) != manifestName || p.file == name && d["dist/"+name] != nil {
			continue
		}
		if err := d.decode(name, &p); err != nil {
			return nil, err
		}
		if p.ID != "" {
			plugins = append(plugins, p)
		}
	}
	return plugins, nil
}

// parts returns the sections of the plugins whose code is in the package. One without
// a manifest counts if it has several defaults, and is not just a remnant that the core uses.
// A manifest is a part too, as a plugin's own keys cannot be seen without it.
func (r *release) parts(values []fact.Default) []string {
	const several = 2
	defaults, hasCode := map[string]int{}, map[string]bool{}
	for _, d := range values {
		if d.Plugin != "" {
			defaults[d.Plugin]++
		}
	}
	for _, d := range r.declarations {
		if owner := r.owners[d.Number]; owner != "" {
			hasCode[owner] = true
		}
	}
	var parts []string
	for _, owner := range slices.Sorted(maps.Keys(hasCode)) {
		if i := slices.IndexFunc(r.plugins, func(p plugin) bool { return pluginFolder(p.file) == owner }); i >= 0 {
			parts = append(parts, r.plugins[i].key())
		} else if defaults[owner] >= several {
			parts = append(parts, plugin{ID: owner}.key())
		}
	}
	for _, p := range r.plugins {
		parts = append(parts, p.key()+".config")
	}
	return parts
}

// undeclaredProviders returns the folders of the plugins whose code adds a provider, in a release whose manifests have no contracts to say so.
func (r *release) undeclaredProviders() map[string]bool {
	if slices.ContainsFunc(r.plugins, func(p plugin) bool { return p.Contracts != nil }) {
		return nil
	}
	providers, registers := map[string]bool{}, regexp.MustCompile(`\.register\w*Provider\(`)
	for _, d := range r.declarations {
		if owner := r.owners[d.Number]; owner != "" && registers.MatchString(d.Text) {
			providers[owner] = true
		}
	}
	return providers
}

// pluginSwitches returns whether each plugin is on by default.
func (r *release) pluginSwitches() []fact.Default {
	// Before manifests had the field, a list in the code said so.
	listed, _ := r.constant("BUNDLED_ENABLED_BY_DEFAULT")
	list, _ := listed.([]any)
	hasField := slices.ContainsFunc(r.plugins, func(p plugin) bool { return p.Enabled != nil })
	providers := r.undeclaredProviders()
	var switches []fact.Default
	for _, p := range r.plugins {
		var value any
		switch {
		case p.Enabled != nil && *p.Enabled, slices.Contains(list, any(p.ID)):
			value = true
		case len(p.Platforms) > 0:
			value = strings.Join(p.Platforms, " and ") + " only"
		case p.Enabled != nil, hasField && !p.loadsOnDemand() && !providers[pluginFolder(p.file)]:
			value = false
		default:
			continue
		}
		switches = append(switches, fact.Default{Key: p.key() + ".enabled", Path: p.file, Form: fact.FormSchema, Value: encode(value)})
	}
	return switches
}
