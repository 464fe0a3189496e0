package syntax

import (
	"bytes"
	"math"

	"github.com/tdewolff/parse/v2/js"
)

// builder makes a Tree from the parser's.
type builder struct {
	source, texts []byte
	nodes         []node
	variables     map[*js.Var]node
}

// open adds a node. Those that follow are its children, until it is closed.
func (b *builder) open(kind Kind, op js.TokenType, text []byte) int {
	from := len(b.texts)
	b.texts = append(b.texts, text...)
	b.nodes = append(b.nodes, node{kind, uint16(op), 1, uint32(from), uint32(len(b.texts))})
	return len(b.nodes) - 1
}

func (b *builder) close(at int) { b.nodes[at].size = uint32(len(b.nodes) - at) }

// add adds a node whose children are expressions.
func (b *builder) add(kind Kind, op js.TokenType, children ...js.IExpr) {
	at := b.open(kind, op, nil)
	for _, child := range children {
		b.expression(child)
	}
	b.close(at)
}

func (b *builder) expression(expression js.IExpr) {
	switch e := expression.(type) {
	case nil:
		b.add(Absent, 0)
	case *js.Var:
		b.variable(e)
	case *js.LiteralExpr:
		b.open(Literal, e.TokenType, written(e))
	case *js.DotExpr:
		b.member(e)
	case *js.IndexExpr:
		b.add(Index, 0, e.X, e.Y)
	case *js.CallExpr:
		b.call(Call, e.X, &e.Args, e.Optional)
	case *js.NewExpr:
		b.call(New, e.X, e.Args, false)
	case *js.UnaryExpr:
		b.add(Unary, e.Op, e.X)
	case *js.BinaryExpr:
		b.add(Binary, e.Op, e.X, e.Y)
	case *js.CondExpr:
		b.add(Conditional, 0, e.Cond, e.X, e.Y)
	case *js.GroupExpr:
		b.expression(e.X)
	case *js.CommaExpr:
		b.add(Sequence, 0, e.List...)
	case *js.TemplateExpr:
		b.template(e)
	case *js.ArrayExpr:
		b.list(e.List)
	case *js.ObjectExpr:
		b.object(e)
	case *js.FuncDecl:
		b.function(&e.Params, &e.Body)
	case *js.ArrowFunc:
		b.function(&e.Params, &e.Body)
	case *js.MethodDecl:
		b.function(&e.Params, &e.Body)
	case *js.ClassDecl:
		b.class(e)
	case *js.YieldExpr:
		at := b.open(Yield, 0, nil)
		b.list([]js.Element{{Value: e.X, Spread: e.Generator}})
		b.close(at)
	case *js.VarDecl:
		b.declaration(e)
	default:
		b.add(Other, 0)
	}
}

func (b *builder) variable(v *js.Var) {
	for v.Link != nil {
		v = v.Link
	}
	switch known, is := b.variables[v]; {
	case is:
		b.nodes = append(b.nodes, known)
	case len(b.variables) > math.MaxUint16:
		b.add(Other, 0)
	default:
		at := b.open(Variable, 0, v.Data)
		b.nodes[at].number = uint16(len(b.variables))
		b.variables[v] = b.nodes[at]
	}
}

// written returns a literal's text; for a string, its value.
func written(e *js.LiteralExpr) []byte {
	if e.TokenType == js.StringToken {
		return unescaped(e.Data[1 : len(e.Data)-1])
	}
	return e.Data
}

func unescaped(text []byte) []byte {
	if bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	return []byte(Unescape(string(text)))
}

func (b *builder) member(e *js.DotExpr) {
	name, isPublic := e.Y.(js.LiteralExpr)
	if !isPublic {
		b.add(Index, 0, e.X, e.Y)
		return
	}
	at := b.open(Member, 0, name.Data)
	b.expression(e.X)
	b.close(at)
}

func (b *builder) call(kind Kind, callee js.IExpr, arguments *js.Args, isOptional bool) {
	at := b.open(kind, 0, nil)
	if isOptional {
		b.nodes[at].number = uint16(js.OptChainToken)
	}
	b.expression(callee)
	if arguments != nil {
		for _, argument := range arguments.List {
			b.item(argument.Value, argument.Rest)
		}
	}
	b.close(at)
}

func (b *builder) item(value js.IExpr, isSpread bool) {
	if isSpread {
		b.add(Spread, 0, value)
	} else {
		b.expression(value)
	}
}

func (b *builder) list(items []js.Element) {
	at := b.open(List, 0, nil)
	for _, item := range items {
		b.item(item.Value, item.Spread)
	}
	b.close(at)
}

func (b *builder) template(e *js.TemplateExpr) {
	at := b.open(Template, 0, nil)
	if e.Tag != nil {
		b.nodes[at].number = uint16(js.TemplateToken)
	}
	for _, part := range e.List {
		b.open(Literal, js.StringToken, unescaped(part.Value[1:len(part.Value)-len("${")]))
		b.expression(part.Expr)
	}
	b.open(Literal, js.StringToken, unescaped(e.Tail[1:len(e.Tail)-1]))
	b.close(at)
}

func (b *builder) object(e *js.ObjectExpr) {
	at := b.open(Object, 0, nil)
	for _, property := range e.List {
		name := property.Name
		if method, is := property.Value.(*js.MethodDecl); is {
			name = &method.Name.PropertyName
		}
		if property.Spread {
			b.add(Spread, 0, property.Value)
		} else {
			b.property(name, func() { b.expression(property.Value) })
		}
	}
	b.close(at)
}

func (b *builder) property(name *js.PropertyName, addValue func()) {
	if name != nil && name.Computed == nil {
		at := b.open(Field, 0, written(&name.Literal))
		addValue()
		b.close(at)
		return
	}
	at := b.open(Computed, 0, nil)
	if addValue(); name == nil {
		b.add(Other, 0)
	} else {
		b.expression(name.Computed)
	}
	b.close(at)
}

func (b *builder) function(params *js.Params, body *js.BlockStmt) {
	at := b.open(Function, 0, nil)
	b.patterns(params.List, params.Rest)
	b.block(body.List)
	b.close(at)
}

func (b *builder) class(e *js.ClassDecl) {
	at := b.open(Class, 0, nil)
	for _, element := range e.List {
		if element.Method != nil {
			b.expression(element.Method)
		}
	}
	b.close(at)
}
