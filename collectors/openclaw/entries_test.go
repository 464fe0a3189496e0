package openclaw

import "testing"

func TestAPluginsOwnEntryOfAMapIsRead(t *testing.T) {
	d := readExtended(t, "pumpModels: record(string(), object({ flags: array(string()), limits: object({ depth: number() }) }))", map[string]string{
		"dist/extensions/well/index.js": `const ID = "deep-well";
			function buildDeepPumpModel() { return { id: ID, config: { flags: ["--wet"], limits: { depth: 8 }, noKey: 1 } } }
			function buildDeepValve() { return { id: "valve", config: { flags: ["--dry"] } } }`,
	})
	wantValues(t, d, "pumpModels",
		`provider pumpModels.deep-well.flags ["--wet"] extensions/well/index.ts`, "provider pumpModels.deep-well.limits.depth 8 extensions/well/index.ts")
}

func TestATableIsTiedToTheMapThatItsNameSpells(t *testing.T) {
	d := readExtended(t, "valves: object({ timeouts: record(string(), number()), labels: record(string(), string()) })", map[string]string{
		"dist/valves.js": `const DEFAULT_VALVE_TIMEOUT_MS_BY_SIZE = { small: 500, huge: "long" }, DEFAULT_HOSE_TIMEOUT_BY_SIZE = { small: 1 };`,
	})
	wantValues(t, d, "valves.timeouts", "by_name valves.timeouts.small 500 src/valves.ts DEFAULT_VALVE_TIMEOUT_MS_BY_SIZE.small")
}
