package advisory_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"observe/analysis/advisory"
	"observe/analysis/release"
	"observe/internal/fact"
	"observe/internal/profile"
)

// Every advisory here is invented.
var now = time.Date(2026, 9, 24, 0, 0, 0, 0, time.UTC)

// invent takes a package, a range and its patched versions for each entry.
func invent(id, severity string, entries ...string) fact.Advisory {
	a := fact.Advisory{ID: id, Severity: severity, PublishedAt: now.Add(-time.Hour)}
	for ; len(entries) > 0; entries = entries[3:] {
		a.Affected = append(a.Affected, fact.Affected{Package: entries[0], Range: entries[1], Patched: entries[2]})
	}
	return a
}

func ask(rules *profile.Profile, from, to string, releases ...string) advisory.Question {
	tag, title, _ := strings.Cut(from, " ")
	q := advisory.Question{Profile: rules, From: rules.Classify(tag, title), To: rules.Classify(to, ""), Now: now}
	for _, tag := range releases {
		q.Releases = append(q.Releases, release.Release{Version: rules.Classify(tag, ""), OnGitHub: true})
	}
	return q
}

func TestRanges(t *testing.T) {
	for rules, cases := range map[*profile.Profile][][4]string{
		profile.OpenClaw: {
			{"2026.7.1", "< 2026.8.1", "", "yes"},
			{"2026.8.1", "< 2026.8.1", "", "no"},
			{"2026.8.1-beta.2", "< 2026.8.1", "", "yes"},
			{"2026.7.1-2", "<= 2026.7.1", "", "no"},
			{"2026.7.1-2", "< 2026.7.1", "", "no"},
			{"2026.7.1-2", "= 2026.7.1-2", "", "yes"},
			{"2026.7.1", "= 2026.7.1-2", "", "no"},
			{"2026.2.17", "<=v2026.2.17", "", "yes"},
			{"2026.6.35", ">= 2026.6.6, < 2026.8.1", "", "yes"},
			{"2026.6.5", ">=2026.6.6 <2026.8.1", "", "no"},
			{"2026.6.5", "< 2026.8.1, >= 2026.6.6", "", "no"},
			{"2026.7.1", "< 2026.3.1 || >= 2026.7.1 < 2026.7.2", "", "yes"},
			{"2026.5.1", "< 2026.3.1 || >= 2026.7.1 < 2026.7.2", "", "no"},
			{"2026.2.1", "< 2026.3.1, >= 2026.7.1, < 2026.7.2", "", "yes"},
			{"2026.7.1", "2026.6.1, 2026.7.1", "", "yes"},
			{"2026.7.1", "2026.6.1 - 2026.7.1", "", "yes"},
			{"2026.7.1", ">= 0", "", "yes"},
			{"2026.7.1", ">= 2026.1.5", ">= 2026.2.1", "no"},
			{"2026.7.1", "*", "", "yes"},
			{"2026.7.1", "", "2026.8.1", "unknown"},
			{"2026.7.1", "before the fix", "", "unknown"},
			{"2026.7.1", "< 2026.3.1 on Linux", "", "unknown"},
			{"2026.7.1", "< 2026.3.1 ||", "", "unknown"},
			{"2026.7.1", ">= 2026.9.1, < 2026.3.1", "", "unknown"},
		},
		profile.Hermes: {
			{"v2026.9.24 v0.21.5", ">= 0.21.6, < 0.23.2", "", "no"},
			{"v2026.9.24 v0.21.5", ">= 0.20.0, < 0.23.2", "", "yes"},
			{"v2026.9.24 v0.21.5", "< 0.21.0", "", "no"},
			{"v2026.9.24 v0.21.5", "<= v2026.9.24", "", "yes"},
			{"v0.22.0", ">= 0.21.6, < 0.23.2", "", "yes"},
			{"v0.22.0", "<= v2026.9.24", "", "no"},
			{"v2026.9.24", ">= 0.21.0, < 0.23.2", "", "unknown"},
		},
		profile.Semver: {
			{"v1.10.0", "< 1.9", "", "no"},
			{"v1.10.0", ">= 1, < 2", "", "yes"},
			{"v1.10.0", "1.x", "", "unknown"},
			{"v1.10.0", "^1.2.0", "", "unknown"},
		},
	} {
		for _, c := range cases {
			report := advisory.Check([]fact.Advisory{invent("A", "low", "", c[1], c[2])}, ask(rules, c[0], ""))
			if got := []string{"no", "yes", "unknown"}[len(report.Affecting)+2*len(report.Unparsed)]; got != c[3] {
				t.Errorf("%s %s in %q: %s", rules.Name, c[0], c[1], got)
			}
		}
	}
}

func TestWhatAffectsAnInstallAndWhatFixesIt(t *testing.T) {
	future, withdrawn, withdrawnLater := invent("future", "high", "openclaw", "*", ""), invent("withdrawn", "high", "openclaw", "*", ""), invent("later", "low", "openclaw", "<= 2026.6.1", "")
	future.PublishedAt, withdrawn.WithdrawnAt, withdrawnLater.WithdrawnAt = now.Add(time.Second), now, now.Add(time.Second)
	advisories := []fact.Advisory{
		future, withdrawn, withdrawnLater,
		invent("two", "high", "@openclaw/slack", "< 2026.6.2", "", "OpenClaw", "<= 2026.6.1", ">= 2026.7.1"),
		invent("again", "moderate", "openclaw", "< 2026.6.2", "2026.6.2", "openclaw", ">= 2026.8.1, < 2026.9.1", "2026.9.1"),
		invent("open", "critical", "clawdbot (npm)", ">= 2026.1.1", ""),
		invent("slack", "", "@openclaw/slack", "< 2026.9.1", "2026.9.1"),
		invent("discord", "high", "@openclaw/discord", "< 2026.9.1", "2026.9.1"),
		invent("phone", "high", "OpenClaw iOS", "< 2026.9.1", "2026.9.1"),
	}
	q := ask(profile.OpenClaw, "2026.6.1", "2026.8.1", "2026.6.2", "2026.6.35", "2026.7.1-beta.1", "2026.7.1", "2026.7.1-2", "2026.8.1", "2026.9.1")
	if report := advisory.Check(advisories, q); len(report.Affecting) != 4 || report.InPlugins != 2 {
		t.Errorf("with unknown plugins: %+v", report)
	}
	q.UsesPlugin = func(id string) bool { return id == "slack" }
	report := advisory.Check(advisories, q)
	var got strings.Builder
	for _, m := range report.Affecting {
		fixedIn := "none"
		if m.FixedIn != nil {
			fixedIn = *m.FixedIn
		}
		fmt.Fprintln(&got, m.ID, m.Severity, m.Package, fixedIn, m.FixedByTarget)
	}
	const want = `open critical clawdbot (npm) none false
two high OpenClaw 2026.7.1 true
again medium openclaw 2026.6.2 false
later low openclaw none true
slack unknown @openclaw/slack 2026.9.1 false
`
	if got.String() != want || report.Nearest.Name != "2026.7.1-2" || report.NoFix != 1 || report.InPlugins != 0 {
		t.Errorf("nearest %s, %d with no fix, and\n%s", report.Nearest.Name, report.NoFix, &got)
	}
	if report := advisory.Check(advisories, ask(profile.OpenClaw, "nightly", "")); report.Unknown.IsZero() {
		t.Error("a version that is none reads as unaffected")
	}
}

func BenchmarkTenThousand(b *testing.B) {
	var advisories []fact.Advisory
	var tags []string
	for i := range 300 {
		tags = append(tags, fmt.Sprintf("2026.%d.%d", 1+i/30, 1+i%30))
	}
	for i := range 10_000 {
		fix := tags[i*len(tags)/10_000]
		advisories = append(advisories, invent(fmt.Sprint(i), "high", "openclaw", fmt.Sprintf(">= 2025.1.%d, < %s", i%10, fix), fix))
	}
	q := ask(profile.OpenClaw, tags[0], tags[200], tags...)
	for b.Loop() {
		advisory.Check(advisories, q)
	}
}

func TestTheTargetIsTheFixWhereUpstreamNamesNone(t *testing.T) {
	for want, m := range map[string]advisory.Match{"1.1": {FixedIn: new("1.1"), FixedByTarget: true}, "1.2": {FixedByTarget: true}, "": {}} {
		if got := m.FixedBy("1.2"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
