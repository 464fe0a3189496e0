package config

import (
	"cmp"
	"net/url"
	"os"
	"strings"
	"time"

	"observe/internal/textfile"
)

// GitHub is the [github] table. The addresses have no closing slash.
type GitHub struct {
	APIURL    string `toml:"api_url"`
	WebURL    string `toml:"web_url"`
	RawURL    string `toml:"raw_url"`
	TokenFile string `toml:"token_file"`
	// Timeout is how long a host may stay silent, and Deadline how long all collection may take.
	Timeout  *Duration `toml:"timeout"`
	Deadline *Duration `toml:"deadline"`
}

func (c *Config) completeGitHub() error {
	g := &c.GitHub
	g.APIURL = cmp.Or(g.APIURL, "https://api.github.com")
	g.WebURL = cmp.Or(g.WebURL, "https://github.com")
	g.RawURL = cmp.Or(g.RawURL, "https://raw.githubusercontent.com")
	g.Timeout = cmp.Or(g.Timeout, &Duration{15 * time.Second})
	g.Deadline = cmp.Or(g.Deadline, &Duration{20 * time.Minute})
	if g.Timeout.Duration == 0 {
		return c.wrong("github.timeout", `write a length of time above zero, like "15s"`)
	}
	if g.Deadline.Duration == 0 {
		return c.wrong("github.deadline", `write a length of time above zero, like "20m"`)
	}
	return cmp.Or(
		c.address("github.api_url", &g.APIURL),
		c.address("github.web_url", &g.WebURL),
		c.address("github.raw_url", &g.RawURL),
		c.resolve("github.token_file", &g.TokenFile),
	)
}

// GitSharesToken reports whether web_url is the API's own site, and no mirror, so that git may be given the API's token.
func (g GitHub) GitSharesToken() bool {
	api, apiErr := url.Parse(strings.ToLower(g.APIURL))
	site, siteErr := url.Parse(strings.ToLower(g.WebURL))
	return apiErr == nil && siteErr == nil && api.Scheme == site.Scheme &&
		(api.Hostname() == site.Hostname() || api.Hostname() == "api."+site.Hostname())
}

// GitHubToken returns the token from token_file, GITHUB_TOKEN or GH_TOKEN; empty if there is none.
func (c *Config) GitHubToken() (string, error) {
	if c.GitHub.TokenFile != "" {
		return c.Secret("github.token_file", c.GitHub.TokenFile)
	}
	return strings.TrimSpace(cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))), nil
}

// Secret reads the one-line file that a key names.
func (c *Config) Secret(key, path string) (string, error) {
	text, err := textfile.Read(path)
	if err != nil {
		// The path is left out, since people paste the secret itself there.
		return "", c.wrong(key, "the file cannot be read; give the path of a file that holds the secret")
	}
	secret := strings.TrimSpace(string(text))
	if secret == "" || strings.ContainsAny(secret, "\r\n") {
		return "", c.wrong(key, "%s must hold the secret alone, on one line", path)
	}
	return secret, nil
}
