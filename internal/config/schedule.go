package config

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strings"
	"time"
)

// Schedule is the [schedule] table.
type Schedule struct {
	Every Duration `toml:"every"`
	// Daily is a time of day, as 15:04, in the config's time zone.
	Daily string `toml:"daily"`
	// Scheduler is one of Schedulers; empty when the config leaves the choice open.
	Scheduler string `toml:"scheduler"`
	// Name starts the name of each job, and tells two configs on one machine apart.
	Name string `toml:"name"`
}

// Schedulers are the names of the schedulers. The first stands for the operating system's own.
var Schedulers = []string{"system", "systemd", "launchd", "windows", "openclaw", "hermes"}

// Serve is the [serve] table.
type Serve struct {
	// Listen is host:port.
	Listen       string `toml:"listen"`
	PasswordFile string `toml:"password_file"`
	// Hosts are further names under which the server may be asked.
	Hosts []string `toml:"hosts"`
}

// PasswordVariable holds the server's password, where there is no password_file.
const PasswordVariable = "OBSERVE_SERVE_PASSWORD"

// ServePassword returns the server's password; empty if there is none.
func (c *Config) ServePassword() (string, error) {
	if c.Serve.PasswordFile != "" {
		return c.Secret("serve.password_file", c.Serve.PasswordFile)
	}
	return strings.TrimSpace(os.Getenv(PasswordVariable)), nil
}

// ParseTimeOfDay reads a time like 9:00 or 9:30pm, and returns it as 15:04.
func ParseTimeOfDay(text string) (string, error) {
	plain := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	for _, layout := range []string{"15:04", "15:04:00", "3:04pm", "3pm"} {
		if t, err := time.Parse(layout, plain); err == nil {
			return t.Format("15:04"), nil
		}
	}
	return "", fmt.Errorf(`%q is not a time of day; write it like "09:00"`, text)
}

// ParseListen reads host:port, or a port alone, which is one of 127.0.0.1.
func ParseListen(text string) (string, error) {
	address := strings.TrimSpace(text)
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil || port == "" {
		return "", fmt.Errorf(`%q is not an address to listen on; write it like "127.0.0.1:8377"`, text)
	}
	return address, nil
}

func (c *Config) completeSchedule() (err error) {
	s := &c.Schedule
	if s.Every.Duration != 0 && s.Daily != "" {
		return c.wrong("schedule", "has both every and daily; keep one")
	}
	if s.Daily != "" {
		if s.Daily, err = ParseTimeOfDay(s.Daily); err != nil {
			return c.wrong("schedule.daily", "%v", err)
		}
	}
	if s.Scheduler != "" {
		if err := choose(c, "schedule.scheduler", &s.Scheduler, Schedulers...); err != nil {
			return err
		}
	}
	s.Name = cmp.Or(s.Name, "observe")
	return c.label("schedule.name", &s.Name)
}

func (c *Config) completeServe() (err error) {
	if c.Serve.Listen, err = ParseListen(cmp.Or(c.Serve.Listen, "8377")); err != nil {
		return c.wrong("serve.listen", "%v", err)
	}
	return c.resolve("serve.password_file", &c.Serve.PasswordFile)
}

// label checks a name that becomes part of the name of a file or a job, and puts it in lower case.
func (c *Config) label(key string, name *string) error {
	*name = strings.ToLower(strings.TrimSpace(*name))
	if !projectName.MatchString(*name) {
		return c.wrong(key, "%q will not do; use letters, digits, dots and hyphens", *name)
	}
	return nil
}
