package store

import (
	"cmp"
	"encoding/json"
	"slices"

	"observe/internal/fact"
)

// keptRuns is how many records of runs are kept.
const keptRuns = 50

// texts is the bulk of an entry. It is stored apart, so that a run need not read years of it.
type texts struct {
	HistoryLine string          `json:"history_line"`
	Org         string          `json:"org"`
	Judgement   json.RawMessage `json:"judgement"`
}

// Entries returns every entry of the ledger, oldest first.
func (tx *Tx) Entries() ([]fact.Entry, error) { return tx.entries(true) }

// Headlines is Entries, but only a pending entry comes with its texts and its judgement.
func (tx *Tx) Headlines() ([]fact.Entry, error) { return tx.entries(false) }

func (tx *Tx) entries(whole bool) ([]fact.Entry, error) {
	entries, err := list[fact.Entry](tx, "entry/")
	for i := range entries {
		if entry := &entries[i]; whole || entry.Pending {
			var t texts
			err = cmp.Or(err, tx.get("texts/"+entry.ID, &t))
			entry.HistoryLine, entry.Org, entry.Judgement = t.HistoryLine, t.Org, t.Judgement
		}
	}
	slices.SortStableFunc(entries, func(a, b fact.Entry) int { return a.At.Compare(b.At) })
	return entries, err
}

// SetEntry adds an entry to the ledger, or replaces the one with its ID.
func (tx *Tx) SetEntry(entry fact.Entry) error {
	return cmp.Or(
		tx.put("entry/"+entry.ID, fact.Entry{ID: entry.ID, At: entry.At, Headline: entry.Headline, Pending: entry.Pending}),
		tx.put("texts/"+entry.ID, texts{entry.HistoryLine, entry.Org, entry.Judgement}),
	)
}

// Runs returns the records of the last runs, oldest first.
func (tx *Tx) Runs() ([]fact.Run, error) {
	var runs []fact.Run
	err := tx.State("runs", &runs)
	return runs, err
}

// AddRun records a run, and forgets the oldest.
func (tx *Tx) AddRun(run fact.Run) error {
	runs, err := tx.Runs()
	if err != nil {
		return err
	}
	runs = append(runs, run)
	return tx.SetState("runs", runs[max(0, len(runs)-keptRuns):])
}

// Incidents returns the outages that the watchdog saw, oldest first.
func (tx *Tx) Incidents() ([]fact.Incident, error) {
	var incidents []fact.Incident
	err := tx.State("incidents", &incidents)
	return incidents, err
}

// SetIncident adds an outage, or replaces the one of that gateway with the same start.
func (tx *Tx) SetIncident(incident fact.Incident) error {
	incidents, err := tx.Incidents()
	if err != nil {
		return err
	}
	incidents = slices.DeleteFunc(incidents, func(i fact.Incident) bool {
		return i.Gateway == incident.Gateway && i.DownAt.Equal(incident.DownAt)
	})
	incidents = append(incidents, incident)
	slices.SortStableFunc(incidents, func(a, b fact.Incident) int { return a.DownAt.Compare(b.DownAt) })
	return tx.SetState("incidents", incidents)
}
