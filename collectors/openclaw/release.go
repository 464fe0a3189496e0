package openclaw

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// release is the parsed code and the documents of one package.
type release struct {
	parsed
	program *javascript.Program
	// declarations has each that may matter once, though a bundler repeats a source file in several chunks.
	// They are in order of name, and byNumber has the same in the order of their files.
	declarations, byNumber []*javascript.Declaration
	// roles, owners, positions and firstUsers are by the number of a declaration.
	roles  []role
	owners []string
	// positions count from 1 among the declarations.
	positions []int32
	// defaultConstants are those with DEFAULT in their names.
	defaultConstants []*javascript.Declaration
	// firstUsers holds the first in order of name of those that use it.
	firstUsers []string
	// channels are the ids of all that have a section in the config.
	channels []string
	keys     *keytree.Key
	// keysByName holds the declared keys that take a value, bar patterns, by their last part.
	keysByName map[string][]*keytree.Key
	// fieldHelp is the decoded table of help texts, and described holds what the manual says of a key.
	fieldHelp any
	described map[string]string
}

func newRelease(from parsed) *release {
	r := &release{parsed: from, program: javascript.NewProgram(from.modules), keys: &keytree.Key{}, described: map[string]string{}}
	var all, offered []*javascript.Declaration
	for _, m := range r.modules {
		all = append(all, m.Declarations...)
		if strings.HasPrefix(m.Path, "dist/plugin-sdk/") {
			offered = append(offered, r.program.Exports(m)...)
		}
	}
	var beside tasks
	beside.Go(func() { r.roles, r.firstUsers = roles(all, offered), firstUsers(all) })
	beside.Go(func() { r.owners = owners(r.program, r.modules, all, offered) })
	// Chunk names change with every build, so they must not decide the order.
	sorted := slices.DeleteFunc(slices.Clone(all), func(d *javascript.Declaration) bool { return d.Text == "" })
	slices.SortFunc(sorted, func(a, b *javascript.Declaration) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	beside.Wait()
	r.positions = make([]int32, len(all))
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n].Fingerprint == sorted[0].Fingerprint && sorted[n].Name == sorted[0].Name {
			n++
		}
		r.addOnce(sorted[:n])
		sorted = sorted[n:]
	}
	r.byNumber = slices.DeleteFunc(all, func(d *javascript.Declaration) bool { return r.positions[d.Number] == 0 })
	r.defaultConstants = r.where(isDefaultConstant)
	return r
}

// where returns the declarations that pass a test, in order of name. They are tested
// in the order in which they lie in memory, which is several times as fast.
func (r *release) where(test func(*javascript.Declaration) bool) (found []*javascript.Declaration) {
	for _, d := range r.byNumber {
		if test(d) {
			found = append(found, d)
		}
	}
	slices.SortFunc(found, func(a, b *javascript.Declaration) int {
		return cmp.Compare(r.positions[a.Number], r.positions[b.Number])
	})
	return found
}

// addOnce keeps one of the copies of a declaration for each owner.
func (r *release) addOnce(copies []*javascript.Declaration) {
	slices.SortFunc(copies, func(a, b *javascript.Declaration) int {
		return cmp.Or(strings.Compare(r.owners[a.Number], r.owners[b.Number]), cmp.Compare(r.roleOf(a), r.roleOf(b)),
			strings.Compare(r.firstUsers[a.Number], r.firstUsers[b.Number]), cmp.Compare(a.Number, b.Number))
	})
	for i, d := range copies {
		if i == 0 || r.owners[d.Number] != r.owners[copies[i-1].Number] {
			r.declarations = append(r.declarations, d)
			r.positions[d.Number] = int32(len(r.declarations))
		} else {
			r.roles[d.Number] = r.roleOf(copies[i-1]) // a copy that only the doctor uses is still the gateway's code
		}
	}
}

func (r *release) roleOf(d *javascript.Declaration) role { return r.roles[d.Number] }

// fewKeys is too few to be the whole config, so that a key which the code reads counts though no schema has it.
const fewKeys = 100

// defaults returns the facts of the release. Its settings rules are among them only if withRules is set.
func (r *release) defaults(withRules bool) (fact.Defaults, error) {
	d := fact.Defaults{Reader: Reader, SchemasPath: packageFile}
	var described struct {
		Version string `json:"version"`
		Engines struct {
			Node string `json:"node"`
		} `json:"engines"`
		OpenClaw struct {
			SchemaVersions map[string]json.RawMessage `json:"schemaVersions"`
		} `json:"openclaw"`
	}
	var built struct {
		Commit string `json:"commit"`
	}
	if err := cmp.Or(r.documents.decode(packageFile, &described), r.documents.decode(buildFile, &built)); err != nil {
		return fact.Defaults{}, err
	}
	d.Version, d.Commit, d.Schemas = described.Version, built.Commit, described.OpenClaw.SchemaVersions
	if described.Engines.Node != "" {
		d.Runtime = &fact.Runtime{Name: "Node", Versions: described.Engines.Node, Path: packageFile}
	}

	r.declareKeys()
	if d.Keys = r.keyList(); len(d.Keys) < fewKeys {
		r.keys.OpenUp()
	}
	if err := r.addDefaults(&d, withRules); err != nil {
		return fact.Defaults{}, err
	}
	d.Parts, d.Choices, d.Predicates = r.parts(d.Values), r.choices(d.Values), r.predicates()
	d.Changelog = linesAboutDefaults(string(r.documents[changelogFile]), d.Values)
	d.Gaps, d.Blind = r.check(d)
	return d, nil
}

// addDefaults evaluates the code. It does so in three rounds, and the tasks of each go side by side.
func (r *release) addDefaults(d *fact.Defaults, withRules bool) error {
	var beside tasks
	var entries, readers []*javascript.Declaration
	searcher := *r
	searcher.program, searcher.keys = r.program.Fork(), r.keys.Clone() // a search adds keys
	beside.Go(func() { entries, readers = searcher.startSearch() })
	stated, constants, named := slices.Concat(r.statedDefaults(), r.manualDefaults()), r.constants(), r.namedDefaults()
	beside.Wait()

	var found javascript.Found
	beside.Go(func() { found = searcher.program.Defaults(entries) })
	javascript.ParseAhead(readers)
	fields, properties := r.channelFields(), r.newProperties(stated)
	spelled, ofEntries := r.spelledConstants(d.Keys), slices.Concat(r.providerDefaults(), r.providerEndpoints(), r.thinkingLevels(), r.builtInEntries(), r.tablesByName(constants))
	actions, undeclared := r.actionDefaults()
	if d.Renames = r.renames(); withRules {
		d.Settings = r.settingsRules()
	}
	err := r.program.Err()
	r.program = r.program.Fork() // its values hold the schemas, which are large
	beside.Wait()

	// The short form of a named key, such as a model without "primary", would only repeat it.
	read := slices.DeleteFunc(r.asDefaults(found.Readings), func(d fact.Default) bool {
		return slices.ContainsFunc(named, func(n fact.Default) bool { return strings.HasPrefix(n.Key, d.Key+".") })
	})
	read = r.withChannelFields(slices.Concat(named, read), fields)
	read = slices.Concat(read, withoutTaken(spelled, read, stated), actions)
	read = append(read, r.builtInLists(read)...)

	var explicit explicitValues
	inCode, second := slices.Concat(read, stated), r.program.Fork()
	beside.Go(func() { explicit = searcher.explicitInCode(inCode) })
	read = append(read, properties.defaults(read, found.Handoffs, r.program, second)...)
	read = append(read, r.sharedByChannels(read)...)
	read = withoutInstallers(append(read, r.looseConstants(constants, read, stated)...))
	beside.Wait()

	d.Values = slices.Concat(read, stated, r.pluginSwitches(), ofEntries, constants)
	r.addDisabling(explicit, d.Values)
	d.Explicit, d.Undeclared = explicit, slices.Compact(slices.Sorted(slices.Values(append(undeclared, found.Undeclared...))))
	return cmp.Or(err, r.program.Err(), searcher.program.Err(), second.Err())
}

// named returns the declarations with a name.
func (r *release) named(name string) []*javascript.Declaration {
	from := sort.Search(len(r.declarations), func(i int) bool { return r.declarations[i].Name >= name })
	to := sort.Search(len(r.declarations), func(i int) bool { return r.declarations[i].Name > name })
	return r.declarations[from:to]
}

// constant returns what is known of the first constant with the given name, and its source file.
func (r *release) constant(name string) (decoded any, file string) {
	for _, d := range r.named(name) {
		if !d.IsFunction {
			decoded, _ = r.program.Value(d).Decoded()
			return decoded, d.File
		}
	}
	return nil, ""
}

// encode returns decoded JSON in its compact form.
func encode(decoded any) json.RawMessage {
	raw, _ := json.Marshal(decoded) // it holds nothing but JSON's own types
	return raw
}
