package openclaw

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// inventedPumpCode treats written values in the ways that OpenClaw's does.
const inventedPumpCode = `
const OpenClawSchema = strictObject({ pump: strictObject({
	supplier: string().optional(),
	mode: _enum(["slow", "fast", "turbo"]).optional(),
	site: _enum(["yard", "field"]).optional(),
	guard: _enum(["shut", "ajar"]).optional(),
	maxLitres: union([number(), literal(false)]).optional(),
	drops: number().optional(),
}).optional() });
const FIELD_HELP = { "pump.maxLitres": "The most that is pumped. Set false or 0 to disable.", "pump.drops": "Drops in a litre (0 rounds down)." };
const DEFAULT_SUPPLIER = "acme";
function resolveSupplier(cfg) {
	const raw = cfg.pump?.supplier;
	return { supplier: raw === "any" ? DEFAULT_SUPPLIER : raw ?? DEFAULT_SUPPLIER, isOwn: raw === "own" };
}
function resolveMode(cfg) {
	const mode = cfg.pump?.mode ?? "slow";
	if (mode === "turbo") return "slow";
	return mode;
}
function resolveRest(cfg) {
	return [cfg.pump?.site ?? "yard", cfg.pump?.guard ?? "shut", cfg.pump?.maxLitres ?? 5, cfg.pump?.drops ?? 20];
}
function createPumpTool(cfg, given) {
	const site = given?.site ?? "yard";
	if (given?.site === "yard" && !cfg.yard) throw new Error("there is no yard");
	return given?.guard ?? (site === "yard" ? "shut" : "ajar");
}
function createOtherTool(cfg, given) { return given?.mode === "slow" ? cfg.x : given?.mode ?? "slow"; }
export { OpenClawSchema, FIELD_HELP, resolveSupplier, resolveMode, resolveRest, createPumpTool, createOtherTool };
`

func TestWhatAWrittenValueMeans(t *testing.T) {
	d, err := ReadFolder(fstest.MapFS{"package.json": {Data: []byte(`{"name": "openclaw"}`)}, "dist/pump.js": {Data: []byte(inventedPumpCode)}})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for key, all := range d.Explicit {
		for _, e := range all {
			got[key] += fmt.Sprintf("%s %s %s;", e.Value, e.Effect, e.Other)
		}
	}
	want := map[string]string{
		"pump.supplier": `"any" means "acme";`, "pump.mode": `"turbo" means "slow";`, "pump.maxLitres": "false means null;",
		"pump.site": `"yard" unlike_unset ;`, "pump.guard": `"shut" at_times "ajar";`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAValueThatALargeFunctionIgnores(t *testing.T) {
	code := `
const OpenClawSchema = strictObject({ pump: strictObject({ supplier: string().optional() }).optional() });
const DEFAULT_SUPPLIER = "acme";
function mergePump(cfg, general = cfg.pump, own) {
	const rawSupplier = own?.supplier ?? general?.supplier;
	const supplier = rawSupplier?.trim() === "any" ? DEFAULT_SUPPLIER : rawSupplier?.trim() || DEFAULT_SUPPLIER;
	` + strings.Repeat("tighten(bolt);", 400) + `
	return { supplier };
}
export { OpenClawSchema, mergePump };`
	d, err := ReadFolder(fstest.MapFS{"package.json": {Data: []byte(`{"name": "openclaw"}`)}, "dist/pump.js": {Data: []byte(code)}})
	if got := fmt.Sprintf("%s", d.Explicit["pump.supplier"]); err != nil || got != `[{"any" means "acme"}]` {
		t.Errorf("got %s, %v", got, err)
	}
}
