package profile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"observe/internal/fact"
)

const usualMemoryPlugin = "memory-core"

// tablesByChannel have an entry for each channel, and one for the built-in web chat, outside the channels' own sections.
var tablesByChannel = []string{"messages.inbound.byChannel", "messages.queue.byChannel", "messages.queue.debounceMsByChannel", "session.resetByChannel"}

// openClawUses follows src/plugins/config-activation-shared.ts in OpenClaw.
func openClawUses(s fact.Settings, dotenv, environment []string) fact.Uses {
	variables := slices.Concat(dotenv, environment, s.Names("env"), s.Names("env.vars"))
	uses := fact.Uses{Roots: map[string]bool{"channels.*": false, "channels.defaults": true, "channels.modelByChannel": true}}
	mentioned := mentions(map[string]any(s))

	// OpenClaw switches a channel on when it finds the channel's variables, and a plugin when a setting names it.
	for _, id := range slices.Concat(variablePrefixes(variables), mentioned) {
		uses.Roots["plugins.entries."+id] = !isBlocked(s, id)
	}
	for _, id := range variablePrefixes(variables) {
		uses.Roots["channels."+id] = !isBlocked(s, id)
	}
	for _, id := range configuredChannels(s, variables) {
		uses.Roots["channels."+id] = !isBlocked(s, id)
		if !isBlocked(s, id) {
			uses.Channels = append(uses.Channels, id)
		}
	}
	for _, table := range tablesByChannel {
		uses.Roots[table+".*"], uses.Roots[table+".webchat"] = false, true
		for _, id := range slices.Concat(uses.Channels, variablePrefixes(variables)) {
			uses.Roots[table+"."+id] = !isBlocked(s, id)
		}
	}
	for _, id := range sortedSet(slices.Concat(uses.Channels, chosenPlugins(s))) {
		uses.Roots["plugins.entries."+id] = !isBlocked(s, id)
		if !isBlocked(s, id) {
			uses.Plugins = append(uses.Plugins, id)
		}
	}
	if memoryPlugin(s) != usualMemoryPlugin && s.Value("plugins.entries."+usualMemoryPlugin+".enabled") != true {
		uses.Roots["plugins.entries."+usualMemoryPlugin] = false
		// Dreaming is read from whichever plugin holds the slot.
		uses.Roots["plugins.entries."+usualMemoryPlugin+".config.dreaming"] = memoryPlugin(s) != "none"
	}
	if s.Value("plugins.enabled") == false {
		uses.Roots["plugins.entries.*"] = false
	}

	uses.Providers, uses.Models = chosenProviders(s), definedModels(s)
	uses.Implied, uses.SideEffects = impliedKeys(s), sideEffects(s, uses.Channels)
	if cmp.Or(s.Text("agents.defaults.model"), s.Text("agents.defaults.model.primary")) != "" {
		uses.Roots["models.providers.*"] = false
		for _, id := range slices.Concat(uses.Providers, mentioned, variablePrefixes(variables)) {
			uses.Roots["models.providers."+id] = true
		}
	}
	return uses
}

// isBlocked reports whether the settings switch a plugin or channel off. An allow list
// blocks nothing here, since OpenClaw adds to it what the rest of the settings ask for.
func isBlocked(s fact.Settings, id string) bool {
	return s.Value("plugins.enabled") == false || slices.Contains(s.Texts("plugins.deny"), id) ||
		s.Value("plugins.entries."+id+".enabled") == false || s.Value("channels."+id+".enabled") == false
}

func configuredChannels(s fact.Settings, variables []string) []string {
	var ids []string
	for _, id := range s.Names("channels") {
		if id != "defaults" && id != "modelByChannel" && len(s.Names("channels."+id)) > 0 {
			ids = append(ids, id)
		}
	}
	for _, name := range variables {
		if id, _ := strings.CutSuffix(strings.ToLower(name), "_bot_token"); slices.Contains([]string{"telegram", "discord", "slack", "mattermost"}, id) {
			ids = append(ids, id)
		}
	}
	return sortedSet(ids)
}

func chosenPlugins(s fact.Settings) []string {
	ids := append(s.Texts("plugins.allow"), memoryPlugin(s), s.Text("plugins.slots.contextEngine"))
	ids = append(ids, agentRuntimes(map[string]any(s))...)
	// Each of these settings names a plugin.
	for section, name := range map[string]string{"tools.web.search": "provider", "tools.web.fetch": "provider", "acp": "backend"} {
		if s.Value(section+".enabled") != false {
			ids = append(ids, s.Text(section+"."+name))
		}
	}
	for _, id := range s.Names("plugins.entries") {
		if s.Value("plugins.entries."+id+".enabled") == true || len(s.Names("plugins.entries."+id+".config")) > 0 {
			ids = append(ids, id)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" || id == "none" || id == "legacy" })
}

// agentRuntimes returns the id of each agentRuntime, which a provider, a model or an agent may have.
func agentRuntimes(value any) []string {
	var ids []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			ids = append(ids, agentRuntimes(item)...)
		}
	case map[string]any:
		ids = append(ids, fact.Settings(value).Text("agentRuntime.id"))
		for _, item := range value {
			ids = append(ids, agentRuntimes(item)...)
		}
	}
	return ids
}

// openClawOwnPlugins returns the ids of the plugins that were installed apart from OpenClaw: those that
// the settings record or load from a path, and those in the folders that its installer has used.
func openClawOwnPlugins(m Machine, s fact.Settings, folder string) []string {
	var manifests []string
	for _, path := range s.Texts("plugins.load.paths") {
		manifests = append(manifests, filepath.Join(path, pluginManifest))
	}
	for _, pattern := range []string{"extensions/*", "npm/node_modules/*", "npm/node_modules/@*/*", "npm/projects/*/node_modules/*", "npm/projects/*/node_modules/@*/*"} {
		manifests = append(manifests, m.Glob(filepath.Join(folder, pattern, pluginManifest))...)
	}
	ids := s.Names("plugins.installs")
	for _, manifest := range manifests {
		// A path into OpenClaw's own package goes when the plugin does.
		if id := m.Table(manifest).Text("id"); id != "" && !strings.Contains(filepath.ToSlash(manifest), "node_modules/openclaw/") {
			ids = append(ids, id)
		}
	}
	return sortedSet(ids)
}

const pluginManifest = "openclaw.plugin.json"

func memoryPlugin(s fact.Settings) string {
	return cmp.Or(s.Text("plugins.slots.memory"), usualMemoryPlugin)
}

// chosenProviders lists the providers that are defined, signed in to, or named before a model.
func chosenProviders(s fact.Settings) []string {
	ids := s.Names("models.providers")
	for _, name := range s.Names("auth.profiles") {
		id, _, _ := strings.Cut(name, ":")
		ids = append(ids, id)
	}
	for _, model := range append(modelNames(s["agents"], false), s.Names("agents.defaults.models")...) {
		if id, _, found := strings.Cut(model, "/"); found && id != "" {
			ids = append(ids, strings.ToLower(id))
		}
	}
	return sortedSet(ids)
}

// modelNames returns the strings at or below the keys that end in "model".
func modelNames(value any, isModel bool) []string {
	var names []string
	switch value := value.(type) {
	case string:
		if isModel {
			names = append(names, value)
		}
	case []any:
		for _, item := range value {
			names = append(names, modelNames(item, isModel)...)
		}
	case map[string]any:
		for name, item := range value {
			names = append(names, modelNames(item, isModel || strings.HasSuffix(strings.ToLower(name), "model"))...)
		}
	}
	return names
}

// mentions returns every word in the settings that could be an id: the keys, and each string up to its first slash.
func mentions(value any) []string {
	var words []string
	switch value := value.(type) {
	case string:
		if word, _, _ := strings.Cut(value, "/"); idPattern.MatchString(word) {
			words = append(words, word)
		}
	case []any:
		for _, item := range value {
			words = append(words, mentions(item)...)
		}
	case map[string]any:
		for name, item := range value {
			words = append(append(words, mentions(name)...), mentions(item)...)
		}
	}
	return words
}
