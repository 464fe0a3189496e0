package fact

import "encoding/json"

// Defaults is all that one reader found in one release.
type Defaults struct {
	// Reader names the reader and its version, such as "openclaw/1". Only
	// Defaults with the same Reader are compared.
	Reader string `json:"reader"`
	// Version is what the release calls itself, if it says.
	Version string `json:"version,omitempty"`
	// Commit is what the release was built from, if it says.
	Commit string    `json:"commit,omitempty"`
	Values []Default `json:"values"`
	// Keys are the config keys that the release is known to accept.
	Keys []string `json:"keys,omitempty"`
	// Undeclared are the keys that the code reads though the schema lacks them.
	Undeclared []string `json:"undeclared,omitempty"`
	// Predicates are the sorted names of the functions that decide whether something is done.
	Predicates []string `json:"predicates,omitempty"`
	// Choices are all the values that a key with a default accepts, where they are few.
	Choices map[string][]json.RawMessage `json:"choices,omitempty"`
	// Explicit holds, by key, the values that do not mean what they seem to when a user writes them.
	Explicit map[string][]Explicit `json:"explicit,omitempty"`
	// Help says what a key with a default does, in upstream's own words.
	Help map[string]string `json:"help,omitempty"`
	// Renames maps an old key to its new name, as the release's migrations spell it out.
	Renames map[string]string `json:"renames,omitempty"`
	// Parts are the plugins or tables that were read. One that a later release lacks is lost coverage.
	Parts []string `json:"parts,omitempty"`
	// Plugins are those that the release bundles or offers to install, in order of id. It is empty when they are not known.
	Plugins         []Plugin        `json:"plugins,omitempty"`
	PluginInstaller PluginInstaller `json:"plugin_installer,omitempty"`
	// OnlyPlugin is the id of a plugin that was read by itself, in place of a release.
	OnlyPlugin string `json:"only_plugin,omitempty"`
	// Schemas are the versions of the release's stored state, by name.
	Schemas map[string]json.RawMessage `json:"schemas,omitempty"`
	// SchemasPath is the file that declares them.
	SchemasPath string `json:"schemas_path,omitempty"`
	Gaps        []Gap  `json:"gaps,omitempty"`
	// Inherits maps a table to the one whose defaults apply to the keys that it lacks.
	Inherits map[string]string `json:"inherits,omitempty"`
	// Runtime and Rewrites are nil when the release states none, or its reader did not look.
	Runtime  *Runtime  `json:"runtime,omitempty"`
	Rewrites *Rewrites `json:"rewrites,omitempty"`
	// Blind is set when the reader's check of itself failed, so that what it lacks means nothing. Gaps says why.
	Blind bool `json:"blind,omitempty"`
	// Changelog is the release notes that came with the code.
	Changelog string `json:"changelog,omitempty"`
	// Settings is nil if the release has no schema that could be read. It is stored apart.
	Settings *SettingsRules `json:"settings,omitempty"`
}

// Default is one place where the code gives a value to something left unset.
type Default struct {
	// Key is what a user would type; empty when it is not known.
	Key    string `json:"key,omitempty"`
	Path   string `json:"path"` // of the source file, in the repository
	Line   int    `json:"line,omitempty"`
	Symbol string `json:"symbol,omitempty"`
	// Plugin is the folder of the plugin whose code gives the value; empty for the core.
	Plugin string `json:"plugin,omitempty"`
	// In is the function that reads the key or, for a constant, the first by name that uses it.
	In   string `json:"in,omitempty"`
	Form Form   `json:"form"`
	// Vendor is the provider of a default model, which the user writes before it as "vendor/model".
	Vendor string `json:"vendor,omitempty"`
	// Unless are the keys whose value the code takes in place of this one, if the user has set them.
	Unless []string `json:"unless,omitempty"`
	// DependsOn are the keys that may give this key another default, if the user has set them.
	DependsOn []string `json:"depends_on,omitempty"`
	// Predicate is the one of Defaults.Predicates that says no at once if this switch is off.
	Predicate string `json:"predicate,omitempty"`
	// Value is compact JSON. null is a real default; what is unknown is a Gap.
	Value json.RawMessage `json:"value"`
}

// Form is the way in which the code expresses a default.
type Form string

// The forms that need no interpretation: the key is spelled out where the value is.
const (
	FormTable     Form = "table"      // the project's main table of defaults
	FormSideTable Form = "side_table" // a further table; the main one wins where both have a key
	FormTemplate  Form = "template"   // written by an installer, so not a runtime default
	FormWatched   Form = "watched"    // named in the user's config
)

// The forms of a project that has no table of defaults.
const (
	FormConstant    Form = "constant"    // a constant; it has a Key only where it is known to be that key's default
	FormFallback    Form = "fallback"    // what the code takes when it finds the key unset
	FormComparison  Form = "comparison"  // a switch read as "is true", so off, or as "is not false", so on
	FormGuard       Form = "guard"       // the same in a condition, which may be asking only whether it was set
	FormComputed    Form = "computed"    // the code works out a value as it runs; Value is null and means nothing
	FormConditional Form = "conditional" // the code picks one as it runs; Value lists the options, or is a range such as "2..8"
	FormSection     Form = "section"     // whether the function in Symbol starts a feature whose whole section is unset
	FormProvider    Form = "provider"    // the model that the provider in Plugin takes; In is its kind
	FormList        Form = "list"        // a list that the code merges with the user's, so that writing the old one may not bring it back
	FormByName      Form = "by_name"     // a fallback or comparison that is tied to the key by names alone
	FormSchema      Form = "schema"      // declared in a schema or a plugin's manifest
	FormHelp        Form = "help"        // stated in the key's help text, which can lag behind the code
	FormManual      Form = "manual"      // stated in the package's manual, which is less sure than the help
)

// Explicit is what a release does with one value that a user writes for a key.
type Explicit struct {
	Value  json.RawMessage `json:"value"`
	Effect ExplicitEffect  `json:"effect"`
	Other  json.RawMessage `json:"other,omitempty"`
}

// ExplicitEffect says how a written value differs from what it seems.
type ExplicitEffect string

// The effects.
const (
	Means          ExplicitEffect = "means"        // it comes out as Other, where null is "no limit"
	UnlikeUnset    ExplicitEffect = "unlike_unset" // it is the default, but the code asks whether it was written
	DefaultAtTimes ExplicitEffect = "at_times"     // it is the default only in a special case, and Other in the rest
)

// Gap is something that could not be read or evaluated. It is unknown, never removed.
type Gap struct {
	// Subject is a key, the root of a subtree of keys, a file, a plugin or a version.
	Subject string `json:"subject"`
	// Reason is the cause in English, and Typed the same with its kind. Read them through Why.
	Reason string `json:"reason"`
	Typed  Cause  `json:"typed,omitzero"`
}

// NewGap returns the gap that has a Cause or a CauseKind as its reason.
func NewGap(subject string, reason error) Gap {
	cause := CauseOf(reason)
	return Gap{Subject: subject, Reason: cause.Error(), Typed: cause}
}

// Why returns the reason for the gap.
func (g Gap) Why() Cause { return StoredCause(g.Typed, g.Reason) }
