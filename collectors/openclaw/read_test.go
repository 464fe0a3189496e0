package openclaw

import (
	"archive/tar"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
)

func TestReadPackage(t *testing.T) {
	d, err := ReadPackage(bytes.NewReader(pack(t, inventedPackage())))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{
		`fallback plugins.entries.well.config.depth 9 extensions/well/index.ts`,
		`template pump.colour "blue" src/commands/onboard-config.ts`,
		`guard pump.enabled true src/pump/run.ts`,
		`fallback pump.keepFor "2d" src/pump/limits.ts DEFAULT_KEEP_MS`,
		`fallback pump.seconds 45 src/pump/limits.ts DEFAULT_SECONDS`,
		`fallback pump.hoseMaxMetres 12 src/pump/limits.ts DEFAULT_PUMP_HOSE_MAX_METRES`,
		`schema pump.colour "red" src/config/zod-schema.ts`,
		`help pump.seconds 45 src/config/zod-schema.ts`,
		`schema plugins.entries.well.enabled true extensions/well/openclaw.plugin.json`,
		`constant 172800000 src/pump/limits.ts DEFAULT_KEEP_MS`,
		`constant 12 src/pump/limits.ts DEFAULT_PUMP_HOSE_MAX_METRES`,
		`constant 3 src/pump/limits.ts DEFAULT_RETRY.attempts`,
		`constant 45 src/pump/limits.ts DEFAULT_SECONDS`,
	}, describe(d.Values)); diff != "" {
		t.Errorf("values (-want +got):\n%s", diff)
	}
	got := fmt.Sprintf("%s %s %s %s\n%s\n%s %s %s\n%s", d.Reader, d.Version, d.Commit, d.Schemas, d.Keys, d.Parts, d.Renames, d.Choices, d.Changelog)
	want := Reader + ` 2030.1.2 abc123 map[state:4]
[agents.list plugins.entries.well.config.depth pump.colour pump.enabled pump.hoseMaxMetres pump.keepFor pump.seconds]
[plugins.entries.well plugins.entries.well.config] map[engine:pump] map[pump.colour:["blue" "red"] pump.enabled:[true false]]
## 2030.1.2
### Changes
- Pumps run by default.
- Honour ` + "`pump.seconds`.\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFolderReadsAsItsPackageDoes(t *testing.T) {
	want, _ := ReadPackage(bytes.NewReader(pack(t, inventedPackage())))
	for name, save := range map[string]func(name, text string) (string, string){
		"as it is": func(name, text string) (string, string) { return name, text },
		"above it": func(name, text string) (string, string) { return "package/" + name, text },
		"other hashes": func(name, text string) (string, string) {
			return strings.ReplaceAll(name, "B2", "Z9"), strings.ReplaceAll(text, "B2", "Z9")
		},
		"a BOM and CRLF": func(name, text string) (string, string) {
			return name, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		},
	} {
		folder := fstest.MapFS{}
		for file, text := range inventedPackage() {
			file, text = save(file, text)
			folder[file] = &fstest.MapFile{Data: []byte(text)}
		}
		got, err := ReadFolder(folder)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestKeysOfSmallPackages(t *testing.T) {
	const core, well = "dist/a.js", "dist/extensions/well/index.js"
	const schema = "const OpenClawSchema = z.object({ a: z.object({ image: z.object({ size: z.number() }), images: z.object({ size: z.number() }), waitSeconds: z.number() }) });\n"
	for _, test := range []struct{ name, file, code, want string }{
		{"no schema", core, `const on = (cfg) => cfg.pump?.enabled === true;`, "pump.enabled false"},
		{"a bare guard", core, `const run = (cfg) => { if (!cfg.pump?.enabled) return; };`, "pump.enabled false"},
		{"part of a schema", core, schema + `const n = (cfg) => cfg.a?.size ?? 1;`, "a.size 1"},
		{"a section that is not known", core, `const n = (pumpConfig) => pumpConfig.size ?? 1;`, ""},
		{"a section that the help names", core, `const FIELD_HELP = { "a.pump.size": "" }, n = (pumpConfig) => pumpConfig.size ?? 1;`, "a.pump.size 1"},
		{"one of two sections", core, schema + `const n = (imageConfig) => imageConfig.size ?? 1;`, ""},
		{"a plugin", well, `const n = (api) => api.pluginConfig.depth ?? 1;`, "plugins.entries.well.config.depth 1"},
		{"a channel", well, `const n = (wellCfg) => wellCfg.depth ?? 1;`, "channels.well.depth 1"},
		{"a table of milliseconds", core, schema + `const WAITS_MS = { a: 2e3 }, n = (cfg) => cfg.a?.waitSeconds ?? WAITS_MS.a;`, "a.waitSeconds 2"},
		{"a name that spells an undeclared key", core, `const DEFAULT_A_MODEL_ID = "x", n = (cfg) => cfg.models.a.key.id;`, ""},
		{"a key of one entry alone", core, `const OpenClawSchema = z.object({ hooks: z.record(z.string(), z.object({ enabled: z.boolean() }).passthrough()) });
			const n = (cfg) => cfg.hooks?.bell?.rings ?? 2;`, "hooks.bell.rings 2"},
		{"a log's word for nothing", core, `const n = (cfg) => log(cfg.pump?.label ?? "undefined");`, ""},
		{"a mock", core, `function createPumpMock(cfg) { return cfg.pump?.size ?? 1 }`, ""},
		{"help in words", core, `const A_FIELD_HELP = { "a.enabled": "Runs. Default is off.", "b.enabled": "Enabled by default; see below.", "c.mode": "How (default: slow).",
			"d.mode": 'Defaults to "fast" when no other is set.', "e.mode": 'Defaults to "fast" when it rains.' };`, `a.enabled false; b.enabled true; c.mode "slow"; d.mode "fast"`},
	} {
		d, err := ReadPackage(bytes.NewReader(pack(t, map[string]string{test.file: test.code})))
		var found []string
		for _, value := range d.Values {
			if value.Key != "" {
				found = append(found, value.Key+" "+string(value.Value))
			}
		}
		if got := strings.Join(found, "; "); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestAProviderIsNotTakenForSwitchedOff(t *testing.T) {
	files := inventedPackage()
	for id, call := range map[string]string{"voice": "registerSpeechProvider", "rake": "registerTool"} {
		files["dist/extensions/"+id+"/"+manifestName] = fmt.Sprintf(`{"id": %q}`, id)
		files["dist/extensions/"+id+"/index.js"] = "var entry = { register(api) { api." + call + "(thing); } };\n"
	}
	d, err := ReadPackage(bytes.NewReader(pack(t, files)))
	found := strings.Join(describe(d.Values), "\n")
	if err != nil || strings.Contains(found, "voice.enabled") || !strings.Contains(found, "rake.enabled false") {
		t.Errorf("got %v and:\n%s", err, found)
	}
}

func TestABadPackageGivesItsCauseAndNoFacts(t *testing.T) {
	with := func(name, text string) []byte {
		files := inventedPackage()
		files[name] = text
		return pack(t, files)
	}
	// claiming has only a header, so a refusal cannot wait for the contents.
	claiming := func(name string, size int64) []byte {
		var packed bytes.Buffer
		zipped := gzip.NewWriter(&packed)
		if err := tar.NewWriter(zipped).WriteHeader(&tar.Header{Name: name, Size: size}); err != nil {
			t.Fatal(err)
		}
		zipped.Close()
		return packed.Bytes()
	}
	whole := pack(t, inventedPackage())
	corrupt := slices.Clone(whole)
	corrupt[len(corrupt)-6]++
	for want, archive := range map[string][]byte{
		"not a gzipped package":             []byte("<html>Not found</html>"),
		"truncated":                         whole[:len(whole)/2],
		"the package is truncated":          whole[:len(whole)-3],
		"checksum":                          corrupt,
		"limit of 2 GB":                     claiming("package/movie.mp4", 3<<30),
		"limit of 16 MB":                    claiming("package/dist/a.js", 17<<20),
		`"dist/a.js": line 2`:               with("dist/a.js", "const A = 1;\nfunction cut(cfg) {"),
		`"dist/a.js": line 3`:               with("dist/a.js", "function idle() {\n\twait();\n\tconst = 1;\n}\n"),
		`parse "package.json"`:              with("package.json", "{"),
		`extensions/x/openclaw.plugin.json`: with("dist/extensions/x/"+manifestName, "[]"),
		"no JavaScript under dist":          pack(t, map[string]string{"src/a.ts": "export const A: number = 1"}),
	} {
		if d, err := ReadPackage(bytes.NewReader(archive)); err == nil || !strings.Contains(err.Error(), want) || d.Values != nil {
			t.Errorf("got %d values and %v; want an error with %q", len(d.Values), err, want)
		}
	}
}

func TestAKeyThatOnlyTheCodeKnowsIsNoted(t *testing.T) {
	many := strings.Builder{}
	for i := range fewKeys {
		fmt.Fprintf(&many, "k%d: number(), ", i)
	}
	d := readExtended(t, many.String()+"tank: object({ size: number() })", map[string]string{"dist/tank.js": "const drain = (cfg) => cfg.tank?.drain?.seconds ?? 3;"})
	if !slices.Equal(d.Undeclared, []string{"tank.drain"}) {
		t.Errorf("got %q", d.Undeclared)
	}
}

func TestADefaultOfOnePartIsNotTheKeys(t *testing.T) {
	d := readExtended(t, "tank: object({ size: number(), age: number() })", map[string]string{
		"docs/gateway/tank.md": "`tank.size` defaults to `4`.\n\nIf `tank.age` is unset, the Acme driver defaults to `2`.",
	})
	wantValues(t, d, "tank", "manual tank.size 4 docs/gateway/tank.md")
}
