package javascript

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/keytree"
)

func (f *frame) eval(expression js.IExpr) Value {
	if f.steps++; f.steps > maxSteps {
		return Value{}
	}
	switch e := expression.(type) {
	case nil:
		return Value{kind: undefined}
	case *js.Var:
		return f.variable(e)
	case *js.DotExpr:
		return f.member(f.operand(e.X), nameOf(e.Y))
	case *js.LiteralExpr:
		return f.written(literal(e))
	case *js.CallExpr:
		return f.evalCall(e)
	case *js.BinaryExpr:
		return f.binary(e)
	case *js.UnaryExpr:
		return f.unary(e)
	case *js.GroupExpr:
		return f.eval(e.X)
	case *js.CondExpr:
		return f.conditional(e)
	case *js.ObjectExpr:
		return f.written(f.object(e))
	case *js.ArrayExpr:
		return f.list(e)
	case *js.IndexExpr:
		return f.member(f.operand(e.X), indexName(f.operand(e.Y)))
	case *js.TemplateExpr:
		return f.written(f.template(e))
	case *js.NewExpr:
		return f.construct(e)
	case *js.ArrowFunc, *js.FuncDecl, *js.MethodDecl:
		return f.closure(asFunction(e))
	case *js.VarDecl:
		for _, element := range e.List {
			f.bind(element.Binding, f.operand(element.Default))
		}
	case *js.CommaExpr:
		var last Value
		for _, item := range e.List {
			last = f.eval(item)
		}
		return last
	case *js.ClassDecl:
		for _, element := range e.List {
			if element.Method != nil {
				f.eval(element.Method)
			}
		}
	}
	return Value{}
}

// operand evaluates an expression for its value, even within a condition.
func (f *frame) operand(expression js.IExpr) Value {
	outer := f.testing
	f.testing = false
	v := f.eval(expression)
	f.testing = outer
	return v
}

func (f *frame) written(v Value) Value {
	v.origin = f.origin
	return v
}

func (f *frame) variable(name *js.Var) Value {
	if v := f.variables.find(name); v != nil {
		return f.assuming(v.value)
	}
	d := f.declaration.lookup(name.Name())
	switch {
	case d != nil && d.IsFunction:
		return f.callable(d)
	case d != nil && f.search != nil && (d.size > tableSize || strings.HasSuffix(d.Name, "Schema")):
		return Value{}
	case d != nil:
		return f.Value(d)
	case string(name.Name()) == "undefined":
		return Value{kind: undefined}
	case string(name.Name()) == "Infinity":
		return numberOf(math.Inf(1))
	}
	return Value{}
}

func literal(e *js.LiteralExpr) Value {
	switch {
	case e.TokenType == js.StringToken:
		return textOf(unescape(parsedText(e.Data[1 : len(e.Data)-1])))
	case e.TokenType == js.TrueToken, e.TokenType == js.FalseToken:
		return booleanOf(e.TokenType == js.TrueToken)
	case e.TokenType == js.RegExpToken:
		return regularExpression(e)
	case e.TokenType == js.NullToken:
		return Value{kind: null}
	case js.IsNumeric(e.TokenType):
		digits := strings.TrimSuffix(parsedText(e.Data), "n")
		if n, err := strconv.ParseFloat(digits, 64); err == nil {
			return numberOf(n)
		}
		if n, err := strconv.ParseUint(digits, 0, 64); err == nil {
			return numberOf(float64(n))
		}
	}
	return Value{}
}

func nameOf(property js.IExpr) string {
	if name, is := property.(js.LiteralExpr); is {
		return parsedText(name.Data)
	}
	return keytree.Any
}

func indexName(index Value) string {
	if name, known := index.asText(); known {
		return name
	}
	return keytree.Any
}

func (f *frame) propertyName(name *js.PropertyName) string {
	switch {
	case name == nil:
		return keytree.Any
	case name.Computed != nil:
		return indexName(f.operand(name.Computed))
	case name.Literal.TokenType == js.StringToken:
		return unquote(name.Literal.Data)
	}
	return parsedText(name.Literal.Data)
}

// member returns a property of a value; name is keytree.Any when it is not known.
func (f *frame) member(v Value, name string) Value {
	switch v.kind {
	case schema:
		return zodMember(v, name)
	case object:
		if found, has := v.field(name); has && name != keytree.Any {
			return f.guess(f.assuming(found), name)
		}
	case list, text:
		return element(v, name)
	}
	if v.carries() {
		if child, exists := f.child(v.link, name); exists {
			return child
		}
		if v.isNullish() && name == "length" {
			return Value{kind: undefined, link: v.link.as(tested)}
		}
		if name != keytree.Any && (v.isNullish() && v.link.rooted || v.link.isSection() && f.search.named[name] == nil) {
			return Value{kind: undefined} // a key that is no longer accepted
		}
	} else if v.isNullish() || v.kind == object && !v.parts.partial && !v.isBlank() && name != keytree.Any {
		return Value{kind: undefined}
	}
	if key, isNamed := f.byName(name); isNamed {
		return key
	}
	return f.guess(Value{}, name)
}

// element returns a list's item or length. An empty list that no key gave may have been filled since.
func element(v Value, name string) Value {
	if v.kind == list && (v.parts.partial || v.isBlank() && v.link == nil) {
		return Value{}
	}
	if name == "length" {
		return numberOf(float64(len(v.fields()) + len(v.text))).linked(v.link.as(tested))
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v.fields()) {
		return v.fields()[i].value
	}
	return Value{}
}

func (f *frame) object(e *js.ObjectExpr) Value {
	v := compound(object)
	v.parts.fields = make([]field, 0, len(e.List))
	for _, property := range e.List {
		if property.Spread {
			v = f.spreadOf(v, property.Value)
			continue
		}
		value := f.operand(property.Value)
		name := property.Name
		if method, is := property.Value.(*js.MethodDecl); is {
			name = &method.Name.PropertyName
		}
		part := field{f.propertyName(name), value}
		if part.name == keytree.Any && name.Computed != nil {
			v.parts.partial = true
			continue
		}
		v.parts.fields = append(v.parts.fields, part)
	}
	return v
}

func (f *frame) list(e *js.ArrayExpr) Value {
	v := f.written(compound(list))
	for _, item := range e.List {
		value := f.operand(item.Value)
		if !item.Spread {
			v.parts.fields = append(v.parts.fields, field{value: value})
			continue
		}
		if len(e.List) == 1 && (value.kind == list || value.carries()) {
			return value // a copy
		}
		if f.steps += len(value.fields()); value.kind != list || value.parts.partial || f.steps > maxSteps {
			v.parts.partial = true
		} else {
			v.parts.fields = append(v.parts.fields, value.fields()...)
		}
	}
	return v
}

func (f *frame) template(e *js.TemplateExpr) Value {
	var out strings.Builder
	known := e.Tag == nil
	for _, part := range e.List {
		inserted, is := f.operand(part.Expr).asText()
		if known = known && is && out.Len() < maxSize; known {
			out.WriteString(unescape(string(part.Value[1:len(part.Value)-len("${")])) + inserted)
		}
	}
	if !known {
		return Value{}
	}
	return f.built(out.String() + unquote(e.Tail))
}

// built returns a string that the code put together, and counts the work.
func (f *frame) built(s string) Value {
	f.steps += len(s) / 16
	return textOf(s)
}
