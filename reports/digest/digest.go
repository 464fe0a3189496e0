// Package digest turns a judgement into a short message for the user's phone.
package digest

import (
	"slices"
	"strings"

	"observe/analysis/judge"
	"observe/analysis/verdict"
	"observe/internal/fact"
	"observe/internal/words"
	"observe/reports/prose"
)

// listedChanges is how many defaults of one project a digest names. The note has the rest.
const listedChanges = 5

// Of returns the digest of a judgement that has news. sample labels it as invented.
func Of(j judge.Judgement, language words.Language, sample bool) fact.Digest {
	v := prose.Plain(language, j.At)
	projects := prose.Pressing(j.Projects)
	d := fact.Digest{Headline: v.Titled(j, v.HeadlineParts(j)[0]), Context: context(v, projects[0])}
	for i, p := range projects {
		if p.Occasion != "" && (i > 0 || !strings.Contains(d.Headline, v.Call(p.Title, p.Call))) {
			d.Items = append(d.Items, v.CallHeadline(p.Title, p.Call))
		}
		d.Items = append(d.Items, items(v, p)...)
	}
	for _, shift := range j.Shifts {
		d.Items = append(d.Items, v.Shift(shift))
	}
	if len(j.Outages) > 0 {
		d.Items = append(d.Items, v.Say("digest.outages", words.With{"Count": len(j.Outages)}))
	}
	if unknown := unknown(v, j); unknown != "" {
		d.Footer = append(d.Footer, unknown)
	}
	if sample {
		d.Headline = v.Say("sample.label", nil) + " " + d.Headline
		d.Footer = append(d.Footer, v.Say("sample.notice", nil))
	}
	d.Links = links(v, projects)
	return d
}

// context says where the first project's call starts from, and which release has settled.
func context(v prose.Voice, p judge.Project) string {
	c := p.Call
	if p.Occasion == "" || c.From.Tag == "" {
		return ""
	}
	parts := []string{v.Say("digest."+string(c.Baseline), words.With{"Version": v.Text(c.From.Name)})}
	if c.Settled != nil && p.Occasion != judge.EarlierSettled {
		parts = append(parts, v.Say("digest.settled", words.With{"Version": v.Text(c.Settled.To.Name), "Verdict": v.Verdict(c.Settled.Verdict)}))
	}
	return strings.Join(parts, " · ")
}

func items(v prose.Voice, p judge.Project) []string {
	var items []string
	if p.Occasion != judge.Withdrawal {
		items = v.Releases(p, judge.Removed)
	}
	if p.Defaults != nil {
		items = append(items, changes(v, p)...)
	}
	for _, change := range p.Coming[:min(len(p.Coming), listedChanges)] {
		items = append(items, v.Say("digest.coming", words.With{"Title": v.Text(p.Title), "Flip": v.Flip(change)}))
	}
	announced := p
	announced.Stale = slices.DeleteFunc(slices.Clone(p.Stale), func(s judge.Stale) bool { return !s.News })
	items = append(items, v.Stale(announced)...)
	if recovered := v.Recovered(p); recovered != "" {
		items = append(items, recovered)
	}
	return items
}

func changes(v prose.Voice, p judge.Project) []string {
	var items []string
	for _, schema := range p.Defaults.Schemas {
		items = append(items, v.Say("digest.schema", words.With{"Schema": v.Schema(schema)}))
	}
	listed := p.Defaults.Changes[:min(len(p.Defaults.Changes), listedChanges)]
	for _, change := range listed {
		flip := v.Flip(change)
		if change.SetByUser {
			flip += " (" + v.Say("change.set_by_user", nil) + ")"
		}
		items = append(items, flip)
	}
	if rest := len(p.Defaults.Changes) - len(listed) + p.Defaults.More; rest > 0 {
		items = append(items, v.Say("digest.more", words.With{"Count": rest}))
	}
	if p.Call.Verdict == verdict.Review && p.Call.Unpinned > 0 {
		items = append(items, v.Say("digest.pin", words.With{"Project": v.Text(p.Name), "Count": p.Call.Unpinned}))
	}
	return items
}

// unknown names the stale sources that no item tells of.
func unknown(v prose.Voice, j judge.Judgement) string {
	var names []string
	for _, p := range j.Projects {
		p.Stale = slices.DeleteFunc(slices.Clone(p.Stale), func(s judge.Stale) bool { return s.News })
		if sources := v.StaleSources(p); sources != "" {
			names = append(names, sources)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return v.Say("digest.unknown", words.With{"List": strings.Join(names, "; ")})
}

// links leads to the first release that is judged, and to the source of the first changed default.
func links(v prose.Voice, projects []judge.Project) []fact.Link {
	var links []fact.Link
	p := projects[0]
	if p.Occasion == judge.EarlierSettled {
		p.Call = *p.Call.Settled
	}
	if p.Occasion != "" && p.Call.To.URL != "" {
		links = append(links, fact.Link{Label: v.Say("digest.release", nil), URL: p.Call.To.URL})
	}
	for _, p := range projects {
		changes := p.Coming
		if p.Defaults != nil {
			changes = slices.Concat(p.Defaults.Changes, changes)
		}
		if len(changes) > 0 && changes[0].Evidence != "" {
			return append(links, fact.Link{Label: v.Say("digest.evidence", nil), URL: changes[0].Evidence})
		}
	}
	return links
}
