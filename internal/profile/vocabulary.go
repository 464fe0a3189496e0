package profile

// Vocabulary is what the names of one project's keys mean, beyond plain English. It decides how a change is ranked.
type Vocabulary struct {
	// Access and Spending name the features that widen what the agent may do, and those that call a model unasked.
	Access, Spending []string
	// PrimaryModels are the keys that choose the main model.
	PrimaryModels []string
	// Filler are the words that say nothing about what a key is for.
	Filler []string
	// Channels is the table that has a section for each chat channel, and Plugins the one for each plugin.
	Channels, Plugins string
	// Accounts is the table in a channel's section whose entries may each repeat that section's keys.
	Accounts string
	// Providers is the table that has a section for each vendor of models.
	Providers string
}

var openClawVocabulary = Vocabulary{
	Access:        []string{"elevated", "nodes", "node", "desktop", "acp"},
	Spending:      []string{"dreaming", "heartbeat", "swarm", "workshop", "commitments", "observer"},
	PrimaryModels: []string{"agents.defaults.model.primary"},
	Filler:        []string{"plugins", "entries", "core", "agents", "agent", "channels", "tools", "gateway", "primary"},
	Channels:      "channels", Accounts: "accounts", Plugins: "plugins.entries", Providers: "models.providers",
}

var hermesVocabulary = Vocabulary{
	Access:        []string{"yolo", "toolsets"},
	Spending:      []string{"curator", "heartbeat"},
	PrimaryModels: []string{"model", "model.default"},
	Filler:        []string{"agent", "tools", "gateway"},
	Channels:      "platforms",
}
