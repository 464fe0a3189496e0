package store

import (
	"path/filepath"
	"strconv"
	"testing"
)

func TestTheManifestStaysShortAndLosesNothing(t *testing.T) {
	const updates = mostDeadTables + 3*maxFlushes
	s := scratchStore(t)
	for i := range updates {
		mustUpdate(t, s, func(tx *Tx) error { return tx.SetState(strconv.Itoa(i), i) })
	}
	if manifest, err := s.readManifest(filepath.Join(s.dir, "MANIFEST")); err != nil || manifest.Deletions > mostDeadTables {
		t.Errorf("it tells of %d deleted tables: %v", manifest.Deletions, err)
	}
	if states, err := Get(s, func(tx *Tx) ([]int, error) { return list[int](tx, "state/") }); err != nil || len(states) != updates {
		t.Errorf("%d of %d values are left: %v", len(states), updates, err)
	}
}
