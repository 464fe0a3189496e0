package query

import (
	"context"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"observe/analysis/flip"
	"observe/analysis/news"
	"observe/analysis/release"
	"observe/analysis/snapshot"
	"observe/analysis/version"
	"observe/internal/app/defaults"
	"observe/internal/app/load"
	"observe/internal/config"
	"observe/internal/format"
	"observe/internal/profile"
)

// Diff compares the defaults of two releases of one project, each a version, a
// package file or a source folder. It opens the store only for a version.
func (q Query) Diff(ctx context.Context, from, to string) (*snapshot.Project, flip.Difference, error) {
	if len(q.Projects) != 1 {
		return nil, flip.Difference{}, badArgument("give --project; the releases must be of one project")
	}
	configured := q.Projects[0]
	if configured.Profile.Reader == profile.NoReader && len(configured.Watches) == 0 {
		return nil, flip.Difference{}, badArgument("%s has no defaults to read; name its values under [[project.watch]]", configured.Name)
	}
	// Reading a package makes several times its size in garbage. This keeps the process under 300 MB, and collects none below that.
	debug.SetMemoryLimit(256 << 20)
	debug.SetGCPercent(-1)
	if existing(from) == "" && existing(to) == "" {
		return q.diffVersions(ctx, from, to)
	}
	p := load.Project(q.Config, configured, true)
	var sides [2]defaults.Side
	for i, name := range []string{from, to} {
		var err error
		if path := existing(name); path == "" {
			sides[i], err = q.storedSide(ctx, name)
		} else {
			q.Progress.Doing("reading " + format.Safe(name))
			sides[i], err = defaults.ReadPath(ctx, configured, path, p.URL)
		}
		if err != nil {
			return nil, flip.Difference{}, err
		}
	}
	if a, b := sides[0].OnlyPlugin, sides[1].OnlyPlugin; a != b {
		return nil, flip.Difference{}, badArgument("one side is %s and the other is %s; give two versions of the same package", packageName(p, a), packageName(p, b))
	}
	return p, defaults.Compare(configured, p.Install.Uses, sides[0], sides[1]), nil
}

func packageName(p *snapshot.Project, plugin string) string {
	if plugin == "" {
		return p.Title
	}
	return "the plugin " + plugin
}

// existing returns the file or folder of that name; empty if there is none.
func existing(name string) string {
	if strings.HasPrefix(name, "~") {
		name, _ = config.Absolute(name, ".") // without a home, it is taken as it is
	}
	if _, err := os.Stat(name); err != nil {
		return ""
	}
	return name
}

func (q Query) diffVersions(ctx context.Context, from, to string) (*snapshot.Project, flip.Difference, error) {
	_, ends, err := q.readVersions(ctx, from, to)
	if err != nil {
		return nil, flip.Difference{}, err
	}
	w, err := q.load(load.Scope{Installs: true, Defaults: func(*snapshot.Project, news.Memory, time.Time) snapshot.Needs {
		return snapshot.Needs{Ends: ends, Pairs: []snapshot.Pair{{From: ends[0], To: ends[1]}}, History: true}
	}})
	if err != nil {
		return nil, flip.Difference{}, err
	}
	difference, err := w.Projects[0].Defaults.Between(ends[0], ends[1])
	return w.Projects[0], difference, err
}

func (q Query) storedSide(ctx context.Context, name string) (defaults.Side, error) {
	p, named, err := q.readVersions(ctx, name)
	if err != nil {
		return defaults.Side{}, err
	}
	stored, err := defaults.Open(q.Store, q.Projects[0], p)
	if err != nil {
		return defaults.Side{}, err
	}
	return stored.Side(named[0])
}

// readVersions returns the releases of those names, and reads the ones that have not been read.
func (q Query) readVersions(ctx context.Context, names ...string) (p *snapshot.Project, named release.List, err error) {
	w, err := q.load(load.Scope{Installs: true})
	if err != nil {
		return nil, nil, err
	}
	p = w.Projects[0]
	for _, name := range names {
		r := p.Release(name)
		if r.Channel == version.Other && r.PublishedAt.IsZero() {
			return nil, nil, badArgument("%q is not a file, a folder or a version of %s", name, p.Title)
		}
		named = append(named, r)
	}
	if !q.Projects[0].TracksDefaults() {
		return nil, nil, badArgument("%s has defaults = false, so no version is downloaded; compare files or folders", p.Name)
	}
	_, err = defaults.Ensure(ctx, q.download(), p, named...)
	return p, named, err
}
