package openclaw

import "testing"

func TestAPluginInCommonJSIsReadLikeAnyOther(t *testing.T) {
	const limits = `const DEFAULT_DEPTH = 9, DEFAULT_WIDTH = 2;
function orElse(value, usual) { return value ?? usual; }
exports.DEFAULT_DEPTH = DEFAULT_DEPTH;
Object.defineProperty(exports, "DEFAULT_WIDTH", { enumerable: true, get: function() { return DEFAULT_WIDTH; } });
exports.orElse = orElse;`
	for name, code := range map[string]string{
		"spaced": `const require_limits = require("./limits.cjs");
let node_fs = require("node:fs");
function dig(api) {
	node_fs.mkdirSync(api.require_limits.DEFAULT_WIDTH);
	return [(0, require_limits.orElse)(api.pluginConfig.depth, require_limits.DEFAULT_DEPTH), api.pluginConfig.width ?? require_limits.DEFAULT_WIDTH];
}`,
		"among code that only looks like imports and exports": `const limits = require("./limits.cjs"), fs = require("node:fs");
if (process.platform !== "linux") return;
// exports.count = 0 resets it
exports.VERSION = 3; exports.ready = true; exports.later = () => require(...names);
fs.chmodSync("see fs.1", 0755);
function dig(api) {
	const title = api.name.slice(0, limits.DEFAULT_WIDTH), most = pick(0, limits.DEFAULT_DEPTH)(api?.limits.x);
	return [(0, limits.orElse)(api.pluginConfig.depth, limits.DEFAULT_DEPTH), api.pluginConfig.width ?? limits.DEFAULT_WIDTH];
}`,
		"dense": "const fs=require(`node:fs`),limits=require(`./limits.cjs`);" +
			"function dig(api){return[(0,limits.orElse)(api.pluginConfig.depth,limits.DEFAULT_DEPTH),api.pluginConfig.width??limits.DEFAULT_WIDTH]}",
	} {
		t.Run(name, func(t *testing.T) {
			d := readExtended(t, "other: boolean()", map[string]string{
				"dist/extensions/well/" + manifestName: `{"id": "well", "configSchema": {"properties": {"depth": {"type": "integer"}, "width": {"type": "integer"}}}}`,
				"dist/extensions/well/index.js":        "",
				"dist/extensions/well/dig.cjs":         code,
				"dist/extensions/well/limits.cjs":      limits,
			})
			wantValues(t, d, "well.config",
				"fallback plugins.entries.well.config.depth 9 extensions/well/limits.ts DEFAULT_DEPTH",
				"fallback plugins.entries.well.config.width 2 extensions/well/limits.ts DEFAULT_WIDTH")
		})
	}
}
