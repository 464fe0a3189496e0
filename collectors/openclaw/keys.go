package openclaw

import (
	"maps"
	"path"
	"slices"
	"strings"

	"observe/collectors/openclaw/keytree"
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

	file string // in the repository
}

func (p plugin) key() string { return "plugins.entries." + p.ID }

// loadsOnDemand reports whether the plugin starts when its provider or channel is used, whatever its manifest says.
func (p plugin) loadsOnDemand() bool {
	isProviders := func(contract string) bool { return strings.HasSuffix(contract, "Providers") }
	return len(p.Providers)+len(p.Channels) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(p.Contracts)), isProviders)
}

func (r *release) plugins() ([]plugin, error) {
	var plugins []plugin
	for _, name := range slices.Sorted(maps.Keys(r.documents)) {
		p := plugin{file: strings.TrimPrefix(name, "dist/")}
		if path.Base(name) != manifestName || p.file == name && r.documents["dist/"+name] != nil {
			continue
		}
		if err := r.decode(name, &p); err != nil {
			return nil, err
		}
		if p.ID != "" {
			plugins = append(plugins, p)
		}
	}
	return plugins, nil
}

// declareKeys fills the tree of keys from the zod schema, the generated schemas, the manifests and the help texts.
func (r *release) declareKeys(plugins []plugin) {
	r.keys.Declare(r.constant("OpenClawSchema"))
	base, file := r.constant("GENERATED_BASE_CONFIG_SCHEMA")
	r.keys.Declare(fieldOf(base, "schema"), file)
	r.keys.Open = !r.keys.IsSection()

	channels, file := r.constant("GENERATED_BUNDLED_CHANNEL_CONFIG_METADATA")
	list, _ := channels.([]any)
	for _, channel := range list {
		if id, named := fieldOf(channel, "channelId").(string); named {
			section := r.keys.Add("channels." + id)
			section.Declare(fieldOf(channel, "schema"), file)
			addHelp(section, fieldOf(channel, "uiHints"), file)
		}
	}
	for _, p := range plugins {
		if p.ConfigSchema != nil {
			section := r.keys.Add(p.key() + ".config")
			section.Declare(p.ConfigSchema, p.file)
			addHelp(section, p.Hints, p.file)
		}
	}
	r.declarePluginSchemas(plugins)
	help, file := r.constant("FIELD_HELP")
	addHelp(r.keys, help, file)
	addHelp(r.keys, fieldOf(base, "uiHints"), file)

	// These repeat keys for one agent or account, and inherit their defaults.
	r.keys.Walk(func(k *keytree.Key) {
		if k.Path == "agents.list" || k.Path == "agents.entries" || strings.HasPrefix(k.Path, "channels.") && k.Name() == "accounts" {
			k.Remove(keytree.Any)
		}
	})
}

// declarePluginSchemas adds each plugin's zod schema, as its manifest often
// lacks the defaults. It is the one that has most of the manifest's keys.
func (r *release) declarePluginSchemas(plugins []plugin) {
	for _, d := range r.declarations {
		if d.IsFunction || !strings.HasSuffix(d.Name, "ConfigSchema") || !strings.HasPrefix(d.File, "extensions/") {
			continue
		}
		i := slices.IndexFunc(plugins, func(p plugin) bool { return ownerOf(p.file) == ownerOf(d.File) })
		if i < 0 {
			continue
		}
		schema, _ := r.program.Value(d).Decoded()
		inManifest, _ := fieldOf(plugins[i].ConfigSchema, "properties").(map[string]any)
		shared := 0
		for name := range inManifest {
			if fieldOf(fieldOf(schema, "properties"), name) != nil {
				shared++
			}
		}
		if 4*shared > 3*len(inManifest) {
			r.keys.Add(plugins[i].key()+".config").Declare(schema, d.File)
		}
	}
}

func fieldOf(decoded any, name string) any {
	fields, _ := decoded.(map[string]any)
	return fields[name]
}

// addHelp attaches texts by key. Each is a string, or an object with one under "help".
func addHelp(section *keytree.Key, texts any, file string) {
	byKey, _ := texts.(map[string]any)
	for name, entry := range byKey {
		help, is := entry.(string)
		if !is {
			help, _ = fieldOf(entry, "help").(string)
		}
		name = strings.ReplaceAll(name, "[]", "."+keytree.Any)
		key := section.Find(name)
		if key == nil && section.Open {
			key = section.Add(name)
		}
		if key != nil && help != "" {
			key.Help, key.HelpFile = help, file
		}
	}
}

func (r *release) keyList() []string {
	var keys []string
	r.keys.Walk(func(k *keytree.Key) {
		if !k.IsSection() {
			keys = append(keys, k.Path)
		}
	})
	return keys
}

// parts returns the sections of the plugins and channels whose code is in the package.
func (r *release) parts(plugins []plugin) []string {
	size := map[string]int{}
	for _, d := range r.declarations {
		size[ownerOf(d.File)] += len(d.Text)
	}
	var parts []string
	for _, p := range plugins {
		if size[ownerOf(p.file)] > 0 {
			parts = append(parts, p.key())
		}
	}
	return parts
}

// pluginSwitches returns whether each plugin is on by default.
func (r *release) pluginSwitches(plugins []plugin) []fact.Default {
	// Before manifests had the field, a list in the code said so.
	listed, _ := r.constant("BUNDLED_ENABLED_BY_DEFAULT")
	list, _ := listed.([]any)
	hasField := slices.ContainsFunc(plugins, func(p plugin) bool { return p.Enabled != nil })
	var switches []fact.Default
	for _, p := range plugins {
		var value any
		switch {
		case p.Enabled != nil && *p.Enabled, slices.Contains(list, any(p.ID)):
			value = true
		case len(p.Platforms) > 0:
			value = strings.Join(p.Platforms, " and ") + " only"
		case p.Enabled != nil, hasField && !p.loadsOnDemand():
			value = false
		default:
			continue
		}
		switches = append(switches, fact.Default{Key: p.key() + ".enabled", Path: p.file, Form: fact.FormSchema, Value: encode(value)})
	}
	return switches
}
