package fact

// Install is what was found of the user's own copy of a project. It holds
// names of keys and never their values, which may be secrets.
type Install struct {
	// Version is the version that the user runs; empty when it is not known.
	Version string
	// SetKeys are the dotted paths of the leaves in the user's settings.
	SetKeys []string
	// Moved maps the usual root of some keys to the one that this user must use.
	Moved map[string]string
	// SettingsRead is false when there is no settings file, or it could not be read.
	SettingsRead bool
	// Problem says why a settings file that exists could not be read.
	Problem string
}
