package people

import (
	"cmp"
	"slices"

	"observe/analysis/identity"
	"observe/analysis/window"
)

// SharedPerson is somebody whom a pair's overlap or flow counts.
type SharedPerson struct {
	// Label is a login or a name, and never an address.
	Label string `json:"label"`
	// ACommits and BCommits are within the window. One is zero for somebody who moved and is no longer shared.
	ACommits int `json:"a_commits"`
	BCommits int `json:"b_commits"`
	// MergedOn is what joins the person across projects, and their signatures within each.
	MergedOn []string `json:"merged_on"`
	// CameFrom names the project from which they came within the window, and Left says that they have not been back.
	CameFrom string `json:"came_from,omitempty"`
	Left     bool   `json:"left,omitempty"`
}

// Explain lists the people behind a pair's figures, the most evenly active first.
func (c *Census) Explain(pair Pair, scope Scope) []SharedPerson {
	a, b, w := c.project(pair.A), c.project(pair.B), pair.Window
	commitsA, commitsB := c.commitsByPerson(a, w, scope.Coauthors), c.commitsByPerson(b, w, scope.Coauthors)
	travellers := c.travellers()
	staysA, staysB := a.stays(travellers, w, scope.Coauthors), b.stays(travellers, w, scope.Coauthors)
	profiles := c.profiles(a, b)
	people := []SharedPerson{}
	for person, number := range travellers.number {
		if number < 0 {
			continue
		}
		shared := SharedPerson{ACommits: commitsA[person], BCommits: commitsB[person]}
		if a.hasWholeHistory() && b.hasWholeHistory() {
			if came, left := moved(staysA[number], staysB[number], w); came {
				shared.CameFrom, shared.Left = a.Name, left
			} else if came, left := moved(staysB[number], staysA[number], w); came {
				shared.CameFrom, shared.Left = b.Name, left
			}
		}
		if shared.ACommits > 0 && shared.BCommits > 0 || shared.CameFrom != "" {
			shared.Label, shared.MergedOn = profiles[person].Label(), (profiles[person].Evidence | c.evidence[person]).Reasons()
			people = append(people, shared)
		}
	}
	slices.SortFunc(people, func(x, y SharedPerson) int {
		return cmp.Or(cmp.Compare(min(y.ACommits, y.BCommits), min(x.ACommits, x.BCommits)), cmp.Compare(x.Label, y.Label),
			cmp.Compare(y.ACommits, x.ACommits), cmp.Compare(y.BCommits, x.BCommits))
	})
	return people
}

func (c *Census) commitsByPerson(p *project, w window.Window, coauthors bool) []int {
	commits := make([]int, len(c.evidence))
	p.eachPerson(p.within(w), coauthors, func(person int32, _ int64) { commits[person]++ })
	return commits
}

// profiles gives each Person the first login and name that the projects have for them, and the evidence of all.
func (c *Census) profiles(projects ...*project) []identity.Contributor {
	profiles := make([]identity.Contributor, len(c.evidence))
	for _, p := range projects {
		for _, contributor := range p.Contributors {
			profile := &profiles[contributor.Person]
			profile.Login, profile.Name = cmp.Or(profile.Login, contributor.Login), cmp.Or(profile.Name, contributor.Name)
			profile.Evidence |= contributor.Evidence
		}
	}
	return profiles
}

// SetAside is a signature that can never be shared.
type SetAside struct {
	Project string `json:"project"`
	// Label is a login or a name, and never an address.
	Label string `json:"label"`
	// Reason is "bot" or "ai" for what is not counted at all, and "placeholder" for
	// a person who is counted but has no address of their own.
	Reason  string `json:"reason"`
	Commits int    `json:"commits"`
}

// SetAside lists what the named project's overlaps leave out, the busiest first.
func (c *Census) SetAside(name string, scope Scope) []SetAside {
	p := c.project(name)
	w, _ := window.Place(c.now, scope.Days, p.held)
	commits := map[SetAside]int{}
	var signers []*identity.Contributor
	for _, commit := range p.within(w) {
		signers = p.signers(signers[:0], commit, scope.Coauthors)
		for i, signer := range signers {
			switch {
			case slices.Contains(signers[:i], signer):
			case signer.Kind != identity.Human:
				commits[SetAside{Project: name, Label: signer.Label(), Reason: signer.Kind.String()}]++
			case signer.Anonymous:
				commits[SetAside{Project: name, Label: signer.Label(), Reason: "placeholder"}]++
			}
		}
	}
	list := make([]SetAside, 0, len(commits))
	for entry, count := range commits {
		entry.Commits = count
		list = append(list, entry)
	}
	slices.SortFunc(list, func(x, y SetAside) int {
		return cmp.Or(cmp.Compare(x.Reason, y.Reason), cmp.Compare(y.Commits, x.Commits), cmp.Compare(x.Label, y.Label))
	})
	return list
}
