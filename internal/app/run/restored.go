package run

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"time"

	"observe/analysis/news"
	"observe/internal/config"
	"observe/internal/fact"
	"observe/internal/store"
	"observe/notes/orgfile"
)

// toldState holds the newest entry that the note had, and the store did not, when a backup was restored.
const toldState = "told"

// told is when an entry was made, and its number, as its id has them.
type told struct {
	At     time.Time `json:"at"`
	Number int       `json:"number"`
}

// MarkRestored notes how far the note has got beyond a restored store, so that the next run does not tell that news again.
func MarkRestored(cfg *config.Config, tx *store.Tx) error {
	memory, err := tx.Memory()
	if err != nil {
		return err
	}
	entries, err := tx.Headlines()
	if err != nil {
		return err
	}
	newest := told{Number: memory.Entries}
	for _, id := range news.RunIDs(noteWithPending(cfg, entries), cfg.Zone) {
		ours := id.StoreID == memory.StoreID || id.StoreID == storeID(cfg)
		if ours && id.Number > memory.Entries && id.At.After(newest.At) && id.At.Before(time.Now().Add(MostAhead)) {
			newest = told{id.At, id.Number}
		}
	}
	// The store that the backup came from may still be in use.
	memory.StoreID = ""
	return errors.Join(tx.SetState(toldState, newest), tx.SetMemory(memory))
}

// noteWithPending returns the note's text, followed by the entries that wait to be written to it.
func noteWithPending(cfg *config.Config, entries []fact.Entry) []byte {
	// A note that is not here yet has told nothing.
	path, _ := orgfile.Note{Path: cfg.Note.Path}.Locate()
	note, _ := os.ReadFile(path)
	for _, entry := range entries {
		note = append(note, "\n"+entry.Org...)
	}
	return note
}

// recall returns the memory as the note's newest entry left it, by judging that moment again in silence.
func (r *run) recall(ctx context.Context, restored ledger) (news.Memory, error) {
	memory, newest := restored.memory, restored.told
	if !newest.At.After(memory.Last.At) || newest.At.After(r.Now) {
		return memory, nil
	}
	before := memory
	before.Entries = newest.Number - 1
	if err := r.collectDefaults(ctx, before, newest.At); err != nil {
		return memory, err
	}
	found, err := r.judge(before, newest.At)
	if err != nil || !found.judgement.News {
		return memory, err
	}
	// An advisory that was published by then may not have been collected, and must not go untold.
	note := noteWithPending(r.Config, restored.entries)
	for name, project := range found.memory.Projects {
		maps.DeleteFunc(project.Heard.Advisories, func(id string, _ bool) bool {
			_, toldBefore := memory.Projects[name].Heard.Advisories[id]
			return !toldBefore && !bytes.Contains(note, []byte(id))
		})
	}
	return found.memory, nil
}
