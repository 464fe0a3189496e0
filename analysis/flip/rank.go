package flip

import (
	"slices"
	"strings"
	"unicode"

	"observe/internal/fact"
)

// The words of a key that say what is at stake.
const (
	accessWords = " exec shell terminal elevated sudo network ssrf private visibility tools allow allowed allowlist dangerously insecure" +
		" permission permissions access remote bind cross hooks dispatch autonomous evaluate telemetry share sharing policy yolo "
	spendingWords = " dreaming heartbeat cron triggers background autonomous swarm curator "
	deletionWords = " delete prune retention purge cleanup maintenance disk expire "
	// A guard widens access when it is turned off.
	guardWords  = " approval approvals ask security sandbox redact require strict safe deny block auth verify confirm guard "
	vendorWords = " provider vendor "
	// closedModes are the values that turn a thing off.
	closedModes = " off none never deny disabled false "
)

// rank says how much a change matters, from 1 to 4.
func rank(c Change, newVendor bool) int {
	key, old, new := wordsOf(c.Key), decode(c.Old), decode(c.New)
	switch {
	case c.NoKey, c.Form == fact.FormTemplate:
		return 4
	case newVendor:
		return 1
	case isPrimaryModel(c.Key):
		return modelRank(old, new)
	case isQuantity(old, new):
		return key.quantityRank(old, new, c.Retired)
	case isRespelled(old, new):
		return 3
	case isSwitch(old) && isSwitch(new):
		return key.switchRank(new)
	case c.Form != fact.FormWatched && (isText(old) || isText(new)):
		return 4
	}
	return 3
}

type keyWords []string

// wordsOf returns the words of a key. Spending is a matter of a feature's own
// switches, so it is not told from the sections further up.
func wordsOf(key string) keyWords {
	above := parent(parent(key))
	general := slices.DeleteFunc(splitWords(above), func(word string) bool { return keyWords{word}.has(spendingWords) })
	return append(general, splitWords(key[len(above):])...)
}

func (k keyWords) has(lists ...string) bool {
	return slices.ContainsFunc(k, func(word string) bool {
		return slices.ContainsFunc(lists, func(list string) bool { return strings.Contains(list, " "+word+" ") })
	})
}

func (k keyWords) switchRank(new any) int {
	mode, isMode := new.(string)
	closed := isClosed(new)
	switch {
	case k.has(guardWords) && (isMode || closed) && mode != "deny":
		return 1
	case k.has(accessWords, spendingWords, deletionWords) && !closed:
		return 1
	case isMode && k[max(len(k)-1, 0):].has(vendorWords):
		return 1
	}
	return 2
}

func isClosed(value any) bool {
	mode, _ := value.(string)
	return value == false || value == nil || strings.Contains(closedModes, " "+mode+" ")
}

// isRespelled reports whether a boolean became a mode that is just as on, or just as off.
func isRespelled(old, new any) bool {
	wasOn, wasBoolean := old.(bool)
	_, isMode := new.(string)
	return wasBoolean && isMode && wasOn != isClosed(new)
}

// quantityRank ranks a number, where null and 0 are taken for "no limit".
func (k keyWords) quantityRank(old, new any, retired bool) int {
	before, _ := old.(float64)
	after, _ := new.(float64)
	twofold := max(before, after) >= 2*min(before, after)
	switch {
	case k.has(deletionWords) && after > 0 && (before <= 0 || after < before):
		return 1
	case before <= 0 != (after <= 0), twofold && (retired || k.has(spendingWords)):
		return 2
	}
	return 3
}

func isPrimaryModel(key string) bool {
	return key == "model" || key == "model.default" || strings.HasSuffix(key, "defaults.model.primary")
}

// modelRank is 1 when "vendor/model" gets another vendor.
func modelRank(old, new any) int {
	before, _ := old.(string)
	after, _ := new.(string)
	oldVendor, _, oldHasOne := strings.Cut(before, "/")
	newVendor, _, newHasOne := strings.Cut(after, "/")
	if oldHasOne && newHasOne && oldVendor != newVendor {
		return 1
	}
	return 2
}

func isQuantity(old, new any) bool {
	_, oldIs := old.(float64)
	_, newIs := new.(float64)
	return (oldIs || old == nil) && (newIs || new == nil)
}

// isSwitch reports whether a value is a boolean, null or a mode: a short name without digits.
func isSwitch(value any) bool {
	switch value := value.(type) {
	case nil, bool:
		return true
	case string:
		return len(value) <= 24 && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-_ ", r) })
	}
	return false
}

func isText(value any) bool {
	text, _ := value.(string)
	return len(strings.Fields(text)) > 5
}

// splitWords splits a key or a symbol into lower-case words, at punctuation and at camelCase humps.
func splitWords(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		isPart := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !isPart || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if isPart {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// quietRepeats lowers to rank 3 the copies of a switch that one piece of code,
// or the help texts alone, change for one channel after another.
func quietRepeats(changes []Change) {
	for i, c := range changes {
		isCopyOf := func(first Change) bool {
			return first.Rank == 2 && first.Key != c.Key && strings.HasPrefix(first.Key, "channels.") && lastPart(first.Key) == lastPart(c.Key) &&
				equal(first.Old, c.Old) && equal(first.New, c.New) && (first.Evidence == c.Evidence || c.Form == fact.FormHelp)
		}
		hasCode := slices.ContainsFunc(changes[i:], func(first Change) bool { return first.Form != fact.FormHelp && isCopyOf(first) })
		if c.Rank == 2 && strings.HasPrefix(c.Key, "channels.") && (slices.ContainsFunc(changes[:i], isCopyOf) || c.Form == fact.FormHelp && hasCode) {
			changes[i].Rank, changes[i].Repeat = 3, true
		}
	}
}
