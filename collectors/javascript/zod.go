package javascript

import (
	"slices"
	"strings"
)

// A zod schema is held as its JSON Schema, with some more fields: "optional" on
// one whose key may be left out, "nullable", "lenient" on one that takes anything,
// "refusedKeys" on an open object, and "unread" on one that could not be worked out in full.

// buildsSchema reports whether a function may return a part of a zod schema.
func buildsSchema(d *Declaration) bool {
	return strings.Contains(d.Name, "Schema") || strings.HasSuffix(d.Name, "Shape") || strings.Contains(d.Text, ".optional(")
}

// isZod reports whether a function is one of zod's own, such as object or string, which a bundler may have copied in.
func isZod(fn *function) bool {
	d := fn.declaration
	return fn.variables == nil && d.size <= helperSize && len(d.Name) <= len("discriminatedUnion") &&
		(d.Name == "preprocess" || strings.Contains(d.Text, "new Zod") || strings.Contains(d.Text, "(Zod"))
}

var (
	optional = field{"optional", booleanOf(true)}
	unread   = field{"unread", booleanOf(true)}
	closed   = field{"additionalProperties", booleanOf(false)}
)

// zod returns the JSON Schema that one of zod's functions builds.
func (f *frame) zod(name string, arguments []Value) (Value, bool) {
	var first, last Value
	if len(arguments) > 0 {
		first, last = arguments[0], arguments[len(arguments)-1]
	}
	switch name = strings.TrimPrefix(name, "_"); name {
	case "object", "looseObject":
		return withShape(typed("object"), first), true
	case "strictObject":
		return withShape(typed("object", closed), first), true
	case "record", "partialRecord":
		if len(arguments) < 2 {
			first = compound(schema)
		}
		return typed("object", field{"propertyNames", asSchema(first)}, field{"additionalProperties", asSchema(last)}), true
	case "array":
		return typed("array", field{"items", asSchema(first)}), true
	case "tuple":
		size := element(first, "length")
		return typed("array", field{"items", first}, field{"maxItems", size}), true
	case "boolean", "number", "string", "null", "never":
		return typed(name), true
	case "int":
		return typed("integer"), true
	case "url", "email":
		return f.zodMethod(typed("string"), name, nil), true
	case "literal", "enum":
		if _, whole := first.Decoded(); !whole {
			return typed("string", unread), true
		}
		return compound(schema, field{"enum", first}), true
	case "union", "discriminatedUnion":
		at := max(slices.IndexFunc(arguments, func(v Value) bool { return v.kind == list }), 0)
		return anyOf(append(arguments, Value{})[at]), true
	case "intersection":
		return allOf(first, last), true
	case "preprocess":
		return last, last.kind == schema
	case "optional", "nullable":
		return f.zodMethod(asSchema(last), name, nil), last.kind == schema
	case "lazy":
		if first.kind == callable {
			return asSchema(f.call(first.parts.function, []Value{})), true
		}
	case "unknown", "any", "custom":
		return compound(schema, optional), true
	}
	return Value{}, false
}

func typed(name string, more ...field) Value {
	return compound(schema, append(more, field{"type", textOf(name)})...)
}

func asSchema(v Value) Value {
	if v.kind != schema {
		return compound(schema, unread, optional)
	}
	return v
}

func isOptional(v Value) bool {
	flag, _ := v.field(optional.name)
	return flag.number != 0
}

func (v Value) with(more ...field) Value { return compound(schema, slices.Concat(v.fields(), more)...) }

func anyOf(alternatives Value) Value {
	if alternatives.kind != list || alternatives.parts.partial {
		return asSchema(Value{})
	}
	known, mayBeLeftOut := compound(list), false
	for _, alternative := range alternatives.fields() {
		known.parts.fields = append(known.parts.fields, field{value: asSchema(alternative.value)})
		mayBeLeftOut = mayBeLeftOut || isOptional(asSchema(alternative.value))
	}
	return compound(schema, field{"anyOf", known}, field{optional.name, booleanOf(mayBeLeftOut)})
}

func allOf(a, b Value) Value {
	return compound(schema, field{"allOf", compound(list, field{value: asSchema(a)}, field{value: asSchema(b)})})
}

// withShape gives an object's schema its keys, and lists those that are required.
func withShape(v, shape Value) Value {
	properties, required, seen := compound(object), compound(list), map[string]bool{}
	for _, property := range slices.Backward(shape.fields()) {
		if seen[property.name] {
			continue
		}
		seen[property.name] = true
		property.value = asSchema(property.value)
		properties.parts.fields = append(properties.parts.fields, property)
		if !isOptional(property.value) {
			required.parts.fields = append(required.parts.fields, field{value: textOf(property.name)})
		}
	}
	slices.Reverse(properties.parts.fields)
	properties.parts.partial = shape.kind != object || shape.parts.partial
	others := slices.DeleteFunc(slices.Clone(v.fields()), func(f field) bool { return f.name == "properties" || f.name == "required" })
	v = compound(schema, append(others, field{"properties", properties}, field{"required", required})...)
	if properties.parts.partial {
		return v.with(unread)
	}
	return v
}

// zodMember evaluates schema.shape and an enum's options.
func zodMember(v Value, name string) Value {
	if part, has := v.field(map[string]string{"shape": "properties", "options": "enum"}[name]); has {
		return part
	}
	return Value{}
}

// zodMethod evaluates a schema's method. One that is not known, such as most refinements, is taken to refuse nothing.
func (f *frame) zodMethod(v Value, name string, arguments []Value) Value {
	first := append(arguments, Value{})[0]
	switch name {
	case "parse", "safeParse":
		return Value{}
	case "optional":
		return v.with(optional)
	case "unwrap", "nonoptional":
		return v.with(field{optional.name, booleanOf(false)})
	case "nullable":
		return v.with(field{"nullable", booleanOf(true)})
	case "nullish":
		return v.with(optional, field{"nullable", booleanOf(true)})
	case "default", "prefault":
		return v.with(optional, field{"default", first})
	case "catch":
		return v.with(optional, field{"lenient", booleanOf(true)})
	case "array":
		return typed("array", field{"items", v})
	case "or":
		return anyOf(compound(list, field{value: v}, field{value: first}))
	case "and":
		return allOf(v, first)
	case "strict":
		return v.with(closed)
	case "passthrough", "loose", "strip":
		return v.with(field{closed.name, booleanOf(true)})
	case "catchall":
		return v.with(field{closed.name, asSchema(first)})
	case "superRefine":
		if rest, _ := v.field(closed.name); first.kind == callable && zodMember(v, "shape").kind == object && !rest.sameScalar(closed.value) {
			refused := compound(list)
			for _, name := range f.refusedKeys(first.parts.function) {
				refused.parts.fields = append(refused.parts.fields, field{value: textOf(name)})
			}
			return v.with(field{"refusedKeys", refused})
		}
	case "merge", "extend", "safeExtend", "omit", "pick", "partial":
		return reshaped(v, name, first)
	}
	return narrowed(v, name, first)
}

// reshaped evaluates a method that changes an object's keys.
func reshaped(v Value, method string, argument Value) Value {
	old := zodMember(v, "shape")
	properties, partial := slices.Clone(old.fields()), old.kind != object || old.parts.partial
	switch method {
	case "merge":
		argument = zodMember(argument, "shape")
		fallthrough
	case "extend", "safeExtend":
		if len(properties)+len(argument.fields()) > maxSize>>8 {
			return Value{}
		}
		properties, partial = append(properties, argument.fields()...), partial || argument.kind != object || argument.parts.partial
	case "omit", "pick":
		partial = partial || argument.kind != object
		properties = slices.DeleteFunc(properties, func(property field) bool {
			_, listed := argument.field(property.name)
			return listed == (method == "omit")
		})
	case "partial":
		for i := range properties {
			properties[i].value = properties[i].value.with(optional)
		}
	}
	return withShape(v, Value{kind: object, parts: &parts{fields: properties, partial: partial}})
}

// narrowed evaluates a method that bounds a number, a string or a list.
func narrowed(v Value, method string, argument Value) Value {
	sort, _ := v.field("type")
	least, most := "minimum", "maximum"
	switch sort.text {
	case "string":
		least, most = "minLength", "maxLength"
	case "array":
		least, most = "minItems", "maxItems"
	}
	switch method {
	case "int":
		return v.with(field{"type", textOf("integer")})
	case "min", "gte":
		return v.with(field{least, argument})
	case "max", "lte":
		return v.with(field{most, argument})
	case "length":
		return v.with(field{least, argument}, field{most, argument})
	case "gt":
		return v.with(field{"exclusiveMinimum", argument})
	case "lt":
		return v.with(field{"exclusiveMaximum", argument})
	case "positive":
		return v.with(field{"exclusiveMinimum", numberOf(0)})
	case "nonnegative":
		return v.with(field{least, numberOf(0)})
	case "nonempty":
		return v.with(field{least, numberOf(1)})
	case "url":
		return v.with(field{"format", textOf("uri")})
	case "trim", "toLowerCase", "toUpperCase", "overwrite":
		return v.with(field{"tidied", booleanOf(true)})
	case "regex":
		// A pattern that follows a change of the string says nothing sure about the string in the file.
		if _, tidied := v.field("tidied"); !tidied && argument.kind == unknown && argument.text != "" {
			return v.with(field{"pattern", textOf(argument.text)})
		}
	}
	return v
}

// regularExpression returns an unknown value that carries the pattern of a literal such as /a+/i, for a schema's sake.
func regularExpression(written string) Value {
	end := strings.LastIndexByte(written, '/')
	pattern := written[1:end]
	for _, flag := range written[end+1:] {
		if strings.ContainsRune("ims", flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return Value{text: pattern}
}
