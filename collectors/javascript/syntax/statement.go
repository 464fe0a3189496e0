package syntax

import "github.com/tdewolff/parse/v2/js"

func (b *builder) block(statements []js.IStmt) {
	at := b.open(Block, 0, nil)
	for _, statement := range statements {
		b.statement(statement)
	}
	b.close(at)
}

func (b *builder) statement(statement js.IStmt) {
	at := len(b.nodes)
	switch s := statement.(type) {
	case *js.VarDecl:
		b.declaration(s)
	case *js.ExprStmt:
		b.expression(s.Value)
	case *js.ClassDecl:
		b.class(s)
	case *js.BlockStmt:
		b.block(s.List)
	case *js.ReturnStmt:
		b.add(Return, 0, s.Value)
	case *js.ThrowStmt:
		b.add(Jump, js.ThrowToken)
	case *js.BranchStmt:
		b.add(Jump, s.Type)
	case *js.FuncDecl:
		b.add(Hoisted, 0, s.Name, s)
	case *js.IfStmt:
		b.add(If, 0, s.Cond)
		b.statement(s.Body)
		b.statement(s.Else)
	case *js.SwitchStmt:
		b.add(Switch, 0, s.Init)
		for _, clause := range s.List {
			b.expression(clause.Cond)
			b.block(clause.List)
		}
	case *js.TryStmt:
		b.add(Try, 0)
		for _, part := range [...]*js.BlockStmt{s.Body, s.Catch, s.Finally} {
			if part == nil {
				b.block(nil)
			} else {
				b.block(part.List)
			}
		}
	case *js.ForOfStmt:
		b.loop(js.OfToken, s.Init, s.Value, s.Body)
	case *js.ForInStmt:
		b.loop(js.InToken, s.Init, nil, s.Body)
	case *js.ForStmt:
		b.loop(js.ForToken, s.Init, nil, s.Body)
	case *js.WhileStmt:
		b.loop(js.ForToken, nil, nil, s.Body)
	case *js.DoWhileStmt:
		b.loop(js.ForToken, nil, nil, s.Body)
	case *js.LabelledStmt:
		b.add(Label, 0)
		b.statement(s.Value)
	default:
		b.add(Absent, 0)
	}
	b.close(at)
}

func (b *builder) loop(op js.TokenType, start, items js.IExpr, body js.IStmt) {
	b.add(Loop, op)
	if declaration, is := start.(*js.VarDecl); is {
		b.declaration(declaration)
	} else {
		b.add(Declaration, 0)
	}
	b.expression(items)
	b.statement(body)
}

func (b *builder) declaration(d *js.VarDecl) {
	at := b.open(Declaration, 0, nil)
	for _, element := range d.List {
		b.pattern(element.Binding)
		b.expression(element.Default)
	}
	b.close(at)
}

func (b *builder) pattern(pattern js.IBinding) {
	switch p := pattern.(type) {
	case *js.Var:
		b.variable(p)
	case *js.BindingArray:
		b.patterns(p.List, p.Rest)
	case *js.BindingObject:
		at := b.open(Object, 0, nil)
		for _, item := range p.List {
			b.property(item.Key, func() { b.element(item.Value) })
		}
		if p.Rest != nil {
			b.add(Spread, 0, p.Rest)
		}
		b.close(at)
	default:
		b.add(Absent, 0)
	}
}

func (b *builder) patterns(elements []js.BindingElement, rest js.IBinding) {
	at := b.open(List, 0, nil)
	for _, element := range elements {
		b.element(element)
	}
	if rest != nil {
		spread := b.open(Spread, 0, nil)
		b.pattern(rest)
		b.close(spread)
	}
	b.close(at)
}

func (b *builder) element(element js.BindingElement) {
	if element.Default == nil {
		b.pattern(element.Binding)
		return
	}
	at := b.open(Default, 0, nil)
	b.pattern(element.Binding)
	b.expression(element.Default)
	b.close(at)
}
