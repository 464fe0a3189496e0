package config

// Locate returns the whole path of the config that the user named, or else of the default one.
func Locate(named string) (string, error) {
	if named == "" {
		return DefaultPath()
	}
	return Absolute(named, ".")
}
