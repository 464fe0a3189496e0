package flip

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"observe/internal/fact"
	"observe/internal/profile"
)

// Context is what Diff needs to know beyond the two releases.
type Context struct {
	// Notes are the release notes of the interval. The new release's changelog is searched too.
	Notes string
	// SourceURL is the root of the new release's source, such as
	// https://github.com/o/r/blob/REF. Without it, evidence is a bare path.
	SourceURL string
	// AlwaysReport are the keys whose changes have at least rank 2.
	AlwaysReport []string
	Vocabulary   profile.Vocabulary
}

// pair is one default as the old and the new release have it.
type pair struct {
	key      string // empty when it is not known
	old, new fact.Default
	// doubtful is set when the new value may have applied all along.
	doubtful bool
	// onlyWith is the plugin whose users alone it reaches; empty if it reaches all.
	onlyWith string
}

// Diff compares the defaults that one reader found in two releases.
func Diff(old, new fact.Defaults, context Context) Difference {
	old, new = withEntering(withInherited(old, new), new), withInherited(new, old)
	keys := compareKeys(old, new)
	pairs, computed := pairKeys(old, new, keys)
	pairs = append(pairs, providerChanges(old, new)...)
	pairs = append(pairs, pairConstants(old, new, pairs, keys)...)
	notes := readNotes(context, new.Changelog, old.Version)

	changes := []Change{}
	for _, p := range mergeCauses(pairs) {
		change := p.change(keys, new.Choices[p.key]).withKeepChecked(p.old.Key, old, new).withOtherKeys(p, old, new, keys)
		change.Evidence = context.link(p.new.Path, p.new.Line)
		change.Help = new.Help[p.key]
		change.Notes = notes.mention(change)
		stake := stakeOf(change.Key, change.Help, context.Vocabulary)
		if !change.NoKey {
			change.Direction = stake.direction(change.Key, decode(change.Old), decode(change.New))
		}
		change.Rank = rank(change, stake, p.old.Vendor != p.new.Vendor, context.Vocabulary)
		change.Needs = neededSwitch(change.Key, new, keys, context.Vocabulary)
		if p.doubtful || isLastResort(change.Help) && isLastResort(old.Help[p.old.Key]) {
			change.Rank = max(change.Rank, 3)
		}
		changes = append(changes, change)
	}
	fold(changes, context.Vocabulary)
	for i, change := range changes {
		if change.Form != fact.FormTemplate && slices.Contains(context.AlwaysReport, change.Key) {
			changes[i].Rank = min(change.Rank, 2)
		}
	}
	slices.SortStableFunc(changes, byRankAndKey)
	gaps, blind := coverage(old, new)
	if blind {
		keys.removed = []string{} // they are unknown
	}
	return Difference{
		Changes:     changes,
		Schemas:     compareSchemas(old, new, context),
		Added:       keys.added,
		NewDefaults: slices.DeleteFunc(newDefaults(old, new, keys, notes, context), isAmong(changes)),
		Removed:     keys.removed,
		Renamed:     keys.renamed,
		Gaps:        withoutRepeats(gaps, computed, lostDefaults(old, new, keys, context.AlwaysReport)),
		Blind:       blind,
		Leads:       notes.leads(),
	}
}

// neededSwitch returns the switch of a key's plugin, if that is off, or of the entry that has the key all to itself, as a hook does.
func neededSwitch(key string, d fact.Defaults, keys keyChanges, v profile.Vocabulary) string {
	if root, inPlugin := sectionIn(v.Plugins, key); inPlugin {
		if on, _ := ValueOf(d, root+".enabled"); string(on) == "false" && key != root+".enabled" {
			return root + ".enabled"
		}
		return ""
	}
	if entries := parent(parent(key)) + ".*."; keys.after[entries+"enabled"] && !keys.after[entries+lastPart(key)] && !keys.after[key] {
		return parent(key) + ".enabled"
	}
	return ""
}

// isAmong returns a test of whether a change has the key of one of the others.
func isAmong(others []Change) func(Change) bool {
	return func(c Change) bool {
		return slices.ContainsFunc(others, func(other Change) bool { return other.Key == c.Key })
	}
}

func byRankAndKey(a, b Change) int {
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Evidence, b.Evidence))
}

// ValueOf returns a key's default in one release, if it is known.
func ValueOf(d fact.Defaults, key string) (json.RawMessage, bool) {
	var found readings
	for _, value := range d.Values {
		if value.Key == key {
			found = append(found, value)
		}
	}
	best, known := found.best()
	return best.Value, known
}

// change words a pair. choices are the values that the new release accepts for the key; none if any may do.
func (p pair) change(keys keyChanges, choices []json.RawMessage) Change {
	change := Change{Key: p.key, Old: p.old.Value, New: p.new.Value, Form: p.new.Form, OnlyWith: p.onlyWith}
	if p.key == "" {
		change.Key, change.NoKey = p.new.Symbol, true
		return change
	}
	if p.old.Vendor != p.new.Vendor {
		change.Old, change.New = withVendor(p.old), withVendor(p.new)
	}
	change.Retired = keys.isRetired(p.key)
	if i := slices.IndexFunc(choices, func(choice json.RawMessage) bool { return isClosed(decode(choice)) }); i >= 0 && string(p.old.Value) == "false" {
		p.old.Value = choices[i] // false, or the mode that took its place
	}
	switch {
	case change.Retired || change.Form == fact.FormTemplate || change.Form == fact.FormSection || change.Form == fact.FormList || p.old.Form == fact.FormList:
	case strings.Contains(p.key, "*"):
		change.NoKeep = PerEntry
	case p.old.Form == fact.FormConditional, p.onlyWith != "":
		change.NoKeep = OldWasComputed
	case string(p.old.Value) == "null" && !isTable(p.old.Form): // in code it stands for "no value"
	case len(choices) > 0 && !hasValue(choices, p.old.Value):
		change.NoKeep = ValueRefused
	default:
		change.Keep = withVendor(p.old)
	}
	return change
}

func withVendor(d fact.Default) json.RawMessage {
	model, isText := decode(d.Value).(string)
	if d.Vendor == "" || !isText {
		return d.Value
	}
	qualified, _ := json.Marshal(d.Vendor + "/" + model) // a string always has a JSON form
	return qualified
}

func (c Context) link(path string, line int) string {
	if c.SourceURL != "" && !strings.HasPrefix(path, "dist/") { // a bundler's file is not in the repository
		path = strings.TrimSuffix(c.SourceURL, "/") + "/" + path
	}
	if line > 0 {
		return fmt.Sprintf("%s#L%d", path, line)
	}
	return path
}

// compareSchemas lists the state schemas with a new version. Old is null for
// one that the old release did not declare: its state may be migrated too.
func compareSchemas(old, new fact.Defaults, context Context) []SchemaChange {
	changes := []SchemaChange{}
	for _, name := range slices.Sorted(maps.Keys(new.Schemas)) {
		before, declared := old.Schemas[name]
		if !declared {
			before = json.RawMessage("null")
		}
		if !equal(before, new.Schemas[name]) {
			changes = append(changes, SchemaChange{Name: name, Old: before, New: new.Schemas[name], Evidence: context.link(new.SchemasPath, 0)})
		}
	}
	return changes
}
