package javascript

import (
	"bytes"
	"errors"
	"slices"
)

// token is a part of a file. The parser is too slow for whole packages, so files are
// cut into declarations by their tokens, and a declaration is parsed when it is needed.
type token struct {
	// kind is a bracket, one of `;,=:*`, or one of the constants below.
	kind byte
	// letters has the bits of byteKinds for all that is in a word.
	letters    byte
	start, end uint32
	// last is the index of the token that closes this one, or its own.
	last uint32
}

const (
	wordToken     = 'w' // a name or a keyword
	propertyToken = 'p' // a name after a dot
	stringToken   = 's' // also a template's text
	numberToken   = 'n' // also a regular expression
	templateToken = 't' // a template up to its first ${
	arrowToken    = '>'
	operatorToken = 'o'
)

// comment is one that stands between top-level statements and names a source file.
type comment struct {
	before int // the index of the next token
	file   string
}

// scanner cuts a file into tokens.
type scanner struct {
	source   []byte
	tokens   []token
	comments []comment
	open     []uint32 // the tokens that are not yet closed
}

// maxNesting bounds brackets and templates.
const maxNesting = 1000

var (
	errUnbalanced = errors.New("its brackets or quotes do not add up")
	errNested     = errors.New("its brackets are nested beyond the limit of 1,000")
)

// The kinds of byte in names and numbers. Few words have both letters, and no other can name the config.
const (
	wordByte = 1 << iota
	letterF
	letterG
)

var byteKinds = func() (kinds [256]byte) {
	for c := range kinds {
		if c >= 0x80 || c == '_' || c == '$' || c == '#' || c == '\\' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			kinds[c] = wordByte
		}
	}
	kinds['f'], kinds['g'] = wordByte|letterF, wordByte|letterG
	return kinds
}()

func isWordByte(c byte) bool { return byteKinds[c] != 0 }

func (s *scanner) text(i int) []byte {
	if i < 0 || i >= len(s.tokens) {
		return nil
	}
	return s.source[s.tokens[i].start:s.tokens[i].end]
}

func (s *scanner) kind(i int) byte {
	if i < 0 || i >= len(s.tokens) {
		return 0
	}
	return s.tokens[i].kind
}

func (s *scanner) isWord(i int, word string) bool {
	return s.kind(i) == wordToken && string(s.text(i)) == word
}

// after returns the index of the token after i and all that i encloses.
func (s *scanner) after(i int) int {
	if i >= len(s.tokens) {
		return i + 1
	}
	return int(s.tokens[i].last) + 1
}

func (s *scanner) add(kind byte, start, end int) int {
	s.tokens = append(s.tokens, token{kind, 0, uint32(start), uint32(end), uint32(len(s.tokens))})
	return end
}

// scan replaces the scanner's tokens with those of source. It blanks the comments there, so that no search of the text finds one.
func (s *scanner) scan(source []byte) error {
	s.source, s.tokens, s.comments, s.open = source, s.tokens[:0], s.comments[:0], s.open[:0]
	s.tokens = slices.Grow(s.tokens, len(source)/6)
	at := 0
	if bytes.HasPrefix(source, []byte("#!")) {
		at = s.lineEnd(0)
	}
	for at >= 0 && at < len(source) {
		switch c := source[at]; {
		case c <= ' ':
			at++
		case isWordByte(c):
			at = s.word(at, wordToken)
		case len(s.open) > maxNesting:
			return errNested
		default:
			at = s.punctuation(at)
		}
	}
	if at < 0 || len(s.open) > 0 {
		return errUnbalanced
	}
	return nil
}

func (s *scanner) word(start int, kind byte) int {
	source, end, letters := s.source, start, byte(0)
	for ; end < len(source) && isWordByte(source[end]); end++ {
		letters |= byteKinds[source[end]]
	}
	if source[start] >= '0' && source[start] <= '9' {
		kind = numberToken
	}
	s.tokens = append(s.tokens, token{kind, letters, uint32(start), uint32(end), uint32(len(s.tokens))})
	return end
}

// punctuation reads the token or comment at a byte that starts no word. It returns where that ends, or -1 if it cannot.
func (s *scanner) punctuation(at int) int {
	c, next := s.source[at], byte(0)
	if at+1 < len(s.source) {
		next = s.source[at+1]
	}
	switch c {
	case '(', '[', '{':
		s.open = append(s.open, uint32(len(s.tokens)))
		return s.add(c, at, at+1)
	case ')', ']', '}':
		return s.closing(at)
	case '"', '\'':
		return s.quoted(at)
	case '`':
		return s.template(at, true)
	case '/':
		return s.slash(at, next)
	case '.':
		if next == '.' {
			return s.add(operatorToken, at, min(at+len("..."), len(s.source)))
		} else if isWordByte(next) {
			return s.word(at+1, propertyToken)
		}
	case '=':
		switch next {
		case '>':
			return s.add(arrowToken, at, at+2)
		case '=':
			return s.add(operatorToken, at, at+2)
		}
		return s.add(c, at, at+1)
	case ';', ',', ':', '*':
		return s.add(c, at, at+1)
	}
	return s.add(operatorToken, at, at+1)
}

func (s *scanner) closing(at int) int {
	if len(s.open) == 0 {
		return -1
	}
	c, opening := s.source[at], &s.tokens[s.open[len(s.open)-1]]
	switch {
	case c == '}' && opening.kind == templateToken:
		return s.template(at, false)
	case c == ')' && opening.kind != '(', c != ')' && opening.kind != c-2: // in ASCII, [ and { come two before ] and }
		return -1
	}
	s.close(c, at, at+1)
	return at + 1
}

// close adds the token that ends the innermost open one.
func (s *scanner) close(kind byte, start, end int) {
	opening := s.open[len(s.open)-1]
	s.open, s.tokens[opening].last = s.open[:len(s.open)-1], uint32(len(s.tokens))
	s.add(kind, start, end)
	if kind == ')' && s.kind(int(opening)-1) == wordToken {
		switch string(s.text(int(opening) - 1)) {
		case "if", "for", "while":
			s.tokens[len(s.tokens)-1].kind = operatorToken // a statement follows, so a slash is no division
		}
	}
}

func (s *scanner) quoted(start int) int {
	source := s.source
	for at := start + 1; ; at++ {
		next := bytes.IndexByte(source[at:], source[start])
		if next < 0 {
			return -1
		}
		at += next
		if escapes := at - len(bytes.TrimRight(source[:at], `\`)); escapes%2 == 0 {
			return s.add(stringToken, start, at+1)
		}
	}
}

// template reads a template's text, from its start or from the end of an insertion.
func (s *scanner) template(start int, isFirst bool) int {
	source := s.source
	for at := start + 1; at < len(source); at++ {
		switch inserts := source[at] == '{' && source[at-1] == '$'; {
		case source[at] == '\\':
			if at++; at+1 < len(source) && source[at] == '$' && source[at+1] == '{' {
				at++
			}
		case inserts && isFirst:
			s.open = append(s.open, uint32(len(s.tokens)))
			return s.add(templateToken, start, at+1)
		case source[at] == '`' && !isFirst:
			s.close(stringToken, start, at+1)
			return at + 1
		case inserts:
			return s.add(operatorToken, start, at+1)
		case source[at] == '`':
			return s.add(stringToken, start, at+1)
		}
	}
	return -1
}

func (s *scanner) lineEnd(from int) int {
	if at := bytes.IndexByte(s.source[from:], '\n'); at >= 0 {
		return from + at
	}
	return len(s.source)
}

// slash reads a comment, a division or a regular expression.
func (s *scanner) slash(at int, next byte) int {
	var end int
	switch {
	case next == '/':
		end = s.lineEnd(at)
	case next == '*':
		length := bytes.Index(s.source[at+2:], []byte("*/"))
		if length < 0 {
			return -1
		}
		end = at + length + len("/**/")
	case s.endsValue(len(s.tokens) - 1):
		return s.add(operatorToken, at, at+1)
	default:
		return s.pattern(at)
	}
	if len(s.open) == 0 {
		if file, names := sourceFileIn(s.source[at:end]); names {
			s.comments = append(s.comments, comment{len(s.tokens), file})
		}
	}
	for i, c := range s.source[at:end] {
		if c != '\n' {
			s.source[at+i] = ' '
		}
	}
	return end
}

// endsValue reports whether an expression can end with a token. A brace is taken for the end of a block.
func (s *scanner) endsValue(i int) bool {
	switch s.kind(i) {
	case ')', ']', propertyToken, stringToken, numberToken:
		return true
	case operatorToken: // ++ and --
		t := s.tokens[i]
		return t.start > 0 && s.source[t.start-1] == s.source[t.start] && (s.source[t.start] == '+' || s.source[t.start] == '-')
	case wordToken:
		switch string(s.text(i)) {
		case "return", "typeof", "case", "in", "of", "void", "delete", "throw", "new", "else", "do", "await", "yield", "instanceof", "export", "default", "extends":
			return false
		}
		return true
	}
	return false
}

func (s *scanner) pattern(start int) int {
	inClass := false
	for at := start + 1; at < len(s.source) && s.source[at] != '\n'; at++ {
		switch c := s.source[at]; {
		case c == '\\':
			at++
		case c == '[', c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			for at++; at < len(s.source) && isWordByte(s.source[at]); {
				at++
			}
			return s.add(numberToken, start, at)
		}
	}
	return s.add(operatorToken, start, start+1) // a division after all
}
