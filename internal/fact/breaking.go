package fact

import (
	"regexp"
	"slices"
	"strings"
)

// BreakingSigns are the words of which any text that declares a breaking change has one.
var BreakingSigns = []string{"reaking", "REAKING", "ncompatible", "!:"}

// MayDeclareBreaking is a quick test that nearly every line of release notes fails.
func MayDeclareBreaking(line string) bool {
	return slices.ContainsFunc(BreakingSigns, func(sign string) bool { return strings.Contains(line, sign) })
}

var heading = regexp.MustCompile(`^(?:(#{1,6})\s+(.*)|\*\*([^*]+)\*\*:?)$`)

// HeadingOf returns level 0 for a line of Markdown that is no heading. One that is all bold is a heading of the lowest level.
func HeadingOf(line string) (level int, title string) {
	if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "**") {
		return 0, ""
	}
	switch match := heading.FindStringSubmatch(line); {
	case match == nil:
		return 0, ""
	case match[1] == "":
		return 7, match[3]
	default:
		return len(match[1]), match[2]
	}
}
