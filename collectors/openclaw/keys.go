package openclaw

import (
	"encoding/json"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// declareKeys fills the tree of keys from the zod schema, the generated schemas, the manifests and the help texts.
func (r *release) declareKeys() {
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
	for _, p := range r.plugins {
		if p.ConfigSchema != nil {
			section := r.keys.Add(p.key() + ".config")
			section.Declare(p.ConfigSchema, p.file)
			addHelp(section, p.Hints, p.file)
		}
	}
	r.declareManifestChannels()
	r.declarePluginSchemas()
	if list == nil {
		r.declareChannelSchemas()
	}
	help, file := r.constant("FIELD_HELP")
	addHelp(r.keys, help, file)
	r.fieldHelp = help
	// The help is put together from parts. They serve when the whole is missing.
	if help == nil {
		for _, d := range r.where(func(d *javascript.Declaration) bool { return strings.HasSuffix(d.Name, "_FIELD_HELP") }) {
			part, _ := r.program.Value(d).Decoded()
			addHelp(r.keys, part, d.File)
		}
	}
	addHelp(r.keys, fieldOf(base, "uiHints"), file)

	r.channels = r.keys.Find("channels").Names()
	r.channels = slices.DeleteFunc(r.channels, func(id string) bool { return id == "defaults" || id == keytree.Any })

	// These repeat keys for one agent or account, and inherit their defaults.
	r.keys.Walk(func(k *keytree.Key) {
		if k.Path == "agents.list" || k.Path == "agents.entries" || strings.HasPrefix(k.Path, "channels.") && k.Name() == "accounts" {
			k.Remove(keytree.Any)
		}
	})
	r.keysByName = map[string][]*keytree.Key{}
	r.keys.Walk(func(k *keytree.Key) {
		if k.TakesValue() && !k.IsPattern() {
			r.keysByName[k.Name()] = append(r.keysByName[k.Name()], k)
		}
	})
}

// declarePluginSchemas adds each plugin's zod schema, as its manifest often
// lacks the defaults. It is the one that has most of the manifest's keys.
func (r *release) declarePluginSchemas() {
	for _, d := range r.where(isConfigSchema) {
		i := slices.IndexFunc(r.plugins, func(p plugin) bool { return pluginFolder(p.file) == r.owners[d.Number] })
		if i < 0 || r.owners[d.Number] == "" {
			continue
		}
		schema, _ := r.program.Value(d).Decoded()
		inManifest, _ := fieldOf(r.plugins[i].ConfigSchema, "properties").(map[string]any)
		shared := 0
		for name := range inManifest {
			if fieldOf(fieldOf(schema, "properties"), name) != nil {
				shared++
			}
		}
		if 4*shared > 3*len(inManifest) {
			r.keys.Add(r.plugins[i].key()+".config").Declare(schema, d.File)
		}
	}
}

// declareChannelSchemas finds the zod schemas of channels by name, in a release that has no generated list of them.
func (r *release) declareChannelSchemas() {
	for _, d := range r.where(isConfigSchema) {
		id := strings.ToLower(strings.TrimSuffix(d.Name, "ConfigSchema"))
		if slices.ContainsFunc(r.plugins, func(p plugin) bool { return slices.Contains(p.Channels, id) }) {
			schema, _ := r.program.Value(d).Decoded()
			r.keys.Add("channels."+id).Declare(schema, d.File)
		}
	}
}

func isConfigSchema(d *javascript.Declaration) bool {
	return !d.IsFunction && strings.HasSuffix(d.Name, "ConfigSchema")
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

// choices lists the values of each switch or mode that has a default, so that an old one can be checked against them.
func (r *release) choices(values []fact.Default) map[string][]json.RawMessage {
	choices := map[string][]json.RawMessage{}
	for _, d := range values {
		k := r.keys.Match(d.Key)
		if k == nil || k.Types&(keytree.Number|keytree.Text|keytree.List) != 0 || choices[d.Key] != nil {
			continue
		}
		for _, on := range []bool{true, false} {
			if k.Types != 0 && k.Accepts(on) {
				choices[d.Key] = append(choices[d.Key], encode(on))
			}
		}
		for _, choice := range slices.Sorted(slices.Values(k.Choices)) {
			choices[d.Key] = append(choices[d.Key], encode(choice))
		}
	}
	return choices
}
