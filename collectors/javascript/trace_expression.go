package javascript

import (
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

func (s *scope) eval(e syntax.Node) *term {
	if s.steps++; s.steps > maxTraceSteps {
		return &term{}
	}
	switch e.Kind() {
	case syntax.Absent:
		return scalar(Value{kind: undefined})
	case syntax.Variable:
		return s.variable(e)
	case syntax.Literal:
		return scalar(literal(e))
	case syntax.Member, syntax.Index:
		owner, name := s.place(e)
		if owner.isKeys && name == "length" {
			s.counted = append(s.counted, owner.path)
		}
		return owner.member(name)
	case syntax.Call:
		return s.evalCall(e)
	case syntax.New:
		return s.construct(e)
	case syntax.Binary:
		return s.binary(e)
	case syntax.Unary:
		return s.unary(e)
	case syntax.Conditional:
		return s.conditional(e)
	case syntax.Object:
		return s.object(e)
	case syntax.List:
		return s.list(e, 0)
	case syntax.Template:
		var parts []*term
		for part := range e.Children() {
			parts = append(parts, s.eval(part))
		}
		return s.concatenated(parts...)
	case syntax.Function:
		return &term{Value: Value{kind: callable}, code: e, scope: s}
	case syntax.Declaration:
		for pattern, value := range e.Pairs(0) {
			s.bind(pattern, s.eval(value))
		}
	case syntax.Yield:
		s.yield(s.eval(e.First()))
	case syntax.Sequence:
		last := &term{}
		for item := range e.Children() {
			last = s.eval(item)
		}
		return last
	}
	return &term{}
}

func (s *scope) yield(given *term) {
	if s.yielded == nil {
		s.yielded = &term{Value: Value{kind: list}, open: true}
	}
	s.yielded.items = append(s.yielded.items, given.items...)
}

func (s *scope) variable(name syntax.Node) *term {
	if local := s.slot(name); local != nil {
		return local.value
	}
	if d := s.in.lookup(name.Text()); d != nil {
		return s.constant(d)
	}
	if name.Text() == "undefined" {
		return scalar(Value{kind: undefined})
	}
	return &term{}
}

// propertyName returns the name of a Field or a Computed.
func (s *scope) propertyName(property syntax.Node) string {
	if property.Kind() == syntax.Computed {
		return s.eval(property.Second()).name()
	}
	return property.Text()
}

func (s *scope) concatenated(parts ...*term) *term {
	const longest = 1000
	whole := &term{Value: textOf(""), from: derived(parts...).from}
	for _, part := range parts {
		if whole.text += part.name(); len(whole.text) > longest {
			return &term{}
		}
		whole.hasAny = whole.hasAny || part.hasAny || !part.isScalar()
	}
	return whole
}

func (s *scope) conditional(e syntax.Node) (v *term) {
	switch truthy, known := s.eval(e.First()).truth(); {
	case known && truthy:
		return s.eval(e.Second())
	case known:
		return s.eval(e.Third())
	}
	s.perhaps(func() { v = joined(s.eval(e.Second()), s.eval(e.Third())) })
	return v
}

func (s *scope) unary(e syntax.Node) *term {
	if e.Op() == js.DeleteToken {
		owner, name := s.place(e.First())
		s.delete(owner.member(name).under(owner))
		if owner.kind == object {
			s.set(owner, name, scalar(Value{kind: undefined}))
		}
		return &term{isTest: true}
	}
	v := s.eval(e.First())
	switch e.Op() {
	case js.NotToken:
		if truthy, known := v.truth(); known {
			return scalar(booleanOf(!truthy))
		}
		return &term{isTest: true, from: v.under(v).sources(0)}
	case js.VoidToken:
		return scalar(Value{kind: undefined})
	case js.AwaitToken:
		return v
	case js.NegToken:
		return scalar(arithmetic(js.SubToken, numberOf(0), v.Value))
	case js.TypeofToken:
		if v.kind == unknown || v.unsure {
			return &term{isType: true, from: v.under(v).sources(0)}
		}
		names := [...]string{undefined: "undefined", null: "object", boolean: "boolean", number: "number", text: "string", list: "object", object: "object", callable: "function"}
		return scalar(textOf(names[v.kind]))
	case js.PreIncrToken, js.PostIncrToken, js.PreDecrToken, js.PostDecrToken:
		s.assign(e.First(), &term{})
	}
	return &term{}
}

func (s *scope) binary(e syntax.Node) *term {
	switch e.Op() {
	case js.AndToken, js.OrToken, js.NullishToken:
		return s.logical(e.Op(), e)
	case js.OrEqToken, js.NullishEqToken, js.AndEqToken:
		v := s.logical(map[js.TokenType]js.TokenType{js.OrEqToken: js.OrToken, js.NullishEqToken: js.NullishToken, js.AndEqToken: js.AndToken}[e.Op()], e)
		s.assign(e.First(), v)
		return v
	case js.EqToken:
		v := s.eval(e.Second())
		s.assign(e.First(), v)
		return v
	}
	x, y := s.eval(e.First()), s.eval(e.Second())
	switch e.Op() {
	case js.EqEqEqToken, js.NotEqEqToken, js.EqEqToken, js.NotEqToken:
		s.compare(x, y)
		s.compare(y, x)
		if x.isKnown() && y.isKnown() && (x.isScalar() || x.isNullish() || y.isScalar() || y.isNullish()) {
			return scalar(equality(e.Op(), x.Value, y.Value))
		} else if e.Op() == js.EqEqEqToken {
			return &term{isTest: true, trueFor: x.keysNamed(y)}
		}
		return &term{isTest: true}
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken, js.InToken, js.InstanceofToken:
		if x.isKnown() && y.isKnown() && x.kind == number {
			return scalar(ordering(e.Op(), x.Value, y.Value))
		}
		return &term{isTest: true}
	case js.AddEqToken, js.SubEqToken:
		s.assign(e.First(), derived(x, y))
	case js.AddToken:
		if x.kind == text || y.kind == text {
			return s.concatenated(x, y)
		}
	}
	if x.isKnown() && y.isKnown() {
		return scalar(arithmetic(e.Op(), x.Value, y.Value))
	}
	return derived(x, y)
}

// logical evaluates &&, || and ??.
func (s *scope) logical(op js.TokenType, e syntax.Node) (v *term) {
	left := s.eval(e.First())
	decides, known := left.truth()
	switch op {
	case js.AndToken:
		decides = !decides
	case js.NullishToken:
		decides = !left.isNullish()
	}
	switch {
	case known && decides:
		return left
	case known:
		return s.eval(e.Second())
	}
	s.perhaps(func() { v = s.eval(e.Second()) })
	switch truthy, known := v.truth(); {
	case op == js.AndToken && known && !truthy:
		return v
	case op == js.AndToken && len(left.trueFor) > 1:
		return left // a table of names, and then a test that the value has its usual shape
	case op == js.AndToken:
		return joined(&term{isTest: true}, v)
	case len(left.trueFor)+len(v.trueFor) > 0:
		return &term{isTest: true, trueFor: slices.Concat(left.trueFor, v.trueFor)}
	}
	return joined(left, v)
}

// object takes `{...section, key: value}` for the section itself, with a key written.
func (s *scope) object(e syntax.Node) *term {
	v := &term{Value: Value{kind: object}, named: map[string]*term{}}
	var section *term
	for property := range e.Children() {
		switch value := s.eval(property.First()); {
		case property.Kind() != syntax.Spread:
			key := s.propertyName(property)
			v.named[key], v.open = value, v.open || key == keytree.Any
		case value.isSetting && section == nil:
			section = value
		case value.isSetting:
			// Of two sections that are merged, it is not known which is the old one.
			s.write(section, value)
			s.write(value, section)
		default:
			maps.Copy(v.named, value.named)
			s.steps += len(value.named)
			v.open, v.from = v.open || value.open || value.kind == unknown, derived(v, value).from
		}
	}
	if section == nil {
		return v
	}
	for _, name := range v.names() {
		s.write(section.member(name), v.named[name])
	}
	return section
}

// list evaluates the children of a node, but for the first few.
func (s *scope) list(e syntax.Node, skipped int) *term {
	v := listOf()
	for element := range e.ChildrenAfter(skipped) {
		isSpread := element.Kind() == syntax.Spread
		if isSpread {
			element = element.First()
		}
		item := s.eval(element)
		if item.isSentence() {
			s.found.Messages = append(s.found.Messages, item.text)
		}
		if !isSpread {
			v.items = append(v.items, item)
		} else if s.steps += len(item.items); s.steps <= maxTraceSteps {
			v.items, v.open = append(v.items, item.elements()...), v.open || item.open || item.kind != list
		}
	}
	return v
}

// construct takes a Set for the list of its items, and a Map for the list of its pairs.
func (s *scope) construct(e syntax.Node) *term {
	if name := calleeName(e.First()); name != "Set" && name != "Map" {
		return &term{}
	}
	made := listOf()
	if e.Count() > 1 {
		from := s.eval(e.Second())
		made.items, made.open = from.elements(), from.open || from.kind != list
	}
	return made
}
