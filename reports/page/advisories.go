package page

import (
	"slices"

	"observe/analysis/verdict"
	"observe/internal/i18n"
	"observe/reports/prose"
)

// advisories is what is urgent: the security advisories that affect the version that a call starts from.
type advisories struct {
	Finding string
	// Rows has those that affect it, and then those that may. Title counts them.
	Rows  []change
	Title string
	More  []string
	// Serious is set when one is rated high or critical.
	Serious bool
}

func (b builder) advisories(call verdict.Call) advisories {
	report := call.Advisories
	matches := slices.Concat(report.Affecting, report.Unparsed)
	if len(matches) == 0 {
		return advisories{}
	}
	a := advisories{Finding: b.coded.Advisories(call), Title: b.count("advisory.list", len(matches), nil), More: b.more(len(matches) - mostLines)}
	for i, m := range matches[:min(len(matches), mostLines)] {
		row := change{Rank: b.writer.Severity(m.Severity), Evidence: link(shown(m.ID, longestName), m.URL)}
		row.Text = shown(m.Summary, longestText)
		row.Remarks = []prose.Remark{{Text: b.fix(m.FixedBy(call.To.Name), i < len(report.Affecting))}}
		if m.Package != "" {
			row.Remarks = slices.Insert(row.Remarks, 0, prose.Remark{Text: shown(m.Package, longestName)})
		}
		if m.Severity.Serious() {
			row.Class, a.Serious = "r1", true
		}
		a.Rows = append(a.Rows, row)
	}
	return a
}

func (b builder) fix(version string, rangeRead bool) string {
	switch {
	case !rangeRead:
		return b.word("advisory.unparsed")
	case version == "":
		return b.word("advisory.no_fix")
	}
	return b.say("advisory.fixed_in", i18n.With{"Version": shown(version, longestName)})
}
