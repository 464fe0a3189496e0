package flip

import (
	"encoding/json"
	"testing"

	"observe/internal/fact"
)

func TestKeepIsHeldAgainstWhatAWrittenValueDoes(t *testing.T) {
	release := func(value string, explicit ...fact.Explicit) fact.Defaults {
		return fact.Defaults{
			Keys: []string{"pump.setting"}, Explicit: map[string][]fact.Explicit{"pump.setting": explicit},
			Values: []fact.Default{{Key: "pump.setting", Form: fact.FormFallback, In: "resolve", Value: json.RawMessage(value)}},
		}
	}
	written := func(value string, effect fact.ExplicitEffect, other string) fact.Explicit {
		return fact.Explicit{Value: json.RawMessage(value), Effect: effect, Other: json.RawMessage(other)}
	}
	for _, c := range []struct {
		old, new fact.Defaults
		want     string
	}{
		{release(`"a"`), release(`"b"`, written(`"c"`, fact.Means, `"b"`)), `"a"`},
		{release(`"a"`), release(`"b"`, written(`"a"`, fact.Means, `"b"`)), "ignored"},
		{release(`"a"`, written(`"a"`, fact.UnlikeUnset, "")), release(`"b"`), "unlike_unset"},
		{release(`"a"`, written(`"a"`, fact.DefaultAtTimes, `"c"`)), release(`"b"`), "conditional"},
		{release("null"), release("5", written("false", fact.Means, "null")), "false"},
		{release("null"), release("5"), "no_value"},
	} {
		changes := Diff(c.old, c.new, Context{}).Changes
		if len(changes) != 1 {
			t.Fatalf("%s: got %+v", c.want, changes)
		}
		got := string(changes[0].Keep)
		if got == "" {
			got = string(changes[0].WhyNoKeep())
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNoPinSwitchesOffAFeatureThatWasMergedIntoAnother(t *testing.T) {
	for merged, want := range map[string]NoKeep{"bell": SideEffect, "never": "", "alarm.tone": ""} {
		old, new := invented("table alarm.enabled false"), invented("table alarm.enabled true")
		old.Keys, new.Renames = []string{"alarm.enabled", "alarm.tone", "bell.to"}, map[string]string{merged: "alarm"}
		if got := Diff(old, new, Context{}).Changes; len(got) != 1 || got[0].NoKeep != want || (got[0].Keep == nil) != (want != "") {
			t.Errorf("with %s merged: got %+v", merged, got)
		}
	}
}

func TestANewKeyThatIsOffIsNotPinnedOnThoughItIsAlwaysReported(t *testing.T) {
	old := fact.Defaults{Keys: []string{"pump.mode"}}
	new := fact.Defaults{Keys: []string{"pump.mode", "pump.night"}, Values: []fact.Default{{Key: "pump.night", Form: fact.FormFallback, Value: []byte("false")}}}
	if got := Diff(old, new, Context{AlwaysReport: []string{"pump.night"}}).NewDefaults; len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAListThatIsMergedHasNoPin(t *testing.T) {
	changes := Diff(invented(`fallback deny ["a"] f`), invented(`list deny ["a","b"] g`), Context{}).Changes
	if len(changes) != 1 || changes[0].Rank != 3 || changes[0].Keep != nil {
		t.Errorf("got %+v", changes)
	}
}

func TestAKeyOfOneEntryNeedsThatEntry(t *testing.T) {
	old, new := invented(`comparison hooks.bell.loud true f`), invented(`comparison hooks.bell.loud false f`)
	old.Keys, new.Keys = []string{"hooks.*.enabled"}, []string{"hooks.*.enabled"}
	if changes := Diff(old, new, Context{}).Changes; len(changes) != 1 || changes[0].Needs != "hooks.bell.enabled" {
		t.Errorf("got %+v", changes)
	}
}

func TestTheManualIsBelievedOfAKeyWithOneChoice(t *testing.T) {
	old, new := invented(`manual engine "a"`), invented(`manual engine "b"; fallback engine "b" f`)
	before := summary(Diff(old, new, Context{}))
	old.Choices = map[string][]json.RawMessage{"engine": {[]byte(`"a"`)}}
	if after := summary(Diff(old, new, Context{})); before != "" || after != `engine "a">"b"` {
		t.Errorf("got %q, and %q with one choice", before, after)
	}
}
