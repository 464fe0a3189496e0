package openclaw

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// explicitValues holds, by key, the values that do not mean what they seem to when a user writes them. They decide whether a pin is offered.
type explicitValues map[string][]fact.Explicit

func (found explicitValues) add(key string, e fact.Explicit) {
	if !slices.ContainsFunc(found[key], func(other fact.Explicit) bool {
		return other.Effect == e.Effect && string(other.Value) == string(e.Value)
	}) {
		found[key] = append(found[key], e)
	}
}

// explicitInCode finds those that the code shows, given the defaults that the same release has just searched it for.
func (r *release) explicitInCode(values []fact.Default) explicitValues {
	modes, fallbacks := map[string][]fact.Default{}, map[string][]fact.Default{}
	for _, d := range values {
		k, word := r.keys.Find(d.Key), ""
		if k == nil || k.IsPattern() || json.Unmarshal(d.Value, &word) != nil || word == "" {
			continue
		}
		if len(k.Choices) > 1 {
			modes[k.Name()] = append(modes[k.Name()], d)
		}
		if d.Form == fact.FormFallback {
			fallbacks[d.Key] = append(fallbacks[d.Key], d)
		}
	}
	found := explicitValues{}
	r.addReplaced(fallbacks, found.add)
	r.addUnlikeUnset(modes, found.add)
	return found
}

// addDisabling adds the values by which a limit is lifted, as the help of the keys with a default gives them.
func (r *release) addDisabling(found explicitValues, values []fact.Default) {
	for _, d := range values {
		if k := r.keys.Find(d.Key); k != nil && !k.IsPattern() {
			if off := valueThatDisables(k); off != nil {
				found.add(d.Key, fact.Explicit{Value: off, Effect: fact.Means, Other: json.RawMessage("null")})
			}
		}
	}
}

// addReplaced finds the strings that come out as a key's default. One function alone may have
// its own reason to pass over a value, so none of the others that give the default may keep it.
func (r *release) addReplaced(fallbacks map[string][]fact.Default, add func(string, fact.Explicit)) {
	for _, key := range slices.Sorted(maps.Keys(fallbacks)) {
		var found []fact.Explicit
		var kept []string
		for _, d := range fallbacks[key] {
			for _, reader := range r.named(d.In) {
				if !reader.IsFunction {
					continue
				}
				replaced, same := r.program.TakenForDefault(reader, r.keys.Find(key), strings.Trim(string(d.Value), `"`))
				for _, word := range replaced {
					found = append(found, fact.Explicit{Value: encode(word), Effect: fact.Means, Other: d.Value})
				}
				kept = append(kept, same...)
			}
		}
		for _, e := range found {
			if !slices.Contains(kept, strings.Trim(string(e.Value), `"`)) {
				add(key, e)
			}
		}
	}
}

// disables matches help such as "Set `false` or `0` to disable" and "0 means no limit".
var disables = regexp.MustCompile("(?i)(?:^|[ (])[`\"]?(false|0)[`\"]?(?:,? (?:or )?[`\"]*(?:0|false|null)[`\"]*)* (?:(?:to |= )?(?:disables?|turns? (?:it )?off)|(?:for|means|=) (?:no limit|unlimited|never))")

// valueThatDisables returns the value by which a key's help says that its limit is lifted, or nil.
func valueThatDisables(k *keytree.Key) json.RawMessage {
	if k.Types&keytree.Number == 0 {
		return nil
	}
	match := disables.FindStringSubmatch(k.Help)
	if match == nil || match[1] != "0" && !k.Accepts(false) {
		return nil
	}
	return json.RawMessage(strings.ToLower(match[1]))
}

// addUnlikeUnset finds the defaults that the code treats otherwise when they are written out. Such code
// is often handed its section from afar, so it is tied to a key by the names of key and section, and by the value.
func (r *release) addUnlikeUnset(modes map[string][]fact.Default, add func(string, fact.Explicit)) {
	for _, d := range r.where(func(d *javascript.Declaration) bool {
		return d.IsFunction && r.roleOf(d) == gateway && fallsBackOnMode(d, modes)
	}) {
		for _, fallback := range r.program.Fallbacks(d) {
			for _, mode := range modes[fallback.Property] {
				if string(encode(fallback.Value)) != string(mode.Value) || !namesSection(d.Name+" "+fallback.Object, mode.Key) {
					continue
				}
				if fallback.IsToldApart {
					add(mode.Key, fact.Explicit{Value: mode.Value, Effect: fact.UnlikeUnset})
				} else if slices.Contains(r.keys.Find(mode.Key).Choices, fallback.Other) {
					add(mode.Key, fact.Explicit{Value: mode.Value, Effect: fact.DefaultAtTimes, Other: encode(fallback.Other)})
				}
			}
		}
	}
}

// fallsBackOnMode reports whether a declaration is worth parsing: it has the name of one of the keys before a ??, and that key's default.
func fallsBackOnMode(d *javascript.Declaration, modes map[string][]fact.Default) bool {
	for rest := d.Text; ; {
		before, after, found := strings.Cut(rest, "??")
		if rest = after; !found {
			return false
		}
		name := strings.TrimSpace(before[strings.LastIndexByte(before, '.')+1:])
		if slices.ContainsFunc(modes[name], func(mode fact.Default) bool {
			return strings.Contains(after[:min(len(after), 200)], strings.Trim(string(mode.Value), `"`))
		}) {
			return true
		}
	}
}

// namesSection reports whether code has each word of the name of the section that holds a key.
func namesSection(code, key string) bool {
	parts, words := strings.Split(key, "."), wordsOf(code)
	return len(parts) > 1 && !slices.ContainsFunc(wordsOf(parts[len(parts)-2]), func(word string) bool { return !slices.Contains(words, word) })
}
