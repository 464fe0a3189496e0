package git

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// Git's own messages hold addresses and local paths, so they are sorted into these.
var (
	errNotInstalled = errors.New("git is not installed")
	errDamaged      = errors.New("git could not read or write its clone")
	errSilent       = errors.New("git got no answer in time")
	errEnded        = errors.New("git had not finished when the run ended")
	errDiskFull     = errors.New("git found the disk full")
	errEmpty        = errors.New("git found no commits")
	errNotFound     = errors.New("git did not find the repository")
	errSignIn       = errors.New("git was asked to sign in")
	errRefused      = errors.New("git was refused")
	errUnreachable  = errors.New("git could not reach the repository")
	errBrokeOff     = errors.New("git's download broke off")
)

// explain gives the reason for which a command failed, from its error and what it wrote.
func explain(ctx context.Context, err error, stderr string) error {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(stderr, phrase) })
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(ctx), errSilent):
		return errSilent
	case ctx.Err() != nil:
		return errEnded
	case errors.Is(err, exec.ErrNotFound):
		return errNotInstalled
	case says("No space left", "quota exceeded"):
		return errDiskFull
	case says("could not read Username", "could not read Password", "Authentication failed"):
		return errSignIn
	case says("couldn't find remote ref HEAD"):
		return errEmpty
	case says("' not found", "Repository not found"):
		return errNotFound
	}
	if status := regexp.MustCompile(`returned error: (\d{3})|RPC failed; HTTP (\d{3})`).FindStringSubmatch(stderr); status != nil {
		return refusal(status[1] + status[2])
	}
	switch {
	case says("remote error"):
		return errRefused
	case says("unable to access", "Could not read from remote", "is this a git repository"):
		return errUnreachable
	case says("RPC failed", "early EOF", "unexpected disconnect", "hung up"):
		return errBrokeOff
	}
	return errDamaged
}

// refusal is the HTTP status with which the remote turned git away.
type refusal string

func (status refusal) Error() string { return errRefused.Error() + " (" + string(status) + ")" }

// lastWords keeps the end of what git writes, and calls heard whenever it does.
type lastWords struct {
	text  []byte
	heard func()
}

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 4096
	w.heard()
	w.text = append(w.text[max(0, len(w.text)-kept):], p...)
	return len(p), nil
}
