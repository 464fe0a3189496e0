package openclaw

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEachProviderHasItsOwnModels(t *testing.T) {
	files := inventedPackage()
	files["dist/schema-A1.mjs"] = strings.Replace(files["dist/schema-A1.mjs"], "agents: object({",
		"agents: object({ defaults: object({ imageModel: object({ primary: string() }), imageGenerationModel: object({ primary: string() }) }),", 1)
	files["dist/extensions/well/"+manifestName] = `{"id": "well", "mediaUnderstandingProviderMetadata": {"well": {"defaultModels": {"image": "peer-1"}}}}`
	files["dist/extensions/well/index.js"] = `const USUAL = "ripple-2";
		function buildWellImageGenerationProvider() { return { id: "well", /* defaultModel: "old", */ defaultModel : USUAL, models: [] } }
		function buildWellMusicGenerationProvider() { return { defaultModel: "the release has no key for this" } }`
	files["dist/extensions/mill/index.js"] = `const millMediaUnderstandingProvider = { defaultModel: "hears-only", defaultModels: { audio: "hears", image: "sees" } };
		function buildMillImageGenerationProvider(n) { return { defaultModel: "part-" + n } }`
	d, err := ReadPackage(bytes.NewReader(pack(t, files)))
	got := slices.DeleteFunc(describe(d.Values), func(line string) bool { return !strings.HasPrefix(line, "provider") })
	if diff := cmp.Diff([]string{
		`provider agents.defaults.imageModel.primary "well/peer-1" extensions/well/openclaw.plugin.json`,
		`provider agents.defaults.imageModel.primary "mill/sees" extensions/mill/index.ts`,
		`provider agents.defaults.imageGenerationModel.primary "well/ripple-2" extensions/well/index.ts`,
	}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestAProviderHasItsOwnVoiceAndEmbeddingModel(t *testing.T) {
	d := readExtended(t, "tts: object({ providers: record(string(), unknown()) }), memory: object({ search: object({ model: string() }) })", map[string]string{
		"dist/extensions/well/index.js": `function buildWellSpeechProvider() { return { defaultVoice: "echo" } }
			const wellEmbeddingProviderAdapter = { defaultModel: "deep-3" };`,
	})
	wantValues(t, d, "provider ",
		`provider memory.search.model "deep-3" extensions/well/index.ts`, `provider tts.providers.well.voice "echo" extensions/well/index.ts`)
}

func TestAThinkingProfileHasTheLevelsThatItChoosesAmong(t *testing.T) {
	files := inventedPackage()
	files["dist/schema-A1.mjs"] = strings.Replace(files["dist/schema-A1.mjs"], "agents: object({",
		`agents: object({ defaults: object({ thinkingDefault: _enum(["off", "low", "high"]) }),`, 1)
	files["dist/extensions/well/index.js"] = `function resolveWellThinkingProfile(model) {
		const defaultLevel = model.levels.includes("off") ? "low" : model.mood === "off" ? "high" : void 0;
		return { levels: ["off"], defaultLevel };
	}`
	d, err := ReadPackage(bytes.NewReader(pack(t, files)))
	if err != nil {
		t.Fatal(err)
	}
	wantValues(t, d, "provider ",
		`provider agents.defaults.thinkingDefault "low" extensions/well/index.ts`, `provider agents.defaults.thinkingDefault "high" extensions/well/index.ts`)
}
