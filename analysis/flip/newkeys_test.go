package flip

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"observe/analysis/release"
	"observe/internal/fact"
	"observe/internal/profile"
)

func ranked(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d %s %s", c.Rank, c.Key, c.Keep)))
	}
	return strings.Join(lines, "; ")
}

func TestNewKeysThatActOnAnInstall(t *testing.T) {
	for _, test := range []struct{ name, old, new, notes, want string }{
		{"acts unasked", ``, `table pump.autoUpdate true`, "", "2 pump.autoUpdate false"},
		{"lets devices in", ``, `table pump.pairing.byPing true`, "", "1 pump.pairing.byPing false"},
		{"a feature is one row", ``, `table shell.enabled true; table shell.maxRows 9`, "", "1 shell.enabled false"},
		{"a feature that is off", ``, `table shell.enabled false; table shell.autoRun true`, "", ""},
		{"a plain switch", ``, `table pump.greeting true`, "", "3 pump.greeting false"},
		{"a mode in the notes", ``, `table pump.replies "quiet"`, "- Replies are now quiet; `pump.replies` restores them.", `2 pump.replies "loud"`},
		{"an option in the notes", ``, `table pump.replies "quiet"`, "- Add optional `pump.replies`, quiet by default.", "3 pump.replies"},
		{"now opt-in", ``, `table pump.priming false`, "- Make priming opt-in via `pump.priming`.", "2 pump.priming true"},
		{"a new option", ``, `table pump.priming false`, "- Add opt-in priming with `pump.priming`.", ""},
		{"announced, and since undone", ``, `table pump.replies "loud"`, "- Replies are now quiet; `pump.replies: \"loud\"` restores them.", ""},
		{"respelled", `table pump.enableAutoFill true`, `table pump.autoFillEnabled true`, "", ""},
		{"a way to forbid", ``, `table shell.allowPipes true`, "- `shell.allowPipes` is now on by default.", "3 shell.allowPipes false"},
		{"a way back", ``, `table pump.dangerouslyTrustNames false`, "- Names are refused by default; set `dangerouslyTrustNames` to go on.", "3 pump.dangerouslyTrustNames true"},
		{"a way out that may be new", ``, `table pump.dangerouslyTrustNames false`, "- Add `pump.dangerouslyTrustNames` for odd setups.", "3 pump.dangerouslyTrustNames"},
		{"a way back for another channel", ``, `table channels.mail.dangerouslyTrustNames false`, "- Post: names are refused by default; see `dangerouslyTrustNames`.", "3 channels.mail.dangerouslyTrustNames"},
		{"a name for an old constant", `constant - 9 a:MAX_ROWS`, `fallback pump.maxRows 9 a:MAX_ROWS`, "", ""},
		{"moved without a word", `table tank.autoFill true`, `table pump.autoFill true`, "", ""},
		{"read before it was declared", `guard pump.autoFill true f`, `table pump.autoFill true`, "", ""},
		{"a switch for what was there", `constant - 9 a:PUMP_AUTO_FILL_LITRES`, `table pump.autoFill true`, "", "3 pump.autoFill false"},
		{"a schema mended in the notes", ``, `table pump.greeting true`, "- Restore `pump.greeting`, which no longer fails.", "3 pump.greeting false"},
		{"notes on another channel", ``, `table channels.mail.peek.lines true`, "- Post: `peek.lines` is on by default.", "3 channels.mail.peek.lines false"},
		{"a switch and its long form", ``, `table pump.autoName true; table pump.autoName.enabled true`, "", "2 pump.autoName.enabled false"},
		{"a new feature that is opt-in", ``, `table naps.enabled false`, "- Naps are now opt-in, with `naps.enabled`.", ""},
		{"a count", ``, `fallback pump.strokes 3 f`, "", "3 pump.strokes"},
		{"a duration", ``, `fallback pump.drainAfter "7d" f`, "", "3 pump.drainAfter"},
		{"opt-in, and no longer always", ``, `table pump.notice false`, "- Add `pump.notice`, so that it is opt-in instead of always there.", "2 pump.notice true"},
		{"a list in the notes", ``, `table pump.files ["a"]`, "- Files are read by default; see `pump.files`.", "3 pump.files"},
		{"its resolver decides", ``, `fallback pump.replies "quiet" resolveReplies; fallback pump.replies "loud" f`, "", "3 pump.replies"},
		{"an address", ``, `table pump.host "127.0.0.1"`, "", "3 pump.host"},
		{"folders to keep to", ``, `table pump.fileRoots ["/a"]`, "", "3 pump.fileRoots"},
		{"allowed until now", ``, `table pump.allowPrivateWells false`, "- Block private wells by default (opt-in: `pump.allowPrivateWells`).", "3 pump.allowPrivateWells true"},
		{"a list of the code's own", ``, `list pump.skip ["a"] f`, "", "3 pump.skip"},
		{"read after a narrower key", `table pump.night.size 1`, `table pump.night.size 1; fallback pump.autoRun true f; fallback pump.night.autoRun true f`, "", "2 pump.night.autoRun false; 3 pump.autoRun"},
		{"a wait of nothing", ``, `table pump.restMs 0`, "- Set the rest under `pump`; the default is none.", "3 pump.restMs"},
		{"gains a default", `computed pump.litres null f; table pump.litres.x 1`, `fallback pump.litres 9 a:DEFAULT_LITRES; table pump.litres.x 1`, "", "3 pump.litres"},
		{"the choice that the code never asks for", ``, `guard pump.replies "quiet" f`, "", ""},
		{"a switch that another channel had", `table channels.post.sendReceipts true`, `table channels.mail.sendReceipts true`, "", "3 channels.mail.sendReceipts false"},
		{"a new channel", ``, `table channels.post.autoReply true`, "", ""},
		{"a new plugin that is off", ``, `table plugins.sweep.enabled false; table plugins.sweep.autoRun true`, "", ""},
	} {
		const always = "table pump.size 1; table channels.mail.size 1; table plugins.mop.size 1"
		old, new := invented(strings.TrimSuffix(always+";"+test.old, ";")), invented(always+";"+test.new)
		new.Choices = map[string][]json.RawMessage{"pump.replies": {[]byte(`"quiet"`), []byte(`"loud"`)}}
		if got := ranked(Diff(old, new, Context{Notes: test.notes, Vocabulary: vocabulary}).NewDefaults); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestDirection(t *testing.T) {
	for line := range strings.Lines(`loosens exec.security "deny" "full"
		tightens exec.security "full" "deny"
		loosens exec.ask "on-miss" "off"
		tightens browser.allowPrivateNetwork true false
		loosens auth.allowInsecure false true
		tightens security.redact false true
		loosens cors.origins ["a"] ["*"]
		loosens exec.deny ["a","b"] ["a"]
		loosens helper.sandbox "workspace-write" "danger-full-access"
		tightens chat.autoJoin "always" "off"
		- chat.joinGreeting false true
		- search.remote.batch.enabled true false
		tightens remoteControl.enabled true false
		- helper.sandbox "standard" "full-isolation"
		- mail.execApprovals.enabled true false
		- display.streaming false true`) {
		cells := strings.Fields(line)
		d := Diff(invented("table "+cells[1]+" "+cells[2]), invented("table "+cells[1]+" "+cells[3]), Context{})
		if got := d.Changes[0].Direction; string(got) != strings.Trim(cells[0], "-") {
			t.Errorf("%s: got %q", cells, got)
		}
	}
}

func TestAFeatureThatTurnsOnIsOneRow(t *testing.T) {
	d := Diff(invented(`table search.enabled false; table search.mode "a"`), invented(`table search.enabled true; table search.mode "b"`), Context{})
	if got := ranked(d.Changes); got != `2 search.enabled false; 3 search.mode "a"` || d.Changes[1].ImportantIfSet != "search.enabled" {
		t.Errorf("got %s", got)
	}
}

func TestALongerJumpTellsNoLess(t *testing.T) {
	var facts fact.Project
	for _, version := range []string{"1.0.0", "2.0.0", "3.0.0", "4.0.0"} {
		facts.Packages = append(facts.Packages, fact.Package{Version: version})
	}
	releases := release.Join(facts, profile.Semver, time.Now())
	flipped := func(key, old, new, after, first string) Flip {
		return Flip{Change: Change{Key: key, Old: []byte(old), Keep: []byte(old), New: []byte(new), Rank: 2}, Line: "main", After: after, FirstStable: &first}
	}
	history := History{Flips: []Flip{
		flipped("undone", "true", "false", "3.0.0", "4.0.0"), flipped("undone", "false", "true", "2.0.0", "3.0.0"),
		flipped("came", "false", "true", "2.0.0", "3.0.0"), flipped("unseen", `"a"`, `"b"`, "2.0.0", "3.0.0"), flipped("gone", "false", "true", "2.0.0", "3.0.0"),
	}}
	old, new := invented(`table undone false; computed unseen null f`), invented(`table undone false; table came true; table unseen "b"`)
	old.Keys = []string{"unseen"}
	d := Diff(old, new, Context{}).WithFlipsOnTheWay(history, releases, releases[0], releases[3], old, new)
	if changed, added := ranked(d.Changes), ranked(d.NewDefaults); changed != `2 unseen "a"` || added != "2 came false" {
		t.Errorf("got %q and %q", changed, added)
	}
}

func TestALastResortIsNotImportant(t *testing.T) {
	old, new := invented(`fallback search.provider "a" f`), invented(`fallback search.provider "b" f`)
	if got := ranked(Diff(old, new, Context{}).Changes); got != `1 search.provider "a"` {
		t.Errorf("without help: got %s", got)
	}
	old.Help = map[string]string{"search.provider": "Auto-detected from the keys that are set."}
	new.Help = old.Help
	if got := ranked(Diff(old, new, Context{}).Changes); got != `3 search.provider "a"` {
		t.Errorf("got %s", got)
	}
}

func TestAKeyThatTheOldCodeReadIsMinorAndHasNoPinWhenItEntersTheSchema(t *testing.T) {
	old, new := invented("table pump.size 1"), invented("table pump.size 1; table pump.cleanup.enabled true")
	before := ranked(Diff(old, new, Context{}).NewDefaults)
	old.Undeclared = []string{"pump.cleanup"}
	if after := ranked(Diff(old, new, Context{}).NewDefaults); before != "1 pump.cleanup.enabled false" || strings.TrimSpace(after) != "3 pump.cleanup.enabled" {
		t.Errorf("got %q, and %q once the old code reads it", before, after)
	}
}

func TestAKeyWhoseOldDefaultWasNotSeenMayHaveMoved(t *testing.T) {
	const key = "channels.mail.net.dangerouslyTrustNames"
	for former, want := range map[string]string{"channels.mail.trustNames": "", "channels.mail.greeting": "3 " + key} {
		old, new := invented(`table channels.mail.size 1`), invented(`table channels.mail.size 1; table `+key+` false`)
		old.Keys, new.Keys = []string{former, "channels.mail.size"}, []string{key, "channels.mail.size"}
		if got := ranked(Diff(old, new, Context{Vocabulary: vocabulary}).NewDefaults); got != want {
			t.Errorf("after %s: got %q, want %q", former, got, want)
		}
	}
}

func TestASwitchForAnOldDecisionIsNoImportantChange(t *testing.T) {
	for before, want := range map[string]string{"shouldRunPump": "3 pump.autoRun false", "shouldStopPump": "2 pump.autoRun false"} {
		old, new := invented("table pump.size 1"), invented("guard pump.autoRun true shouldRunPump; table pump.size 1")
		old.Predicates, new.Values[0].Predicate = []string{before}, "shouldRunPump"
		if got := ranked(Diff(old, new, Context{Vocabulary: vocabulary}).NewDefaults); got != want {
			t.Errorf("after %s: got %q, want %q", before, got, want)
		}
	}
}
