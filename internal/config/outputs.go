package config

import (
	"cmp"
	"path/filepath"
)

// Note is the [note] table.
type Note struct {
	Path string `toml:"path"`
	// Position is where a new entry goes: "end" or "top".
	Position string `toml:"position"`
	// ReviewEvery is the time between review entries; zero for none.
	ReviewEvery *Duration `toml:"review_every"`
}

// Report is the [report] table.
type Report struct {
	Dir string `toml:"dir"`
}

// PagePath is where the HTML page is written.
func (r Report) PagePath() string { return filepath.Join(r.Dir, "index.html") }

func (c *Config) completeOutputs() error {
	c.Note.Path = cmp.Or(c.Note.Path, filepath.Join(c.DataDir, "observe.org"))
	c.Note.ReviewEvery = cmp.Or(c.Note.ReviewEvery, &Duration{7 * day})
	c.Report.Dir = cmp.Or(c.Report.Dir, filepath.Join(c.DataDir, "report"))
	return cmp.Or(
		c.resolve("note.path", &c.Note.Path),
		choose(c, "note.position", &c.Note.Position, "end", "top"),
		c.resolve("report.dir", &c.Report.Dir),
	)
}
