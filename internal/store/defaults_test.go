package store

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

func TestTheCacheKeepsItsNewestResults(t *testing.T) {
	s := At(filepath.Join(t.TempDir(), "store"))
	for _, stamp := range []string{"d", "c", "b", "a"} {
		err := s.Update(func(tx *Tx) error {
			return errors.Join(tx.TrimDerived("p", "step", 2), tx.SetDerived("p", "step", stamp, 1), tx.SetDerived("p", "steps", stamp, 1))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for kind, want := range map[string][]string{"step": {"a", "b", "c"}, "steps": {"a", "b", "c", "d"}} {
		err := s.View(func(tx *Tx) error {
			results, err := tx.Derived("p", kind)
			if got := slices.Sorted(maps.Keys(results)); !slices.Equal(got, want) {
				t.Errorf("%s: kept %v, want %v", kind, got, want)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
