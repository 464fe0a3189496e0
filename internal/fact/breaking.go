package fact

import (
	"slices"
	"strings"
)

// BreakingSigns are the words of which any text that declares a breaking change has one.
var BreakingSigns = []string{"reaking", "REAKING", "ncompatible", "!:"}

// MayDeclareBreaking is a quick test that nearly every line of release notes fails.
func MayDeclareBreaking(line string) bool {
	return slices.ContainsFunc(BreakingSigns, func(sign string) bool { return strings.Contains(line, sign) })
}
