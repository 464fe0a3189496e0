package store

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"observe/internal/fact"
)

const historyStart = 1_780_000_000

// hourlyCommits are by three authors in turn, and every fifth has a co-author.
func hourlyCommits(from, to int) (commits []fact.LoggedCommit) {
	for n := from; n < to; n++ {
		commit := fact.LoggedCommit{Hash: fmt.Sprintf("%016x%024d", n, 0), At: historyStart + int64(n)*3600, Author: fact.Ident{Name: fmt.Sprint("author", n%3)}}
		if n%5 == 4 {
			commit.Coauthors = []fact.Ident{{Name: "author0"}}
		}
		commits = append(commits, commit)
	}
	return commits
}

func historyOf(t testing.TB, s *Store, since time.Time) fact.History {
	t.Helper()
	history, err := Get(s, func(tx *Tx) (fact.History, error) { return tx.History("tool", since) })
	if err != nil {
		t.Fatal(err)
	}
	return history
}

func allStored(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestCommitsAddedInOverlappingStepsEqualThoseAddedAtOnce(t *testing.T) {
	steps, once := At(filepath.Join(t.TempDir(), "store")), At(filepath.Join(t.TempDir(), "store"))
	allStored(t,
		steps.AddCommits("tool", hourlyCommits(300, 700), fact.Coverage{Tip: "a"}),
		steps.AddCommits("tool", hourlyCommits(0, 400), fact.Coverage{Tip: "a"}),
		steps.AddCommits("tool", hourlyCommits(600, 1000), fact.Coverage{Tip: "b"}),
		steps.AddCommits("tool-2", hourlyCommits(1000, 1010), fact.Coverage{Tip: "c"}),
		once.AddCommits("tool", hourlyCommits(0, 1000), fact.Coverage{Tip: "b"}),
	)
	got := historyOf(t, steps, time.Time{})
	if diff := cmp.Diff(historyOf(t, once, time.Time{}), got); diff != "" || len(got.Commits) != 1000 {
		t.Errorf("%d commits (-once +steps):\n%s", len(got.Commits), diff)
	}
	if want := (fact.Signature{Name: "author0", FirstAuthored: historyStart, FirstCoauthored: historyStart + 4*3600}); got.Signatures[0] != want {
		t.Errorf("signature = %v", got.Signatures[0])
	}
	if recent := len(historyOf(t, steps, time.Unix(historyStart+900*3600, 0)).Commits); recent < 100 || recent >= 100+7*24 {
		t.Errorf("%d commits for the last 100 hours", recent)
	}
}

func TestAnUnfinishedRecountLeavesNoTrace(t *testing.T) {
	s := At(filepath.Join(t.TempDir(), "store"))
	allStored(t, s.AddCommits("tool", hourlyCommits(0, 10), fact.Coverage{Tip: "old"}), s.Recount("tool").Add(hourlyCommits(100, 500)))
	if got := historyOf(t, s, time.Time{}); got.Tip != "old" || len(got.Commits) != 10 {
		t.Errorf("during the recount: %d commits to %q", len(got.Commits), got.Tip)
	}
	recount := s.Recount("tool")
	allStored(t, recount.Add(hourlyCommits(20, 23)), recount.Finish(hourlyCommits(23, 25), fact.Coverage{Tip: "new"}))
	if got := historyOf(t, s, time.Time{}); got.Tip != "new" || len(got.Commits) != 5 {
		t.Errorf("after the next: %d commits to %q", len(got.Commits), got.Tip)
	}
}

func TestAMergeThatTouchesEveryWeekOfALargeHistoryIsStored(t *testing.T) {
	s, commits := At(filepath.Join(t.TempDir(), "store")), hourlyCommits(0, 250_050)
	for i := range commits {
		commits[i].At = historyStart + int64(i%50)*secondsPerWeek
		commits[i].Author.Email = fmt.Sprint(i%3000, "@example.com")
	}
	allStored(t, s.AddCommits("tool", commits[50:], fact.Coverage{}), s.AddCommits("tool", commits[:50], fact.Coverage{}))
	if got := len(historyOf(t, s, time.Time{}).Commits); got != len(commits) {
		t.Errorf("%d commits", got)
	}
}

func TestCommitsWithAbsurdDatesAreKeptInOrder(t *testing.T) {
	s, commits := At(filepath.Join(t.TempDir(), "store")), hourlyCommits(0, 4)
	commits[0].At, commits[1].At, commits[2].At = 1<<50, 0, -5
	allStored(t, s.AddCommits("tool", commits, fact.Coverage{}))
	var dates []int64
	for _, commit := range historyOf(t, s, time.Time{}).Commits {
		dates = append(dates, commit.At)
	}
	if diff := cmp.Diff([]int64{1, 1, commits[3].At, 1 << 50}, dates); diff != "" {
		t.Error(diff)
	}
}

// Damaged rows give an error or commits that can be looked up, and never a panic.
func FuzzUnpackRows(f *testing.F) {
	var seed fact.History
	seed.Add(5, 1, 0, 2)
	f.Add(packCommits(&seed))
	f.Add(packSignatures([]fact.Signature{{Name: "Ann", Email: "ann@example.com", FirstAuthored: 5}}))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if signatures, err := appendSignatures(nil, packed); err == nil {
			if again, _ := appendSignatures(nil, packSignatures(signatures)); !cmp.Equal(signatures, again) {
				t.Errorf("%v became %v", signatures, again)
			}
		}
		history, _ := unpackCommits(make([]fact.Signature, 3), packed)
		for _, commit := range history.Commits {
			for _, who := range append([]int32{commit.Author}, history.Coauthors(commit)...) {
				if who < 0 || who >= 3 {
					t.Errorf("signature %d of 3", who)
				}
			}
		}
	})
}

func BenchmarkHistory(b *testing.B) {
	s, commits := At(filepath.Join(b.TempDir(), "store")), hourlyCommits(0, 200_000)
	for i := range commits {
		commits[i].At = historyStart + int64(i)*120
	}
	allStored(b, s.AddCommits("tool", commits, fact.Coverage{}))
	for b.Loop() {
		historyOf(b, s, time.Time{})
	}
}
