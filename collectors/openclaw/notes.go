package openclaw

import (
	"regexp"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// linesAboutDefaults cuts a changelog, which can hold every release so far,
// down to its headings, its breaking changes, and the lines with the word "default" or a key that has one.
func linesAboutDefaults(changelog string, values []fact.Default) string {
	keys := map[string]bool{}
	for _, d := range values {
		keys[d.Key] = d.Key != ""
	}
	var kept strings.Builder
	// breakingLevel is that of the heading which opened a section of breaking changes; 0 outside one.
	breakingLevel, isWrapped, inCode := 0, false, false
	for line := range strings.Lines(changelog) {
		trimmed, mayBreak := strings.TrimSpace(line), fact.MayDeclareBreaking(line)
		level, _ := fact.HeadingOf(trimmed)
		isFence := strings.HasPrefix(trimmed, "```")
		if inCode = inCode != isFence; inCode {
			level = 0
		}
		if level > 0 && level <= breakingLevel {
			breakingLevel = 0
		}
		if breakingLevel == 0 && mayBreak {
			breakingLevel = level
		}
		// The line that ends a wrapped item is kept too, or a later one would seem to go on with it.
		keep := level > 0 || isFence || breakingLevel > 0 || mayBreak || isWrapped || strings.Contains(line, "efault")
		isWrapped = mayBreak || isWrapped && trimmed != "" && !strings.HasPrefix(line, "- ")
		for quoted := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '`' || r == ' ' || r == '=' || r == ':' }) {
			keep = keep || keys[quoted]
		}
		if keep {
			kept.WriteString(strings.TrimRight(line, " \r\n") + "\n")
		}
	}
	return kept.String()
}

// renames reads the moves of keys from the messages of the config migrations, and from the table in the manual.
func (r *release) renames() map[string]string {
	const key = `([a-z][\w-]*(?:\.[\w-]+)*)`
	message := regexp.MustCompile("[\"`](?:Moved |Merged )?" + key + ` (?:→|moved to|was renamed to|was moved to) (?:top-level |keyed )?` + key + "(?:\\.?[\"`][^*]|\\. |;| \\()")
	row := regexp.MustCompile("(?m)^ *\\| `" + key + "` +\\| (?:top-level )?`" + key + "`")
	moves := row.FindAllStringSubmatch(string(r.documents[migrationsFile]), -1)
	// The verbs are cut to a rare first letter, which is found several times as fast.
	verbs := []string{"→", "ved to ", "med to "}
	for _, d := range r.where(func(d *javascript.Declaration) bool {
		return (!d.IsFunction || r.roleOf(d) != gateway || strings.Contains(d.Name, "egacy")) &&
			slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(d.Text, verb) })
	}) {
		for _, verb := range verbs {
			for before, after, found := strings.Cut(d.Text, verb); found; before, after, found = strings.Cut(after, verb) {
				moves = append(moves, message.FindAllStringSubmatch(before[max(len(before)-120, 0):]+verb+after[:min(len(after), 120)], -1)...)
			}
		}
	}
	renames := map[string]string{}
	for _, move := range moves {
		if from, to := move[1], move[2]; renames[from] == "" && r.keys.Find(from) == nil && r.keys.Find(to) != nil {
			renames[from] = to
		}
	}
	return renames
}
