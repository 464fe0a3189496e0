package python

import (
	"regexp"
	"strconv"
	"strings"
)

// text reads a string token.
func (f *frame) text(spelled string) Value {
	start := strings.IndexAny(spelled, `"'`)
	prefix, quoted := strings.ToLower(spelled[:start]), spelled[start:]
	quotes := 1
	if len(quoted) >= 6 && quoted[1] == quoted[0] {
		quotes = 3
	}
	inner, raw := quoted[quotes:len(quoted)-quotes], strings.Contains(prefix, "r")
	switch {
	case strings.Contains(prefix, "t"):
		return Unknown{} // a template, not a string
	case strings.Contains(prefix, "f"):
		return f.formatted(inner, raw)
	}
	return unescaped(inner, raw)
}

// piece is the start of an f-string: a doubled brace, a field that is one name, or plain text.
var piece = regexp.MustCompile(`^(?:(\{\{|\}\})|\{(\w+)\}|[^{}]+)`)

// formatted fills in an f-string whose fields name strings. A number is unknown, as 1 and 1.0 are one Value.
func (f *frame) formatted(rest string, raw bool) Value {
	var whole strings.Builder
	for rest != "" {
		var value Value
		switch match := piece.FindStringSubmatch(rest); {
		case match == nil:
			return Unknown{}
		case match[1] != "":
			value, rest = match[1][:1], rest[2:]
		case match[2] != "":
			value, rest = f.eval(tokens{{kind: word, text: match[2]}}), rest[len(match[0]):]
		default:
			value, rest = unescaped(match[0], raw), rest[len(match[0]):]
		}
		part, isText := value.(string)
		if !isText || whole.Len()+len(part) > maxLength {
			return Unknown{}
		}
		whole.WriteString(part)
	}
	return whole.String()
}

// unescaped resolves backslashes, unless the string is raw. One with a named character is unknown.
func unescaped(rest string, raw bool) Value {
	var value strings.Builder
	for {
		plain, escaped, _ := strings.Cut(rest, `\`)
		if raw || escaped == "" {
			return value.String() + rest
		}
		value.WriteString(plain)
		r, _, after, err := strconv.UnquoteChar(rest[len(plain):], escaped[0])
		switch {
		case err == nil:
			value.WriteRune(r)
			rest = after
		case escaped[0] == '\n':
			rest = escaped[1:]
		case strings.IndexByte("NuUx01234567", escaped[0]) >= 0:
			return Unknown{}
		default:
			value.WriteByte('\\')
			rest = escaped
		}
	}
}

func stringsIn(block []statement) []string {
	var found []string
	for _, s := range block {
		found = append(append(found, s.head.strings()...), stringsIn(s.body)...)
	}
	return found
}

func (ts tokens) strings() []string {
	var found []string
	for _, t := range ts {
		if t.kind == text {
			found = append(found, t.text)
		}
		found = append(found, t.inner.strings()...)
	}
	return found
}
