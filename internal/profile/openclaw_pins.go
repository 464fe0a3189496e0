package profile

import (
	"maps"
	"slices"
	"strings"

	"observe/internal/fact"
)

// In a few places OpenClaw acts on whether a key is written at all, far from the code that gives it a default.

// definedModels returns the models among which resolveConfiguredModelRef in OpenClaw looks for a main one.
func definedModels(s fact.Settings) (models []string) {
	for name, provider := range s.Entries("models.providers") {
		for _, model := range provider.Tables("models") {
			if id := model.Text("id"); id != "" {
				models = append(models, strings.ToLower(name)+"/"+id)
			}
		}
	}
	return sortedSet(models)
}

// toolSearch is switched on by any key in it, and by lean mode while it has none. See resolveAgentToolSearchRuntimeConfig.
const toolSearch = "tools.toolSearch"

func isLean(agent fact.Settings) bool { return agent.Value("experimental.localModelLean") == true }

// impliedKeys returns the keys that these settings decide for all agents without having them.
func impliedKeys(s fact.Settings) []string {
	switch {
	case len(s.Table(toolSearch)) > 0:
		return []string{toolSearch + ".enabled"}
	case s.Value(toolSearch) == nil && isLean(s.Table("agents.defaults")):
		return []string{toolSearch + ".enabled", toolSearch + ".mode"}
	}
	return nil
}

// sideEffects returns the roots of the keys that must stay unset for these settings to work as they do.
func sideEffects(s fact.Settings, channels []string) (roots []string) {
	agents := slices.AppendSeq(s.Tables("agents.list"), maps.Values(s.Entries("agents.entries")))
	// Without the section only the main agent has a heartbeat, and with it all have. See resolveHeartbeatAgents.
	if len(agents) > 1 && s.Value("agents.defaults.heartbeat") == nil && !slices.ContainsFunc(agents, func(agent fact.Settings) bool { return agent["heartbeat"] != nil }) {
		roots = append(roots, "agents.defaults.heartbeat")
	}
	switch {
	case s.Value(toolSearch) != nil:
	case isLean(s.Table("agents.defaults")), slices.ContainsFunc(agents, isLean):
		roots = append(roots, toolSearch)
	default:
		roots = append(roots, toolSearch+".mode")
	}
	// A preview mode that is written out overrules blockStreamingDefault. See resolveChannelStreamingBlockEnabled.
	for _, id := range channels {
		channel := s.Table("channels." + id)
		if s.Text("agents.defaults.blockStreamingDefault") == "on" && channel.Value("streaming.block.enabled") == nil && channel["blockStreaming"] == nil {
			roots = append(roots, "channels."+id+".streaming.mode")
		}
	}
	return roots
}
