package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"observe/collectors/github"
	"observe/collectors/install"
	"observe/collectors/npm"
	"observe/collectors/web"
	"observe/internal/program"
	"observe/reports/table"
)

const (
	// patience bounds a check that starts a program.
	patience = 30 * time.Second
	// expirySoon is how long before a token expires that is warned of.
	expirySoon = 14 * 24 * time.Hour
)

func (patient) git(ctx context.Context) []Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	version, err := program.Command(ctx, "git", "--version").Output()
	if err != nil {
		return failed("git", err, "install git; without it, commits and contributors come from the API and its limit")
	}
	return ok("git", "%s", strings.TrimSpace(string(version)))
}

func (p patient) npm(ctx context.Context) []Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, project := range p.config.Projects {
		name := project.Profile.Package
		if name == "" || !project.TracksDefaults() {
			continue
		}
		versions, err := npm.Versions(ctx, name)
		switch {
		case errors.Is(err, npm.ErrNoProgram):
			return failed("npm", err, "install Node.js, or set defaults = false for "+project.Name+", whose defaults are then not judged")
		case err != nil:
			return failed("npm", err, "check the network and npm's registry, with `npm view "+name+" version`")
		}
		return ok("npm", "lists %s of %s", table.Count(len(versions), "version"), name)
	}
	return ok("npm", "no project needs it")
}

// gitHub makes one request, which counts against no limit.
func (p patient) gitHub(ctx context.Context) []Finding {
	token, unreadable := p.config.GitHubToken()
	api := github.New(web.Host{URL: p.config.GitHub.APIURL, Token: token, Now: p.now})
	defer api.Close()
	unanswered := api.Ask(ctx)
	standing := api.Standing()
	expires, answered := api.TokenExpires()

	var findings []Finding
	const renew = "make a new one, which needs no scope, and put it where the old one is"
	switch {
	case unreadable != nil:
		findings = failed("token", unreadable, "mend github.token_file, or remove it")
	case token == "":
		findings = ok("token", "none is set, and none is needed")
	case standing.TokenRefused:
		findings = failed("token", errors.New("GitHub refuses it"), renew)
	case !answered:
		findings = warning("token", "it is set, but GitHub could not be asked about it", "run `observe doctor` again when the API answers")
	case !expires.IsZero() && expires.Before(p.now.Add(expirySoon)):
		findings = warning("token", "it expires at "+table.Minute(expires.In(p.now.Location())), renew)
	default:
		findings = ok("token", "GitHub accepts it")
	}
	return append(findings, p.rateLimit(standing, unanswered)...)
}

func (p patient) rateLimit(standing web.Standing, unanswered error) []Finding {
	const check = "rate limit"
	switch {
	case standing.Limit.Until.After(p.now):
		spent := fmt.Errorf("it is spent until %s", table.Minute(standing.Limit.Until.In(p.now.Location())))
		return failed(check, spent, "wait, or set github.token_file to a token of its own")
	case unanswered != nil:
		return failed(check, unanswered, "check the network, any proxy, and github.api_url")
	case standing.Hourly == 0:
		return ok(check, "the API states none")
	}
	return ok(check, "%s of %s requests are left this hour", table.Int(standing.Remaining), table.Int(standing.Hourly))
}

// installs checks what "for me" rests on: the version that the user runs, and their settings.
func (p patient) installs(context.Context) (findings []Finding) {
	for _, project := range p.config.Projects {
		if project.Profile.Settings.Program == "" {
			continue
		}
		found := install.Find(project.Profile, project.Running, project.Settings)
		version := cmp.Or(found.Version, "not found here, so verdicts are not measured from your version")
		switch {
		case found.Problem != "":
			findings = append(findings, failed(project.Name, errors.New(found.Problem), "mend that file, or name the right one as the project's settings")...)
		case found.SettingsRead && found.Version == "":
			findings = append(findings, warning(project.Name, "its settings are here, but its version was not found", "put its command on PATH, or set the project's running")...)
		case found.SettingsRead:
			findings = append(findings, ok(project.Name, "%s, with %s set", version, table.Count(len(found.SetKeys), "key"))...)
		default:
			findings = append(findings, ok(project.Name, "%s", version)...)
		}
	}
	return findings
}
