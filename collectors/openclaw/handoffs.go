package openclaw

import (
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// The bounds on following a key from one large function or class to the next.
const (
	maxHandoffs = 5
	// maxCallees is the most declarations that may share a name for it to say which is called.
	maxCallees = 2
)

// followHandoffs finds the defaults of the wanted keys in the code that they are passed to, under the names that they have there.
func (p *properties) followHandoffs(handoffs []javascript.Handoff, programs []*javascript.Program) (readings []javascript.Reading) {
	seen := map[javascript.Handoff]bool{}
	for range maxHandoffs {
		var callees []*javascript.Declaration
		fields := map[*javascript.Declaration]map[string][]*keytree.Key{}
		for _, h := range handoffs {
			if h.Key = p.keys.Find(h.Key.Path); !p.wanted[h.Key] || seen[h] {
				continue
			}
			seen[h] = true
			for _, d := range p.receivers(h) {
				if fields[d] == nil {
					callees, fields[d] = append(callees, d), map[string][]*keytree.Key{}
				}
				fields[d][h.Field] = append(fields[d][h.Field], h.Key)
			}
		}
		found := searchEach(callees, programs, func(d *javascript.Declaration, program *javascript.Program) javascript.Found {
			found := program.DefaultsByName(d, fields[d])
			found.Readings = slices.DeleteFunc(found.Readings, func(r javascript.Reading) bool {
				text, isText := r.Value.(string)
				isAnyText := isText && r.Origin.Symbol == "" && r.Origin.In != d && !slices.Contains(r.Key.Choices, text) // as of a helper that builds a path
				return !p.wanted[r.Key] || isVague(r) || r.Form == fact.FormGuard || isAnyText
			})
			return found
		})
		readings, handoffs = append(readings, found.Readings...), found.Handoffs
	}
	return readings
}

// receivers returns the gateway's functions and classes that a handoff may reach, and that name its field.
func (p *properties) receivers(h javascript.Handoff) []*javascript.Declaration {
	named := p.named(h.Callee)
	if len(named) > maxCallees {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(named), func(d *javascript.Declaration) bool {
		return p.roleOf(d) != gateway || !strings.Contains(d.Text, h.Field)
	})
}

// isVague reports whether a reading by name gives no one value.
func isVague(r javascript.Reading) bool {
	return r.Value == nil || r.Form == fact.FormConditional || r.Form == fact.FormSection
}
