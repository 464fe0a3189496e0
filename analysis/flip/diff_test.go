package flip

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"observe/internal/fact"
	"observe/internal/profile"
)

// invented builds a release from lines of "form key value place", where "-" is
// no key and place is a function, or a table's or constant's path:SYMBOL.
func invented(lines string) fact.Defaults {
	d := fact.Defaults{Reader: "invented/1"}
	for line := range strings.SplitSeq(lines, ";") {
		cells := append(strings.Fields(line), "")
		value := fact.Default{Form: fact.Form(cells[0]), Key: strings.Trim(cells[1], "-"), Value: json.RawMessage(cells[2]), Path: "a.ts"}
		if path, symbol, named := strings.Cut(cells[3], ":"); named {
			value.Path, value.Symbol = path, symbol
		} else {
			value.In = cells[3]
		}
		d.Values = append(d.Values, value)
	}
	return d
}

func summary(d Difference) string {
	var lines []string
	for _, c := range d.Changes {
		lines = append(lines, fmt.Sprintf("%s %s>%s", c.Key, c.Old, c.New))
	}
	return strings.Join(lines, "; ")
}

func TestDiffPairsValues(t *testing.T) {
	for _, test := range []struct{ name, old, new, want string }{
		{"table", `table k 1`, `table k 2`, `k 1>2`},
		{"equal numbers", `table k 1`, `table k 1.0`, ``},
		{"the same address", `fallback k "127.0.0.1" f`, `fallback k "localhost" f`, ``},
		{"off respelled", `fallback k "off" f`, `guard k false f`, ``},
		{"a new case in a new function", `fallback k "a" f`, `conditional k ["b","a"] g`, `k "a">"b"`},
		{"null is a value", `table k 9`, `table k null`, `k 9>null`},
		{"main table wins", `table k 1; side_table k 5 b:S`, `table k 2; side_table k 6 b:S`, `k 1>2`},
		{"side table alone", `table k 1; side_table k 5 b:S`, `table k 1; side_table k 6 c:S`, `k 5>6`},
		{"side table appears", `table k 1`, `table k 1; side_table k 6 b:S`, `k 1>6`},
		{"side table repeats it", `table k 1`, `table k 1; side_table k 1 b:S`, ``},
		{"main table overrides", `side_table k null b:S`, `table k true; side_table k null b:S`, `k null>true`},
		{"moved between tables", `side_table k 5 b:S`, `table k 1`, `k 5>1`},
		{"template apart", `table k 1; template k 5`, `table k 1; template k 6`, `k 5>6`},
		{"template is no runtime default", `template k 5`, `table k 1`, ``},
		{"function moved", `comparison k false f`, `guard k true g`, `k false>true`},
		{"a constant whose key is now tied by name", `fallback k 1 a:DEFAULT_ROPE; constant - 1 a:DEFAULT_ROPE`, `by_name k 2 g; constant - 2 a:DEFAULT_ROPE`, `k 1>2`},
		{"stale reader", `fallback k 1 f; fallback k 1 g`, `fallback k 2 f; fallback k 1 g`, `k 1>2`},
		{"new reader disagrees", `fallback k 1 f`, `fallback k 1 f; fallback k 2 g`, ``},
		{"a guard is left beside a new fallback", `fallback k 1 f; guard k 1 g`, `fallback k 2 h; guard k 1 g`, `k 1>2`},
		{"a renamed reader, and a new one", `fallback k 1 f`, `fallback k 1 g; fallback k 2 h`, ``},
		{"the old value prevails", `guard k 1 f; guard k 1 g; guard k 1 h; guard k 1 i`, `guard k 2 f; guard k 1 g; guard k 1 h; guard k 1 i`, ``},
		{"other code, against the help", `guard k false f; help k false`, `guard k true g; help k false`, ``},
		{"another fallback, and late help", `fallback k 1 f; help k 1`, `fallback k 2 g; help k 1`, `k 1>2`},
		{"a plugin's own idea", `fallback k 1 src/a:A`, `fallback k 2 extensions/well/a:B`, ``},
		{"moved into its plugin", `fallback well.k 1 src/a:A`, `fallback well.k 2 extensions/well/a:B`, `well.k 1>2`},
		{"another reader had it", `guard k true f; comparison k false g`, `guard k false f; comparison k false g`, ``},
		{"most readers had it", `fallback k 1 f; fallback k 2 g; fallback k 2 h`, `fallback k 2 f; fallback k 2 g`, ``},
		{"help had it", `guard k true f; help k false`, `guard k false f; help k false`, ``},
		{"late help", `fallback k 2 f; help k 1`, `fallback k 2 f; help k 2`, ``},
		{"help against code", `fallback k 1 f; help k 1`, `fallback k 1 f; help k 2`, ``},
		{"a channel's help against the core's code", `fallback channels.a.k 1 f; help channels.a.k 1`, `fallback channels.a.k 1 f; help channels.a.k 2`, `channels.a.k 1>2`},
		{"a plugin overrides the core", `fallback well.k 1 f`, `fallback well.k 1 f; fallback well.k 2 extensions/well/a:B`, `well.k 1>2`},
		{"a feature no longer needs its section", `section k false a:createK`, `section k true a:createK`, `k false>true`},
		{"two features of one section", `section k false a:createK`, `section k true a:createJ`, ``},
		{"a new case", `conditional k ["a","b"] f`, `conditional k ["c","a","b"] f`, `k "a|b">"c"`},
		{"no longer computed", `computed k null f`, `guard k true g; help k true`, `k "true|false">true`},
		{"help, and code that has come into sight", `help k 1`, `fallback k 1 f; fallback k 2 g; help k 2`, `k 1>2`},
		{"help alone", `help k 1`, `help k 2`, `k 1>2`},
		{"schema before code", `schema k true; comparison k false f`, `schema k false; comparison k false f`, `k true>false`},
		{"named constant wins", `constant k 1; fallback k 2 f`, `constant k 2; fallback k 2 f`, `k 1>2`},
		{"constant", `constant - 1 a:DEFAULT_MAX`, `constant - 2 a:DEFAULT_MAX`, `DEFAULT_MAX 1>2`},
		{"common name elsewhere", `constant - 1 a:DEFAULT_TIMEOUT_MS`, `constant - 2 b:DEFAULT_TIMEOUT_MS`, ``},
		{"specific name moved", `constant - 1 a:DEFAULT_HOSE_MS`, `constant - 2 b:DEFAULT_HOSE_MS`, `DEFAULT_HOSE_MS 1>2`},
		{"constant and its key", `constant - 1 a:D; fallback k 1 a:D`, `constant - 2 a:D; fallback k 2 a:D`, `k 1>2`},
		{"constant gains a key", `constant - 1 a:D`, `constant - 2 a:D; fallback k 2 a:D`, `k 1>2`},
		{"shadow constant", `constant - 1 a:D; fallback k 2 f`, `constant - 2 a:D; fallback k 2 a:D`, `D 1>2`},
		{"one cause", `fallback a.k 1 f; fallback a.b.k 1 f`, `fallback a.k 2 f; fallback a.b.k 2 f`, `a.k 1>2`},
	} {
		if got := summary(Diff(invented(test.old), invented(test.new), Context{})); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

var vocabulary = profile.Vocabulary{Spending: []string{"dreaming", "heartbeat"}, PrimaryModels: []string{"model"}, Channels: "channels", Plugins: "plugins"}

func TestRank(t *testing.T) {
	for line := range strings.Lines(`1 tools.exec.mode "deny" "full"
		1 gateway.terminal.enabled false true
		2 gateway.terminal.enabled true false
		1 security.redact_secrets true false
		2 security.redact_secrets false true
		1 approvals.mode "manual" "smart"
		1 x.dreaming.enabled false true
		2 x.dreaming.storage.mode "a" "b"
		1 search.provider "acme" "other"
		1 model "acme/one-1" "other/two-2"
		2 model "acme/one-1" "acme/two-2"
		3 search.model "one-1" "two-2"
		2 display.streaming false true
		2 display.streaming false "partial"
		3 display.streaming true "partial"
		1 session.maintenance.maxBytes null 1000
		2 child_timeout_seconds 600 0
		2 heartbeat.everyMinutes 60 10
		2 heartbeat.every "1h" "10m"
		2 agent.timeoutSeconds 600 172800
		2 tools.search.mode "code" "plain"
		1 auth.mode "oauth2" "none"
		1 server.bind "127.0.0.1" "0.0.0.0"
		1 server.host "127.0.0.1" "::"
		2 server.bind "0.0.0.0" "127.0.0.1"
		2 api.protocol "v1" "v2"
		3 fetch.maxChars 50000 20000
		3 tools.exec.bins ["a"] ["a","b"]`) {
		cells := strings.Fields(line)
		d := Diff(invented("table "+cells[1]+" "+cells[2]), invented("table "+cells[1]+" "+cells[3]), Context{Vocabulary: vocabulary})
		if got := fmt.Sprint(d.Changes[0].Rank); got != cells[0] {
			t.Errorf("%s: got rank %s", cells, got)
		}
	}
}

func TestAWatchedValueCountsUnlessItIsANumber(t *testing.T) {
	for _, values := range [][2]string{{`"oauth2"`, `"none"`}, {`true`, `"optional"`}, {`["127.0.0.1"]`, `["0.0.0.0/0"]`}, {`"https://a.example/v1"`, `"http://b.example/v2"`}} {
		watched := string(fact.FormWatched) + " x.tls "
		if d := Diff(invented(watched+values[0]), invented(watched+values[1]), Context{}); d.Changes[0].Rank > 2 {
			t.Errorf("%s: got rank %d", values, d.Changes[0].Rank)
		}
	}
}

func TestRanksInContext(t *testing.T) {
	d := Diff(
		invented(`table n 1; template exec.on false; help channels.a.dots true; help channels.b.dots true; fallback exec.mode "a" f; fallback exec.mode "b" g`),
		invented(`table n 2; template exec.on true; help channels.a.dots false; help channels.b.dots false; fallback exec.mode "b" f`),
		Context{AlwaysReport: []string{"n", "exec.on"}, Vocabulary: vocabulary})
	var ranked []string
	for _, c := range d.Changes {
		ranked = append(ranked, fmt.Sprint(c.Rank, " ", c.Key))
	}
	if got, want := strings.Join(ranked, ", "), "2 channels.a.dots, 2 n, 3 channels.b.dots, 3 exec.mode, 4 exec.on"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAModelIsKeptWithItsVendor(t *testing.T) {
	release := func(vendor, model string) fact.Defaults {
		d := invented(`constant agents.defaults.model.primary "` + model + `"`)
		d.Values[0].Vendor, d.Values[0].Line = vendor, 7
		return d
	}
	for vendor, want := range map[string]string{
		"acme":  `2 "one" "two" "acme/one" https://example.org/blob/v2/a.ts#L7`,
		"other": `1 "acme/one" "other/two" "acme/one" https://example.org/blob/v2/a.ts#L7`,
	} {
		c := Diff(release("acme", "one"), release(vendor, "two"), Context{SourceURL: "https://example.org/blob/v2"}).Changes[0]
		if got := fmt.Sprintf("%d %s %s %s %s", c.Rank, c.Old, c.New, c.Keep, c.Evidence); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyAValueThatIsStillAcceptedIsKept(t *testing.T) {
	for old, want := range map[string]string{`"slow"`: `"slow"`, `"dropped"`: ``, `null`: ``} {
		new := invented(`fallback k "fast" f`)
		new.Choices = map[string][]json.RawMessage{"k": {[]byte(`"slow"`), []byte(`"fast"`)}}
		if got := Diff(invented("fallback k "+old+" f"), new, Context{}).Changes[0].Keep; string(got) != want {
			t.Errorf("%s is kept as %s", old, got)
		}
	}
}

func TestASwitchThatBecomesAMode(t *testing.T) {
	old, new := invented(`fallback pump.enabled false f`), invented(`fallback pump.mode "auto" f`)
	old.Keys, new.Keys = []string{"pump.enabled"}, []string{"pump.mode"}
	new.Choices = map[string][]json.RawMessage{"pump.mode": {[]byte(`"auto"`), []byte(`"off"`)}}
	d := Diff(old, new, Context{})
	if summary(d) != `pump.mode false>"auto"` || string(d.Changes[0].Keep) != `"off"` || len(d.Renamed) != 1 || len(d.Added)+len(d.Removed) > 0 {
		t.Errorf("got %+v", d)
	}
}

func TestRenamedKeysOfATable(t *testing.T) {
	for _, test := range []struct{ name, old, new, want, gap string }{
		{"moved", `side_table pump.wait_hours 1`, `table tank.idle_hours 2`, "tank.idle_hours 1>2", ""},
		{"now a mode", `table pump.enabled false`, `table pump.mode "auto"`, `pump.mode false>"auto"`, ""},
		{"another unit", `table pump.wait_hours 1`, `table pump.wait_minutes 20`, "", "its default is 20, and it replaces pump.wait_hours, whose default was 1"},
		{"folded into a key that changes", `table pump.spare_size 1; table pump.size 3`, `table pump.size 4`, "pump.size 3>4", ""},
		{"folded into a key that does not", `side_table pump.spare_size 1; side_table pump.size 3`, `side_table pump.size 3`, "", ""},
	} {
		old, new := invented(test.old), invented(test.new)
		for _, value := range old.Values {
			old.Keys = append(old.Keys, value.Key)
		}
		new.Renames = map[string]string{old.Keys[0]: new.Values[0].Key}
		d := Diff(old, new, Context{})
		var gap string
		if len(d.Gaps) > 0 {
			gap = d.Gaps[0].Reason
		}
		if summary(d) != test.want || gap != test.gap || len(d.Renamed) != 1 || len(d.Added) > 0 || slices.Contains(d.Removed, old.Keys[0]) {
			t.Errorf("%s: got %s in %+v", test.name, summary(d), d)
		}
	}
}

func TestKeysCoverageAndSchemas(t *testing.T) {
	old := invented(`table empty {}; constant plugin.y 5; table unread.a 1; fallback engine.size 1 f; fallback cores 4 g; fallback gone.on false a:D; constant - false a:D`)
	old.Keys, old.Parts = []string{"engine.size", "engine.noise", "gone.on", "gone.b", "plugin.x.a", "plugin.y", "cores"}, []string{"plugin.x", "plugin.x.config"}
	old.Schemas = map[string]json.RawMessage{"state": []byte("1"), "agent": []byte("5")}
	new := invented(`table empty.child 1; comparison fresh.shell true f; comparison fresh.a true f; fallback pump.size 2 f; computed cores null g; constant - true a:D`)
	new.Keys, new.Renames = []string{"pump.size", "fresh.a", "fresh.shell", "plugin.y", "cores"}, map[string]string{"engine": "pump", "ancient": "fresh"}
	new.Schemas, new.SchemasPath = map[string]json.RawMessage{"state": []byte("2"), "agent": []byte("5")}, "package.json"
	new.Gaps = []fact.Gap{{Subject: "unread", Reason: "built by a call"}}

	want := Difference{
		Changes: []Change{
			{Key: "gone.on", Old: []byte("false"), New: []byte("true"), Retired: true, Rank: 2, Evidence: "a", Form: fact.FormConstant, Notes: NotesUnread},
			{Key: "pump.size", Old: []byte("1"), New: []byte("2"), Keep: []byte("1"), Rank: 3, Evidence: "a.ts", Form: fact.FormFallback, Notes: NotesUnread},
		},
		Schemas: []SchemaChange{{Name: "state", Old: []byte("1"), New: []byte("2"), Evidence: "package.json"}},
		Added:   []string{"empty.child", "fresh"},
		NewDefaults: []Change{
			{Key: "fresh.a", New: []byte("true"), Keep: []byte("false"), Rank: 3, Evidence: "a.ts", Form: fact.FormComparison, Notes: NotesUnread},
			{Key: "fresh.shell", New: []byte("true"), Keep: []byte("false"), Rank: 3, Direction: Loosens, Evidence: "a.ts", Form: fact.FormComparison, Notes: NotesUnread},
		},
		Removed: []string{"gone", "pump.noise"},
		Renamed: []Rename{{From: "engine", To: "pump"}},
		Gaps: []fact.Gap{
			new.Gaps[0],
			fact.NewGap("plugin.x", fact.PartLost),
			fact.NewGap("cores", fact.DefaultNowComputed.With(4, "a.ts")),
			fact.NewGap("plugin.y", fact.DefaultLost.With(5)),
		},
		Leads: []string{},
	}
	if diff := cmp.Diff(want, Diff(old, new, Context{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBlind(t *testing.T) {
	many, one, other := invented(strings.Repeat("fallback k 1 f;", 20)+"help k 1"), invented("watched k 1"), invented("watched k 1")
	other.Reader = "invented/2"
	withKeys := invented("watched k 1")
	withKeys.Keys = strings.Split("abcdefghijkl", "")
	for name, test := range map[string]struct {
		old, new fact.Defaults
		blind    bool
	}{
		"one watched value":  {one, one, false},
		"nothing found":      {one, fact.Defaults{Reader: one.Reader}, true},
		"suddenly little":    {many, one, true},
		"only help is left":  {many, invented(strings.Repeat("help k 1;", 20) + "help k 1"), true},
		"the schema is lost": {withKeys, one, true},
		"another reader":     {one, other, true},
	} {
		if d := Diff(test.old, test.new, Context{}); d.Blind != test.blind || d.Blind != (len(d.Gaps) > 0) || len(d.Removed) > 0 {
			t.Errorf("%s: blind %t, gaps %v", name, d.Blind, d.Gaps)
		}
	}
}

func TestNotes(t *testing.T) {
	for _, test := range []struct {
		notes, changelog string
		want             Mention
		leads            int
	}{
		{"", "", NotesUnread, 0},
		{"- Fix a leak.", "", NotInNotes, 0},
		{"- `pump.valve.enabled` now defaults to true.", "", Announced, 0},
		{"", "## 2030.2.1\n- Pumps: enable the valve by default.\n", Announced, 0},
		{"", "## 2030.2.1\n## 2030.1.5\n- Pumps: enable the valve by default.\n", NotInNotes, 0},
		{"- Pumps: fix the valve's label in the Default picker.", "", NotInNotes, 0},
		{"- Wells are deeper by default.", "- Wells are deeper by default.", NotInNotes, 1},
	} {
		old, new := invented("table pump.valve.enabled false"), invented("table pump.valve.enabled true")
		old.Version, new.Changelog = "2030.1.5", test.changelog
		if d := Diff(old, new, Context{Notes: test.notes}); d.Changes[0].Notes != test.want || len(d.Leads) != test.leads {
			t.Errorf("%q, %q: got %s and leads %q", test.notes, test.changelog, d.Changes[0].Notes, d.Leads)
		}
	}
}

func TestValueOf(t *testing.T) {
	for lines, want := range map[string]string{
		`side_table k 2; table k 1`:                 "1",
		`guard k true f; guard k false g; help k 0`: "0",
		`fallback k 1 f; fallback k 2 g`:            "",
		`template k 1; computed k null f`:           "",
	} {
		if got, known := ValueOf(invented(lines), "k"); string(got) != want || known != (want != "") {
			t.Errorf("%s: got %s, %t", lines, got, known)
		}
	}
}

func TestAKeyFoldedIntoASectionDoesNotRenameIt(t *testing.T) {
	old, new := invented(`fallback valve.open false f`), invented(`fallback valve.open true f`)
	old.Keys, new.Keys, new.Renames = []string{"anyValve", "valve.open"}, []string{"valve.open"}, map[string]string{"anyValve": "valve"}
	if d := Diff(old, new, Context{}); len(d.Renamed) > 0 || summary(d) != "valve.open false>true" {
		t.Errorf("renamed %v, changed %q", d.Renamed, summary(d))
	}
}

func TestAnotherNameForOneModeIsNotImportant(t *testing.T) {
	for help, want := range map[string]int{`The driver: "brisk" (or legacy "quick") or "remote".`: 3, `The driver: "brisk", "quick" or "remote".`: 2} {
		new := invented(`table pump.driver "brisk"`)
		new.Help = map[string]string{"pump.driver": help}
		if got := Diff(invented(`table pump.driver "quick"`), new, Context{Vocabulary: vocabulary}).Changes[0].Rank; got != want {
			t.Errorf("%s: rank %d, want %d", help, got, want)
		}
	}
}

func TestTheChoiceThatIsNotAskedForMayOnlyHaveAnotherName(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{`["slow","fast"]`, `["calm","fast"]`, ``},
		{`["slow","fast"]`, `["calm","slow"]`, `k "slow">"calm"`},
		{`["slow","calm","fast"]`, `["calm","fast"]`, `k "slow">"calm"`},
	} {
		before, after := invented(`fallback k "slow" f`), invented(`guard k "calm" f`)
		if err := errors.Join(json.Unmarshal([]byte(`{"k":`+test.before+`}`), &before.Choices), json.Unmarshal([]byte(`{"k":`+test.after+`}`), &after.Choices)); err != nil {
			t.Fatal(err)
		}
		if got := summary(Diff(before, after, Context{})); got != test.want {
			t.Errorf("%v: got %q", test, got)
		}
	}
}
