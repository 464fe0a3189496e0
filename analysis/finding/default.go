package finding

import (
	"bytes"
	"cmp"
	"slices"

	"observe/analysis/flip"
	"observe/analysis/preflight"
	"observe/analysis/release"
	"observe/analysis/snapshot"
	"observe/analysis/version"
)

// Default is the detail of a changed or a new default.
type Default struct {
	flip.Change
	// FirstBeta and FirstStable are the versions in which it came. Each is empty unless it is known exactly.
	FirstBeta   string `json:"first_beta,omitempty"`
	FirstStable string `json:"first_stable,omitempty"`
	// Reversal is set when it undoes an earlier change.
	Reversal bool `json:"reversal,omitempty"`
}

func changedDefaults(u Upgrade) []Finding { return u.defaults(KindDefault, u.Difference.Changes) }

func newDefaults(u Upgrade) []Finding { return u.defaults(KindNewDefault, u.Difference.NewDefaults) }

func (u Upgrade) defaults(kind Kind, changes []flip.Change) []Finding {
	var found []Finding
	_, to := u.facts()
	moved := movedValues(u.Project.Install, to.Settings)
	for _, change := range changes {
		f := u.ofChange(kind, change, moved)
		f.Pin = u.checkedPin(f, moved)
		i := slices.IndexFunc(u.History.Flips, func(placed flip.Flip) bool {
			return placed.Key == change.Key && placed.Line == cmp.Or(u.From.Line, version.MainLine) && placed.FirstStable != nil && bytes.Equal(placed.New, change.New)
		})
		if i >= 0 {
			f.Default.place(u.Project, u.History.Flips[i])
		}
		if f.Default.FirstStable == u.To.Name {
			f.Default.FirstStable = "" // it goes without saying
		}
		found = append(found, f)
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Rank, b.Rank) })
	return found
}

// OfFlip returns what one change in a project's history means for the user.
func OfFlip(p *snapshot.Project, placed flip.Flip) Finding {
	f := Upgrade{Project: p}.ofChange(KindDefault, placed.Change, nil)
	f.Default.place(p, placed)
	f.Accepted = isAccepted(p, release.Release{}, f)
	return f
}

// ofChange takes the result of movedValues, where there is a target.
func (u Upgrade) ofChange(kind Kind, change flip.Change, moved []string) Finding {
	p := u.Project
	key := usersKey(p, change.Key)
	f := Finding{
		Kind: kind, Key: key, MaskedKey: key, Effect: Changes, Rank: change.Rank, Help: change.Help, Evidence: change.Evidence,
		SetByUser: isKeptAway(p, change, u.Difference.Renamed) || slices.Contains(moved, key),
		Pin:       pinOf(p, key, change), Default: &Default{Change: change},
	}
	// A key that has moved to a plugin of the user's choice has that plugin's name in it.
	if _, to := u.facts(); key != change.Key && !preflight.Declares(to.Settings, key) {
		f.MaskedKey, f.Pin = maskedWhereOther(key, change.Key), Pin{Obstacle: ForeignPlugin}
	}
	f.AffectsMe = !f.SetByUser && mayUse(p, key, change.Needs) && !hasSetStandIn(p, change, u.Difference.Renamed)
	if runsOwnModel(p, change) {
		f.AffectsMe = f.AffectsMe && definesModel(p, change.New)
	}
	if change.ImportantIfSet != "" && HasSet(p, change.ImportantIfSet) && !isSwitchedOff(p, change.ImportantIfSet) {
		f.Rank = 2
	}
	return f
}

func (d *Default) place(p *snapshot.Project, placed flip.Flip) {
	// A long jump has more notes to search, and fewer chances of having them all. Every list gives the history's answer.
	d.Reversal, d.Notes = placed.Reversal, placed.Notes
	if placed.FirstBeta != nil && placed.Exact {
		d.FirstBeta = p.Release(*placed.FirstBeta).Name
	}
	if placed.FirstStable != nil && placed.StableExact {
		d.FirstStable = p.Release(*placed.FirstStable).Name
	}
}
