package openclaw

import (
	"cmp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// builtInLists ties a list such as DEFAULT_TOOL_DENY, which the code merges with the user's or takes in its place, to that key.
func (r *release) builtInLists(read []fact.Default) (found []fact.Default) {
	lists := map[string][]*keytree.Key{} // by their owners
	r.keys.Walk(func(k *keytree.Key) {
		if k.Types == keytree.List && !k.IsPattern() {
			lists[ownerOfKey(k.Path)] = append(lists[ownerOfKey(k.Path)], k)
		}
	})
	for _, user := range r.where(func(d *javascript.Declaration) bool {
		return d.HasCode && r.roleOf(d) == gateway && slices.ContainsFunc(d.Uses, mayBeList)
	}) {
		for _, used := range user.Uses {
			list, is := r.asList(used, user, lists[r.owners[used.Number]])
			if is && !slices.ContainsFunc(read, func(d fact.Default) bool { return d.Key == list.Key && givesValue(d) }) &&
				!slices.ContainsFunc(found, func(d fact.Default) bool { return d.Key == list.Key && d.Symbol == list.Symbol }) {
				found = append(found, list)
			}
		}
	}
	return found
}

// asList reads a declaration as the built-in list of one of the keys.
func (r *release) asList(d, user *javascript.Declaration, keys []*keytree.Key) (list fact.Default, is bool) {
	if !mayBeList(d) {
		return list, false
	}
	k := listKey(keys, d.Name, user)
	if k == nil {
		return list, false
	}
	decoded, whole := r.program.Value(d).Decoded()
	_, is = decoded.([]any)
	list = fact.Default{Key: k.Path, Path: d.File, Plugin: r.owners[d.Number], Symbol: d.Name, In: d.Name, Form: fact.FormList, Value: encode(decoded)}
	return list, is && whole && isSetting(decoded)
}

func mayBeList(d *javascript.Declaration) bool {
	return !d.HasCode && (isDefaultConstant(d) || strings.Contains(d.Name, "_DENY")) && strings.Contains(d.Text, "[")
}

// listKey returns the key that a constant spells, in three words or more; the longest wins. The
// words of the key's sections may also be in the name of the constant's user, if that reads the config.
func listKey(keys []*keytree.Key, constant string, user *javascript.Declaration) (found *keytree.Key) {
	own := wordsOf(strings.ReplaceAll(constant, "LIST", ""))
	around, most := own, 2
	if user.MentionsConfig {
		around = slices.Concat(own, wordsOf(user.Name))
	}
	for _, k := range keys {
		_, rest, _ := strings.Cut(k.Path, "."+ownerOfKey(k.Path)+".")
		rest = cmp.Or(rest, k.Path)
		if words := wordsOf(rest); len(words) > most && hasWords(own, wordsOf(k.Name())) && hasWords(around, words) {
			found, most = k, len(words)
		}
	}
	return found
}
