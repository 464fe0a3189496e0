package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// Unescape resolves JavaScript's escapes, of which Go knows only some.
func Unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		s = after[1:]
		switch at := strings.IndexByte("ntrbfv0", after[0]); {
		case at >= 0:
			out.WriteByte("\n\t\r\b\f\v\x00"[at])
		case after[0] == 'x' || after[0] == 'u':
			var r rune
			r, s = codePoint(after)
			out.WriteRune(r)
		case after[0] == '\r':
			s = strings.TrimPrefix(s, "\n")
		case after[0] != '\n':
			out.WriteByte(after[0])
		}
	}
}

// codePoint reads xHH, uHHHH or u{H...}, and the second half of a surrogate pair.
func codePoint(s string) (r rune, rest string) {
	width := 4
	if s[0] == 'x' {
		width = 2
	}
	end := min(1+width, len(s))
	digits, rest := s[1:end], s[end:]
	if strings.HasPrefix(s, "u{") {
		digits, rest, _ = strings.Cut(s[2:], "}")
	}
	n, _ := strconv.ParseInt(digits, 16, 32) // a malformed escape reads as NUL
	if n >= 0xD800 && n < 0xDC00 && len(rest) >= 6 && strings.HasPrefix(rest, `\u`) {
		low, _ := strconv.ParseInt(rest[2:6], 16, 32)
		return utf16.DecodeRune(rune(n), rune(low)), rest[6:]
	}
	return rune(n), rest
}
