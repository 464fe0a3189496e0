package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func scratchStore(t *testing.T) *Store { return At(filepath.Join(t.TempDir(), "store")) }

func mustUpdate(t *testing.T, s *Store, write func(*Tx) error) {
	t.Helper()
	if err := s.Update(write); err != nil {
		t.Fatal(err)
	}
}

func count(tx *Tx) (n int, err error) {
	err = tx.State("count", &n)
	return n, err
}

func increment(tx *Tx) error {
	n, err := count(tx)
	return errors.Join(err, tx.SetState("count", n+1))
}

func files(t *testing.T, s *Store) map[string]string {
	t.Helper()
	contents := map[string]string{}
	names, _ := fs.Glob(os.DirFS(s.dir), "*")
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(s.dir, name))
		if err != nil {
			t.Fatal(err)
		}
		contents[name] = string(content)
	}
	return contents
}

func TestReadingCreatesNothing(t *testing.T) {
	s := scratchStore(t)
	if n, err := Get(s, count); n != 0 || err != nil || s.Exists() {
		t.Errorf("got %d, %v; exists: %v", n, err, s.Exists())
	}
}

func TestFailedUpdateWritesNothing(t *testing.T) {
	s, refusal := scratchStore(t), errors.New("no")
	err := s.Update(func(tx *Tx) error { return errors.Join(increment(tx), refusal) })
	if n, _ := Get(s, count); n != 0 || !errors.Is(err, refusal) {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestUpdatesWaitForEachOther(t *testing.T) {
	s := scratchStore(t)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if err := At(s.dir).Update(increment); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if n, err := Get(s, count); n != 8 {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestNewerStoreIsRefusedUntouched(t *testing.T) {
	s := scratchStore(t)
	mustUpdate(t, s, func(tx *Tx) error { return tx.putBytes(formatKey, []byte("2")) })
	before := files(t, s)
	_, readErr := Get(s, count)
	if writeErr := s.Update(increment); !errors.Is(readErr, ErrNewer) || !errors.Is(writeErr, ErrNewer) {
		t.Errorf("got %v and %v", readErr, writeErr)
	}
	if !cmp.Equal(before, files(t, s)) {
		t.Error("the store's files changed")
	}
}

func TestRewritingLeavesTheStoreBounded(t *testing.T) {
	// A value over 1 MB goes to a log of its own, which is freed one merge later.
	for valueSize, mostCopies := range map[int]int{50 << 10: 2 * maxFlushes, 1100 << 10: 3 * maxFlushes} {
		s := scratchStore(t)
		value := make([]byte, valueSize)
		for range 5 * maxFlushes {
			_, _ = rand.Read(value) // it never fails
			mustUpdate(t, s, func(tx *Tx) error { return tx.putBytes("state/value", value) })
		}
		size, left := 0, files(t, s)
		for name, content := range left {
			if name != "DISCARD" { // a sparse file of a fixed size
				size += len(content)
			}
		}
		if size > mostCopies*valueSize || len(left) > mostCopies+maxFlushes {
			t.Errorf("%d files of %d bytes hold one value of %d", len(left), size, valueSize)
		}
		if stored, err := Get(s, func(tx *Tx) ([]byte, error) { return tx.bytes("state/value") }); err != nil || string(stored) != string(value) {
			t.Errorf("the last value of %d bytes was lost: %v", valueSize, err)
		}
	}
}

func TestDamageIsRefusedUntouched(t *testing.T) {
	flip := func(path string) error {
		content, _ := os.ReadFile(path) // the write reports a missing file
		content[len(content)/2] ^= 1
		return os.WriteFile(path, content, 0o600)
	}
	cut := func(path string) error { return os.Truncate(path, 9) }
	for _, name := range []string{"*.sst", "MANIFEST"} {
		for kind, damage := range map[string]func(string) error{"a changed bit": flip, "cut short": cut, "deleted": os.Remove} {
			s := scratchStore(t)
			mustUpdate(t, s, increment)
			paths, _ := filepath.Glob(filepath.Join(s.dir, name))
			if err := damage(paths[0]); err != nil {
				t.Fatal(err)
			}
			before := files(t, s)
			readErr := s.Records(func(string, []byte) error { return nil })
			if !errors.Is(readErr, ErrDamaged) || !cmp.Equal(before, files(t, s)) {
				t.Errorf("%s, %s: got %v", name, kind, readErr)
			}
		}
	}
}

func TestCopiedStoreAndEmptyLogsOpen(t *testing.T) {
	s, copied := scratchStore(t), scratchStore(t)
	mustUpdate(t, s, increment)
	if err := os.CopyFS(copied.dir, os.DirFS(s.dir)); err != nil {
		t.Fatal(err)
	}
	mustUpdate(t, copied, increment)
	// This is what a kill leaves between creating a log and sizing it.
	for _, name := range []string{sealName, "00007.mem", "000007.vlog"} {
		if err := os.WriteFile(filepath.Join(copied.dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if n, err := Get(copied, count); n != 2 {
		t.Errorf("got %d, %v", n, err)
	}
}
