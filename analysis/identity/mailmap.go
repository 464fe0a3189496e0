package identity

import (
	"cmp"
	"strings"

	"observe/internal/fact"
)

// mailmap gives the proper name and address for a commit's, as
// https://git-scm.com/docs/gitmailmap describes. It is keyed on the address and
// then on the name, both folded; the name is empty where a line applies to every name.
type mailmap map[string]map[string]fact.Ident

func parseMailmap(text string) mailmap {
	m := mailmap{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		proper, rest, found := cutIdent(line)
		if !found || strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		written, _, found := cutIdent(rest)
		if !found || strings.HasPrefix(written.Name, "#") {
			written, proper.Email = fact.Ident{Email: proper.Email}, ""
		}
		address, name := fold(written.Email), fold(written.Name)
		if m[address] == nil {
			m[address] = map[string]fact.Ident{}
		}
		earlier := m[address][name]
		m[address][name] = fact.Ident{Name: cmp.Or(proper.Name, earlier.Name), Email: cmp.Or(proper.Email, earlier.Email)}
	}
	return m
}

func cutIdent(text string) (ident fact.Ident, rest string, found bool) {
	name, rest, _ := strings.Cut(text, "<")
	address, rest, found := strings.Cut(rest, ">")
	return fact.Ident{Name: strings.TrimSpace(name), Email: address}, rest, found
}

// lookup returns what is proper for a signer; either part may be empty. byName says
// that the line asks for the signer's name too, and so that others may share the address.
func (m mailmap) lookup(s signer) (proper fact.Ident, byName bool) {
	names := m[s.address]
	if names == nil {
		return fact.Ident{}, false
	}
	if proper, found := names[fold(s.name)]; found && s.name != "" {
		return proper, true
	}
	if s.trust == placeholder {
		return fact.Ident{}, false
	}
	return names[""], false
}
