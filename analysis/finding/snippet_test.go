package finding_test

import (
	"encoding/json"
	"fmt"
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

// pumpRules are those of an invented release with one section, whose keys are switches but for those named.
func pumpRules(keys ...string) *fact.SettingsRules {
	const flag, mode, valve, valveOrFlag, pump, root = 1, 2, 3, 4, 5, 6
	section := fact.Schema{Type: "object", Closed: true, Keys: map[string]int{"valve": valveOrFlag}}
	for _, key := range keys {
		section.Keys[key] = map[bool]int{true: mode, false: flag}[key == "mode"]
	}
	return &fact.SettingsRules{Root: root, MigratesWhen: fact.MigratesAtStart, Schemas: []fact.Schema{
		flag: {Type: "boolean"}, mode: {Choices: []any{"off", "new"}}, valve: {Type: "object", Keys: map[string]int{"open": flag}},
		valveOrFlag: {AnyOf: []int{valve, flag}}, pump: section, root: {Type: "object", Closed: true, Keys: map[string]int{"pump": pump}},
	}}
}

func pumpUpgrade(t *testing.T, settings string, d flip.Difference) finding.Upgrade {
	t.Helper()
	install := fact.Install{SettingsRead: true}
	if err := json.Unmarshal([]byte(settings), &install.Settings); err != nil {
		t.Fatal(err)
	}
	target := pumpRules("night", "mode", "fresh", "loud")
	target.Migrations = []fact.Migration{
		{Path: "pump.enabled", Action: fact.MoveKey, To: "pump.mode", Converts: true}, {Path: "pump.loud", Action: fact.MoveKey, To: "pump.mode", Converts: true},
	}
	facts := map[string]fact.Defaults{"v1": {Settings: pumpRules("night", "enabled", "loud", "gone")}, "v2": {Settings: target}}
	p := &snapshot.Project{Profile: profile.OpenClaw, Install: install, Defaults: &snapshot.Defaults{Facts: facts}}
	u := finding.Upgrade{Project: p, Difference: d}
	u.From.Tag, u.To.Tag = "v1", "v2"
	return u
}

func TestEachPinGoesWhereItIsAccepted(t *testing.T) {
	respelled, guard := change("pump.mode", 1, "false"), change("pump.night", 2, "true")
	respelled.Keep, guard.Direction = []byte(`"off"`), flip.Tightens
	dependent := change("pump.night", 1, "false")
	dependent.OldDependsOn = []string{"pump.loud"}
	sets := func(key string) func(finding.Upgrade) {
		return func(u finding.Upgrade) { u.Project.Install.SetKeys = []string{key} }
	}
	renames := []flip.Rename{{From: "pump.enabled", To: "pump.mode"}}
	changed := func(c flip.Change) flip.Difference {
		return flip.Difference{Changes: []flip.Change{c}, Renamed: renames}
	}
	for name, c := range map[string]struct {
		settings   string
		difference flip.Difference
		adjust     func(finding.Upgrade)
		// want has the pins for before, for after, and in all, and then why one is left out.
		want string
	}{
		"in both":   {"{}", changed(change("pump.night", 1, "false")), nil, `{"night":false} null {"night":false}`},
		"respelled": {"{}", changed(respelled), nil, `{"enabled":false} {"mode":"off"} {"mode":"off"}`},
		"respelled, in a file that is not migrated": {
			"{}", changed(respelled), func(u finding.Upgrade) { u.Project.Install.HasIncludes = true }, `null {"mode":"off"} {"mode":"off"}`,
		},
		"new": {
			"{}", flip.Difference{NewDefaults: []flip.Change{{Key: "pump.fresh", Rank: 1, New: []byte("true"), Keep: []byte("false")}}}, nil,
			`null {"fresh":false} {"fresh":false}`,
		},
		"retired":              {"{}", changed(change("pump.gone", 1, "false")), nil, "null null null retired"},
		"a choice is gone":     {"{}", changed(change("pump.mode", 1, `"old"`)), nil, "null null null refused"},
		"tightens":             {"{}", changed(guard), nil, "null null null weakens"},
		"below a plain value":  {`{"pump": {"valve": true}}`, changed(change("pump.valve.open", 1, "false")), nil, "null null null short_form"},
		"beside its successor": {`{"pump": {"mode": "new"}}`, changed(change("pump.loud", 1, "false")), nil, "null null null conflicts"},
		"where the user's settings gave another old default": {`{"pump": {"loud": true}}`, changed(dependent), sets("pump.loud"), "null null null own_setting"},
		"where they did not": {"{}", changed(dependent), nil, `{"night":false} null {"night":false}`},
		"where the key must stay unset": {
			"{}", changed(change("pump.night", 1, "false")), func(u finding.Upgrade) { u.Project.Install.Uses.SideEffects = []string{"pump"} }, "null null null side_effect",
		},
		"in the section that a value is moved to": {
			`{"pump": {"gone": true}}`, changed(change("pump.valve.open", 1, "false")), func(u finding.Upgrade) {
				u.Project.Defaults.Facts["v2"].Settings.Migrations = []fact.Migration{{Path: "pump.gone", Action: fact.MoveKey, To: "pump.valve", Converts: true}}
			}, "null null null side_effect",
		},
		"in a plugin of the user's": {
			"{}", changed(change("pump.night", 1, "false")), func(u finding.Upgrade) { u.Project.Install.Moved = map[string]string{"pump": "own"} },
			"null null null foreign_plugin",
		},
	} {
		u := pumpUpgrade(t, c.settings, c.difference)
		if c.adjust != nil {
			c.adjust(u)
		}
		found := finding.Find(u)
		var got []string
		for _, part := range []finding.Part{finding.Before, finding.After, finding.Whole} {
			pins, _ := json.Marshal(found.Pins(part)["pump"])
			got = append(got, string(pins))
		}
		for _, f := range found.OutsideSnippet() {
			got = append(got, string(f.Pin.Obstacle)+string(f.Pin.Optional))
			for _, language := range []i18n.Language{i18n.English, i18n.Korean} {
				if said := prose.Plain(language, time.Time{}).OutsideSnippet(found); len(said) != 1 || !strings.Contains(said[0], f.MaskedKey) || strings.Contains(said[0], "finding.") {
					t.Errorf("%s: it is explained as %q", name, said)
				}
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestAValueThatIsMovedToAKeySetsIt(t *testing.T) {
	u := pumpUpgrade(t, `{"pump": {"loud": true}}`, flip.Difference{Changes: []flip.Change{change("pump.mode", 1, `"off"`)}})
	found := finding.Find(u).Where(func(f finding.Finding) bool { return f.Kind == finding.KindDefault })
	if len(found) != 1 || !found[0].SetByUser || found[0].AffectsMe {
		t.Errorf("got %+v", found)
	}
}

func TestEachKeyThatAnOldDefaultFollowedIsNamed(t *testing.T) {
	night, mode := change("pump.night", 1, "false"), change("pump.mode", 1, `"off"`)
	night.OldDependsOn, mode.OldDependsOn = []string{"tank.size", "tank.dark"}, []string{"tank.lean"}
	p := &snapshot.Project{Profile: profile.OpenClaw, Install: fact.Install{SetKeys: []string{"tank.dark", "tank.lean"}}}
	said := prose.Plain(i18n.English, time.Time{}).OutsideSnippet(finding.InDefaults(p, flip.Difference{Changes: []flip.Change{night, mode}}))
	if len(said) != 2 || !strings.Contains(said[0], "your own tank.dark") || !strings.Contains(said[1], "your own tank.lean") {
		t.Errorf("got %q", said)
	}
}

func TestWithoutSettingsNoSnippetMakesASectionForAChannel(t *testing.T) {
	p := &snapshot.Project{Profile: profile.OpenClaw}
	found := finding.InDefaults(p, flip.Difference{Changes: []flip.Change{change("channels.pigeon.quiet", 1, "false")}})
	if found.Snippet(p, finding.Whole) != "" || found[0].Pin.Command == "" {
		t.Errorf("got %+v", found)
	}
}

func TestAChannelsPinMayMissAnAccountWithItsOwnSection(t *testing.T) {
	for account, want := range map[string]finding.Caveat{
		`{"token": "x"}`: "", `{"draft": {"mode": "own"}}`: "", `{"draft": "own"}`: "", `{"draft": {"lines": 3}}`: finding.Accounts,
	} {
		p := pumpUpgrade(t, `{"channels": {"pigeon": {"accounts": {"loft": `+account+`}}}}`, flip.Difference{}).Project
		found := finding.InDefaults(p, flip.Difference{Changes: []flip.Change{change("channels.pigeon.draft.mode", 2, `"off"`)}})
		said := prose.Plain(i18n.English, time.Time{}).Finding(found[0]).Action
		if found[0].Pin.Optional != want || strings.Contains(said, "each account") != (want != "") {
			t.Errorf("with %s: got %+v, %q", account, found[0].Pin, said)
		}
	}
}

func TestNoNameOfTheUsersIsStoredOrPublished(t *testing.T) {
	u := pumpUpgrade(t, `{"kitchen": 1, "pump": {"granny": {"attic": 1}, "gone": true, "mode": "hunter"}}`, flip.Difference{Changes: []flip.Change{change("pump.night", 1, "false")}})
	u.Project.Install.Moved = map[string]string{"pump": "cellar"}
	found := finding.Find(u)
	stored, _ := json.Marshal(found)
	for _, f := range found {
		stored = fmt.Append(stored, prose.Plain(i18n.English, time.Time{}).Finding(f))
	}
	text := string(stored)
	for _, name := range []string{"kitchen", "granny", "attic", "hunter", "cellar"} {
		if strings.Contains(text, name) {
			t.Errorf("%s is in %s", name, text)
		}
	}
	if len(found) != 5 || !strings.Contains(text, "pump.gone") {
		t.Errorf("got %s", text)
	}
}
