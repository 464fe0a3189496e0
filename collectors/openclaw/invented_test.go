package openclaw

import (
	"archive/tar"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"

	"observe/internal/fact"
)

// inventedPackage is laid out as OpenClaw's are. All of its code and keys are invented.
func inventedPackage() map[string]string {
	return map[string]string{
		"package.json":         `{"version": "2030.1.2", "openclaw": {"schemaVersions": {"state": 4}}}`,
		"dist/build-info.json": `{"commit": "abc123"}`,
		"CHANGELOG.md":         "## 2030.1.2\n### Changes\n- Pumps run by default.\n- Fix a leak.\n- Honour `pump.seconds`.\n",
		"dist/schema-A1.mjs": `//#region node_modules/zod/index.js
function object(shape) { return new ZodObject(shape); }
//#endregion
//#region src/config/zod-schema.ts
const Pump = object({ enabled: boolean(), seconds: number(), keepFor: union([string(), number()]), hoseMaxMetres: number() });
const OpenClawSchema = object({
	pump: Pump.extend({ colour: _enum(["red", "blue"]).default("red") }).optional(),
	agents: object({ list: array(object({ pump: Pump })) }),
});
const FIELD_HELP = { "pump.seconds": "How long it runs (default: 45).", "pump.enabled": "Defaults to the weather.", "gone.key": "Stale (default: 1)." };
//#endregion
//#region src/commands/doctor/legacy-config-migrations.ts
const RULES = ["engine moved to top-level pump. Run the doctor."];
//#endregion`,
		"dist/limits-B2.mjs": `//#region src/pump/limits.ts
const DEFAULT_SECONDS$1 = 45;
const DEFAULT_KEEP_MS = 2 * 864e5;
const DEFAULT_PUMP_HOSE_MAX_METRES = 12;
const DEFAULT_RETRY = { attempts: 3, run: start };
const DEFAULT_PROMPT = "You are a pump and you like it.";
//#endregion
export { DEFAULT_SECONDS$1 as t, DEFAULT_KEEP_MS as n };`,
		"dist/pump-C3.mjs": `import { t as DEFAULT_SECONDS, n as DEFAULT_KEEP_MS } from "./limits-B2.mjs";
//#region src/pump/run.ts
function startPump(cfg) {
	if (cfg.pump?.enabled === false) return;
	return [cfg.pump?.seconds ?? DEFAULT_SECONDS, parseDuration(cfg.pump?.keepFor) ?? DEFAULT_KEEP_MS];
}
//#endregion
//#region src/commands/status.ts
function showStatus(cfg) {
	return cfg.pump?.seconds ?? 0;
}
//#endregion
//#region src/commands/onboard-config.ts
function runOnboarding(cfg) {
	return cfg.pump?.colour ?? "blue";
}
//#endregion`,
		"dist/extensions/well/" + manifestName: `{"id": "well", "enabledByDefault": true, "configSchema": {"properties": {"depth": {"type": "integer"}}}}`,
		"dist/extensions/well/index.js":        "function dig(api) {\n\treturn api.pluginConfig.depth ?? 9;\n}\n",
		"dist/worker/worker.mjs":               "not read (",
	}
}

func pack(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(files[name]))}); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(archive, files[name])
	}
	archive.Close()
	zipped.Close()
	return packed.Bytes()
}

func describe(values []fact.Default) []string {
	var lines []string
	for _, d := range values {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %s", d.Form, d.Key, d.Value, d.Path, d.Symbol)), " "))
	}
	return lines
}

// readExtended reads the invented package with further sections in its schema, and further files.
func readExtended(t *testing.T, sections string, more map[string]string) fact.Defaults {
	t.Helper()
	files := inventedPackage()
	files["dist/schema-A1.mjs"] = strings.Replace(files["dist/schema-A1.mjs"], "agents: object({", sections+", agents: object({", 1)
	maps.Copy(files, more)
	d, err := ReadPackage(bytes.NewReader(pack(t, files)))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantValues(t *testing.T, d fact.Defaults, part string, want ...string) {
	t.Helper()
	got := slices.DeleteFunc(describe(d.Values), func(line string) bool { return !strings.Contains(line, part) })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
