package prose

import (
	"slices"
	"strings"

	"observe/analysis/judge"
	"observe/internal/words"
)

const (
	// headlineParts is how many pieces of news a headline holds.
	headlineParts = 2
	ownHeadline   = 60
)

// Headline is an entry in one line.
func (v Voice) Headline(j judge.Judgement) string {
	parts := v.HeadlineParts(j)
	return v.Titled(j, strings.Join(parts[:min(len(parts), headlineParts)], v.Say("headline.separator", nil)))
}

// Titled puts the kind of entry before a headline, where it is not plain news.
func (v Voice) Titled(j judge.Judgement, headline string) string {
	kind := string(j.Kind)
	switch {
	case j.Kind == judge.KindNews:
		return headline
	case j.Kind == judge.KindReview && j.Weekly:
		kind = "weekly"
	}
	return v.Say("kind."+kind, nil) + " — " + headline
}

// HeadlineParts returns each piece of news in a few words, the most pressing
// first. Where there is none, it returns the calls as they stand.
func (v Voice) HeadlineParts(j judge.Judgement) []string {
	if j.Kind == judge.KindOwn {
		first, _, _ := strings.Cut(j.Words, "\n")
		return []string{v.Text(judge.Cut(OneLine(first), ownHeadline))}
	}
	var parts []string
	for _, p := range Pressing(j.Projects) {
		parts = append(parts, v.ReleaseHeadlines(p)...)
	}
	for _, p := range j.Projects {
		parts = append(parts, v.otherHeadlines(p)...)
	}
	for _, shift := range j.Shifts {
		parts = append(parts, v.ShiftHeadline(shift))
	}
	if len(parts) > 0 {
		return parts
	}
	for _, p := range j.Projects {
		parts = append(parts, v.Call(p.Title, p.Call))
	}
	return parts
}

// Pressing returns the projects with those whose call is made anew first.
func Pressing(projects []judge.Project) []judge.Project {
	rank := func(p judge.Project) int {
		switch p.Occasion {
		case "":
			return 2
		case judge.Settling, judge.EarlierSettled, judge.Moved, judge.Pinned:
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(projects), func(a, b judge.Project) int { return rank(a) - rank(b) })
}

// ReleaseHeadlines words a project's new call and its withdrawn release, if it has them.
func (v Voice) ReleaseHeadlines(p judge.Project) []string {
	var call, withdrawal []string
	if gone := v.arrivals(p, judge.Removed); len(gone) > 0 {
		withdrawal = []string{v.Say("headline.withdrawn", words.With{"Title": v.Text(p.Title), "Version": v.Text(gone[len(gone)-1].Name)})}
	}
	if p.Occasion != "" {
		call = []string{v.CallHeadline(p.Title, p.Headed())}
	}
	if p.Occasion == judge.Withdrawal {
		return append([]string{v.Say("headline."+string(p.Fate), words.With{"Title": v.Text(p.Title), "Version": v.Text(p.Last.To.Name)})}, call...)
	}
	return append(call, withdrawal...)
}

// ComingHeadline counts a project's flips that are only in a beta.
func (v Voice) ComingHeadline(p judge.Project) string {
	return v.Say("headline.coming", words.With{"Title": v.Text(p.Title), "Count": len(p.Coming) + p.MoreComing})
}

func (v Voice) otherHeadlines(p judge.Project) []string {
	var parts []string
	name := func(id string, sources []judge.Stale) {
		if len(sources) > 0 {
			parts = append(parts, v.Say("headline."+id, words.With{"Title": v.Text(p.Title), "List": v.sources(sources, 2)}))
		}
	}
	if p.Occasion != judge.FirstSeen && len(p.Coming) > 0 {
		parts = append(parts, v.ComingHeadline(p))
	}
	if p.Occasion != judge.Lost {
		name("stale", p.StaleNews(true))
	}
	if p.Occasion != judge.Found {
		name("recovered", p.Recovered)
	}
	if odd := v.arrivals(p, judge.Unrecognised); p.Occasion == "" && len(odd) > 0 {
		parts = append(parts, v.Say("headline.unrecognised", words.With{"Title": v.Text(p.Title), "Count": len(odd)}))
	}
	return parts
}
