// Package flip finds the defaults that change between releases.
package flip

import (
	"encoding/json"
	"regexp"

	"observe/internal/fact"
)

// Difference is what changes between two releases, netted over all that lie between.
type Difference struct {
	// Changes is ordered by rank, and then by key.
	Changes []Change       `json:"changes"`
	Schemas []SchemaChange `json:"schemas"`
	// Added and Removed name a whole subtree by its root.
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	// NewDefaults are the new keys whose default acts on an existing install. They have no Old.
	NewDefaults []Change `json:"new_defaults"`
	Renamed     []Rename `json:"renamed"`
	// Gaps is what could not be compared: unknown values and lost coverage.
	Gaps []fact.Gap `json:"gaps"`
	// Blind is set when so little could be compared that an empty Changes means nothing.
	Blind bool `json:"blind"`
	// Leads are lines of the release notes that speak of a default and match no change. They are not verified.
	Leads []string `json:"leads"`
}

// Change is one default with two values.
type Change struct {
	// Key is what a user would type. Where NoKey is set, it is the symbol in the source.
	Key   string          `json:"key"`
	NoKey bool            `json:"no_key,omitempty"`
	Old   json.RawMessage `json:"old,omitempty"`
	New   json.RawMessage `json:"new"`
	// Keep is the value to give Key to keep the old behaviour: Old, but for a
	// model, with its vendor. It is nil where no setting can do that.
	Keep json.RawMessage `json:"keep,omitempty"`
	// NoKeep says why there is no Keep, where the rest of the change does not. Read it through WhyNoKeep.
	NoKeep NoKeep `json:"no_keep,omitempty"`
	// ImportantIfSet is set on a change that has rank 3 only because another has the same cause. It
	// is the root of the keys whose presence in the user's settings makes it important all the same.
	ImportantIfSet string `json:"important_if_set,omitempty"`
	// Needs is a switch, off unless it is set, without which the key does nothing.
	Needs string `json:"needs,omitempty"`
	// Unless are the keys that stand in for Key. Where one of them is set, neither default applies.
	Unless []string `json:"unless,omitempty"`
	// OldDependsOn are keys, by their old names. Where one of them is set, the old default may not have been Old.
	OldDependsOn []string `json:"old_depends_on,omitempty"`
	// OnlyWith is the plugin, such as a provider, that alone gives the key these defaults.
	OnlyWith  string    `json:"only_with,omitempty"`
	Direction Direction `json:"direction,omitempty"`
	// Retired is set when the new release no longer accepts the key.
	Retired bool `json:"retired,omitempty"`
	// Rank is 1 for what widens access, spends money or deletes data, 2 for other
	// switches and modes, 3 for numbers and lists, and 4 for the rest.
	Rank int `json:"rank"`
	// Evidence is a permalink to the source of the new value, or its path where there is no address.
	Evidence string    `json:"evidence"`
	Form     fact.Form `json:"form"`
	Notes    Mention   `json:"notes"`
	// Help says what the key does, in upstream's words.
	Help string `json:"help,omitempty"`
}

// Important reports whether the change is of rank 1 or 2.
func (c Change) Important() bool { return c.Rank <= 2 }

// OtherFile returns the file and the key within it, for a default that is not set in the main settings file.
func (c Change) OtherFile() (file, key string, elsewhere bool) {
	if match := inOtherFile.FindStringSubmatch(c.Key); match != nil {
		return match[1], match[2], true
	}
	return c.Key, "", false
}

// inOtherFile tells "FILE:KEY" from a key that has a colon of its own, such as "models.llama3:8b.enabled".
var inOtherFile = regexp.MustCompile(`^([\w.-]+\.(?:json|yaml)(?:\.example)?):(.+)$`)

// Mention says whether the release notes speak of a change.
type Mention string

// The kinds of mention.
const (
	Announced   Mention = "announced"
	NotInNotes  Mention = "not_found"
	NotesUnread Mention = "unchecked" // there were no notes to search
)

// SchemaChange is a new version of stored state: a migration, and no rollback without a backup.
type SchemaChange struct {
	Name     string          `json:"name"`
	Old      json.RawMessage `json:"old"`
	New      json.RawMessage `json:"new"`
	Evidence string          `json:"evidence"`
}

// Rename is a key, or the root of a subtree, that moved.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}
