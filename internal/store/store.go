// Package store keeps the facts and the ledger in Badger.
//
// Badger admits one process at a time, so a Store is open only for the length of
// one View or Update, which wait for each other. Do no slow work inside them,
// and do not nest them.
//
// Format 1 has these keys. A value is Snappy-compressed JSON, unless its file says otherwise.
//
//	format                        the format version, as plain digits
//	project/NAME                  fact.Project
//	snapshots/NAME/YYYY-MM        []fact.Snapshot
//	notes/NAME/TAG                a release's notes
//	history/NAME                  fact.Coverage and the generation of the commits
//	commits/NAME/GENERATION/...   see history.go
//	entry/ID                      fact.Entry
//	state/NAME                    one record of the program's own state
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
)

// Format is the version of the stored format that this program reads and writes.
const Format = 1

const (
	formatKey = "format"
	// maxFlushes is how many small tables, one for each Update, may pile up before they are merged.
	maxFlushes = 10
)

// ErrNewer means that the store was written by a later release. It is left untouched.
var ErrNewer = errors.New("it was written by a newer observe; upgrade observe to open it")

// Store is a store on disk. It is safe for concurrent use, also by several processes.
type Store struct{ dir string }

// At returns the store in dir, which the first Update creates.
func At(dir string) *Store { return &Store{dir} }

// View reads. A store that does not exist reads as empty, and is not created.
func (s *Store) View(read func(*Tx) error) error {
	if !s.Exists() {
		return read(&Tx{})
	}
	return s.session(false, func(db *badger.DB) error {
		return db.View(func(txn *badger.Txn) error { return read(&Tx{txn}) })
	})
}

// Update writes all or nothing, and returns once it is on disk.
func (s *Store) Update(write func(*Tx) error) error {
	return s.session(true, func(db *badger.DB) error { return update(db, write) })
}

// Get is View for one value.
func Get[T any](s *Store, read func(*Tx) (T, error)) (value T, err error) {
	err = s.View(func(tx *Tx) error {
		value, err = read(tx)
		return err
	})
	return value, err
}

func update(db *badger.DB, write func(*Tx) error) error {
	return db.Update(func(txn *badger.Txn) error {
		if err := txn.Set([]byte(formatKey), []byte(strconv.Itoa(Format))); err != nil {
			return err
		}
		return write(&Tx{txn})
	})
}

// session opens Badger for one use.
func (s *Store) session(writing bool, use func(*badger.DB) error) error {
	return s.locked(func() (err error) {
		db, err := s.open(writing)
		if err != nil {
			return fmt.Errorf("open the store %s: %w", s.dir, err)
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		return use(db)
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

func (s *Store) open(writing bool) (*badger.DB, error) {
	// Badger's own lock is bypassed for ours: a child process that is being started holds it for a moment.
	settings := badger.DefaultOptions(s.dir).WithLogger(nil).WithMetricsEnabled(false).
		WithSyncWrites(true).WithDetectConflicts(false).WithBypassLockGuard(true).WithMemTableSize(16 << 20).WithValueLogFileSize(64 << 20).
		WithCompression(options.None).WithBlockCacheSize(0).WithChecksumVerificationMode(options.OnBlockRead)
	// Opening read-only changes no file. It fails on a new store, after a kill, and on Windows.
	if db, err := badger.Open(settings.WithReadOnly(true)); err == nil {
		if err := checkFormat(db); err != nil {
			return nil, errors.Join(err, db.Close())
		}
		if !writing {
			return db, nil
		}
		// Badger's own compaction starts only after a delay that no session lasts.
		settings.CompactL0OnClose = db.Levels()[0].NumTables >= maxFlushes
		if err := db.Close(); err != nil {
			return nil, err
		}
	} else {
		settings.CompactL0OnClose = true
	}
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
