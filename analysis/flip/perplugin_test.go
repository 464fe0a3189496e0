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
