package openclaw

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"observe/collectors/keytree"
	"observe/internal/fact"
	"observe/internal/format"
)

// statedDefaults returns the defaults that schemas declare and help texts state.
func (r *release) statedDefaults() []fact.Default {
	const value = "[\"'`]*([\\w/-]+(?:\\.\\w[\\w/-]*)*)[\"'`]*"
	statement := regexp.MustCompile(`(?i)(?:\(default:?|[.,;] default:|\bdefaults to|\bdefault is) ` + value + `(?:[);]|[.,](?: |$)|$| when (?:no |unset|omitted))|` +
		value + ` \(default\)|(?:^|\. )(enabled|disabled|on|off) by default(?:[.;]|$| to )`)
	likeEmpty := regexp.MustCompile(`(?i)\b(?:unset|omit|omitted) or (?:set (?:to )?)?(?:\[\]|empty)|default(?::|s to) \[\]`)
	var stated []fact.Default
	r.keys.Walk(func(k *keytree.Key) {
		if k.Accepts(k.Default) {
			stated = append(stated, fact.Default{Key: k.Path, Path: k.File, Form: fact.FormSchema, Value: encode(k.Default)})
		}
		if k.Types == keytree.List && likeEmpty.MatchString(k.Help) {
			stated = append(stated, fact.Default{Key: k.Path, Path: k.HelpFile, Form: fact.FormHelp, Value: json.RawMessage("[]")})
		}
		if !strings.Contains(k.Help, "efault") {
			return
		}
		// A text that states two defaults is about conditions.
		if found := statement.FindAllStringSubmatch(k.Help, 2); len(found) == 1 {
			if value, fits := typedValue(found[0][1]+found[0][2]+found[0][3], found[0][0], k); fits {
				stated = append(stated, fact.Default{Key: k.Path, Path: k.HelpFile, Form: fact.FormHelp, Value: encode(value)})
			}
		}
	})
	return stated
}

// typedValue reads a word of a phrase in a help text as a value of the key. Free text must be quoted, or it may be prose.
func typedValue(word, phrase string, k *keytree.Key) (any, bool) {
	var value any
	if json.Unmarshal([]byte(word), &value) == nil && k.Accepts(value) {
		return value, true
	}
	on, isState := map[string]bool{"on": true, "enabled": true, "off": false, "disabled": false}[strings.ToLower(word)]
	if isState && (k.Types == keytree.Boolean && len(k.Choices) == 0 || k.IsUntyped() && k.Name() == "enabled") {
		return on, true
	}
	isValue := k.Types&keytree.Text == 0 && len(k.Choices) > 0 || strings.ContainsAny(phrase, "\"'`") || k.IsUntyped() && strings.HasPrefix(phrase, "(default: ")
	return word, isValue && k.Accepts(word)
}

// helpTexts returns what upstream says that each key with a default does: its help or,
// failing that, that of the section that it switches, or else the manual's words.
func (r *release) helpTexts(values []fact.Default) map[string]string {
	const longest = 300
	texts := map[string]string{}
	// A key that the schema has left out is not new when a later schema has it.
	byKey, _ := r.fieldHelp.(map[string]any)
	for key, entry := range byKey {
		if text, is := entry.(string); is && !strings.Contains(key, "[") && r.keys.Match(key) == nil {
			texts[key] = format.Cut(text, longest)
		}
	}
	for _, d := range values {
		if text := cmp.Or(r.helpOf(d.Key), r.helpOf(strings.TrimSuffix(d.Key, ".enabled")), r.described[d.Key]); d.Key != "" && text != "" {
			texts[d.Key] = format.Cut(text, longest)
		}
	}
	return texts
}

func (r *release) helpOf(key string) string {
	if k := r.keys.Match(key); k != nil {
		return k.Help
	}
	return ""
}

// shortHelp returns the start of every key's help, as any of them may be one that a later release refuses.
func (r *release) shortHelp() map[string]string {
	const longest = 120
	texts := map[string]string{}
	r.keys.Walk(func(k *keytree.Key) {
		if k.Help != "" {
			texts[k.Path] = format.Cut(format.FirstSentence(k.Help), longest)
		}
	})
	return texts
}
