package finding_test

import (
	"strings"
	"testing"
	"time"

	"observe/analysis/finding"
	"observe/analysis/flip"
	"observe/analysis/snapshot"
	"observe/internal/fact"
	"observe/internal/i18n"
	"observe/internal/profile"
	"observe/reports/prose"
)

func change(key string, rank int, old string) flip.Change {
	return flip.Change{Key: key, Rank: rank, Old: []byte(old), Keep: []byte(old), New: []byte(`"new"`)}
}

func TestPin(t *testing.T) {
	for _, c := range []struct {
		profile        *profile.Profile
		key, old, want string
	}{
		{profile.OpenClaw, "a.enabled", "false", "openclaw config set a.enabled false"},
		{profile.OpenClaw, "a.mode", `"on-miss"`, "openclaw config set a.mode on-miss"},
		{profile.OpenClaw, "a.text", `"true"`, `openclaw config set a.text '"true"'`},
		{profile.OpenClaw, "a.list", `["it's $(x)"]`, `openclaw config set a.list '["it'\''s $(x)"]'`},
		{profile.OpenClaw, "a.*.b", "1", ""},
		{profile.OpenClaw, "--a;b", "1", ""},
		{profile.OpenClaw, "other.json:a.b", `"deny"`, `in other.json, set a.b to "deny"`},
		{profile.OpenClaw, "models.small:8b.enabled", "true", ""},
		{profile.Hermes, "a.ratio", "0.85", "hermes config set a.ratio 0.85"},
		{profile.Hermes, "a.b.mode", `"off"`, `in config.yaml: a: {b: {mode: "off"}}`},
		{profile.Semver, "a", "1", ""},
	} {
		f := finding.OfFlip(&snapshot.Project{Profile: c.profile}, flip.Flip{Change: change(c.key, 2, c.old)})
		if got := prose.Plain(i18n.English, time.Time{}).Pin(f.Pin); got != c.want {
			t.Errorf("%s = %s:\ngot  %s\nwant %s", c.key, c.old, got, c.want)
		}
	}
}

func TestALesserNewKeyIsNotSaidToHaveAnOldBehaviour(t *testing.T) {
	for rank, want := range map[int]string{2: "To keep the old behaviour", 3: "may be no change"} {
		c := flip.Change{Key: "pump.greeting", Rank: rank, New: []byte("true"), Keep: []byte("false")}
		f := finding.OfFlip(&snapshot.Project{Profile: profile.OpenClaw}, flip.Flip{Change: c})
		if action := prose.Plain(i18n.English, time.Time{}).Finding(f).Action; !strings.Contains(action, want) || f.Pin.InSnippet() != (rank == 2) {
			t.Errorf("rank %d: got %q, %+v", rank, action, f.Pin)
		}
	}
}

func TestSnippet(t *testing.T) {
	changes := []flip.Change{change("b.mode", 1, `"off"`), change("a.x.on", 2, "false"), change("a.size", 2, "10737418240"), change("c.*.d", 2, "1"), change("a.x", 2, "1")}
	for p, want := range map[*profile.Profile]string{
		profile.OpenClaw: "{\n  \"a\": {\"size\":10737418240,\"x\":{\"on\":false}},\n  \"b\": {\"mode\":\"off\"}\n}",
		profile.Hermes:   "a:\n  size: 10737418240\n  x:\n    \"on\": false\nb:\n  mode: \"off\"",
		profile.Semver:   "",
	} {
		project := &snapshot.Project{Profile: p}
		if got := finding.InDefaults(project, flip.Difference{Changes: changes}).Snippet(project, finding.Whole); got != want {
			t.Errorf("%s: got\n%s", p.Name, got)
		}
	}
}

func TestSetByUser(t *testing.T) {
	p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{
		SetKeys:  []string{"exact.key", "short.model", "short.model.primary", "table.key.inner", "old.tts.voice", "own.dream.on", "near.keyed"},
		Settings: map[string]any{"null": nil},
		Moved:    map[string]string{"usual.dream": "own.dream"},
	}}
	for key, want := range map[string]bool{
		"exact.key": true, "short.model.primary": true, "table.key": true, "tts.voice": true, "usual.dream.on": true,
		"near.key": false, "exact.other": false, "tts.speed": false, "tts.voice.pitch": false, "null": false, "short.model.fallbacks": false,
	} {
		difference := flip.Difference{Changes: []flip.Change{change(key, 1, "1")}, Renamed: []flip.Rename{{From: "old.tts", To: "tts"}}}
		if got := finding.InDefaults(p, difference)[0].SetByUser; got != want {
			t.Errorf("%s: got %v", key, got)
		}
	}
}

func TestANullIsSetWhereItIsThePin(t *testing.T) {
	p := &snapshot.Project{Profile: profile.Hermes, Install: fact.Install{Settings: map[string]any{"limit": nil}}}
	if !finding.InDefaults(p, flip.Difference{Changes: []flip.Change{change("limit", 1, "null")}})[0].SetByUser {
		t.Error("the pin does not count")
	}
}

func TestARepeatMattersOnTheUsersOwnChannel(t *testing.T) {
	p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{SetKeys: []string{"channels.telegram.botToken"}}}
	changes := []flip.Change{change("channels.slack.quiet", 3, "true"), change("channels.telegram.quiet", 3, "true")}
	changes[0].ImportantIfSet, changes[1].ImportantIfSet = "channels.slack", "channels.telegram"
	got := finding.InDefaults(p, flip.Difference{Changes: changes})
	if got[0].Key != "channels.telegram.quiet" || got[0].Rank != 2 || got[1].Rank != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestHowAFeatureWorksDoesNotMatterOnceItIsPinnedOff(t *testing.T) {
	detail := change("search.mode", 3, `"old"`)
	detail.ImportantIfSet = "search.enabled"
	for _, on := range []bool{true, false} {
		p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{SetKeys: []string{"search.enabled"}, Settings: map[string]any{"search": map[string]any{"enabled": on}}}}
		if got := finding.InDefaults(p, flip.Difference{Changes: []flip.Change{detail}})[0]; got.NeedsAttention() != on {
			t.Errorf("with the feature set to %v: %+v", on, got)
		}
	}
}

func TestADefaultDoesNotReachAUserWhoHasSetItsStandIn(t *testing.T) {
	narrow := change("pause.post", 2, "0")
	narrow.Unless = []string{"pause.all"}
	difference := flip.Difference{Changes: []flip.Change{narrow}, Renamed: []flip.Rename{{From: "rest", To: "pause"}}}
	for set, want := range map[string]bool{"pause.all": false, "rest.all": false, "pause.wire": true} {
		p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{SetKeys: []string{set}}}
		findings := finding.InDefaults(p, difference)
		if findings[0].AffectsMe != want || (findings.Snippet(p, finding.Whole) != "") != want {
			t.Errorf("with %s: got %+v", set, findings[0])
		}
	}
}

func TestADefaultDoesNotReachAUserWhoseSettingsImplyTheKey(t *testing.T) {
	p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{Uses: fact.Uses{Implied: []string{"search.enabled"}}}}
	got := finding.InDefaults(p, flip.Difference{Changes: []flip.Change{change("search.enabled", 1, "false"), change("search.limit", 2, "1")}})
	if got[0].AffectsMe || !got[1].AffectsMe {
		t.Errorf("got %+v", got)
	}
}

func TestAUserWithModelsOfTheirOwnIsNotPinnedToTheDefault(t *testing.T) {
	model := flip.Change{Key: "agents.defaults.model.primary", Rank: 2, Old: []byte(`"one"`), New: []byte(`"two"`), Keep: []byte(`"acme/one"`)}
	for _, c := range []struct {
		models, dependsOn string
		affects, hasPin   bool
	}{
		{"", "models", true, true},
		{"cellar/small", "models", false, false},
		{"cellar/small", "", true, true},
		{"cellar/one", "models", false, false},
		{"acme/one cellar/small", "models", true, true},
		{"acme/two cellar/small", "models", true, false},
	} {
		model.OldDependsOn = strings.Fields(c.dependsOn)
		p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{Uses: fact.Uses{Models: strings.Fields(c.models)}}}
		if got := finding.InDefaults(p, flip.Difference{Changes: []flip.Change{model}})[0]; got.AffectsMe != c.affects || got.Pin.Exists() != c.hasPin {
			t.Errorf("with %q: got %+v", c.models, got)
		}
	}
}
