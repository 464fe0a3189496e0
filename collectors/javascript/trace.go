package javascript

import (
	"slices"
	"strings"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

// Trace is all that a function may do to the settings that it is given. It is
// found by following every branch once, with a key's path in place of its value.
// Paths are dotted, and keytree.Any stands for any name or position.
type Trace struct {
	Deletes []Delete
	Writes  []Write
	// Values and Types are what the code compares a key with, by path.
	Values map[string][]any
	Types  map[string][]string
	// Messages are the sentences that it passes on or puts in a list.
	Messages []string
	// Cut is set when the work was given up before the end.
	Cut bool
}

// Delete is the removal of a key.
type Delete struct {
	Path string
	// IfEmpty is set when it depends on how many keys are left below.
	IfEmpty bool
}

// Write gives a key a value.
type Write struct {
	Path string
	// From are the keys that the value comes from, and AsIs is set when it is the value of the one key, unchanged.
	From []string
	AsIs bool
}

// The bounds on one trace.
const (
	maxTraceSteps = 400_000
	maxTraceDepth = 40
	maxPathLength = 12
	maxTracedSize = 32 << 10 // of a function's source
)

// Traces follows a function that takes the settings, either first or as the
// field "cfg". Of a list of objects, it follows the given method of each.
func (p *Program) Traces(d *Declaration, method string) []Trace {
	t := newTracer(p)
	value := t.constant(d)
	functions := []*term{value}
	if value.kind == list {
		functions = nil
		for _, item := range value.items {
			functions = append(functions, item.member(method))
		}
	}
	var traces []Trace
	if t.steps > maxTraceSteps || value.open {
		traces = append(traces, Trace{Cut: true})
	}
	for _, fn := range functions {
		t.reset()
		if fn.kind == callable {
			t.call(fn, []*term{settingsArgument(fn.code), {Value: Value{kind: list}, open: true}, {}})
		}
		t.found.Cut = fn.kind != callable || t.steps > maxTraceSteps
		traces = append(traces, t.found)
	}
	return traces
}

// refusedKeys returns the keys of an object whose mere presence a zod refinement refuses.
func (p *Program) refusedKeys(refinement *function) []string {
	t := newTracer(p)
	fn := &term{Value: Value{kind: callable}, code: refinement.code, scope: &scope{tracer: t, in: refinement.declaration}}
	if refinement.variables == nil {
		fn = t.constant(refinement.declaration)
	}
	t.call(fn, []*term{{isSetting: true}, {}})
	return t.refused
}

func settingsArgument(fn syntax.Node) *term {
	root := &term{isSetting: true}
	if fn.First().Count() == 0 {
		return root
	}
	param := fn.First().First()
	if param.Kind() == syntax.Default {
		param = param.First()
	}
	if param.Kind() != syntax.Variable || param.Text() == "params" {
		return &term{Value: Value{kind: object}, named: map[string]*term{"cfg": root}, open: true}
	}
	return root
}

// tracer holds the state of the traces of one declaration.
type tracer struct {
	program   *Program
	constants map[*Declaration]*term
	active    map[syntax.Node]int // how often each function is under way
	results   map[signature]*term
	found     Trace

	steps, depth int
	// doubts counts the branches around the present statement that may not be taken.
	doubts int
	// conditions counts the if statements among them.
	conditions int
	// counted are the sections whose keys the conditions around it have counted.
	counted []string
	// present are the keys whose presence is the only condition, and refused those for which that raises an issue.
	present, refused []string
}

func newTracer(p *Program) *tracer {
	t := &tracer{program: p, constants: map[*Declaration]*term{}, active: map[syntax.Node]int{}}
	t.reset()
	return t
}

func (t *tracer) reset() {
	t.results = map[signature]*term{}
	t.found, t.steps = Trace{Values: map[string][]any{}, Types: map[string][]string{}}, 0
}

// scope is one call of a function.
type scope struct {
	*tracer
	in        *Declaration
	outer     *scope
	variables map[int]*slot
	result    *term
	// yielded is the list of what a generator gives.
	yielded *term
}

type slot struct {
	value  *term
	doubts int
}

func (t *tracer) constant(d *Declaration) *term {
	if t.constants[d] == nil {
		t.constants[d] = &term{}
		if d.Text != "" && (!d.IsFunction || len(d.Text) <= maxTracedSize) {
			s := &scope{tracer: t, in: d, variables: map[int]*slot{}}
			if tree := t.program.tree(d); tree.Root().Kind() != syntax.Absent && !tree.IsLet {
				t.constants[d] = s.eval(tree.Root())
			}
		}
	}
	return t.constants[d]
}

// call follows a function. It lets one call itself only while a known list or word leads the way.
func (t *tracer) call(fn *term, arguments []*term) *term {
	// Code that walks the whole file, whatever its keys, says nothing about any one of them.
	if fn.kind != callable || slices.ContainsFunc(arguments, func(v *term) bool { return v.isSetting && strings.HasPrefix(v.path, keytree.Any) }) {
		return derived(arguments...)
	}
	limit := 1
	if slices.ContainsFunc(arguments, (*term).leadsRecursion) {
		limit = maxPathLength
	} else if slices.ContainsFunc(arguments, func(v *term) bool { return v.kind == callable }) {
		limit = 2 // a visitor within a visitor
	}
	if t.active[fn.code] >= limit || t.depth >= maxTraceDepth {
		return derived(arguments...)
	}
	id, plain := signatureOf(fn, arguments)
	if !plain {
		return t.follow(fn, arguments)
	}
	if t.results[id] == nil {
		t.results[id] = t.follow(fn, arguments)
	}
	return t.results[id]
}

// signature identifies a call that would add nothing to a trace the second time.
type signature struct {
	code      syntax.Node
	arguments string
}

// signatureOf reports whether a call is of a top-level function, with no argument that the function could change.
func signatureOf(fn *term, arguments []*term) (id signature, plain bool) {
	var written strings.Builder
	for _, v := range arguments {
		if len(v.items)+len(v.named) > 0 || v.kind == callable || v.kind == object {
			return signature{}, false
		}
		written.WriteByte(byte(v.kind))
		written.WriteString(v.name() + "\x00" + v.path + "\x00" + strings.Join(v.from, " ") + "\x00")
	}
	return signature{fn.code, written.String()}, fn.scope.outer == nil
}

func (t *tracer) follow(fn *term, arguments []*term) *term {
	t.active[fn.code]++
	t.depth++
	s := &scope{tracer: t, in: fn.scope.in, outer: fn.scope, variables: map[int]*slot{}}
	left := arguments
	for param := range fn.code.First().Children() {
		switch {
		case param.Kind() == syntax.Spread:
			s.bind(param.First(), listOf(left...))
		case len(left) == 0:
			s.bind(param, scalar(Value{kind: undefined}))
		default:
			s.bind(param, left[0])
			left = left[1:]
		}
	}
	if s.exec(fn.code.Second()) == goesOn {
		s.result = joined(s.result, scalar(Value{kind: undefined}))
	}
	t.active[fn.code]--
	t.depth--
	if s.yielded != nil {
		return s.yielded
	} else if s.result == nil {
		return &term{}
	}
	if s.result.kind == unknown && !s.result.isSetting && len(s.result.from) == 0 && !s.result.isTest {
		return derived(arguments...)
	}
	return s.result
}

func (t *tracer) delete(target *term) {
	if target.isSetting {
		t.found.Deletes = append(t.found.Deletes, Delete{target.path, slices.Contains(t.counted, target.path)})
	}
}

// write records that a key is given a value, and each field of the value that the code has named.
func (t *tracer) write(target, value *term) {
	t.steps++
	switch {
	case !target.isSetting || t.steps > maxTraceSteps:
	case value.isSetting && value.path == target.path:
		t.found.Writes = append(t.found.Writes, Write{Path: target.path})
	case value.kind == undefined && !value.unsure:
		t.delete(target)
	case value.kind == object:
		t.found.Writes = append(t.found.Writes, Write{Path: target.path, From: value.from})
		for _, name := range value.names() {
			if part := value.named[name]; part.kind != undefined {
				t.write(target.member(name), part)
			}
		}
	default:
		t.found.Writes = append(t.found.Writes, Write{Path: target.path, From: value.sources(3), AsIs: value.isSetting})
	}
}

// compare records that a key, or its type, is compared with a literal.
func (t *tracer) compare(key, literal *term) {
	sources := key.sources(0)
	if len(sources) != 1 || !literal.isScalar() || literal.hasAny {
		return
	}
	path := sources[0]
	if value, _ := literal.Decoded(); key.isType && !slices.Contains(t.found.Types[path], literal.text) {
		t.found.Types[path] = append(t.found.Types[path], literal.text)
	} else if !key.isType && !slices.Contains(t.found.Values[path], value) {
		t.found.Values[path] = append(t.found.Values[path], value)
	}
}
