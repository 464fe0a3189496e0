package watch

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// inScript finds a top-level constant of JavaScript or TypeScript. The rest of the file
// need not parse, as the declarations are cut out one by one and their types are dropped.
func inScript(text []byte, name string) (json.RawMessage, int, error) {
	root, _, _ := strings.Cut(name, ".")
	var plain bytes.Buffer
	line, unknown := 0, fact.FileComputesValue
	for _, d := range declarations(tokenize(text)) {
		statement := "var " + d.name + " = " + withoutTypes(d.value) + ";\n"
		if _, err := js.Parse(parse.NewInputString(statement), js.Options{}); err != nil {
			statement = "var " + d.name + " = didNotParse();\n"
			if d.name == root {
				unknown = fact.FileUnparsed
			}
		}
		plain.WriteString(statement)
		if d.name == root {
			line = d.line
		}
	}
	value, err := javascript.Constant(text, name)
	if err != nil && !errors.Is(err, javascript.ErrNoConstant) {
		value, err = javascript.Constant(plain.Bytes(), name)
	}
	switch {
	case errors.Is(err, javascript.ErrNoConstant):
		return nil, 0, fact.FileLacksValue
	case err != nil:
		return nil, 0, unknown
	}
	return value, line, nil
}

type token struct {
	text string
	line int
	// outdented is set for a token in the first column, where top-level statements start.
	outdented bool
}

// tokenize leaves out spaces and comments. After what it cannot read, such as text in JSX, it goes on at the next line.
func tokenize(text []byte) []token {
	var tokens []token
	input := parse.NewInputBytes(slices.Clip(text))
	lexer, line := js.NewLexer(input), 1
	for start := 0; start < len(text); start = input.Offset() {
		kind, _ := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && len(tokens) > 0 && slices.Contains(beforePattern, tokens[len(tokens)-1].text) {
			kind, _ = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			rest, _, _ := bytes.Cut(text[start:], []byte("\n"))
			input.Reset()
			input.Move(min(start+len(rest)+1, len(text)))
			input.Skip()
			lexer = js.NewLexer(input)
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
		default:
			tokens = append(tokens, token{string(text[start:input.Offset()]), line, start == 0 || text[start-1] == '\n'})
		}
		line += bytes.Count(text[start:input.Offset()], []byte("\n"))
	}
	return tokens
}

// beforePattern are the tokens after which a slash starts a regular expression.
var beforePattern = []string{"=", "(", "[", "{", ",", ":", ";", "!", "?", "&&", "||", "??", "=>", "return"}

type declaration struct {
	name  string
	line  int
	value []token
}

func declarations(tokens []token) []declaration {
	var found []declaration
	for i := 0; i+2 < len(tokens); i++ {
		top := tokens[i].outdented || i > 0 && tokens[i-1].outdented && tokens[i-1].text == "export"
		if !top || !slices.Contains([]string{"const", "let", "var"}, tokens[i].text) || !js.AsIdentifierName([]byte(tokens[i+1].text)) {
			continue
		}
		rest := tokens[i+2:]
		equals := until(rest, false, "=", ";")
		if equals < len(rest) && rest[equals].text == "=" {
			rest = rest[equals+1:]
			end := until(rest, false, ";")
			found = append(found, declaration{tokens[i+1].text, tokens[i].line, rest[:end]})
			i += equals + end
		}
	}
	return found
}

// until returns the index of the first of the stops outside brackets, of a bracket
// that closes an outer one, or of the next statement. In a type, < and > are brackets.
func until(tokens []token, inType bool, stops ...string) int {
	depth := 0
	for i, t := range tokens {
		startsStatement := t.outdented && js.AsIdentifierName([]byte(t.text)) && (depth == 0 || t.text == "export" || t.text == "const")
		if depth == 0 && slices.Contains(stops, t.text) || i > 0 && startsStatement {
			return i
		}
		switch {
		case t.text == "(" || t.text == "[" || t.text == "{" || inType && t.text == "<":
			depth++
		case t.text == ")" || t.text == "]" || t.text == "}":
			depth--
		case inType && strings.Trim(t.text, ">") == "":
			depth -= len(t.text)
		}
		if depth < 0 {
			return i
		}
	}
	return len(tokens)
}

// withoutTypes spells an expression without `as T`, `satisfies T` and the <T> of a call.
func withoutTypes(tokens []token) string {
	var spelled []string
	for i := 0; i < len(tokens); i++ {
		rest := tokens[i+1:]
		switch text := tokens[i].text; {
		case (text == "as" || text == "satisfies") && i > 0 && tokens[i-1].text != "." && len(rest) > 0 && rest[0].text != ":":
			// An operator that follows the type is kept, so that the value is not taken for its first operand.
			i += until(rest, true, ",", ":", "?", "??", "||", "&&", "+", "-", "*", "/")
		case text == "<" && isTypeArguments(rest):
			i += until(rest, true) + 1
		default:
			spelled = append(spelled, text)
		}
	}
	return strings.Join(spelled, " ")
}

func isTypeArguments(tokens []token) bool {
	const longest = 40
	tokens = tokens[:min(len(tokens), longest)]
	end := until(tokens, true)
	return end+1 < len(tokens) && tokens[end].text[0] == '>' && tokens[end+1].text == "("
}
