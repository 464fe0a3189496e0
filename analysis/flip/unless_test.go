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
