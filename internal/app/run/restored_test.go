package run

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"observe/fixtures/fakegithub"
	"observe/internal/store"
)

func TestARestoreTellsTheAdvisoriesThatTheNoteLacks(t *testing.T) {
	// The day after an advisory of the sample that is rated high.
	day := time.Date(2026, 9, 3, 9, 0, 0, 0, time.UTC)
	for name, faults := range map[string][]fakegithub.Fault{
		"the note has it":     nil,
		"it was out of reach": {{Path: "security-advisories", Status: http.StatusNotFound}},
	} {
		t.Run(name, func(t *testing.T) {
			o := newObservatory(t, "")
			o.run(before)
			backedUp, err := store.Get(store.At(o.config.StoreDir()), (*store.Tx).Memory)
			must(t, err)
			o.hub.Fail(faults...)
			told := 0
			runAt := func(now time.Time) {
				if o.run(now); strings.Contains(o.printed.String(), "SAMPLE-2") {
					told++
				}
			}
			runAt(day)
			o.expect(2, true)

			o.hub.Fail()
			must(t, store.At(o.config.StoreDir()).Update(func(tx *store.Tx) error {
				must(t, tx.SetMemory(backedUp))
				return MarkRestored(o.config, tx)
			}))
			runAt(day.Add(time.Hour))
			runAt(day.Add(2 * time.Hour))
			if told != 1 {
				t.Errorf("%d digests told of it; the note has:\n%s", told, o.note())
			}
		})
	}
}
