package prose

import (
	"strings"

	"observe/analysis/judge"
	"observe/internal/fact"
	"observe/internal/words"
	"observe/reports/table"
)

// Metric names a figure with its window.
func (v Voice) Metric(f judge.Figure) string {
	name := v.Say("metric."+string(f.Metric), nil)
	if f.Days == 0 {
		return name
	}
	return name + ", " + v.count("length.days", f.Days)
}

// Figure is a count, with that of the window before in brackets.
func (v Voice) Figure(f judge.Figure) string {
	switch {
	case f.Current == nil:
		return v.Language.Say("unknown", nil)
	case f.Days == 0:
		return number(f, *f.Current)
	case f.Previous == nil:
		return number(f, *f.Current) + " (?)"
	}
	return number(f, *f.Current) + " (" + number(f, *f.Previous) + ")"
}

func number(f judge.Figure, n int) string {
	if f.Metric == judge.StarGain {
		return table.Signed(n)
	}
	return table.Int(n)
}

// Overlap says how many people work on both of two projects; empty if that is unknown.
func (v Voice) Overlap(o judge.Overlap) string {
	if o.Current == nil {
		return ""
	}
	with := words.With{
		"A": v.Text(o.A), "B": v.Text(o.B), "Days": o.Days, "Count": *o.Current, "Shared": table.Int(*o.Current),
		"Previous": "?",
	}
	if o.Previous != nil {
		with["Previous"] = table.Int(*o.Previous)
	}
	if *o.Current == 0 {
		return v.Say("overlap.none", with)
	}
	with["AShare"] = table.Percent(float64(*o.Current) / float64(o.ACount))
	with["BShare"] = table.Percent(float64(*o.Current) / float64(o.BCount))
	return v.Say("overlap.some", with)
}

// ShiftHeadline says which way a figure has shifted.
func (v Voice) ShiftHeadline(s judge.Shift) string {
	id := "shift." + string(s.Metric) + "_down"
	if s.Rising() {
		id = "shift." + string(s.Metric) + "_up"
	}
	title := v.Text(s.Titles[0])
	if len(s.Titles) > 1 {
		title = v.Say("shift.pair", words.With{"A": title, "B": v.Text(s.Titles[1])})
	}
	return v.Say(id, words.With{"Title": title})
}

// Shift tells of a real change in a figure.
func (v Voice) Shift(s judge.Shift) string {
	return v.ShiftHeadline(s) + ": " + v.ShiftFigures(s) + "."
}

// ShiftFigures gives the two figures of a shift.
func (v Voice) ShiftFigures(s judge.Shift) string {
	return v.Say("shift.figures", words.With{"Days": s.Days, "Current": v.amount(s.Figure), "Previous": number(s.Figure, *s.Previous)})
}

// amount is a figure of pace or overlap, with what it counts.
func (v Voice) amount(f judge.Figure) string {
	return v.Say("pace."+string(f.Metric), words.With{"Count": *f.Current, "Number": number(f, *f.Current)})
}

// Pace is a project's figures of the last weeks in one line; empty if none is known.
func (v Voice) Pace(p judge.Project) string {
	var known []string
	for _, f := range p.Figures {
		isPace := f.Metric == judge.Stables || f.Metric == judge.Commits || f.Metric == judge.StarGain
		if isPace && f.Days == judge.PaceDays && f.Current != nil {
			known = append(known, v.amount(f))
		}
	}
	if len(known) == 0 {
		return ""
	}
	return v.Say("pace.line", words.With{"Title": v.Text(p.Title), "Days": judge.PaceDays, "List": strings.Join(known, ", ")})
}

// Outage tells of a time when a gateway was down.
func (v Voice) Outage(o fact.Incident) string {
	with := words.With{"Gateway": sentences(v.Text(o.Gateway), v.Text(o.Version)), "At": v.Moment(o.DownAt), "Length": v.Length(o.UpAt.Sub(o.DownAt))}
	id := "outage.down"
	switch {
	case o.UpAt.IsZero():
		id = "outage.still_down"
	case o.Hung:
		id = "outage.hung"
	}
	if o.Restarts == 0 {
		return v.Say(id, with)
	}
	return sentences(v.Say(id, with), v.count("outage.restarts", o.Restarts))
}
