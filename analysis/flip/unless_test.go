package flip

import (
	"strings"
	"testing"
)

func TestAKeyStandsInOnlyIfAllTheCodeAndTheOldReleaseReadIt(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"fallback pause.post 0 pauseOf; fallback pause.all 0 pauseOf", "fallback pause.post 3 pauseOf", "pause.all"},
		{"fallback pause.post 0 pauseOf; fallback pause.all 0 other", "fallback pause.post 3 pauseOf", ""},
		{"fallback pause.post 0 pauseOf; fallback pause.all 0 pauseOf", "fallback pause.post 3 pauseOf; fallback pause.post 3 other", ""},
	} {
		new := invented(c.new)
		new.Values[0].Unless = []string{"pause.all"}
		if got := Diff(invented(c.old), new, Context{}).Changes; len(got) != 1 || strings.Join(got[0].Unless, " ") != c.want {
			t.Errorf("%s → %s: got %+v", c.old, c.new, got)
		}
	}
}

func TestAChangeNamesTheKeysThatDecidedTheOldDefault(t *testing.T) {
	old, new := invented("fallback keep.days 30 daysOf; fallback keep.all 0 daysOf; fallback keep.days 9 other"), invented("fallback keep.days 90 daysOf")
	old.Values[0].DependsOn, old.Values[0].Unless = []string{"keep.lean"}, []string{"keep.all", "keep.prune"}
	old.Values[2].DependsOn = []string{"keep.unrelated"}
	new.Values[0].Unless = []string{"keep.all"}
	if got := Diff(old, new, Context{}).Changes; len(got) != 1 || strings.Join(got[0].OldDependsOn, " ") != "keep.lean keep.prune" {
		t.Errorf("got %+v", got)
	}
}
