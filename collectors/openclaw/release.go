package openclaw

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// release is the parsed code and the documents of one package.
type release struct {
	program   *javascript.Program
	documents map[string][]byte
	// declarations has each that may matter once, though a bundler repeats a source file in several chunks.
	declarations []*javascript.Declaration
	// roles, owners and firstUsers are by the number of a declaration.
	roles  []role
	owners []string
	// firstUsers holds the first in order of name of those that use it.
	firstUsers []string
	// channels are the ids of all that have a section in the config.
	channels []string
	keys     *keytree.Key
	// keysByName holds the declared keys that take a value, bar patterns, by their last part.
	keysByName map[string][]*keytree.Key
	// described holds what the manual says of a key.
	described map[string]string
}

func newRelease(modules []*javascript.Module, documents map[string][]byte) *release {
	r := &release{program: javascript.NewProgram(modules), documents: documents, keys: &keytree.Key{}, described: map[string]string{}}
	var all, offered []*javascript.Declaration
	for _, m := range modules {
		all = append(all, m.Declarations...)
		if strings.HasPrefix(m.Path, "dist/plugin-sdk/") {
			offered = append(offered, r.program.Exports(m)...)
		}
	}
	var beside tasks
	beside.Go(func() { r.roles = roles(all, offered) })
	r.owners, r.firstUsers = owners(r.program, modules, all, offered), firstUsers(all)
	r.declarations = slices.DeleteFunc(slices.Clone(all), func(d *javascript.Declaration) bool { return d.Text == "" })
	// Chunk names change with every build, so they must not decide the order.
	byCode := func(a, b *javascript.Declaration) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		return cmp.Or(cmp.Compare(a.Fingerprint, b.Fingerprint), strings.Compare(r.owners[a.Number], r.owners[b.Number]))
	}
	slices.SortFunc(r.declarations, byCode) // most of the work, while the roles are not yet known
	beside.Wait()
	slices.SortFunc(r.declarations, func(a, b *javascript.Declaration) int {
		if order := byCode(a, b); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(r.roleOf(a), r.roleOf(b)), strings.Compare(r.firstUsers[a.Number], r.firstUsers[b.Number]), cmp.Compare(a.Number, b.Number))
	})
	var first *javascript.Declaration
	r.declarations = slices.DeleteFunc(r.declarations, func(d *javascript.Declaration) bool {
		if first == nil || byCode(first, d) != 0 {
			first = d
		}
		r.roles[d.Number] = r.roleOf(first) // a copy that only the doctor uses is still the gateway's code
		return d != first
	})
	return r
}

func (r *release) roleOf(d *javascript.Declaration) role { return r.roles[d.Number] }

// fewKeys is too few to be the whole config, so that a key which the code reads counts though no schema has it.
const fewKeys = 100

func (r *release) defaults() (fact.Defaults, error) {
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
	plugins, err := r.plugins()
	if err = cmp.Or(err, r.decode(packageFile, &described), r.decode(buildFile, &built)); err != nil {
		return fact.Defaults{}, err
	}
	d.Version, d.Commit, d.Schemas = described.Version, built.Commit, described.OpenClaw.SchemaVersions
	if described.Engines.Node != "" {
		d.Runtime = &fact.Runtime{Name: "Node", Versions: described.Engines.Node, Path: packageFile}
	}

	r.declareKeys(plugins)
	if d.Keys = r.keyList(); len(d.Keys) < fewKeys {
		r.keys.OpenUp()
	}
	if err := r.addDefaults(&d, plugins); err != nil {
		return fact.Defaults{}, err
	}
	d.Parts, d.Choices = r.parts(plugins, d.Values), r.choices(d.Values)
	d.Changelog = linesAboutDefaults(string(r.documents[changelogFile]), d.Values)
	d.Gaps, d.Blind = r.check(d)
	return d, nil
}

// addDefaults evaluates the code. It does so in three rounds, and the tasks of each go side by side.
func (r *release) addDefaults(d *fact.Defaults, plugins []plugin) error {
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
	spelled, models := r.spelledConstants(d.Keys), r.providerModels(plugins)
	d.Renames, d.Settings = r.renames(), r.settingsRules(plugins)
	err := r.program.Err()
	r.program = r.program.Fork() // its values hold the schemas, which are large
	beside.Wait()

	// The short form of a named key, such as a model without "primary", would only repeat it.
	read := slices.DeleteFunc(r.asDefaults(found.Readings), func(d fact.Default) bool {
		return slices.ContainsFunc(named, func(n fact.Default) bool { return strings.HasPrefix(n.Key, d.Key+".") })
	})
	read = r.withChannelFields(slices.Concat(named, read), fields)
	read = append(read, withoutTaken(spelled, read, stated)...)

	var explicit explicitValues
	inCode, second := slices.Concat(read, stated), r.program.Fork()
	beside.Go(func() { explicit = searcher.explicitInCode(inCode) })
	read = append(read, properties.defaults(read, found.Handoffs, r.program, second)...)
	read = withoutInstallers(append(read, r.looseConstants(constants, read, stated)...))
	beside.Wait()

	d.Values = slices.Concat(read, stated, r.pluginSwitches(plugins), models, constants)
	r.addDisabling(explicit, d.Values)
	d.Explicit = explicit
	return cmp.Or(err, r.program.Err(), searcher.program.Err(), second.Err())
}

// decode reads a JSON document, if the package has it.
func (r *release) decode(name string, into any) error {
	text, exists := r.documents[name]
	if !exists {
		return nil
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("parse %q: %w", name, err)
	}
	return nil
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
