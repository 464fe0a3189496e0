package flip

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"observe/internal/profile"
)

// notes are the release notes of an interval.
type notes struct {
	exist      bool
	lines      []noteLine
	vocabulary profile.Vocabulary
}

// noteLine is a line that could announce a default: it has that word, or what may be a key.
type noteLine struct {
	text, lower     string
	speaksOfDefault bool
	matched         bool
}

// readNotes joins the given notes and the part of a changelog that lies above the heading of oldVersion.
func readNotes(context Context, changelog, oldVersion string) *notes {
	given := context.Notes
	n := &notes{vocabulary: context.Vocabulary, exist: strings.TrimSpace(given+changelog) != ""}
	seen := map[string]bool{}
	add := func(line string) {
		text := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "- "), "* "))
		lower := strings.ToLower(text)
		speaks := strings.Count(lower, "default") > strings.Count(lower, ".defaults")
		if (speaks || strings.ContainsAny(text, "`_.")) && !seen[text] {
			seen[text] = true
			n.lines = append(n.lines, noteLine{text: text, lower: lower, speaksOfDefault: speaks})
		}
	}
	for line := range strings.Lines(given) {
		add(line)
	}
	for line := range strings.Lines(changelog) {
		if heading, is := strings.CutPrefix(line, "## "); is && isReleasedBy(heading, oldVersion) {
			break
		}
		add(line)
	}
	return n
}

// isReleasedBy reports whether a changelog heading names the given version or an earlier one.
func isReleasedBy(heading, version string) bool {
	var a, b [3]int
	_, errA := fmt.Sscanf(heading, "%d.%d.%d", &a[0], &a[1], &a[2])
	_, errB := fmt.Sscanf(version, "%d.%d.%d", &b[0], &b[1], &b[2])
	order := slices.Compare(a[:], b[:])
	// A beta's section goes on growing until the stable release.
	return errA == nil && errB == nil && (order < 0 || order == 0 && !strings.Contains(version, "beta"))
}

// mention searches for a change's key, or for its words in a line about a default.
func (n *notes) mention(c Change) Mention {
	if !n.exist {
		return NotesUnread
	}
	key, subject, values := strings.ToLower(c.Key), n.subjectWords(c.Key), valueWords(c)
	mention := NotInNotes
	for i, line := range n.lines {
		if !line.speaksOfDefault && c.NoKey {
			continue
		}
		hasValue := func() bool { return countIn(line.lower, values) > 0 }
		named := strings.Contains(key, ".") && strings.Contains(line.lower, key) && (line.speaksOfDefault || hasValue())
		if named || line.speaksOfDefault && describes(line.lower, subject, hasValue) {
			n.lines[i].matched, mention = true, Announced
		}
	}
	return mention
}

// announcesChange reports whether a line is about a new key, and hints that what happens by default is now different.
func (n *notes) announcesChange(c Change) bool {
	hints := []string{"by default", "default to", "defaults to", "now ", "no longer", "opt out", "opt-out", "restore", "the old", "legacy", "previous behavio"}
	return n.anyAbout(c, func(line string) bool { return countIn(line, hints) > 0 })
}

// statesChange reports whether such a line leaves no doubt: it speaks of what happens by default, or of a change and the way back.
func (n *notes) statesChange(c Change) bool {
	byDefault := []string{"by default", "default to", "defaults to", "opt out", "opt-out"}
	changed, wayBack := []string{"now ", "no longer"}, []string{"restores", "to restore", "the old", "previous behavio"}
	asBefore := []string{"to match", "as before", "existing behavio", "current behavio", "rename"}
	return n.anyAbout(c, func(line string) bool {
		return countIn(line, asBefore) == 0 && (countIn(line, byDefault) > 0 || countIn(line, changed) > 0 && countIn(line, wayBack) > 0)
	})
}

// anyAbout reports whether a line that names a new key, or describes it, passes a test. One that offers
// an option does not count, and nor does one about a channel's key that does not name the channel.
func (n *notes) anyAbout(c Change, test func(line string) bool) bool {
	optional := []string{"opt-in", "opt in", "optional", "unchanged", "configurable"}
	name, subject, values := strings.ToLower(lastTwoParts(c.Key)), n.subjectWords(c.Key), valueWords(c)
	return slices.ContainsFunc(n.lines, func(line noteLine) bool {
		hasValue := func() bool { return countIn(line.lower, values) > 0 }
		isAbout := strings.Contains(line.lower, name) || line.speaksOfDefault && len(subject) > 1 && countIn(line.lower, subject) == len(subject) && hasValue()
		return isAbout && strings.Contains(line.lower, channelOf(c.Key)) && countIn(line.lower, optional) == 0 && test(line.lower)
	})
}

// names reports whether a line that speaks of a default has the end of a key, or its section and the first word of its name.
func (n *notes) names(key string) bool {
	name, section, first := strings.ToLower(lastTwoParts(key)), "`"+strings.ToLower(parent(key))+"`", splitWords(lastPart(key))
	return slices.ContainsFunc(n.lines, func(line noteLine) bool {
		return line.speaksOfDefault && (strings.Contains(line.lower, name) || strings.Contains(line.lower, section) && countIn(line.lower, first[:min(len(first), 1)]) > 0)
	})
}

// namesWithDefault reports whether a line says what happens by default, and has a key's last part and, for a channel's key, the channel.
func (n *notes) namesWithDefault(key string) bool {
	name := strings.ToLower(lastPart(key))
	return slices.ContainsFunc(n.lines, func(line noteLine) bool {
		return strings.Contains(line.lower, "by default") && strings.Contains(line.lower, name) && strings.Contains(line.lower, channelOf(key))
	})
}

// offersAsOld reports whether a line gives a new key's default as the way back: a later release has undone what it announced.
func (n *notes) offersAsOld(c Change) bool {
	setting := strings.ToLower(lastTwoParts(c.Key) + ": " + string(c.New))
	return slices.ContainsFunc(n.lines, func(line noteLine) bool {
		_, after, found := strings.Cut(line.lower, setting)
		return found && strings.HasPrefix(strings.TrimLeft(after, "` "), "restore")
	})
}

// makesOptional reports whether a line names a new key, and says that what used to happen must now be asked for.
func (n *notes) makesOptional(c Change) bool {
	name := strings.ToLower(lastTwoParts(c.Key))
	return slices.ContainsFunc(n.lines, func(line noteLine) bool {
		return strings.Contains(line.lower, name) && nowOptional.MatchString(line.lower)
	})
}

var nowOptional = regexp.MustCompile(`\b(?:make|makes|made|now|becomes?) [^,;]*opt-in|opt-in instead of`)

// describes reports whether a line has the new value and the subject's words: the last two, or all if there are fewer.
// A title such as "Session reset default" needs no value.
func describes(line string, subject []string, hasValue func() bool) bool {
	return len(subject) > 0 && countIn(line, subject) >= min(len(subject), 2) && (hasValue() || strings.Contains(line, subject[0]+" default:"))
}

// fillerWords say nothing about what a key is for.
var fillerWords = strings.Fields("config defaults default enabled mode max min ms policy")

// subjectWords returns the telling words of a key's last two telling parts, without a plural s.
func (n *notes) subjectWords(key string) []string {
	var subject []string
	parts := 0
	for _, part := range slices.Backward(strings.Split(key, ".")) {
		telling := slices.DeleteFunc(splitWords(part), func(word string) bool { return words{word}.has(fillerWords, n.vocabulary.Filler) })
		for _, word := range telling {
			subject = append(subject, strings.TrimSuffix(word, "s"))
		}
		if len(telling) > 0 {
			parts++
		}
		// A switch is known by the name of what it switches.
		if parts == 2 || parts == 1 && lastPart(key) == "enabled" && IsUnder(key, n.vocabulary.Plugins) {
			break
		}
	}
	return subject
}

// valueWords returns the ways in which notes would put the new value.
func valueWords(c Change) []string {
	switch value := decode(c.New).(type) {
	case bool:
		if value {
			return []string{"enable", "on by default", "true", "default on", "default-on", "allow", "opt out", "opt-out"}
		}
		return []string{"disable", "off by default", "false", "default off", "default-off", "opt in", "opt-in"}
	case string:
		if value != "" {
			return []string{strings.ToLower(value[strings.LastIndexByte(value, '/')+1:]), "by default"}
		}
	case float64:
		return []string{string(c.New), "raise", "lower", "increase", "reduce"}
	}
	return []string{"default"}
}

// countIn counts the words that begin a word of the line.
func countIn(line string, words []string) int {
	n := 0
	for _, word := range words {
		for rest := line; word != ""; {
			at := strings.Index(rest, word)
			if at < 0 {
				break
			}
			if at == 0 || rest[at-1] < '0' || rest[at-1] > '9' && rest[at-1] < 'a' {
				n++
				break
			}
			rest = rest[at+1:]
		}
	}
	return n
}

// leads returns the lines that say a default changed and that match no change.
func (n *notes) leads() []string {
	claims := []string{"by default", "new default", "now default", "defaults to", "default to", "default is now", "default from", "as the default", "default-on", "default-off"}
	leads := []string{}
	for _, line := range n.lines {
		if line.speaksOfDefault && !line.matched && countIn(line.lower, claims) > 0 {
			leads = append(leads, line.text)
		}
	}
	return leads
}
