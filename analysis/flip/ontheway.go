package flip

import (
	"slices"

	"observe/analysis/release"
	"observe/analysis/version"
	"observe/internal/fact"
)

// WithFlipsOnTheWay adds the important flips between two releases that still hold at the second, and that
// comparing the two alone passes over or takes lightly: a key may have come in switched off, and flipped later.
func (d Difference) WithFlipsOnTheWay(history History, releases release.List, from, to release.Release, old, new fact.Defaults) Difference {
	if d.Blind {
		return d
	}
	d.Changes, d.NewDefaults = slices.Clone(d.Changes), slices.Clone(d.NewDefaults)
	var before, after keySet
	for _, f := range netFlips(history, releases, from, to) {
		f.Change = f.withKeepChecked(d.FormerName(f.Key), old, new)
		isIt := func(c Change) bool { return c.subject() == f.subject() }
		if i := slices.IndexFunc(d.NewDefaults, isIt); i >= 0 {
			if c := &d.NewDefaults[i]; equal(c.New, f.New) {
				c.Rank, c.Notes, c.Direction = min(c.Rank, f.Rank), f.Notes, f.Direction
				if c.Keep == nil {
					c.Keep = f.Keep
				}
			}
			continue
		}
		first, had := ValueOf(old, f.Key)
		last, has := ValueOf(new, f.Key)
		if slices.ContainsFunc(d.Changes, isIt) || had && equal(first, f.New) || has && !equal(last, f.New) {
			continue
		}
		if before == nil {
			before, after = knownKeys(old), knownKeys(new)
		}
		switch {
		case !has && !after[f.Key]: // it has since been removed
		case had || before[f.Key] || d.wasRenamed(f.Key):
			d.Changes = append(d.Changes, f.Change)
		case !isClosed(decode(f.New)) && string(f.New) != "0":
			f.Old = nil
			d.NewDefaults = append(d.NewDefaults, f.Change)
		}
	}
	slices.SortStableFunc(d.Changes, byRankAndKey)
	slices.SortStableFunc(d.NewDefaults, byRankAndKey)
	return d
}

func (d Difference) wasRenamed(key string) bool {
	return slices.ContainsFunc(d.Renamed, func(r Rename) bool { return IsUnder(key, r.To) })
}

// netFlips returns one flip for each key that has an important one on the way, from its first old value to its last new one.
func netFlips(history History, releases release.List, from, to release.Release) []Flip {
	var net []Flip
	for _, f := range slices.Backward(history.Flips) {
		if f.FirstStable == nil || f.NoKey || f.Form == fact.FormTemplate || f.Line != version.MainLine && f.Line != to.Line {
			continue
		}
		// Where releases between were not read, the whole span must lie on the way.
		after, _ := releases.Find(f.After)
		first, _ := releases.Find(*f.FirstStable)
		if version.Compare(after.Version, from.Version) < 0 || version.Compare(first.Version, to.Version) > 0 {
			continue
		}
		if i := slices.IndexFunc(net, func(other Flip) bool { return other.subject() == f.subject() }); i >= 0 {
			f.Old, f.Keep, f.NoKeep, f.OldDependsOn, f.Rank = net[i].Old, net[i].Keep, net[i].NoKeep, net[i].OldDependsOn, min(f.Rank, net[i].Rank)
			net[i] = f
		} else {
			net = append(net, f)
		}
	}
	return slices.DeleteFunc(net, func(f Flip) bool { return !f.Important() || equal(f.Old, f.New) })
}
