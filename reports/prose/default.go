package prose

import (
	"observe/analysis/finding"
	"observe/analysis/flip"
	"observe/analysis/news"
	"observe/analysis/snapshot"
	"observe/internal/fact"
	"observe/internal/format"
	"observe/internal/i18n"
)

func (w Writer) wordDefault(f finding.Finding) Wording {
	d := f.Default
	said := Wording{Key: w.Key(f)}
	said.Old, said.New = w.values(d.Key, d.Old, d.New)
	said.Text = w.say(string(f.Kind)+".text", i18n.With{"Key": said.Key, "Old": said.Old, "New": said.New})
	if edits := w.listEdits(d.Old, d.New); edits != "" {
		said.Text, said.Old, said.New = said.Key+": "+edits, "", ""
	}
	if d.OnlyWith != "" { // without that, the line would be wrong for everyone else
		said.Text, said.Old, said.New = w.say("only_with.text", i18n.With{"Text": said.Text, "Name": w.Text(d.OnlyWith)}), "", ""
	}
	for _, remark := range []struct {
		applies  bool
		id, name string
	}{
		{f.SetByUser, "set", ""},
		{!f.AffectsMe && !f.SetByUser, "unused", ""},
		{d.Direction != "", string(d.Direction), ""},
		{d.NoKey, "no_key", ""},
		{d.Retired, "retired", ""},
		{d.Form == fact.FormTemplate, "template", ""},
		{d.Form == fact.FormHelp || d.Form == fact.FormManual, "help", ""},
		{d.Reversal, "reversal", ""},
		{d.FirstBeta != "", "first_beta", d.FirstBeta},
		{d.FirstStable != "", "first_stable", d.FirstStable},
		{d.Notes == flip.Announced || d.Notes == flip.NotInNotes, string(d.Notes), ""},
	} {
		if remark.applies {
			said.Remarks = append(said.Remarks, w.Remark(remark.id, i18n.With{"Name": w.Text(remark.name)}))
		}
	}
	if f.AffectsMe {
		w.wordPin(f, &said)
	}
	return said
}

// Placing returns the remarks on a flip's place in history that its finding lacks: the first versions that are not known exactly, and its line.
func (w Writer) Placing(p *snapshot.Project, f flip.Flip) []Remark {
	var remarks []Remark
	add := func(applies bool, id string, tag *string) {
		if applies && tag != nil {
			remarks = append(remarks, w.Remark(id, i18n.With{"Name": w.Text(p.Release(*tag).Name)}))
		}
	}
	add(!f.Exact, "first_beta", f.FirstBeta)
	add(!f.StableExact, "first_stable", f.FirstStable)
	add(!f.Exact && (!f.StableExact || f.FirstBeta != nil), "inexact", &f.After)
	add(f.FirstStable == nil, "coming", &f.After)
	add(f.Backport, "backport", &f.After)
	return remarks
}

func (w Writer) wordSchema(f finding.Finding) Wording {
	old := f.Schema.Old
	if string(old) == "null" { // the old release declared none
		old = nil
	}
	said := Wording{Key: w.Key(f), Action: w.say("schema.action", nil)}
	said.Old, said.New = w.values("", old, f.Schema.New)
	said.Text = w.say("schema.text", i18n.With{"Key": said.Key, "Old": said.Old, "New": said.New})
	return said
}

// Schemas says in one sentence what new schemas of stored state mean for the user; empty if there are none.
func (w Writer) Schemas(findings finding.List) string {
	if len(findings) == 0 {
		return ""
	}
	return w.say("schema.all", i18n.With{"Keys": w.Keys(findings)})
}

// Standing states an always-reported default.
func (w Writer) Standing(s news.Standing) string {
	with := i18n.With{"Key": w.Code(format.Cut(s.Key, longestKey)), "Value": w.Value(s.Key, s.Value)}
	id := "standing.is"
	if s.Unchanged {
		id = "standing.stays"
	}
	if s.SetByUser {
		return sentences(w.Say(id, with), w.Say("standing.set_by_user", nil))
	}
	return w.Say(id, with)
}
