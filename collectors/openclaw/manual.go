package openclaw

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"observe/collectors/keytree"
	"observe/internal/fact"
)

// isManualPage reports whether a file is one of the English pages that describe settings.
func isManualPage(name string) bool {
	page, inDocs := strings.CutPrefix(name, "docs/")
	folder, _, _ := strings.Cut(page, "/")
	return inDocs && path.Ext(page) == ".md" &&
		(folder == page || slices.Contains([]string{"automation", "channels", "concepts", "gateway", "nodes", "plugins", "providers", "reference", "tools", "web"}, folder))
}

// passagesAboutDefaults cuts a page down to the passages that may state a default, or name
// the key of one that follows, each on a line. A row of a table becomes "`key` default: value".
func passagesAboutDefaults(page []byte) []byte {
	var kept, passage []byte
	flush := func() {
		if bytes.IndexByte(passage, '`') >= 0 && bytes.Contains(passage, []byte("efault")) ||
			len(passage) > 0 && (passage[0] == '#' || passage[len(passage)-1] == ':') {
			kept = append(append(kept, passage...), '\n')
		}
		passage = passage[:0]
	}
	column, inCode := -1, false
	for line := range bytes.Lines(page) {
		line = bytes.TrimSpace(line)
		isFence := bytes.HasPrefix(line, []byte("```"))
		if inCode = inCode != isFence; inCode || isFence || len(line) == 0 {
			flush()
			column = -1
			continue
		}
		switch {
		case line[0] == '|':
			line, column = tableRow(line, column)
			flush()
		case line[0] == '#' || bytes.HasPrefix(line, []byte("- ")) || bytes.HasPrefix(line, []byte("* ")):
			flush()
		case len(passage) > 0:
			passage = append(passage, ' ')
		}
		passage = append(passage, line...)
	}
	flush()
	return kept
}

// descriptionMark comes before the last cell of a row, which says what the key does and is not searched for defaults.
const descriptionMark = "\x1f"

// tableRow words a row of a table whose defaults are in the given column, or finds that column in the heading.
func tableRow(row []byte, column int) ([]byte, int) {
	if column < 0 && !bytes.Contains(row, []byte("Default")) {
		return row, column
	}
	cells := bytes.Split(bytes.ReplaceAll(row, []byte(`\|`), []byte("/")), []byte("|"))
	if column < 0 {
		return row, slices.IndexFunc(cells, func(cell []byte) bool { return string(bytes.TrimSpace(cell)) == "Default" })
	}
	if column >= len(cells) {
		return row, column
	}
	name := 1 // the key may come after its title
	if column > 2 && !bytes.Contains(cells[1], []byte("`")) {
		name = 2
	}
	row = slices.Concat(bytes.TrimSpace(cells[name]), []byte(" default: "), bytes.TrimSpace(cells[column]))
	if last := len(cells) - 2; last > column {
		row = slices.Concat(row, []byte(descriptionMark), bytes.TrimSpace(cells[last]))
	}
	return row, column
}

// manual reads the defaults that the pages of a package state.
type manual struct {
	keys *keytree.Key
	// byName holds the keys by their last part.
	byName map[string][]*keytree.Key
	// after, before and state match the words around "default".
	after, before, state *regexp.Regexp
	// otherSubject matches the words by which a default is only one part's, as in "the Acme harness defaults to".
	otherSubject *regexp.Regexp

	// page is the words in the name of the page that is being read, and section the one that it last named in full.
	page    []string
	section string
	// heading is the text of the last heading, which may be a key.
	heading string
}

// manualDefaults returns the defaults that the manual states, for the keys about which it does not contradict itself.
func (r *release) manualDefaults() []fact.Default {
	m := &manual{
		keys: r.keys, byName: r.keysByName,
		after:  regexp.MustCompile("^(?::|s to| is|)[* ]* (?:`([^`]+)`|([\\w.-]*\\w))[*]*(?:$|[);]|[.,](?: |$)| \\(| so | on | when (?:no |unset|omitted|not))"),
		before: regexp.MustCompile("`([^`]+)` (?:\\((?:the )?|is the )$"),
		state:  regexp.MustCompile(`\b(enabled|disabled|on|off)[*]* by $`),

		otherSubject: regexp.MustCompile(`\b[Tt]he [A-Z]\w+ \w+ $`),
	}
	stated := map[string][]fact.Default{}
	for _, name := range slices.Sorted(maps.Keys(r.documents)) {
		if !isManualPage(name) || name == migrationsFile {
			continue
		}
		m.page, m.section = strings.Split(strings.TrimSuffix(name, ".md"), "/"), ""
		lead := ""
		for passage := range strings.SplitSeq(string(r.documents[name]), "\n") {
			passage, description, _ := strings.Cut(passage, descriptionMark)
			m.describe(r.described, passage, description)
			if strings.HasPrefix(passage, "- `") && strings.Contains(passage[:min(len(passage), 40)], "` (default") {
				passage = lead + passage // one of the choices of a key
			} else if lead = ""; strings.HasSuffix(passage, ":") && !strings.Contains(passage, "efault") {
				lead = passage + " "
			}
			for key, value := range m.statements(passage) {
				stated[key] = append(stated[key], fact.Default{Key: key, Path: name, Form: fact.FormManual, Value: value})
			}
		}
	}
	var found []fact.Default
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		first := stated[key][0]
		if !slices.ContainsFunc(stated[key], func(d fact.Default) bool { return !bytes.Equal(d.Value, first.Value) }) {
			found = append(found, first)
		}
	}
	return found
}

// describe notes what a key does, from a row of a table or an item of a list that starts with its name.
// The name is in full, or continues the key in the last heading. The first page to say so counts.
func (m *manual) describe(described map[string]string, passage, description string) {
	if strings.HasPrefix(passage, "#") {
		m.heading = strings.Trim(passage, "# `")
	}
	rest, startsWithKey := strings.CutPrefix(strings.TrimPrefix(passage, "- "), "`")
	quoted, rest, _ := strings.Cut(rest, "`")
	if text, isItem := strings.CutPrefix(rest, ": "); isItem {
		description = text
	}
	if !startsWithKey || strings.Count(description, " ") < 3 {
		return
	}
	key := m.keys.Find(m.heading + "." + quoted)
	if key == nil && strings.Contains(quoted, ".") {
		section := m.section
		key, _ = m.keyNamed(quoted, nil)
		m.section = section
	}
	if key != nil && described[key.Path] == "" {
		described[key.Path] = description
	}
}

// statements returns the defaults in a passage. Each is for the last key that was named before it.
func (m *manual) statements(passage string) map[string]json.RawMessage {
	var found map[string]json.RawMessage
	var subject *keytree.Key
	for at := 0; at < len(passage); at++ {
		if passage[at] == '`' {
			quoted, _, _ := strings.Cut(passage[at+1:], "`")
			if key, isName := m.keyNamed(quoted, subject); isName {
				subject = key
			}
			at += len(quoted) + 1
		} else if subject != nil && passage[at]|0x20 == 'd' && strings.HasPrefix(passage[at+1:], "efault") {
			if value, states := m.valueAround(passage, at, subject); states {
				if found == nil {
					found = map[string]json.RawMessage{}
				}
				found[subject.Path], subject = encode(value), nil
			}
		}
	}
	return found
}

// valueAround returns the value that the word "default" at a position of a passage goes with.
func (m *manual) valueAround(passage string, at int, k *keytree.Key) (any, bool) {
	end := at + len("default")
	before, after := passage[max(at-80, 0):at], passage[end:min(end+100, len(passage))]
	if strings.HasPrefix(after, "s to") && m.otherSubject.MatchString(before) {
		return nil, false
	}
	if match := m.before.FindStringSubmatch(before); match != nil && !strings.HasPrefix(after, " for") {
		if value, fits := typedValue(strings.Trim(match[1], `"`), "`", k); fits && (len(k.Choices) > 0 || k.Types&keytree.Text == 0) {
			return value, true
		}
	}
	if match := m.after.FindStringSubmatch(after); match != nil && !strings.ContainsAny(match[1], " <$~") && m.keys.Find(match[1]) == nil && m.byName[match[1]] == nil {
		if k.IsUntyped() && strings.HasSuffix(match[0], ")") {
			match[0] = "(default: " + match[0]
		}
		return typedValue(strings.Trim(match[1]+match[2], `"`), match[0], k)
	}
	if match := m.state.FindStringSubmatch(before); match != nil && !strings.HasPrefix(after, " for") {
		return typedValue(match[1], "", k)
	}
	return nil, false
}

// keyNamed returns the key that quoted words stand for, in full or by its end. They are
// no name if they are a value of the key that is being described; they may be the name of a key that is not known.
func (m *manual) keyNamed(quoted string, described *keytree.Key) (key *keytree.Key, isName bool) {
	if quoted == "" || quoted[0] < 'a' || quoted[0] > 'z' || quoted == "true" || quoted == "false" || strings.Contains(quoted, "|") ||
		described != nil && slices.Contains(described.Choices, quoted) {
		return nil, false
	}
	if key := m.keys.Find(quoted); key != nil && (strings.Contains(quoted, ".") || key.IsSection()) {
		if m.section = key.Path; !key.IsSection() {
			m.section = strings.TrimSuffix(key.Path, "."+key.Name())
		}
		return key, true
	}
	if m.isUndeclared(quoted) {
		return &keytree.Key{Path: quoted}, true
	}
	var near, own, core []*keytree.Key
	for _, k := range m.byName[quoted[strings.LastIndexByte(quoted, '.')+1:]] {
		switch owner := ownerOfKey(k.Path); {
		case !strings.HasSuffix(k.Path, "."+quoted):
		case k.Path == m.section+"."+quoted:
			near = append(near, k)
		case owner != "" && slices.Contains(m.page, owner):
			own = append(own, k)
		case owner == "" && quoted != strings.ToLower(quoted) && len(m.byName[k.Name()]) == 1, owner == "" && strings.Contains(quoted, "."):
			core = append(core, k)
		}
	}
	for _, keys := range [][]*keytree.Key{near, own, core} {
		if len(keys) == 1 {
			return keys[0], true
		} else if len(keys) > 1 {
			break
		}
	}
	return nil, true
}

// isUndeclared reports whether quoted words are a key in full that no schema spells
// out: one of a channel or plugin whose schema could not be read, or of one entry in a plugin's map.
func (m *manual) isUndeclared(quoted string) bool {
	id := ownerOfKey(quoted)
	if id == "" || strings.ContainsAny(quoted, " <[*=:") {
		return false
	}
	if section := (plugin{ID: id}).key() + ".config"; strings.HasPrefix(quoted, section+".") {
		return m.keys.Find(section) == nil || m.keys.Match(quoted) != nil
	}
	return slices.Contains(m.page, id) && strings.HasPrefix(quoted, "channels."+id+".") && m.keys.Find("channels."+id) == nil
}
