package config

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"observe/collectors/watch"
)

// Defaults is the [defaults] table.
type Defaults struct {
	// BudgetMB bounds what one run downloads for one project, beyond what the verdict needs.
	BudgetMB *int `toml:"budget_mb"`
}

const defaultBudgetMB = 1000

func (c *Config) completeDefaults() error {
	c.Defaults.BudgetMB = cmp.Or(c.Defaults.BudgetMB, new(defaultBudgetMB))
	if *c.Defaults.BudgetMB < 0 {
		return c.wrong("defaults.budget_mb", "write a number of megabytes, 0 or more")
	}
	return nil
}

// Watch is one [[project.watch]] table.
type Watch = watch.Watch

func (c *Config) completeWatches(p *Project, key string) error {
	for i := range p.Watches {
		w, key := &p.Watches[i], fmt.Sprintf("%s.watch[%d]", key, i+1)
		w.File = strings.TrimPrefix(path.Clean(strings.ReplaceAll(strings.TrimSpace(w.File), `\`, "/")), "/")
		w.Value = strings.TrimSpace(w.Value)
		w.Key = cmp.Or(strings.TrimSpace(w.Key), w.Value)
		switch {
		case w.File == "." || !fs.ValidPath(w.File):
			return c.wrong(key+".file", `write a path within the repository, like "src/config.ts"`)
		case !watch.Reads(w.File):
			return c.wrong(key+".file", "%s is not a JavaScript, TypeScript, Python, JSON, YAML or TOML file", w.File)
		case w.Value == "":
			return c.wrong(key+".value", `write the name of a constant, or a path like "server.port"`)
		case slices.ContainsFunc(p.Watches[:i], func(other Watch) bool { return other.Key == w.Key }):
			return c.wrong(key+".key", "%q is used twice; give each watch a key of its own", w.Key)
		}
	}
	return nil
}
