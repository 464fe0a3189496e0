//go:build real

package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"observe/analysis/flip"
	"observe/collectors/npm"
	"observe/fixtures/need"
	"observe/internal/fact"
	"observe/internal/profile"
)

// packageOf returns the path of a real package, from the folder that OBSERVE_TEST_PACKAGES names or else from npm.
func packageOf(t testing.TB, version string) string {
	t.Helper()
	name := filepath.Join(cmp.Or(os.Getenv("OBSERVE_TEST_PACKAGES"), t.TempDir()), "openclaw-"+version+".tgz")
	if _, err := os.Stat(name); err == nil {
		return name
	}
	need.Program(t, "npm")
	download, err := npm.Open(t.Context(), "openclaw", version)
	if err != nil {
		t.Fatal(err)
	}
	defer download.Close()
	packed, err := io.ReadAll(download)
	partial := fmt.Sprintf("%s.%d", name, os.Getpid())
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(partial, packed, 0o644), os.Rename(partial, name)); err != nil {
		t.Fatal(err)
	}
	return name
}

func readFile(t testing.TB, name string) fact.Defaults {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	d, err := ReadPackage(file)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return d
}

// realReleases holds each release once it has been read. The tests that use it do not run in parallel.
var realReleases = map[string]fact.Defaults{}

func realRelease(t *testing.T, version string) fact.Defaults {
	t.Helper()
	if _, read := realReleases[version]; !read {
		d := readFile(t, packageOf(t, version))
		if d.Blind || len(d.Gaps) > 0 {
			t.Errorf("%s fails the reader's check of itself: %v", version, d.Gaps)
		}
		realReleases[version] = d
	}
	return realReleases[version]
}

func compare(old, new fact.Defaults) flip.Difference {
	return flip.Diff(old, new, flip.Context{Vocabulary: profile.OpenClaw.Vocabulary})
}

func compareVersions(t *testing.T, from, to string) flip.Difference {
	t.Helper()
	return compare(realRelease(t, from), realRelease(t, to))
}

// row is a line of a table, by the names of its columns.
type row map[string]string

// rows reads a table with a heading, and leaves out the rows of other projects.
func rows(t *testing.T, name string) []row {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	var found []row
	for _, line := range lines[1:] {
		r, cells := row{}, strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t") {
			r[strings.TrimSuffix(column, "_version")] = cells[i]
		}
		if cmp.Or(r["project"], "openclaw") == "openclaw" {
			found = append(found, r)
		}
	}
	if len(found) == 0 {
		t.Fatalf("%s has no rows", name)
	}
	return found
}

// reported returns what a comparison says of a row's key, of the switch that the key is short for, or of one provider's entry for it.
func (r row) reported(t *testing.T) (flip.Change, bool) {
	t.Helper()
	d := compareVersions(t, r["from"], r["to"])
	for _, c := range slices.Concat(d.Changes, d.NewDefaults) {
		if c.Key == r["key"] || c.Key == r["key"]+".enabled" || c.Key == strings.Replace(r["key"], "*", c.OnlyWith, 1) {
			return c, true
		}
	}
	return flip.Change{}, false
}

// asCell writes a value as the tables do.
func asCell(value json.RawMessage) string {
	return strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(string(value))
}

func TestRealReleases(t *testing.T) {
	t.Run("known flips", knownFlips)
	t.Run("labelled changes", labelledChanges)
	t.Run("traps", traps)
	t.Run("what the installer writes", func(t *testing.T) {
		if c, _ := (row{"from": "2026.3.2", "to": "2026.3.13", "key": "tools.profile"}).reported(t); c.Form != fact.FormTemplate {
			t.Errorf("got %+v", c)
		}
	})
	t.Run("dreaming", func(t *testing.T) {
		for want, versions := range map[string]string{
			"":      "2026.4.2",
			"false": "2026.4.5 2026.6.33 2026.6.34 2026.6.35 2026.7.1 2026.7.2-beta.5 2026.7.35",
			"true":  "2026.7.2-beta.6 2026.8.1 2026.8.2 2026.9.3 2026.9.6",
		} {
			for version := range strings.FieldsSeq(versions) {
				if got, _ := flip.ValueOf(realRelease(t, version), "plugins.entries.memory-core.config.dreaming.enabled"); string(got) != want {
					t.Errorf("%s: got %q, want %q", version, got, want)
				}
			}
		}
	})
	t.Run("ranks", ranks)
	t.Run("keys and coverage", func(t *testing.T) {
		d := compareVersions(t, "2026.7.1", "2026.9.6")
		for _, want := range []flip.Rename{{From: "messages.tts", To: "tts"}, {From: "agents.defaults.memorySearch", To: "memory.search"}} {
			if !slices.Contains(d.Renamed, want) || slices.Contains(d.Removed, want.From) || slices.Contains(d.Added, want.To) {
				t.Errorf("%v is not one rename", want)
			}
		}
		if important := slices.IndexFunc(d.Changes, func(c flip.Change) bool { return !c.Important() }); important < 10 || important > 30 || d.Blind || len(d.Schemas) != 2 {
			t.Errorf("%d important changes, blind %t, schemas %v", important, d.Blind, d.Schemas)
		}
	})
}

func knownFlips(t *testing.T) {
	known := slices.Concat(rows(t, need.Shared(t, "data/flips-known.tsv")), rows(t, need.Shared(t, "data/flips-missed.tsv")))
	for _, r := range known {
		if strings.HasPrefix(r["scored"], "no") {
			continue
		}
		if c, _ := r.reported(t); cmp.Or(asCell(c.Old), "unset") != r["old"] || asCell(c.New) != r["new"] {
			t.Errorf("%v: got %s to %s", r, c.Old, c.New)
		}
	}
}

// labelledChanges keeps the recall on the model-labelled changes from falling. It leaves out those in a plugin's own package.
func labelledChanges(t *testing.T) {
	found := map[string]int{}
	for _, r := range rows(t, "testdata/labels.tsv") {
		if r["package"] != "openclaw" {
			continue
		}
		if _, is := r.reported(t); is {
			found[r["part"]]++
		} else {
			t.Logf("missed %s between %s and %s", r["key"], r["from"], r["to"])
		}
	}
	for part, least := range map[string]int{"tuned": 210, "held_out": 18} {
		if found[part] < least {
			t.Errorf("found %d of the %s changes, and it used to be %d", found[part], part, least)
		}
	}
}

func ranks(t *testing.T) {
	for _, want := range []struct {
		from, to, key string
		rank          int
		direction     flip.Direction
	}{
		{"2026.7.1", "2026.9.6", "tools.toolSearch.mode", 3, ""},
		{"2026.7.1", "2026.9.6", "gateway.terminal.enabled", 1, flip.Loosens},
		{"2026.7.1", "2026.9.6", "nodeHost.autoUpdate.enabled", 1, flip.Loosens},
		{"2026.7.1", "2026.9.6", "gateway.nodes.pairing.autoApproveLocal", 3, ""},
		{"2026.3.13", "2026.4.2", "agents.defaults.timeoutSeconds", 2, ""},
		{"2026.4.5", "2026.4.14", "browser.ssrfPolicy.dangerouslyAllowPrivateNetwork", 2, flip.Tightens},
		{"2026.4.26", "2026.4.27", "messages.groupChat.visibleReplies", 2, ""},
	} {
		c, _ := row{"from": want.from, "to": want.to, "key": want.key}.reported(t)
		if c.Rank != want.rank || c.Direction != want.direction || c.Needs != "" {
			t.Errorf("%v: got rank %d, direction %q, needs %q", want, c.Rank, c.Direction, c.Needs)
		}
	}
}

// traps checks those that lie in the code. The order of releases is not Diff's to decide.
func traps(t *testing.T) {
	for _, r := range rows(t, need.Shared(t, "data/flips-traps.tsv")) {
		kind, subject, from, to := r["kind"], r["subject"], r["from"], r["to"]
		if slices.Contains([]string{"maintenance line", "version order", "backport", "changelog wording"}, kind) || from == "-" {
			continue
		}
		d := compareVersions(t, from, to)
		words := strings.FieldsFunc(subject, func(r rune) bool { return r == ' ' || r == ',' })
		for _, c := range slices.Concat(d.Changes, d.NewDefaults) {
			named := slices.ContainsFunc(words, func(word string) bool {
				return c.Key == word || strings.HasSuffix(c.Key, "."+word) || c.Key == "plugins.entries."+word+".enabled"
			})
			// A constant without a key did change in these; it must not be taken for a key's default.
			internal := c.NoKey && (kind == "shadow constant" || strings.Contains(r["expected"], "internal tier"))
			if named && !internal || strings.HasSuffix(c.Key, "minUniqueQueries") {
				t.Errorf("%s → %s, %s: reported %s %s → %s", from, to, kind, c.Key, c.Old, c.New)
			}
		}
		if kind == "unbundled plugin" && (d.Blind || slices.ContainsFunc(d.Changes, flip.Change.Important)) {
			t.Errorf("%s → %s: blind %t, changes %v", from, to, d.Blind, d.Changes)
		}
	}
}

// BenchmarkReadPackage reports how many times longer the largest package takes to read than to unpack with tar.
func BenchmarkReadPackage(b *testing.B) {
	name, tar := packageOf(b, "2026.9.6"), need.Program(b, "tar")
	var unpacking time.Duration
	for b.Loop() {
		readFile(b, name)
		b.StopTimer()
		start := time.Now()
		unpack := exec.Command(tar, "-xzOf", name)
		if err := unpack.Run(); err != nil {
			b.Fatal(err)
		}
		unpacking += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(unpacking), "x-tar")
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		var kilobytes float64
		if _, err := fmt.Sscan(peak, &kilobytes); err == nil {
			b.ReportMetric(kilobytes/1024, "peak-MB")
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	old, new := readFile(b, packageOf(b, "2026.7.1")), readFile(b, packageOf(b, "2026.9.6"))
	for b.Loop() {
		flip.Diff(old, new, flip.Context{})
	}
}
