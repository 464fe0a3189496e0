package openclaw

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// firstUsers returns, by number, the first name in order of those that use each declaration.
// With its own name, that tells a constant from its namesakes in one release after another.
func firstUsers(all []*javascript.Declaration) []string {
	first := make([]string, len(all))
	for _, d := range all {
		for _, used := range d.Uses {
			if first[used.Number] == "" || d.Name < first[used.Number] {
				first[used.Number] = d.Name
			}
		}
	}
	return first
}

// constants returns the constants with DEFAULT in their names, an object as its fields.
func (r *release) constants() []fact.Default {
	var found []fact.Default
	for _, d := range r.defaultConstants {
		found = append(found, r.constantsIn(d)...)
	}
	return found
}

func isDefaultConstant(d *javascript.Declaration) bool {
	return !d.IsFunction && strings.Contains(d.Name, "DEFAULT") && d.Name == strings.ToUpper(d.Name)
}

func (r *release) constantsIn(d *javascript.Declaration) []fact.Default {
	if !isDefaultConstant(d) {
		return nil
	}
	decoded, whole := r.program.Value(d).Decoded()
	if !whole && !isObject(decoded) {
		return nil
	}
	return flatten(nil, fact.Default{Path: d.File, Plugin: r.owners[d.Number], Symbol: d.Name, In: cmp.Or(r.firstUsers[d.Number], d.Name), Form: fact.FormConstant}, decoded)
}

func isObject(decoded any) bool {
	_, is := decoded.(map[string]any)
	return is
}

func flatten(found []fact.Default, constant fact.Default, decoded any) []fact.Default {
	if fields, is := decoded.(map[string]any); is {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			field := constant
			field.Symbol += "." + name
			found = flatten(found, field, fields[name])
		}
	} else if isSetting(decoded) {
		constant.Value = encode(decoded)
		found = append(found, constant)
	}
	return found
}

// isSetting reports whether a value is one that a user might set, as opposed to a prompt, a command or a catalogue.
func isSetting(decoded any) bool {
	switch value := decoded.(type) {
	case string:
		return len(value) <= 120 && strings.Count(value, " ") <= 4
	case []any:
		return len(value) <= 100 && !slices.ContainsFunc(value, func(item any) bool { return item == nil || !isSetting(item) })
	}
	return !isObject(decoded)
}

// namedDefault ties a constant to a key where the way between them is too long to follow.
type namedDefault struct {
	key string
	// symbols are the names that the constant has had.
	symbols []string
	// vendor is the constant that names a model's provider.
	vendor string
	// dependsOn returns the keys that give it another default in a release.
	dependsOn func(*release) []string
}

func namedKeys() []namedDefault {
	return []namedDefault{
		{key: "agents.defaults.model.primary", symbols: []string{"DEFAULT_MODEL"}, vendor: "DEFAULT_PROVIDER", dependsOn: (*release).ownModels},
		{key: "tools.exec.security", symbols: []string{"DEFAULT_SECURITY"}},
		{key: "tools.exec.ask", symbols: []string{"DEFAULT_ASK"}},
		{key: "exec-approvals.json:defaults.askFallback", symbols: []string{"DEFAULT_EXEC_APPROVAL_ASK_FALLBACK", "DEFAULT_ASK_FALLBACK"}},
		{key: "plugins.entries.memory-core.config.dreaming.enabled", symbols: []string{"DEFAULT_MEMORY_DREAMING_ENABLED"}},
	}
}

func (r *release) namedDefaults() []fact.Default {
	var found []fact.Default
	for _, named := range namedKeys() {
		if d, exists := r.mostUsed(named.symbols...); exists {
			d.Key, d.In = named.key, ""
			vendor, _ := r.mostUsed(named.vendor)
			d.Vendor = strings.Trim(string(vendor.Value), `"`)
			if named.dependsOn != nil {
				d.DependsOn = named.dependsOn(r)
			}
			found = append(found, d)
		}
	}
	return found
}

// ownModels returns the key of the models that users define, unless the release is seen to choose its main model without them.
func (r *release) ownModels() []string {
	if slices.ContainsFunc(r.named("resolveConfiguredModelRef"), func(d *javascript.Declaration) bool {
		return r.roleOf(d) == gateway && !strings.Contains(d.Text, ".providers") && !strings.Contains(d.Text, "Fallback")
	}) {
		return nil
	}
	return []string{"models.providers.*.models"}
}

// mostUsed returns, of the constants with the first of the names that exists, the one that most code uses. The core's comes before a plugin's.
func (r *release) mostUsed(symbols ...string) (found fact.Default, exists bool) {
	for _, symbol := range symbols {
		most := -1
		for _, d := range r.named(symbol) {
			users := int(d.Users)
			if r.owners[d.Number] != "" {
				users = 0
			}
			if constants := r.constantsIn(d); len(constants) == 1 && users > most {
				found, most = constants[0], users
			}
		}
		if most >= 0 {
			return found, true
		}
	}
	return found, false
}

// spelledConstants ties each constant to the one declared key that its name spells out, if there is one.
func (r *release) spelledConstants(declared []string) []fact.Default {
	byName := map[string][]*keytree.Key{}
	for _, path := range declared {
		if k := r.keys.Find(path); k != nil && !k.IsPattern() {
			name := strings.ToLower(k.Name())
			byName[name] = append(byName[name], k)
		}
	}
	var constants, found []fact.Default
	for _, d := range r.defaultConstants {
		if r.roleOf(d) == gateway {
			constants = append(constants, r.constantsIn(d)...)
		}
	}
	for _, c := range constants {
		keys := spelledKeys(c, byName)
		var value any
		if len(keys) == 1 && json.Unmarshal(c.Value, &value) == nil && keys[0].Accepts(value) {
			c.Key, c.Form = keys[0].Path, fact.FormFallback
			found = append(found, c)
		}
	}
	return found
}

// withoutTaken drops the spelled constants for whose key or symbol the code has another use, or whose key's help states another value.
func withoutTaken(spelled, read, stated []fact.Default) []fact.Default {
	taken := map[string]bool{}
	for _, d := range read {
		if givesValue(d) {
			taken[d.Key], taken[d.Symbol+string(d.Value)] = true, true
		}
	}
	return slices.DeleteFunc(spelled, func(c fact.Default) bool {
		contradicts := func(d fact.Default) bool { return d.Key == c.Key && string(d.Value) != string(c.Value) }
		return taken[c.Key] || taken[c.Symbol+string(c.Value)] || slices.ContainsFunc(stated, contradicts)
	})
}

// spelledKeys returns the keys whose last part is a constant's name, but for a run of
// words that the rest of the key has: DEFAULT_MAX_LOG_FILE_BYTES spells logging.maxFileBytes.
func spelledKeys(c fact.Default, byName map[string][]*keytree.Key) []*keytree.Key {
	words := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(c.Symbol), func(r rune) bool { return r == '_' || r == '.' }),
		func(word string) bool { return strings.HasPrefix(word, "default") })
	if len(words) < 3 || len(words) > 12 {
		return nil
	}
	var keys []*keytree.Key
	for from := range words {
		for to := from; to < len(words); to++ {
			for _, k := range byName[strings.Join(slices.Concat(words[:from], words[to:]), "")] {
				above := strings.TrimSuffix(k.Path, k.Name())
				lacks := func(word string) bool {
					return len(word) > 2 && !strings.Contains(strings.ToLower(above), word) || len(word) <= 2 && !hasWord(wordsOf(above), word)
				}
				if !slices.ContainsFunc(words[from:to], lacks) && belongsTo(k.Path, c) && !slices.Contains(keys, k) {
					keys = append(keys, k)
				}
			}
		}
	}
	return keys
}

// belongsTo reports whether a constant is where a key's default would be: in the
// key's own plugin, or else it or its user has a name that the key has too.
func belongsTo(key string, c fact.Default) bool {
	sections := strings.Split(strings.ToLower(key), ".")
	if c.Plugin != "" {
		return slices.Contains(sections, c.Plugin)
	}
	if len(wordsOf(key[strings.LastIndexByte(key, '.')+1:])) >= 4 && ownerOfKey(key) == "" {
		return true // a name that long is no accident
	}
	if sections = sections[:len(sections)-1]; strings.HasPrefix(key, "channels.") || strings.HasPrefix(key, "plugins.entries.") {
		sections = sections[1:min(3, len(sections))]
	}
	return slices.ContainsFunc(wordsOf(c.Symbol+" "+c.In), func(word string) bool {
		return len(word) >= 3 && word != "default" && slices.ContainsFunc(sections, func(section string) bool { return strings.HasPrefix(section, word) })
	})
}
