package openclaw

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"observe/collectors/javascript"
	"observe/internal/fact"
)

// Plugins says which of the official plugins outside a release's package are read with it. The zero value reads none.
//
// Such a plugin is put where it would be if it were bundled, so that its defaults are found, named and compared as a bundled one's are.
type Plugins struct {
	Uses fact.Uses
	// Open returns the .tgz of a plugin for a version of OpenClaw. It is called for several at once.
	Open func(name, version string) (io.ReadCloser, error)

	// withoutRules is set for a release that is only compared, so that no settings will be checked against it.
	withoutRules bool
}

// ReadPackage reads a release's .tgz and the plugins in use. One that cannot be read has its Failure set, and is no error.
func (p Plugins) ReadPackage(archive io.Reader) (fact.Defaults, error) {
	return p.read(archiveFiles(archive))
}

// ReadFolder does the same for an unpacked release.
func (p Plugins) ReadFolder(folder fs.FS) (fact.Defaults, error) {
	return p.read(folderFiles(folder))
}

// packageInfo is the part of a package.json that ties a plugin to a release.
type packageInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Exports are the files that a plugin may import. Each is a path, or an object with one under "default".
	Exports any `json:"exports"`
}

// maxDownloads bounds the plugins that are fetched at once, each by an npm of its own.
const maxDownloads = 4

// join adds the plugins in use to a release, and returns all the plugins that the release knows.
func (p Plugins) join(r *parsed) ([]fact.Plugin, error) {
	var host packageInfo
	known, err := r.knownPlugins()
	if err = cmp.Or(err, r.documents.decode(packageFile, &host)); err != nil {
		return nil, err
	}
	host.publish(r.modules)
	codes := make([]parsed, len(known))
	var readers sync.WaitGroup
	slots := make(chan struct{}, maxDownloads)
	for i, plugin := range known {
		if plugin.Wanted(p.Uses) {
			readers.Go(func() {
				slots <- struct{}{}
				defer func() { <-slots }()
				var err error
				codes[i], err = p.download(plugin, host)
				known[i].Read, known[i].Failure = err == nil, fact.CauseOf(err)
			})
		}
	}
	readers.Wait()
	for _, code := range codes {
		r.modules, r.plugins = append(r.modules, code.modules...), append(r.plugins, code.plugins...)
	}
	return known, nil
}

// correction matches the end of a version such as 2026.7.1-2, which runs the plugins of 2026.7.1 unless it has its own.
var correction = regexp.MustCompile(`-\d+$`)

func (p Plugins) open(plugin fact.Plugin, version string) (io.ReadCloser, error) {
	archive, err := p.Open(plugin.Package, version)
	if base := correction.ReplaceAllString(version, ""); base != version && errors.Is(err, fact.NPMNotServed) {
		return p.Open(plugin.Package, base)
	}
	return archive, err
}

// Check returns why a plugin cannot be downloaded for a version of OpenClaw, or nil if it can.
func (p Plugins) Check(plugin fact.Plugin, version string) error {
	archive, err := p.open(plugin, version)
	if err != nil {
		return err
	}
	return archive.Close()
}

// download has a goroutine of its own, in which a panic would end the program.
func (p Plugins) download(plugin fact.Plugin, host packageInfo) (_ parsed, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fact.PluginUnreadable.With(fmt.Sprintf("%.200v", cause))
		}
	}()
	archive, err := p.open(plugin, host.Version)
	if err != nil {
		return parsed{}, err
	}
	defer archive.Close()
	code, err := parsePlugin(archiveFiles(archive), plugin.ID)
	if err != nil {
		return parsed{}, fact.PluginUnreadable.With(fmt.Errorf("%.200s", err.Error()))
	}
	return code, nil
}

// parsePlugin returns a plugin's modules and manifest, under the names that they would have in the release.
func parsePlugin(all files, id string) (parsed, error) {
	folder := "dist/extensions/" + id + "/"
	found, err := parse(func(add addFunc) error {
		return all(func(name string, size int64, from io.Reader) error {
			inDist, isBuilt := strings.CutPrefix(name, "dist/")
			switch {
			case name == manifestName:
				return add(folder+name, size, from)
			case isBuilt && kindOf(folder+inDist) == code:
				return add(folder+inDist, size, from)
			}
			return nil
		})
	})
	switch {
	case err != nil:
		return parsed{}, err
	case len(found.plugins) != 1 || found.plugins[0].ID != id:
		return parsed{}, fmt.Errorf("the package has no manifest of %s", id)
	case len(found.modules) == 0:
		return parsed{}, errors.New("found no JavaScript under dist")
	}
	return found, nil
}

// publish gives the release's modules the names under which it exports them. Plugins import those, and so do some that are bundled.
func (host packageInfo) publish(modules []*javascript.Module) {
	names := map[string][]string{}
	exports, _ := host.Exports.(map[string]any)
	for name, export := range exports {
		target, isPath := export.(string)
		if !isPath {
			target, _ = fieldOf(export, "default").(string)
		}
		names[path.Clean(target)] = append(names[path.Clean(target)], path.Join("openclaw", name))
	}
	for _, m := range modules {
		m.PublicNames = names[m.Path]
	}
}

// PluginPackage is the error for a package that was read as a release, and turns out to be a plugin.
type PluginPackage struct {
	ID, Name, Version string
}

func (p PluginPackage) Error() string { return "it is the plugin " + p.ID + ", and not OpenClaw" }

func asPluginPackage(d documents) error {
	var manifest plugin
	var info packageInfo
	if err := cmp.Or(d.decode(manifestName, &manifest), d.decode(packageFile, &info)); err != nil {
		return err
	}
	if !pluginID.MatchString(manifest.ID) {
		return fmt.Errorf("%s gives no plain id", manifestName)
	}
	return PluginPackage{ID: manifest.ID, Name: info.Name, Version: info.Version}
}

// ReadPackage reads the plugin's .tgz by itself. What it leaves to OpenClaw's helpers is not found, and is a gap.
func (p PluginPackage) ReadPackage(archive io.Reader) (fact.Defaults, error) {
	return p.read(archiveFiles(archive))
}

// ReadFolder does the same for the unpacked plugin.
func (p PluginPackage) ReadFolder(folder fs.FS) (fact.Defaults, error) {
	return p.read(folderFiles(folder))
}

func (p PluginPackage) read(all files) (fact.Defaults, error) {
	code, err := parsePlugin(all, p.ID)
	if err != nil {
		return fact.Defaults{}, err
	}
	found, err := newRelease(code).defaults(false)
	found.Version, found.OnlyPlugin = p.Version, p.ID
	found.Gaps = append(slices.Clip(found.Gaps), fact.NewGap("openclaw", fact.PluginAlone))
	return found, err
}

// declareManifestChannels adds the keys of the channels that only their plugin's manifest describes.
func (r *release) declareManifestChannels() {
	for _, p := range r.plugins {
		for id, channel := range p.ChannelConfigs {
			if known := r.keys.Find("channels." + id); known == nil || !known.IsSection() {
				section := r.keys.Add("channels." + id)
				section.Declare(fieldOf(channel, "schema"), p.file)
				addHelp(section, fieldOf(channel, "uiHints"), p.file)
			}
		}
	}
}
