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
