package identity

import (
	"cmp"
	"strings"
)

// Evidence is a set of reasons for taking signatures to be one person.
type Evidence uint8

// The reasons. The first five are things that signatures share, and the last two are how one came by them.
const (
	sameAddress Evidence = 1 << iota
	sameAddressAndName
	sameID
	sameLogin
	byAlias
	byMailmap
	byAuthorMap
)

// Reasons names the reasons in the set.
func (e Evidence) Reasons() []string {
	var reasons []string
	for bit, name := range []string{"address", "private address and name", "noreply id", "login", "alias", "mailmap", "author map"} {
		if e&(1<<bit) != 0 {
			reasons = append(reasons, name)
		}
	}
	return reasons
}

// key is something that only one person has.
type key struct {
	sort Evidence
	text string
}

// link gives a key to a holder, which is a signature or a contributor.
type link struct {
	key
	holder int32
	via    Evidence
}

// linker finds the keys of one project's signatures.
type linker struct {
	rules   *rules
	mailmap mailmap
	logins  map[string]string
	links   []link
}

// add links a person's signature to its keys, and returns the name that the mailmap gives it, if any.
func (l *linker) add(signature int32, s signer) (properName string) {
	proper, byName := l.mailmap.lookup(s)
	if proper.Email != "" {
		mapped := l.rules.read(cmp.Or(proper.Name, s.name), proper.Email)
		if mapped.trust != placeholder && l.rules.classify(mapped) == Human {
			l.addKeys(signature, mapped, byMailmap)
			if byName {
				return proper.Name
			}
		}
	}
	l.addKeys(signature, s, 0)
	return proper.Name
}

func (l *linker) addKeys(signature int32, s signer, via Evidence) {
	add := func(sort Evidence, text string, via Evidence) {
		if text == "" {
			return
		}
		l.links = append(l.links, link{key{sort, text}, signature, via})
	}
	addAliases := func(text string, via Evidence) {
		for _, group := range l.rules.aliases[text] {
			add(byAlias, group, via)
		}
	}
	switch {
	case s.trust == placeholder:
		return
	case s.trust == private:
		add(sameAddressAndName, s.address+"\n"+s.name, via)
	case s.login == "":
		add(sameAddress, s.address, via)
	}
	add(sameID, s.id, via)
	add(sameLogin, s.login, via)
	addAliases(s.address, via)
	addAliases(s.login, via)
	login := strings.TrimPrefix(fold(l.logins[s.address]), "@")
	add(sameLogin, login, via|byAuthorMap)
	addAliases(login, via|byAuthorMap)
}

// merge groups the holders that share a key. It returns each holder's group,
// numbered in order of first appearance, and the evidence for each group.
func merge(holders int, links []link) (groupOf []int32, evidence []Evidence) {
	parent := make([]int32, holders)
	for i := range parent {
		parent[i] = int32(i)
	}
	root := func(holder int32) int32 {
		for parent[holder] != holder {
			parent[holder] = parent[parent[holder]]
			holder = parent[holder]
		}
		return holder
	}
	reasons := make([]Evidence, holders)
	firstLink := make(map[key]int32, len(links))
	for i, l := range links {
		at, seen := firstLink[l.key]
		if !seen {
			firstLink[l.key] = int32(i)
		} else if first := links[at]; first.holder != l.holder {
			a, b := root(first.holder), root(l.holder)
			parent[max(a, b)] = min(a, b)
			reasons[l.holder] |= l.sort | l.via | first.via
		}
	}
	groupOf = make([]int32, holders)
	for holder := range int32(holders) {
		if first := root(holder); first == holder {
			groupOf[holder] = int32(len(evidence))
			evidence = append(evidence, 0)
		} else {
			groupOf[holder] = groupOf[first]
		}
		evidence[groupOf[holder]] |= reasons[holder]
	}
	return groupOf, evidence
}
