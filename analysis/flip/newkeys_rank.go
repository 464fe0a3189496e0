package flip

import (
	"slices"
	"strings"

	"observe/internal/fact"
)

var (
	// limitWords end or start the name of a number that holds something back.
	limitWords = strings.Fields("timeout max limit threshold ttl idle retention grace deadline budget cap")
	// escapeWords name a switch that brings back what used to be allowed.
	escapeWords = strings.Fields("dangerously insecure unsafe legacy")
	// laxWords name what is allowed until someone thinks to forbid it.
	laxWords = strings.Fields("private fallback")
	// admissionWords name a way to let a device or a person in.
	admissionWords = strings.Fields("pairing approve")
	// neutralModes are how a new choice names what has always happened.
	neutralModes = strings.Fields("always all inherit default auto automatic standard normal")
)

// rank is 0 for a new key that does nothing. Most only give a name to what has always happened, so
// one is important only if the release notes say that something is now different, or it acts unasked and the old release has no trace of it.
func (n newKeys) rank(c Change) (int, Direction) {
	value, name := decode(c.New), splitWords(lastTwoParts(c.Key))
	_, isNumber := value.(float64)
	_, isTime := seconds(value)
	list, isList := value.([]any)
	switch {
	case slices.Contains(n.context.AlwaysReport, c.Key) && !isClosed(value):
		return 2, ""
	case isNumber:
		// A table has every number, so there the name must show that it holds something back.
		own := splitWords(lastPart(c.Key))
		acts := n.notes.announcesChange(c) || own.has(limitWords, timeWords) || !isTable(c.Form) && !slices.Contains(own, "port")
		return minorIf(value != 0.0 && acts || n.notes.names(c.Key)), ""
	case isTime:
		return 3, ""
	case isList:
		return minorIf(len(list) > 0 && (c.Form == fact.FormList || stakeOf(c.Key, c.Help, n.context.Vocabulary).access || slices.Contains(name, "roots") || n.notes.statesChange(c))), ""
	case isLoopback(value): // a server that is given no address listens on all
		return 3, Tightens
	case value == nil || !isSwitch(c.Key, value) || n.notes.offersAsOld(c):
		return 0, ""
	case name.has(escapeWords), slices.Contains(name, "allow") && name.has(laxWords): // on, it allows what always was allowed
		return minorIf(isClosed(value)), Tightens
	case isClosed(value) && lastPart(c.Key) == "enabled" && !n.keys.before[parent(c.Key)] && !n.wasThere(c.Key):
		return 0, "" // a new feature that is off
	case isClosed(value) && n.notes.makesOptional(c):
		return 2, ""
	case isClosed(value):
		return minorIf(n.notes.announcesChange(c)), ""
	case value == "allow", value == true && strings.HasPrefix(lastPart(c.Key), "allow"):
		return 3, "" // what could not be forbidden was most likely allowed
	case value == true, lastPart(c.Key) == "enabled":
		return n.switchRank(c)
	case c.Form == fact.FormGuard && (slices.Contains(neutralModes, value.(string)) || !n.notes.statesChange(c)):
		return 0, "" // the code asks for the other choices, and for this one goes on as it always did
	}
	return n.modeRank(c, value.(string)), ""
}

func minorIf(acts bool) int {
	if acts {
		return 3
	}
	return 0
}

// switchRank ranks a new switch that is on.
func (n newKeys) switchRank(c Change) (int, Direction) {
	s := stakeOf(c.Key, c.Help, n.context.Vocabulary)
	var direction Direction
	if s.access && !s.guard {
		direction = Loosens
	}
	isFeature := lastPart(c.Key) == "enabled" && !IsUnder(parent(c.Key), n.context.Vocabulary.Plugins)
	namesSpending := splitWords(lastPart(c.Key)).has(spendingWords, n.context.Vocabulary.Spending)
	stated := n.notes.statesChange(c)
	acts := splitWords(lastTwoParts(c.Key)).has(unaskedWords, admissionWords) || stated
	switch {
	case !stated && n.onlyOptsOut(c.Key):
		return 3, ""
	case !stated && n.wasThere(c.Key):
		return 3, direction
	case namesSpending, (s.access || s.spending || s.deletion) && (acts || isFeature):
		return 1, direction
	case acts:
		return 2, direction
	}
	return 3, direction
}

// modeRank ranks a new mode that is not off. How a feature works matters little while the feature is new too, unless it acts unasked.
func (n newKeys) modeRank(c Change, mode string) int {
	s := stakeOf(c.Key, c.Help, n.context.Vocabulary)
	hasChoices, isNeutral, inNewFeature := len(n.new.Choices[c.Key]) > 0, slices.Contains(neutralModes, mode), !n.keys.before[parent(c.Key)]
	announced, atStake := n.notes.announcesChange(c), s.access || s.spending || s.deletion
	switch plainlyActs := n.notes.statesChange(c) && hasChoices && !isNeutral && !inNewFeature; {
	case s.guard && slices.Contains(openModes, mode) && slices.ContainsFunc(n.new.Choices[c.Key], isStrictMode):
		return 1
	case atStake && (plainlyActs || splitWords(lastTwoParts(c.Key)).has(unaskedWords) && !n.wasThere(c.Key)):
		return 1
	case plainlyActs:
		return 2
	case lastPart(c.Key) == "mode":
		return minorIf(announced || inNewFeature || !isNeutral)
	case !hasChoices:
		return minorIf((announced || n.notes.names(c.Key)) && !splitWords(c.Key).last().has(nameWords))
	}
	return minorIf(announced || n.notes.names(c.Key) || !isNeutral)
}

// onlyOptsOut reports whether a new switch does nothing but make functions say no that the old release had too.
func (n newKeys) onlyOptsOut(key string) bool {
	code := n.after[key].code()
	return len(code) > 0 && !slices.ContainsFunc(code, func(d fact.Default) bool { return !slices.Contains(n.old.Predicates, d.Predicate) })
}

// wasThere reports whether the old release already has what a new key switches: one of
// its keys, functions or constants has all the words of the key's last two telling parts.
func (n newKeys) wasThere(key string) bool {
	subject := n.notes.subjectWords(key)
	hasAll := func(name string) bool {
		name = strings.ToLower(name)
		return len(subject) > 0 && !slices.ContainsFunc(subject, func(word string) bool { return !strings.Contains(name, word) })
	}
	return slices.ContainsFunc(n.old.Keys, hasAll) || slices.ContainsFunc(n.old.Values, func(d fact.Default) bool { return hasAll(d.In) || hasAll(d.Symbol) })
}
