package javascript

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"observe/collectors/javascript/syntax"
)

// builtin evaluates a call of a function that the program does not declare, such as Math.max.
func (f *frame) builtin(owner, name string, arguments []Value) Value {
	if len(arguments) == 0 {
		return Value{}
	}
	first := arguments[0]
	switch {
	case owner == "Math":
		return mathematics(name, arguments)
	case owner == "Object" && name == "freeze", name == "structuredClone":
		return first
	case owner == "Object" && (name == "entries" || name == "fromEntries") && first.carries() && first.link.isSection():
		return first // a copy, perhaps without some keys
	case owner == "Object" && name == "keys" && first.has(unset) && first.isBlank():
		return compound(list).linked(first.link.as(tested))
	case owner == "JSON" && name == "parse" && first.kind == text:
		var decoded any
		if f.steps += len(first.text) / 16; json.Unmarshal([]byte(first.text), &decoded) == nil {
			return fromDecoded(decoded)
		}
	case owner == "Array" && name == "isArray" && first.kind != unknown:
		return booleanOf(first.kind == list).linked(first.link.as(tested))
	case owner == "Array" && name == "from" && len(arguments) == 1:
		return first
	case owner == "Number" && strings.HasPrefix(name, "is"):
		return numberTest(name, first)
	case owner == "" && name == "Boolean":
		f.testedAlone(first)
		return not(not(first))
	case owner == "" && name == "Number" && first.kind == undefined:
		return numberOf(math.NaN()).linked(first.link)
	case owner == "" && (name == "Number" && first.kind == number || name == "String" && first.kind == text):
		return first
	case owner != "" && owner != "Number":
		return Value{} // a method of something unknown, such as a map's get
	}
	return f.converted(name, arguments)
}

func numberTest(name string, v Value) Value {
	if v.kind == unknown {
		return Value{}
	}
	holds := v.kind == number && !math.IsNaN(v.number) && !math.IsInf(v.number, 0)
	switch name {
	case "isNaN":
		holds = math.IsNaN(v.number)
	case "isInteger", "isSafeInteger":
		holds = holds && v.number == math.Trunc(v.number)
	}
	return booleanOf(holds).linked(v.link.as(tested))
}

// mathematics rounds and clamps. A key's value is still that key's afterwards.
func mathematics(name string, arguments []Value) Value {
	if i := slices.IndexFunc(arguments, Value.carries); i >= 0 {
		return Value{link: arguments[i].link}
	}
	if slices.ContainsFunc(arguments, func(v Value) bool { return v.kind != number }) {
		return clamped(name, arguments)
	}
	v := arguments[0]
	switch name {
	case "min", "max":
		for _, other := range arguments[1:] {
			if other.number != v.number && other.number < v.number == (name == "min") {
				v = other
			}
		}
	case "floor":
		v.number = math.Floor(v.number)
	case "ceil":
		v.number = math.Ceil(v.number)
	case "trunc":
		v.number = math.Trunc(v.number)
	case "round":
		v.number = math.Floor(v.number + 0.5)
	default:
		return Value{}
	}
	return v
}

// method evaluates a method of a string, a list or a key's value.
func (f *frame) method(receiver Value, name string, arguments []Value) Value {
	switch name {
	case "trim", "toLowerCase":
		if name == "trim" {
			receiver.text = strings.TrimSpace(receiver.text)
		} else {
			receiver.text = strings.ToLower(receiver.text)
		}
		return receiver
	case "map", "filter", "slice", "toSorted", "flatMap":
		if receiver.carries() || name == "slice" && len(arguments) == 0 {
			return receiver
		}
	case "some":
		if receiver.isBlank() && receiver.link != nil {
			return booleanOf(false).linked(receiver.link.as(tested))
		}
	case "get":
		if receiver.kind == object && receiver.link == nil && len(arguments) == 1 && arguments[0].kind == text {
			return f.member(receiver, arguments[0].text)
		}
	case "join":
		return f.join(receiver, arguments)
	case "includes", "has":
		if len(arguments) == 1 && arguments[0].kind != unknown && receiver.kind == list && element(receiver, "length").kind == number {
			found := slices.ContainsFunc(receiver.fields(), func(item field) bool { return item.value.sameScalar(arguments[0]) })
			return booleanOf(found).linked(testOf(receiver, arguments[0]))
		}
	}
	if receiver.isNullish() {
		return Value{kind: undefined, link: receiver.link.as(tested)}
	}
	return Value{}
}

func (f *frame) join(items Value, arguments []Value) Value {
	if len(arguments) != 1 || arguments[0].kind != text || element(items, "length").kind != number || items.link != nil {
		return Value{}
	}
	var texts []string
	size := 0
	for _, item := range items.fields() {
		s, known := item.value.asText()
		if size += len(s) + len(arguments[0].text); !known || size > maxSize {
			return Value{}
		}
		texts = append(texts, s)
	}
	return f.written(f.built(strings.Join(texts, arguments[0].text)))
}

// construct evaluates `new`: a Set is taken for the list of its items, and a Map for an object.
func (f *frame) construct(e syntax.Node) Value {
	defer f.unwind(len(f.operands))
	arguments := f.arguments(e)
	f.handedOff(calleeName(e.First()), arguments)
	switch name := calleeName(e.First()); {
	case len(arguments) != 1:
	case name == "Set":
		return arguments[0]
	case name == "Map" && arguments[0].kind == list && !arguments[0].isBlank() && !arguments[0].parts.partial:
		entries := f.written(compound(object))
		for _, entry := range arguments[0].fields() {
			name := element(entry.value, "0")
			if entry.value.kind != list || name.kind != text {
				return Value{}
			}
			entries.parts.fields = append(entries.parts.fields, field{name.text, element(entry.value, "1")})
		}
		return entries
	}
	return Value{}
}
