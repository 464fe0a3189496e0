package finding

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"observe/analysis/flip"
	"observe/analysis/preflight"
	"observe/analysis/snapshot"
	"observe/internal/fact"
)

// Pin is the setting that keeps the old behaviour, or the reason why there is none.
type Pin struct {
	// Setting is in the target's spelling. It is zero if there is no pin.
	Setting
	// Former is the same in the spelling of the running version, where that is another.
	Former Setting `json:"former,omitzero"`
	// File is the file that holds the key.
	File string `json:"file,omitempty"`
	// Later is set when it has to wait until after the upgrade. Replaced says that this is because a migration would replace it.
	Later    bool `json:"later,omitempty"`
	Replaced bool `json:"replaced,omitempty"`
	// Optional says why it is left out of the snippets, for the user to choose.
	Optional Caveat `json:"optional,omitempty"`
	// Obstacle says why there is no pin.
	Obstacle flip.NoKeep `json:"obstacle,omitempty"`
	// Followed is the user's key, if the obstacle is OwnSetting.
	Followed string `json:"followed,omitempty"`
}

// Setting is a key with a value.
type Setting struct {
	Key   string          `json:"key,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Command sets it from a shell. It is empty where the gateway's command cannot take the value.
	Command string `json:"command,omitempty"`
	// Line is the same as a line of the settings file, where there is no Command.
	Line string `json:"line,omitempty"`
}

// Caveat is a reason not to paste a pin unread.
type Caveat string

// The caveats.
const (
	Weakens  Caveat = "weakens"  // it undoes a change that tightens security
	Switches Caveat = "switches" // its section may switch on a channel or a provider that the user does not have
	Accounts Caveat = "accounts" // it may not reach an account that has a section of its own
	Unsure   Caveat = "unsure"   // the key is new, and nothing shows that the old release behaved otherwise
)

// The obstacles that depend on the user's file.
const (
	ForeignPlugin flip.NoKeep = "foreign_plugin" // the key belongs to a plugin whose schema is not known to have it
	ShortForm     flip.NoKeep = "short_form"     // it needs a section where the user has a plain value
	Conflicts     flip.NoKeep = "conflicts"      // the file would be refused with it
	OwnSetting    flip.NoKeep = "own_setting"    // the old default followed another key that the user has set
)

// Exists reports whether there is a setting.
func (s Setting) Exists() bool { return s.Key != "" }

// InSettings reports whether it goes in the gateway's main settings file.
func (s Setting) InSettings() bool { return s.Command != "" || s.Line != "" }

// First returns the spelling in which the pin is first set: the former one, if it has one.
func (p Pin) First() Setting {
	if p.Former.Exists() {
		return p.Former
	}
	return p.Setting
}

// OnTarget returns the pin for a user who has upgraded already.
func (p Pin) OnTarget() Pin {
	p.Former, p.Later, p.Replaced = Setting{}, false, false
	return p
}

// InSnippet reports whether a snippet holds the pin.
func (p Pin) InSnippet() bool { return p.InSettings() && p.Optional == "" }

// plainKey can be typed as it is: it has no wildcard, and nothing that a shell or a program would act on.
var plainKey = regexp.MustCompile(`^\w[\w-]*(\.\w[\w-]*)*$`)

// pinOf returns the pin of a change, as far as it can be told without the schemas of the two releases.
func pinOf(p *snapshot.Project, key string, change flip.Change) Pin {
	settings := p.Profile.Settings
	pin := Pin{File: settings.File, Later: change.Old == nil && settings.Strict}
	followed := slices.IndexFunc(change.OldDependsOn, p.Install.Sets)
	switch file, inner, elsewhere := change.OtherFile(); {
	case change.Keep == nil:
		return Pin{Obstacle: change.WhyNoKeep()}
	case runsOwnModel(p, change):
		return Pin{Obstacle: OwnSetting, Followed: p.Profile.Vocabulary.Providers}
	case followed >= 0:
		return Pin{Obstacle: OwnSetting, Followed: change.OldDependsOn[followed]}
	case flip.IsUnderAny(key, p.Install.Uses.SideEffects):
		return Pin{Obstacle: flip.SideEffect}
	case elsewhere:
		pin = Pin{Setting: Setting{Key: inner, Value: change.Keep}, File: file}
	case change.Form == fact.FormWatched || settings.Syntax == nil || !plainKey.MatchString(key):
		return Pin{Obstacle: flip.KeyUnknown}
	default:
		pin.Setting = settingOf(p, key, change.Keep)
	}
	vocabulary := p.Profile.Vocabulary
	isIn := func(table string) bool {
		return table != "" && flip.IsUnder(key, table) && !flip.IsUnder(key, table+".defaults")
	}
	switch {
	case change.Direction == flip.Tightens:
		pin.Optional = Weakens
	case change.Old == nil && !change.Important() && change.ImportantIfSet == "":
		pin.Optional = Unsure
	case settings.Strict && !p.Install.SettingsRead && (isIn(vocabulary.Channels) || isIn(vocabulary.Providers)):
		pin.Optional = Switches
	case mayMissAnAccount(p, key):
		pin.Optional = Accounts
	}
	return pin
}

func settingOf(p *snapshot.Project, key string, value json.RawMessage) Setting {
	settings := p.Profile.Settings
	s := Setting{Key: key, Value: value}
	if argument, fits := settings.Syntax.Argument(value); fits {
		s.Command = settings.Program + " config set " + key + " " + argument
	} else {
		// JSON is also YAML.
		names := strings.Split(key, ".")
		s.Line = strings.Join(names, ": {") + ": " + string(value) + strings.Repeat("}", len(names)-1)
	}
	return s
}

// checkedPin holds the pin of a changed or new default against both releases and the user's file.
func (u Upgrade) checkedPin(f Finding, moved []string) Pin {
	pin, install := f.Pin, u.Project.Install
	if !pin.InSettings() || !f.AffectsMe {
		return pin
	}
	from, to := u.facts()
	if obstacle := obstacleTo(install, to.Settings, pin.Setting); obstacle != "" {
		return Pin{Obstacle: obstacle}
	}
	if flip.IsUnderAny(pin.Key, moved) {
		return Pin{Obstacle: flip.SideEffect}
	}
	if f.Kind == KindNewDefault {
		return pin
	}
	// The old default, written out, changes nothing on the running version.
	old := pin.Setting
	former := usersKey(u.Project, u.Difference.FormerName(f.Default.Key))
	if former != pin.Key && plainKey.MatchString(former) && !preflight.Declares(from.Settings, pin.Key) {
		old = settingOf(u.Project, former, f.Default.Old)
	}
	isRefused := len(checkEdit(install, from.Settings, old).Refusals) > 0 || plainValueAbove(install, old.Key) != ""
	isNewValue := string(f.Default.Old) == "null" && string(old.Value) != "null"
	if isRefused || isNewValue || old.Key != pin.Key && !isCarriedOver(install, to.Settings, old) {
		pin.Later = true
	} else if old.Key != pin.Key {
		pin.Former = old
	}
	return pin
}

// obstacleTo says why the target would not take a setting in the user's file, once it has migrated that.
func obstacleTo(install fact.Install, rules *fact.SettingsRules, s Setting) flip.NoKeep {
	if above := plainValueAbove(install, s.Key); above != "" && !slices.ContainsFunc(preflight.Check(install, rules).Refusals, func(r preflight.Refusal) bool { return r.Path == above }) {
		return ShortForm
	}
	refusals := checkEdit(install, rules, s).Refusals
	switch own := slices.IndexFunc(refusals, func(r preflight.Refusal) bool { return flip.IsUnder(s.Key, r.Path) }); {
	case own >= 0 && (refusals[own].Reason == preflight.Removed || refusals[own].Reason == preflight.Renamed):
		return flip.KeyRetired
	case own >= 0:
		return flip.ValueRefused
	case len(refusals) > 0, preflight.IsSuperseded(install, rules, s.Key):
		return Conflicts
	}
	return ""
}

// isCarriedOver reports whether the target starts with a setting in its former spelling, and keeps its value.
func isCarriedOver(install fact.Install, rules *fact.SettingsRules, former Setting) bool {
	result := checkEdit(install, rules, former)
	return !slices.ContainsFunc(result.Refusals, func(r preflight.Refusal) bool { return result.Stops(r) || r.Fate == preflight.Dropped })
}

func checkEdit(install fact.Install, rules *fact.SettingsRules, s Setting) preflight.Result {
	var value any
	_ = json.Unmarshal(s.Value, &value) // a reader wrote it
	return preflight.CheckEdit(install, rules, s.Key, value)
}

// plainValueAbove returns the key, if any, whose plain value in the user's file a setting below it would overwrite.
func plainValueAbove(install fact.Install, key string) string {
	for i, c := range key {
		if c == '.' && isPlainValue(install, key[:i]) {
			return key[:i]
		}
	}
	return ""
}
