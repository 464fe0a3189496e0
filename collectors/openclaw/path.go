package openclaw

import (
	"errors"
	"io"
	"os"

	"observe/internal/fact"
)

// ReadWithPlugins reads a package together with the plugins in use, whose own packages open returns.
func ReadWithPlugins(archive io.Reader, uses fact.Uses, open func(name, version string) (io.ReadCloser, error)) (fact.Defaults, error) {
	return Plugins{Uses: uses, Open: open}.ReadPackage(archive)
}

// ReadFolderAt reads an unpacked release of OpenClaw, or one of its plugins, for a comparison. It leaves out the settings rules.
func ReadFolderAt(dir string) (fact.Defaults, error) {
	found, err := Plugins{withoutRules: true}.ReadFolder(os.DirFS(dir))
	if plugin, is := errors.AsType[PluginPackage](err); is {
		return plugin.ReadFolder(os.DirFS(dir))
	}
	return found, err
}

// ReadFileAt does the same for a .tgz.
func ReadFileAt(name string) (fact.Defaults, error) {
	file, err := os.Open(name)
	if err != nil {
		return fact.Defaults{}, err
	}
	defer file.Close()
	found, err := Plugins{withoutRules: true}.ReadPackage(file)
	if plugin, is := errors.AsType[PluginPackage](err); is {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return fact.Defaults{}, err
		}
		return plugin.ReadPackage(file)
	}
	return found, err
}
