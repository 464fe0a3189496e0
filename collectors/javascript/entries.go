package javascript

import (
	"slices"
	"strings"

	"observe/collectors/keytree"
)

// Most functions that mention the config only hand it on. Parsing and evaluating those would take most of the time, and show nothing.

// StartSearch readies the program for Defaults, and returns those of the entries that read the config themselves.
func (p *Program) StartSearch(entries []*Declaration, hints Hints) (readers []*Declaration) {
	p.search = &search{Hints: hints, matters: map[*Declaration]bool{}}
	readers = slices.DeleteFunc(slices.Clone(entries), func(d *Declaration) bool { return !p.search.readsConfig(d) })
	for _, d := range readers {
		p.search.matters[d] = true
	}
	return readers
}

// ParseAhead parses code that a program is about to evaluate. That is half of the work, and the half that another core can do.
func ParseAhead(all []*Declaration) {
	for _, d := range all {
		if d.HasCode {
			_, _ = d.parse() // an error comes up again when the tree is needed
		}
	}
}

// Defaults evaluates those of the given declarations that read a key, and what they call, for a user who has set nothing.
func (p *Program) Defaults(entries []*Declaration) Found {
	for _, d := range entries {
		if p.matters(d) {
			p.Value(d)
		}
	}
	return Found{append(p.search.readings, p.search.lastChoices()...), p.search.handoffs, p.search.undeclared}
}

// matters reports whether a declaration reads the config, or calls a function that returns a part of it.
func (p *Program) matters(d *Declaration) bool {
	does, known := p.search.matters[d]
	if known || !d.MentionsConfig || p.search.matters == nil {
		return does
	}
	p.search.matters[d] = false // for a function that calls itself
	does = p.search.readsConfig(d) || slices.ContainsFunc(d.Uses, func(used *Declaration) bool {
		return used.IsFunction && used.size <= resolverSize && p.matters(used) && (used.picksByName() || p.Value(used).holdsSection(2))
	})
	p.search.matters[d] = does
	return does
}

// picksByName reports whether a function may be a helper that returns the section or key that it is told to, itself or through one more.
func (d *Declaration) picksByName() bool {
	picks := func(d *Declaration) bool {
		return d.IsFunction && d.size <= helperSize && len(d.Uses) <= 2 && strings.Contains(d.Text, "[")
	}
	return picks(d) || d.size <= helperSize && len(d.Uses) == 1 && picks(d.Uses[0])
}

// readsConfig reports whether a declaration names a section of the config, reads one from the whole, or has an ID to pass with it.
func (s *search) readsConfig(d *Declaration) bool {
	var root *keytree.Key
	takesAnyName := strings.Contains(d.Name, "onfig") // for the whole config
	for _, name := range d.configNames() {
		if isConfigGetter(name) {
			name, takesAnyName = "cfg", true
		}
		for _, section := range s.Sections(name, d) {
			if section.Path != "" || section.Open {
				return true
			}
			root = section
		}
	}
	if root == nil {
		return false
	}
	reads := false
	d.Properties(func(name string) bool { return !reads && root.Find(name) != nil }, func(p Property) {
		reads = p.Object == "" || namesConfig(p.Object) || takesAnyName
	})
	return reads || s.hasID(d.Text) || destructures(d.Text)
}

// configNames returns the names in a declaration that end as "cfg" and "config" do.
func (d *Declaration) configNames() (names []string) {
	text := d.Text
	for at := 0; ; {
		next := strings.IndexByte(text[at:], 'g')
		if next < 0 {
			return names
		}
		if at += next + 1; !namesConfig(text[max(at-len("onfig"), 0):at]) {
			continue
		}
		start := at
		for start > 0 && isWordByte(text[start-1]) {
			start--
		}
		for at < len(text) && isWordByte(text[at]) {
			at++
		}
		if name := baseName(text[start:at]); (!strings.HasPrefix(text[at:], "(") || isConfigGetter(name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
}

// hasID reports whether code passes one of the IDs, as an argument or a field.
func (s *search) hasID(code string) bool {
	for at := 0; at < len(code); at++ {
		quote := code[at]
		if quote != '"' && quote != '`' && quote != '\'' {
			continue
		}
		if word, _, _ := strings.Cut(code[at+1:min(at+24, len(code))], string(quote)); slices.Contains(s.IDs, word) {
			return true
		}
	}
	return false
}

// destructures reports whether code takes the config apart by a pattern.
func destructures(code string) bool {
	return strings.Contains(code, "} = c") || strings.Contains(code, "}=c")
}
