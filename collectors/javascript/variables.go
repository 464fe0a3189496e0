package javascript

import (
	"slices"

	"observe/collectors/javascript/syntax"
)

// variable is one of a top-level function, or of the functions within it.
type variable struct {
	value Value
	// owner is the number of the frame that declared it, within so many branches. It is zero until then.
	owner, branches int32
}

// local returns the variable that an expression names, or nil if it is none that has been declared.
func (f *frame) local(e syntax.Node) *variable {
	if e.Kind() != syntax.Variable || f.variables[e.Number()].owner == 0 {
		return nil
	}
	return &f.variables[e.Number()]
}

func (f *frame) declare(name syntax.Node, v Value) {
	f.variables[name.Number()] = variable{v, f.number, int32(len(f.branches))}
}

// bind declares the variables of a pattern.
func (f *frame) bind(pattern syntax.Node, v Value) {
	switch pattern.Kind() {
	case syntax.Variable:
		if v.isOpaque() {
			v = f.guess(v, pattern.Text())
		} else if v.has(given) && v.link.ambiguous {
			v = f.narrowed(v, pattern.Text())
		}
		f.declare(pattern, v)
	case syntax.Default:
		if v.kind != null {
			v = f.orElse(v, pattern.Second())
		}
		f.bind(pattern.First(), v)
	case syntax.Object:
		for property := range pattern.Children() {
			if property.Kind() == syntax.Spread {
				f.bind(property.First(), v)
			} else {
				f.bind(property.First(), f.member(v, f.propertyName(property)))
			}
		}
	case syntax.List:
		for item := range pattern.Children() {
			f.bind(item, Value{})
		}
	}
}

// assign gives a variable a new value, as far as the assignment is reached.
func (f *frame) assign(target syntax.Node, v Value) {
	switch target.Kind() {
	case syntax.Member:
		f.assignField(target.First(), target.Text(), v)
	case syntax.Index:
		f.assignField(target.First(), indexName(f.operand(target.Second())), v)
	case syntax.Variable:
		f.assignVariable(target, v)
	}
}

func (f *frame) assignVariable(name syntax.Node, v Value) {
	old := f.local(name)
	if old == nil {
		if v.hasOptions() { // a module's variable that remembers a computation
			f.declare(name, v)
		}
		return
	}
	switch b := f.around(int(old.branches)); {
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
func (f *frame) assignField(target syntax.Node, name string, v Value) {
	owner := f.operand(target)
	if old, b := f.member(owner, name), f.around(0); old.has(unset) && b.reach == live && b.test.shares(old.link.keys) {
		f.fallback(old.link, v)
	} else if b.reach == dead {
		f.choose(old, v, b.test)
	}
	if old := f.local(target); old != nil && owner.kind == object && len(owner.fields()) < 100 {
		old.value.parts = &parts{fields: append(slices.Clip(owner.fields()), field{name: name}), partial: true}
	}
}
