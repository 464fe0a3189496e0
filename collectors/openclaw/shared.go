package openclaw

import (
	"maps"
	"slices"
	"strings"

	"observe/internal/fact"
)

// sharedByChannels gives a channel's nested key that has no default in code the one
// that the core gives it elsewhere. The channel's code must be in the package.
func (r *release) sharedByChannels(read []fact.Default) (found []fact.Default) {
	byEnding, taken := map[string][]fact.Default{}, map[string]bool{}
	for _, d := range read {
		if parts := strings.SplitN(d.Key, ".", 3); len(parts) == 3 && parts[0] == "channels" && d.Form != fact.FormTemplate {
			byEnding[parts[2]], taken[d.Key] = append(byEnding[parts[2]], d), true
		}
	}
	withCode := slices.DeleteFunc(slices.Clone(r.channels), func(id string) bool { return !slices.Contains(r.owners, id) })
	for _, ending := range slices.Sorted(maps.Keys(byEnding)) {
		if !strings.Contains(ending, ".") || !servesAllChannels(byEnding[ending]) {
			continue
		}
		for _, id := range withCode {
			if key := "channels." + id + "." + ending; !taken[key] && r.keys.Find(key) != nil {
				found = append(found, tied(byEnding[ending][0], key))
			}
		}
	}
	return found
}

// servesAllChannels reports whether the readings of one key in different channels are all one
// fallback of the core's, which is seen for channels.defaults or for two channels.
func servesAllChannels(readings []fact.Default) bool {
	ids := map[string]bool{}
	for _, d := range readings {
		id := strings.Split(d.Key, ".")[1]
		if d.Plugin != "" || strings.Contains(strings.ToLower(d.In), id) || d.Form != fact.FormFallback || string(d.Value) != string(readings[0].Value) {
			return false
		}
		ids[id] = true
	}
	return ids["defaults"] || len(ids) > 1
}
