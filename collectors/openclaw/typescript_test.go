package openclaw

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func withMill(source string) map[string]string {
	files := inventedPackage()
	files["extensions/mill/"+manifestName] = `{"id": "mill", "configSchema": {"properties": {"grind": {"type": "boolean"}, "turns": {"type": "integer"}}}}`
	files["extensions/mill/index.ts"] = source
	files["extensions/mill/src/turns.ts"] = "export const USUAL_TURNS: number = 1_000 as const;\n"
	files["extensions/mill/index.test.ts"] = "const grind = (api) => api.pluginConfig.grind === true;\n"
	return files
}

const inventedMill = `import type { Api } from "openclaw/plugin-sdk";
import { USUAL_TURNS } from "./src/turns.js";
interface Mill { grind?: boolean; turns?: number }
export function register<T extends Api>(api: T): Mill {
	const own = api.pluginConfig as Mill | undefined;
	return { grind: own?.grind !== false, turns: own!.turns ?? USUAL_TURNS };
}`

func TestAPluginInTypeScript(t *testing.T) {
	built := withMill("not TypeScript (")
	built["dist/extensions/mill/index.js"] = "export function register(api) { return api.pluginConfig.turns ?? 5 }"
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"as it ships": {withMill(inventedMill), []string{
			"comparison plugins.entries.mill.config.grind true extensions/mill/index.ts",
			"fallback plugins.entries.mill.config.turns 1000 extensions/mill/src/turns.ts USUAL_TURNS",
		}},
		"with a decorator": {withMill("export class Mill { @logged turns(api) { return api.pluginConfig.turns ?? 7 } }"), []string{
			"fallback plugins.entries.mill.config.turns 7 extensions/mill/index.ts",
		}},
		"built": {built, []string{"fallback plugins.entries.mill.config.turns 5 extensions/mill/index.ts"}},
	} {
		d, err := ReadPackage(bytes.NewReader(pack(t, test.files)))
		got := slices.DeleteFunc(describe(d.Values), func(line string) bool { return !strings.Contains(line, "mill.config") })
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestTypeScriptThatCannotBeRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		`parse "extensions/mill/index.ts"`: withMill("const a: = 1"),
		"limit of 128 KB":                  withMill(strings.Repeat(" ", maxTypeScript+1)),
		"end of file":                      withMill(strings.Repeat("(", maxTypeScript)),
		"no JavaScript under dist":         {"package.json": "{}", "extensions/mill/index.ts": inventedMill},
	} {
		if _, err := ReadPackage(bytes.NewReader(pack(t, files))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
