package release

import (
	"regexp"
	"strings"

	"observe/internal/fact"
)

// Breaking is a change that upstream declares to be breaking.
type Breaking struct {
	// Version is the release that it is filed under.
	Version string `json:"version"`
	// Text is upstream's, on one line and without its emphasis and credits.
	Text string `json:"text"`
}

// mostBreaking bounds what is taken from one text.
const mostBreaking = 500

var (
	versionHeading = regexp.MustCompile(`^(?:[A-Za-z]+ )?\[?(v?\d+\.\d+[\w.+-]*)`)
	// topicHeading is one such as "Python 3.12 support", whose number is not the project's.
	topicHeading  = regexp.MustCompile(`^(?:[A-Za-z]+ )?\d+\.\d+\+? [A-Za-z]`)
	breakingTitle = regexp.MustCompile(`(?i)(^|[^\w-])(breaking|(backwards?.)?incompatible changes?)\b`)
	deniedTitle   = regexp.MustCompile(`(?i)\b(no|non|without|upcoming|future|planned)[ -]breaking`)
	// denial is a line that says that there is none.
	denial = regexp.MustCompile(`(?i)^\W*(?:(?:none|n/a|nothing)(?:\W*$|[.!] | (?:in this|this|yet|so far|known|to report)\b)|(?:(?:there are|this release has|this release contains) )?no (?:known )?(?:breaking|incompatible)|there are none)`)
	bullet = regexp.MustCompile(`^(?:[-*+]|\d+\.)\s+`)
	// breakingMark starts a line, as in "**BREAKING:**", "[breaking]" and the "feat(api)!:" of Conventional Commits.
	breakingMark = regexp.MustCompile(`^\W*(?:(?i:breaking(?:[ -]changes?)?)\s*(?:\([^)]*\))?[*_]*(?:[:\])]| [-–—] )|BREAKING(?: CHANGES?)?\b|\w+(?:\([^)]*\))?!:)[*_:\s]*`)
	credits      = regexp.MustCompile(`\s*\((?:\[?#\d+[^()]*(?:\([^()]*\))?[, ]*)+\)|\s*(?:- )?[Tt]hanks (?:to )?@.*$| by @\S+ in \S+$`)
)

// BreakingIn returns the breaking changes that a changelog or release notes declare in Markdown: the items of a section
// with such a title, and the lines that are marked so. One is filed under the version of its heading, or else under version.
func BreakingIn(markdown, version string) []Breaking {
	var (
		found      []Breaking
		filedUnder = version
		// section is the level of the heading that opened a section of breaking changes; 0 outside one.
		section           int
		inCode, continues bool
	)
	for raw := range strings.Lines(markdown) {
		line := strings.TrimSpace(raw)
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
		}
		if level, title := fact.HeadingOf(line); level > 0 && !inCode {
			if named := versionHeading.FindStringSubmatch(title); named != nil && level <= 2 && !topicHeading.MatchString(title) {
				filedUnder = named[1]
			}
			if level <= section {
				section = 0
			}
			if section == 0 && breakingTitle.MatchString(title) && !deniedTitle.MatchString(title) {
				section = level
			}
			continues = false
			continue
		}
		if inCode || section == 0 && !continues && !fact.MayDeclareBreaking(line) {
			continue
		}
		text, isItem := bullet.ReplaceAllString(line, ""), bullet.MatchString(line)
		isNested := strings.HasPrefix(raw, "  ") || strings.HasPrefix(raw, "\t")
		switch marked := breakingMark.MatchString(text); {
		case line == "" || strings.HasPrefix(line, "```") || denial.MatchString(breakingMark.ReplaceAllString(text, "")):
			continues = false
		case continues && !marked && (!isItem || isNested):
			found[len(found)-1].Text += " " + plainText(text)
		case (marked || section > 0 && !isNested) && len(found) < mostBreaking:
			found, continues = append(found, Breaking{filedUnder, plainText(breakingMark.ReplaceAllString(text, ""))}), true
		default:
			continues = false
		}
	}
	return found
}

func plainText(markdown string) string {
	return strings.ReplaceAll(credits.ReplaceAllString(markdown, ""), "**", "")
}
