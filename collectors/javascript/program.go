package javascript

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"observe/collectors/javascript/syntax"
)

// Program evaluates the declarations of a set of modules, each at most once.
type Program struct {
	modules map[string]*Module
	// resolvers holds the functions that work out a setting, by name; nil where two differ.
	resolvers map[string]*Declaration
	values    map[*Declaration]Value // of a constant, or what a function returns when nothing is known of its arguments
	calls     map[call]Value
	// depth counts the evaluations under way, and steps the work on the outermost.
	depth, steps int

	// These keep their room from one call to the next.
	spareFrames []*frame
	frames      int32
	operands    []Value
	signature   []byte
	callables   map[*Declaration]*parts

	imports, missingImports int

	err    error
	search *search // nil while no defaults are looked for
}

// The bounds on the evaluation of one declaration, with all that it uses. What lies beyond is unknown.
const (
	maxDepth = 100
	maxSteps = 2_000_000
)

// NewProgram links modules by their imports.
func NewProgram(modules []*Module) *Program {
	p := (&Program{modules: map[string]*Module{}, resolvers: map[string]*Declaration{}}).Fork()
	for _, m := range modules {
		p.modules[m.Path] = m
		for _, name := range m.PublicNames {
			p.modules[byPackageName+name] = m
		}
	}
	p.connect(modules)
	return p
}

// Fork returns a program with the same code that has evaluated nothing yet. The two can be used at once.
func (p *Program) Fork() *Program {
	return &Program{modules: p.modules, resolvers: p.resolvers, values: map[*Declaration]Value{}, calls: map[call]Value{}, callables: map[*Declaration]*parts{}}
}

// ErrNoConstant is returned by Constant when the file lacks the name or the path.
var ErrNoConstant = errors.New("no such constant")

// Constant returns the value of a top-level constant in a JavaScript file, or of a dotted path into one.
func Constant(source []byte, name string) (json.RawMessage, error) {
	m, err := (&Splitter{keepsAssets: true}).Module("", "", append([]byte(nil), source...), true)
	if err != nil {
		return nil, fmt.Errorf("parse JavaScript: %w", err)
	}
	parts := strings.Split(name, ".")
	p := NewProgram([]*Module{m})
	d := p.exported(m, parts[0], 0)
	if i := slices.IndexFunc(m.Declarations, func(d *Declaration) bool { return d.Name == parts[0] }); d == nil && i >= 0 {
		d = m.Declarations[i]
	}
	if d == nil || d.Text == "" {
		return nil, fmt.Errorf("%s: %w", name, ErrNoConstant)
	}
	value := p.evaluate(d, true)
	for _, part := range parts[1:] {
		if value = (&frame{Program: p, declaration: d}).member(value, part); value.kind == undefined {
			return nil, fmt.Errorf("%s: %w", name, ErrNoConstant)
		}
	}
	decoded, whole := value.Decoded()
	if p.err != nil {
		return nil, p.err
	}
	if !whole || d.IsFunction {
		return nil, fmt.Errorf("the value of %s is known only when the code runs", name)
	}
	return json.Marshal(decoded)
}

// Err returns the first syntax error in the code that was evaluated.
func (p *Program) Err() error { return p.err }

// Value returns what is known of a constant.
func (p *Program) Value(d *Declaration) Value {
	value, done := p.values[d]
	if !done && d.Text != "" && p.depth < maxDepth {
		p.values[d] = Value{} // what a declaration that uses itself will see
		value = p.evaluate(d, false)
		p.values[d] = value
	}
	return value
}

// evaluate works out a declaration. A `let` counts only if trustLet is set or it starts from a constant, as most are caches.
func (p *Program) evaluate(d *Declaration, trustLet bool) Value {
	if p.depth == 0 {
		p.steps = 0
	}
	p.depth++
	defer func() { p.depth-- }()
	if d.IsFunction {
		return p.run(p.function(d), nil, 0).withoutFunctions(3)
	}
	tree := p.tree(d)
	p.frames++
	f := &frame{Program: p, declaration: d, origin: &Origin{In: d, Symbol: d.Name}, number: p.frames, variables: make([]variable, tree.Variables)}
	value := f.eval(tree.Root())
	if tree.IsLet && tree.Root().Kind() != syntax.Variable && !trustLet && d.Name != strings.ToUpper(d.Name) {
		return Value{}
	}
	return value.named(f.origin, f.origin, 4).withoutFunctions(3)
}

// named gives the fields that are written in a constant their dotted paths.
func (v Value) named(constant, here *Origin, depth int) Value {
	if v.origin != nil && v.origin != constant {
		return v
	}
	v.origin = here
	if v.kind == object && depth > 0 {
		for i, f := range v.parts.fields {
			if f.value.origin == constant {
				v.parts.fields[i].value = f.value.named(constant, &Origin{In: here.In, Symbol: here.Symbol + "." + f.name}, depth-1)
			}
		}
	}
	return v
}

// withoutFunctions forgets the functions in a value that is kept, so that their variables can be freed.
func (v Value) withoutFunctions(depth int) Value {
	if v.kind == callable && v.parts.function.variables != nil {
		return Value{}
	}
	if (v.kind == object || v.kind == list) && depth > 0 && len(v.fields()) < 100 {
		for i, f := range v.parts.fields {
			v.parts.fields[i].value = f.value.withoutFunctions(depth - 1)
		}
	}
	return v
}

func (p *Program) imported(from alias, hops int) *Declaration {
	if from.file == nil {
		return nil
	}
	return p.exported(p.modules[*from.file], from.name, hops)
}

func (p *Program) exported(m *Module, name string, hops int) *Declaration {
	if p.steps++; m == nil || hops > 8 || p.steps > maxSteps {
		return nil
	}
	switch alias, listed := m.exported.find(name); {
	case !listed:
	case alias.file != nil:
		return p.imported(alias, hops+1)
	case alias.number < 0:
		return nil
	case int(alias.number) < len(m.Declarations):
		return m.Declarations[alias.number]
	case m.named != nil:
		return m.named[alias.number]
	default:
		return p.imported(m.imported[int(alias.number)-len(m.Declarations)], hops+1)
	}
	for _, file := range m.reexports {
		if d := p.exported(p.modules[file], name, hops+1); d != nil {
			return d
		}
	}
	return nil
}
