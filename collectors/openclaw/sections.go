package openclaw

import (
	"slices"
	"strings"
	"unicode"

	"observe/collectors/javascript"
	"observe/collectors/keytree"
)

// sections guesses which part of the config a name in the code stands for.
type sections struct {
	release *release
	root    *keytree.Key
	byName  map[string][]*keytree.Key
	known   map[[2]string][]*keytree.Key
	owners  map[*javascript.Declaration]string
}

func newSections(r *release) *sections {
	s := &sections{release: r, root: r.keys, byName: map[string][]*keytree.Key{}, known: map[[2]string][]*keytree.Key{}, owners: map[*javascript.Declaration]string{}}
	s.root.Walk(func(k *keytree.Key) {
		if k.IsSection() && !k.IsPattern() {
			name := strings.ToLower(k.Name())
			s.byName[name] = append(s.byName[name], k)
		}
	})
	return s
}

// guess goes by names such as cfg, heartbeatConfig and, in a plugin's own code, pluginConfig.
func (s *sections) guess(name string, in *javascript.Declaration) []*keytree.Key {
	stem, isConfig := "", false
	for _, suffix := range [...]string{"Config", "config", "Cfg", "cfg", "configSnapshot"} {
		if stem, isConfig = strings.CutSuffix(name, suffix); isConfig {
			break
		}
	}
	if !isConfig {
		return nil
	}
	if _, done := s.owners[in]; !done {
		s.owners[in] = s.release.ownerOf(in)
	}
	id := [2]string{name, s.owners[in]}
	keys, done := s.known[id]
	if !done {
		stem = strings.ToLower(stem)
		if keys = s.undeclared(stem, id[1]); keys == nil {
			keys = s.candidates(name, stem, id[1])
		}
		s.known[id] = keys
	}
	if name != "config" || id[1] != "" {
		return keys
	}
	switch subject := s.subjectOf(in); {
	case subject == nil:
		return keys
	case s.root.Open: // it would have every key too
		return []*keytree.Key{subject}
	default:
		return append(slices.Clip(keys), subject)
	}
}

// subjectOf returns the one section of the core's that a function is named for, as in startPump or resolvePumpConfig; nil if there is none.
func (s *sections) subjectOf(d *javascript.Declaration) *keytree.Key {
	name := strings.ToLower(strings.TrimSuffix(strings.TrimLeftFunc(d.Name, unicode.IsLower), "Config"))
	named := slices.DeleteFunc(slices.Clone(s.byName[name]), func(k *keytree.Key) bool { return ownerOfKey(k.Path) != "" })
	if top := s.root.Find(name); slices.Contains(named, top) {
		return top
	} else if len(named) == 1 {
		return named[0]
	}
	return nil
}

// undeclared returns a plugin's own section, or its channel's, in a release whose schema does not have them.
func (s *sections) undeclared(stem, owner string) []*keytree.Key {
	switch {
	case !s.root.Open || owner == "":
	case stem == "plugin":
		return []*keytree.Key{s.root.Add(plugin{ID: owner}.key() + ".config")}
	case stem == "account", stem == owner && s.byName[stem] == nil:
		return []*keytree.Key{s.root.Add("channels." + owner)}
	}
	return nil
}

func (s *sections) candidates(name, stem, owner string) []*keytree.Key {
	var own []*keytree.Key
	for _, path := range []string{"channels." + owner, "plugins.entries." + owner + ".config"} {
		if section := s.root.Find(path); section != nil && section.IsSection() {
			own = append(own, section)
		}
	}
	named := s.byName[stem]
	if named != nil { // imageConfig may as well hold a section called images
		named = slices.Concat(named, s.byName[stem+"s"])
	}
	var core, owned []*keytree.Key
	for _, section := range named {
		if slices.ContainsFunc(own, func(k *keytree.Key) bool { return strings.HasPrefix(section.Path+".", k.Path+".") }) {
			owned = append(owned, section)
		} else if !strings.HasPrefix(section.Path, "channels.") && !strings.HasPrefix(section.Path, "plugins.entries.") {
			core = append(core, section)
		}
	}
	switch {
	case name == "cfg":
		return []*keytree.Key{s.root}
	case name == "agentCfg" && s.root.Find("agents.defaults") != nil:
		return []*keytree.Key{s.root.Find("agents.defaults")}
	case slices.Contains([]string{"plugin", "account", "channel", "merged"}, stem):
		return own
	case len(owned) > 0:
		return owned
	case stem == "":
		return append(own, s.root)
	case s.root.Open && len(core) > 0: // an open root would have every key too
		return core
	}
	return append(core, s.root)
}
