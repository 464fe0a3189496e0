package openclaw

import (
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// builtInLists ties a list such as DEFAULT_TOOL_DENY, which the core merges with the user's, to that key. The list must end with
// the key's name, and each of the key's sections must be named by the list or by a function that uses it and reads the config.
func (r *release) builtInLists(read []fact.Default) (found []fact.Default) {
	for _, user := range r.where(func(d *javascript.Declaration) bool {
		return d.MentionsConfig && r.roleOf(d) == gateway && r.owners[d.Number] == "" && slices.ContainsFunc(d.Uses, isDefaultConstant)
	}) {
		for _, used := range user.Uses {
			constants := r.constantsIn(used)
			if len(constants) != 1 || constants[0].Value[0] != '[' {
				continue
			}
			list := constants[0]
			k := r.listKey(wordsOf(user.Name + " " + list.Symbol))
			givesIt := func(d fact.Default) bool { return d.Key == k.Path && givesValue(d) }
			if k != nil && !slices.ContainsFunc(read, givesIt) && !slices.ContainsFunc(found, givesIt) {
				list.Key, list.Form, list.In = k.Path, fact.FormList, user.Name
				found = append(found, list)
			}
		}
	}
	return found
}

// listKey returns the core's list that is named by the last word, and whose two or more sections are all among the words. The deepest wins.
func (r *release) listKey(words []string) (found *keytree.Key) {
	if len(words) == 0 {
		return nil
	}
	depth := 1
	for _, k := range r.keysByName[words[len(words)-1]] {
		sections := wordsOf(strings.TrimSuffix(k.Path, k.Name()))
		if k.Types == keytree.List && ownerOfKey(k.Path) == "" && len(sections) > depth && hasWords(words, sections) {
			found, depth = k, len(sections)
		}
	}
	return found
}
