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

// shelf reads each release once.
type shelf map[string]fact.Defaults

func (s shelf) release(t *testing.T, version string) fact.Defaults {
	if _, read := s[version]; !read {
		s[version] = readFile(t, packageOf(t, version))
	}
	return s[version]
}

func (s shelf) diff(t *testing.T, from, to string) flip.Difference {
	return flip.Diff(s.release(t, from), s.release(t, to), flip.Context{})
}

// rows returns OpenClaw's rows of a table of recorded data.
func rows(t *testing.T, name string) [][]string {
	text, err := os.ReadFile(need.Shared(t, "data/"+name))
	if err != nil {
		t.Fatal(err)
	}
	var found [][]string
	for line := range strings.Lines(string(text)) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); cells[0] == "openclaw" {
			found = append(found, cells[1:])
		}
	}
	return found
}

// asCell writes a value as the tables do.
func asCell(value json.RawMessage) string {
	return strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(string(value))
}

func TestRealReleases(t *testing.T) {
	s := shelf{}
	t.Run("known flips", func(t *testing.T) { knownFlips(t, s) })
	t.Run("traps", func(t *testing.T) { traps(t, s) })
	t.Run("dreaming", func(t *testing.T) {
		for want, versions := range map[string]string{
			"":      "2026.4.2",
			"false": "2026.4.5 2026.6.33 2026.6.34 2026.6.35 2026.7.1 2026.7.2-beta.5 2026.7.35",
			"true":  "2026.7.2-beta.6 2026.8.1 2026.8.2 2026.9.3 2026.9.6",
		} {
			for version := range strings.FieldsSeq(versions) {
				if got, _ := flip.ValueOf(s.release(t, version), "plugins.entries.memory-core.config.dreaming.enabled"); string(got) != want {
					t.Errorf("%s: got %q, want %q", version, got, want)
				}
			}
		}
	})
	t.Run("keys and coverage", func(t *testing.T) {
		d := s.diff(t, "2026.7.1", "2026.9.6")
		for _, want := range []flip.Rename{{From: "messages.tts", To: "tts"}, {From: "agents.defaults.memorySearch", To: "memory.search"}} {
			if !slices.Contains(d.Renamed, want) || slices.Contains(d.Removed, want.From) || slices.Contains(d.Added, want.To) {
				t.Errorf("%v is not one rename", want)
			}
		}
		if important := slices.IndexFunc(d.Changes, func(c flip.Change) bool { return !c.Important() }); important > 24 || d.Blind || len(d.Schemas) != 2 {
			t.Errorf("%d important changes, blind %t, schemas %v", important, d.Blind, d.Schemas)
		}
	})
}

func knownFlips(t *testing.T, s shelf) {
	found, scored := 0, 0
	for _, row := range rows(t, "flips-known.tsv") {
		if row[7] != "yes" {
			continue
		}
		scored++
		if slices.ContainsFunc(s.diff(t, row[3], row[4]).Changes, func(c flip.Change) bool {
			return c.Key == row[0] && asCell(c.Old) == row[1] && asCell(c.New) == row[2]
		}) {
			found++
		} else {
			t.Errorf("missed %q", row[:5])
		}
	}
	t.Logf("found %d of %d", found, scored)
}

// traps checks those that lie in the code. The order of releases is not Diff's to decide.
func traps(t *testing.T, s shelf) {
	for _, row := range rows(t, "flips-traps.tsv") {
		kind, subject, from, to := row[0], row[1], row[2], row[3]
		if slices.Contains([]string{"maintenance line", "version order", "backport", "changelog wording"}, kind) || from == "-" {
			continue
		}
		d := s.diff(t, from, to)
		words := strings.FieldsFunc(subject, func(r rune) bool { return r == ' ' || r == ',' })
		for _, c := range d.Changes {
			named := slices.ContainsFunc(words, func(word string) bool {
				return c.Key == word || strings.HasSuffix(c.Key, "."+word) || c.Key == "plugins.entries."+word+".enabled"
			})
			// A constant without a key did change in these; it must not be taken for a key's default.
			internal := c.NoKey && (kind == "shadow constant" || strings.Contains(row[6], "internal tier"))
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
