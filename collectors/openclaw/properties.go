package openclaw

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
	"observe/internal/fact"
)

// A key often reaches its default by a way that cannot be followed: through stored state, a merge or
// a plugin's runtime. Its name survives the way, so a property of that name is taken for the key
// where the names around it point to that key and no other.

// givesValue reports whether a reading says what the gateway takes for a key.
func givesValue(d fact.Default) bool {
	return d.Form != fact.FormComputed && d.Form != fact.FormTemplate && d.Form != fact.FormConditional && d.Form != fact.FormSection && d.Form != fact.FormProvider
}

// rareProperty is the most functions that may read a property for its name alone to point to a key.
const rareProperty = 40

// property is a read of one, as in object.name.
type property struct{ object, name string }

// properties finds the defaults of keys by their names.
type properties struct {
	*release
	// families holds the keys that code may read, by its owner and their name.
	families map[[2]string][]match
	// wanted are the keys that have no default yet, and stated what their help or the manual says.
	wanted map[*keytree.Key]bool
	stated map[string][]fact.Default
	// read holds the properties with a wanted name that each function reads, and readers counts those functions by name.
	read    map[*javascript.Declaration][]property
	readers map[string]int
	// candidates are the declarations with properties that may stand for keys, and matches holds those by name.
	candidates []*javascript.Declaration
	matches    map[*javascript.Declaration]map[string]match
}

// defaults returns the defaults of the keys for which read has none. The programs share the work.
func (p *properties) defaults(read []fact.Default, handoffs []javascript.Handoff, programs ...*javascript.Program) []fact.Default {
	for _, d := range read {
		if givesValue(d) {
			delete(p.wanted, p.keys.Find(d.Key))
		}
	}
	named := searchEach(p.candidates, programs, p.search)
	found := p.asDefaults(append(named.Readings, p.followHandoffs(append(handoffs, named.Handoffs...), programs)...))
	borneOut := map[string]bool{}
	for i, d := range found {
		found[i].Form, borneOut[d.Key] = fact.FormByName, borneOut[d.Key] || p.isStated(d.Key, d.Value)
	}
	// Beside a reading that has the stated value, one that has another is of some other property.
	return slices.DeleteFunc(found, func(d fact.Default) bool { return borneOut[d.Key] && !p.isStated(d.Key, d.Value) })
}

// isStated reports whether the help or the manual gives a key that default.
func (p *properties) isStated(key string, value []byte) bool {
	return slices.ContainsFunc(p.stated[key], func(d fact.Default) bool { return bytes.Equal(d.Value, value) })
}

// searchEach searches each declaration with one of the programs, all at once. What a program has evaluated can
// bear on what it finds next, so a declaration's code decides which one it falls to.
func searchEach(all []*javascript.Declaration, programs []*javascript.Program, search func(*javascript.Declaration, *javascript.Program) javascript.Found) (joined javascript.Found) {
	shares := make([][]javascript.Found, len(programs))
	var searches tasks
	for i, program := range programs {
		searches.Go(func() {
			for _, d := range all {
				if d.Fingerprint>>32%uint64(len(programs)) == uint64(i) {
					shares[i] = append(shares[i], search(d, program))
				}
			}
		})
	}
	searches.Wait()
	for _, found := range slices.Concat(shares...) {
		joined.Readings, joined.Handoffs = append(joined.Readings, found.Readings...), append(joined.Handoffs, found.Handoffs...)
	}
	return joined
}

// search evaluates a function with its properties taken for keys. The names must
// leave little doubt, unless the help or the manual states the same value.
func (p *properties) search(d *javascript.Declaration, program *javascript.Program) javascript.Found {
	matches, named := p.matches[d], map[string][]*keytree.Key{}
	for name, m := range matches {
		if keys := slices.DeleteFunc(slices.Clone(m.keys), func(k *keytree.Key) bool { return !p.wanted[k] }); len(keys) > 0 {
			named[name] = keys
		}
	}
	if len(named) == 0 {
		return javascript.Found{}
	}
	found := program.DefaultsByName(d, named)
	found.Handoffs = slices.DeleteFunc(found.Handoffs, func(h javascript.Handoff) bool { return !matches[h.Key.Name()].isPlain(h.Key) })
	found.Readings = slices.DeleteFunc(found.Readings, func(reading javascript.Reading) bool {
		m, value := matches[reading.Key.Name()], encode(inUnitOfKey(reading))
		if !slices.Contains(named[reading.Key.Name()], reading.Key) || isVague(reading) {
			return true
		}
		if p.isStated(reading.Key.Path, value) {
			return false
		}
		isNothing := string(value) == "0" || string(value) == "[]" // what code puts in place of any missing number or list
		isElsewhere := reading.Origin.Symbol == "" && reading.Origin.In != d
		return isNothing || isElsewhere || reading.Form == fact.FormGuard || !m.bearsOut(reading)
	})
	return found
}

// match is a guess that a property stands for a key, with the grounds for it.
type match struct {
	// keys are several where the core's code serves that key of every channel.
	keys []*keytree.Key
	// rest is the key without its plugin or channel, and sections the words of each part of that but the last.
	rest     string
	sections [][]string
	// isRare is set when few functions read such a property, and isOnly when no other key has the name.
	isRare, isOnly bool
	// isOwn is set when the key and the function are of one plugin.
	isOwn bool
	// inFunction and inObject are set when that one's name has the key's section in it.
	inFunction, inObject bool
}

// bearsOut reports whether the names are enough to take a reading for the key's.
func (m match) bearsOut(reading javascript.Reading) bool {
	text, _ := reading.Value.(string)
	isChoice := slices.Contains(reading.Key.Choices, text)
	switch {
	case fitOf(m.sections, wordsOf(reading.Origin.Symbol)).hasSection:
		return true
	case text != "" && !isChoice && !m.isRare && !m.isOwn: // any model or provider would fit
		return false
	case m.inObject:
		return true
	case m.inFunction:
		return m.isRare || m.isOwn || isChoice
	}
	return m.isPlain(reading.Key) || m.isRare && m.isOnly && isChoice
}

// isPlain reports whether the names leave no doubt that a property is the key, whatever value it is given.
func (m match) isPlain(k *keytree.Key) bool {
	return m.inObject || m.isRare && m.isOnly && (m.isOwn || len(wordsOf(k.Name())) > 2)
}

func (r *release) newProperties(stated []fact.Default) *properties {
	p := &properties{
		release: r, families: map[[2]string][]match{}, wanted: map[*keytree.Key]bool{}, stated: map[string][]fact.Default{},
		read: map[*javascript.Declaration][]property{}, readers: map[string]int{}, matches: map[*javascript.Declaration]map[string]match{},
	}
	p.want(stated)
	p.findReaders()
	for _, d := range r.byNumber {
		if d.HasCode && r.roleOf(d) == gateway {
			if matches := p.matchesIn(d); len(matches) > 0 {
				p.matches[d] = matches
			}
		}
	}
	p.candidates = r.where(func(d *javascript.Declaration) bool { return d.HasCode && p.matches[d] != nil })
	return p
}

// want notes the keys whose schema has no default.
func (p *properties) want(stated []fact.Default) {
	known := map[string]bool{}
	for _, d := range stated {
		p.stated[d.Key] = append(p.stated[d.Key], d)
		known[d.Key] = known[d.Key] || d.Form == fact.FormSchema
	}
	byName := maps.Clone(p.keysByName)
	p.keys.Walk(func(k *keytree.Key) {
		// A key of each entry in a map counts if its name is long and no other key has it.
		if k.IsPattern() && k.TakesValue() && p.keysByName[k.Name()] == nil && len(wordsOf(k.Name())) > 1 {
			byName[k.Name()] = append(byName[k.Name()], k)
		}
	})
	for name, keys := range byName {
		for _, k := range keys {
			owner, rest := ownerOfKey(k.Path), k.Path
			if owner != "" {
				_, rest, _ = strings.Cut(k.Path, "."+owner+".")
			}
			if p.addToFamily(owner, k, rest); owner != "" && strings.HasPrefix(k.Path, "channels.") {
				p.addToFamily("", k, rest)
			}
			if !known[k.Path] && !k.IsUntyped() {
				p.wanted[k], p.readers[name] = true, 0
			}
		}
	}
}

func (p *properties) findReaders() {
	isWanted := func(name string) bool {
		_, is := p.readers[name]
		return is
	}
	var names []string
	for _, d := range p.byNumber {
		if !d.HasCode || !d.IsFunction && strings.Contains(d.Text, ".optional(") { // the code in a schema only checks
			continue
		}
		var found []property
		names = names[:0]
		d.Properties(isWanted, func(at javascript.Property) {
			read := property{at.Object, at.Name}
			if slices.Contains(found, read) || at.IsHandedOn() {
				return
			}
			if !slices.Contains(names, read.name) {
				names = append(names, read.name)
				p.readers[read.name]++
			}
			if d.MayGetDefault(at) {
				found = append(found, read)
			}
		})
		if resolved := d.ResolvedNames(); len(names) == 0 && slices.ContainsFunc(resolved, isWanted) {
			found = append(found, property{name: resolved[slices.IndexFunc(resolved, isWanted)]})
		}
		if found != nil {
			p.read[d] = found
		}
	}
}

// matchesIn returns the wanted keys that the properties in a function may stand for, by name.
func (p *properties) matchesIn(d *javascript.Declaration) map[string]match {
	read, names := p.read[d], d.Name
	for _, used := range d.Uses {
		if !used.IsFunction && strings.Contains(used.Name, "DEFAULT") {
			names += " " + used.Name
		}
	}
	if names != d.Name && len(read) == 0 { // it may hand its default to a helper
		for _, used := range d.Uses {
			read = append(slices.Clip(read), p.read[used]...)
		}
	}
	if len(read) == 0 {
		return nil
	}
	words, owner, matches := wordsOf(names), p.ownerOf(d), map[string]match{}
	for _, property := range read {
		m := p.bestMatch(property, words, owner)
		mayDo := m.inObject || m.inFunction || m.isRare && m.isOnly
		m.keys = slices.DeleteFunc(m.keys, func(k *keytree.Key) bool { return !p.wanted[k] || !mayDo && p.stated[k.Path] == nil })
		if len(m.keys) > 0 && !matches[property.name].inObject {
			matches[property.name] = m
		}
	}
	return matches
}

// bestMatch returns the key that a property fits best, given the words in the names of its function and that one's constants.
func (p *properties) bestMatch(read property, words []string, owner string) match {
	families := p.families[[2]string{owner, read.name}]
	if families == nil && owner != "" {
		// A plugin may serve a key of the core's, but less surely.
		if m := p.bestMatch(read, words, ""); len(m.keys) == 1 && ownerOfKey(m.keys[0].Path) == "" && m.isRare && m.inObject {
			return m
		}
	}
	if families == nil {
		return match{}
	}
	var best match
	objectWords := wordsOf(read.object)
	all, bestScore, isTied, candidates := slices.Concat(words, objectWords), 0, false, 0
	for _, family := range families {
		score := fitOf(family.sections, all).score
		if candidates++; candidates == 1 || score > bestScore {
			best, bestScore, isTied = family, score, false
		} else if score == bestScore {
			isTied = true
		}
	}
	if isTied {
		return match{}
	}
	best.keys, best.isOwn, best.isOnly = slices.Clone(best.keys), owner != "", candidates == 1
	best.isRare = p.readers[read.name] <= rareProperty && len(wordsOf(read.name)) > 1
	best.inFunction, best.inObject = fitOf(best.sections, words).hasSection, fitOf(best.sections, objectWords).hasSection
	hasSection := best.inFunction || best.inObject
	servesChannels := slices.Contains(words, "channel") && (hasSection || best.isRare && len(best.keys) > 2)
	if ownerOfKey(best.keys[0].Path) != owner && !servesChannels {
		return match{} // nothing ties this code of the core's to a channel
	}
	isSure := best.isRare && (hasSection || best.isOwn) // as the key of a map's entries must be
	if !best.isRare && !hasSection && (owner == "" || bestScore < 0) || best.keys[0].IsPattern() && !isSure {
		return match{}
	}
	return best
}

// addToFamily notes that code of an owner may read a key.
func (p *properties) addToFamily(owner string, k *keytree.Key, rest string) {
	id := [2]string{owner, k.Name()}
	i := slices.IndexFunc(p.families[id], func(m match) bool { return m.rest == rest })
	if i < 0 {
		i, p.families[id] = len(p.families[id]), append(p.families[id], match{rest: rest, sections: sectionWords(rest)})
	}
	p.families[id][i].keys = append(p.families[id][i].keys, k)
}

// fit is how well the words around a property match the sections above a key.
type fit struct {
	// score gains two for each word of theirs that is there, and loses one for each that is not.
	score int
	// hasSection is set when all the words of the nearest are there.
	hasSection bool
}

func sectionWords(key string) (sections [][]string) {
	parts := strings.Split(key, ".")
	for _, section := range parts[:len(parts)-1] {
		if section != "config" && section != "defaults" && section != keytree.Any {
			sections = append(sections, wordsOf(section))
		}
	}
	return sections
}

func fitOf(sections [][]string, words []string) fit {
	var f fit
	for _, section := range sections {
		f.hasSection = true
		for _, word := range section {
			if hasWord(words, word) {
				f.score += 2
			} else {
				f.score, f.hasSection = f.score-1, false
			}
		}
	}
	return f
}

// hasWord reports whether a word is in a list, in the singular or the plural.
func hasWord(words []string, wanted string) bool {
	wanted = strings.TrimSuffix(wanted, "s")
	for _, word := range words {
		if word != "" && wanted != "" && word[0] == wanted[0] && strings.TrimSuffix(word, "s") == wanted {
			return true
		}
	}
	return false
}

// hasWords reports whether each of the wanted words is in a list.
func hasWords(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !hasWord(words, word) })
}
