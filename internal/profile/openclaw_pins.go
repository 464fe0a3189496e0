package profile

import (
	"slices"
	"strings"

	"observe/internal/fact"
)

// In a few places OpenClaw acts on whether a key is written at all, far from the code that gives it a default.

// definedModels follows resolveConfiguredProviderFallback in OpenClaw.
func definedModels(s fact.Settings) (models []string) {
	for name, provider := range tableOf(s.Value("models.providers")) {
		for _, model := range tablesOf(tableOf(provider)["models"]) {
			if id := model.Text("id"); id != "" {
				models = append(models, strings.ToLower(name)+"/"+id)
			}
		}
	}
	return sortedSet(models)
}

// sideEffects returns the roots of the keys that must stay unset for these settings to work as they do.
func sideEffects(s fact.Settings, channels []string) (roots []string) {
	agents := agentsOf(s)
	// Without the section only the main agent has a heartbeat, and with it all have. See resolveHeartbeatAgents.
	if len(agents) > 1 && s.Value("agents.defaults.heartbeat") == nil && !slices.ContainsFunc(agents, func(agent fact.Settings) bool { return agent["heartbeat"] != nil }) {
		roots = append(roots, "agents.defaults.heartbeat")
	}
	// Any key in the section switches the search on, and so does lean mode while there is no section. See resolveAgentToolSearchRuntimeConfig.
	isLean := func(agent fact.Settings) bool { return agent.Value("experimental.localModelLean") == true }
	if len(s.Names("tools.toolSearch")) > 0 || isLean(tableOf(s.Value("agents.defaults"))) || slices.ContainsFunc(agents, isLean) {
		roots = append(roots, "tools.toolSearch.enabled")
	}
	// A preview mode that is written out takes the place of block streaming. See resolveChannelStreamingBlockEnabled.
	if s.Text("agents.defaults.blockStreamingDefault") == "on" {
		for _, id := range channels {
			roots = append(roots, "channels."+id+".streaming.mode")
		}
	}
	return roots
}

// agentsOf returns the settings of each agent, from the list or the table that holds them.
func agentsOf(s fact.Settings) []fact.Settings {
	agents := tablesOf(s.Value("agents.list"))
	for _, agent := range tableOf(s.Value("agents.entries")) {
		agents = append(agents, tableOf(agent))
	}
	return agents
}

// tableOf returns a value that is a table, and else an empty one.
func tableOf(value any) fact.Settings {
	table, _ := value.(map[string]any)
	return table
}

// tablesOf returns the items of a list of tables.
func tablesOf(value any) (tables []fact.Settings) {
	list, _ := value.([]any)
	for _, item := range list {
		tables = append(tables, tableOf(item))
	}
	return tables
}
