package openclaw

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

const anyEntry = "." + keytree.Any

// migrationsOf says what becomes of each key that one function deletes or writes.
func migrationsOf(trace javascript.Trace) (migrations []fact.Migration) {
	said := readMessages(trace)
	add := func(m fact.Migration) {
		m.Values, m.Types = trace.Values[m.Path], trace.Types[m.Path]
		migrations = append(migrations, m)
	}
	onlyIfEmpty := map[string]bool{}
	for _, d := range trace.Deletes {
		soFar, seen := onlyIfEmpty[d.Path]
		onlyIfEmpty[d.Path] = d.IfEmpty && (soFar || !seen)
	}
	for _, path := range slices.Sorted(maps.Keys(onlyIfEmpty)) {
		if onlyIfEmpty[path] {
			migrations = append(migrations, fact.Migration{Path: path, Action: fact.DropEmptyKey})
		} else if move, moves := moveOf(trace, path, said.moves[path]); moves {
			add(move)
		} else {
			add(fact.Migration{Path: path, Action: fact.DropKey, Note: said.notes[path]})
			// Some keys of a section that goes may be kept elsewhere.
			for _, part := range partsRead(trace, path) {
				if move, moves := moveOf(trace, part, said.moves[part]); moves {
					add(move)
				}
			}
		}
	}
	// Code that copies all keys but the old one deletes nothing, but says so.
	for _, path := range slices.Sorted(maps.Keys(said.moves)) {
		if _, deleted := onlyIfEmpty[path]; !deleted {
			migrations = append(migrations, fact.Migration{Path: path, Action: fact.MoveKey, To: said.moves[path], Converts: true})
		}
	}
	written := map[string]bool{}
	for _, w := range trace.Writes {
		if !written[w.Path] {
			written[w.Path] = true
			add(fact.Migration{Path: w.Path, Action: fact.ReplaceValue, To: said.moves[w.Path]})
		}
	}
	return migrations
}

// partsRead returns the keys below a section that some written value comes from.
func partsRead(trace javascript.Trace, section string) (parts []string) {
	for _, w := range trace.Writes {
		for _, from := range w.From {
			if strings.HasPrefix(from, section+".") {
				rest, _, _ := strings.Cut(from[len(section):], anyEntry)
				parts = append(parts, section+rest)
			}
		}
	}
	slices.Sort(parts)
	return slices.DeleteFunc(slices.Compact(parts), func(part string) bool { return part == section })
}

// moveOf finds where the value of a key goes: where upstream's message says, or else where the code writes it.
func moveOf(trace javascript.Trace, path, named string) (move fact.Migration, found bool) {
	best := 0
	for _, w := range trace.Writes {
		to, asIs, carries := carriedBy(w, path)
		if !carries {
			continue
		}
		rank := 1
		if asIs {
			rank++
		}
		if named != "" && strings.HasSuffix("."+to, "."+named) {
			rank += 2
		}
		if rank > best {
			best, move.To, move.Converts = rank, to, !asIs
		}
	}
	if named != "" && best <= 2 {
		move.To, move.Converts = named, true
	}
	move.Path, move.Action = path, fact.MoveKey
	return move, move.To != ""
}

// carriedBy reports whether a write takes the value of a key, or all its entries, to another key.
func carriedBy(w javascript.Write, path string) (to string, asIs, carries bool) {
	section, isEntry := strings.CutSuffix(w.Path, anyEntry)
	switch {
	case !slices.ContainsFunc(w.From, func(from string) bool { return strings.HasPrefix(from, path) }):
		return "", false, false
	case w.Path == path || strings.HasPrefix(w.Path, path+".") || !w.AsIs && strings.HasPrefix(path, w.Path+"."):
		return "", false, false
	case slices.Contains(w.From, path):
		return w.Path, w.AsIs, true
	case slices.Contains(w.From, path+anyEntry):
		return section, w.AsIs && isEntry, true
	}
	return "", false, false
}

// messages is what upstream's reports of its migrations say, by the old key.
type messages struct {
	moves, notes map[string]string
}

var (
	keyInMessage = `([a-z][\w-]*(?:\.[\w*-]+)*)`
	moveMessage  = regexp.MustCompile(`^(?:Moved|Merged|Migrated|Renamed) (?:legacy |retired )?` + keyInMessage + `(?: \(\w+\))? (?:→|->|to|into) (?:keyed |top-level )?` + keyInMessage + `(?:\.?$|[.;,] | \()`)
	// besideMessage names the new key by its last part alone.
	besideMessage = regexp.MustCompile(`^(?:Moved|Mapped|Migrated|Renamed) ((?:[\w*-]+\.)+)(\w+) (?:→|->|to) (\w+)\b`)
	dropMessage   = regexp.MustCompile(`^Removed (?:legacy |retired )?` + keyInMessage + `(?:; | \()([^*]+?)\)?\.?$`)
)

func readMessages(trace javascript.Trace) messages {
	said := messages{map[string]string{}, map[string]string{}}
	for _, text := range trace.Messages {
		text = strings.ReplaceAll(text, "["+keytree.Any+"]", "."+keytree.Any)
		if found := moveMessage.FindStringSubmatch(text); found != nil && strings.Contains(found[2], ".") {
			said.moves[found[1]] = cmp.Or(said.moves[found[1]], found[2])
		} else if found := besideMessage.FindStringSubmatch(text); found != nil {
			// The word may as well be the key's new value.
			if to := found[1] + found[3]; slices.ContainsFunc(trace.Writes, func(w javascript.Write) bool { return w.Path == to }) {
				said.moves[found[1]+found[2]] = to
			}
		} else if found := dropMessage.FindStringSubmatch(text); found != nil && !strings.Contains(text, "already") {
			said.notes[found[1]] = cmp.Or(said.notes[found[1]], found[2])
		}
	}
	return said
}
