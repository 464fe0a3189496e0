package prose

import (
	"observe/analysis/advisory"
	"observe/analysis/news"
	"observe/analysis/verdict"
	"observe/internal/fact"
	"observe/internal/format"
	"observe/internal/i18n"
)

// longestSummary is how many characters of an advisory's summary are shown.
const longestSummary = 100

// Advisories says how many security advisories affect the version that a call starts from, and what
// fixes them. It is empty when it is known that none does, or when there is no version to speak of.
func (w Writer) Advisories(c verdict.Call) string {
	report := c.Advisories
	if c.From.Tag == "" || report.Unknown.Kind == fact.VersionUnknown {
		return ""
	}
	say := func(id string, count int) string {
		if count == 0 {
			return ""
		}
		return w.Language.Say("advisory."+id, i18n.With{
			"Count": count, "From": w.Text(c.From.Name), "To": w.Text(c.To.Name), "Nearest": w.Text(report.Nearest.Name),
			"Severities": w.severities(report.Affecting), "Worst": w.worst(report.Affecting), "Unparsed": w.advisoryIDs(report.Unparsed),
			"Cause": w.Cause(report.Unknown),
		})
	}
	said := []string{say("affect", len(report.Affecting))}
	if fixed := report.FixedByTarget(); fixed == len(report.Affecting) {
		said = append(said, say("target_fixes_all", fixed))
	} else if fixed > 0 {
		said = append(said, say("target_fixes", fixed))
	} else if c.To.Tag != "" && c.Verdict != verdict.Current {
		said = append(said, say("target_fixes_none", len(report.Affecting)))
	}
	if report.Nearest.Tag != "" && report.NoFix > 0 {
		said = append(said, say("nearest_other", 1))
	} else if report.Nearest.Tag != "" {
		said = append(said, say("nearest", 1))
	}
	if next := c.NearestReplaced; next != nil && next.Mends && report.Nearest.Tag != c.To.Tag {
		said = append(said, w.replacement(report.Nearest.Name, *next))
	}
	said = append(said, say("no_fix", report.NoFix), say("unparsed", len(report.Unparsed)), say("in_plugins", report.InPlugins))
	if !report.Unknown.IsZero() && len(report.Affecting) > 0 {
		said = append(said, say("incomplete", 1))
	} else if !report.Unknown.IsZero() {
		said = append(said, say("unknown", 1))
	}
	return sentences(said...)
}

// severities counts the matches: "1 critical, 12 high". A lone advisory is named too.
func (w Writer) severities(matches []advisory.Match) string {
	if len(matches) == 1 {
		return w.Severity(matches[0].Severity) + ", " + w.advisoryIDs(matches)
	}
	var counted []string
	counts := advisory.Count(matches)
	for _, severity := range advisory.Severities {
		if counts[severity] > 0 {
			counted = append(counted, w.Language.Say("advisory.counted", i18n.With{"Count": counts[severity], "Severity": w.Severity(severity)}))
		}
	}
	return w.list(counted, len(counted))
}

// Severity is the word for a severity.
func (w Writer) Severity(severity advisory.Severity) string {
	return w.Language.Say("advisory.severity."+string(severity), nil)
}

// worst names the serious severities that are among the matches.
func (w Writer) worst(matches []advisory.Match) string {
	switch counts := advisory.Count(matches); {
	case counts[advisory.Critical] == 0:
		return w.Severity(advisory.High)
	case counts[advisory.High] == 0:
		return w.Severity(advisory.Critical)
	}
	return w.Language.Say("advisory.severity.serious", nil)
}

func (w Writer) advisoryIDs(matches []advisory.Match) string {
	const listed = 2
	var ids []string
	for _, m := range matches[:min(len(matches), listed)] {
		ids = append(ids, w.Link(WebAddress(m.URL), w.Text(m.ID)))
	}
	return w.andMore(ids, len(matches)-listed)
}

// AdvisoriesHeadline announces a project's new advisories; empty if it has none.
func (w Writer) AdvisoriesHeadline(p news.Project) string {
	id, matches := "headline", p.Advisories
	if len(matches) == 0 {
		id, matches = "headline_maybe", p.MaybeAdvisories
	}
	if len(matches) == 0 {
		return ""
	}
	return w.Language.Say("advisory."+id, i18n.With{"Title": w.Text(p.Title), "From": w.Text(p.Call.From.Name), "Count": len(matches), "Worst": w.worst(matches)})
}

// NewAdvisories has a line for each of a project's new advisories, up to a number, and one that counts the rest.
func (w Writer) NewAdvisories(p news.Project, most int) []string {
	var lines []string
	all := p.NewAdvisories()
	for i, m := range all[:min(len(all), most)] {
		id, with := "line_no_fix", i18n.With{"ID": w.Link(WebAddress(m.URL), w.Text(m.ID)), "Severity": w.Severity(m.Severity)}
		if i >= len(p.Advisories) {
			id = "line_maybe"
		} else if fixed := m.FixedBy(p.Call.To.Name); fixed != "" {
			id, with["Version"] = "line_fixed", w.Text(fixed)
		}
		lines = append(lines, sentences(w.Language.Say("advisory."+id, with), w.Text(format.Cut(format.Redact(m.Summary), longestSummary))))
	}
	if len(all) > most {
		lines = append(lines, w.Language.Say("advisory.more", i18n.With{"Count": len(all) - most}))
	}
	return lines
}
