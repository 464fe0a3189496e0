package prose

import (
	"slices"

	"observe/analysis/finding"
	"observe/analysis/flip"
	"observe/analysis/snapshot"
	"observe/analysis/verdict"
	"observe/internal/format"
	"observe/internal/i18n"
)

// wordPin says how and when to keep the old behaviour, or why no setting can.
func (w Writer) wordPin(f finding.Finding, said *Wording) {
	pin := f.Pin
	if !pin.Exists() {
		said.Action = w.unpinned(finding.List{f})
		return
	}
	first := pin.First()
	with := i18n.With{
		"Key": w.Code(first.Key), "Value": w.Code(format.Cut(string(first.Value), longestValue)), "File": w.Text(pin.File),
		"New": "", "Later": pin.Later, "Replaced": pin.Replaced,
	}
	if pin.Former.Exists() {
		with["New"] = w.Code(pin.Key)
	}
	said.Pin, said.HasCaveat = w.pinLine(first, pin.File), pin.Later || pin.Former.Exists() || pin.Optional != ""
	if pin.Optional == "" {
		said.Action, said.Step = w.say("pin.action", with), w.say("pin.step", with)
	} else {
		said.Action = w.say("pin."+string(pin.Optional), with)
	}
}

// Pin is the command or the line that keeps the old behaviour on the target.
func (w Writer) Pin(pin finding.Pin) string { return w.pinLine(pin.Setting, pin.File) }

// pinLine is ready to be copied. One that would have to be altered to be shown is left out.
func (w Writer) pinLine(s finding.Setting, file string) string {
	with := i18n.With{"Key": s.Key, "Value": string(s.Value), "File": file, "Line": s.Line}
	line := s.Command
	switch {
	case s.Line != "":
		line = w.say("pin.line", with)
	case s.Exists() && !s.InSettings():
		line = w.say("pin.other_file", with)
	}
	if !w.Private && (format.OneLine(line) != line || len(line) > longestPin) {
		return ""
	}
	return line
}

// unpinned says why some changes, which share the reason, cannot be pinned.
func (w Writer) unpinned(group finding.List) string {
	why := group[0].Pin.Obstacle
	if why == "" { // in an entry that was stored without one
		why = flip.NoValueKnown
	}
	return w.say("pin.none", i18n.With{"Keys": w.Keys(group), "Why": w.say("pin.why."+string(why), i18n.With{"Count": len(group), "Others": w.Code(group[0].Pin.Followed)})})
}

// Snippet is a piece of settings to paste, with the sentence that says when.
type Snippet struct {
	Part        finding.Part
	Title, Text string
}

// Snippets returns the snippet for before the upgrade and the one for after it, where they are not empty.
func (w Writer) Snippets(p *snapshot.Project, c verdict.Call) []Snippet {
	var snippets []Snippet
	for _, part := range []finding.Part{finding.Before, finding.After} {
		if text := c.Findings.Snippet(p, part); text != "" {
			snippets = append(snippets, Snippet{part, w.SnippetTitle(p, c, part, false), text})
		}
	}
	return snippets
}

// SnippetTitle says when to merge a snippet, which follows it or is printed by a command that does.
func (w Writer) SnippetTitle(p *snapshot.Project, c verdict.Call, part finding.Part, byCommand bool) string {
	return w.say("snippet."+string(part), i18n.With{
		"File": w.Text(p.Profile.Settings.File), "From": w.Text(c.From.Name), "ByCommand": byCommand, "IsOnly": len(c.Findings.Pins(finding.Before)) == 0,
	})
}

// OutsideSnippet has a sentence for each reason why changes that need attention are in no snippet. It stands wherever those do.
func (w Writer) OutsideSnippet(findings finding.List) []string {
	var offered, refused []string
	outside := findings.OutsideSnippet()
	for i, f := range outside {
		hasSameReason := func(other finding.Finding) bool {
			return !other.Pin.Exists() && other.Pin.Obstacle == f.Pin.Obstacle && other.Pin.Followed == f.Pin.Followed
		}
		switch {
		case f.Pin.Optional == finding.Switches:
		case f.Pin.Exists():
			offered = append(offered, w.Finding(f).Action)
		case !slices.ContainsFunc(outside[:i], hasSameReason):
			refused = append(refused, w.unpinned(outside.Where(hasSameReason)))
		}
	}
	if unsure := outside.Where(func(f finding.Finding) bool { return f.Pin.Optional == finding.Switches }); len(unsure) > 0 {
		refused = append(refused, w.say("snippet.switches", i18n.With{"Keys": w.Keys(unsure)}))
	}
	return append(offered, refused...)
}

// pinSteps says in a few words what to do about some changed or new defaults before the upgrade, and after it. Either may be empty.
func (w Writer) pinSteps(defaults finding.List) (before, after string) {
	if said := w.alone(defaults); said.Step != "" && defaults[0].Pin.Later {
		return "", said.Step
	} else if said.Step != "" {
		return said.Step, ""
	}
	var now, none int
	var later finding.List
	for _, f := range defaults {
		switch {
		case !f.Pin.Exists():
			none++
		case f.Pin.Optional == finding.Weakens:
		case f.Pin.Later:
			later = append(later, f)
		default:
			now++
		}
	}
	if len(later) > 0 {
		after = w.say("pin.later_steps", i18n.With{"Count": len(later), "Keys": w.Keys(later)})
	}
	return w.say("pin.steps", i18n.With{"Now": now, "None": none}), after
}
