package prose_test

import (
	"strings"
	"testing"
	"time"

	"observe/analysis/finding"
	"observe/analysis/flip"
	"observe/analysis/verdict"
	"observe/internal/fact"
	"observe/internal/i18n"
	"observe/reports/prose"
)

func TestEveryKindAndObstacleIsWordedInBothLanguages(t *testing.T) {
	var ids []string
	for _, kind := range finding.Kinds() {
		for _, part := range []string{"gist", "reason", "step", "others"} {
			// The step for a default is that of its pin.
			if part != "step" || kind != finding.KindDefault && kind != finding.KindNewDefault {
				ids = append(ids, "finding."+string(kind)+"."+part)
			}
		}
	}
	for _, obstacle := range verdict.Obstacles {
		ids = append(ids, "entry.gist."+string(obstacle), "entry.reason."+string(obstacle))
	}
	for _, id := range ids {
		for _, language := range []i18n.Language{i18n.English, i18n.Korean} {
			if !language.Has(id) {
				t.Errorf("%s lacks %s", language, id)
			}
		}
	}
}

func text(key, old, new string) string {
	f := finding.Finding{Kind: finding.KindDefault, MaskedKey: key, Default: &finding.Default{Change: flip.Change{Key: key, Old: []byte(old), New: []byte(new)}}}
	return prose.Plain(i18n.English, time.Time{}).Finding(f).Text
}

func TestValuesReadAsAPersonWould(t *testing.T) {
	for _, c := range [][4]string{
		{"a.maxDiskBytes", "null", "10737418240", "no limit → 10 GiB"},
		{"a.seed", "null", "7", "null → 7"},
		{"a.mode", "false", `"auto"`, "off → auto"},
		{"a.maxBytes", "5000000", "1234", "5 MB → 1,234 bytes"},
		{"a.timeoutSeconds", "600", "172800", "10 minutes → 48 hours"},
		{"a.idle_ms", "1500", "604800000", "1,500 ms → 7 days"},
		{"a.keep_days", "1", "30", "1 day → 30 days"},
		{"a.waitMs", "0", "1000", "0 → 1 second"},
		{"a.items", "4000", "0.5", "4,000 → 0.5"},
		{"a.mode", "false", `"off"`, "false → off"},
		{"a.enabled", "false", "true", "off → on"},
	} {
		if got := text(c[0], c[1], c[2]); got != c[0]+": "+c[3] {
			t.Errorf("got %q, want %q", got, c[3])
		}
	}
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	start := `"` + strings.Repeat("same", 100)
	if got := text("a", start+` old"`, start+`"`); !strings.Contains(got, `same old" → `) || !strings.HasSuffix(got, `same"`) {
		t.Error(got)
	}
}

func TestOnlyAPrivateTextNamesWhatTheUserChose(t *testing.T) {
	f := finding.Finding{Key: "agents.kitchen.model", MaskedKey: "agents.*.model"}
	w := prose.Plain(i18n.English, time.Time{})
	public := w.Key(f)
	if w.Private = true; public != f.MaskedKey || w.Key(f) != f.Key {
		t.Errorf("got %q and %q", public, w.Key(f))
	}
}

func TestARangeOfVersionsIsInWordsOnThePhone(t *testing.T) {
	for versions, want := range map[string]string{
		">=24.16.0 <25 || >=26.1.0": "24.16.0 or later but below 25, or 26.1.0 or later",
		">=3.11,<3.14":              "3.11 or later but below 3.14",
		"^22 || >=24":               "^22 || >=24",
	} {
		f := finding.Finding{Kind: finding.KindRuntime, AffectsMe: true, Runtime: &finding.Runtime{Runtime: fact.Runtime{Name: "Node", Versions: versions}}}
		if got := prose.Plain(i18n.English, time.Time{}).Finding(f).Text; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestAnAcceptedBreakingChangeIsNotCountedAmongThoseOfOthers(t *testing.T) {
	accepted := finding.Finding{Kind: finding.KindBreaking, AffectsMe: true, Effect: finding.Changes, Rank: 2, Accepted: true}
	if got := prose.Plain(i18n.English, time.Time{}).OtherBreaking(finding.List{accepted}); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAChangeForOneProviderNamesItInItsFirstLine(t *testing.T) {
	change := flip.Change{Key: "paint", Old: []byte(`"a"`), New: []byte(`"b"`), OnlyWith: "well"}
	for _, language := range []i18n.Language{i18n.English, i18n.Korean} {
		said := prose.Plain(language, time.Time{}).Finding(finding.Finding{Kind: finding.KindDefault, MaskedKey: "paint", Default: &finding.Default{Change: change}})
		if !strings.HasPrefix(said.Text, "paint: a → b") || !strings.Contains(said.Text, "well") || said.New != "" {
			t.Errorf("%s: got %+v", language, said)
		}
	}
}
