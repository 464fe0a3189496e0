package collect

import (
	"cmp"
	"context"
	"maps"

	"observe/internal/fact"
	"observe/internal/store"
)

const (
	// bytesPerWrite keeps a transaction well inside the store's limit.
	bytesPerWrite = 2 << 20
	// bytesPerFact is a generous size for one stored release, tag or day.
	bytesPerFact = 100
)

// ours are the sources that this package records. Others share a project's record.
var ours = []fact.Source{fact.SourceReleases, fact.SourceTags, fact.SourceCommits, fact.SourceStars, fact.SourceStarHistory}

func memoryState(name string) string { return "collect/" + name }

func (r *run) load(tx *store.Tx) (err error) {
	for _, configured := range r.Config.Projects {
		p := &project{run: r, Project: configured, seenAt: r.Now, notes: map[string]string{}}
		if p.facts, err = tx.Project(p.Name); err != nil {
			return err
		}
		if p.coverage, err = tx.Coverage(p.Name); err != nil {
			return err
		}
		if err := tx.State(memoryState(p.Name), &p.memory); err != nil {
			return err
		}
		r.projects = append(r.projects, p)
	}
	r.access, err = LastAccess(tx)
	return err
}

// save stores all but the commits, in one transaction where it fits. Notes go
// before the project that vouches for them, so a kill in between loses nothing.
func (r *run) save(ctx context.Context) error {
	batch := batch{store: r.Store}
	access := r.presentAccess()
	batch.add(0, func(tx *store.Tx) error { return tx.SetState(accessState, access) })
	for _, p := range r.projects {
		p.addNotesTo(&batch)
		size := bytesPerFact * (len(p.facts.Releases) + len(p.facts.Tags) + len(p.facts.StarDays))
		batch.add(size, func(tx *store.Tx) error { return p.save(tx, ctx.Err() != nil) })
	}
	return batch.flush()
}

func (p *project) addNotesTo(batch *batch) {
	for tag, notes := range p.notes {
		batch.add(len(notes)+bytesPerFact, func(tx *store.Tx) error { return tx.SetNotes(p.Name, tag, notes) })
	}
}

// spillNotes keeps a long list of releases from filling memory. What it cannot store is left for save to report.
func (p *project) spillNotes() {
	batch := batch{store: p.Store}
	if p.addNotesTo(&batch); batch.flushes > 0 && batch.flush() == nil {
		clear(p.notes)
	}
}

// save leaves the failures of an interrupted run out: they say nothing about their sources.
func (p *project) save(tx *store.Tx, interrupted bool) error {
	stored, err := tx.Project(p.Name)
	if err != nil {
		return err
	}
	facts := p.facts
	facts.Packages, facts.Sources = stored.Packages, map[fact.Source]fact.State{}
	maps.Copy(facts.Sources, stored.Sources)
	for _, source := range ours {
		if state, asked := p.facts.Sources[source]; asked && (!interrupted || !state.Stale()) {
			facts.Sources[source] = state
		}
	}
	err = cmp.Or(tx.SetProject(p.Name, facts), tx.SetState(memoryState(p.Name), p.memory))
	if p.snapshot != nil {
		err = cmp.Or(err, tx.AddSnapshot(p.Name, *p.snapshot))
	}
	if p.historySettled {
		err = cmp.Or(err, tx.SetCoverage(p.Name, p.coverage))
	}
	return err
}

// batch joins writes into few transactions, as each opens the store. It stops at the first error.
type batch struct {
	store   *store.Store
	writes  []func(*store.Tx) error
	size    int
	flushes int
	err     error
}

func (b *batch) add(size int, write func(*store.Tx) error) {
	if b.size > 0 && b.size+size > bytesPerWrite {
		b.err = b.flush()
	}
	b.writes, b.size = append(b.writes, write), b.size+size
}

func (b *batch) flush() error {
	writes := b.writes
	b.writes, b.size = nil, 0
	b.flushes++
	if b.err != nil {
		return b.err
	}
	return b.store.Update(func(tx *store.Tx) error {
		for _, write := range writes {
			if err := write(tx); err != nil {
				return err
			}
		}
		return nil
	})
}
