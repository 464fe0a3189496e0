// Package run is the whole path: collect, load, judge, write, deliver. It also
// makes the entries that the user asks for.
package run

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"observe/analysis/news"
	"observe/analysis/snapshot"
	"observe/internal/app/collect"
	"observe/internal/app/defaults"
	"observe/internal/app/load"
	"observe/internal/config"
	"observe/internal/fact"
	"observe/internal/operate/outbox"
	"observe/internal/progress"
	"observe/internal/store"
)

// Version is the version of observe.
const Version = "0.2.0"

// Job is one run.
type Job struct {
	Config *config.Config
	// Now is the clock for all that is stored or judged.
	Now time.Time
	// Registry is nil for the user's npm.
	Registry defaults.Registry
	// Stdout takes the digest when no gateway is configured.
	Stdout   io.Writer
	Progress *progress.Line
	// Sample labels every output as invented.
	Sample bool
}

// Result is what a run found and made.
type Result struct {
	// Entry is nil when there was no news, and Digest when it was not for the phone.
	Entry  *fact.Entry
	Digest *fact.Digest
	Stale  []Stale
	// Remarks are hitches that lose nothing and fail nothing, such as a note that waits for Emacs.
	Remarks []error
}

// Do is `observe run`. An output that fails does not stop the others, and is
// made up for by the next run, as is whatever a kill cuts short.
func Do(ctx context.Context, job Job) (result Result, err error) {
	err = Locked(job.Config.DataDir, func() error {
		if err := claim(job.Config); err != nil {
			return err
		}
		started := time.Now()
		r := &run{Job: job, store: store.At(job.Config.StoreDir()), clonesDir: job.Config.ClonesDir()}
		if !job.Sample {
			r.ahead = &ahead{}
		}
		err := r.store.KeepOpen(func() error {
			err := r.do(ctx)
			return cmp.Or(err, r.log(time.Since(started), err))
		})
		result = r.Result
		return err
	})
	return result, err
}

// run is a Job under way.
type run struct {
	Job
	Result
	store     *store.Store
	clonesDir string
	// present is false for a run in the past of its store.
	present bool
	// quietMemory is that of a run with no news. A kill may lose it, so it waits for the run's last write.
	quietMemory *news.Memory
	// ahead is nil for a run that sends no digest ahead of its entry.
	ahead *ahead
}

func (r *run) do(ctx context.Context) (err error) {
	if r.present, err = IsPresent(r.store, r.Now); err != nil {
		return err
	}
	found, err := r.observe(ctx)
	if err != nil {
		return err
	}
	if r.ahead != nil {
		if err := r.followAhead(&found); err != nil {
			return err
		}
	}
	if err := r.record(found); err != nil {
		return err
	}
	r.Progress.Done()
	// The digest goes first, so that no slow agent or locked note can hold it up.
	delivered := r.deliver(ctx)
	r.comment(ctx)
	return errors.Join(
		answered(found.snapshot),
		delivered,
		r.writeNote(ctx, found.entries),
		r.writePage(ctx, found),
	)
}

// deliver does not try a gateway a second time with the digest that went ahead.
func (r *run) deliver(ctx context.Context) error {
	if r.ahead != nil && r.Digest == nil {
		if r.Digest = r.ahead.digest; r.ahead.sent {
			return r.ahead.sendErr
		}
	}
	return outbox.Deliver(ctx, r.Config, r.store, r.Now, r.Stdout)
}

// judged is what a run knows once it has judged.
type judged struct {
	snapshot  snapshot.Snapshot
	judgement news.Judgement
	memory    news.Memory
	// entries is the ledger's headlines, oldest first, without the run's own entry.
	entries []fact.Entry
}

// observe collects, loads and judges. It stores facts and, but for a first run's digest, nothing that the user would see.
func (r *run) observe(ctx context.Context) (judged, error) {
	collection := collect.Job{Config: r.Config, Store: r.store, Now: r.Now, ClonesDir: r.clonesDir, Progress: r.Progress}
	if err := collect.FollowRenames(ctx, collection); err != nil {
		return judged{}, err
	}
	if err := r.mendFuture(); err != nil {
		return judged{}, err
	}
	before, err := store.Get(r.store, readLedger)
	if err != nil {
		return judged{}, err
	}
	if !r.Sample {
		before.memory.StoreID = cmp.Or(before.memory.StoreID, storeID(r.Config))
	}
	if r.ahead != nil && before.memory.Entries == 0 && before.told.At.IsZero() {
		err = r.collectFirst(ctx, collection, before.memory)
	} else {
		r.ahead, err = nil, collect.Run(ctx, collection)
	}
	if err != nil {
		return judged{}, err
	}
	memory, err := r.recall(ctx, before)
	if err != nil {
		return judged{}, err
	}
	if err := r.collectDefaults(ctx, memory, r.Now); err != nil {
		return judged{}, err
	}
	found, err := r.judge(memory, r.Now)
	found.entries, r.Stale = before.entries, staleSources(found.snapshot)
	return found, err
}

// ledger is what earlier runs have said.
type ledger struct {
	entries []fact.Entry
	memory  news.Memory
	told    told
}

func readLedger(tx *store.Tx) (l ledger, err error) {
	if l.entries, err = tx.Headlines(); err != nil {
		return l, err
	}
	l.memory, err = tx.Memory()
	return l, errors.Join(err, tx.State(toldState, &l.told))
}

// collectDefaults reads the releases that a judgement at that time needs, and then history.
func (r *run) collectDefaults(ctx context.Context, memory news.Memory, at time.Time) error {
	listed, err := load.Snapshot(r.Config, r.store, at, load.Scope{Installs: true})
	if err != nil {
		return err
	}
	return defaults.Collect(ctx, r.defaultsJob(memory, at), listed.Projects)
}

func (r *run) defaultsJob(memory news.Memory, at time.Time) defaults.Job {
	return defaults.Job{Config: r.Config, Store: r.store, Now: at, Progress: r.Progress, Registry: r.Registry, Memory: memory}
}

// judge loads the snapshot of that time, and sets it beside the memory.
func (r *run) judge(memory news.Memory, at time.Time) (judged, error) {
	return r.judgeBy(load.Everything, news.Rules{ReviewEvery: r.Config.Note.ReviewEvery.Duration}, memory, at)
}

func (r *run) judgeBy(scope load.Scope, rules news.Rules, memory news.Memory, at time.Time) (found judged, err error) {
	scope.Memory, scope.SaveCache = &memory, true
	if found.snapshot, err = load.Snapshot(r.Config, r.store, at, scope); err != nil {
		return found, err
	}
	found.judgement, found.memory = news.Judge(found.snapshot, memory, rules)
	return found, nil
}
