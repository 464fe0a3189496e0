package javascript

import (
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/keytree"
)

func (s *scope) eval(expression js.IExpr) *term {
	if s.steps++; s.steps > maxTraceSteps {
		return &term{}
	}
	switch e := expression.(type) {
	case nil:
		return scalar(Value{kind: undefined})
	case *js.Var:
		return s.variable(e)
	case *js.LiteralExpr:
		return scalar(literal(e))
	case *js.GroupExpr:
		return s.eval(e.X)
	case *js.DotExpr, *js.IndexExpr:
		owner, name := s.place(e)
		if owner.isKeys && name == "length" {
			s.counted = append(s.counted, owner.path)
		}
		return owner.member(name)
	case *js.CallExpr:
		return s.evalCall(e)
	case *js.NewExpr:
		return s.construct(e)
	case *js.BinaryExpr:
		return s.binary(e)
	case *js.UnaryExpr:
		return s.unary(e)
	case *js.CondExpr:
		return s.conditional(e)
	case *js.ObjectExpr:
		return s.object(e)
	case *js.ArrayExpr:
		return s.list(e.List)
	case *js.TemplateExpr:
		var parts []*term
		for _, part := range e.List {
			parts = append(parts, scalar(textOf(unescape(string(part.Value[1:len(part.Value)-len("${")])))), s.eval(part.Expr))
		}
		return s.concatenated(append(parts, scalar(textOf(unquote(e.Tail))))...)
	case *js.ArrowFunc, *js.FuncDecl, *js.MethodDecl:
		return &term{Value: Value{kind: callable}, code: asFunction(e), scope: s}
	case *js.VarDecl:
		for _, element := range e.List {
			s.bind(element.Binding, s.eval(element.Default))
		}
	case *js.YieldExpr:
		s.yield(s.list([]js.Element{{Value: e.X, Spread: e.Generator}}))
	case *js.CommaExpr:
		last := &term{}
		for _, item := range e.List {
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

func (s *scope) variable(name *js.Var) *term {
	if local := s.slot(name); local != nil {
		return local.value
	}
	if d := s.in.lookup(name.Name()); d != nil {
		return s.constant(d)
	}
	if string(name.Name()) == "undefined" {
		return scalar(Value{kind: undefined})
	}
	return &term{}
}

func (s *scope) propertyName(name *js.PropertyName) string {
	switch {
	case name == nil:
		return keytree.Any
	case name.Computed != nil:
		return s.eval(name.Computed).name()
	case name.Literal.TokenType == js.StringToken:
		return unquote(name.Literal.Data)
	}
	return string(name.Literal.Data)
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

func (s *scope) conditional(e *js.CondExpr) (v *term) {
	switch truthy, known := s.eval(e.Cond).truth(); {
	case known && truthy:
		return s.eval(e.X)
	case known:
		return s.eval(e.Y)
	}
	s.perhaps(func() { v = joined(s.eval(e.X), s.eval(e.Y)) })
	return v
}

func (s *scope) unary(e *js.UnaryExpr) *term {
	if e.Op == js.DeleteToken {
		owner, name := s.place(e.X)
		s.delete(owner.member(name).under(owner))
		if owner.kind == object {
			s.set(owner, name, scalar(Value{kind: undefined}))
		}
		return &term{isTest: true}
	}
	v := s.eval(e.X)
	switch e.Op {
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
		s.assign(e.X, &term{})
	}
	return &term{}
}

func (s *scope) binary(e *js.BinaryExpr) *term {
	switch e.Op {
	case js.AndToken, js.OrToken, js.NullishToken:
		return s.logical(e.Op, e)
	case js.OrEqToken, js.NullishEqToken, js.AndEqToken:
		v := s.logical(map[js.TokenType]js.TokenType{js.OrEqToken: js.OrToken, js.NullishEqToken: js.NullishToken, js.AndEqToken: js.AndToken}[e.Op], e)
		s.assign(e.X, v)
		return v
	case js.EqToken:
		v := s.eval(e.Y)
		s.assign(e.X, v)
		return v
	}
	x, y := s.eval(e.X), s.eval(e.Y)
	switch e.Op {
	case js.EqEqEqToken, js.NotEqEqToken, js.EqEqToken, js.NotEqToken:
		s.compare(x, y)
		s.compare(y, x)
		if x.isKnown() && y.isKnown() && (x.isScalar() || x.isNullish() || y.isScalar() || y.isNullish()) {
			return scalar(equality(e.Op, x.Value, y.Value))
		} else if e.Op == js.EqEqEqToken {
			return &term{isTest: true, trueFor: x.keysNamed(y)}
		}
		return &term{isTest: true}
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken, js.InToken, js.InstanceofToken:
		if x.isKnown() && y.isKnown() && x.kind == number {
			return scalar(ordering(e.Op, x.Value, y.Value))
		}
		return &term{isTest: true}
	case js.AddEqToken, js.SubEqToken:
		s.assign(e.X, derived(x, y))
	case js.AddToken:
		if x.kind == text || y.kind == text {
			return s.concatenated(x, y)
		}
	}
	if x.isKnown() && y.isKnown() {
		return scalar(arithmetic(e.Op, x.Value, y.Value))
	}
	return derived(x, y)
}

// logical evaluates &&, || and ??.
func (s *scope) logical(op js.TokenType, e *js.BinaryExpr) (v *term) {
	left := s.eval(e.X)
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
		return s.eval(e.Y)
	}
	s.perhaps(func() { v = s.eval(e.Y) })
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
func (s *scope) object(e *js.ObjectExpr) *term {
	v := &term{Value: Value{kind: object}, named: map[string]*term{}}
	var section *term
	for _, property := range e.List {
		value, name := s.eval(property.Value), property.Name
		if method, is := property.Value.(*js.MethodDecl); is {
			name = &method.Name.PropertyName
		}
		switch {
		case !property.Spread:
			key := s.propertyName(name)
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

func (s *scope) list(elements []js.Element) *term {
	v := listOf()
	for _, element := range elements {
		item := s.eval(element.Value)
		if item.isSentence() {
			s.found.Messages = append(s.found.Messages, item.text)
		}
		if !element.Spread {
			v.items = append(v.items, item)
		} else if s.steps += len(item.items); s.steps <= maxTraceSteps {
			v.items, v.open = append(v.items, item.elements()...), v.open || item.open || item.kind != list
		}
	}
	return v
}

// construct takes a Set for the list of its items, and a Map for the list of its pairs.
func (s *scope) construct(e *js.NewExpr) *term {
	if name := calleeName(e.X); name != "Set" && name != "Map" {
		return &term{}
	}
	made := listOf()
	if e.Args != nil && len(e.Args.List) > 0 {
		from := s.eval(e.Args.List[0].Value)
		made.items, made.open = from.elements(), from.open || from.kind != list
	}
	return made
}
