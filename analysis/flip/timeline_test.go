package flip_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"observe/analysis/flip"
	"observe/analysis/release"
	"observe/internal/fact"
	"observe/internal/profile"
)

// timelineOf takes releases in order of publication, each written VERSION=VALUE. The value is that of
// the key k; "-" is a release without the key, and "blind" one in which the reader found nothing.
// After a ? the release has not been read, and after a ! it cannot be.
func timelineOf(releases string) (timeline flip.Timeline, status map[string]flip.Status) {
	var facts fact.Project
	values, status := map[string]string{}, map[string]flip.Status{}
	day := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for field := range strings.FieldsSeq(releases) {
		name, value, _ := strings.Cut(strings.TrimLeft(field, "?!"), "=")
		day = day.AddDate(0, 0, 1)
		facts.Packages = append(facts.Packages, fact.Package{Version: name, PublishedAt: day})
		values["v"+name] = value
		if field[0] == '!' {
			status["v"+name] = flip.Status{Obstacle: fact.Quoted.With("not served")}
		} else {
			status["v"+name] = flip.Status{Read: field[0] != '?'}
		}
	}
	valuesOf := func(r release.Release) map[string]json.RawMessage {
		if !status[r.Tag].Read {
			panic("asked about " + r.Tag + ", which is unread")
		}
		if value := values[r.Tag]; value != "-" && value != "blind" {
			return map[string]json.RawMessage{"k": json.RawMessage(value)}
		}
		return nil
	}
	return flip.Timeline{
		Releases: release.Join(facts, profile.OpenClaw, day),
		Keys:     []string{"k"},
		Status:   func(r release.Release) flip.Status { return status[r.Tag] },
		Values:   valuesOf,
		Compare: func(from, to release.Release) flip.Difference {
			d := flip.Difference{Blind: values[from.Tag] == "blind" || values[to.Tag] == "blind"}
			if old, new := valuesOf(from)["k"], valuesOf(to)["k"]; old != nil && new != nil && string(old) != string(new) {
				d.Changes = []flip.Change{{Key: "k", Old: old, New: new, Rank: 2}}
			}
			return d
		},
	}, status
}

func told(h flip.History) []string {
	var lines []string
	for _, f := range h.Flips {
		words := []string{fmt.Sprintf("%s>%s", f.Old, f.New)}
		if f.FirstBeta != nil {
			words = append(words, "beta", *f.FirstBeta)
		}
		if f.FirstStable != nil {
			words = append(words, "stable", *f.FirstStable)
		}
		for i, applies := range []bool{!f.Exact, f.Backport, f.Reversal} {
			if applies {
				words = append(words, []string{"inexact", "backport", "reversal"}[i])
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, gap := range h.Gaps {
		lines = append(lines, gap.Subject+": "+gap.Reason)
	}
	return lines
}

func TestHistory(t *testing.T) {
	for _, c := range []struct {
		name, releases string
		want           []string
	}{
		{"extended lines are no reversal", "2026.6.11=0 2026.7.1=0 2026.7.2-beta.5=0 2026.7.1-2=0 2026.7.2-beta.6=1 2026.8.1=1 2026.6.35=0 2026.7.33=0",
			[]string{"0>1 beta 2026.7.2-beta.6 stable 2026.8.1"}},
		{"a beta from before a correction counts", "2026.7.1=0 2026.7.2-beta.1=1 2026.7.1-1=0 2026.8.1=1",
			[]string{"0>1 beta 2026.7.2-beta.1 stable 2026.8.1"}},
		{"a correction can flip", "2026.7.1=0 2026.7.1-1=1 2026.8.1=1", []string{"0>1 stable 2026.7.1-1"}},
		{"a mistagged beta is placed by its date", "2026.7.1=0 2026.8.1-beta.1=0 2026.9.1-beta.1=1 2026.8.1=1 2026.9.1=1",
			[]string{"0>1 beta 2026.9.1-beta.1 stable 2026.8.1"}},
		{"a mistagged beta is not coming", "2026.7.1=0 2026.9.1-beta.1=0 2026.8.1=1", []string{"0>1 stable 2026.8.1"}},
		{"nor is it the first beta of a reversal", "2026.7.1=0 2026.9.1-beta.1=0 2026.8.1=1 2026.9.1=0",
			[]string{"1>0 stable 2026.9.1 reversal", "0>1 stable 2026.8.1"}},
		{"coming", "2026.7.1=0 2026.8.1-beta.1=0 2026.8.1-beta.2=1 2026.8.1-beta.3=1 2026.7.1-1=0", []string{"0>1 beta 2026.8.1-beta.2"}},
		{"coming, by the newest beta that could be read", "2026.7.1=0 2026.8.1-beta.1=1 !2026.8.1-beta.2=1",
			[]string{"0>1 beta 2026.8.1-beta.1", "2026.8.1-beta.2: not served"}},
		{"taken back by a beta", "2026.7.1=0 2026.8.1-beta.1=1 2026.8.1-beta.2=0", nil},
		{"taken back by the stable", "2026.7.1=0 2026.8.1-beta.1=1 2026.8.1=0", nil},
		{"taken back and made again", "2026.7.1=0 2026.8.1-beta.1=1 2026.8.1-beta.2=0 2026.8.1-beta.3=1 2026.8.1=1",
			[]string{"0>1 beta 2026.8.1-beta.3 stable 2026.8.1"}},
		{"a backport", "2026.7.1=0 2026.8.1=1 2026.7.33=0 2026.7.34=1", []string{"0>1 stable 2026.7.34 backport", "0>1 stable 2026.8.1"}},
		{"an extended line goes first", "2026.7.1=0 2026.8.1=0 2026.7.33=1 2026.8.2=1", []string{"0>1 stable 2026.8.2", "0>1 stable 2026.7.33"}},
		{"an extended line is not compared with an earlier month", "2026.6.1=0 ?2026.7.1=1 2026.7.33=1", []string{"2026.7.1: not read yet"}},
		{"unread stables", "2026.7.1=0 ?2026.7.2=0 ?2026.7.3=1 !2026.7.4=1 2026.7.5=1",
			[]string{"0>1 stable 2026.7.5 inexact", "2026.7.2 to 2026.7.3: not read yet", "2026.7.4: not served"}},
		{"an unread beta", "2026.7.1=0 ?2026.8.1-beta.1=1 2026.8.1-beta.2=1 2026.8.1=1", []string{"0>1 beta 2026.8.1-beta.2 stable 2026.8.1 inexact"}},
		{"a key that comes and goes is no flip", "2026.7.1=- 2026.7.2=0 2026.7.3=-", nil},
		{"across a release without the key", "2026.7.1=0 2026.7.2=- 2026.7.3=1", []string{"0>1 stable 2026.7.3 inexact"}},
		{"across a blind release", "2026.7.1=0 2026.7.2=blind 2026.7.3=1",
			[]string{"0>1 stable 2026.7.3 inexact", "2026.7.2: too few of its defaults could be compared"}},
		{"nothing published", "", nil},
	} {
		timeline, _ := timelineOf(c.releases)
		if diff := cmp.Diff(c.want, told(timeline.History())); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestBisectionFindsEveryPlaceOfAFlipInFewReads(t *testing.T) {
	// Each month has eight betas and then a stable. The key arrives at the fifth release.
	var names []string
	for month := 1; month <= 12; month++ {
		for beta := 1; beta <= 8; beta++ {
			names = append(names, fmt.Sprintf("2026.%d.1-beta.%d", month, beta))
		}
		names = append(names, fmt.Sprintf("2026.%d.1", month))
	}
	for at := 9; at < len(names); at++ {
		releases := slices.Concat(
			spell(names[:4], "?%s=-"), spell(names[4:at], "?%s=0"), spell(names[at:len(names)-1], "?%s=1"), spell(names[len(names)-1:], "%s=1"))
		timeline, status := timelineOf(strings.Join(releases, " "))
		reads := 0
		for next, more := timeline.NextForKeys(); more; next, more = timeline.NextForKeys() {
			status[next.Tag] = flip.Status{Read: true}
			reads++
		}
		want := "0>1 stable " + names[at]
		if stable, _, isBeta := strings.Cut(names[at], "-"); isBeta {
			want = "0>1 beta " + names[at] + " stable " + stable
		}
		if got := told(timeline.History())[0]; got != want || reads > 9 {
			t.Errorf("got %q after %d reads, want %q", got, reads, want)
		}
	}
}

func spell(names []string, format string) (spelled []string) {
	for _, name := range names {
		spelled = append(spelled, fmt.Sprintf(format, name))
	}
	return spelled
}

func TestFlipsArePlacedBeforeHistoryIsFilledIn(t *testing.T) {
	timeline, status := timelineOf("?2026.1.1=0 ?2026.2.1-beta.1=0 2026.2.1=0 !2026.3.1=0 ?2026.4.1-beta.1=1 ?2026.4.1=1 2026.5.1=1 ?2026.2.33=0")
	var order []string
	for next, more := timeline.Next(); more; next, more = timeline.Next() {
		status[next.Tag] = flip.Status{Read: true}
		order = append(order, next.Name)
	}
	if want := []string{"2026.4.1", "2026.4.1-beta.1", "2026.2.33", "2026.1.1"}; !slices.Equal(order, want) {
		t.Errorf("read %v, want %v", order, want)
	}
}

func BenchmarkHistoryOf5000Releases(b *testing.B) {
	var releases []string
	for n := range 2500 {
		releases = append(releases, fmt.Sprintf("1.%d.0-beta.1=%d 1.%[1]d.0=%[2]d", n, n/10))
	}
	timeline, _ := timelineOf(strings.Join(releases, " "))
	for b.Loop() {
		timeline.History()
	}
}

func TestTwoPluginsDefaultsForOneKeyFlipApart(t *testing.T) {
	timeline, _ := timelineOf("2026.7.1=0 2026.8.1-beta.1=1 2026.8.1=1")
	compare := timeline.Compare
	timeline.Compare = func(from, to release.Release) flip.Difference {
		d := compare(from, to)
		if d.Changes = slices.Repeat(d.Changes, 2); len(d.Changes) > 0 {
			d.Changes[0].OnlyWith, d.Changes[1].OnlyWith = "well", "mill"
		}
		return d
	}
	if diff := cmp.Diff(slices.Repeat([]string{"0>1 beta 2026.8.1-beta.1 stable 2026.8.1"}, 2), told(timeline.History())); diff != "" {
		t.Error(diff)
	}
}
