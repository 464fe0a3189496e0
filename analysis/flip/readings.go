package flip

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"observe/internal/fact"
)

// readings are the places in one release that give one key a default.
type readings []fact.Default

func (r readings) of(forms ...fact.Form) readings {
	var found readings
	for _, d := range r {
		if slices.Contains(forms, d.Form) {
			found = append(found, d)
		}
	}
	return found
}

// declared returns the readings that settle the matter by themselves.
func (r readings) declared() readings {
	if watched := r.of(fact.FormWatched); len(watched) > 0 {
		return watched
	}
	return r.of(fact.FormTable, fact.FormConstant)
}

// code returns the readings that were inferred from code, the surest forms first.
func (r readings) code() readings {
	return slices.Concat(r.of(fact.FormFallback), r.of(fact.FormComparison), r.of(fact.FormGuard))
}

// agreed returns the first reading, if there is one and all have its value.
func (r readings) agreed() (fact.Default, bool) {
	if len(r) == 0 || r.count(r[0].Value) < len(r) {
		return fact.Default{}, false
	}
	return r[0], true
}

func (r readings) count(value json.RawMessage) int {
	n := 0
	for _, d := range r {
		if equal(d.Value, value) {
			n++
		}
	}
	return n
}

// best returns the reading most likely to be what a user gets: that of the surest form whose readings agree.
func (r readings) best() (fact.Default, bool) {
	for _, group := range []readings{
		r.declared(), r.of(fact.FormSideTable), r.code(), r.of(fact.FormSchema), r.of(fact.FormHelp),
		r.of(fact.FormFallback), r.of(fact.FormComparison), r.of(fact.FormByName), r.of(fact.FormList),
	} {
		if d, ok := group.agreed(); ok {
			return d, true
		}
	}
	// Where the code leaves it open, the manual can only choose among the code's values.
	stated, says := r.of(fact.FormManual).agreed()
	if seen := r.seen(); says && seen.count(stated.Value) == 0 && len(seen)+len(r.of(fact.FormConditional)) > 0 {
		return fact.Default{}, false
	}
	return stated, says
}

func isTable(form fact.Form) bool {
	return form == fact.FormTable || form == fact.FormSideTable || form == fact.FormWatched
}

// equal compares JSON values, so that 1 is 1.0.
func equal(a, b json.RawMessage) bool {
	return bytes.Equal(a, b) || !hasOneSpelling(a) && !hasOneSpelling(b) && reflect.DeepEqual(decode(a), decode(b))
}

// hasOneSpelling spares most comparisons the decoding. Values are compact JSON.
func hasOneSpelling(raw json.RawMessage) bool {
	return string(raw) == "true" || string(raw) == "false" || string(raw) == "null"
}

func decode(raw json.RawMessage) any {
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return string(raw)
	}
	return value
}

// ofResolver returns the fallback of the function that is named for the key, which settles the matter for other code.
func (r readings) ofResolver() (fact.Default, bool) {
	return slices.DeleteFunc(r.of(fact.FormFallback), func(d fact.Default) bool {
		return !strings.HasPrefix(d.In, "resolve") || !strings.HasSuffix(strings.ToLower(d.In), strings.ToLower(lastPart(d.Key)))
	}).agreed()
}
