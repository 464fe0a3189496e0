package openclaw

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"observe/collectors/javascript"
)

// role is what a declaration does with the config.
type role uint8

const (
	gateway   role = iota // acts on it
	installer             // writes it for a new user
	bystander             // reports on it, checks it or repairs it
)

// roles returns the role of each declaration, by number. It goes by names and by who uses whom, as comments
// and chunks are the bundler's to change: what only the doctor's functions use is the doctor's, whatever its own name.
// offered is what the core offers to plugins, which may be out of sight.
func roles(all, offered []*javascript.Declaration) []role {
	const unreached = bystander + 1
	named, found := make([]role, len(all)), make([]role, len(all))
	for i, d := range all {
		// A default has the role of its users: DEFAULT_SETUP_TIMEOUT is no installer.
		if found[i] = unreached; d.IsFunction || !strings.Contains(d.Name, "DEFAULT") {
			named[i] = roleByName(d.Name)
		}
	}
	var reach func(d *javascript.Declaration, as role)
	reach = func(d *javascript.Declaration, as role) {
		if as = cmp.Or(named[d.Number], as); as >= found[d.Number] {
			return
		}
		found[d.Number] = as
		for _, used := range d.Uses {
			reach(used, as)
		}
		for _, used := range d.Loads {
			reach(used, as)
		}
	}
	for _, d := range all {
		// The command line is what starts the gateway.
		if d.Users == 0 || startsGateway(d.Name) {
			reach(d, gateway)
		}
	}
	for _, d := range offered {
		reach(d, gateway)
	}
	for i := range found {
		if found[i] == unreached {
			found[i] = named[i]
		}
	}
	return found
}

func startsGateway(name string) bool {
	return strings.HasPrefix(name, "start") || strings.HasPrefix(name, "run") && (strings.Contains(name, "Agent") || strings.Contains(name, "Host") || strings.Contains(name, "Gateway"))
}

// roleByName returns the role that a name gives away. A resolver or a predicate has that of its users.
func roleByName(name string) role {
	words := appendWords(make([]string, 0, 12), name)
	if len(words) == 0 || slices.Contains([]string{"resolve", "is", "should", "handle", "execute", "finalize", "start"}, words[0]) {
		return gateway
	}
	found := gateway
	for _, word := range words {
		switch word {
		case "dispatch", "attempt": // the setup of a message or a turn is no installer
			return gateway
		case "doctor", "audit", "status", "migration", "migrations", "migrate", "legacy", "configure", "diagnose", "tui", "findings", "warnings", "repair", "health", "note", "mock":
			found = bystander
		case "onboard", "onboarding", "setup", "wizard":
			found = max(found, installer)
		}
	}
	switch last := words[len(words)-1]; {
	case found != gateway:
		return found
	case words[0] == "prompt":
		return installer
	case len(words) > 1 && (last == "cli" || last == "command" && words[0] != "create"):
		return bystander
	}
	return gateway
}

// wordsOf splits a name or a key into lower-case words, at punctuation and at camelCase humps.
func wordsOf(name string) []string { return appendWords(make([]string, 0, 4), name) }

func appendWords(words []string, name string) []string {
	lower, start := strings.ToLower(name), 0
	for i := 0; i <= len(name) && len(lower) == len(name); i++ {
		isBreak := i == len(name) || !unicode.IsLetter(rune(name[i])) && !unicode.IsDigit(rune(name[i]))
		if isBreak || i > 0 && name[i] != lower[i] && name[i-1] == lower[i-1] {
			if i > start {
				words = append(words, lower[start:i])
			}
			if start = i; isBreak {
				start++
			}
		}
	}
	return words
}
