package release

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"observe/analysis/version"
	"observe/internal/fact"
	"observe/internal/profile"
)

func day(n int) time.Time { return time.Date(2026, 9, n, 0, 0, 0, 0, time.UTC) }

// onGitHub publishes one release a day, from the first of the month.
func onGitHub(tags ...string) (facts fact.Project) {
	for i, tag := range tags {
		facts.Releases = append(facts.Releases, fact.Release{ID: int64(i), Tag: tag, PublishedAt: day(i + 1)})
	}
	return facts
}

func latestTag(l List) string {
	r, _ := l.LatestStable(version.MainLine)
	return r.Tag
}

func TestLatestStable(t *testing.T) {
	for _, c := range []struct {
		name    string
		profile *profile.Profile
		tags    []string
		want    string
	}{
		{"a correction", profile.OpenClaw, []string{"v2026.3.23-beta.1", "v2026.3.23", "v2026.3.23-1"}, "v2026.3.23-1"},
		// https://github.com/openclaw/openclaw/issues/86218
		{"an alpha", profile.OpenClaw, []string{"v2026.5.22", "v2026.5.24-alpha.1"}, "v2026.5.22"},
		{"an extended release", profile.OpenClaw, []string{"v2026.9.6", "v2026.8.34", "v2026.9.33"}, "v2026.9.6"},
		{"an update pointer", profile.OpenClaw, []string{"v2026.9.6", "linux-stable"}, "v2026.9.6"},
		{"a new scheme", profile.Hermes, []string{"v2026.9.24", "v0.21.6"}, "v0.21.6"},
		{"a canary with no flag", profile.Hermes, []string{"v0.23.1", "v0.23.1+canary.20261115T064406Z"}, "v0.23.1"},
		{"a backport", profile.Semver, []string{"v2.0.0", "v1.9.1"}, "v2.0.0"},
		{"no stable", profile.Semver, []string{"v1.0.0-rc.1"}, ""},
	} {
		if got := latestTag(Join(onGitHub(c.tags...), c.profile, day(30))); got != c.want {
			t.Errorf("after %s the latest stable is %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLinesAndBetas(t *testing.T) {
	list := Join(onGitHub("v2026.9.1-beta.1", "v2026.8.1", "v2026.7.33", "v2026.7.35", "v2026.8.2-beta.1", "v2026.7.36-beta.1"), profile.OpenClaw, day(30))
	extended, _ := list.LatestStable("2026.7")
	beta, _ := list.LatestBeta()
	if !slices.Equal(list.Lines(), []string{"main", "2026.7"}) || extended.Tag != "v2026.7.35" || beta.Tag != "v2026.8.2-beta.1" {
		t.Errorf("lines %q, extended %s, beta %s", list.Lines(), extended.Tag, beta.Tag)
	}
}

// https://github.com/NousResearch/hermes-agent/issues/83670
func TestHermesHasTwoNamesAndStrayTags(t *testing.T) {
	facts := onGitHub("v2026.7.7", "v2026.7.7.2")
	facts.Releases[1].Title = "Hermes Agent v0.18.2 (v2026.7.7.2)"
	for _, name := range []string{"v2026.7.7", "v2026.7.7.2", "backup/precopystrip-20260616-2058"} {
		facts.Tags = append(facts.Tags, fact.Tag{Name: name, Date: day(1)})
	}
	list := Join(facts, profile.Hermes, day(30))
	if len(list) != 3 || len(list.Stables(version.MainLine)) != 2 || latestTag(list) != "v2026.7.7.2" {
		t.Errorf("got %+v", list)
	}
	for _, name := range []string{"0.18.2", " V0.18.2", "2026.7.7.2"} {
		if r, _ := list.Find(name); r.Tag != "v2026.7.7.2" {
			t.Errorf("%q finds %q", name, r.Tag)
		}
	}
}

func TestJoinAsItStood(t *testing.T) {
	facts := fact.Project{
		Releases: []fact.Release{
			{Tag: "v2026.9.1", PublishedAt: day(8)},
			{Tag: "v2026.9.2", PublishedAt: day(10), PromotedAt: day(12)},
			{Tag: "v2026.9.3", PublishedAt: day(14), WithdrawnAt: day(16)},
			{Tag: "v2026.9.4", PublishedAt: day(18), Prerelease: true},
		},
		Packages: []fact.Package{{Version: "2026.9.1", PublishedAt: day(2)}},
		Tags:     []fact.Tag{{Name: "v2026.9.1", Date: day(1)}, {Name: "v2026.9.5", Date: day(20), DeletedAt: day(22)}},
	}
	for at, want := range map[int]string{1: "1 ", 2: "1 v2026.9.1", 11: "2 v2026.9.1", 12: "2 v2026.9.2", 15: "3 v2026.9.3", 16: "3 v2026.9.2", 21: "5 v2026.9.2", 22: "4 v2026.9.2"} {
		list := Join(facts, profile.OpenClaw, day(at))
		if got := fmt.Sprint(len(list), " ", latestTag(list)); got != want {
			t.Errorf("on day %d: %q, want %q", at, got, want)
		}
	}
	if first := Join(facts, profile.OpenClaw, day(30))[0]; !first.OnGitHub || !first.OnNPM || !first.PublishedAt.Equal(day(2)) {
		t.Errorf("a release in both places: %+v", first)
	}
}

func BenchmarkJoin(b *testing.B) {
	var facts fact.Project
	for i := range 5000 {
		facts.Releases = append(facts.Releases, fact.Release{Tag: fmt.Sprintf("v%d.%d.%d", 2000+i/300, i/25%12, i%25), PublishedAt: day(-i)})
	}
	for b.Loop() {
		latestTag(Join(facts, profile.OpenClaw, day(1)))
	}
}
