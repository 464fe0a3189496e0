package openclaw

import (
	"encoding/json"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"observe/internal/fact"
)

// settingsRules reads what the release accepts in its settings. It returns nil if it cannot find the core's schema.
func (r *release) settingsRules() *fact.SettingsRules {
	core, file := r.constant("OpenClawSchema")
	if fieldOf(core, "properties") == nil {
		return nil
	}
	table := newSchemaTable()
	rules := &fact.SettingsRules{Root: table.add(core, core, 0), Path: file, Bookkeeping: []string{"meta", "wizard", "plugins.installs", "hooks.internal.installs"}}
	channels := r.channelSchemas()
	for _, id := range slices.Sorted(maps.Keys(channels)) {
		rules.Root = table.with(rules.Root, []string{"channels", id}, table.add(channels[id], channels[id], 0))
	}
	for _, p := range r.plugins {
		if p.ConfigSchema != nil {
			rules.Root = table.with(rules.Root, []string{"plugins", "entries", p.ID, "config"}, table.add(p.ConfigSchema, p.ConfigSchema, 0))
		}
	}
	rules.Schemas, rules.Help = table.schemas, r.shortHelp()
	// The one rule between keys that files from older releases break.
	if _, has := table.schemas[table.schemas[rules.Root].Keys["agents"]].Keys["ownership"]; has {
		rules.Owner = &fact.OwnerRule{Key: "agents.ownership", Among: []string{"agents.list", "agents.entries"}, Marker: "default"}
	}
	r.addMigrations(rules)
	return rules
}

// channelSchemas returns the schemas that are checked apart from the core's, by channel. A manifest's wins over the generated one.
func (r *release) channelSchemas() map[string]any {
	schemas := map[string]any{}
	generated, _ := r.constant("GENERATED_BUNDLED_CHANNEL_CONFIG_METADATA")
	list, _ := generated.([]any)
	for _, channel := range list {
		if id, named := fieldOf(channel, "channelId").(string); named && fieldOf(channel, "schema") != nil && fieldOf(channel, "configurable") != false {
			schemas[id] = fieldOf(channel, "schema")
		}
	}
	for _, p := range r.plugins {
		for id, channel := range p.ChannelConfigs {
			if fieldOf(channel, "schema") != nil {
				schemas[id] = fieldOf(channel, "schema")
			}
		}
	}
	return schemas
}

// schemaTable holds each distinct schema once.
type schemaTable struct {
	schemas   []fact.Schema
	positions map[string]int
	added     int
}

// The bounds on the schemas of a release, which may refer to themselves. What lies beyond is unread.
const (
	maxSchemaDepth = 40
	maxSchemas     = 200_000
)

func newSchemaTable() *schemaTable {
	t := &schemaTable{positions: map[string]int{}}
	t.position(fact.Schema{})
	return t
}

func (t *schemaTable) position(s fact.Schema) int {
	text, _ := json.Marshal(s) // it holds nothing but JSON's own types
	at, known := t.positions[string(text)]
	if !known {
		at = len(t.schemas)
		t.schemas, t.positions[string(text)] = append(t.schemas, s), at
	}
	return at
}

// with returns the position of a schema that is like the one at root, but has another at the path.
func (t *schemaTable) with(root int, path []string, inner int) int {
	if len(path) == 0 {
		return inner
	}
	s := t.schemas[root]
	child, named := s.Keys[path[0]]
	if !named {
		child = s.Rest
	}
	keys := map[string]int{}
	maps.Copy(keys, s.Keys)
	keys[path[0]] = t.with(child, path[1:], inner)
	s.Keys = keys
	return t.position(s)
}

// add returns the position of a decoded JSON Schema, which is a part of the given document.
func (t *schemaTable) add(decoded, document any, depth int) int {
	node, _ := decoded.(map[string]any)
	if t.added++; depth > maxSchemaDepth || t.added > maxSchemas {
		return t.position(fact.Schema{Unread: true})
	}
	if node == nil || node["lenient"] == true {
		return 0
	}
	add := func(part any) int { return t.add(part, document, depth+1) }
	addAll := func(parts any) (positions []int) {
		list, _ := parts.([]any)
		for _, part := range list {
			positions = append(positions, add(part))
		}
		return positions
	}
	if types, several := node["type"].([]any); several || node["nullable"] == true {
		return t.position(fact.Schema{AnyOf: addAll(oneForEachType(node, types))})
	}
	s := scalarSchema(node)
	s.AnyOf, s.AllOf = append(addAll(node["anyOf"]), addAll(node["oneOf"])...), addAll(node["allOf"])
	if reference, refers := node["$ref"].(string); refers {
		// A schema that holds itself is followed a few times only.
		s.AllOf = append(s.AllOf, t.add(referenced(document, reference), document, depth+4))
	}
	properties, _ := node["properties"].(map[string]any)
	s.Keys = map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		s.Keys[name] = add(properties[name])
	}
	refused, _ := node["refusedKeys"].([]any)
	for _, listed := range refused {
		if name, _ := listed.(string); properties[name] == nil && !strings.ContainsAny(name, ".*") {
			s.Keys[name] = t.position(fact.Schema{Type: "never"})
		}
	}
	s.Required, s.Names = requiredKeys(node), add(node["propertyNames"])
	s.Closed = node["additionalProperties"] == false && node["patternProperties"] == nil
	s.Items = append(addAll(node["items"]), addAll(node["prefixItems"])...)
	s.Rest = max(add(node["items"]), add(node["additionalProperties"]))
	return t.position(s)
}

// oneForEachType splits a schema that takes several types, or null as well.
func oneForEachType(node map[string]any, types []any) (alternatives []any) {
	single := maps.Clone(node)
	delete(single, "nullable")
	if node["nullable"] == true {
		return []any{single, map[string]any{"type": "null"}}
	}
	for _, name := range types {
		single["type"], _ = name.(string)
		alternatives = append(alternatives, maps.Clone(single))
	}
	return alternatives
}

func referenced(document any, reference string) any {
	for name := range strings.SplitSeq(strings.TrimPrefix(reference, "#"), "/") {
		if name != "" {
			document = fieldOf(document, name)
		}
	}
	if document == nil {
		return map[string]any{"unread": true}
	}
	return document
}

// requiredKeys leaves out those with a default, which is filled in before the check.
func requiredKeys(node map[string]any) (required []string) {
	names, _ := node["required"].([]any)
	for _, listed := range names {
		name, _ := listed.(string)
		if fieldOf(fieldOf(node["properties"], name), "default") == nil {
			required = append(required, name)
		}
	}
	slices.Sort(required)
	return required
}

// scalarSchema reads the parts of a schema that refer to no other.
func scalarSchema(node map[string]any) fact.Schema {
	bound := func(names ...string) *float64 {
		for _, name := range names {
			// zod gives every integer the bounds of JavaScript's, which nobody needs to hear of.
			if n, given := node[name].(float64); given && max(n, -n) < 1<<53-1 {
				return &n
			}
		}
		return nil
	}
	s := fact.Schema{Unread: node["unread"] == true}
	s.Bounds = fact.Bounds{
		Min: bound("minimum", "minLength", "minItems", "minProperties"), Above: bound("exclusiveMinimum"),
		Max: bound("maximum", "maxLength", "maxItems", "maxProperties"), Below: bound("exclusiveMaximum"),
	}
	s.Type, _ = node["type"].(string)
	if not, given := node["not"].(map[string]any); given && len(not) == 0 {
		s.Type = "never"
	}
	switch choices := node["enum"].(type) {
	case []any:
		s.Choices = choices
	case string, bool, float64:
		s.Choices = []any{choices}
	}
	if only, given := node["const"]; given {
		s.Choices = []any{only}
	}
	if node["format"] == "uri" {
		s.Pattern = `^\s*[A-Za-z][A-Za-z0-9+.-]*:`
	}
	// Go lacks some of JavaScript's syntax, such as lookahead. Those patterns go unchecked.
	if pattern, given := node["pattern"].(string); given {
		if _, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			s.Pattern = pattern
		}
	}
	return s
}
