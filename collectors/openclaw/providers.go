package openclaw

import (
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// While the model for a kind of media is unset, each provider uses one of its own.

// providerKind is a job that a provider can do.
type providerKind struct {
	// name is in the names of the code that describes such a provider, and field matches the name of its model there.
	name, field string
	// keys are the names that the setting of the model has had.
	keys []string
}

const understanding = "MediaUnderstanding"

var providerKinds = []providerKind{
	{"Image", `defaultModel`, []string{"agents.defaults.mediaModels.image.primary", "agents.defaults.imageGenerationModel.primary"}},
	{"Video", `defaultModel`, []string{"agents.defaults.mediaModels.video.primary", "agents.defaults.videoGenerationModel.primary"}},
	{"Music", `defaultModel`, []string{"agents.defaults.mediaModels.music.primary", "agents.defaults.musicGenerationModel.primary"}},
	{understanding, `defaultModels\s*:\s*\{[^{}]*?\bimage`, []string{"agents.defaults.imageModel.primary"}},
}

// providerModels returns each provider's model for each kind of media, from its manifest or else its code.
func (r *release) providerModels() (found []fact.Default) {
	providers := r.where(func(d *javascript.Declaration) bool {
		return r.owners[d.Number] != "" && strings.Contains(d.Name, "Provider")
	})
	for _, kind := range providerKinds {
		at := slices.IndexFunc(kind.keys, func(key string) bool { return r.keys.Find(key) != nil })
		if at < 0 {
			continue
		}
		known := map[string]bool{}
		add := func(owner, file, model string) {
			if model != "" && !known[owner] {
				known[owner] = true
				found = append(found, fact.Default{Key: kind.keys[at], Path: file, Plugin: owner, In: kind.name, Form: fact.FormProvider, Value: encode(owner + "/" + model)})
			}
		}
		for _, p := range r.plugins {
			if model, _ := fieldOf(fieldOf(p.Understanding[p.ID], "defaultModels"), "image").(string); kind.name == understanding {
				add(pluginFolder(p.file), p.file, model)
			}
		}
		field := regexp.MustCompile(kind.field + "\\s*:\\s*(?:[\"'`]([^\"'`$]+)[\"'`]|(\\w+)[\\w$]*)\\s*[,}]")
		for _, d := range providers {
			if strings.Contains(d.Name, kind.name+"Provider") || strings.Contains(d.Name, kind.name+"GenerationProvider") {
				add(r.owners[d.Number], d.File, r.textIn(d, field))
			}
		}
	}
	return found
}

// textIn returns the string that a pattern finds in a declaration: written out in its first group, or named in its second.
func (r *release) textIn(d *javascript.Declaration, pattern *regexp.Regexp) string {
	match := pattern.FindStringSubmatch(d.Text)
	if match == nil {
		return ""
	}
	i := slices.IndexFunc(d.Uses, func(used *javascript.Declaration) bool { return used.Name == match[2] && !used.IsFunction })
	if i < 0 {
		return match[1]
	}
	decoded, _ := r.program.Value(d.Uses[i]).Decoded()
	text, _ := decoded.(string)
	return text
}
