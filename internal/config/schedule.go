package config

// Schedule is the [schedule] table.
type Schedule struct {
	Every Duration `toml:"every"`
	Daily string   `toml:"daily"`
}

func (c *Config) completeSchedule() error {
	if c.Schedule.Every.Duration != 0 && c.Schedule.Daily != "" {
		return c.wrong("schedule", "has both every and daily; keep one")
	}
	return nil
}
