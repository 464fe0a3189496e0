package config

import (
	"cmp"
	"time"
)

// Opinion is the [opinion] table. Each role is a command, as an argument list,
// that reads a prompt and prints an answer. With no owner, no opinion is asked.
type Opinion struct {
	Owner    []string  `toml:"owner"`
	Reviewer []string  `toml:"reviewer"`
	Arbiter  []string  `toml:"arbiter"`
	Rounds   *int      `toml:"rounds"`
	Timeout  *Duration `toml:"timeout"`
}

func (c *Config) completeOpinion() error {
	o := &c.Opinion
	o.Rounds = cmp.Or(o.Rounds, new(2))
	o.Timeout = cmp.Or(o.Timeout, &Duration{2 * time.Minute})
	switch {
	case (len(o.Reviewer) == 0) != (len(o.Arbiter) == 0):
		return c.wrong("opinion", "a reviewer and an arbiter go together; give both or neither")
	case len(o.Owner) == 0 && len(o.Reviewer) > 0:
		return c.wrong("opinion.owner", "is missing; give the command that writes the draft")
	case *o.Rounds < 1:
		return c.wrong("opinion.rounds", "write 1 or more")
	case o.Timeout.Duration == 0:
		return c.wrong("opinion.timeout", `write a length of time above zero, like "2m"`)
	}
	return cmp.Or(c.argumentList("opinion.owner", o.Owner), c.argumentList("opinion.reviewer", o.Reviewer), c.argumentList("opinion.arbiter", o.Arbiter))
}
