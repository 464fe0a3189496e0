package store

import (
	"slices"

	"observe/internal/fact"
)

// keptRuns is how many records of runs are kept.
const keptRuns = 50

// Entries returns every entry of the ledger, oldest first.
func (tx *Tx) Entries() ([]fact.Entry, error) {
	entries, err := list[fact.Entry](tx, "entry/")
	slices.SortStableFunc(entries, func(a, b fact.Entry) int { return a.At.Compare(b.At) })
	return entries, err
}

// SetEntry adds an entry to the ledger, or replaces the one with its ID.
func (tx *Tx) SetEntry(entry fact.Entry) error { return tx.put("entry/"+entry.ID, entry) }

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
