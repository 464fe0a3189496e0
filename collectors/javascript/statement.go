package javascript

import (
	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

// frame is the state of one function as it is evaluated. Every branch is
// visited, as one that is not taken shows what the user's value would do.
type frame struct {
	*Program
	declaration *Declaration
	origin      *Origin // of the literals
	callDepth   int
	// number tells it from the other frames that share its variables.
	number int32
	// variables are its own or, in a nested function, those of the function around it.
	variables     []variable
	ownsVariables bool
	// room is for the variables of the next function to use the frame. It is nil once a nested function has kept them.
	room []variable

	branches   []branch
	assumedSet []*keytree.Key
	exits      []exit
	// untaken is the last value that passOver was given, with the link of its test.
	untaken Value
	// testing is set within a condition.
	testing bool
}

// newFrame returns a frame for a function. It has the room of one that is done, as frames would be most of the garbage.
func (p *Program) newFrame(fn *function, callDepth int) *frame {
	if len(p.spareFrames) == 0 {
		p.spareFrames = append(p.spareFrames, &frame{})
	}
	f := p.spareFrames[len(p.spareFrames)-1]
	p.spareFrames, p.frames = p.spareFrames[:len(p.spareFrames)-1], p.frames+1
	*f = frame{
		Program: p, declaration: fn.declaration, origin: fn.origin, callDepth: callDepth, number: p.frames, variables: fn.variables,
		room: f.room, branches: f.branches[:0], assumedSet: f.assumedSet[:0], exits: f.exits[:0],
	}
	if fn.variables == nil {
		f.room = append(f.room[:0], make([]variable, fn.code.Tree.Variables+1)...) // never nil
		f.variables, f.ownsVariables = f.room, true
	}
	return f
}

// reach says whether code runs for a user who has set nothing.
type reach uint8

const (
	live reach = iota
	maybe
	dead
)

type branch struct {
	reach reach
	test  *link
}

// reachOf returns the reach of the branch that is taken when the condition is as wanted.
func reachOf(condition Value, wanted bool) reach {
	switch truthy, known := condition.truth(); {
	case !known:
		return maybe
	case truthy == wanted:
		return live
	}
	return dead
}

// within runs visit as the branch that is taken when the condition is as wanted.
func (f *frame) within(condition Value, wanted bool, visit func()) {
	b, assumed := branch{reachOf(condition, wanted), condition.link}, len(f.assumedSet)
	if b.reach == dead && b.test != nil {
		f.assumedSet = append(f.assumedSet, b.test.keys...)
	}
	f.branches = append(f.branches, b)
	visit()
	f.branches = f.branches[:len(f.branches)-1]
	if b.reach != live {
		f.assumedSet = f.assumedSet[:assumed]
	}
}

// around sums up the branches around the present statement, bar the outermost.
func (f *frame) around(outermost int) branch {
	var sum branch
	for _, b := range f.branches[min(max(outermost, 0), len(f.branches)):] {
		sum = branch{max(sum.reach, b.reach), sum.test.join(b.test.as(tested))}
	}
	return sum
}

func (f *frame) condition(expression syntax.Node) Value {
	outer := f.testing
	f.testing = true
	v := f.eval(expression)
	f.testing = outer
	f.testedAlone(v)
	return v
}

func (f *frame) exec(s syntax.Node) {
	if f.steps++; f.steps > maxSteps {
		return
	}
	switch s.Kind() {
	case syntax.Block, syntax.Label:
		for statement := range s.Children() {
			f.exec(statement)
		}
	case syntax.Return:
		f.leave(f.eval(s.First()))
	case syntax.If:
		condition := f.condition(s.First())
		f.within(condition, true, func() { f.exec(s.Second()) })
		if s.Third().Kind() != syntax.Absent {
			f.within(condition, false, func() { f.exec(s.Third()) })
		}
	case syntax.Switch:
		f.execSwitch(s)
	case syntax.Try:
		f.exec(s.First())
		exits := len(f.exits)
		f.within(booleanOf(false), true, func() { f.exec(s.Second()) })
		f.exits = f.exits[:exits]
		f.exec(s.Third())
	case syntax.Loop:
		f.loop(s)
	case syntax.Jump:
		if s.Op() == js.ContinueToken {
			f.skipRest(f.around(len(f.branches) - 1))
		}
	case syntax.Hoisted:
		f.bind(s.First(), f.eval(s.Second()))
	default:
		f.eval(s)
	}
}

func (f *frame) leave(value Value) {
	b := f.around(0)
	f.exits = append(f.exits, exit{value, b.reach, b.test})
	f.skipRest(b)
}

// skipRest notes that a branch jumps over the code after it, which then runs only when the tested keys are set.
func (f *frame) skipRest(b branch) {
	if b.reach == live && b.test != nil {
		f.assumedSet = append(f.assumedSet, b.test.keys...)
	}
}

// loop runs the body once, or for each item of a short list of keys: that is the usual way to take the first that is set.
func (f *frame) loop(s syntax.Node) {
	declaration, items, body := s.First(), f.eval(s.Second()), s.Third()
	if declaration.Count() == 0 || items.kind != list || len(items.fields()) > 6 || !items.holdsSection(1) {
		f.within(Value{}, true, func() {
			for pattern := range declaration.Pairs(0) {
				f.bind(pattern, Value{})
			}
			f.exec(body)
		})
		return
	}
	for _, item := range items.fields() {
		if item.value.link != nil {
			f.bind(declaration.First(), item.value)
			f.exec(body)
		}
	}
}

func (f *frame) execSwitch(s syntax.Node) {
	subject := f.eval(s.First())
	matched, entered := booleanOf(false), booleanOf(false)
	for value, body := range s.Pairs(1) {
		test := not(matched)
		if value.Kind() != syntax.Absent {
			test = equality(js.EqEqEqToken, subject, f.eval(value))
			matched = either(matched, test)
		}
		entered = either(entered, test)
		if body.Count() > 0 {
			f.within(entered, true, func() { f.exec(body) })
			entered = booleanOf(false)
		}
	}
}
