package identity

import (
	"cmp"
	"strings"

	"observe/internal/fact"
)

// mailmap gives the proper name and address for a commit's, as
// https://git-scm.com/docs/gitmailmap describes. Its keys are folded, and have
// no name where a line applies to every name.
type mailmap map[fact.Ident]fact.Ident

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
		key := fact.Ident{Name: fold(written.Name), Email: fold(written.Email)}
		m[key] = fact.Ident{Name: cmp.Or(proper.Name, m[key].Name), Email: cmp.Or(proper.Email, m[key].Email)}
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
	if proper, found := m[fact.Ident{Name: s.name, Email: s.address}]; found && s.name != "" {
		return proper, true
	}
	if s.trust == placeholder {
		return fact.Ident{}, false
	}
	return m[fact.Ident{Email: s.address}], false
}
