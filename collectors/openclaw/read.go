// Package openclaw reads the defaults of an OpenClaw release from its code,
// which is parsed and never run. docs/flip-detection.md describes the method.
package openclaw

import (
	"archive/tar"
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"

	"observe/collectors/javascript"
	"observe/collectors/sourcetree"
	"observe/internal/fact"
)

// Reader names this reader. Raise its number when the same release would give other facts.
const Reader = "openclaw/5"

// The limits on a package, each several times what the largest release needs.
const (
	maxUnpacked = 2 << 30   // all files
	maxFiles    = 500_000   // their number
	maxRead     = 512 << 20 // the files that are read
	maxFile     = 16 << 20  // one of those
)

// maxThorough is how much is read before functions are parsed only as needed. Parsing them all would double the time.
const maxThorough = 1 << 20

// ReadPackage reads an npm package, a .tgz, in one pass.
func ReadPackage(archive io.Reader) (fact.Defaults, error) {
	return Plugins{}.ReadPackage(archive)
}

// addFunc takes one file of a package.
type addFunc func(name string, size int64, from io.Reader) error

// files passes each file of a package to add.
type files func(add addFunc) error

func archiveFiles(archive io.Reader) files {
	return func(add addFunc) error {
		inflated, err := gzip.NewReader(bufio.NewReaderSize(archive, 1<<16))
		if err != nil {
			return fmt.Errorf("not a gzipped package: %w", err)
		}
		if err = addArchive(add, inflated); errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("the package is truncated: %w", err)
		}
		return err
	}
}

func addArchive(add addFunc, inflated io.Reader) error {
	limited := &io.LimitedReader{R: inflated, N: maxUnpacked}
	members := tar.NewReader(limited)
	tooLarge := fmt.Errorf("the package unpacks to more than the limit of %d GB or %d files", maxUnpacked>>30, maxFiles)
	for count := 1; ; count++ {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("unpack the package: %w", err)
		}
		if header.Size > limited.N || count > maxFiles {
			return tooLarge
		}
		// npm drops the first folder, whatever its name.
		_, name, _ := strings.Cut(path.Clean(header.Name), "/")
		if header.Typeflag == tar.TypeReg && !sourcetree.IsMacMetadata(name) {
			if err := add(name, header.Size, members); err != nil {
				return err
			}
		}
	}
	// The checksum comes after the last file.
	if _, err := io.Copy(io.Discard, limited); err != nil {
		return fmt.Errorf("unpack the package: %w", err)
	}
	if limited.N == 0 {
		return tooLarge
	}
	return nil
}

// ReadFolder reads an unpacked package, or a checkout that has been built.
func ReadFolder(folder fs.FS) (fact.Defaults, error) {
	return Plugins{}.ReadFolder(folder)
}

func folderFiles(folder fs.FS) files {
	if _, err := fs.Stat(folder, "package/package.json"); err == nil {
		folder, _ = fs.Sub(folder, "package") // the name is valid
	}
	return func(add addFunc) error {
		return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && isSkippedFolder(entry.Name()):
				return fs.SkipDir
			case !entry.Type().IsRegular() || kindOf(name) == ignored || sourcetree.IsMacMetadata(name):
				return nil
			}
			return addFile(add, folder, name)
		})
	}
}

func addFile(add addFunc, folder fs.FS, name string) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return add(name, info.Size(), file)
}

// parsed is what matters of a package.
type parsed struct {
	modules   []*javascript.Module
	documents documents
	// plugins are the manifests among the documents.
	plugins []plugin
}

// documents holds the files that are not code, by name.
type documents map[string][]byte

// decode reads a JSON document, if the package has it.
func (d documents) decode(name string, into any) error {
	text, exists := d[name]
	if !exists {
		return nil
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("parse %q: %w", name, err)
	}
	return nil
}

func parse(all files) (parsed, error) {
	c := newContents()
	gatherErr := all(c.add)
	plugins, manifestErr := c.documents.plugins()
	modules, parseErr := c.wait()
	return parsed{modules, c.documents, plugins}, cmp.Or(gatherErr, parseErr, manifestErr)
}

// read turns a release's files into facts.
func (p Plugins) read(all files) (fact.Defaults, error) {
	host, err := parse(all)
	switch {
	case err != nil:
		return fact.Defaults{}, err
	case host.documents[manifestName] != nil:
		return fact.Defaults{}, asPluginPackage(host.documents)
	case len(host.modules) == 0:
		return fact.Defaults{}, errors.New("found no JavaScript under dist: name an OpenClaw package, or a checkout that has been built")
	}
	known, err := p.join(&host)
	if err != nil {
		return fact.Defaults{}, err
	}
	r := newRelease(host)
	found, err := r.defaults(!p.withoutRules)
	found.Plugins, found.PluginInstaller = known, r.pluginInstaller()
	found.Help = r.helpTexts(found.Values)
	return found, err
}
