package python

import "slices"

type function struct {
	home       *Namespace
	parameters tokens
	body       []statement
}

type arguments struct {
	positional []Value
	named      *Dict
}

func (a arguments) first() Value {
	if len(a.positional) == 0 {
		return Unknown{}
	}
	return a.positional[0]
}

// dict is what dict() makes of the arguments.
func (a arguments) dict() *Dict {
	dict := &Dict{}
	for _, value := range a.positional {
		dict.update(value)
	}
	dict.update(a.named)
	return dict
}

func (f *frame) arguments(list tokens) arguments {
	args := arguments{named: &Dict{}}
	for _, argument := range list.split(",") {
		switch {
		case argument.is(0, "**"):
			args.named.update(f.eval(argument[1:]))
		case argument.is(0, "*"):
			args.named.Partial = true
		case argument.is(1, "="):
			args.named.set(Entry{argument[0].text, f.eval(argument[2:]), f.home.path, argument[0].line})
		default:
			args.positional = append(args.positional, f.eval(argument))
		}
	}
	return args
}

func (fn *function) call(args arguments) Value {
	if args.named.Partial {
		return Unknown{}
	}
	f := &frame{home: fn.home, position: len(fn.home.block), names: &Dict{}}
	positional, rest := args.positional, args.named.clone()
	for _, parameter := range fn.parameters.split(",") {
		_, fallback, _ := parameter.cut("=")
		bound := Entry{Name: parameter[0].text}
		switch i := rest.find(bound.Name); {
		case bound.Name == "/" || len(parameter) == 1 && (bound.Name == "*" || bound.Name == "**"):
			continue
		case bound.Name == "*":
			bound, positional = Entry{Name: parameter[1].text, Value: positional}, nil
		case bound.Name == "**":
			bound = Entry{Name: parameter[1].text, Value: rest}
		case len(positional) > 0:
			bound.Value, positional = positional[0], positional[1:]
		case i >= 0:
			bound.Value = rest.Entries[i].Value
			rest.Entries = slices.Delete(rest.Entries, i, i+1)
		default:
			bound.Value = f.eval(fallback)
		}
		f.names.set(bound)
	}
	f.runAll(fn.body)
	return f.result
}

func (f *frame) call(callee, list tokens, line int) Value {
	last := len(callee) - 1
	if callee.is(last-1, ".") && callee.is(last, "copy") && len(list) == 0 {
		return copied(f.eval(callee[:last-1]))
	}
	if last == 0 || callee.is(0, "copy") || callee.is(0, "dataclasses") {
		if value, known := f.builtin(callee[last].text, list); known {
			return value
		}
	}
	fn, ok := f.eval(callee).(*function)
	if !ok {
		return Unknown{}
	}
	result := fn.call(f.arguments(list))
	// What a factory makes from its arguments is best shown where it is called.
	if dict, ok := result.(*Dict); ok && len(list) > 0 {
		dict = dict.clone()
		for i := range dict.Entries {
			dict.Entries[i].Path, dict.Entries[i].Line = f.home.path, line
		}
		return dict
	}
	return result
}

// builtin evaluates the calls of Python's own functions that are used to spell data.
func (f *frame) builtin(name string, list tokens) (Value, bool) {
	switch name {
	case "dict":
		return f.arguments(list).dict(), true
	case "list", "tuple", "set", "frozenset":
		if len(list) == 0 {
			return []Value{}, true
		}
		value := f.eval(list)
		if _, isList := value.([]Value); isList && (name == "list" || name == "tuple") {
			return value, true
		}
		return asSet(value), true
	case "copy", "deepcopy", "MappingProxyType":
		return copied(f.eval(list)), true
	case "field":
		return f.field(list), true
	}
	return nil, false
}

// field is the default that dataclasses.field gives.
func (f *frame) field(list tokens) Value {
	for _, argument := range list.split(",") {
		switch {
		case len(argument) < 3:
		case argument.is(0, "default"):
			return f.eval(argument[2:])
		case argument.is(0, "default_factory") && argument.is(2, "lambda") && argument.is(3, ":"):
			return f.eval(argument[4:])
		case argument.is(0, "default_factory"):
			if class, ok := f.eval(argument[2:]).(*Namespace); ok {
				return class
			}
			return f.call(argument[2:], nil, argument[0].line)
		}
	}
	return Unknown{}
}

func copied(value Value) Value {
	if dict, ok := value.(*Dict); ok {
		return dict.clone()
	}
	return value
}
