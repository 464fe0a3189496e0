package backup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"observe/internal/config"
	"observe/internal/outbox"
	"observe/internal/store"
	"observe/internal/textfile"
)

// Export writes a backup to path, whole or not at all. It replaces an earlier
// backup there, and no other file. It returns the keys of the config whose values it left out.
func Export(cfg *config.Config, st *store.Store, path string, now time.Time) (withheld []string, err error) {
	if !st.Exists() {
		return nil, errors.New("there is no store to back up yet; `observe run` makes one")
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := Verify(path); errors.Is(err, errNotABackup) {
			return nil, fmt.Errorf("%s exists and is not a backup; choose another name", path)
		}
	}
	var safe []byte
	if cfg.Path != "" {
		text, err := textfile.Read(cfg.Path)
		if err != nil {
			return nil, err
		}
		if safe, withheld, err = withoutSecrets(text, filepath.Dir(cfg.Path)); err != nil {
			return nil, err
		}
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(write(writer, now, safe, st.Records)) }()
	if err := atomic.WriteFile(path, reader); err != nil {
		return nil, fmt.Errorf("write %s: %w", path, err)
	}
	return withheld, nil
}

// Restore makes the backup the store. What was on its way when the backup was made
// may have arrived since, so its digests are held until the user asks for them.
func (b *Backup) Restore(st *store.Store) error {
	return st.Replace(b.records, func(tx *store.Tx) error { return outbox.Hold(tx, "restored from a backup") })
}
