package config

import "cmp"

// Defaults is the [defaults] table.
type Defaults struct {
	// BudgetMB bounds what one run downloads to fill in history.
	BudgetMB *int `toml:"budget_mb"`
}

// Watch is one [[project.watch]] table: a named value in a file, followed from tag to tag.
type Watch struct {
	File string `toml:"file"`
	// Value is the name of a constant, or a dotted path into a data file.
	Value string `toml:"value"`
	// Key is the name that it is reported under.
	Key string `toml:"key"`
}

func (c *Config) completeDefaults() error {
	c.Defaults.BudgetMB = cmp.Or(c.Defaults.BudgetMB, new(1000))
	if *c.Defaults.BudgetMB < 0 {
		return c.wrong("defaults.budget_mb", "write a number of megabytes, 0 or more")
	}
	return nil
}

func (c *Config) completeWatches(p *Project, key string) error {
	for i := range p.Watches {
		watch := &p.Watches[i]
		if watch.File == "" || watch.Value == "" {
			return c.wrong(key+".watch", "give both file and value")
		}
		watch.Key = cmp.Or(watch.Key, watch.Value)
	}
	return nil
}
