package flip

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"observe/analysis/release"
	"observe/analysis/version"
	"observe/internal/fact"
)

// Status says whether a release's defaults have been read. The zero Status is that of one that is yet to be.
type Status struct {
	Read bool
	// Obstacle says why it cannot be read for now.
	Obstacle fact.Cause
}

// Timeline places changes among releases, of which only some have been read.
//
// Neither dates nor version numbers order all releases rightly. So a stable is
// compared only with the one before it on its line, by version, and betas go by date.
type Timeline struct {
	Releases release.List
	// Keys are always reported.
	Keys   []string
	Status func(release.Release) Status
	// Compare and Values are asked only about releases that have been read.
	Compare func(from, to release.Release) Difference
	// Values returns the defaults of those Keys that the release has.
	Values func(release.Release) map[string]json.RawMessage
}

// placed is a flip with the releases that may still hold an earlier first version.
type placed struct {
	Flip
	stables, betas release.List
	// since is the earliest time at which it can have been published.
	since time.Time
}

// History returns every change that the releases read so far show.
func (t Timeline) History() History {
	flips, gaps := t.survey()
	history := History{Flips: []Flip{}, Tracks: []Track{}, Gaps: []fact.Gap{}}
	history.StablesRead = len(t.Releases.Where(release.Release.IsStable).Where(t.isRead))
	open := map[string]bool{}
	for _, flip := range flips {
		history.Flips = append(history.Flips, flip.Flip)
		for _, beta := range flip.betas {
			open[beta.Tag] = true
		}
	}
	for _, line := range t.Releases.Lines() {
		history.Gaps = append(history.Gaps, t.unread(t.Releases.Stables(line))...)
		if beta, ahead := NewestBeta(t.Releases, line); ahead {
			open[beta.Tag] = true
		}
	}
	history.Gaps = append(history.Gaps, t.unread(t.Releases.Where(func(r release.Release) bool {
		return open[r.Tag] && !t.Status(r).Obstacle.IsZero()
	}))...)
	seen := map[fact.Gap]bool{}
	for _, gap := range gaps {
		if !seen[gap] {
			seen[gap] = true
			history.Gaps = append(history.Gaps, gap)
		}
	}
	for _, key := range t.Keys {
		track := Track{Key: key, Points: []Reading{}}
		for _, r := range t.Releases.Where(t.isRead) {
			track.Points = append(track.Points, Reading{r.Tag, t.Values(r)[key]})
		}
		history.Tracks = append(history.Tracks, track)
	}
	return history
}

func (t Timeline) isRead(r release.Release) bool { return r.Published() && t.Status(r).Read }

// unread names each run of releases that were not read for one reason.
func (t Timeline) unread(releases release.List) []fact.Gap {
	var gaps []fact.Gap
	for start, end := 0, 0; start < len(releases); start = end {
		status := t.Status(releases[start])
		for end < len(releases) && t.Status(releases[end]) == status {
			end++
		}
		if status.Read {
			continue
		}
		subject := releases[start].Bare()
		if end-start > 1 {
			subject += " to " + releases[end-1].Bare()
		}
		gaps = append(gaps, fact.NewGap(subject, cmp.Or(status.Obstacle, fact.NotReadYet.With())))
	}
	return gaps
}

// survey returns the flips of all lines, newest first, and what could not be compared.
func (t Timeline) survey() (flips []placed, gaps []fact.Gap) {
	var main []placed
	for _, line := range t.Releases.Lines() {
		w := walk{Timeline: t, line: line, stables: t.chain(line), last: map[subject]Flip{}}
		w.betas = t.Releases.Where(func(r release.Release) bool { return r.IsBeta() && r.Line == line })
		w.run()
		if line == version.MainLine {
			main = w.flips
		} else {
			markBackports(w.flips, main)
		}
		flips, gaps = append(flips, w.flips...), append(gaps, w.gaps...)
	}
	slices.SortStableFunc(flips, func(a, b placed) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Key, b.Key))
	})
	return flips, gaps
}

// chain returns a line's stables in order. An extended line starts at the main line's release that it continues.
func (t Timeline) chain(line string) release.List {
	stables := t.Releases.Stables(line)
	if line == version.MainLine {
		return stables
	}
	for _, base := range slices.Backward(t.Releases.Stables(version.MainLine)) {
		if version.Compare(base.Version, stables[0].Version) < 0 && t.Status(base).Obstacle.IsZero() {
			return append(release.List{base}, stables...)
		}
	}
	return stables
}

// betasAhead returns a line's betas that lead to a stable that is yet to come, newest first.
// One from before the last full release is spent, whatever its number says.
func betasAhead(releases release.List, line string) (ahead release.List) {
	latest, _ := releases.LatestStable(line)
	for _, r := range slices.Backward(releases) {
		switch {
		case r.Line != line:
		case r.IsBeta() && version.Compare(r.Version, latest.Version) > 0:
			ahead = append(ahead, r)
		case r.IsStable() && r.Kind != version.KindCorrection && (r.Tag == latest.Tag || latest.Corrects(r.Version)):
			return ahead
		}
	}
	return ahead
}

// NewestBeta returns a line's last beta, if it leads to a stable that is yet to come.
func NewestBeta(releases release.List, line string) (release.Release, bool) {
	if ahead := betasAhead(releases, line); len(ahead) > 0 {
		return ahead[0], true
	}
	return release.Release{}, false
}

// markBackports marks the changes that the main line made too, unless it is known to have made them later.
func markBackports(flips, main []placed) {
	for i, flip := range flips {
		flips[i].Backport = slices.ContainsFunc(main, func(m placed) bool {
			return m.subject() == flip.subject() && bytes.Equal(m.New, flip.New) && !m.since.After(flip.At)
		})
	}
}
