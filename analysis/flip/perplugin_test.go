package flip

import (
	"fmt"
	"testing"
)

func TestAChangeForOnePluginHasNoPin(t *testing.T) {
	for _, test := range []struct{ name, old, new, want string }{
		{
			"a provider's model, under a new key",
			`provider paint.model "well/a" extensions/well/a:; provider paint.model "mill/a" extensions/mill/a:`,
			`provider media.paint "well/b" extensions/well/a:; provider media.paint "mill/a" extensions/mill/a:`,
			`media.paint "well/a">"well/b"`,
		},
		{
			"one of a provider's several levels, beside one that only gains a level",
			`provider think "low" extensions/well/a:; provider think "mid" extensions/well/a:; provider think "low" extensions/mill/a:`,
			`provider think "mid" extensions/well/a:; provider think "low" extensions/mill/a:; provider think "high" extensions/mill/a:`,
			`think "low">"mid"`,
		},
		{"a plugin's own value", `fallback wait 1 f; fallback wait 1 extensions/well/a:A`, `fallback wait 1 f; fallback wait 2 extensions/well/a:B; fallback wait 1 extensions/mill/a:A`, `wait 1>2`},
	} {
		old, new := invented(test.old), invented(test.new)
		old.Values, new.Values = withPlugins(old.Values), withPlugins(new.Values)
		d := Diff(old, new, Context{})
		if got := summary(d); got != test.want {
			t.Fatalf("%s: got %q, want %q", test.name, got, test.want)
		}
		c := d.Changes[0]
		if got := fmt.Sprintf("%d %s %s%s", c.Rank, c.OnlyWith, c.Keep, c.NoKeep); got != "3 well conditional" {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}

func TestAListThatWasMergedIsNoPin(t *testing.T) {
	d := Diff(invented(`list deny ["a"] a.ts:DEFAULT_DENY`), invented(`fallback deny ["a","b"] a.ts:DEFAULT_DENY`), Context{})
	if len(d.Changes) != 1 || d.Changes[0].Keep != nil {
		t.Errorf("got %+v", d.Changes)
	}
}

func TestTheCoresHelperCastsNoDoubtOnAPluginsOwnKey(t *testing.T) {
	old := invented(`fallback channels.well.mode "off" extensions/well/a:A; fallback channels.well.mode "slow" helper`)
	new := invented(`fallback channels.well.mode "slow" extensions/well/a:A; fallback channels.well.mode "slow" helper`)
	old.Values, new.Values = withPlugins(old.Values), withPlugins(new.Values)
	if d := Diff(old, new, Context{}); summary(d) != `channels.well.mode "off">"slow"` || !d.Changes[0].Important() {
		t.Errorf("got %+v", d.Changes)
	}
}

func TestAChangeInTheCoresProfileNamesItsModels(t *testing.T) {
	old, new := invented(`provider think "high" a`), invented(`provider think "low" a`)
	old.Values[0].In, new.Values[0].In = "ACME_2_THINKING_PROFILE", "ACME_2_THINKING_PROFILE"
	if d := Diff(old, new, Context{}); len(d.Changes) != 1 || d.Changes[0].OnlyWith != "acme 2" || d.Changes[0].Keep != nil {
		t.Errorf("got %+v", d.Changes)
	}
}

func TestOneOfAKeysListsChanges(t *testing.T) {
	const same = `; list deny ["c"] ALWAYS`
	d := Diff(invented(`list deny ["a"] AT_NIGHT`+same), invented(`list deny ["a","b"] AT_NIGHT`+same), Context{})
	if len(d.Changes) != 1 || string(d.Changes[0].New) != `["a","b"]` || d.Changes[0].Keep != nil {
		t.Errorf("got %+v", d.Changes)
	}
}
