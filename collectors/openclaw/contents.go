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
	case folders[0] != "dist" || extension != ".js" && extension != ".mjs" && extension != ".cjs":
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

// contents gathers the files that matter. They are parsed on all cores while further files arrive.
type contents struct {
	documents documents
	size      int64
	// files are the code, and pages the manual.
	files, pages []*sourceFile

	// filling goes to the queue when it is full, and comes back through spare when its files are parsed.
	filling      *batch
	queue, spare chan *batch
	parsers      sync.WaitGroup
}

// batch holds files whose texts lie one after the other.
type batch struct {
	files []*sourceFile
	texts []byte
}

// With this much room, the parsers still have work while the end of a package, which has no code, is unpacked.
const (
	batchSize = 512 << 10
	batches   = 24
)

// sourceFile is code, or a page of the manual.
type sourceFile struct {
	name   string
	text   []byte
	module *javascript.Module
	err    error

	thorough bool
}

func newContents() *contents {
	c := &contents{documents: documents{}, filling: &batch{}, queue: make(chan *batch, batches), spare: make(chan *batch, batches+1)}
	for range batches {
		c.spare <- &batch{}
	}
	for range min(runtime.GOMAXPROCS(0), 4) {
		c.parsers.Go(func() {
			var splitter javascript.Splitter
			for b := range c.queue {
				for _, file := range b.files {
					file.parse(&splitter)
				}
				b.files, b.texts = b.files[:0], b.texts[:0]
				if cap(b.texts) > 2*batchSize { // a large file must not leave each batch that size
					b.texts = nil
				}
				c.spare <- b
			}
		})
	}
	return c
}

// parse keeps what is needed of a file, and lets go of its text.
func (f *sourceFile) parse(splitter *javascript.Splitter) {
	if isManualPage(f.name) {
		f.text = passagesAboutDefaults(bytes.TrimPrefix(f.text, byteOrderMark))
		return
	}
	f.module, f.err = f.index(splitter)
	f.text = nil
}

var byteOrderMark = []byte("\ufeff")

func (f *sourceFile) index(splitter *javascript.Splitter) (*javascript.Module, error) {
	if path.Ext(f.name) == ".cjs" { // it is not checked in full, as it may hold what a module may not, such as a return at the top
		return splitter.Module(f.name, sourceOf(f.name), javascript.FromCommonJS(f.text), false)
	}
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
	text := c.room(int(size), kind)
	if _, err := io.ReadFull(from, text); err != nil {
		return fmt.Errorf("read %q: %w", name, err)
	}
	if kind == document {
		c.documents[name] = bytes.TrimPrefix(text, byteOrderMark)
		return nil
	}
	file := &sourceFile{name: name, text: text, thorough: c.size <= maxThorough}
	c.filling.files = append(c.filling.files, file)
	if kind == manualPage {
		c.pages = append(c.pages, file)
	} else {
		c.files = append(c.files, file)
	}
	return nil
}

// room returns a slice for a file, with a byte to spare, as the parser appends one.
func (c *contents) room(size int, kind fileKind) []byte {
	if kind == document {
		return make([]byte, size, size+1)
	}
	if len(c.filling.texts)+size >= batchSize {
		c.queue <- c.filling
		c.filling = <-c.spare
	}
	from := len(c.filling.texts)
	c.filling.texts = slices.Grow(c.filling.texts, max(size+1, batchSize-from))[:from+size+1]
	return c.filling.texts[from : from+size]
}

// wait returns the modules in order of name, once the parsers are done.
func (c *contents) wait() ([]*javascript.Module, error) {
	c.queue <- c.filling
	close(c.queue)
	c.parsers.Wait()
	for _, page := range c.pages {
		c.documents[page.name] = page.text
	}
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
