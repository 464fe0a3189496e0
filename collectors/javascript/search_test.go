package javascript

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"observe/collectors/keytree"
)

// inventedSchema is the config of an invented program.
const inventedSchema = `const Schema = z.object({ pump: object({
	on: boolean().optional(), seconds: number().int(), label: string(), bins: array(string()),
	mode: union([literal("slow"), literal("fast")]),
	valve: object({ open: boolean(), limit: number() }).strict(),
	tanks: record(string(), object({ size: number() })),
}) });`

// readings returns what the code in a file says of the invented config, as "key=value form".
func readings(source string) (found []string, err error) {
	m, err := new(Splitter).Module("dist/a.js", "src/schema.ts", []byte(inventedSchema+"\n"+source), false)
	if err != nil {
		return nil, err
	}
	p, root := NewProgram([]*Module{m}), &keytree.Key{}
	schema, _ := p.Value(m.Declarations[0]).Decoded()
	root.Declare(schema, "")
	p.StartSearch(m.Declarations, Hints{IDs: []string{"left"}, Sections: func(name string, _ *Declaration) []*keytree.Key {
		if name == "cfg" {
			return []*keytree.Key{root}
		}
		return nil
	}})
	for _, r := range p.Defaults(m.Declarations).Readings {
		value, _ := json.Marshal(r.Value)
		found = append(found, fmt.Sprintf("%s=%s %s", strings.TrimPrefix(r.Key.Path, "pump."), value, r.Form))
	}
	slices.Sort(found)
	return slices.Compact(found), p.Err()
}

// defaultCases are bodies of a function of cfg, with what they say of the keys.
func defaultCases() []struct{ name, body, want string } {
	return []struct{ name, body, want string }{
		{"nullish", `return cfg.pump?.seconds ?? 30`, `seconds=30 fallback`},
		{"or", `return cfg.pump?.label?.trim() || "main"`, `label="main" fallback`},
		{"overrides are absent", `return opts.seconds ?? cfg.pump?.seconds ?? opts.other ?? 30`, `seconds=30 fallback; seconds=null computed`},
		{"alias", `const { valve } = cfg.pump ?? {}; return valve?.limit ?? LIMITS.valve`, `valve.limit=7 fallback`},
		{"destructuring", `const { seconds = 5 } = cfg.pump ?? {}`, `seconds=5 fallback`},
		{"typeof", `const raw = cfg.pump?.seconds; return typeof raw === "number" ? Math.floor(raw) : 9`, `seconds=9 fallback`},
		{"early return", `const raw = cfg.pump?.seconds; if (Number.isFinite(raw) && raw > 0) return raw; return 9`, `seconds=9 fallback`},
		{"unset first", `const raw = cfg.pump?.seconds; if (raw === void 0) return 9; return parse(raw) ?? 1`, `seconds=9 fallback`},
		{"after another guard", `if (!cfg.pump?.valve) return 0; const s = cfg.pump.seconds; if (s > 0) return s; return 9`, `seconds=9 fallback`},
		{"helper", `return orElse(cfg.pump?.seconds, 12)`, `seconds=12 fallback`},
		{"helper by name", `return orElse(asRecord(cfg.pump)["seconds"], 12)`, `seconds=12 fallback`},
		{"zero under a floor", `return [Math.max(cfg.pump?.seconds ?? 0, 180), Math.max(0, cfg.pump?.valve?.limit ?? 0)]`, `valve.limit=0 fallback`},
		{"coercion", `return parseInteger(cfg.pump?.seconds) ?? 4`, `seconds=4 fallback`},
		{"unread helper", `return tidy(cfg.pump?.bins, DEFAULT_BINS)`, `bins=["a"] fallback`},
		{"unread resolver", `return resolveInteger(cfg.pump?.seconds, 7)`, `seconds=7 fallback`},
		{"null by name", `return cfg.pump?.seconds ?? DEFAULT_LIMIT`, `seconds=null fallback`},
		{"unit", `const s = cfg.pump?.seconds; return typeof s === "number" ? s * 1e3 : 9e4`, `seconds=90 fallback`},
		{"choices", `const m = cfg.pump?.mode; if (m === "fast") return "fast"; return "slow"`, `mode="slow" fallback`},
		{"spellings", `return modeOf(cfg.pump?.mode) ?? defaultMode(opts.channel)`, `mode="slow" fallback`},
		{"usual case", `const s = cfg.pump?.seconds; if (s) return s; if (!profile) return DEFAULT_SECONDS; return hash(profile)`, `seconds=11 fallback`},
		{"switch", `switch (cfg.pump?.mode) { case "slow": return "slow"; default: return "fast" }`, `mode="fast" fallback`},
		{"reassigned", `let s = 3; if (cfg.pump?.seconds) s = cfg.pump.seconds; return s`, `seconds=3 fallback`},
		{"field reassigned", `const out = { limit: 3 }; const v = cfg.pump?.valve; if (v?.limit) out.limit = v.limit`, `valve.limit=3 fallback`},
		{"filled in", `const pump = { ...cfg.pump }; if (pump.seconds === void 0) pump.seconds = 8`, `seconds=8 fallback`},
		{"spread", `return { limit: 2, other: 1, ...cfg.pump?.valve }`, `valve.limit=2 fallback`},
		{"first that is set", `for (const v of [opts.s, cfg.pump?.seconds]) { if (v === void 0) continue; return v } return 6`, `seconds=6 fallback`},
		{"map entry", `return cfg.pump?.tanks?.[id]?.size ?? 1`, `tanks.*.size=1 fallback`},
		{"named entry", `return cfg.pump?.tanks?.left?.size ?? 1`, `tanks.left.size=1 fallback`},
		{"closure", `return () => cfg.pump?.seconds ?? 2`, `seconds=2 fallback`},
		{"is true", `return cfg.pump?.on === true`, `on=false comparison`},
		{"is not false", `return cfg.pump?.on !== false`, `on=true comparison`},
		{"guard", `if (cfg.pump?.on === false) return`, `on=true guard`},
		{"bare guard", `if (!cfg.pump?.on) return`, `on=false guard`},
		{"true or unset", `const on = cfg.pump?.on; return on === true || on === void 0`, `on=false comparison; on=true fallback`},
		{"computed", `return cfg.pump?.seconds ?? cpus()`, `seconds=null computed`},

		{"an override with a default", `const usual = opts.seconds ?? 8; return cfg.pump?.seconds ?? usual`, `seconds=8 fallback`},
		{"a range", `return cfg.pump?.seconds ?? Math.min(9, Math.max(2, cpus()))`, `seconds="2..9" conditional`},
		{"a condition", `return cfg.pump?.label ?? (opts.local ? "near" : "far")`, `label=["near","far"] conditional`},
		{"a table by id", `return sizeOf({ all: cfg, tank: "left" })`, `tanks.left.size=4 fallback`},
		{"absent section", `if (cfg.pump === void 0 && opts.old === void 0) return "fast"; return modeOr(cfg.pump, "slow")`, `mode="fast" fallback`},
		{"absent key", `return cfg.pump?.tanks?.left?.size === void 0 ? 6 : sizeOf({ all: cfg, tank: "left" })`, `tanks.left.size=6 fallback`},
		{"a former spelling", `const p = cfg.pump; const m = p && typeof p === "object" ? modeOf(p.mode ?? p.speed) : void 0; if (m) return m; return "slow"`, `mode="slow" fallback`},
		{"a floor", `return cfg.pump?.seconds ?? Math.max(MIN_SECONDS, cpus())`, `seconds="3.." conditional`},
		{"the choice that is never asked for", `return cfg.pump?.mode === "fast" ? 1 : 2`, `mode="slow" guard`},
		{"a getter of the config", `const now = loadConfig(); return now.pump?.seconds ?? 5`, `seconds=5 fallback`},
		{"the host's resolver", `return host.tanks.resolveSize(cfg, "left")`, `tanks.*.size=2 fallback; tanks.left.size=2 fallback`},
		{"a copy of a section", `const v = Object.fromEntries(Object.entries(cfg.pump?.valve ?? {})); return v.limit ?? 6`, `valve.limit=6 fallback`},
		{"started if set", `const v = cfg.pump?.valve; return v ? createValve(v) : void 0`, `valve=false section`},
		{"a field that is left out", `const s = cfg.pump?.seconds; const { wait = 4 } = { ...s != null && { wait: s } }`, `seconds=4 fallback`},
		{"a field that overrides", `const s = cfg.pump?.seconds; return { wait: 6, ...s ? { wait: s } : {} }`, `seconds=6 fallback`},
		{"a table of a section's keys", `return cfg.pump?.valve?.[opts.name] ?? VALVE[opts.name]`, `valve.limit=8 fallback; valve.open=true fallback`},
		{"a helper that chooses", `return cfg.pump?.seconds ?? secondsFor(opts.size)`, `seconds=[9,3] conditional`},
		{"a duration", `const l = cfg.pump?.label; if (l) return parseDuration(l); return KEEP_MS`, `label=5000 fallback`},
		{"a helper that picks through another", `return isOn(cfg, "on")`, `on=false comparison`},
		{"a mode with its default beside it", `return resolveLevel({ value: cfg.pump?.mode, defaultLevel: "slow" })`, `mode="slow" fallback`},
		{"the environment comes second", `return cfg.pump?.seconds ?? process.env.SECONDS ?? readEnvInt("WAIT") ?? 4`, `seconds=4 fallback`},
		{"always started", `return createValve(cfg.pump?.valve ?? {})`, `valve=true section`},

		{"every choice is asked for", `const m = cfg.pump?.mode; return [m === "fast", m === "slow"]`, ``},
		{"one function asks for both choices", `return [cfg.pump?.mode === "fast", isEither(cfg.pump)]`, `mode="slow" guard`},
		{"a table by another name", `return cfg.pump?.valve?.[opts.name] ?? VALVE[opts.other]`, ``},
		{"a field that is left out of another object", `const s = cfg.pump?.seconds; return { wait: 6, ...{ inner: s ? { wait: s } : {} } }`, ``},
		{"not config", `return response.pump.on === true`, ``},
		{"a radix", `return parseInt(cfg.pump?.seconds, 10)`, ``},
		{"not a key", `return cfg.pump?.nothing ?? 1`, ``},
		{"wrong type", `return cfg.pump?.seconds ?? "unset"`, ``},
		{"not a choice", `return cfg.pump?.mode ?? "(default)"`, ``},
		{"length", `return cfg.pump?.bins?.length ?? 0`, ``},
		{"only when set", `const on = cfg.pump?.on; if (on !== void 0) return on === true; throw 1`, ``},
		{"two modes", `const m = cfg.pump?.mode; if (m) return m; if (local) return "fast"; return "slow"`, `mode=["fast","slow"] conditional`},
		{"text made from a key", `const l = cfg.pump?.label; if (!l) return "none"; return hash(l)`, ``},
	}
}

func TestDefaults(t *testing.T) {
	const resolver = `function resolveSize(cfg, id) { return cfg.pump?.tanks?.[id]?.size ?? 2 }`
	const helpers = `
		const LIMITS = { valve: 7 }, DEFAULT_BINS = ["a"], DEFAULT_SECONDS = 11, DEFAULT_LIMIT = null, MIN_SECONDS = 3, KEEP_MS = 5e3;
		const VALVE = { open: true, limit: 8 };
		function flagOf(cfg, name) { return cfg.pump?.[name] }
		function isOn(cfg, name) { return flagOf(cfg, name) === true }
		function secondsFor(size) { if (size > 5) return 9; return 3 }
		function isEither(pump) { return pump?.mode === "fast" || pump?.mode === "slow" }
		function modeOf(raw) { if (!raw) return; if (raw === "quick" || raw === "fast") return "fast" }
		function defaultMode(channel) { return "slow" }
		const SIZES = new Map([["left", 4]]);
		function sizeOf(params) { const id = normalizeId(params.tank); return params.all.pump?.tanks?.[id]?.size ?? SIZES.get(id) }
		function modeOr(pump, usual) { return modeOf(pump?.mode) ?? usual }
		function orElse(value, fallback) { return typeof value === "number" ? value : fallback }
		function asRecord(value) { return value && typeof value === "object" ? value : {} }`
	for _, test := range defaultCases() {
		source := helpers
		if strings.Contains(test.body, "resolveSize") { // it is a reader by itself too
			source += resolver
		}
		found, err := readings(source + "\nfunction read(cfg, opts) { " + test.body + " }")
		if got := strings.Join(found, "; "); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestNullIsADefaultOnlyInTheKeysOwnResolver(t *testing.T) {
	const body = "(cfg) { const s = cfg.pump?.seconds; if (!s) return null; return s }"
	for name, want := range map[string]string{"resolveSeconds": "seconds=null fallback", "resolveSecondsMs": "seconds=null fallback", "lookUp": ""} {
		if found, _ := readings("function " + name + body); strings.Join(found, "") != want {
			t.Errorf("%s: got %q, want %q", name, found, want)
		}
	}
}

func TestBeingUnsetCanBeAModeOfItsOwn(t *testing.T) {
	for name, want := range map[string]string{"resolvePumpMode": `mode=["either"] conditional`, "describePump": ""} {
		if found, _ := readings("function " + name + `(cfg) { return cfg.pump?.mode ?? "either" }`); strings.Join(found, "") != want {
			t.Errorf("%s: got %q, want %q", name, found, want)
		}
	}
}

func TestAFunctionThatDoesNotParseIsAnErrorOnceItIsNeeded(t *testing.T) {
	if _, err := readings("function read(cfg) {\n\treturn cfg.pump ?? ;\n}\n"); err == nil || !strings.Contains(err.Error(), "in read") {
		t.Errorf("got %v", err)
	}
}

func TestAFunctionWithABracketMissingIsAnErrorThoughItIsNotNeeded(t *testing.T) {
	if _, err := readings("function idle() {\n\twait(1;\n}\n"); err == nil {
		t.Error("got no error")
	}
}

func FuzzDefaults(f *testing.F) {
	for _, test := range defaultCases() {
		f.Add("function read(cfg, opts) {\n\t" + test.body + "\n}\n")
	}
	f.Fuzz(func(t *testing.T, source string) {
		first, _ := readings(source)
		if second, _ := readings(source); !slices.Equal(first, second) {
			t.Errorf("read as %q, then as %q", first, second)
		}
	})
}
