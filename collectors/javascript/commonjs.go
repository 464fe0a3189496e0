package javascript

import (
	"fmt"
	"slices"
	"strconv"
)

// FromCommonJS returns a bundler's CommonJS with the imports and exports that it would have as an ES module.
// A member of a required module becomes a name of its own, with a suffix such as bundlers give.
// Code whose brackets do not add up is returned as it is, for Splitter.Module to say why.
func FromCommonJS(source []byte) []byte {
	var s scanner
	if s.scan(slices.Clone(source)) != nil {
		return source
	}
	code := s.withImports(source)
	if s.scan(slices.Clone(code)) != nil {
		return source
	}
	return append(code, s.commonExports()...)
}

// withImports rewrites the source of the tokens, which still has its comments.
func (s *scanner) withImports(source []byte) []byte {
	type required struct{ file, suffix string }
	modules := map[string]required{}
	for i := range s.tokens {
		if s.kind(i) == wordToken && s.kind(i+1) == '=' && s.isRequire(i+2) && s.endsExpression(i+6) {
			modules[string(s.text(i))] = required{string(s.text(i + 4)), "$0" + strconv.Itoa(i)}
		}
	}
	var code, imports []byte
	imported, copied := map[string]bool{}, uint32(0)
	replace := func(first, last int, with string) {
		code = append(append(code, source[copied:s.tokens[first].start]...), with...)
		copied = s.tokens[last].end
	}
	for i := range s.tokens {
		if s.kind(i-1) == arrowToken && s.isRequire(i) { // a bundler writes import(file) as a promise of require(file)
			replace(i, i, "import")
		}
		module, isRequired := modules[string(s.text(i))]
		if !isRequired || s.kind(i) != wordToken || s.kind(i+1) != propertyToken {
			continue
		}
		first, name := i, string(s.text(i+1))
		if s.kind(i-3) == '(' && string(s.text(i-2)) == "0" && s.kind(i-1) == ',' && s.kind(i+2) == ')' && s.kind(i+3) == '(' {
			first = i - 2 // (0, module.name)(…) is a plain call
		}
		replace(first, i+1, name+module.suffix)
		if !imported[name+module.suffix] {
			imported[name+module.suffix] = true
			imports = fmt.Appendf(imports, "\n;import { %s as %s } from %s;", name, name+module.suffix, module.file)
		}
	}
	return slices.Concat(code, source[copied:], imports)
}

// commonExports returns an export for each `exports.name = local`, and for each getter on exports that returns a local name.
func (s *scanner) commonExports() (exports []byte) {
	for i := range s.tokens {
		var name []byte
		var local int
		switch {
		case !s.isWord(i, "exports"):
			continue
		case s.kind(i+1) == propertyToken && s.kind(i+2) == '=':
			name, local = s.text(i+1), i+3
		case string(s.text(i-2)) == "defineProperty" && s.kind(i+2) == stringToken:
			name = s.text(i + 2)
			name, local = name[1:len(name)-1], i+3
			for local < s.after(i-1) && !s.isWord(local-1, "return") {
				local++
			}
		}
		if len(name) > 0 && !slices.ContainsFunc(name, func(c byte) bool { return !isWordByte(c) }) && s.kind(local) == wordToken && s.endsExpression(local+1) {
			exports = fmt.Appendf(exports, "\n;export { %s as %s };", s.text(local), name)
		}
	}
	return exports
}

// isRequire reports whether require("file") starts at a token.
func (s *scanner) isRequire(i int) bool {
	return s.isWord(i, "require") && s.kind(i+1) == '(' && s.kind(i+2) == stringToken && s.kind(i+3) == ')'
}

// endsExpression reports whether a token, or the end of the file, ends the expression before it.
func (s *scanner) endsExpression(i int) bool {
	return slices.Contains([]byte{';', ',', '}', 0}, s.kind(i))
}
