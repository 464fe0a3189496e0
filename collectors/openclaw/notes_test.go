package openclaw

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	releases "observe/analysis/release"
)

func TestTheCutChangelogKeepsEveryBreakingChange(t *testing.T) {
	const invented = `## 2030.1.2
### Incompatible changes
- Pumps need a key.
` + "```sh\n# Make one.\npump key\n```" + `
#### Valves
- Valves are gone.
### Fixes
- Fix a leak.
- feat(hose)!: hoses are counted in metres,
  and no longer in feet.
- Fix another.

Nothing else has a new default.

**Breaking changes**
- Tanks are gone.
- So are lids.
`
	want := releases.BreakingIn(invented, "")
	cut := linesAboutDefaults(invented, nil)
	if diff := cmp.Diff(want, releases.BreakingIn(cut, "")); diff != "" || len(want) != 5 || len(cut) >= len(invented) {
		t.Errorf("%d changes in\n%s%s", len(want), cut, diff)
	}
}
