package openclaw

import (
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// channelFields returns the modes that a channel hands to the core in fields such as defaultWrapMode: "soft", where those spell one of its keys.
func (r *release) channelFields() []fact.Default {
	field := regexp.MustCompile("^default([A-Z]\\w+)\\s*:\\s*[\"'`]([\\w-]+)[\"'`]")
	var declared []fact.Default
	for _, d := range r.where(func(d *javascript.Declaration) bool {
		return (slices.Contains(r.channels, r.owners[d.Number]) || strings.Contains(d.Name, "Plugin")) && strings.Contains(d.Text, "default")
	}) {
		section := r.keys.Find("channels." + r.ownerOf(d))
		for text := d.Text; section != nil && strings.Contains(text, "default"); text = text[1:] {
			before, _, _ := strings.Cut(text, "default")
			text = text[len(before):]
			match := field.FindStringSubmatch(text)
			if match == nil {
				continue
			}
			if k := spelledMode(section, wordsOf(match[1]), match[2]); k != nil {
				declared = append(declared, fact.Default{Key: k.Path, Path: d.File, Plugin: r.owners[d.Number], In: d.Name, Form: fact.FormFallback, Value: encode(match[2])})
			}
		}
	}
	return declared
}

// withChannelFields puts the channels' own modes in the place of the core's default for those keys.
func (r *release) withChannelFields(read, declared []fact.Default) []fact.Default {
	for _, d := range declared {
		read = r.withCoreDefault(read, strings.TrimPrefix(d.Key, "channels."+ownerOfKey(d.Key)))
	}
	return append(slices.DeleteFunc(read, func(d fact.Default) bool {
		return d.Plugin == "" && slices.ContainsFunc(declared, func(other fact.Default) bool { return other.Key == d.Key })
	}), declared...)
}

// withCoreDefault gives the default that the core has for a key of one channel to each channel whose code is in the package.
func (r *release) withCoreDefault(read []fact.Default, ending string) []fact.Default {
	i := slices.IndexFunc(read, func(d fact.Default) bool {
		return d.Form == fact.FormFallback && d.Plugin == "" && strings.HasSuffix(d.Key, ending) && d.Key == "channels."+ownerOfKey(d.Key)+ending
	})
	for _, id := range r.channels {
		key := "channels." + id + ending
		if i >= 0 && r.keys.Find(key) != nil && slices.Contains(r.owners, id) && !slices.ContainsFunc(read, func(d fact.Default) bool { return d.Key == key }) {
			read = append(read, read[i])
			read[len(read)-1].Key = key
		}
	}
	return read
}

// spelledMode returns a key below a section that has a choice, and two words or more that are all among the given ones.
func spelledMode(section *keytree.Key, words []string, choice string) (found *keytree.Key) {
	section.Walk(func(k *keytree.Key) {
		if !slices.Contains(k.Choices, choice) || k.IsPattern() {
			return
		}
		own := wordsOf(k.Path[len(section.Path):])
		if len(own) > 1 && hasWords(words, own) {
			found = k
		}
	})
	return found
}
