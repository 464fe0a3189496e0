package config

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Duration is a length of time, written like "90s", "6h" or "3d".
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = ParseDuration(string(text))
	return err
}

// ParseDuration is time.ParseDuration with whole days, and with no negative lengths.
func ParseDuration(text string) (time.Duration, error) {
	plain := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if count, inDays := strings.CutSuffix(plain, "d"); inDays {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return time.Duration(days) * day, nil
		}
	}
	length, err := time.ParseDuration(plain)
	if err != nil || length < 0 {
		return 0, fmt.Errorf(`%q is not a length of time; write it like "90s", "6h" or "3d"`, text)
	}
	return length, nil
}

// Absolute expands a leading ~ and resolves a relative path against dir.
func Absolute(path, dir string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return path, fmt.Errorf("expand ~: %w", err)
		}
		path = filepath.Join(home, path[1:])
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Abs(path)
}

// resolve makes a path absolute, if it is set. A relative one starts at the
// config's folder, so that a scheduler's working folder does not matter.
func (c *Config) resolve(key string, path *string) (err error) {
	if *path == "" {
		return nil
	}
	if strings.HasPrefix(*path, "$") || strings.HasPrefix(*path, "%") {
		return c.wrong(key, "variables are not expanded; write the whole path, or start it with ~")
	}
	if *path, err = Absolute(*path, filepath.Dir(c.Path)); err != nil {
		return c.wrong(key, "%v; write the whole path", err)
	}
	return nil
}

// address checks an http or https address, if it is set, and drops its closing slash.
func (c *Config) address(key string, address *string) error {
	if *address == "" {
		return nil
	}
	*address = strings.TrimRight(strings.TrimSpace(*address), "/")
	parsed, err := url.Parse(*address)
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return c.wrong(key, "not an address; start it with http:// or https://")
	case parsed.User != nil:
		return c.wrong(key, "holds a user name or a password, which would be shown; leave them out")
	}
	return nil
}

// choose checks that a value, in any letter case, is one of the choices. The first is the default.
func choose[T ~string](c *Config, key string, value *T, choices ...T) error {
	*value = T(strings.ToLower(strings.TrimSpace(string(*value))))
	if *value == "" {
		*value = choices[0]
	}
	if !slices.Contains(choices, *value) {
		return c.wrong(key, "%q is not known; choose one of %q", *value, choices)
	}
	return nil
}
