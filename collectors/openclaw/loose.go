package openclaw

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"observe/collectors/keytree"
	"observe/internal/fact"
)

// looseConstants ties the constants that feed no key to the keys that have no default in code:
// by the value that the help or the manual states, or by a name that is nearly the key's.
func (r *release) looseConstants(constants, read, stated []fact.Default) []fact.Default {
	taken := map[string]bool{}
	for _, d := range read {
		if givesValue(d) || d.Form == fact.FormConditional {
			taken[d.Key], taken[d.Symbol+string(d.Value)] = true, true
		}
	}
	constants = slices.DeleteFunc(slices.Clone(constants), func(c fact.Default) bool { return taken[c.Symbol+string(c.Value)] })
	var found []fact.Default
	for _, d := range stated {
		if taken[d.Key] {
			continue
		}
		if i := slices.IndexFunc(constants, func(c fact.Default) bool { return bearsOutText(c, d) }); i >= 0 {
			found = append(found, tied(constants[i], d.Key))
		}
		taken[d.Key] = true
	}
	near := r.nearKeys(constants, taken)
	for _, key := range slices.Sorted(maps.Keys(near)) {
		if first := near[key][0]; !slices.ContainsFunc(near[key], func(c fact.Default) bool { return !bytes.Equal(c.Value, first.Value) }) {
			found = append(found, tied(first, key))
		}
	}
	return found
}

// withoutInstallers drops what names alone have tied to a key, if it is named as the installer's and is what that writes there.
func withoutInstallers(read []fact.Default) []fact.Default {
	written := map[string]bool{}
	for _, d := range read {
		if d.Form == fact.FormTemplate {
			written[d.Key+string(d.Value)] = true
		}
	}
	return slices.DeleteFunc(read, func(d fact.Default) bool {
		return d.Form == fact.FormByName && written[d.Key+string(d.Value)] && roleByName(d.Symbol) == installer
	})
}

func tied(constant fact.Default, key string) fact.Default {
	constant.Key, constant.Form, constant.Unless, constant.DependsOn = key, fact.FormByName, nil, nil
	return constant
}

// bearsOutText reports whether a constant has the text that is stated for a key, and two of the key's words.
func bearsOutText(c, stated fact.Default) bool {
	if stated.Form == fact.FormSchema || !bytes.Equal(c.Value, stated.Value) || c.Value[0] != '"' {
		return false
	}
	keyWords := wordsOf(stated.Key)
	return len(slices.DeleteFunc(telling(c.Symbol), func(word string) bool { return !hasWord(keyWords, word) })) >= 2
}

// telling returns the words of a constant's name but "default".
func telling(symbol string) []string {
	return slices.DeleteFunc(wordsOf(symbol), func(word string) bool { return strings.HasPrefix(word, "default") })
}

// nearKeys returns, by key, the constants whose name is nearly that key's and no other's.
func (r *release) nearKeys(constants []fact.Default, taken map[string]bool) map[string][]fact.Default {
	byLastWord := map[string][]*keytree.Key{}
	for name, keys := range r.keysByName {
		if words := nameWords(name); len(words) > 0 {
			byLastWord[words[len(words)-1]] = append(byLastWord[words[len(words)-1]], keys...)
		}
	}
	near := map[string][]fact.Default{}
	for _, c := range constants {
		words := telling(c.Symbol)
		var value any
		// A list may be one that the key only adds to.
		if len(words) < 2 || c.Value[0] == '[' || json.Unmarshal(c.Value, &value) != nil {
			continue
		}
		var keys []*keytree.Key
		for _, k := range byLastWord[words[len(words)-1]] {
			if ownerOfKey(k.Path) == c.Plugin && k.Accepts(value) && isNear(k, words) {
				keys = append(keys, k)
			}
		}
		if len(keys) == 1 && !taken[keys[0].Path] {
			near[keys[0].Path] = append(near[keys[0].Path], c)
		}
	}
	return near
}

// nameWords returns the words of a key's last part, without an ending that only says how the thing is named.
func nameWords(name string) []string {
	words := wordsOf(name)
	if n := len(words); n > 1 && (words[n-1] == "path" || words[n-1] == "id") {
		return words[:n-1]
	}
	return words
}

// isNear reports whether a constant has all the words of a key's name, and says whose it is by
// the key's section. It may have one word more if the name is long. In a plugin, the help's words count too.
func isNear(k *keytree.Key, words []string) bool {
	name := nameWords(k.Name())
	if !hasWords(words, name) {
		return false
	}
	own, inPlugin := wordsOf(k.Path), ownerOfKey(k.Path) != ""
	if inPlugin {
		own = append(own, wordsOf(k.Help)...)
	}
	foreign := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return hasWord(own, word) }))
	hasSection := fitOf(sectionWords(k.Path), words).hasSection
	return foreign == 0 && (hasSection || inPlugin && len(words) > len(name)) || foreign == 1 && len(name) > 1 && hasSection && slices.Equal(words[max(len(words)-len(name), 0):], name)
}
