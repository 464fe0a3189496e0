package openclaw

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// providerEndpoints returns the protocol and the address of each built-in provider, from
// a manifest or else from a function such as buildAcmeProvider.
func (r *release) providerEndpoints() (found []fact.Default) {
	ids := map[string]string{} // by their letters, which is all that a function's name has
	for _, p := range r.plugins {
		for _, id := range p.Providers {
			ids[strings.ReplaceAll(id, "-", "")] = id
		}
	}
	builders := r.where(func(d *javascript.Declaration) bool {
		return strings.HasPrefix(d.Name, "build") && strings.HasSuffix(d.Name, "Provider") && strings.Contains(d.Text, "models:")
	})
	for _, field := range []string{"api", "baseUrl"} {
		pattern, known := fieldPattern(field), map[string]bool{}
		add := func(id, file string, value any) {
			key := "models.providers." + id + "." + field
			if text, _ := value.(string); text != "" && !known[id] && r.keys.Match(key) != nil {
				known[id], found = true, append(found, fact.Default{Key: key, Path: file, Plugin: id, In: field, Form: fact.FormProvider, Value: encode(text)})
			}
		}
		for _, p := range r.plugins {
			providers, _ := fieldOf(p.Catalog, "providers").(map[string]any)
			for _, id := range slices.Sorted(maps.Keys(providers)) {
				add(id, p.file, fieldOf(providers[id], field))
			}
		}
		for _, d := range builders {
			letters := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(d.Name, "build"), "Provider"))
			add(cmp.Or(ids[letters], letters), d.File, r.valueIn(d, pattern))
		}
	}
	return found
}
