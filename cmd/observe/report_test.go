package main

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"observe/internal/fact"
	"observe/internal/store"
)

// newReader is a user with no npm, and so with static charts.
func newReader(t *testing.T, rest string) *user {
	u := newUser(t, rest+nowhere)
	t.Setenv("PATH", u.home)
	return u
}

func TestReportBeforeAnyRun(t *testing.T) {
	u := newReader(t, "language = \"ko\"\n")
	got := u.try("report")
	if want := (outcome{stdout: filepath.Join(u.home, "data", "report", "index.html") + "\n"}); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	page := u.read("data/report/index.html")
	mustContain(t, page, `lang="ko"`, "OpenClaw, 지금은 판단할 수 없다.")
	if strings.Contains(page, u.home) {
		t.Error("the page shows a local path")
	}
}

func TestReportOfAPastDateGoesWhereItIsAsked(t *testing.T) {
	u := newReader(t, "")
	err := store.At(filepath.Join(u.home, "data", "store")).Update(func(tx *store.Tx) error {
		return tx.SetEntry(fact.Entry{ID: "first", Headline: "An early judgement"})
	})
	if err != nil {
		t.Fatal(err)
	}
	u.do("report", "--now", "2026-03-01", "--dir", "~/march", "--picture", "~/march/summary.png")
	mustContain(t, u.read("march/index.html"), "as of 2026-03-01 00:00 UTC", "An early judgement")
	if _, err := png.Decode(strings.NewReader(u.read("march/summary.png"))); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(u.home, "data", "report")); err == nil {
		t.Error("the usual page was written too")
	}
}

func TestReportThatCannotBeWritten(t *testing.T) {
	u := newReader(t, "")
	u.write("data/report/index.html/in-the-way", "")
	got := u.try("report")
	left, _ := os.ReadDir(filepath.Join(u.home, "data", "report"))
	if got.code != exitFailed || len(left) != 1 {
		t.Errorf("exit %d, and the folder holds %v", got.code, left)
	}
	mustContain(t, got.stderr, "index.html")
}
