package openclaw

import (
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// While the model, voice or time limit for a job is unset, each provider uses one of its own.

// providerSetting is one that a provider has for a job.
type providerSetting struct {
	// job is in the names of the code that describes such a provider, and field is the setting's name there.
	job, field string
	// keys are the names that the user's setting has had. ID stands for the provider.
	keys []string
}

const understanding = "MediaUnderstanding"

func providerSettings() []providerSetting {
	settings := []providerSetting{
		{understanding, "defaultModels.image", []string{"agents.defaults.imageModel.primary"}},
		{understanding, "defaultModels.audio", []string{"tools.media.audio.models.*.model", "tools.media.models.*.model"}},
		{"Embedding", "defaultModel", []string{"memory.search.model", "agents.defaults.memorySearch.model"}},
		{"RealtimeVoice", "defaultModel", []string{"talk.realtime.model"}},
		{"Speech", "defaultModel", []string{"tts.providers.ID.model", "messages.tts.providers.ID.model"}},
		{"Speech", "defaultVoice", []string{"tts.providers.ID.voice", "messages.tts.providers.ID.voice"}},
	}
	for _, job := range []string{"Image", "Video", "Music"} {
		now, before := "agents.defaults.mediaModels."+strings.ToLower(job), "agents.defaults."+strings.ToLower(job)+"GenerationModel"
		settings = append(settings,
			providerSetting{job, "defaultModel", []string{now + ".primary", before + ".primary"}},
			providerSetting{job, "defaultTimeoutMs", []string{now + ".timeoutMs", before + ".timeoutMs"}})
	}
	return settings
}

// providerDefaults returns each provider's settings, from its manifest or else its code.
func (r *release) providerDefaults() (found []fact.Default) {
	providers := r.where(func(d *javascript.Declaration) bool {
		return r.owners[d.Number] != "" && strings.Contains(d.Name, "Provider")
	})
	for _, s := range providerSettings() {
		at := slices.IndexFunc(s.keys, func(key string) bool {
			section, _, _ := strings.Cut(key, ".ID.")
			return r.keys.Find(section) != nil
		})
		if at < 0 {
			continue
		}
		known := map[string]bool{}
		add := func(owner, file string, value any) {
			if value == nil || value == "" || known[owner] {
				return
			}
			if model, isText := value.(string); isText && strings.HasSuffix(s.keys[at], ".primary") {
				value = owner + "/" + model
			}
			known[owner] = true
			key := strings.Replace(s.keys[at], "ID", owner, 1)
			found = append(found, fact.Default{Key: key, Path: file, Plugin: owner, In: s.job + "." + s.field, Form: fact.FormProvider, Value: encode(value)})
		}
		if outer, inner, isNested := strings.Cut(s.field, "."); isNested {
			for _, p := range r.plugins {
				add(pluginFolder(p.file), p.file, fieldOf(fieldOf(p.Understanding[p.ID], outer), inner))
			}
		}
		field := fieldPattern(s.field)
		for _, d := range providers {
			if strings.Contains(d.Name, s.job+"Provider") || strings.Contains(d.Name, s.job+"GenerationProvider") {
				add(r.owners[d.Number], d.File, r.valueIn(d, field))
			}
		}
	}
	return found
}

// fieldPattern matches a field, which may be within one other, as valueIn needs it.
func fieldPattern(field string) *regexp.Regexp {
	return regexp.MustCompile(strings.Replace(field, ".", `\s*:\s*\{[^{}]*?\b`, 1) + "\\s*:\\s*(?:[\"'`]([^\"'`$]+)[\"'`]|(\\w+)[\\w$]*)\\s*[,}]")
}

// valueIn returns the value that a pattern finds in a declaration: a string in its first group, or a constant's name in its second.
func (r *release) valueIn(d *javascript.Declaration, pattern *regexp.Regexp) any {
	match := pattern.FindStringSubmatch(d.Text)
	if match == nil {
		return nil
	}
	i := slices.IndexFunc(d.Uses, func(used *javascript.Declaration) bool { return used.Name == match[2] && !used.IsFunction })
	if i < 0 {
		return match[1]
	}
	decoded, _ := r.program.Value(d.Uses[i]).Decoded()
	return decoded
}

// thinkingLevels returns the levels at which the models of a thinking profile think unless they are told to, one reading for each.
func (r *release) thinkingLevels() (found []fact.Default) {
	k := r.keys.Find("agents.defaults.thinkingDefault")
	if k == nil {
		return nil
	}
	statement, chosen := regexp.MustCompile(`\bdefaultLevel\s*[:=][^;,}]*`), regexp.MustCompile("(?:[:?]|Level\\s*=)\\s*[\"'`](\\w+)")
	for _, d := range r.where(func(d *javascript.Declaration) bool {
		return strings.HasSuffix(d.Name, "ThinkingProfile") || strings.HasSuffix(d.Name, "_THINKING_PROFILE")
	}) {
		for _, level := range chosen.FindAllStringSubmatch(strings.Join(statement.FindAllString(d.Text, -1), ";"), -1) {
			if k.Accepts(level[1]) {
				found = append(found, fact.Default{Key: k.Path, Path: d.File, Plugin: r.owners[d.Number], In: d.Name, Form: fact.FormProvider, Value: encode(level[1])})
			}
		}
	}
	return found
}
