package watchdog

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"observe/internal/config"
	"observe/internal/fact"
	"observe/internal/store"
)

// state is what is remembered of one gateway. It is stored only when it changes,
// in one transaction with its incident and its message.
type state struct {
	Condition Condition `json:"condition"`
	// Since is when the condition began.
	Since time.Time `json:"since"`
	// Warned is set once the user knows that this condition is starting without end, or unknown.
	Warned  bool   `json:"warned,omitempty"`
	Version string `json:"version,omitempty"`
	// Outage is the incident that is still open, and Told whether the user knows of it.
	Outage *fact.Incident `json:"outage,omitempty"`
	Told   bool           `json:"told,omitempty"`
	// Restarts are those of the last hour, and RetryAt the earliest time for the next.
	Restarts []time.Time `json:"restarts,omitempty"`
	RetryAt  time.Time   `json:"retry_at,omitzero"`
}

func stateKey(name string) string { return "watchdog/" + name }

// pausesKey holds the end of each watchdog's pause, by name.
const pausesKey = "watchdog_pauses"

func pauses(tx *store.Tx) (map[string]time.Time, error) {
	ends := map[string]time.Time{}
	return ends, tx.State(pausesKey, &ends)
}

// dir holds each watchdog's lock, whose time is that of its last check, and the output of its restarts.
func dir(cfg *config.Config) string { return filepath.Join(cfg.DataDir, "watchdog") }

func lockPath(cfg *config.Config, name string) string { return filepath.Join(dir(cfg), name+".lock") }

// Pause keeps watchdogs from checking and restarting until a time. A time that has passed resumes them.
func Pause(st *store.Store, watchdogs []config.Watchdog, now, until time.Time) error {
	return st.Update(func(tx *store.Tx) error {
		ends, err := pauses(tx)
		if err != nil {
			return err
		}
		for _, w := range watchdogs {
			ends[w.Name] = until
		}
		maps.DeleteFunc(ends, func(_ string, end time.Time) bool { return !end.After(now) })
		return tx.SetState(pausesKey, ends)
	})
}

// Summary is what the last check of a gateway found. A time that does not apply is nil.
type Summary struct {
	Name string `json:"name"`
	// Condition is Unknown before the first check.
	Condition   Condition  `json:"condition"`
	CheckedAt   *time.Time `json:"checked_at"`
	DownSince   *time.Time `json:"down_since"`
	PausedUntil *time.Time `json:"paused_until"`
}

// Summaries returns one Summary for each configured watchdog. It probes nothing.
func Summaries(cfg *config.Config, tx *store.Tx, now time.Time) ([]Summary, error) {
	ends, err := pauses(tx)
	if err != nil {
		return nil, err
	}
	summaries := []Summary{}
	for _, w := range cfg.Watchdogs {
		s := state{Condition: Unknown}
		if err := tx.State(stateKey(w.Name), &s); err != nil {
			return nil, err
		}
		summary := Summary{Name: w.Name, Condition: s.Condition}
		if info, err := os.Stat(lockPath(cfg, w.Name)); err == nil {
			summary.CheckedAt = new(info.ModTime().Truncate(time.Second).In(cfg.Zone))
		}
		if s.Outage != nil {
			summary.DownSince = new(s.Outage.DownAt.In(cfg.Zone))
		}
		if ends[w.Name].After(now) {
			summary.PausedUntil = new(ends[w.Name].In(cfg.Zone))
		}
		summaries = append(summaries, summary)
	}
	return summaries, nil
}
