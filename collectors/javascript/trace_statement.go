package javascript

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

// flow says where control surely goes after a statement.
type flow uint8

const (
	goesOn flow = iota
	leavesBlock
	leavesFunction
)

func (s *scope) block(statements syntax.Node) flow {
	for statement := range statements.Children() {
		if statement.Kind() == syntax.Hoisted {
			s.bind(statement.First(), s.eval(statement.Second()))
		}
	}
	for statement := range statements.Children() {
		if next := s.exec(statement); next != goesOn {
			return next
		}
	}
	return goesOn
}

// perhaps follows code that may not be reached.
func (s *scope) perhaps(visit func()) {
	s.doubts++
	visit()
	s.doubts--
}

func (s *scope) exec(n syntax.Node) flow {
	if s.steps++; s.steps > maxTraceSteps {
		return leavesFunction
	}
	switch n.Kind() {
	case syntax.Return:
		s.result = joined(s.result, s.eval(n.First()))
		return leavesFunction
	case syntax.Jump:
		if n.Op() == js.ThrowToken {
			return leavesFunction
		}
		return leavesBlock
	case syntax.Block:
		return s.block(n)
	case syntax.If:
		return s.execIf(n)
	case syntax.Loop:
		s.loop(n)
	case syntax.Label:
		s.exec(n.First())
	case syntax.Try:
		s.perhaps(func() { s.block(n.First()) })
	case syntax.Switch:
		subject := s.eval(n.First())
		for value, body := range n.Pairs(1) {
			s.compare(subject, s.eval(value))
			s.perhaps(func() { s.block(body) })
		}
	default:
		s.eval(n)
	}
	return goesOn
}

func (s *scope) execIf(n syntax.Node) flow {
	outer := len(s.counted)
	defer func() { s.counted = s.counted[:outer] }()
	condition := s.eval(n.First())
	switch truthy, known := condition.truth(); {
	case known && truthy:
		return s.exec(n.Second())
	case known:
		return s.exec(n.Third())
	}
	var yes, no flow
	s.perhaps(func() {
		around := s.present
		if s.present = nil; s.conditions == 0 {
			s.present = condition.trueFor
		}
		s.conditions++
		yes = s.exec(n.Second())
		s.present = nil
		no = s.exec(n.Third())
		s.conditions--
		s.present = around
	})
	// A loop that passes over some keys by name is taken for one that copies the others.
	if yes == leavesBlock {
		for _, path := range condition.trueFor {
			s.delete(&term{isSetting: true, path: path})
		}
	}
	return min(yes, no)
}

func (s *scope) loop(n syntax.Node) {
	items := []*term{{}}
	switch n.Op() {
	case js.OfToken:
		items = s.eval(n.Second()).elements()
	case js.InToken:
		items[0] = anyName()
	}
	s.perhaps(func() {
		for _, item := range items {
			if declaration := n.First(); declaration.Count() > 0 {
				s.bind(declaration.First(), item)
			}
			s.exec(n.Third())
		}
	})
}

func (s *scope) bind(pattern syntax.Node, v *term) {
	switch pattern.Kind() {
	case syntax.Variable:
		s.variables[pattern.Number()] = &slot{v, s.doubts}
	case syntax.Default:
		if v.kind == undefined {
			v = s.eval(pattern.Second())
		}
		s.bind(pattern.First(), v)
	case syntax.Object:
		s.bindObject(pattern, v)
	case syntax.List:
		s.bindList(pattern, v)
	}
}

func (s *scope) bindList(pattern syntax.Node, v *term) {
	for i, item := range slices.Collect(pattern.Children()) {
		switch {
		case item.Kind() == syntax.Spread && v.kind == list && !v.open:
			s.bind(item.First(), listOf(v.items[min(i, len(v.items)):]...))
		case item.Kind() == syntax.Spread:
			s.bind(item.First(), derived(v))
		case v.isSetting:
			s.bind(item, v.member(keytree.Any))
		default:
			s.bind(item, v.member(strconv.Itoa(i)))
		}
	}
}

// bindObject takes `const {old, ...rest} = section` for the removal of a key.
func (s *scope) bindObject(pattern syntax.Node, v *term) {
	var taken []string
	for property := range pattern.Children() {
		if property.Kind() != syntax.Spread {
			taken = append(taken, s.propertyName(property))
			s.bind(property.First(), v.member(taken[len(taken)-1]))
			continue
		}
		rest := *v
		rest.named = maps.Clone(v.named)
		for _, name := range taken {
			s.delete(v.member(name).under(v))
			delete(rest.named, name)
		}
		s.bind(property.First(), &rest)
	}
}

// under returns v if its owner is a part of the settings: an object of the code's own may hold a key without being its place.
func (v *term) under(owner *term) *term {
	if !owner.isSetting {
		return &term{}
	}
	return v
}

func (s *scope) slot(name syntax.Node) *slot {
	for ; s != nil; s = s.outer {
		if found := s.variables[name.Number()]; found != nil {
			return found
		}
	}
	return nil
}

// place returns the owner and the name of the property that an expression means.
func (s *scope) place(e syntax.Node) (owner *term, name string) {
	switch e.Kind() {
	case syntax.Member:
		return s.eval(e.First()), e.Text()
	case syntax.Index:
		return s.eval(e.First()), s.eval(e.Second()).name()
	}
	return &term{}, keytree.Any
}

func (s *scope) assign(target syntax.Node, v *term) {
	if target.Kind() != syntax.Variable {
		owner, property := s.place(target)
		s.set(owner, property, v)
	} else if old := s.slot(target); old != nil && s.doubts > old.doubts {
		old.value = joined(old.value, v)
	} else if old != nil {
		old.value = v
	}
}

func (s *scope) set(owner *term, name string, v *term) {
	switch {
	case owner.isSetting:
		s.write(owner.member(name), v)
	case owner.kind == object:
		old := owner.named[name]
		if old == nil {
			old = scalar(Value{kind: undefined})
		}
		owner.named[name], owner.open = joined(old, v), true
	}
}
