package raw

import (
	"regexp"
	"strings"
)

// Logins reads a Python table of addresses and GitHub logins whose name ends in
// AUTHOR_MAP, one entry to a line. Addresses come back in lower case.
func Logins(source []byte) map[string]string {
	opening := regexp.MustCompile(`^\w*AUTHOR_MAP\b[^=]*=\s*\{\s*(#.*)?\s*$`)
	entry := regexp.MustCompile(`^\s*["']([^"'\s]+@[^"'\s]+)["']\s*:\s*["']@?([\w-]+(?:\[bot\])?)["']`)
	logins := map[string]string{}
	inside := false
	for line := range strings.Lines(string(source)) {
		if !inside || strings.HasPrefix(line, "}") {
			inside = opening.MatchString(line)
		} else if match := entry.FindStringSubmatch(line); match != nil {
			logins[strings.ToLower(match[1])] = match[2]
		}
	}
	return logins
}
