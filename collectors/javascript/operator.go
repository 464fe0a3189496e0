package javascript

import (
	"math"

	"github.com/tdewolff/parse/v2/js"

	"observe/internal/fact"
)

func (f *frame) conditional(e *js.CondExpr) Value {
	condition := f.condition(e.Cond)
	var yes, no Value
	f.within(condition, true, func() { yes = f.eval(e.X) })
	f.within(condition, false, func() { no = f.eval(e.Y) })
	f.startedIfSet(condition, e.X, no)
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

func (f *frame) unary(e *js.UnaryExpr) Value {
	if e.Op == js.NotToken {
		return not(f.condition(e.X))
	}
	v := f.operand(e.X)
	switch e.Op {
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
		f.assign(e.X, Value{})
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

func (f *frame) binary(e *js.BinaryExpr) Value {
	switch e.Op {
	case js.NullishToken:
		f.indexedAlike(e)
		return f.orElse(f.operand(e.X), e.Y)
	case js.OrToken:
		return f.or(e)
	case js.AndToken:
		return f.and(e)
	case js.EqToken:
		v := f.operand(e.Y)
		f.assign(e.X, v)
		return v
	case js.NullishEqToken, js.OrEqToken:
		v := f.orElse(f.operand(e.X), e.Y)
		f.assign(e.X, v)
		return v
	}
	x, y := f.operand(e.X), f.operand(e.Y)
	switch e.Op {
	case js.EqEqEqToken, js.NotEqEqToken, js.EqEqToken, js.NotEqToken:
		f.compared(x, y)
		f.compared(y, x)
		return equality(e.Op, x, y)
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken:
		return ordering(e.Op, x, y)
	case js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.AndEqToken:
		f.assign(e.X, Value{})
	case js.AddToken:
		before, isKnown := x.asText()
		if after, alsoKnown := y.asText(); isKnown && alsoKnown && (x.kind == text || y.kind == text) {
			return f.written(f.built(before + after))
		}
	}
	return f.written(arithmetic(e.Op, x, y))
}

// orElse is `left ?? right`.
func (f *frame) orElse(left Value, right js.IExpr) Value {
	v := f.operand(right)
	if call, is := right.(*js.CallExpr); is && v.kind == unknown && v.link == nil && !v.hasOptions() && left.has(unset) && left.link.takesValue() {
		v = f.anyResult(call)
	}
	switch {
	case left.has(unset) && (left.kind == unknown || left.isBlank()):
		return f.fallback(left.link, v)
	case left.isNullish():
		return v
	case left.kind == unknown && v.carries() && (left.link == nil || v.has(unset) && !v.link.ambiguous):
		return v // an override from outside the config is taken to be absent
	case left.kind == unknown && left.link == nil && f.search != nil && !v.isBlank() && (v.kind == text || v.kind == number && v.number != 0):
		return oneOf(v, v)
	}
	return left
}

func (f *frame) or(e *js.BinaryExpr) Value {
	left := f.eval(e.X)
	if !f.testing && (left.carries() || left.kind != boolean) && reachOf(left, true) != live {
		if left.isScalar() && !left.has(unset) {
			left = Value{kind: undefined}
		}
		return f.orElse(left, e.Y)
	}
	f.testedAlone(left)
	var right Value
	f.within(left, false, func() { right = f.eval(e.Y) })
	if !f.testing && left.has(tested) && reachOf(left, true) == dead && reachOf(right, true) == live && right.link.shares(left.link.keys) {
		// `key === true || key === undefined`: on, whatever the first half suggests.
		f.record(left.link, f.written(booleanOf(true)), fact.FormFallback)
	}
	return either(left, right)
}

func (f *frame) and(e *js.BinaryExpr) Value {
	left := f.eval(e.X)
	f.testedAlone(left)
	var right Value
	f.within(left, true, func() { right = f.eval(e.Y) })
	switch reach := reachOf(left, true); {
	case reach == live && left.link != nil && left.link.absent && right.kind == unknown && asksIfAbsent(e.Y):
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
func asksIfAbsent(e js.IExpr) bool {
	comparison, is := e.(*js.BinaryExpr)
	if !is || comparison.Op != js.EqEqEqToken {
		return false
	}
	void, is := comparison.Y.(*js.UnaryExpr)
	return is && void.Op == js.VoidToken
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
func (f *frame) anyResult(call *js.CallExpr) Value {
	name, isName := call.X.(*js.Var)
	if !isName || f.isLocal(name) {
		return Value{}
	}
	if d := f.declaration.lookup(name.Name()); d != nil && d.IsFunction && d.size <= converterSize && f.Value(d).hasOptions() {
		return f.Value(d)
	}
	return Value{}
}

// indexedAlike records `section[name] ?? TABLE[name]`, where the table holds the default of each of the section's keys.
func (f *frame) indexedAlike(e *js.BinaryExpr) {
	last := e.X
	if chain, is := last.(*js.BinaryExpr); is && chain.Op == js.NullishToken {
		last = chain.Y
	}
	setting, isSetting := last.(*js.IndexExpr)
	entry, isEntry := e.Y.(*js.IndexExpr)
	if !isSetting || !isEntry || f.search == nil {
		return
	}
	if section, table := f.operand(setting.X), f.operand(entry.X); section.has(unset) && table.kind == object && table.origin != nil && table.origin.Symbol != "" {
		f.record(section.link, table, fact.FormFallback)
	}
}
