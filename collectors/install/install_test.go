package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"observe/internal/profile"
)

// machine makes a home folder with these files, and with only its bin on PATH.
func machine(t *testing.T, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", filepath.Join(home, "bin"))
	for _, name := range []string{"OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE", "HERMES_HOME"} {
		t.Setenv(name, "")
	}
	return home
}

func TestFindReadsTheKeysThatAreSet(t *testing.T) {
	cases := map[string]struct {
		profile *profile.Profile
		files   map[string]string
		want    []string
	}{
		"JSON5 with a BOM and CRLF": {profile.OpenClaw, map[string]string{
			".openclaw/openclaw.json": "\ufeff// mine\r\n{tools: {exec: {ask: 'always',}, empty: {}},\r\n}\r\n",
		}, []string{"tools.exec.ask"}},
		"includes, merged under their siblings": {profile.OpenClaw, map[string]string{
			".openclaw/openclaw.json":  `{cron: {$include: ["./parts/a.json5", "parts/b.json5"], own: 1}}`,
			".openclaw/parts/a.json5":  `{triggers: {enabled: false}}`,
			".openclaw/parts/b.json5":  `{triggers: {$include: "비밀.json5"}}`,
			".openclaw/parts/비밀.json5": `{limit: 3}`,
		}, []string{"cron.own", "cron.triggers.enabled", "cron.triggers.limit"}},
		"YAML with a repeated key and a number as a key": {profile.Hermes, map[string]string{
			".hermes/config.yaml": "display:\r\n  old: 1\r\n\r\ndisplay:\r\n  streaming: no\r\nchats:\r\n  42: x\r\n",
		}, []string{"chats.42", "display.streaming"}},
		"an emptied section": {profile.Hermes, map[string]string{".hermes/config.yaml": "display:\n  # streaming: no\n"}, []string{"display."}},
		"an empty file":      {profile.Hermes, map[string]string{".hermes/config.yaml": "# nothing yet\n"}, nil},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			machine(t, c.files)
			found := Find(c.profile, "", "")
			if diff := cmp.Diff(c.want, found.SetKeys); diff != "" || !found.SettingsRead {
				t.Errorf("problem %q, keys:\n%s", found.Problem, diff)
			}
		})
	}
}

func TestProblemsNameTheCauseAndQuoteNothing(t *testing.T) {
	cases := map[string]struct{ file, text, want string }{
		"JSON5":   {"s.json", "{\n token: hunter2 }", "s.json is not valid JSON5 at line 2"},
		"YAML":    {"s.yaml", "a: 1\ntoken: hunter2: x\n", "s.yaml is not valid YAML at line 2"},
		"large":   {"s.json", strings.Repeat(" ", 9<<20), "s.json: it is larger than 8 MB"},
		"deep":    {"s.json", strings.Repeat("{a:", 30_000), "more than 20000 tables and lists"},
		"circle":  {"s.json", `{$include: "s.json"}`, "includes itself"},
		"include": {"s.json", `{$include: "gone.json"}`, "s.json includes gone.json, which does not exist"},
		"missing": {"other.json", "", "no such file"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			home := machine(t, map[string]string{c.file: c.text})
			found := Find(profile.OpenClaw, "", filepath.Join(home, "s"+filepath.Ext(c.file)))
			if found.SettingsRead || !strings.Contains(found.Problem, c.want) || strings.Contains(found.Problem, "hunter2") || strings.Contains(found.Problem, home) {
				t.Errorf("got %+v, want a problem with %q", found, c.want)
			}
		})
	}
}

func TestNoSettingsIsNoProblem(t *testing.T) {
	machine(t, nil)
	if found := Find(profile.OpenClaw, "", ""); found.SettingsRead || found.Problem != "" || found.Version != "" {
		t.Errorf("got %+v", found)
	}
}

func TestVersion(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs here are Unix scripts")
	}
	cases := map[string]struct {
		profile *profile.Profile
		files   map[string]string
		want    string
	}{
		"a global npm package": {profile.OpenClaw, map[string]string{
			"bin/openclaw": "", "package.json": `{"name": "mine", "version": "1.0.0"}`,
			"lib/node_modules/openclaw/package.json": `{"name": "openclaw", "version": "2026.7.1-2"}`,
		}, "2026.7.1-2"},
		"a checkout with a date": {profile.Hermes, map[string]string{
			".hermes/hermes-agent/hermes_cli/__init__.py": "__version__ = \"0.18.2\"\n__release_date__ = \"2026.7.7.2\"\n",
			".hermes/hermes-agent/install-stamp.json":     `{"baseVersion": "0.0.0"}`,
		}, "2026.7.7.2"},
		"a stamped checkout": {profile.Hermes, map[string]string{
			"bin/hermes": "", "lib/hermes-agent/install-stamp.json": "\ufeff" + `{"baseVersion": "0.22.1"}`,
		}, "0.22.1"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			machine(t, c.files)
			if got := Version(c.profile); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheEnvironmentMovesTheSettings(t *testing.T) {
	home := machine(t, nil)
	t.Setenv("OPENCLAW_PROFILE", "work")
	if got, want := SettingsPath(profile.OpenClaw), filepath.Join(home, ".openclaw-work", "openclaw.json"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	t.Setenv("OPENCLAW_CONFIG_PATH", "~/elsewhere.json")
	if got, want := SettingsPath(profile.OpenClaw), filepath.Join(home, "elsewhere.json"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
