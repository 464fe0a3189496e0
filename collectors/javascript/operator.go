package javascript

import (
	"math"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"observe/collectors/javascript/syntax"
	"observe/internal/fact"
)

func (f *frame) conditional(e syntax.Node) Value {
	condition := f.condition(e.First())
	var yes, no Value
	f.within(condition, true, func() { yes = f.eval(e.Second()) })
	f.within(condition, false, func() { no = f.eval(e.Third()) })
	f.startedIfSet(condition, e.Second(), no)
	switch reachOf(condition, true) {
	case live:
		f.overrule(condition.link, yes, no)
		f.passOver(no, condition.link)
		return f.choose(yes, no, condition.link)
	case dead:
		f.passOver(yes, condition.link)
		return f.choose(no, yes, condition.link)
	}
	return merge(yes, no)
}

func (f *frame) unary(e syntax.Node) Value {
	if e.Op() == js.NotToken {
		return not(f.condition(e.First()))
	}
	v := f.operand(e.First())
	switch e.Op() {
	case js.VoidToken:
		return Value{kind: undefined}
	case js.AwaitToken, js.PosToken:
		return v
	case js.NegToken:
		return f.written(arithmetic(js.SubToken, numberOf(0), v))
	case js.TypeofToken:
		if v.kind == unknown {
			return Value{}
		}
		names := [...]string{undefined: "undefined", null: "object", boolean: "boolean", number: "number", text: "string", list: "object", object: "object", callable: "function", schema: "object"}
		return textOf(names[v.kind]).linked(v.link.as(tested))
	case js.PreIncrToken, js.PostIncrToken, js.PreDecrToken, js.PostDecrToken:
		f.assign(e.First(), Value{})
	}
	return Value{}
}

func not(v Value) Value {
	if truthy, known := v.truth(); known {
		return booleanOf(!truthy).linked(v.link.as(tested))
	}
	return Value{}
}

// either is `a || b` for two tests.
func either(a, b Value) Value {
	switch {
	case reachOf(a, true) == live:
		return a
	case reachOf(a, true) == maybe && reachOf(b, true) != live:
		return Value{}
	}
	return b.linked(testOf(a, b))
}

func (f *frame) binary(e syntax.Node) Value {
	switch e.Op() {
	case js.NullishToken:
		f.indexedAlike(e)
		return f.orElse(f.operand(e.First()), e.Second())
	case js.OrToken:
		return f.or(e)
	case js.AndToken:
		return f.and(e)
	case js.EqToken:
		v := f.operand(e.Second())
		f.assign(e.First(), v)
		return v
	case js.NullishEqToken, js.OrEqToken:
		v := f.orElse(f.operand(e.First()), e.Second())
		f.assign(e.First(), v)
		return v
	}
	x, y := f.operand(e.First()), f.operand(e.Second())
	switch e.Op() {
	case js.EqEqEqToken, js.NotEqEqToken, js.EqEqToken, js.NotEqToken:
		f.compared(x, y)
		f.compared(y, x)
		return equality(e.Op(), x, y)
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken:
		return ordering(e.Op(), x, y)
	case js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.AndEqToken:
		f.assign(e.First(), Value{})
	case js.AddToken:
		before, isKnown := x.asText()
		if after, alsoKnown := y.asText(); isKnown && alsoKnown && (x.kind == text || y.kind == text) {
			return f.written(f.built(before + after))
		}
	}
	return f.written(arithmetic(e.Op(), x, y))
}

// orElse is `left ?? right`.
func (f *frame) orElse(left Value, right syntax.Node) Value {
	v := f.operand(right)
	if right.Kind() == syntax.Call && v.isOpaque() && !v.hasOptions() && left.has(unset) && left.link.takesValue() {
		v = f.anyResult(right.First())
	}
	switch {
	case left.has(unset) && v.isOpaque() && !v.hasOptions() && readsEnvironment(right):
		return left // an override from outside the config is taken to be absent
	case left.has(unset) && (left.kind == unknown || left.isBlank()):
		return f.fallback(left.link, v)
	case left.isNullish():
		return v
	case left.kind == unknown && v.carries() && (left.link == nil || v.has(unset) && !v.link.ambiguous):
		return v // an override from outside the config is taken to be absent
	case left.isOpaque() && f.search != nil && !v.isBlank() && (v.kind == text || v.kind == number && v.number != 0):
		return oneOf(v, v)
	}
	return left
}

// readsEnvironment reports whether an expression is env.NAME, or a call such as readEnvInt("NAME").
func readsEnvironment(e syntax.Node) bool {
	return e.Kind() == syntax.Member && calleeName(e.First()) == "env" || e.Kind() == syntax.Call && strings.HasPrefix(calleeName(e.First()), "readEnv")
}

func (f *frame) or(e syntax.Node) Value {
	left := f.eval(e.First())
	if !f.testing && (left.carries() || left.kind != boolean) && reachOf(left, true) != live {
		if left.isScalar() && !left.has(unset) {
			left = Value{kind: undefined}
		}
		return f.orElse(left, e.Second())
	}
	f.testedAlone(left)
	var right Value
	f.within(left, false, func() { right = f.eval(e.Second()) })
	if !f.testing && left.has(tested) && reachOf(left, true) == dead && reachOf(right, true) == live && right.link.shares(left.link.keys) {
		// `key === true || key === undefined`: on, whatever the first half suggests.
		f.record(left.link, f.written(booleanOf(true)), fact.FormFallback)
	}
	return either(left, right)
}

func (f *frame) and(e syntax.Node) Value {
	left := f.eval(e.First())
	f.testedAlone(left)
	var right Value
	f.within(left, true, func() { right = f.eval(e.Second()) })
	switch reach := reachOf(left, true); {
	case reach == live && left.link != nil && left.link.absent && right.kind == unknown && asksIfAbsent(e.Second()):
		return left // an override from outside the config is taken to be absent
	case reach == dead && !right.has(unset):
		f.passOver(right, left.link)
		return left
	case reach == maybe && reachOf(right, true) != dead:
		return Value{}
	case right.carries() || !right.isScalar():
		return right
	}
	return right.linked(testOf(left, right))
}

// asksIfAbsent reports whether an expression is `x === void 0`.
func asksIfAbsent(e syntax.Node) bool {
	return e.Is(syntax.Binary, js.EqEqEqToken) && e.Second().Is(syntax.Unary, js.VoidToken)
}

func equality(op js.TokenType, x, y Value) Value {
	if x.kind == unknown || y.kind == unknown || x.parts != nil && y.parts != nil {
		return Value{}
	}
	loose := op == js.EqEqToken || op == js.NotEqToken
	same := x.sameScalar(y) || loose && x.isNullish() && y.isNullish()
	test := testOf(x, y)
	if same && x.has(unset) && y.link == nil && y.isNullish() {
		test.absent = true // it is a copy
	}
	return booleanOf(same == (op == js.EqEqEqToken || op == js.EqEqToken)).linked(test)
}

func ordering(op js.TokenType, x, y Value) Value {
	if x.kind == undefined || y.kind == undefined {
		return booleanOf(false).linked(testOf(x, y))
	}
	if x.kind != number || y.kind != number {
		return Value{}
	}
	if op == js.GtToken || op == js.GtEqToken {
		x, y = y, x
	}
	return booleanOf(x.number < y.number || x.number == y.number && (op == js.LtEqToken || op == js.GtEqToken)).linked(testOf(x, y))
}

// arithmetic computes with numbers, and follows a key's value through a change of unit.
func arithmetic(op js.TokenType, x, y Value) Value {
	switch {
	case op == js.MulToken && y.carries() && !x.carries():
		return arithmetic(op, y, x)
	case x.carries() && y.kind == number && y.number != 0 && op == js.MulToken:
		return Value{link: x.link.scaled(y.number)}
	case x.carries() && y.kind == number && y.number != 0 && op == js.DivToken:
		return Value{link: x.link.scaled(1 / y.number)}
	case x.kind != number || y.kind != number:
		return Value{}
	}
	switch op {
	case js.AddToken:
		return numberOf(x.number + y.number)
	case js.SubToken:
		return numberOf(x.number - y.number)
	case js.MulToken:
		return numberOf(x.number * y.number)
	case js.DivToken:
		return numberOf(x.number / y.number)
	case js.ModToken:
		return numberOf(math.Mod(x.number, y.number))
	case js.ExpToken:
		return numberOf(math.Pow(x.number, y.number))
	case js.LtLtToken:
		return numberOf(float64(int32(int64(x.number)) << (int64(y.number) & 31)))
	}
	return Value{}
}

// anyResult returns the values among which a small function chooses, whatever its arguments.
func (f *frame) anyResult(callee syntax.Node) Value {
	if callee.Kind() != syntax.Variable || f.local(callee) != nil {
		return Value{}
	}
	if d := f.declaration.lookup(callee.Text()); d != nil && d.IsFunction && d.size <= converterSize && f.Value(d).hasOptions() {
		return f.Value(d)
	}
	return Value{}
}

// indexedAlike records `section[name] ?? TABLE[name]`, where the table holds the default of each of the section's keys.
func (f *frame) indexedAlike(e syntax.Node) {
	setting, entry := e.First(), e.Second()
	if setting.Is(syntax.Binary, js.NullishToken) {
		setting = setting.Second()
	}
	if setting.Kind() != syntax.Index || entry.Kind() != syntax.Index || f.search == nil || !isSameName(setting.Second(), entry.Second()) {
		return
	}
	if section, table := f.operand(setting.First()), f.operand(entry.First()); section.has(unset) && table.kind == object && table.origin != nil && table.origin.Symbol != "" {
		f.record(section.link, table, fact.FormFallback)
	}
}

// isSameName reports whether two expressions are one variable, or one property of it.
func isSameName(a, b syntax.Node) bool {
	if a.Kind() != b.Kind() || a.Text() != b.Text() {
		return false
	}
	return a.Kind() == syntax.Variable || a.Kind() == syntax.Member && isSameName(a.First(), b.First())
}
