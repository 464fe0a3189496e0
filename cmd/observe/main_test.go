package main

import (
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	u := newUser(t, nowhere)
	var check func(path []string, commands []*cli.Command)
	check = func(path []string, commands []*cli.Command) {
		for _, command := range commands {
			if command.Hidden {
				continue
			}
			path := append(path[:len(path):len(path)], command.Name)
			_, example, _ := strings.Cut(command.Description, "Example: ")
			if help := u.do(append(path, "--help")...); !strings.Contains(example, "observe "+path[0]) || !strings.Contains(help, command.Usage) {
				t.Errorf("%v has no usage or no example:\n%s", path, help)
			}
			if help := u.do(append([]string{"help"}, path...)...); help != u.do(append(path, "--help")...) {
				t.Errorf("help %v differs from --help:\n%s", path, help)
			}
			check(path, command.Subcommands)
		}
	}
	check(nil, commands())
	for _, word := range []string{"help", "--help", "-h"} {
		mustContain(t, u.do(word), "Exit codes", "watchdog", "--help")
	}
}

func TestMistakesExitWithTwo(t *testing.T) {
	u := newUser(t, nowhere)
	for line, want := range map[string]string{
		"rnu":                           `"rnu" is not a command`,
		"help --all":                    "flag provided but not defined",
		"help rnu":                      `"rnu" is not a command`,
		"outbox --help resend":          `"resend" is not a command`,
		"run --fast":                    "flag provided but not defined",
		"releases openclaw":             `stray argument "openclaw"`,
		"releases --project nope":       "choose one of openclaw, hermes",
		"stars --now 01/02/2026":        "write it like 2026-04-15T12:40:00Z",
		"run --config missing.toml":     "missing.toml: no such file",
		"--config missing.toml run":     "missing.toml: no such file",
		"backup export":                 "give one file",
		"upgrade --from 2026.7.1":       "give --project",
		"upgrade --project hermes --to": "flag needs an argument",
	} {
		if got := u.try(strings.Fields(line)...); got.code != exitUsage || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("observe %s: got %+v, want %q", line, got, want)
		}
	}
}

func TestSpellingsOfOneTime(t *testing.T) {
	seoul, want := time.FixedZone("KST", 9*3600), time.Date(2026, 4, 14, 15, 0, 0, 0, time.UTC)
	for _, text := range []string{"2026-04-14T15:00:00Z", "2026-04-14t15:00z", "2026-04-15T00:00+09:00", " 2026-04-15 00:00", "2026-04-15"} {
		if got, err := parseTime("--now", text, seoul); !got.Equal(want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	u := newUser(t, nowhere)
	mustContain(t, u.do("--version"), "observe version 0.")
	mustContain(t, u.do("completion", "words", "--"), "upgrade\n", "--config\n")
	mustContain(t, u.do("completion", "words", "--", "--config", "x", "backup", "import"), "--with-config\n")
	mustContain(t, u.do("completion", "fish"), "complete -c observe", "dry-run")
}
