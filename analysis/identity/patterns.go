package identity

import "strings"

// patterns matches text against a list in which * stands for any text. Unlike
// path.Match, it takes the brackets of [bot] as they are.
type patterns struct {
	exact map[string]bool
	wild  []wildcard
}

// wildcard is a pattern with stars, cut at them.
type wildcard struct {
	prefix, suffix string
	middle         []string
}

func newPatterns(list []string) patterns {
	p := patterns{exact: map[string]bool{}}
	for _, pattern := range list {
		if pieces := strings.Split(pattern, "*"); len(pieces) > 1 {
			last := len(pieces) - 1
			p.wild = append(p.wild, wildcard{pieces[0], pieces[last], pieces[1:last]})
		} else {
			p.exact[pattern] = true
		}
	}
	return p
}

func (p patterns) match(text string) bool {
	if text == "" {
		return p.exact[text]
	}
	for i := range p.wild {
		// Every signature meets every pattern, and its two ends rule out nearly all of them.
		w := &p.wild[i]
		if (w.prefix == "" || w.prefix[0] == text[0]) && (w.suffix == "" || w.suffix[len(w.suffix)-1] == text[len(text)-1]) && w.match(text) {
			return true
		}
	}
	return p.exact[text]
}

func (w *wildcard) match(text string) bool {
	text, found := strings.CutPrefix(text, w.prefix)
	for i := 0; found && i < len(w.middle); i++ {
		_, text, found = strings.Cut(text, w.middle[i])
	}
	return found && strings.HasSuffix(text, w.suffix)
}
