package terminal

import (
	"cmp"
	"slices"

	"observe/analysis/advisory"
	"observe/analysis/verdict"
	"observe/internal/format"
)

// AdvisoriesJSON is the part of a call's JSON form that is about security advisories.
type AdvisoriesJSON struct {
	// Advisories is null when the source has not answered, and when it would be empty but for ranges that could not be read.
	Advisories []advisory.Match `json:"advisories"`
	Unparsed   []advisory.Match `json:"advisories_unparsed,omitempty"`
	NearestFix string           `json:"nearest_fix,omitempty"`
	// NearestFixReplaced is the stable that followed NearestFix, if one has.
	NearestFixReplaced *verdict.Replacement `json:"nearest_fix_replaced,omitempty"`
}

func advisoriesOf(call verdict.Call) AdvisoriesJSON {
	report := call.Advisories
	if !report.Unknown.IsZero() {
		return AdvisoriesJSON{}
	}
	answer := AdvisoriesJSON{report.Affecting, report.Unparsed, report.Nearest.Name, call.NearestReplaced}
	if len(report.Unparsed) == 0 {
		answer.Advisories = orEmpty(report.Affecting)
	}
	return answer
}

// advisories lists each one, for --all.
func (s *screen) advisories(call verdict.Call) {
	matches := slices.Concat(call.Advisories.Affecting, call.Advisories.Unparsed)
	if len(matches) > 0 {
		s.heading("Security advisories")
	}
	for i, m := range matches {
		fix := "no fixed version is named"
		if i >= len(call.Advisories.Affecting) {
			fix = "its range of versions could not be read"
		} else if fixed := m.FixedBy(call.To.Name); fixed != "" {
			fix = "fixed in " + fixed
		}
		s.line(1, "%s (%s), %s: %s", m.ID, s.writer.Severity(m.Severity), cmp.Or(m.Package, call.From.Name), fix)
		s.line(3, "%s", format.Cut(m.Summary, briefLine))
		s.line(3, "%s", m.URL)
	}
}
