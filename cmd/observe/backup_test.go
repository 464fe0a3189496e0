package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAnOlderBackupTellsNothingTwice(t *testing.T) {
	u, hub := hermesUser(t)
	runAt := func(now string) string {
		at, _ := time.Parse(time.RFC3339, now)
		hub.SetNow(at)
		return u.do("run", "--now", now)
	}
	backup := filepath.Join(u.home, "new folder", "backup.tar.gz")
	mustContain(t, runAt("2026-06-20T09:00:00Z"), "Hermes 0.16.0")
	u.do("backup", "export", backup)
	mustContain(t, runAt("2026-07-15T09:00:00Z"), "Hermes 0.17.0")
	notes, _ := filepath.Glob(filepath.Join(u.home, "data", "*.org"))
	name := filepath.Join("data", filepath.Base(notes[0]))
	note := u.read(name)

	if err := os.RemoveAll(filepath.Join(u.home, "data", "store")); err != nil {
		t.Fatal(err)
	}
	u.do("backup", "import", backup)
	for _, now := range []string{"2026-07-15T10:00:00Z", "2026-07-15T11:00:00Z"} {
		if said := runAt(now); said != "" || u.read(name) != note {
			t.Errorf("told again at %s: %s\n%s", now, said, u.read(name))
		}
	}

	u.do("backup", "import", "--force", backup)
	mustContain(t, runAt(sampleNow), "Hermes 0.18.0")
	if ids := strings.Count(u.read(name), ":CUSTOM_ID:"); ids != 3 {
		t.Errorf("got %d entries, want 3", ids)
	}
	mustContain(t, u.read(name), "Last call: 0.17.0")
}
