// Package identity decides which signatures are one person, and which are no person at all.
//
// It merges on an address, on the id or the login of a GitHub noreply address, on a
// project's mailmap and author map, and on the user's aliases; never on a name
// alone or on a placeholder. Each project is resolved by itself first, so that its
// own figures do not depend on what else is watched. No address leaves this package.
package identity

import (
	"cmp"
	"strings"

	"observe/analysis/world"
	"observe/internal/fact"
)

// Kind says whether a contributor is a person.
type Kind uint8

// The kinds.
const (
	Human Kind = iota
	Bot
	AI
)

func (k Kind) String() string { return [...]string{"human", "bot", "ai"}[k] }

// Contributor is a person, a bot or an AI tool within one project.
type Contributor struct {
	Kind Kind
	// Person is the same number in every project that they are found in.
	Person int32
	// Login and Name are those of their earliest signature that has one; either may be empty.
	Login, Name string
	// FirstAuthored and FirstCoauthored are as in fact.Signature, and may lie after the world's time.
	FirstAuthored, FirstCoauthored int64
	// Anonymous is set if all they signed with is a placeholder, so that they can be matched with nobody.
	Anonymous bool
	// Evidence is why their signatures within the project were merged.
	Evidence Evidence
}

// Label returns the login, or else the name, but never an address that was typed as one.
func (c Contributor) Label() string {
	for _, label := range []string{c.Login, strings.TrimPrefix(c.Name, "@")} {
		if label != "" && !strings.ContainsAny(label, "@＠﹫") {
			return label
		}
	}
	return "(unnamed)"
}

// Roster is the contributors of one project.
type Roster struct {
	// Of gives each signature's index in Contributors. A signature first seen
	// after the world's time is merged with nothing.
	Of           []int32
	Contributors []Contributor
}

// Directory is everybody in a world.
type Directory struct {
	// Rosters follows the order of the world's projects.
	Rosters []Roster
	// Evidence holds, for each Person, why their contributors in several projects were merged.
	Evidence []Evidence
}

// Resolve identifies the contributors of every project, from what had been committed by the world's time.
func Resolve(w world.World) Directory {
	rules := newRules(w.Identity)
	var d Directory
	var across []link
	everybody := 0
	for _, p := range w.Projects {
		roster, links := resolveProject(p.History, rules, w.Now.Unix())
		for _, l := range links {
			if contributor := roster.Of[l.holder]; len(w.Projects) > 1 && roster.Contributors[contributor].Kind == Human {
				across = append(across, link{l.key, int32(everybody) + contributor, l.via})
			}
		}
		everybody += len(roster.Contributors)
		d.Rosters = append(d.Rosters, roster)
	}
	var personOf []int32
	personOf, d.Evidence = merge(everybody, across)
	for _, roster := range d.Rosters {
		for i := range roster.Contributors {
			roster.Contributors[i].Person = personOf[i]
		}
		personOf = personOf[len(roster.Contributors):]
	}
	return d
}

func resolveProject(history fact.History, rules *rules, now int64) (Roster, []link) {
	l := linker{rules: rules, mailmap: parseMailmap(history.Mailmap), logins: history.Logins, links: make([]link, 0, 2*len(history.Signatures))}
	singles := make([]Contributor, len(history.Signatures))
	for i, signature := range history.Signatures {
		single := Contributor{Name: signature.Name, FirstAuthored: signature.FirstAuthored, FirstCoauthored: signature.FirstCoauthored}
		if single.firstSeen() <= now {
			s := rules.read(signature.Name, signature.Email)
			single.Login = s.login
			if single.Kind = rules.classify(s); single.Kind == Human {
				before := len(l.links)
				single.Name = cmp.Or(l.add(int32(i), s), single.Name)
				single.Anonymous = len(l.links) == before
			}
		}
		singles[i] = single
	}
	// A login names an account, so a rule about it reaches every address that is known to be the account's.
	for _, link := range l.links {
		if single := &singles[link.holder]; link.sort == sameLogin {
			single.Login = cmp.Or(single.Login, link.text)
			single.Kind = max(single.Kind, rules.classify(signer{login: link.text, trust: unique}))
		}
	}
	of, evidence := merge(len(singles), l.links)
	return Roster{of, combine(singles, of, evidence)}, l.links
}

// combine makes one contributor of the signatures of each group. The result does
// not depend on the order in which the signatures were collected.
func combine(singles []Contributor, groupOf []int32, evidence []Evidence) []Contributor {
	contributors := make([]Contributor, len(evidence))
	name, login := make([]dated, len(evidence)), make([]dated, len(evidence))
	for i, single := range singles {
		group := groupOf[i]
		name[group].keepEarliest(single.Name, single.firstSeen())
		login[group].keepEarliest(single.Login, single.firstSeen())
		c := &contributors[group]
		c.Name, c.Login = name[group].text, login[group].text
		c.Kind, c.Anonymous, c.Evidence = max(c.Kind, single.Kind), single.Anonymous, evidence[group]
		c.FirstAuthored = earliest(c.FirstAuthored, single.FirstAuthored)
		c.FirstCoauthored = earliest(c.FirstCoauthored, single.FirstCoauthored)
	}
	return contributors
}

type dated struct {
	text string
	at   int64
}

func (d *dated) keepEarliest(text string, at int64) {
	if text != "" && (d.text == "" || at < d.at || at == d.at && text < d.text) {
		*d = dated{text, at}
	}
}

// First returns the date of their first commit, as author or in either role; zero if there is none.
func (c Contributor) First(coauthored bool) int64 {
	if coauthored {
		return c.firstSeen()
	}
	return c.FirstAuthored
}

func (c Contributor) firstSeen() int64 { return earliest(c.FirstAuthored, c.FirstCoauthored) }

// earliest returns the earlier of two dates, of which zero means never.
func earliest(a, b int64) int64 {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
