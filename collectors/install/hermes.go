package install

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"observe/internal/profile"
	"observe/internal/textfile"
)

func hermesHome() string {
	usual := filepath.Join(userHome(), ".hermes")
	if runtime.GOOS == "windows" {
		usual = filepath.Join(os.Getenv("LOCALAPPDATA"), "hermes")
	}
	return cmp.Or(pathVariable("HERMES_HOME"), usual)
}

// hermesVersion looks in the checkouts that Hermes' installer makes: beside the
// program, in its home, and under lib for an install by root.
func hermesVersion() string {
	var checkouts []string
	for _, dir := range aroundProgram(profile.Hermes.Settings.Program) {
		checkouts = append(checkouts, dir, filepath.Join(dir, "lib", "hermes-agent"))
	}
	for _, checkout := range append(checkouts, filepath.Join(hermesHome(), "hermes-agent")) {
		if version := cmp.Or(stampedVersion(checkout), releaseDate(checkout)); version != "" {
			return version
		}
	}
	return ""
}

// stampedVersion reads the stamp that installs carry since the tags became versions.
func stampedVersion(checkout string) string {
	const unstamped = "0.0.0"
	stamp, err := ReadSettings(filepath.Join(checkout, "install-stamp.json"))
	if err != nil || stamp.Text("baseVersion") == unstamped {
		return ""
	}
	return stamp.Text("baseVersion")
}

// releaseDate reads the date tag that earlier releases state in their source.
func releaseDate(checkout string) string {
	source, err := textfile.Read(filepath.Join(checkout, "hermes_cli", "__init__.py"))
	if err != nil {
		return ""
	}
	match := regexp.MustCompile(`(?m)^__release_date__\s*=\s*["']([\d.]+)["']`).FindSubmatch(source)
	if match == nil {
		return ""
	}
	return string(match[1])
}
