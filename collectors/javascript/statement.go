package javascript

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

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
	number int
	// variables are its own or, in a nested function, those of the function around it. own is nil once a nested function has kept them.
	variables, own *variables

	branches   []branch
	assumedSet []*keytree.Key
	exits      []exit
	// untaken is the last value that passOver was given, with the link of its test.
	untaken Value
	// testing is set within a condition.
	testing bool
}

// newFrame returns a frame with variables of its own. It has the room of one that is done, as frames would be most of the garbage.
func (p *Program) newFrame(d *Declaration, origin *Origin) *frame {
	if len(p.spareFrames) == 0 {
		p.spareFrames = append(p.spareFrames, &frame{})
	}
	f := p.spareFrames[len(p.spareFrames)-1]
	p.spareFrames, p.frames = p.spareFrames[:len(p.spareFrames)-1], p.frames+1
	own := f.own
	if own == nil {
		own = &variables{names: make([]*js.Var, 0, 16), values: make([]variable, 0, 16)}
	}
	own.names, own.values = own.names[:0], own.values[:0]
	*f = frame{Program: p, declaration: d, origin: origin, number: p.frames, variables: own, own: own, branches: f.branches[:0], assumedSet: f.assumedSet[:0], exits: f.exits[:0]}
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

func (f *frame) condition(expression js.IExpr) Value {
	outer := f.testing
	f.testing = true
	v := f.eval(expression)
	f.testing = outer
	f.testedAlone(v)
	return v
}

func (f *frame) block(statements []js.IStmt) {
	for _, statement := range statements {
		f.exec(statement)
	}
}

func (f *frame) exec(statement js.IStmt) {
	if f.steps++; f.steps > maxSteps {
		return
	}
	switch s := statement.(type) {
	case *js.VarDecl:
		f.eval(s)
	case *js.ExprStmt:
		f.eval(s.Value)
	case *js.ReturnStmt:
		f.leave(f.eval(s.Value))
	case *js.IfStmt:
		condition := f.condition(s.Cond)
		f.within(condition, true, func() { f.exec(s.Body) })
		if s.Else != nil {
			f.within(condition, false, func() { f.exec(s.Else) })
		}
	case *js.BlockStmt:
		f.block(s.List)
	case *js.SwitchStmt:
		f.execSwitch(s)
	case *js.TryStmt:
		f.block(s.Body.List)
		if s.Catch != nil {
			exits := len(f.exits)
			f.within(booleanOf(false), true, func() { f.block(s.Catch.List) })
			f.exits = f.exits[:exits]
		}
		if s.Finally != nil {
			f.block(s.Finally.List)
		}
	case *js.ForOfStmt:
		f.execForOf(s)
	case *js.BranchStmt:
		if s.Type == js.ContinueToken {
			f.skipRest(f.around(len(f.branches) - 1))
		}
	case *js.ForInStmt:
		f.loop(s.Init, s.Body)
	case *js.ForStmt:
		f.loop(s.Init, s.Body)
	case *js.WhileStmt:
		f.loop(nil, s.Body)
	case *js.DoWhileStmt:
		f.loop(nil, s.Body)
	case *js.LabelledStmt:
		f.exec(s.Value)
	case *js.FuncDecl:
		f.bind(s.Name, f.eval(s))
	case *js.ClassDecl:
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

// execForOf runs the body for each item of a short list of keys, the usual way to take the first that is set.
func (f *frame) execForOf(s *js.ForOfStmt) {
	items := f.eval(s.Value)
	declaration, declares := s.Init.(*js.VarDecl)
	if !declares || items.kind != list || len(items.fields()) > 6 || !items.holdsSection(1) {
		f.loop(s.Init, s.Body)
		return
	}
	for _, item := range items.fields() {
		if item.value.link != nil {
			f.bind(declaration.List[0].Binding, item.value)
			f.exec(s.Body)
		}
	}
}

func (f *frame) loop(declaration js.IExpr, body js.IStmt) {
	f.within(Value{}, true, func() {
		if declaration, is := declaration.(*js.VarDecl); is {
			for _, element := range declaration.List {
				f.bind(element.Binding, Value{})
			}
		}
		f.exec(body)
	})
}

func (f *frame) execSwitch(s *js.SwitchStmt) {
	subject := f.eval(s.Init)
	matched, entered := booleanOf(false), booleanOf(false)
	for _, clause := range s.List {
		test := not(matched)
		if clause.Cond != nil {
			test = equality(js.EqEqEqToken, subject, f.eval(clause.Cond))
			matched = either(matched, test)
		}
		entered = either(entered, test)
		if len(clause.List) > 0 {
			f.within(entered, true, func() { f.block(clause.List) })
			entered = booleanOf(false)
		}
	}
}

// bind declares the variables of a pattern.
func (f *frame) bind(pattern js.IBinding, v Value) {
	switch pattern := pattern.(type) {
	case *js.Var:
		if v.kind == unknown && v.link == nil {
			v = f.guess(v, parsedText(pattern.Name()))
		} else if v.has(given) && v.link.ambiguous {
			v = f.narrowed(v, parsedText(pattern.Name()))
		}
		f.variables.set(pattern, variable{v, f.number, len(f.branches)})
	case *js.BindingObject:
		for _, item := range pattern.List {
			f.bindElement(item.Value, f.member(v, f.propertyName(item.Key)))
		}
		if pattern.Rest != nil {
			f.bind(pattern.Rest, v)
		}
	case *js.BindingArray:
		for _, element := range pattern.List {
			f.bindElement(element, Value{})
		}
	}
}

func (f *frame) bindElement(element js.BindingElement, v Value) {
	if element.Default != nil && v.kind != null {
		v = f.orElse(v, element.Default)
	}
	f.bind(element.Binding, v)
}

// assign gives a variable a new value, as far as the assignment is reached.
func (f *frame) assign(target js.IExpr, v Value) {
	switch target := target.(type) {
	case *js.DotExpr:
		f.assignField(target.X, nameOf(target.Y), v)
	case *js.IndexExpr:
		f.assignField(target.X, indexName(f.operand(target.Y)), v)
	case *js.Var:
		f.assignVariable(target, v)
	}
}

func (f *frame) assignVariable(name *js.Var, v Value) {
	old := f.variables.find(name)
	if old == nil {
		if v.hasOptions() { // a module's variable that remembers a computation
			f.variables.set(name, variable{v, f.number, len(f.branches)})
		}
		return
	}
	switch b := f.around(old.branches); {
	case old.owner != f.number:
		old.value = Value{}
	case b.reach == dead:
		old.value = f.choose(old.value, v, b.test)
	case b.reach == maybe:
		old.value = merge(old.value, v)
	case old.value.has(unset) && b.test.shares(old.value.link.keys):
		old.value = f.fallback(old.value.link, v)
	default:
		old.value = v
	}
}

// assignField handles `if (section.key === undefined) section.key = 1` and
// `if (section.key) limits.key = section.key`, and forgets what an object held.
func (f *frame) assignField(target js.IExpr, name string, v Value) {
	owner := f.operand(target)
	if old, b := f.member(owner, name), f.around(0); old.has(unset) && b.reach == live && b.test.shares(old.link.keys) {
		f.fallback(old.link, v)
	} else if b.reach == dead {
		f.choose(old, v, b.test)
	}
	if variableName, is := target.(*js.Var); is && owner.kind == object {
		if old := f.variables.find(variableName); old != nil && len(owner.fields()) < 100 {
			old.value.parts = &parts{fields: append(slices.Clip(owner.fields()), field{name: name}), partial: true}
		}
	}
}
