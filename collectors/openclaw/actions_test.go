package openclaw

import (
	"slices"
	"testing"
)

func TestAnActionHasTheDefaultThatItsGateIsGiven(t *testing.T) {
	d := readExtended(t, "channels: object({ post: object({ actions: object({ stamp: boolean(), shred: boolean(), fold: boolean() }) }) })", map[string]string{
		"dist/gate.js": `function createActionGate(actions) { return (key, usual = true) => actions?.[key] ?? usual }`,
		"dist/extensions/post/index.js": `function isShredderOn() { return isFeatureEnabled("fold") || isEnabled("fold") }
		async function handleAction(ctx, isActionEnabled) {
			if (isActionEnabled("stamp") && isActionEnabled("unknown")) await ctx.gate(
				"shred", /* it was isActionEnabled("fold") */
				false,
			);
		}`,
	})
	wantValues(t, d, "actions",
		"fallback channels.post.actions.shred false extensions/post/index.ts", "fallback channels.post.actions.stamp true extensions/post/index.ts")
	if !slices.Contains(d.Undeclared, "channels.post.actions.unknown") {
		t.Errorf("the undeclared keys are %q", d.Undeclared)
	}
}
