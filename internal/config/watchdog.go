package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Watchdog is one [[watchdog]] table: a program that should be running.
type Watchdog struct {
	Name string `toml:"name"`
	// Kind picks the built-in probes: openclaw, hermes, hkclaw, or other, which has none.
	Kind string `toml:"kind"`
	// Home is the gateway's own folder, or hkclaw-lite's project.
	Home string `toml:"home"`

	HealthURL    string   `toml:"health_url"`
	Port         int      `toml:"port"`
	PIDFile      string   `toml:"pid_file"`
	Process      string   `toml:"process"`
	Heartbeat    string   `toml:"heartbeat"`
	HeartbeatAge Duration `toml:"heartbeat_age"`
	Command      []string `toml:"command"`

	Restart []string `toml:"restart"`
	// Grace is how long it must be down before a restart.
	Grace *Duration `toml:"grace"`
	// StartTime is how long a start may take.
	StartTime       Duration `toml:"start_time"`
	RestartsPerHour *int     `toml:"restarts_per_hour"`

	// CheckedBy are the schedulers that run this check, once in Every.
	CheckedBy []string `toml:"checked_by"`
	Every     Duration `toml:"every"`
}

// BackupAge is one [[backup_age]] table: a file that should be renewed regularly.
type BackupAge struct {
	Name string `toml:"name"`
	// Path is a file, or a pattern whose newest match counts.
	Path   string   `toml:"path"`
	MaxAge Duration `toml:"max_age"`
}

// SecretExpiry is one [[secret_expiry]] table.
type SecretExpiry struct {
	Name string `toml:"name"`
	// Expires is the date as it was written, with or without quotes.
	Expires any `toml:"expires"`
	// Day is the start of that day in the config's zone. It is zero for the
	// secret named github, if its date is left for GitHub to report.
	Day time.Time `toml:"-"`
}

func (c *Config) completeWatchdogs() error {
	for i := range c.Watchdogs {
		w, key := &c.Watchdogs[i], fmt.Sprintf("watchdog[%d]", i+1)
		if err := cmp.Or(c.completeProbes(w, key), c.completeCare(w, key)); err != nil {
			return err
		}
		if slices.ContainsFunc(c.Watchdogs[:i], func(earlier Watchdog) bool { return earlier.Name == w.Name }) {
			return c.wrong(key+".name", "%q is used twice; give each watchdog a name of its own", w.Name)
		}
	}
	return nil
}

func (c *Config) completeProbes(w *Watchdog, key string) error {
	w.Name = cmp.Or(w.Name, w.Kind)
	if err := c.label(key+".name", &w.Name); err != nil {
		return err
	}
	kinds := []string{"other", KindOpenClaw, KindHermes, KindHkclaw}
	if name := strings.TrimSuffix(w.Name, "-lite"); w.Kind == "" && slices.Contains(kinds, name) {
		w.Kind = name
	}
	w.HeartbeatAge.Duration = cmp.Or(w.HeartbeatAge.Duration, 2*time.Minute)
	// Unlike a base address, this one is asked as it is written.
	w.HealthURL = strings.TrimSpace(w.HealthURL)
	err := cmp.Or(
		choose(c, key+".kind", &w.Kind, kinds...),
		c.address(key+".health_url", new(w.HealthURL)),
		c.resolve(key+".home", &w.Home),
		c.resolve(key+".pid_file", &w.PIDFile),
		c.resolve(key+".heartbeat", &w.Heartbeat),
		c.argumentList(key+".command", w.Command),
	)
	switch {
	case err != nil:
		return err
	case w.Port < 0 || w.Port > 65535:
		return c.wrong(key+".port", "write a number from 1 to 65535")
	case w.Kind == "other" && w.HealthURL+w.PIDFile+w.Process+w.Heartbeat == "" && w.Port == 0 && len(w.Command) == 0:
		return c.wrong(key, "has nothing to check; give health_url, port, pid_file, process, heartbeat or command")
	case w.Kind == KindOpenClaw && w.Home != "" && w.HealthURL == "":
		return c.wrong(key+".health_url", "is missing; an OpenClaw in a home of its own needs it")
	case w.Kind == KindHkclaw && w.Home == "" && w.HealthURL == "":
		return c.wrong(key+".home", "give hkclaw-lite's project folder, which holds .hkclaw-lite")
	}
	return nil
}

func (c *Config) completeCare(w *Watchdog, key string) error {
	w.Grace = cmp.Or(w.Grace, &Duration{90 * time.Second})
	w.StartTime.Duration = cmp.Or(w.StartTime.Duration, 5*time.Minute)
	w.Every.Duration = cmp.Or(w.Every.Duration, 2*time.Minute)
	w.RestartsPerHour = cmp.Or(w.RestartsPerHour, new(3))
	if *w.RestartsPerHour < 1 {
		return c.wrong(key+".restarts_per_hour", "write 1 or more; for no restarts, leave restart out")
	}
	for i := range w.CheckedBy {
		if err := choose(c, key+".checked_by", &w.CheckedBy[i], Schedulers...); err != nil {
			return err
		}
		if w.CheckedBy[i] == w.Kind && w.Name == w.Kind {
			return c.wrong(key+".checked_by", "%s cannot notice its own death; name another scheduler", w.Name)
		}
	}
	return c.argumentList(key+".restart", w.Restart)
}

// argumentList checks a command that is run without a shell. A program that is given as a path is made absolute.
func (c *Config) argumentList(key string, arguments []string) error {
	switch {
	case len(arguments) == 0:
		return nil
	case strings.Contains(filepath.ToSlash(arguments[0]), "/"):
		return c.resolve(key, &arguments[0])
	case arguments[0] == "" || strings.Contains(arguments[0], " "):
		return c.wrong(key, `give the program and each argument apart, like ["openclaw", "gateway", "restart"]`)
	}
	return nil
}

// MayHoldSecret reports whether a command's arguments are more than short words such as `gateway restart`, or announce a secret.
func MayHoldSecret(command []string) bool {
	word, announces := regexp.MustCompile(`^-{0,2}([a-z]{1,12}([.-][a-z]{1,12}){0,2})?$`), regexp.MustCompile(`token|key|secret|pass|auth`)
	return len(command) > 0 && slices.ContainsFunc(command[1:], func(argument string) bool {
		return !word.MatchString(argument) || announces.MatchString(argument)
	})
}

func (c *Config) completeReminders() error {
	for i := range c.BackupAges {
		b, key := &c.BackupAges[i], fmt.Sprintf("backup_age[%d]", i+1)
		if b.Path == "" || b.MaxAge.Duration == 0 {
			return c.wrong(key, "give both path and max_age")
		}
		b.Name = cmp.Or(b.Name, filepath.Base(b.Path))
		if err := c.resolve(key+".path", &b.Path); err != nil {
			return err
		}
	}
	for i := range c.SecretExpiries {
		s, key := &c.SecretExpiries[i], fmt.Sprintf("secret_expiry[%d]", i+1)
		if s.Expires == nil && strings.EqualFold(s.Name, "github") {
			continue
		}
		if s.Name == "" || s.Expires == nil {
			return c.wrong(key, "give both name and expires")
		}
		spelled := strings.NewReplacer("/", "-", ".", "-", "T", " ").Replace(strings.TrimSpace(fmt.Sprint(s.Expires)))
		date, _, _ := strings.Cut(spelled, " ")
		var err error
		if s.Day, err = time.ParseInLocation("2006-1-2", date, c.Zone); err != nil {
			// The text is left out, since people paste the secret itself there.
			return c.wrong(key+".expires", "not a date; write it like 2027-03-31")
		}
	}
	return nil
}

// HasReminders reports whether the config names a backup or a secret to warn of.
func (c *Config) HasReminders() bool { return len(c.BackupAges)+len(c.SecretExpiries) > 0 }

// SelectWatchdogs returns the watchdog with that name, or all of them if name is empty.
// A config with nothing to watch is an error, since silence would read as health.
func (c *Config) SelectWatchdogs(name string) ([]Watchdog, error) {
	if len(c.Watchdogs) == 0 && (name != "" || !c.HasReminders()) {
		return nil, c.wrong("watchdog", "there is nothing to watch; add a [[watchdog]] table with a name, like \"openclaw\"")
	}
	if name == "" {
		return c.Watchdogs, nil
	}
	var names []string
	for _, w := range c.Watchdogs {
		if strings.EqualFold(w.Name, name) {
			return []Watchdog{w}, nil
		}
		names = append(names, w.Name)
	}
	return nil, c.wrong("watchdog", "none is named %q; choose one of %s", name, strings.Join(names, ", "))
}
