package watch

import (
	"errors"
	"io/fs"
	"testing"
)

func one(file, text string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if path != file {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
}

const typeScript = `import type { Mode } from "./mode.js";
/*
export const MODE = "commented out";
*/
const QUOTE = /['"]/g;
type Limits = { size: number };
export const MODE: Mode | undefined = "auto";
const BASE = 60
export const TIMEOUT_MS = BASE * 1_000 // no semicolon
export const LIMITS: Readonly<Record<string, Array<number>>> = {
  sizes: [1, 2] as number[],
  depth: 3,
} as const satisfies Record<string, unknown>;
export const SCALED = BASE as number * 2;
export const TOOLS = new Set<string>(["read", "write"]);
export const HOME = findHome<string>();
export function show(a: number): string {
  const INNER = 1;
  return <p>it's {a}</p>;
}
export const LAST = true;
`

func TestValues(t *testing.T) {
	for _, c := range []struct {
		file, text, value string
		want              string
		line              int
	}{
		{"a.js", "const A = 2e4;\nexport const B = {on: !0, n: A};", "B.n", "20000", 2},
		{"a.js", "const A = 1;", "B", "a.js does not have it", 0},
		{"a.js", "const A = = {", "A", "a.js does not parse", 0},
		{"a.ts", typeScript, "MODE", `"auto"`, 7},
		{"a.ts", typeScript, "TIMEOUT_MS", "60000", 9},
		{"a.ts", typeScript, "LIMITS.sizes", "[1,2]", 10},
		{"a.ts", typeScript, "SCALED", "120", 14},
		{"a.ts", typeScript, "TOOLS", `["read","write"]`, 15},
		{"a.ts", typeScript, "HOME", "a.ts computes it", 0},
		{"a.ts", typeScript, "INNER", "a.ts does not have it", 0},
		{"a.tsx", typeScript, "LAST", "true", 21},
		{"a.py", "X = 1\nclass C:\n    d: dict = {'k': X * 5}", "C.d.k", "5", 3},
		{"a.py", "X = os.getenv('X')", "X", "a.py computes it", 0},
		{"a.py", "X = (", "X", "a.py does not parse", 0},
		{"a.json", "\ufeff{\"a\": {\"b.c\": [null, 2]}}\r\n", "a.b.c[1]", "2", 0},
		{"a.json", `{"a": null}`, "a", "null", 0},
		{"a.json", `{"a": null}`, "a.b", "a.json does not have it", 0},
		{"a.json", "", "a", "a.json does not parse", 0},
		{"a.yml", "ports:\n  80: {open: true}", "ports.80.open", "true", 0},
		{"a.yaml.example", "a: [x]", "a", `["x"]`, 0},
		{"a.toml", "[server]\nport = 8080", "server.port", "8080", 0},
	} {
		found, err := Read(one(c.file, c.text), []Watch{{c.file, c.value, "key"}})
		if err != nil || len(found.Values)+len(found.Gaps) != 1 {
			t.Fatalf("%s in %s: %+v, %v", c.value, c.file, found, err)
		}
		var got string
		var line int
		if len(found.Gaps) > 0 {
			got = found.Gaps[0].Reason
		} else {
			got, line = string(found.Values[0].Value), found.Values[0].Line
		}
		if got != c.want || line != c.line {
			t.Errorf("%s in %s: got %s at line %d, want %s at line %d", c.value, c.file, got, line, c.want, c.line)
		}
	}
}

func TestMissingFiles(t *testing.T) {
	watches := []Watch{{"a.json", "a", "a"}, {"b.json", "b", "b"}}
	found, err := Read(one("a.json", `{"a": 1}`), watches)
	if err != nil || len(found.Values) != 1 || len(found.Gaps) != 1 || found.Gaps[0].Subject != "b" {
		t.Errorf("one file missing: %+v, %v", found, err)
	}
	if _, err := Read(one("c.json", ""), watches); !errors.Is(err, ErrNoFiles) {
		t.Errorf("all files missing: %v", err)
	}
	down := errors.New("down")
	if _, err := Read(func(string) ([]byte, error) { return nil, down }, watches); !errors.Is(err, down) {
		t.Errorf("a failure to read became %v", err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add(typeScript, "LIMITS.depth")
	f.Fuzz(func(t *testing.T, text, name string) {
		if value, _, err := inScript([]byte(text), name); err == nil && len(value) == 0 {
			t.Error("neither a value nor an error")
		}
	})
}
