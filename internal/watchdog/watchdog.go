// Package watchdog checks that gateways are running, restarts those that the config
// asks it to, and tells the user once. It also warns of old backups and expiring secrets.
package watchdog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/kballard/go-shellquote"

	"observe/internal/config"
	"observe/internal/progress"
	"observe/internal/store"
)

// Watch runs checks. It needs no lock of `observe run`.
type Watch struct {
	Config *config.Config
	Store  *store.Store
	// Shift is added to the clock for all that is stored or told. Probes and waits use the real one.
	Shift time.Duration
	// Stdout takes the messages when there is no gateway.
	Stdout   io.Writer
	Progress *progress.Line
}

func (w *Watch) now() time.Time {
	return time.Now().Add(w.Shift).Truncate(time.Second).In(w.Config.Zone)
}

// Check looks after gateways, side by side, and then after backups and secrets.
// A gateway that stays down is no error, since the user has been told.
func (w *Watch) Check(ctx context.Context, watchdogs []config.Watchdog) error {
	failures := make([]error, len(watchdogs))
	var checks sync.WaitGroup
	for i, watchdog := range watchdogs {
		checks.Go(func() {
			g := &guard{Watch: w, w: located(w.Config, watchdog)}
			if failures[i] = g.checkAlone(ctx); g.spoke {
				failures[i] = errors.Join(failures[i], w.deliver(ctx, true))
			}
		})
	}
	checks.Wait()
	w.Progress.Done()
	spoke, err := w.remind()
	return errors.Join(errors.Join(failures...), err, w.deliver(ctx, spoke))
}

// checkAlone checks a gateway, unless it is paused or another watchdog is already seeing to it.
func (g *guard) checkAlone(ctx context.Context) (err error) {
	if paused, err := g.paused(g.w); paused || err != nil {
		return err
	}
	if err := os.MkdirAll(dir(g.Config), 0o700); err != nil {
		return fmt.Errorf("create the watchdog's folder: %w", err)
	}
	lock := flock.New(lockPath(g.Config, g.w.Name))
	if held, err := lock.TryLock(); !held {
		return err
	}
	defer func() { err = errors.Join(err, os.Chtimes(lock.Path(), g.now(), g.now()), lock.Unlock()) }()
	if err := g.load(); err != nil {
		return err
	}
	return g.check(ctx)
}

func (g *guard) load() error {
	return g.Store.View(func(tx *store.Tx) error { return tx.State(stateKey(g.w.Name), &g.state) })
}

func (w *Watch) paused(watchdog config.Watchdog) (bool, error) {
	ends, err := store.Get(w.Store, pauses)
	return ends[watchdog.Name].After(w.now()), err
}

// Rehearse probes each gateway once, and returns what Check would do, a line each. It changes nothing.
func (w *Watch) Rehearse(ctx context.Context, watchdogs []config.Watchdog) ([]string, error) {
	var lines []string
	for _, watchdog := range watchdogs {
		g := &guard{Watch: w, w: located(w.Config, watchdog)}
		paused, err := w.paused(watchdog)
		if err := errors.Join(err, g.load()); err != nil {
			return nil, err
		}
		e := probe(ctx, g.w)
		finding, intent := string(g.conditionOf(e)), g.intent(e)
		if g.conditionOf(e).down() || e.problem != nil {
			finding += " (" + e.cause() + ")"
		}
		if paused {
			intent = "do nothing, as it is paused"
		}
		lines = append(lines, fmt.Sprintf("%s is %s: would %s.", watchdog.Name, finding, intent))
	}
	due, err := store.Get(w.Store, w.dueReminders)
	for _, r := range due {
		lines = append(lines, "Would warn, unless it has already: "+r.text+".")
	}
	return lines, err
}

func (g *guard) intent(e *evidence) string {
	if g.conditionOf(e) == Healthy && g.Outage != nil {
		return "say that it is back"
	} else if !g.conditionOf(e).down() {
		return "leave it alone"
	}
	return map[obstacle]string{
		noObstacle: fmt.Sprintf("wait %s, and then restart it with `%s`", g.w.Grace, shellquote.Join(g.w.Restart...)),
		noRestart:  "only say so, as the config gives no restart",
		ownHost:    "not restart it, as it is running this check",
		capped:     fmt.Sprintf("not restart it, as it has had %d restarts in an hour", len(g.Restarts)),
		backingOff: "not restart it before " + g.stamp(g.RetryAt),
	}[g.obstacle(e)]
}
