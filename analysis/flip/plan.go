package flip

import (
	"slices"

	"observe/analysis/release"
	"observe/analysis/version"
)

// NextForKeys returns the release that best narrows down the flips of the keys that are
// always reported, or false when they are placed. For a key with no flip yet, it searches the past for one.
func (t Timeline) NextForKeys() (release.Release, bool) {
	flips, _ := t.survey()
	if next, found := t.narrow(flips, func(f placed) bool { return slices.Contains(t.Keys, f.Key) }); found {
		return next, true
	}
	for _, key := range t.Keys {
		if slices.ContainsFunc(flips, func(f placed) bool { return f.Key == key && f.Line == version.MainLine }) {
			continue
		}
		if next, found := t.middle(t.beforeFirstValue(key)); found {
			return next, true
		}
	}
	return release.Release{}, false
}

// Next returns the release that is most worth reading, or false when none is left. It bisects
// for the first versions of the flips of rank 1 and 2, then fills in the stable releases, and
// then bisects for the first betas of the flips of rank 3; each time, the newest come first.
func (t Timeline) Next() (release.Release, bool) {
	flips, _ := t.survey()
	if next, found := t.narrow(flips, placed.Important); found {
		return next, true
	}
	for _, r := range slices.Backward(t.Releases) {
		if r.IsStable() && t.isPending(r) {
			return r, true
		}
	}
	return t.narrow(flips, func(f placed) bool { return f.Rank == 3 })
}

func (t Timeline) isPending(r release.Release) bool { return t.Status(r) == Status{} }

func (t Timeline) narrow(flips []placed, wanted func(placed) bool) (release.Release, bool) {
	for _, flip := range flips {
		if !wanted(flip) {
			continue
		}
		for _, span := range []release.List{flip.stables, flip.betas} {
			if next, found := t.middle(span); found {
				return next, true
			}
		}
	}
	return release.Release{}, false
}

// beforeFirstValue returns the stables between the last that is known to lack a key and the first that has it.
func (t Timeline) beforeFirstValue(key string) release.List {
	stables, start := t.Releases.Stables(version.MainLine), 0
	for i, r := range stables {
		if !t.isRead(r) {
			continue
		}
		if t.Values(r)[key] != nil {
			return stables[start:i]
		}
		start = i + 1
	}
	return nil
}

func (t Timeline) middle(span release.List) (release.Release, bool) {
	if span = span.Where(t.isPending); len(span) > 0 {
		return span[len(span)/2], true
	}
	return release.Release{}, false
}
