package openclaw

import "testing"

func TestAListThatIsMergedBelongsToTheDeepestKeyThatItNames(t *testing.T) {
	d := readExtended(t, "tools: object({ deny: array(string()), shed: object({ deny: array(string()) }) })", map[string]string{
		"dist/shed.js": `const DEFAULT_TOOL_DENY = ["saw"], DEFAULT_PEST_DENY = ["rat"];
			function resolveShedPolicy(cfg) { return merge(DEFAULT_TOOL_DENY.filter(isSharp), DEFAULT_PEST_DENY.filter(isSharp), cfg) }
			function resolveİzin(cfg) { return merge(DEFAULT_PEST_DENY.filter(isSharp), cfg) }`,
	})
	wantValues(t, d, "deny", `list tools.shed.deny ["saw"] src/shed.ts DEFAULT_TOOL_DENY`)
}

func TestAKeyMayHaveSeveralListsThatSpellIt(t *testing.T) {
	d := readExtended(t, "tools: object({ shed: object({ deny: array(string()) }) })", map[string]string{
		"dist/shed.js": `const SHED_TOOL_DENY_ALWAYS = ["saw"], SHED_TOOL_DENY_AT_NIGHT = ["drill"], SHED_DENY_HINTS = ["ask"];
			function forbidden(night) { return night ? [...SHED_TOOL_DENY_ALWAYS, ...SHED_TOOL_DENY_AT_NIGHT] : SHED_DENY_HINTS }`,
	})
	wantValues(t, d, "deny",
		`list tools.shed.deny ["saw"] src/shed.ts SHED_TOOL_DENY_ALWAYS`, `list tools.shed.deny ["drill"] src/shed.ts SHED_TOOL_DENY_AT_NIGHT`)
}
