package openclaw

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"observe/collectors/javascript"
)

// The documents that are read besides the code.
const (
	packageFile    = "package.json"
	buildFile      = "dist/build-info.json"
	changelogFile  = "CHANGELOG.md"
	migrationsFile = "docs/gateway/doctor/config-migrations.md"
	manifestName   = "openclaw.plugin.json"
)

type fileKind int

const (
	ignored fileKind = iota
	code
	document
	manualPage
)

func kindOf(name string) fileKind {
	folders := strings.Split(path.Dir(name), "/")
	switch extension := path.Ext(name); {
	case slices.ContainsFunc(folders, isSkippedFolder):
		return ignored
	case name == packageFile, name == manifestName, name == buildFile, name == changelogFile, name == migrationsFile, isCatalog(name):
		return document
	case path.Dir(name) == channelRepairFolder:
		return document
	case path.Base(name) == manifestName && path.Dir(path.Dir(strings.TrimPrefix(name, "dist/"))) == "extensions":
		return document
	case isManualPage(name):
		return manualPage
	case isPluginSource(name):
		return code
	case folders[0] != "dist" || extension != ".js" && extension != ".mjs":
		return ignored
	}
	// Workers repeat the main code, and the others are for a browser.
	if slices.Contains([]string{".worker", ".min", ".bundle"}, path.Ext(strings.TrimSuffix(name, path.Ext(name)))) {
		return ignored
	}
	return code
}

// isSkippedFolder reports whether a folder holds libraries, code for a browser, or a side program that repeats the main code.
func isSkippedFolder(name string) bool {
	return slices.Contains([]string{"node_modules", ".git", "vendor", "control-ui", "assets", "worker", "native-hook-relay"}, name)
}

// contents gathers the files that matter. Code is parsed on all cores while further files arrive.
type contents struct {
	documents map[string][]byte
	size      int64

	queue   chan *sourceFile
	files   []*sourceFile
	parsers sync.WaitGroup
	// These hold the room of files that are done with.
	spareSmall, spareLarge chan []byte
}

type sourceFile struct {
	name   string
	text   []byte
	module *javascript.Module
	err    error

	thorough bool
}

func newContents() *contents {
	c := &contents{documents: map[string][]byte{}, queue: make(chan *sourceFile, 64), spareSmall: make(chan []byte, 80), spareLarge: make(chan []byte, 8)}
	for range min(runtime.GOMAXPROCS(0), 4) {
		c.parsers.Go(func() {
			var splitter javascript.Splitter
			for file := range c.queue {
				file.module, file.err = file.index(&splitter)
				c.reuse(file.text)
				file.text = nil
			}
		})
	}
	return c
}

func (f *sourceFile) index(splitter *javascript.Splitter) (*javascript.Module, error) {
	if !isPluginSource(f.name) {
		return splitter.Module(f.name, sourceOf(f.name), f.text, f.thorough)
	}
	text, err := withoutTypes(f.text)
	if err != nil {
		return nil, err
	}
	// TypeScript imports a file by the name that it will have.
	return splitter.Module(strings.TrimSuffix(f.name, ".ts")+".js", f.name, text, false)
}

// sourceOf returns the source file of code that no comment gives one. Unless a bundler
// made the file, dist mirrors the repository. If one did, the file itself is all the evidence there is.
func sourceOf(name string) string {
	stem := strings.TrimPrefix(strings.TrimSuffix(name, path.Ext(name)), "dist/")
	const hashSize = len("-BX7HPA45")
	if hash := stem[max(len(stem)-hashSize, 0):]; strings.HasPrefix(hash, "-") && hash != strings.ToLower(hash) {
		return name
	}
	if strings.HasPrefix(stem, "extensions/") {
		return strings.Replace(stem, "/.setup/", "/", 1) + ".ts" // a plugin's package keeps all its chunks there
	}
	return "src/" + stem + ".ts"
}

func (c *contents) add(name string, size int64, from io.Reader) error {
	kind := kindOf(name)
	if kind == ignored {
		return nil
	}
	if size > maxFile {
		return fmt.Errorf("%q is larger than the limit of %d MB for a file", name, maxFile>>20)
	}
	if c.size += size; c.size > maxRead {
		return fmt.Errorf("the code is larger than the limit of %d MB", maxRead>>20)
	}
	text := c.room(size, kind)
	if _, err := io.ReadFull(from, text); err != nil {
		return fmt.Errorf("read %q: %w", name, err)
	}
	if kind == manualPage {
		defer c.reuse(text)
		text = passagesAboutDefaults(text)
	}
	if kind != code {
		c.documents[name] = bytes.TrimPrefix(text, []byte("\ufeff"))
		return nil
	}
	file := &sourceFile{name: name, text: text, thorough: c.size <= maxThorough}
	c.files = append(c.files, file)
	c.queue <- file
	return nil
}

// smallFile is a size that nearly all files are under.
const smallFile = 64 << 10

// room returns a slice for a file, with a byte to spare, as the parser appends one.
func (c *contents) room(size int64, kind fileKind) []byte {
	if kind == document {
		return make([]byte, size, size+1)
	}
	select {
	case room := <-c.spareFor(size):
		if int64(cap(room)) > size {
			return room[:size]
		}
	default:
	}
	return make([]byte, size, max(size+size/2, smallFile))
}

func (c *contents) reuse(room []byte) {
	select {
	case c.spareFor(int64(len(room))) <- room:
	default:
	}
}

func (c *contents) spareFor(size int64) chan []byte {
	if size < smallFile {
		return c.spareSmall
	}
	return c.spareLarge
}

// parsed waits for the parsers, and returns the modules in order of name.
func (c *contents) parsed() ([]*javascript.Module, error) {
	close(c.queue)
	c.parsers.Wait()
	slices.SortFunc(c.files, func(a, b *sourceFile) int { return strings.Compare(a.name, b.name) })
	var modules []*javascript.Module
	for _, file := range withoutBuiltSources(c.files) {
		if file.err != nil {
			return nil, fmt.Errorf("parse %q: %w", file.name, file.err)
		}
		modules = append(modules, file.module)
	}
	return modules, nil
}
