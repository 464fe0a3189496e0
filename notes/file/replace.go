package file

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// replace puts text in place of the note in one step, unless lastCheck objects.
// That check must come after the slow write and just before the rename, which
// is why no library for atomic files will do.
func replace(path string, text []byte, before snapshot, lastCheck func() error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The name is fixed, so that what a killed run left is removed by the next.
	draft := filepath.Join(dir, ".observe-draft")
	_ = os.Remove(draft) // usually there is none
	defer os.Remove(draft)
	if err := writeDraft(draft, text, before.info); err != nil {
		return err
	}
	if err := lastCheck(); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // Windows and some network disks cannot sync a folder
		return folder.Close()
	}
	return nil
}

// writeDraft writes a file with the mode and the owner of like, if that is not nil.
func writeDraft(path string, text []byte, like fs.FileInfo) (err error) {
	mode := fs.FileMode(0o644)
	if like != nil {
		mode = like.Mode().Perm()
	}
	draft, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, draft.Close()) }()
	if like != nil {
		keepOwner(draft, like)
		if err := draft.Chmod(mode); err != nil {
			return err
		}
	}
	if _, err := draft.Write(text); err != nil {
		return err
	}
	return draft.Sync()
}
