package javascript

import (
	"slices"
	"strings"
)

// connect numbers the declarations, and gives each those that it uses.
func (p *Program) connect(modules []*Module) {
	var all []*Declaration
	for _, m := range modules {
		p.connectNames(m)
		for _, l := range m.loads {
			if l.file != nil {
				l.user.Loads = append(l.user.Loads, p.Exports(p.modules[*l.file])...)
			}
		}
		m.imported, m.references, m.loads = nil, nil, nil
		all = append(all, m.Declarations...)
	}
	// Two functions with one text are no copies if the constants that they name differ.
	fingerprints := make([]uint64, len(all))
	for i, d := range all {
		d.Number, fingerprints[i] = int32(i), d.Fingerprint
		for _, used := range d.Loads {
			used.Users++
		}
		for _, used := range d.Uses {
			if used.Users++; !used.IsFunction {
				fingerprints[i] = mix(fingerprints[i], used.Fingerprint)
			}
		}
	}
	for i, d := range all {
		d.Fingerprint = fingerprints[i]
		p.addResolver(d)
	}
}

func (p *Program) addResolver(d *Declaration) {
	if !d.IsFunction || !d.MentionsConfig || !strings.HasPrefix(d.Name, "resolve") {
		return
	}
	if other, seen := p.resolvers[d.Name]; !seen {
		p.resolvers[d.Name] = d
	} else if other != nil && other.Fingerprint != d.Fingerprint {
		p.resolvers[d.Name] = nil
	}
}

func (p *Program) connectNames(m *Module) {
	named := append(make([]*Declaration, 0, len(m.Declarations)+len(m.imported)), m.Declarations...)
	for _, a := range m.imported {
		p.steps = 0
		named = append(named, p.imported(a, 0))
		if a.file == nil || strings.HasPrefix(*a.file, byPackageName) {
			continue
		}
		if p.imports++; p.modules[*a.file] == nil {
			p.missingImports++
		}
	}
	m.named = named
	uses, names := make([]*Declaration, 0, len(m.references)), make([]uint64, 0, len(m.references))
	for _, r := range m.references {
		if user := m.Declarations[r.user]; named[r.used] != nil {
			uses, names = append(uses, named[r.used]), append(names, r.name)
			from := len(uses) - len(user.Uses) - 1
			user.Uses, user.usedAs = slices.Clip(uses[from:]), names[from:]
		}
	}
}

// Imports counts the names that modules import from one another, and those from a file that is not among them.
func (p *Program) Imports() (all, missing int) { return p.imports, p.missingImports }

// Exports returns the declarations that a module exports.
func (p *Program) Exports(m *Module) []*Declaration { return p.exports(m, map[*Module]bool{nil: true}) }

func (p *Program) exports(m *Module, seen map[*Module]bool) (found []*Declaration) {
	if seen[m] {
		return nil
	}
	seen[m] = true
	for _, a := range m.exported {
		p.steps = 0
		if d := p.exported(m, a.binding, 0); d != nil {
			found = append(found, d)
		}
	}
	for _, file := range m.reexports {
		found = append(found, p.exports(p.modules[file], seen)...)
	}
	return found
}
