package javascript

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/collectors/keytree"
)

func (f *frame) eval(e syntax.Node) Value {
	if f.steps++; f.steps > maxSteps {
		return Value{}
	}
	switch e.Kind() {
	case syntax.Absent:
		return Value{kind: undefined}
	case syntax.Variable:
		return f.variable(e)
	case syntax.Member:
		return f.ofAccount(e, f.member(f.operand(e.First()), e.Text()))
	case syntax.Literal:
		return f.written(literal(e))
	case syntax.Call:
		return f.evalCall(e)
	case syntax.Binary:
		return f.binary(e)
	case syntax.Unary:
		return f.unary(e)
	case syntax.Conditional:
		return f.conditional(e)
	case syntax.Object:
		return f.written(f.object(e))
	case syntax.List:
		return f.list(e)
	case syntax.Index:
		return f.member(f.operand(e.First()), indexName(f.operand(e.Second())))
	case syntax.Template:
		return f.written(f.template(e))
	case syntax.New:
		return f.construct(e)
	case syntax.Function:
		return f.closure(e)
	case syntax.Declaration:
		for pattern, value := range e.Pairs(0) {
			f.bind(pattern, f.operand(value))
		}
	case syntax.Sequence:
		var last Value
		for item := range e.Children() {
			last = f.eval(item)
		}
		return last
	case syntax.Class, syntax.Spread:
		for part := range e.Children() {
			f.eval(part)
		}
	}
	return Value{}
}

// operand evaluates an expression for its value, even within a condition.
func (f *frame) operand(expression syntax.Node) Value {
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

func (f *frame) variable(name syntax.Node) Value {
	if v := f.local(name); v != nil {
		return f.assuming(v.value)
	}
	d := f.declaration.lookup(name.Text())
	switch {
	case d != nil && d.IsFunction:
		return f.callable(d)
	case d != nil && f.search != nil && (d.size > tableSize || strings.HasSuffix(d.Name, "Schema")):
		return Value{}
	case d != nil:
		return f.Value(d)
	case name.Text() == "undefined":
		return Value{kind: undefined}
	case name.Text() == "Infinity":
		return numberOf(math.Inf(1))
	}
	return Value{}
}

func literal(e syntax.Node) Value {
	switch op := e.Op(); {
	case op == js.StringToken:
		return textOf(e.Text())
	case op == js.TrueToken, op == js.FalseToken:
		return booleanOf(op == js.TrueToken)
	case op == js.RegExpToken:
		return regularExpression(e.Text())
	case op == js.NullToken:
		return Value{kind: null}
	case js.IsNumeric(op):
		digits := strings.TrimSuffix(e.Text(), "n")
		if n, err := strconv.ParseFloat(digits, 64); err == nil {
			return numberOf(n)
		}
		if n, err := strconv.ParseUint(digits, 0, 64); err == nil {
			return numberOf(float64(n))
		}
	}
	return Value{}
}

func indexName(index Value) string {
	if name, known := index.asText(); known {
		return name
	}
	return keytree.Any
}

// propertyName returns the name of a Field or a Computed.
func (f *frame) propertyName(property syntax.Node) string {
	if property.Kind() == syntax.Computed {
		return indexName(f.operand(property.Second()))
	}
	return property.Text()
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
			if v.link.isSection() && name != "length" {
				f.search.undeclared = append(f.search.undeclared, v.link.keys[0].Path+"."+name)
			}
			return Value{kind: undefined} // a key that is not accepted yet, or no longer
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

func (f *frame) object(e syntax.Node) Value {
	v := compound(object)
	v.parts.fields = make([]field, 0, e.Count())
	for property := range e.Children() {
		if property.Kind() == syntax.Spread {
			v = f.spreadOf(v, property.First())
			continue
		}
		value := f.operand(property.First())
		if name := f.propertyName(property); name == keytree.Any && property.Kind() == syntax.Computed {
			v.parts.partial = true
		} else {
			v.parts.fields = append(v.parts.fields, field{name, value})
		}
	}
	f.pairedWithDefault(v)
	return v
}

func (f *frame) list(e syntax.Node) Value {
	v, count := f.written(compound(list)), e.Count()
	v.parts.fields = make([]field, 0, count)
	for item := range e.Children() {
		if item.Kind() != syntax.Spread {
			v.parts.fields = append(v.parts.fields, field{value: f.operand(item)})
			continue
		}
		value := f.operand(item.First())
		if count == 1 && (value.kind == list || value.carries()) {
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

func (f *frame) template(e syntax.Node) Value {
	out, known := make([]byte, 0, 128), e.Op() != js.TemplateToken
	for part := range e.Children() {
		inserted, is := f.operand(part).asText()
		if known = known && is && len(out) < maxSize; known {
			out = append(out, inserted...)
		}
	}
	if !known {
		return Value{}
	}
	return f.built(string(out))
}

// built returns a string that the code put together, and counts the work.
func (f *frame) built(s string) Value {
	f.steps += len(s) / 16
	return textOf(s)
}
