package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"observe/internal/store"
)

var keepFormat = flag.Bool("keep-format", false, "write testdata/format-N for the present format, if it is not there")

const storedConfig = "[[project]]\nname = \"hermes\"\nrunning = \"0.15.0\"\n"

// TestEveryReleasedFormatOpens holds each release to the stores and backups of all
// before it. Each testdata/format-N was written from the invented sample, and never changes.
func TestEveryReleasedFormatOpens(t *testing.T) {
	if *keepFormat {
		writeFormat(t, fmt.Sprint("testdata/format-", store.Format))
	}
	for format := 1; format <= store.Format; format++ {
		kept := fmt.Sprint("testdata/format-", format)
		t.Run(kept+"/store", func(t *testing.T) {
			u := newUser(t, nowhere+storedConfig)
			if err := os.CopyFS(filepath.Join(u.home, "data", "store"), os.DirFS(kept+"/store")); err != nil {
				t.Fatal(err)
			}
			checkStored(t, u)
		})
		t.Run(kept+"/backup", func(t *testing.T) {
			u := newUser(t, nowhere+storedConfig)
			u.do("backup", "import", kept+"/backup.tar.gz")
			checkStored(t, u)
		})
	}
}

// checkStored looks for a sign of each kind of record.
func checkStored(t *testing.T, u *user) {
	ask := func(args ...string) string { return u.do(append(args, "--json", "--now", sampleNow)...) }
	mustContain(t, ask("releases"), `"latest_stable": "v2026.7.25"`, `"version": "0.15.0"`)
	mustContain(t, ask("stars"), `"total": 10325`, `"observed_at": "2026-08-10T09:00:00Z"`)
	mustContain(t, ask("velocity", "--days", "150"), `"commits": 983`, `"star_gain": 9065`)
	mustContain(t, ask("upgrade"), `"verdict": "review"`, `"key": "sample.summaries.enabled"`)
	mustContain(t, ask("outbox"), "observe-20260810T0900-1")
	mustContain(t, ask("status"), `"entry": "observe-20260810T0900-1"`)
	u.do("report", "--now", sampleNow)
	mustContain(t, u.read("data/report/index.html"), "First look")

	// It can be written to, and remembers what has been said: with no source to ask, there is no news.
	if got := u.try("run", "--now", "2026-08-10T10:00:00Z"); got.stdout != "" {
		t.Errorf("got %+v", got)
	}
	mustContain(t, u.do("status", "--json"), `"at": "2026-08-10T10:00:00Z"`)
}

func writeFormat(t *testing.T, dir string) {
	u, _ := hermesUser(t)
	u.do("run", "--now", sampleNow)
	// What is kept must hold no path of the machine that wrote it.
	u.configure(storedConfig)
	written := store.At(filepath.Join(u.home, "data", "store"))
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	err := written.Update(func(tx *store.Tx) error { return tx.SetState("note", "") })
	if err == nil {
		// Restoring leaves one table, and no earlier version of a record.
		u.do("backup", "export", "--now", sampleNow, dir+"/backup.tar.gz")
		err = written.Replace(written.Records, func(*store.Tx) error { return nil })
	}
	// Badger makes its megabyte of DISCARD again.
	if err := cmp.Or(err, os.CopyFS(dir+"/store", os.DirFS(filepath.Join(u.home, "data", "store"))), os.Remove(dir+"/store/DISCARD")); err != nil {
		t.Fatal(err)
	}
}
