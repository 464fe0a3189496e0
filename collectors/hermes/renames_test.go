package hermes

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The keys and the messages are invented.
func TestRenamesComeFromTheMigrationsMessages(t *testing.T) {
	const table = "DEFAULT_CONFIG = {'pump': {'rate': 1, 'size': 2, 'valve': {'bore': 3}}, 'tank': {'size': 4}}\n"
	for message, want := range map[string]map[string]string{
		`"Moved engine.speed → pump.rate."`:    {"engine.speed": "pump.rate"},
		`"Moved engine.speed -> pump.rate"`:    {"engine.speed": "pump.rate"},
		`"pump.bulk 1 → size 20"`:              {"pump.bulk": "pump.size"},
		`f"{part}.bulk → size={value}"`:        {"pump.bulk": "pump.size", "tank.bulk": "tank.size"},
		`"tap → pump.valve"`:                   {"tap": "pump.valve", "pump.tap": "pump.valve"},
		`"engine → pump"`:                      {"engine": "pump"},
		`"engine.tap_* → pump.valve: done"`:    {"engine.tap_bore": "pump.valve.bore"},
		`"pump.rate → pump.size"`:              nil, // both are still keys
		`"pump.rate 24 → 1, and slow → off"`:   nil,
		`"engine.speed → pump.absent"`:         nil,
		`"" # engine.speed → pump.rate` + "\n": nil,
	} {
		step := "def migrate_config():\n    if stale():\n        say(note=[" + message + "])\n"
		for _, tree := range []files{
			{"hermes_cli/config.py": table + step + "HELP = 'menu → pump'"},
			{"hermes_cli/config_defaults.py": table, "hermes_cli/config_migrations.py": step},
		} {
			found, err := Read(tree.read)
			if diff := cmp.Diff(want, found.Renames, cmpopts.EquateEmpty()); err != nil || diff != "" {
				t.Errorf("%s: %v (-want +got):\n%s", message, err, diff)
			}
		}
	}
}
