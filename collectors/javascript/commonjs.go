package javascript

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
)

// The forms in which a bundler writes imports and exports as CommonJS.
var (
	requiredModule = regexp.MustCompile(`([\w$]+)\s*=\s*require\(\s*.([\w@./:-]+).\s*\)\s*[;,]`)
	moduleMember   = regexp.MustCompile(`\(\s*0\s*,\s*([\w$]+)\.([\w$]+)\s*\)|([\w$]+)\.([\w$]+)`)
	assignedExport = regexp.MustCompile(`exports\.([\w$]+)\s*=\s*([\w$]+)`)
	definedExport  = regexp.MustCompile(`Object\.defineProperty\(\s*exports\s*,\s*.([\w$]+).\s*,[^()]*\(\s*\)\s*\{\s*return ([\w$]+)`)
)

// FromCommonJS returns a bundler's CommonJS with the imports and exports that it would have as an ES module.
// A member of a required module becomes a name of its own, with a suffix such as bundlers give.
func FromCommonJS(source []byte) []byte {
	type required struct{ file, suffix string }
	modules := map[string]required{}
	for i, match := range requiredModule.FindAllSubmatch(source, -1) {
		modules[string(match[1])] = required{string(match[2]), "$0" + strconv.Itoa(i)}
	}
	var code, added []byte
	imported, from := map[string]bool{}, 0
	for _, at := range moduleMember.FindAllSubmatchIndex(source, -1) {
		parts := at[2:6]
		if parts[0] < 0 {
			parts = at[6:]
		}
		module, isRequired := modules[string(source[parts[0]:parts[1]])]
		if !isRequired || at[0] > 1 && source[at[0]-1] == '.' && source[at[0]-2] != '.' {
			continue
		}
		name := string(source[parts[2]:parts[3]])
		if !imported[name+module.suffix] {
			added = fmt.Appendf(added, "\n;import { %s as %s } from %q;", name, name+module.suffix, module.file)
		}
		code = append(append(code, source[from:at[0]]...), " "+name+module.suffix...)
		imported[name+module.suffix], from = true, at[1]
	}
	code = append(code, source[from:]...)
	for _, export := range [...]*regexp.Regexp{assignedExport, definedExport} {
		for _, match := range export.FindAllSubmatch(code, -1) {
			added = fmt.Appendf(added, "\n;export { %s as %s };", match[2], match[1])
		}
	}
	// This is how import() is written.
	return append(bytes.ReplaceAll(code, []byte("=> require("), []byte("=> import(")), added...)
}
