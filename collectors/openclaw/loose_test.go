package openclaw

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDefaultsThatCannotBeFollowed(t *testing.T) {
	files := inventedPackage()
	files["dist/hose.js"] = `const DEFAULT_HOSE = { reach: 7 };
		function startPump(cfg) { return new Hose({ metres: cfg.pump?.hoseMaxMetres }) }
		class Hose { constructor(opts) { unroll({ reach: opts.metres, config: opts.config }) } }
		function unroll(params) { ` + strings.Repeat("wait(a, b);", 300) + `return params.reach ?? DEFAULT_HOSE.reach }`
	files["dist/limits-B2.mjs"] = strings.Replace(files["dist/limits-B2.mjs"], "DEFAULT_PUMP_HOSE_MAX_METRES", "UNUSED", 1)
	files["dist/extensions/well/"+manifestName] = `{"id": "well", "configSchema": {"properties": {"rope": {"properties": {"colour": {"type": "string"}}}}}}`
	files["dist/extensions/well/index.js"] = "const DEFAULT_WELL_COLOUR = \"tan\", WELL_DEFAULT_MODEL = \"deep-2\";\n"
	files["docs/providers/well.md"] = "| Setting | Key | Default |\n|---|---|---|\n| Model | `plugins.entries.phone.config.voices.well.model` | `deep-2` |\n"
	d, err := ReadPackage(bytes.NewReader(pack(t, files)))
	if err != nil {
		t.Fatal(err)
	}
	got := slices.DeleteFunc(describe(d.Values), func(line string) bool { return !strings.HasPrefix(line, "by_name") })
	if diff := cmp.Diff([]string{
		`by_name pump.hoseMaxMetres 7 src/hose.ts DEFAULT_HOSE.reach`,
		`by_name plugins.entries.phone.config.voices.well.model "deep-2" extensions/well/index.ts WELL_DEFAULT_MODEL`,
		`by_name plugins.entries.well.config.rope.colour "tan" extensions/well/index.ts DEFAULT_WELL_COLOUR`,
	}, got); diff != "" {
		t.Error(diff)
	}
	if d.Help["gone.key"] == "" {
		t.Error("the help of a key that the schema lacks is lost, so a later release would have it as new")
	}
}

func TestAStatedDefaultDecidesAmongPropertiesOfAKeysName(t *testing.T) {
	d := readExtended(t, "tank: object({ overflowLitres: number(), drainsAtNight: boolean() })", map[string]string{
		"docs/gateway/tank.md": "`tank.overflowLitres` defaults to `5`.\n\n`tank.drainsAtNight` defaults to `false`.",
		"dist/tank.js": `function fillTank(options) { return options.overflowLitres /* in all */ ?? 5 }
			function paintTank(options) { return options.overflowLitres ?? 9 }
			function drainTank(options) { if (options.drainsAtNight) return drain() }`,
	})
	wantValues(t, d, "by_name tank", "by_name tank.drainsAtNight false src/tank.ts", "by_name tank.overflowLitres 5 src/tank.ts")
}
