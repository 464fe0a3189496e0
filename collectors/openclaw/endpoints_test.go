package openclaw

import "testing"

func TestEachProviderHasItsOwnAddressAndProtocol(t *testing.T) {
	d := readExtended(t, "models: object({ providers: record(string(), object({ api: string(), baseUrl: string() })) })", map[string]string{
		"dist/extensions/well/" + manifestName: `{"id": "well", "providers": ["well", "deep-well"], "modelCatalog": {"providers": {"well": {"api": "rope"}}}}`,
		"dist/extensions/mill/" + manifestName: `{"id": "mill", "modelCatalog": ["of a shape that is not known"]}`,
		"dist/extensions/well/index.js": `const DEEP = "https://deep.example/v2";
			function buildWellProvider() { return { api: "the manifest comes first", models: [] } }
			function buildDeepWellProvider() { return { baseUrl: DEEP, api: choose(), models: [] } }
			function buildWellLoginProvider() { return { baseUrl: "https://serves-no-models.example" } }`,
	})
	wantValues(t, d, "provider ",
		`provider models.providers.well.api "rope" extensions/well/openclaw.plugin.json`,
		`provider models.providers.deep-well.baseUrl "https://deep.example/v2" extensions/well/index.ts`)

}
