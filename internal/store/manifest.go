package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/natefinch/atomic"
	"google.golang.org/protobuf/proto"
)

// mostDeadTables is how many deleted tables the manifest may tell of. Badger replays it at
// each open, and itself shortens it only after 10,000, when that would be half of a run.
const mostDeadTables = 100

// shortenManifest leaves only the living tables in the manifest of a closed store.
// The old one stands unless Badger reads the same tables from the new one.
func (s *Store) shortenManifest() error {
	path := filepath.Join(s.dir, badger.ManifestFilename)
	long, err := s.readManifest(path)
	if err != nil || long.Deletions <= mostDeadTables {
		return err
	}
	var living pb.ManifestChangeSet
	for id, table := range long.Tables {
		living.Changes = append(living.Changes, &pb.ManifestChange{
			Id: id, Op: pb.ManifestChange_CREATE, Level: uint32(table.Level), KeyId: table.KeyID, Compression: uint32(table.Compression),
		})
	}
	record, recordErr := proto.Marshal(&living)
	old, err := os.ReadFile(path)
	if err := cmp.Or(recordErr, err); err != nil {
		return err
	}
	// After the file's header, each record follows its length and its checksum.
	const headerSize = 8
	content := binary.BigEndian.AppendUint32(old[:headerSize], uint32(len(record)))
	content = binary.BigEndian.AppendUint32(content, crc32.Checksum(record, crc32.MakeTable(crc32.Castagnoli)))
	draft := path + ".short"
	if err := writeToDisk(draft, append(content, record...)); err != nil {
		return err
	}
	if short, err := s.readManifest(draft); err != nil || !maps.Equal(short.Tables, long.Tables) {
		return cmp.Or(err, errors.New("the shortened manifest names other tables"))
	}
	return atomic.ReplaceFile(draft, path)
}

func (s *Store) readManifest(path string) (badger.Manifest, error) {
	file, err := os.Open(path)
	if err != nil {
		return badger.Manifest{}, err
	}
	defer file.Close()
	settings := s.settings()
	manifest, _, err := badger.ReplayManifestFile(file, settings.ExternalMagicVersion, settings)
	return manifest, err
}

func writeToDisk(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
