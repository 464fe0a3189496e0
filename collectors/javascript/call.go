package javascript

import (
	"slices"
	"strings"

	"observe/collectors/javascript/syntax"
)

// function is a function's code. A top-level one has none until it is called.
type function struct {
	declaration *Declaration
	origin      *Origin // of its literals
	code        syntax.Node
	// variables are those that a nested function can see, and general is what it returns for unknown arguments.
	variables []variable
	general   Value
}

// function returns a top-level function with its code.
func (p *Program) function(d *Declaration) *function {
	fn := p.callable(d).parts.function
	if fn.code.Tree == nil {
		fn.code = p.tree(d).Root()
	}
	return fn
}

func (p *Program) callable(d *Declaration) Value {
	known := p.callables[d]
	if known == nil {
		known = &parts{function: &function{declaration: d}}
		p.callables[d] = known
	}
	return Value{kind: callable, parts: known}
}

// run evaluates a function's body. With nil arguments, nothing is known of them but their names.
func (p *Program) run(fn *function, arguments []Value, callDepth int) Value {
	if fn.code.Kind() != syntax.Function { // it does not parse, which Err reports
		return Value{kind: undefined}
	}
	if fn.origin == nil {
		fn.origin = &Origin{In: fn.declaration, Function: fn.declaration.Name}
	}
	f := p.newFrame(fn, callDepth)
	i := 0
	for param := range fn.code.First().Children() {
		var v Value
		if i < len(arguments) {
			v = arguments[i]
		} else if arguments != nil {
			v.kind = undefined
		}
		f.bind(param, v)
		i++
	}
	f.exec(fn.code.Second())
	f.leave(Value{kind: undefined})
	result := f.result()
	p.spareFrames = append(p.spareFrames, f)
	return result
}

// closure evaluates a nested function where it is defined, as its callers may be out of sight.
func (f *frame) closure(code syntax.Node) Value {
	fn := &function{declaration: f.declaration, code: code, variables: f.variables}
	if f.ownsVariables {
		f.room = nil
	}
	if f.search != nil {
		fn.general = f.run(fn, nil, f.callDepth)
	}
	return Value{kind: callable, parts: &parts{function: fn}}
}

func calleeName(callee syntax.Node) string {
	switch callee.Kind() {
	case syntax.Variable:
		return baseName(callee.Text())
	case syntax.Member:
		return callee.Text()
	}
	return ""
}

// reserve returns room for the arguments of a call, which lasts until unwind.
func (p *Program) reserve(n int) []Value {
	if cap(p.operands)-len(p.operands) <= n {
		p.operands = make([]Value, len(p.operands), 2*(len(p.operands)+n+1))
	}
	p.operands = p.operands[:len(p.operands)+n]
	return slices.Clip(p.operands[len(p.operands)-n:])
}

func (p *Program) unwind(height int) { p.operands = p.operands[:height] }

// arguments evaluates those of a call or of `new`.
func (f *frame) arguments(e syntax.Node) []Value {
	values := f.reserve(e.Count() - 1)[:0]
	for argument := range e.ChildrenAfter(1) {
		values = append(values, f.operand(argument))
	}
	return values
}

// argumentsOf evaluates a call's arguments. The zero in Math.max(key ?? 0, 180) is no default: it only lets the floor win.
func (f *frame) argumentsOf(callee string, e syntax.Node) []Value {
	if f.search == nil || callee != "max" {
		return f.arguments(e)
	}
	start := len(f.search.readings)
	arguments := f.arguments(e)
	if slices.ContainsFunc(arguments, func(v Value) bool { return v.kind == number && v.number > 1 }) {
		kept := slices.DeleteFunc(f.search.readings[start:], func(r Reading) bool { return r.In == f.declaration && r.Value == any(0.0) })
		f.search.readings = f.search.readings[:start+len(kept)]
	}
	return arguments
}

func (f *frame) evalCall(e syntax.Node) Value {
	defer f.unwind(len(f.operands))
	var receiver, callee Value
	target := e.First()
	name, owner, isMethod := calleeName(target), "", target.Kind() == syntax.Member
	if isMethod {
		if receiver, owner = f.operand(target.First()), calleeName(target.First()); receiver.kind == object {
			callee, _ = receiver.field(name)
		}
	} else {
		callee = f.operand(target)
	}
	arguments := f.argumentsOf(name, e)
	f.startedAlways(name, arguments)
	f.mergedWithDefault(name, arguments)
	if callee.kind != callable || callee.parts.function.declaration.size > resolverSize {
		f.handedOff(name, arguments)
	}
	if callee.kind == callable && !isZod(callee.parts.function) {
		return f.orConfig(f.callOrConvert(callee.parts.function, name, arguments), name, arguments)
	}
	switch {
	case receiver.kind == schema:
		return f.zodMethod(receiver, name, arguments)
	case receiver.kind != unknown || receiver.link != nil:
		return f.method(receiver, name, arguments)
	case isMethod && f.search != nil && f.resolvers[name] != nil && slices.ContainsFunc(arguments, Value.holdsRoot):
		// A plugin reaches the host's functions through an object that it is handed as it starts.
		return f.callOrConvert(&function{declaration: f.resolvers[name]}, name, arguments)
	case owner == "z" || !isMethod && f.local(target) == nil:
		if v, is := f.zod(name, arguments); is {
			return v
		}
	}
	return f.orConfig(f.builtin(owner, name, arguments), name, arguments)
}

func isConfigGetter(name string) bool {
	return name == "loadConfig" || name == "readConfig" || name == "getConfig" || name == "getRuntimeConfig"
}

// orConfig takes the unknown result of a call such as loadConfig() for the whole config.
func (f *frame) orConfig(result Value, callee string, arguments []Value) Value {
	if len(arguments) == 0 && isConfigGetter(callee) {
		return f.guess(result, "cfg")
	}
	return result
}

// callOrConvert returns the result of a call or, where that is unknown, what the function's name suggests.
func (f *frame) callOrConvert(fn *function, name string, arguments []Value) Value {
	result := f.call(fn, arguments)
	if result.isOpaque() {
		if converted := f.converted(name, arguments); converted.kind != unknown || converted.link != nil || converted.parts != nil {
			return converted
		}
	}
	return result
}

// converted takes the unknown result of a call for a conversion of its first
// argument, where that is a key, a section or a list to be tidied. A DEFAULT
// constant as the second argument is the key's default, and so is a number or boolean that a resolver is given.
func (f *frame) converted(name string, arguments []Value) Value {
	if len(arguments) == 0 {
		return Value{}
	}
	first := arguments[0]
	switch {
	case first.has(unset) && first.link.takesValue() && len(arguments) == 2 && isFallbackArgument(name, arguments[1]):
		return f.fallback(first.link.asDerived(), arguments[1])
	case first.carries() && first.link.takesValue():
		return Value{link: first.link.asDerived()}
	case first.carries() && strings.HasSuffix(name, "Config") && (strings.HasPrefix(name, "read") || strings.HasPrefix(name, "parse")) && !first.link.isRoot():
		return first // a section that was checked
	case (first.kind == list || first.kind == text && f.search.isID(first)) && len(arguments) == 1 && strings.HasPrefix(name, "normalize"):
		return first
	case first.kind == unknown && len(arguments) == 2 && arguments[1].kind == text && strings.HasPrefix(name, "resolve") && f.search != nil:
		return oneOf(arguments[1], first) // the value that is asked for, or the nearest
	}
	return Value{}
}

func isFallbackArgument(callee string, v Value) bool {
	isResolver := strings.HasPrefix(callee, "resolve") || strings.HasPrefix(callee, "read") || strings.HasPrefix(callee, "normalize")
	isTest := strings.HasPrefix(callee, "is") || strings.HasPrefix(callee, "matches")
	return v.isNamedDefault() && !isTest || isResolver && (v.kind == number || v.kind == boolean)
}
