package javascript

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
)

// found is a declaration that does not have its strings yet.
type found struct {
	summary
	file               string
	tokens, name, text span
}

// summary is what a declaration's tokens say of it.
type summary struct {
	isFunction, mentionsConfig bool
	// returns is set when it has a return statement or an arrow function.
	returns     bool
	fingerprint uint64
	size        int32
}

// declare adds a declaration, whose text is the given tokens after a keyword.
func (s *Splitter) declare(name []byte, keyword string, tokens span, isFunction bool) {
	if tokens.from >= tokens.to {
		return
	}
	f := found{summary: summary{isFunction: isFunction}, file: s.file, tokens: tokens, name: keep(&s.names, "", name)}
	text := s.source[s.tokens[tokens.from].start:s.tokens[tokens.to-1].end]
	isClass := s.isWord(tokens.from, "class") || s.isWord(tokens.from+2, "class")
	s.describe(&f.summary, tokens)
	mayConvert := f.returns && f.size <= converterSize || f.size <= resolverSize && bytes.HasPrefix(name, []byte("resolve")) // it may check or convert a key's value
	// A function that is named for an action may say whether that is allowed by default.
	if f.mentionsConfig || bytes.Contains(text, []byte("DEFAULT")) || !isFunction && !isClass && (s.keepsAssets || !s.isAsset(name, tokens)) || isFunction && (mayConvert || bytes.Contains(name, []byte("Action")) || mayDescribeConfig(string(name), text)) {
		f.text = keep(&s.texts, keyword, text)
	}
	s.found = append(s.found, f)
}

// assetSize is the length of a string that is too long to be a setting or its help.
const assetSize = 4 << 10

// isAsset reports whether a variable holds something like a grammar or a picture, and its name does not say that it is more.
func (s *Splitter) isAsset(name []byte, tokens span) bool {
	return slices.ContainsFunc(s.tokens[tokens.from:tokens.to], func(t token) bool { return t.end-t.start > assetSize }) &&
		!namesConfig(name) && !bytes.Contains(name, []byte("Schema")) && !bytes.Equal(name, bytes.ToUpper(name))
}

func keep(in *[]byte, keyword string, text []byte) span {
	from := len(*in)
	*in = append(append(*in, keyword...), text...)
	return span{from, len(*in)}
}

// finish gives the module its declarations. They share a few blocks of memory, as the garbage collector would
// otherwise spend its time on 300,000 small ones. Names outlive the reading, so they must not hold on to the texts.
func (s *Splitter) finish() {
	m, names, texts, all := s.module, string(s.names), string(s.texts), make([]Declaration, len(s.found))
	m.Declarations = make([]*Declaration, len(all))
	if len(s.numbers) > 500 || s.numbers == nil { // a large map would be slow to clear after each small file
		s.numbers = map[uint64]int32{}
	}
	clear(s.numbers)
	for i, a := range m.imported {
		s.numbers[maphash.String(seed, a.binding)] = int32(len(all) + i)
	}
	for i, f := range s.found {
		d, name := &all[i], names[f.name.from:f.name.to]
		d.File, d.IsFunction, d.MentionsConfig, d.Fingerprint, d.size, d.module = f.file, f.isFunction, f.mentionsConfig, f.fingerprint, f.size, m
		d.Name, d.Text, d.HasCode = baseName(name), texts[f.text.from:f.text.to], f.isFunction || f.returns
		m.Declarations[i], s.numbers[maphash.String(seed, name)] = d, int32(i)
	}
	for i, a := range m.exported {
		number, known := s.numbers[maphash.String(seed, a.name)]
		if m.exported[i].number = number; !known {
			m.exported[i].number = -1
		}
	}
	m.exported = m.exported.sorted()
	s.references()
}

// mayDescribeConfig reports whether a function could be part of the config's schema or of its migrations.
func mayDescribeConfig(name string, text []byte) bool {
	return strings.Contains(name, "Schema") || strings.Contains(name, "egacy") || strings.Contains(name, "igrat") ||
		bytes.Contains(text, []byte("optional(")) || bytes.Contains(text, []byte("Moved ")) ||
		!bytes.HasPrefix(text, []byte("async")) && (strings.HasPrefix(name, "visit") || strings.HasPrefix(name, "merge") || bytes.Contains(text, []byte("delete ")) || bytes.Contains(text, []byte("changes")))
}

// describe gives a declaration what its tokens say of it.
func (s *Splitter) describe(d *summary, tokens span) {
	for _, t := range s.tokens[tokens.from:tokens.to] {
		switch t.kind {
		case wordToken, propertyToken:
			text := s.source[t.start:t.end]
			if text[len(text)-1] <= '9' {
				text = baseName(text)
			}
			d.mentionsConfig = d.mentionsConfig || t.letters == wordByte|letterF|letterG && namesConfig(text)
			d.returns = d.returns || string(text) == "return"
			d.fingerprint = mix(d.fingerprint, uint64(len(text))<<24|uint64(text[0])<<16|uint64(text[len(text)/2])<<8|uint64(text[len(text)-1]))
		case stringToken, templateToken, numberToken:
			text := s.source[t.start:t.end]
			for _, c := range text[:min(len(text), 64)] {
				if c != '"' && c != '\'' && c != '`' {
					d.fingerprint = mix(d.fingerprint, uint64(c))
				}
			}
			if !d.isFunction { // a catalogue may be JSON in a few long strings
				d.size += int32(len(text) / 128)
			}
		case arrowToken:
			d.returns = true
			continue
		default:
			continue
		}
		d.size++
	}
}

func mix(hash, part uint64) uint64 { return (hash ^ part) * 0x100000001b3 }

// namesConfig reports whether a name has "config" or "cfg" in it.
func namesConfig[Name string | []byte](name Name) bool {
	for i := 2; i < len(name); i++ {
		if name[i] == 'g' && (name[i-1] == 'f' && name[i-2]|0x20 == 'c' || i >= 4 && string(name[i-4:i]) == "onfi") {
			return true
		}
	}
	return false
}

// references notes which of the module's names, and which other modules, each declaration uses.
func (s *Splitter) references() {
	m := s.module
	lastUser := make([]*Declaration, len(m.Declarations)+len(m.imported))
	s.uses = s.uses[:0]
	// Most names are local, and this is a quicker way to tell than their hash.
	var mayBeKnown [1 << 13]bool
	for _, a := range m.imported {
		mayBeKnown[outline(a.binding)] = true
	}
	for _, f := range s.found {
		mayBeKnown[outline(s.names[f.name.from:f.name.to])] = true
	}
	mayBeKnown[outline("import")] = true
	for n, d := range m.Declarations {
		for i := s.found[n].tokens.from; i < s.found[n].tokens.to; i++ {
			if t := s.tokens[i]; t.kind != wordToken || !mayBeKnown[outline(s.source[t.start:t.end])] || s.kind(i+1) == ':' && (s.kind(i-1) == '{' || s.kind(i-1) == ',') {
				continue
			}
			name := maphash.Bytes(seed, s.text(i))
			if number, known := s.numbers[name]; known && int(number) == n {
				d.ownName = name
			} else if known && lastUser[number] != d {
				lastUser[number], s.uses = d, append(s.uses, reference{int32(n), number, name})
			} else if s.kind(i+2) == stringToken && s.isWord(i, "import") {
				m.loads = append(m.loads, load{d, s.importedFile(i + 2)})
			}
		}
	}
	m.references = slices.Clone(s.uses)
}

// outline packs the first letter of a name, its last and its length into 13 bits.
func outline[Name string | []byte](name Name) int {
	return int(name[0]&31)<<8 ^ int(name[len(name)-1]&31)<<3 ^ len(name)&63
}
