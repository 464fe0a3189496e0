package openclaw

import (
	"fmt"
	"slices"
	"testing"

	"observe/internal/fact"
)

func TestAChannelHasTheDefaultThatTheCoreGivesTheOthers(t *testing.T) {
	const channel = "object({ queue: object({ size: number(), pause: number(), tries: number() }) })"
	d := readExtended(t, "channels: object({ post: "+channel+", wire: "+channel+", flag: "+channel+", absent: "+channel+" })", map[string]string{
		"dist/queue.js": `export function sizeOf(entry) { return entry?.queue?.size ?? 7 }
			export function pauseOf(entry, usual = 2) { return entry?.queue?.pause ?? usual }
			export function triesOf(entry) { return entry?.queue?.tries ?? 4 }`,
		"dist/extensions/post/index.js": `import { sizeOf, pauseOf, triesOf } from "../../queue.js";
			function send(cfg) { return [sizeOf(cfg.channels.post), pauseOf(cfg.channels.post), triesOf(cfg.channels.post)] }`,
		"dist/extensions/wire/index.js": `import { sizeOf, pauseOf } from "../../queue.js";
			function tap(cfg) { return [sizeOf(cfg.channels.wire), pauseOf(cfg.channels.wire, 9)] }`,
		"dist/extensions/flag/index.js": `function wave(cfg) { return cfg }`,
	})
	wantValues(t, d, "by_name", "by_name channels.flag.queue.size 7 src/queue.ts")
}

func TestAKeyIsFoundByTheNameOfItsResolver(t *testing.T) {
	d := readExtended(t, "tank: object({ spareLitres: number(), rinseSeconds: number() }), taps: record(string(), object({ drip: object({ maxDrops: number() }) }))", map[string]string{
		"dist/tank.js": `function resolveTankSpareLitres(value) { return typeof value === "number" ? value : 30 }
			function resolveHoseRinseSeconds(value) { return value ?? 5 }
			function limitDrip(tap) { return tap.drip?.maxDrops ?? 12 }`,
	})
	wantValues(t, d, "tank.", "by_name tank.spareLitres 30 src/tank.ts", "by_name taps.*.drip.maxDrops 12 src/tank.ts")
}

func TestKeysThatAreTriedInTurnOrMergedShareTheirDefault(t *testing.T) {
	d := readExtended(t, "tank: object({ burstMs: number(), pauseMs: number(), roots: array(string()), moreRoots: array(string()) })", map[string]string{
		"dist/tank.js": `const DEFAULT_PLACES = ["/cellar"];
			function resolvePauseMs(cfg) { for (const ms of [cfg.tank?.burstMs, cfg.tank?.pauseMs]) if (ms !== void 0) return ms; return 40 }
			function places(cfg) { return mergeLists(cfg.tank?.moreRoots, cfg.tank?.roots, DEFAULT_PLACES) }`,
	})
	wantValues(t, d, " tank.", "fallback tank.burstMs 40 src/tank.ts", `fallback tank.moreRoots ["/cellar"] src/tank.ts DEFAULT_PLACES`,
		"fallback tank.pauseMs 40 src/tank.ts", `fallback tank.roots ["/cellar"] src/tank.ts DEFAULT_PLACES`)
}

func TestAConfigIsTheSectionThatItsFunctionIsNamedFor(t *testing.T) {
	d := readExtended(t, "tank: object({ enabled: boolean() })", map[string]string{
		"dist/tank.js": `function startTank(config) { if (config?.enabled !== true) return; fill() }
			function startTankCar(config) { if (config?.enabled === false) return; drive() }`,
	})
	wantValues(t, d, "tank.enabled", "guard tank.enabled false src/tank.ts")
}

// withOtherKeys lists the defaults for which of gives any keys.
func withOtherKeys(d fact.Defaults, of func(fact.Default) []string) (lines []string) {
	for _, v := range d.Values {
		if keys := of(v); keys != nil {
			lines = append(lines, fmt.Sprintf("%s %s %s", v.Key, v.Value, keys))
		}
	}
	return lines
}

func TestTheKeysThatAreTriedNextStandInForADefault(t *testing.T) {
	d := readExtended(t, "tank: object({ hotMs: number(), coldMs: number(), allMs: number() })", map[string]string{
		"dist/tank.js": `function hot(cfg) { return cfg.tank?.hotMs ?? cfg.tank?.allMs ?? 40 }
			function usual(cfg) { return cfg.tank?.coldMs ?? 0 }
			function cold(cfg) { return cfg.tank?.coldMs === void 0 && cfg.tank?.allMs === void 0 ? 7 : usual(cfg) }`,
	})
	got := withOtherKeys(d, func(v fact.Default) []string { return v.Unless })
	if want := []string{"tank.coldMs 7 [tank.allMs]", "tank.hotMs 40 [tank.allMs]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestADefaultKnowsTheKeysThatWouldChangeIt(t *testing.T) {
	d := readExtended(t, "tank: object({ keepMs: number(), pruneMs: number(), size: number(), lean: boolean() })", map[string]string{
		"dist/tank.js": `function prune(cfg) { return cfg.tank?.pruneMs ?? 30 }
			function keep(cfg) { const usual = prune(cfg); return cfg.tank?.keepMs ?? usual }
			function size(cfg) { return cfg.tank?.size ?? (cfg.tank?.lean === true ? 2 : 8) }`,
	})
	got := withOtherKeys(d, func(v fact.Default) []string { return v.DependsOn })
	if want := []string{"tank.keepMs 30 [tank.pruneMs]", "tank.size 8 [tank.lean]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASwitchKnowsThePredicateThatItMakesSayNo(t *testing.T) {
	for line, want := range map[string]string{
		"if (params.cfg.tank?.autoFill === false) { return false }": "shouldFill",
		"if (params.cfg.tank?.autoFill !== false) return true;":     "",
	} {
		d := readExtended(t, "tank: object({ autoFill: boolean() })", map[string]string{
			"dist/tank.js": "function shouldFill(params) { " + line + " return params.low } function shouldDrain(params) { return params.high }",
		})
		i := slices.IndexFunc(d.Values, func(v fact.Default) bool { return v.Key == "tank.autoFill" })
		if i < 0 || d.Values[i].Predicate != want || !slices.Equal(d.Predicates, []string{"shouldDrain", "shouldFill"}) {
			t.Errorf("%s: got %q, %+v", line, d.Predicates, d.Values)
		}
	}
}
