package javascript

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
)

// call identifies a call by what is known of its arguments.
type call struct {
	callee    *Declaration
	arguments uint64 // a hash
}

// The bounds on following a call. Sizes are in names and literals.
const (
	maxCallDepth  = 20
	closureCost   = 5   // calls of a nested function are not remembered, so they count for more
	helperSize    = 70  // a function this small is followed for a literal argument
	converterSize = 200 // one this small for a part of the config
	resolverSize  = 700 // and so is one this small that mentions the config
	tableSize     = 700 // a larger constant is a catalogue, and holds no default
)

// call follows a call where its arguments can make a difference, and else takes the function's general result.
func (f *frame) call(fn *function, arguments []Value) Value {
	d := fn.declaration
	hasSection := slices.ContainsFunc(arguments, func(v Value) bool { return v.holdsSection(2) })
	canFollow := f.callDepth < maxCallDepth && f.depth < maxDepth
	switch {
	case fn.variables != nil && canFollow && (hasSection || f.search == nil):
		return f.run(fn, arguments, f.callDepth+closureCost)
	case fn.variables != nil:
		return fn.general
	case canFollow && f.search != nil && f.declaration == f.search.entry && f.search.readsNamed(d):
		return f.run(f.function(d), arguments, f.callDepth+1).withoutFunctions(3)
	case canFollow && f.isWorthFollowing(d, arguments, hasSection):
		return f.follow(d, arguments)
	case canFollow && f.search == nil && buildsSchema(d):
		return f.run(f.function(d), arguments, f.callDepth+1)
	case f.search != nil && d.size <= resolverSize && (f.matters(d) || strings.Contains(d.Name, "efault")):
		return f.Value(d)
	}
	return Value{}
}

// isWorthFollowing reports whether a call may give a key a default, or work one out. The surer that is, the larger the function may be.
func (f *frame) isWorthFollowing(d *Declaration, arguments []Value, hasSection bool) bool {
	hasLiteral := slices.ContainsFunc(arguments, func(v Value) bool { return v.isScalar() || v.kind == list })
	allKnown := !slices.ContainsFunc(arguments, func(v Value) bool { return v.kind == unknown || f.search != nil && v.tellsNothing() })
	switch {
	case d.size > resolverSize:
		return false
	case f.search == nil:
		return d.size <= helperSize && allKnown
	case f.search.named != nil && d.size > converterSize && !slices.ContainsFunc(arguments, Value.carries):
		return false // the keys are mere guesses
	case hasSection && (d.size <= helperSize || slices.ContainsFunc(arguments, func(v Value) bool { return v.holdsSection(1) })):
		return true
	case hasSection:
		return false // it lies deep in an object that is only handed on
	case slices.ContainsFunc(arguments, Value.holdsRoot):
		return d.size <= helperSize && (allKnown || hasLiteral && slices.ContainsFunc(arguments, Value.carries)) || slices.ContainsFunc(arguments, f.search.isID)
	}
	return d.size <= helperSize && allKnown
}

func (f *frame) follow(d *Declaration, arguments []Value) Value {
	if f.search == nil {
		return f.run(f.function(d), arguments, f.callDepth+1)
	}
	f.signature = f.signature[:0]
	for _, argument := range arguments {
		f.signature = argument.sign(f.signature, 3)
	}
	id := call{d, maphash.Bytes(seed, f.signature)}
	result, done := f.calls[id]
	if !done {
		f.calls[id] = Value{}
		result = f.run(f.function(d), arguments, f.callDepth+1).withoutFunctions(3)
		f.calls[id] = result
	}
	return result
}

// tellsNothing reports whether v is a function or an object of unknown values, from which a callee can work out no default.
func (v Value) tellsNothing() bool {
	return v.kind == callable || v.kind == object && !v.isBlank() && !slices.ContainsFunc(v.fields(), func(f field) bool { return !f.value.isOpaque() })
}

// holdsRoot reports whether v is, or has as a field, the whole config.
func (v Value) holdsRoot() bool {
	return v.carries() || v.kind == object && slices.ContainsFunc(v.fields(), func(f field) bool { return f.value.carries() })
}

// holdsSection reports whether v is, or has as a field, a part of the config other than the whole.
func (v Value) holdsSection(depth int) bool {
	if v.carries() && !v.link.isRoot() {
		return true
	}
	return depth > 0 && slices.ContainsFunc(v.fields(), func(f field) bool { return f.value.holdsSection(depth - 1) })
}

// sign appends what tells v from other values.
func (v Value) sign(signature []byte, depth int) []byte {
	signature = append(append(signature, byte(v.kind)), v.text...)
	if v.kind == number || v.kind == boolean {
		signature = binary.AppendUvarint(signature, math.Float64bits(v.number))
	}
	if v.link != nil {
		signature = strconv.AppendBool(strconv.AppendBool(signature, v.link.derived), v.link.ambiguous)
		signature = binary.AppendUvarint(append(signature, byte(v.link.role)), math.Float64bits(v.link.scale))
		for _, key := range v.link.keys {
			signature = append(signature, key.Path...)
		}
		if v.link.readIn != nil && v.link.takesValue() {
			signature = append(signature, v.link.readIn.Name...)
		}
	}
	if v.kind == callable { // as a nested function may read a key
		signature = binary.AppendUvarint(signature, v.parts.function.declaration.Fingerprint)
		return v.parts.function.general.sign(signature, 0)
	}
	if v.origin != nil && v.isScalar() {
		signature = append(signature, v.origin.Function...)
	}
	if v.origin != nil && v.origin.Symbol != "" {
		return append(binary.AppendUvarint(signature, v.origin.In.Fingerprint), v.origin.Symbol...)
	}
	for _, f := range v.fields() {
		if depth > 0 && (f.value.kind != unknown || f.value.link != nil) {
			signature = f.value.sign(append(signature, f.name...), depth-1)
		}
	}
	return append(signature, 0)
}
