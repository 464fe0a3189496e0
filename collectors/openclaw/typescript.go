package openclaw

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Early releases ship their plugins as TypeScript. It is read as the JavaScript that is left without its types.

// maxTypeScript bounds such a file, as the compiler has no limit on nesting. The largest has about half of this.
const maxTypeScript = 128 << 10

// isPluginSource reports whether a file is TypeScript that a plugin runs.
func isPluginSource(name string) bool {
	return strings.HasPrefix(name, "extensions/") && path.Ext(name) == ".ts" &&
		!strings.HasSuffix(name, ".d.ts") && !slices.Contains(wordsOf(name), "test")
}

func withoutTypes(source []byte) ([]byte, error) {
	if len(source) > maxTypeScript {
		return nil, fmt.Errorf("it is larger than the limit of %d KB for TypeScript", maxTypeScript>>10)
	}
	result := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022, Charset: api.CharsetUTF8})
	if len(result.Errors) > 0 {
		return nil, errors.New(result.Errors[0].Text)
	}
	return result.Code, nil
}

// withoutBuiltSources drops the TypeScript of the plugins that are there as JavaScript too, as in a checkout
// that has been built. Where there is no JavaScript at all, the plugins alone must not pass for a release.
func withoutBuiltSources(files []*sourceFile) []*sourceFile {
	built := map[string]bool{}
	for _, file := range files {
		if !isPluginSource(file.name) {
			built[pluginFolder(file.name)] = true
		}
	}
	return slices.DeleteFunc(files, func(file *sourceFile) bool {
		return isPluginSource(file.name) && (built[pluginFolder(file.name)] || len(built) == 0)
	})
}
