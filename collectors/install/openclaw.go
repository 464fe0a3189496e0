package install

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"observe/internal/profile"
)

// openClawHome follows docs/help/environment.md in the openclaw package.
func openClawHome() string {
	folder := ".openclaw"
	if name := strings.TrimSpace(os.Getenv("OPENCLAW_PROFILE")); name != "" && !strings.EqualFold(name, "default") {
		folder += "-" + name
	}
	return cmp.Or(pathVariable("OPENCLAW_STATE_DIR"), filepath.Join(cmp.Or(pathVariable("OPENCLAW_HOME"), userHome()), folder))
}

// openClawVersion reads the package.json of the openclaw on PATH. npm links the
// program into its package on Unix; on Windows, and with pnpm, a script stands near it.
func openClawVersion() string {
	name := profile.OpenClaw.Package
	for _, dir := range aroundProgram(profile.OpenClaw.Settings.Program) {
		for _, below := range []string{"", "node_modules/" + name, "lib/node_modules/" + name, "global/*/node_modules/" + name} {
			manifests, _ := filepath.Glob(filepath.Join(dir, below, "package.json")) // a folder with an odd name matches nothing
			for _, path := range manifests {
				if manifest, err := ReadSettings(path); err == nil && manifest.Text("name") == name {
					return manifest.Text("version")
				}
			}
		}
	}
	return ""
}

// memorySlot says where dreaming is set when another plugin holds OpenClaw's memory slot.
func memorySlot(settings Settings) map[string]string {
	const usual = "memory-core"
	plugin := settings.Text("plugins.slots.memory")
	if plugin == "" || plugin == "none" || plugin == usual {
		return nil
	}
	return map[string]string{"plugins.entries." + usual + ".config.dreaming": "plugins.entries." + plugin + ".config.dreaming"}
}
