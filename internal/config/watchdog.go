package config

// Watchdog is one [[watchdog]] table.
type Watchdog struct {
	Name      string   `toml:"name"`
	HealthURL string   `toml:"health_url"`
	Restart   []string `toml:"restart"`
	Grace     Duration `toml:"grace"`
}

func (c *Config) completeWatchdogs() error {
	for i := range c.Watchdogs {
		if err := c.address("watchdog.health_url", &c.Watchdogs[i].HealthURL); err != nil {
			return err
		}
	}
	return nil
}
