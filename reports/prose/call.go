package prose

import (
	"strings"

	"observe/analysis/judge"
	"observe/analysis/verdict"
	"observe/internal/words"
)

// Verdict is the word for a verdict.
func (v Voice) Verdict(of verdict.Verdict) string { return v.Language.Say("verdict."+string(of), nil) }

// Call names the release and the verdict: "OpenClaw 2026.4.14: review".
func (v Voice) Call(title string, c judge.Call) string {
	return v.call(sentences(v.Text(title), v.Text(c.To.Name)), c)
}

// LinkedCall is Call with a link to the release, and its tag where that is another name.
func (v Voice) LinkedCall(title string, c judge.Call) string {
	return v.call(sentences(v.Text(title), v.Release(c.To)), c)
}

func (v Voice) call(subject string, c judge.Call) string {
	return v.Say("call.is", words.With{"Subject": subject, "Verdict": v.Verdict(c.Verdict)})
}

// CallHeadline is Call with its reason in a few words.
func (v Voice) CallHeadline(title string, c judge.Call) string {
	var gist string
	switch {
	case c.Verdict == verdict.Unknown:
		gist = v.Say("gist."+string(c.Obstacle), nil)
	case c.Verdict == verdict.Wait:
		gist = v.Say("gist.wait", words.With{"Day": v.Day(c.SettlesAt)})
	case c.Verdict != verdict.Review:
		return v.Call(title, c)
	case c.Schemas == 0:
		gist = v.count("gist.defaults", c.Unpinned)
	case c.Unpinned == 0:
		gist = v.Say("gist.schema", nil)
	default:
		gist = v.count("gist.defaults_and_schema", c.Unpinned)
	}
	return v.Say("call.because", words.With{"Call": v.Call(title, c), "Gist": gist})
}

// Reason says why a verdict is given, and so by which rule.
func (v Voice) Reason(c judge.Call) string {
	with := words.With{
		"From": v.Baseline(c), "Cause": v.Cause(c.Cause),
		"Age": v.Length(v.Now.Sub(c.StableSince)), "Settle": v.Length(c.SettlesAt.Sub(c.StableSince)),
	}
	switch c.Verdict {
	case verdict.Current:
		return v.Say("reason.current", with)
	case verdict.Unknown:
		return v.Say("reason."+string(c.Obstacle), with)
	case verdict.Review:
		return v.reviewReason(c, with)
	}
	compared := "reason.untracked"
	if c.Tracked {
		compared = "reason.no_change"
	}
	if c.Tracked && c.SetByUser > 0 {
		compared = "reason.all_set"
	}
	return sentences(v.Say("reason."+string(c.Verdict), with), v.Say(compared, with))
}

func (v Voice) reviewReason(c judge.Call, with words.With) string {
	if c.Unpinned == 0 {
		return v.Say("reason.schema", with)
	}
	with["Count"] = c.Unpinned
	reason := v.Say("reason.defaults", with)
	if c.SettingsRead {
		reason = v.Say("reason.unset_defaults", with)
	}
	if c.Schemas > 0 {
		return sentences(reason, v.Say("reason.schema_too", nil))
	}
	return reason
}

// Baseline names the version that a call starts from, and why that one.
func (v Voice) Baseline(c judge.Call) string {
	return v.Say("baseline."+string(c.Baseline), words.With{"Version": v.Text(c.From.Name)})
}

// Advice says what to do. project is the name that commands take.
func (v Voice) Advice(project string, c judge.Call) string {
	return v.advice(c, v.Say("advice.pin", words.With{"Count": max(c.Unpinned, 1), "Command": v.Code(upgradeCommand(project, c))}))
}

// ToDo is Advice for an entry, which may itself list all that there is to pin.
func (v Voice) ToDo(p judge.Project) string {
	switch {
	case p.Occasion == judge.EarlierSettled:
		return v.Say("advice.earlier", words.With{"Version": v.Text(p.Headed().To.Name)})
	case p.Defaults != nil && p.Defaults.More == 0 && len(p.Outstanding) == 0:
		return v.advice(p.Call, v.count("advice.pin_below", max(p.Call.Unpinned, 1)))
	}
	return v.Advice(p.Name, p.Call)
}

func (v Voice) advice(c judge.Call, pin string) string {
	switch {
	case c.Obstacle == judge.NoStable:
		return v.Say("advice.wait", nil)
	case c.Verdict == verdict.Candidate && c.Baseline != verdict.Running && c.Tracked:
		return v.Say("advice.candidate_from", words.With{"Version": v.Text(c.From.Name), "Command": v.Code("observe upgrade")})
	case c.Verdict != verdict.Review:
		return v.Say("advice."+string(c.Verdict), nil)
	case c.Schemas == 0:
		return pin
	case c.Unpinned == 0:
		return v.Say("advice.back_up", nil)
	}
	return sentences(pin, v.Say("advice.back_up_too", nil))
}

// upgradeCommand names both ends, so that it gives the same answer when the entry is old.
func upgradeCommand(project string, c judge.Call) string {
	if strings.Contains(project, " ") {
		project = `"` + project + `"`
	}
	return "observe upgrade --project " + project + " --from " + c.From.Name + " --to " + c.To.Name
}

// Settled names the newest release that has settled, with its verdict; empty if that is not known.
func (v Voice) Settled(c judge.Call) string {
	if c.Settled == nil || c.Settled.Verdict == verdict.Unknown {
		return ""
	}
	return v.Say("call.settled", words.With{"Version": v.Release(c.Settled.To), "Verdict": v.Verdict(c.Settled.Verdict)})
}

// LastCall says what has become of the call before this one; empty if there was none.
func (v Voice) LastCall(p judge.Project) string {
	if p.Fate == "" || p.Last.To.Tag == "" {
		return ""
	}
	id := "fate." + string(p.Fate)
	switch {
	case p.Fate == judge.Replaced:
		id = "replaced." + string(p.Occasion)
	case lastHasSettled(p):
		id += "_and_settled"
	}
	return sentences(v.said(p.Last), v.Say(id, words.With{"Running": v.Text(p.Call.From.Name)}))
}

// lastHasSettled reports whether the last call is on the newest release that has settled, and agrees with its verdict.
func lastHasSettled(p judge.Project) bool {
	settled := p.Call.Settled
	if settled == nil || settled.To.Tag != p.Last.To.Tag {
		return false
	}
	return p.Fate == judge.Stands && settled.Verdict == p.Last.Verdict ||
		p.Fate == judge.Overtaken && p.Last.Verdict == verdict.Wait && settled.Verdict == verdict.Candidate
}

// OtherSettled is Settled, unless LastCall says it.
func (v Voice) OtherSettled(p judge.Project) string {
	if lastHasSettled(p) {
		return ""
	}
	return v.Settled(p.Call)
}

func (v Voice) said(last judge.Said) string {
	return v.Say("fate.call", words.With{"Version": v.Text(last.To.Name), "Verdict": v.Verdict(last.Verdict), "Entry": v.EntryLink(last.Entry)})
}

// StandingCall is the one line for a project whose call is not made anew.
func (v Voice) StandingCall(p judge.Project) string {
	call := v.LinkedCall(p.Title, p.Call)
	switch {
	case p.Last.Verdict == "":
		return call + ". " + v.Reason(p.Call)
	case p.Last.Verdict != p.Call.Verdict || p.Last.To.Tag != p.Call.To.Tag:
		return v.Say("call.unchecked", words.With{"Title": v.Text(p.Title), "Last": v.said(p.Last)})
	}
	return v.Say("call.standing", words.With{"Call": call, "Entry": v.EntryLink(p.Last.Entry)})
}

// LookAgain says when the call could next change.
func (v Voice) LookAgain(c judge.Call) string {
	switch {
	case c.Verdict == verdict.Unknown && c.Obstacle != judge.NoStable:
		return v.Say("again.unknown", nil)
	case c.Verdict != verdict.Current && c.SettlesAt.After(v.Now):
		return v.Say("again.settled", words.With{"At": v.Moment(c.SettlesAt)})
	}
	return v.Say("again.release", nil)
}
