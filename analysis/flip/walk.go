package flip

import (
	"bytes"
	"slices"

	"observe/analysis/release"
	"observe/analysis/version"
	"observe/internal/fact"
)

// walk finds the flips of one line, oldest first.
type walk struct {
	Timeline
	line           string
	stables, betas release.List
	// last is the latest flip of each subject.
	last  map[subject]Flip
	flips []placed
	gaps  []fact.Gap
}

// subject is what flips: a key, or one plugin's own default for it.
type subject struct{ key, onlyWith string }

func (c Change) subject() subject { return subject{c.Key, c.OnlyWith} }

func (w *walk) run() {
	var read []int
	for i, r := range w.stables {
		if w.isRead(r) {
			read = append(read, i)
		}
	}
	for n := 1; n < len(read); n++ {
		w.step(read[:n], read[n])
	}
	if last := len(w.stables) - 1; len(read) > 0 && read[len(read)-1] == last {
		w.coming(w.stables[last])
	}
}

// maxBlind is how many releases in a row are stepped over when the reader finds little in them.
const maxBlind = 3

// step finds the flips of the stable at one index. earlier are the indexes of the read ones before it.
func (w *walk) step(earlier []int, to int) {
	var difference Difference
	from := earlier[len(earlier)-1]
	for _, i := range slices.Backward(earlier[max(0, len(earlier)-1-maxBlind):]) {
		if difference = w.Compare(w.stables[i], w.stables[to]); !difference.Blind {
			from = i
			break
		}
	}
	if difference.Blind {
		w.gaps = append(w.gaps, blind(w.stables[to]))
		difference = Difference{}
	}
	w.gaps = append(w.gaps, difference.Gaps...)
	w.addStable(difference.Changes, from, to)
	w.bridgePlugins(difference, earlier, to)
	for _, key := range w.Keys {
		if !slices.ContainsFunc(difference.Changes, func(c Change) bool { return c.Key == key }) {
			w.bridge(key, earlier, to)
		}
	}
}

func blind(r release.Release) fact.Gap {
	return fact.NewGap(r.Bare(), fact.FewCompared)
}

// bridge follows a key that is always reported across the releases that lack it.
func (w *walk) bridge(key string, earlier []int, to int) {
	value := w.Values(w.stables[to])[key]
	if value == nil {
		return
	}
	for _, from := range slices.Backward(earlier) {
		old := w.Values(w.stables[from])[key]
		if old == nil {
			continue
		}
		if !bytes.Equal(old, value) {
			changes := slices.Clone(w.Compare(w.stables[from], w.stables[to]).Changes)
			w.addStable(slices.DeleteFunc(changes, func(c Change) bool { return c.Key != key }), from, to)
		}
		return
	}
}

func (w *walk) addStable(changes []Change, from, to int) {
	if len(changes) == 0 {
		return
	}
	after, first, skipped := w.stables[from], w.stables[to], w.stables[from+1:to]
	betas := w.betas.Where(func(r release.Release) bool {
		return version.Compare(r.Version, after.Version) > 0 && r.PublishedAt.Before(first.PublishedAt)
	})
	for _, change := range changes {
		flip := w.place(change, after, betas)
		flip.FirstStable, flip.At, flip.stables = new(first.Bare()), first.PublishedAt, skipped
		flip.StableExact = len(skipped) == 0
		flip.Exact = flip.Exact && flip.StableExact
		if next := w.stables[from+1]; flip.since.IsZero() || next.PublishedAt.Before(flip.since) {
			flip.since = next.PublishedAt
		}
		w.add(flip)
	}
}

// coming finds the flips that are only in a beta. What a later beta took back is not among them.
func (w *walk) coming(latest release.Release) {
	// While the newest is unread, the one before stands in for it.
	read := betasAhead(w.Releases, w.line).Where(w.isRead)
	if len(read) == 0 {
		return
	}
	newest := read[0]
	difference := w.Compare(latest, newest)
	if difference.Blind {
		w.gaps = append(w.gaps, blind(newest))
		return
	}
	w.gaps = append(w.gaps, difference.Gaps...)
	betas := w.betas.Where(func(r release.Release) bool {
		return version.Compare(r.Version, latest.Version) > 0 && !r.PublishedAt.After(newest.PublishedAt)
	})
	for _, change := range difference.Changes {
		if flip := w.place(change, latest, betas); flip.FirstBeta != nil {
			flip.StableExact = true
			w.add(flip)
		}
	}
}

// place finds a change's first beta: the start of the last unbroken run of betas that have it.
func (w *walk) place(change Change, after release.Release, betas release.List) placed {
	flip := placed{Flip: Flip{Change: change, Line: w.line, After: after.Bare()}}
	previous, flippedBefore := w.last[change.subject()]
	flip.Reversal = flippedBefore && bytes.Equal(previous.Old, change.New)
	start, end := len(betas), len(betas)
	// A beta from before the key's previous flip has this value by coincidence, if at all.
	for ; start > 0 && betas[start-1].PublishedAt.After(previous.At); start-- {
		beta := betas[start-1]
		if !w.isRead(beta) {
			continue
		}
		has := slices.ContainsFunc(w.Compare(after, beta).Changes, func(c Change) bool {
			return c.subject() == change.subject() && bytes.Equal(c.New, change.New)
		})
		if !has {
			break
		}
		end, flip.FirstBeta, flip.At = start-1, new(beta.Bare()), beta.PublishedAt
	}
	flip.betas, flip.Exact = betas[start:end], start == end
	if start < len(betas) {
		flip.since = betas[start].PublishedAt
	}
	return flip
}

func (w *walk) add(flip placed) {
	w.last[flip.subject()] = flip.Flip
	w.flips = append(w.flips, flip)
}
