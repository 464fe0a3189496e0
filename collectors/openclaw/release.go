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
	// The search of the code takes as long as all the rest, so the two go side by side. It adds keys, and needs its own.
	var read []fact.Default
	var handoffs []javascript.Handoff
	var beside tasks
	searcher := *r
	searcher.program, searcher.keys = r.program.Fork(), r.keys.Clone()
	beside.Go(func() { read, handoffs = searcher.codeDefaults() })
	d.Renames, d.Settings = r.renames(), r.settingsRules(plugins)
	r.program.Forget() // the schemas are large
	stated, constants, named := slices.Concat(r.statedDefaults(), r.manualDefaults()), r.constants(), r.namedDefaults()
	fields, properties := r.channelFields(), r.newProperties(stated)
	beside.Wait()

	// The short form of a named key, such as a model without "primary", would only repeat it.
	read = slices.DeleteFunc(read, func(d fact.Default) bool {
		return slices.ContainsFunc(named, func(n fact.Default) bool { return strings.HasPrefix(n.Key, d.Key+".") })
	})
	read = r.withChannelFields(slices.Concat(named, read), fields)
	read = append(read, r.matchByName(d.Keys, read, stated)...)
	var explicit explicitValues
	inCode, second := slices.Concat(read, stated), r.program.Fork()
	beside.Go(func() { explicit = searcher.explicitInCode(inCode) })
	read = append(read, properties.defaults(read, handoffs, r.program, second)...)
	read = withoutInstallers(append(read, r.looseConstants(constants, read, stated)...))
	d.Values = slices.Concat(read, stated, r.pluginSwitches(plugins), r.providerModels(plugins), constants)
	d.Parts, d.Choices = r.parts(plugins, d.Values), r.choices(d.Values)
	d.Changelog = linesAboutDefaults(string(r.documents[changelogFile]), d.Values)
	d.Gaps, d.Blind = r.check(d)
	beside.Wait()
	r.addDisabling(explicit, d.Values)
	d.Explicit = explicit
	if err := cmp.Or(r.program.Err(), searcher.program.Err(), second.Err()); err != nil {
		return fact.Defaults{}, err
	}
	return d, nil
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
