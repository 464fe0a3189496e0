package flip

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"

	"observe/internal/profile"
)

// The words of a key that say what is at stake, in any project.
var (
	accessWords = strings.Fields(`exec shell terminal sudo network ssrf private visibility allow allowed allowlist dangerously insecure unsafe
		permission permissions access bind listen cors public anonymous cross dispatch evaluate telemetry share sharing pairing approve`)
	// ownAccessWords are about access only at the end of a key: further up, they name a whole section.
	ownAccessWords = strings.Fields("tools policy hooks join")
	spendingWords  = strings.Fields("cron triggers background autonomous")
	deletionWords  = strings.Fields("delete prune retention purge cleanup maintenance disk expire")
	// A guard widens access when it is turned off.
	guardWords = strings.Fields("approval approvals ask security sandbox redact require strict safe deny block auth authentication tls ssl verify confirm")
	// unaskedWords say that something happens by itself.
	unaskedWords = strings.Fields("auto automatic automatically autonomous")
)

// The phrases of a help text that say the same. They are fewer, as a text has many words.
var (
	accessPhrases   = []string{"shell", "execute", "sandbox", "approval", "private network", "credential", "other agents", "cross-agent", "authenticat", "without asking"}
	spendingPhrases = []string{"model call", "llm call", "billed", "token spend", "background run"}
	deletionPhrases = []string{"deletes", "deleted", "prunes", "pruned"}
)

// The modes that turn a thing off, and those that are plainly open or plainly strict.
var (
	closedModes = strings.Fields("off none never deny disabled false")
	openModes   = strings.Fields("full all any open auto smart public lan allow yolo * unrestricted")
	strictModes = strings.Fields("allowlist pairing manual ask on-miss pending strict loopback localhost sandbox self tree owner read-only")
	// openWords make any mode an open one, as in "danger-full-access".
	openWords = strings.Fields("danger dangerous unsafe bypass")
)

// stake is what a key puts at stake, as its name and upstream's help text tell.
type stake struct{ access, guard, spending, deletion bool }

func stakeOf(key, help string, v profile.Vocabulary) stake {
	// A section far above a key says what area it is in, and not what it does.
	all, own := splitWords(key), splitWords(lastTwoParts(key))
	what, _, _ := strings.Cut(strings.ToLower(help), ". ")
	says := func(phrases []string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(what, phrase) })
	}
	subject := splitWords(lastPart(strings.TrimSuffix(key, ".enabled")))
	isRemote := subject.has([]string{"remote"}) // further up, it names a service that the gateway calls
	return stake{
		access:   all.has(accessWords, v.Access) || subject.last().has(ownAccessWords) || isRemote || says(accessPhrases),
		guard:    all.has(guardWords),
		spending: own.has(spendingWords, v.Spending) || says(spendingPhrases),
		deletion: all.has(deletionWords) || says(deletionPhrases),
	}
}

func isClosed(value any) bool {
	mode, _ := value.(string)
	return value == false || value == nil || slices.Contains(closedModes, strings.ToLower(mode))
}

// Direction says which way a change moves what the gateway, or a stranger, may do.
type Direction string

// The directions. A change that is not about access has none.
const (
	Loosens  Direction = "loosens"
	Tightens Direction = "tightens"
)

// direction compares two values of a key. A new key has no old value, and is compared with having no such feature or guard.
func (s stake) direction(key string, old, new any) Direction {
	if addresses := isAddress(old) && isAddress(new); !s.access && !s.guard && !addresses {
		return ""
	}
	// In allowInsecureAuth the first word decides, and in sandbox.allowHost the last part does.
	own := splitWords(lastPart(key))
	if feature := splitWords(lastPart(parent(key))); lastPart(key) == "enabled" && feature.has(accessWords) && feature.has(guardWords) {
		return "" // execApprovals may be the check, or a place from which it is waved through
	}
	isGuard := s.guard && !own.has(accessWords) || len(own) > 0 && own[:1].has(guardWords)
	order := cmp.Compare(strictness(new, isGuard), strictness(old, isGuard))
	if before, isList := old.([]any); isList {
		after, _ := new.([]any)
		if order = cmp.Compare(countMissing(before, after), countMissing(after, before)); own.has([]string{"deny", "block", "blocked"}) {
			order = -order
		}
	} else if isQuantity(old, new) {
		return ""
	}
	return map[int]Direction{-1: Loosens, 1: Tightens}[order]
}

func isAddress(value any) bool {
	text, _ := value.(string)
	_, err := netip.ParseAddr(text)
	return err == nil || text == "localhost"
}

func isLoopback(value any) bool {
	text, _ := value.(string)
	address, err := netip.ParseAddr(text)
	return err == nil && address.IsLoopback() || text == "localhost"
}

// strictness puts a value on a scale from 0, which lets anything through, to 3, which lets nothing.
func strictness(value any, isGuard bool) int {
	mode, _ := value.(string)
	address, notAnAddress := netip.ParseAddr(mode)
	switch {
	case mode == "deny":
		return 3
	case isClosed(value) && isGuard, value == true && !isGuard, slices.Contains(openModes, mode), splitWords(mode).has(openWords), notAnAddress == nil && address.IsUnspecified():
		return 0
	case isClosed(value):
		return 3
	case value == true, slices.Contains(strictModes, mode), notAnAddress == nil && address.IsLoopback():
		return 2
	}
	return 1
}

// countMissing counts the items of one list that the other lacks. A wildcard stands for many.
func countMissing(list, other []any) int {
	n := 0
	for _, item := range list {
		text, isText := item.(string)
		if !isText || slices.ContainsFunc(other, func(o any) bool { return o == any(text) }) {
			continue
		}
		if n++; text == "*" {
			n += len(other) + 1
		}
	}
	return n
}

func isStrictMode(choice json.RawMessage) bool {
	mode, _ := decode(choice).(string)
	return slices.Contains(strictModes, mode)
}
