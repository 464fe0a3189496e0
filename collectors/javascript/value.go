package javascript

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	unknown kind = iota
	undefined
	null
	boolean
	number
	text
	list
	object
	callable
	schema // a zod schema, held as the fields of its JSON Schema
)

// maxSize bounds a string, a list and the parts of a whole value, as a few
// constants that double one another would otherwise fill the memory.
const maxSize = 4 << 20

// Value is what is known of an expression's value.
type Value struct {
	kind   kind
	number float64 // 1 or 0 for a boolean
	text   string
	parts  *parts
	origin *Origin
	link   *link
}

// parts are the contents of a list, an object or a function.
type parts struct {
	fields []field // of two with one name, the later counts; a list's have none
	// partial is set when there may be further fields.
	partial  bool
	function *function
}

type field struct {
	name  string
	value Value
}

// Origin is where a value is written.
type Origin struct {
	In *Declaration
	// Symbol names a constant, or a dotted path into one. It is empty for a literal in a function.
	Symbol string
	// Function is empty for a constant.
	Function string

	// deciders are the keys that gave the value by being unset.
	deciders *link
}

// place returns the origin without what decided on the value.
func (o Origin) place() Origin {
	o.deciders = nil
	return o
}

// decidedBy notes that the value would be another if one of the keys of l were set.
func (v Value) decidedBy(l *link) Value {
	if l != nil && !l.ambiguous && v.isScalar() && v.origin != nil {
		origin := *v.origin
		origin.deciders, v.origin = origin.deciders.join(l.as(tested)), &origin
	}
	return v
}

func booleanOf(b bool) Value {
	if b {
		return Value{kind: boolean, number: 1}
	}
	return Value{kind: boolean}
}

func numberOf(n float64) Value { return Value{kind: number, number: n} }

func textOf(s string) Value {
	if len(s) > maxSize {
		return Value{}
	}
	return Value{kind: text, text: s}
}

func compound(k kind, fields ...field) Value { return Value{kind: k, parts: &parts{fields: fields}} }

func (v Value) fields() []field {
	if v.parts == nil {
		return nil
	}
	return v.parts.fields
}

func (v Value) field(name string) (Value, bool) {
	for _, f := range slices.Backward(v.fields()) {
		if f.name == name {
			return f.value, true
		}
	}
	return Value{}, false
}

func (v Value) isNullish() bool { return v.kind == undefined || v.kind == null }

func (v Value) isScalar() bool { return v.kind == boolean || v.kind == number || v.kind == text }

func (v Value) isNamedDefault() bool {
	return v.origin != nil && strings.Contains(v.origin.Symbol, "DEFAULT")
}

// isBlank reports whether v is one of the ways in which code says "nothing".
func (v Value) isBlank() bool {
	switch v.kind {
	case text:
		return v.text == ""
	case number:
		return math.IsNaN(v.number)
	case list, object:
		return len(v.fields()) == 0
	}
	return v.isNullish()
}

// truth returns what a condition makes of v, if that is known.
func (v Value) truth() (truthy, known bool) {
	switch v.kind {
	case unknown:
		return false, false
	case undefined, null:
		return false, true
	case boolean, number:
		return v.number != 0 && !math.IsNaN(v.number), true
	case text:
		return v.text != "", true
	}
	return true, true
}

func (v Value) sameScalar(other Value) bool {
	return v.kind == other.kind && v.number == other.number && v.text == other.text && (v.isScalar() || v.isNullish())
}

// asText converts a scalar as JavaScript does.
func (v Value) asText() (string, bool) {
	switch v.kind {
	case number:
		return strconv.FormatFloat(v.number, 'f', -1, 64), true
	case boolean:
		return strconv.FormatBool(v.number != 0), true
	}
	return v.text, v.kind == text
}

// Decoded returns v as encoding/json would decode it, without the parts that
// are not known, and reports whether that is all of it. An infinity is nil.
func (v Value) Decoded() (decoded any, whole bool) {
	budget := maxSize / 8
	return v.decode(&budget)
}

func (v Value) decode(budget *int) (decoded any, whole bool) {
	if *budget -= 1 + len(v.text)/64; *budget < 0 {
		return nil, false
	}
	switch v.kind {
	case undefined, null:
		return nil, true
	case boolean:
		return v.number != 0, true
	case number:
		if math.IsInf(v.number, 0) || math.IsNaN(v.number) {
			return nil, !math.IsNaN(v.number)
		}
		return v.number, true
	case text:
		return v.text, true
	case list, object, schema:
		return v.decodeParts(budget)
	}
	return nil, false
}

func (v Value) decodeParts(budget *int) (decoded any, whole bool) {
	var items []any
	var named map[string]any
	if v.kind == list {
		items = make([]any, 0, len(v.fields()))
	} else {
		named = make(map[string]any, len(v.fields()))
	}
	whole = !v.parts.partial
	for _, f := range v.fields() {
		part, known := f.value.decode(budget)
		whole = whole && known
		switch {
		case v.kind == list:
			items = append(items, part)
		case part != nil || known && f.value.kind != undefined:
			named[f.name] = part
		default:
			delete(named, f.name)
		}
	}
	if v.kind == list {
		return items, whole
	}
	return named, whole
}

// fromDecoded is the reverse of Decoded.
func fromDecoded(decoded any) Value {
	switch decoded := decoded.(type) {
	case bool:
		return booleanOf(decoded)
	case float64:
		return numberOf(decoded)
	case string:
		return textOf(decoded)
	case []any:
		v := compound(list)
		for _, item := range decoded {
			v.parts.fields = append(v.parts.fields, field{value: fromDecoded(item)})
		}
		return v
	case map[string]any:
		v := compound(object)
		for name, item := range decoded {
			v.parts.fields = append(v.parts.fields, field{name, fromDecoded(item)})
		}
		slices.SortFunc(v.parts.fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
		return v
	}
	return Value{kind: null}
}
