package version

import (
	"fmt"
	"testing"
)

type rules func(tag, title string) Version

func TestClassify(t *testing.T) {
	for _, c := range []struct {
		rules            rules
		tag, title, want string
	}{
		{OpenClaw, "v0.1.1", "", "0.1.1 stable release main"},
		{OpenClaw, "v1.3.40", "", "1.3.40 stable release main"},
		{OpenClaw, "v2026.4.29", "", "2026.4.29 stable release main"},
		{OpenClaw, "v2026.3.13-1", "openclaw 2026.3.13", "2026.3.13-1 stable correction main"},
		{OpenClaw, "v2026.6.35", "", "2026.6.35 stable extended 2026.6"},
		{OpenClaw, "v2026.9.33", "", "2026.9.33 stable extended 2026.9"},
		{OpenClaw, "v2026.9.33-1", "", "2026.9.33-1 stable correction 2026.9"},
		{OpenClaw, "v2026.9.1-beta.1", "", "2026.9.1-beta.1 beta beta main"},
		{OpenClaw, "v2.0.0-beta5", "", "2.0.0-beta5 beta beta main"},
		{OpenClaw, "v2026.5.24-alpha.1", "", "2026.5.24-alpha.1 beta alpha main"},
		{OpenClaw, "linux-stable", "", "linux-stable other other "},
		{OpenClaw, "v2026.5.24-hotfix", "", "v2026.5.24-hotfix other other "},
		{Hermes, "v2026.9.24", "Hermes Agent v0.21.5 (v2026.9.24)", "0.21.5 stable release main"},
		{Hermes, "v2026.3.12", "", "2026.3.12 stable release main"},
		{Hermes, "v2026.5.29.2", "Hermes Agent v0.15.2 (v2026.5.29.2)", "0.15.2 stable correction main"},
		{Hermes, "v0.21.6", "", "0.21.6 stable release main"},
		{Hermes, "v0.23.1+canary.20261115T064406Z", "", "0.23.1+canary.20261115T064406Z beta canary main"},
		{Hermes, "canary.20261124T064706Z-v0.23.3", "", "0.23.3+canary.20261124T064706Z beta canary main"},
		{Hermes, "rc.4-v0.21.6", "", "rc.4-v0.21.6 other other "},
		{Hermes, "abandoned-rc.1-v0.22.0", "", "abandoned-rc.1-v0.22.0 other other "},
		{Hermes, "backup/precopystrip-20260616-2058", "", "backup/precopystrip-20260616-2058 other other "},
		{Hermes, "inputs-3", "", "inputs-3 other other "},
		{Semver, "1.2", "", "1.2 stable release main"},
		{Semver, "v1.2.3+build.5", "", "1.2.3+build.5 stable release main"},
		{Semver, "v1.2.3-rc.1", "", "1.2.3-rc.1 beta beta main"},
		{Semver, "v1.2.3-nightly.4", "", "1.2.3-nightly.4 beta canary main"},
		{Semver, "v1", "", "v1 other other "},
	} {
		v := c.rules(c.tag, c.title)
		if got := fmt.Sprintf("%s %s %s %s", v.Name, v.Channel, v.Kind, v.Line); got != c.want || v.Tag != c.tag {
			t.Errorf("%s is %q, want %q", c.tag, got, c.want)
		}
	}
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		rules     rules
		ascending []string
	}{
		// https://github.com/openclaw/openclaw/pull/53410
		{OpenClaw, []string{"v2026.3.23-beta.1", "v2026.3.23", "v2026.3.23-1", "v2026.3.23-2", "v2026.3.23-10", "v2026.3.24-alpha.1"}},
		{OpenClaw, []string{"linux-stable", "v0.1.1", "v1.3.0", "v2.0.0-beta5", "v2.0.0-beta10", "v2026.1.5"}},
		{OpenClaw, []string{"v2026.6.35", "v2026.7.1", "v2026.7.2-alpha.9", "v2026.7.2-beta.2", "v2026.7.2-beta.10", "v2026.8.1", "v2026.10.1"}},
		// https://github.com/NousResearch/hermes-agent/issues/83670
		{Hermes, []string{"backup/x", "v2026.7.7", "v2026.7.7.2", "v2026.7.20", "v2026.9.24", "v0.21.6", "v0.23.1"}},
		{Hermes, []string{"v0.23.1", "v0.23.1+canary.20261115T064406Z", "canary.20261116T064706Z-v0.23.1", "v0.23.2"}},
		{Semver, []string{"latest", "v1.0.0-alpha", "v1.0.0-beta5", "v1.0.0-beta10", "v1.0.0-rc.1", "1.0", "v1.9.0", "v1.10.0"}},
	} {
		for i, older := range c.ascending {
			for _, newer := range c.ascending[i+1:] {
				if a, b := c.rules(older, ""), c.rules(newer, ""); Compare(a, b) >= 0 || Compare(b, a) <= 0 {
					t.Errorf("%s is not older than %s", older, newer)
				}
			}
		}
	}
}

func TestCorrects(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"v2026.7.1-2", "v2026.7.1"}:        true,
		{"v2026.7.1-2", "v2026.7.1-1"}:      true,
		{"v2026.7.1", "v2026.7.1-1"}:        false,
		{"v2026.7.2-1", "v2026.7.1"}:        false,
		{"v2026.7.1-1", "v2026.7.1-beta.1"}: false,
		{"v2026.7.1-1", "linux-stable"}:     false,
	} {
		if got := OpenClaw(pair[0], "").Corrects(OpenClaw(pair[1], "")); got != want {
			t.Errorf("%s corrects %s: %t", pair[0], pair[1], got)
		}
	}
}

func FuzzAnyTagHasItsPlace(f *testing.F) {
	f.Add("v2026.7.1-2", "canary.20261124T064706Z-v0.23.3", "Hermes Agent v0.24.0")
	f.Add("v2026.12.1", "v1.2.18446744073709551615+dev", "v0.99999999999999999999999.0")
	f.Fuzz(func(t *testing.T, tagA, tagB, title string) {
		for _, classify := range []rules{OpenClaw, Hermes, Semver} {
			a, b := classify(tagA, title), classify(tagB, title)
			if a.Tag != tagA || (a.Channel == Other) != (a.Line == "") || (a.Channel == Other) != (a.Kind == KindOther) {
				t.Errorf("%q is %+v", tagA, a)
			}
			if Compare(a, a) != 0 || Compare(a, b) != -Compare(b, a) {
				t.Errorf("%q and %q have no order", tagA, tagB)
			}
		}
	})
}
