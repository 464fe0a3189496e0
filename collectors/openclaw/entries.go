package openclaw

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// The entries of some maps in the config are built in, and the user's are laid over them.

// coreMaps returns the core's keys whose entries the user names.
func (r *release) coreMaps() (found []*keytree.Key) {
	r.keys.Walk(func(k *keytree.Key) {
		if k.Find(keytree.Any) != nil && k.Types&keytree.List == 0 && !strings.HasPrefix(k.Path, "channels.") {
			found = append(found, k)
		}
	})
	return found
}

// builtInEntries reads what a plugin registers as { id, config }, in code that is named for one entry of a map: buildAcmePumpModel for pumpModels.
func (r *release) builtInEntries() (found []fact.Default) {
	byEnding := map[string]*keytree.Key{}
	for _, k := range r.coreMaps() {
		if len(wordsOf(k.Name())) > 1 && !k.IsPattern() {
			byEnding[strings.TrimSuffix(k.Name(), "s")[1:]] = k
		}
	}
	builders := r.where(func(d *javascript.Declaration) bool {
		return d.MentionsConfig && r.owners[d.Number] != "" && strings.HasPrefix(d.Name, "build")
	})
	for _, ending := range slices.Sorted(maps.Keys(byEnding)) {
		for _, d := range builders {
			if strings.HasSuffix(d.Name, ending) {
				found = append(found, r.entryIn(d, byEnding[ending])...)
			}
		}
	}
	return found
}

func (r *release) entryIn(d *javascript.Declaration, entries *keytree.Key) (found []fact.Default) {
	entry, _ := r.program.Value(d).Decoded()
	id, _ := fieldOf(entry, "id").(string)
	if !pluginID.MatchString(id) {
		return nil
	}
	// The symbol of each part is its path within the entry.
	for _, part := range flatten(nil, fact.Default{Path: d.File, Plugin: r.owners[d.Number], Form: fact.FormProvider}, fieldOf(entry, "config")) {
		if key := entries.Path + "." + id + part.Symbol; accepts(r.keys.Match(key), part.Value) {
			part.Key, part.In, part.Symbol = key, id+part.Symbol, ""
			found = append(found, part)
		}
	}
	return found
}

// tablesByName ties a table such as DEFAULT_PUMP_TIMEOUT_BY_SIZE to the one map that its name spells, as pumps.timeouts.
func (r *release) tablesByName(constants []fact.Default) (found []fact.Default) {
	all := r.coreMaps()
	for _, c := range constants {
		table, entry, isEntry := strings.Cut(c.Symbol, ".")
		if !isEntry || !strings.Contains(table, "_BY_") || c.Plugin != "" {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(all), func(k *keytree.Key) bool {
			parts := strings.Split(k.Path, ".")
			return len(parts) < 2 || !hasWords(wordsOf(table), wordsOf(parts[len(parts)-2]+" "+k.Name())) || !accepts(k.Find(keytree.Any), c.Value)
		})
		if len(fitting) == 1 {
			found = append(found, tied(c, fitting[0].Path+"."+entry))
		}
	}
	return found
}

// accepts reports whether a key exists and takes a value.
func accepts(k *keytree.Key, value json.RawMessage) bool {
	var decoded any
	return k != nil && json.Unmarshal(value, &decoded) == nil && k.Accepts(decoded)
}
