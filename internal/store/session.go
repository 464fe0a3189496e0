package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/gofrs/flock"
	"github.com/shirou/gopsutil/v4/disk"
)

const (
	// maxFlushes is how many small tables, one for each Update, may pile up before they are merged.
	maxFlushes = 10
	// leastFreeBytes must be free for a write. Badger writes through memory maps, where a full disk is a crash.
	leastFreeBytes = 16 << 20
)

// session opens Badger for one use.
func (s *Store) session(writing bool, use func(*badger.DB) error) error {
	return s.locked(func() error {
		db, done, err := s.open(writing)
		if err != nil {
			return fmt.Errorf("open the store %s: %w", s.dir, err)
		}
		return errors.Join(use(db), done())
	})
}

func (s *Store) lockPath() string { return s.dir + ".lock" }

// locked waits for a lock that the system releases if its holder is killed.
func (s *Store) locked(work func() error) (err error) {
	if err := os.MkdirAll(filepath.Dir(s.dir), 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	lock := flock.New(s.lockPath())
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock the store: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	return work()
}

func (s *Store) settings() badger.Options {
	// Badger's own lock is bypassed for ours: a child process that is being started holds it for a moment.
	// A transaction may hold 15% of the memtable, not counting values over 1 MB.
	return badger.DefaultOptions(s.dir).WithLogger(nil).WithMetricsEnabled(false).WithBypassLockGuard(true).
		WithSyncWrites(true).WithDetectConflicts(false).WithMemTableSize(16 << 20).WithValueLogFileSize(64 << 20).
		WithCompression(options.None).WithBlockCacheSize(0)
}

// open looks at the store read-only first, which changes no file. That fails on
// a new store, after a kill, and on Windows, where even a reader opens it for writing.
func (s *Store) open(writing bool) (db *badger.DB, done func() error, err error) {
	sealed := s.readSeal()
	if err := s.check(sealed, false); err != nil {
		return nil, nil, err
	}
	db, err = openKnown(s.settings().WithReadOnly(true))
	switch {
	case errors.Is(err, ErrNewer):
		return nil, nil, err
	case err != nil:
		return s.openToWrite(sealed, true)
	case !writing:
		return db, db.Close, nil
	}
	// Badger's own compaction starts only after a delay that no session lasts.
	compact := db.Levels()[0].NumTables >= maxFlushes
	if err := db.Close(); err != nil {
		return nil, nil, err
	}
	return s.openToWrite(sealed, compact)
}

func (s *Store) openToWrite(sealed seal, compact bool) (db *badger.DB, done func() error, err error) {
	needed := uint64(leastFreeBytes)
	if compact {
		// Merging would make silent damage permanent, and writes the tables a second time.
		if err := s.check(sealed, true); err != nil {
			return nil, nil, err
		}
		for _, file := range sealed {
			needed += uint64(file.Size)
		}
	}
	if usage, err := disk.Usage(filepath.Dir(s.dir)); err == nil && usage.Total > 0 && usage.Free < needed {
		return nil, nil, fmt.Errorf("the disk is full; it needs %d MB free", needed>>20)
	}
	if err := s.unseal(); err != nil {
		return nil, nil, err
	}
	if db, err = openKnown(s.settings().WithCompactL0OnClose(compact)); err != nil {
		return nil, nil, err
	}
	if compact {
		dropDeadValues(db)
	}
	return db, func() error {
		if err := db.Close(); err != nil {
			return err
		}
		if compact {
			_ = s.shortenManifest() // a long one is only slower
		}
		return s.reseal(sealed)
	}, nil
}

// dropDeadValues frees the logs of large values that earlier merges found replaced. What it cannot free only takes room.
func dropDeadValues(db *badger.DB) {
	const deadShare = 0.5
	for db.RunValueLogGC(deadShare) == nil {
	}
}

// openKnown opens a store unless it has a later format.
func openKnown(settings badger.Options) (*badger.DB, error) {
	db, err := badger.Open(settings)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func checkFormat(db *badger.DB) error {
	return db.View(func(txn *badger.Txn) error {
		digits, err := (&Tx{txn}).bytes(formatKey)
		if err != nil || digits == nil {
			return err
		}
		if format, err := strconv.Atoi(string(digits)); err != nil || format > Format {
			return fmt.Errorf("its format is %s: %w", digits, ErrNewer)
		}
		return nil
	})
}
