package install

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"observe/internal/profile"
)

func TestUses(t *testing.T) {
	cases := map[string]struct {
		profile      *profile.Profile
		files        map[string]string
		used, unused string
	}{
		"no settings": {profile.OpenClaw, nil, "channels.slack.x plugins.entries.opt-in.config.x models.providers.xai.x", ""},
		"channels": {profile.OpenClaw, map[string]string{
			".openclaw/openclaw.json": `{channels: {whatsapp: {dmPolicy: "pairing"}, slack: {enabled: false}, irc: {}}}`,
			".openclaw/.env":          "export DISCORD_BOT_TOKEN=x\r\nMATRIX_PASSWORD=\r\n",
		}, "channels.whatsapp.x channels.discord.x channels.defaults.x channels.*.x channels tools.exec.ask", "channels.slack.x channels.irc.x channels.matrix.x plugins.entries.slack.config.x"},
		"entries for a channel": {profile.OpenClaw, map[string]string{".openclaw/openclaw.json": `{channels: {signal: {dmPolicy: "pairing"}}}`},
			"messages.inbound.byChannel.signal messages.queue.byChannel.webchat session.resetByChannel.*.mode", "messages.inbound.byChannel.slack session.resetByChannel.irc.mode"},
		"plugins": {profile.OpenClaw, map[string]string{
			".openclaw/openclaw.json": `{plugins: {deny: ["canvas"], slots: {memory: "mine"}, entries: {browser: {enabled: false}, wiki: {enabled: true}}}}`,
		}, "plugins.entries.wiki.config.x plugins.entries.unmentioned.config.x plugins.entries.memory-core.config.dreaming.enabled",
			"plugins.entries.canvas.config.x plugins.entries.browser.config.x plugins.entries.opt-in.config.x plugins.entries.memory-core.config.x"},
		"providers": {profile.OpenClaw, map[string]string{
			".openclaw/openclaw.json": `{agents: {defaults: {model: {primary: "acme/big", fallbacks: ["other/small"]}}}}`,
		}, "models.providers.acme.x models.providers.other.x models.providers.*.x", "models.providers.third.x"},
		"Hermes": {profile.Hermes, map[string]string{
			".hermes/config.yaml": "model:\n  provider: acme\nslack:\n  require_mention: true\nfallback_providers:\n- provider: vertex\n",
			".hermes/.env":        "DISCORD_BOT_TOKEN=x\n# SLACK_BOT_TOKEN=x\n",
		}, "discord.auto_thread vertex.region display.streaming", "slack.require_mention display.platforms.slack.streaming bedrock.region"},
		"Hermes with its secrets elsewhere": {profile.Hermes, map[string]string{".hermes/config.yaml": "a: 1\n"}, "slack.require_mention bedrock.region", ""},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			machine(t, c.files)
			t.Setenv("TELEGRAM_BOT_TOKEN", "observe's own")
			uses := Find(c.profile, "", "").Uses.WithOptIn([]string{"plugins.entries.opt-in", "plugins.entries.wiki"})
			for key := range strings.FieldsSeq(c.used) {
				if uses.Excludes(key) {
					t.Errorf("%s is excluded", key)
				}
			}
			for key := range strings.FieldsSeq(c.unused) {
				if !uses.Excludes(key) {
					t.Errorf("%s is not excluded", key)
				}
			}
		})
	}
}

func TestUsesListsIDsAndMarshalsNoValue(t *testing.T) {
	machine(t, map[string]string{
		".openclaw/openclaw.json": `{channels: {$include: "c.json"}, agents: {list: [{model: "acme/big"}]}, plugins: {entries: {wiki: {enabled: true}}}}`,
		".openclaw/c.json":        `{whatsapp: {token: "hunter2"}}`,
	})
	found := Find(profile.OpenClaw, "", "")
	got := [][]string{found.Uses.Channels, found.Uses.Plugins, found.Uses.Providers}
	if diff := cmp.Diff([][]string{{"whatsapp"}, {"memory-core", "whatsapp", "wiki"}, {"acme"}}, got); diff != "" || !found.HasIncludes {
		t.Errorf("includes %v, ids:\n%s", found.HasIncludes, diff)
	}
	if text, err := json.Marshal(found); err != nil || strings.Contains(string(text), "hunter2") {
		t.Errorf("marshalled %s, %v", text, err)
	}
}

func TestPluginsThatSettingsNameOrThatWereInstalledSeparately(t *testing.T) {
	machine(t, map[string]string{
		".openclaw/openclaw.json": `{tools: {web: {search: {provider: "finder"}}}, acp: {enabled: false, backend: "unused"},
			agents: {list: [{agentRuntime: {id: "runner"}}]}, plugins: {installs: {recorded: {source: "npm"}}}}`,
		".openclaw/extensions/copied/openclaw.plugin.json":                   `{"id": "copied"}`,
		".openclaw/npm/projects/x/node_modules/@acme/y/openclaw.plugin.json": `{"id": "packaged"}`,
	})
	found := Find(profile.OpenClaw, "", "")
	if got := strings.Join(found.Uses.Plugins, " "); got != "finder memory-core runner" {
		t.Errorf("in use: %s", got)
	}
	if got := strings.Join(found.OwnPlugins, " "); got != "copied packaged recorded" {
		t.Errorf("installed separately: %s", got)
	}
}

func TestKeysThatAreImpliedOrWouldHaveSideEffects(t *testing.T) {
	const plain, irc = "tools: {toolSearch: false}", `blockStreamingDefault: "on"}}, channels: {irc: {nick: "n"`
	for _, c := range []struct{ settings, implied, sideEffects string }{
		{`agents: {list: [{id: "a"}]}`, "", "tools.toolSearch.mode"},
		{`agents: {list: [{id: "a"}, {id: "b"}]}, ` + plain, "", "agents.defaults.heartbeat"},
		{`agents: {entries: {a: {}, b: {}}}, ` + plain, "", "agents.defaults.heartbeat"},
		{`agents: {list: [{id: "a"}, {id: "b", heartbeat: {every: "1h"}}]}, ` + plain, "", ""},
		{`agents: {defaults: {heartbeat: {}}, list: [{id: "a"}, {id: "b"}]}, ` + plain, "", ""},
		{`agents: {defaults: {experimental: {localModelLean: true}}}`, "tools.toolSearch.enabled tools.toolSearch.mode", "tools.toolSearch"},
		{`agents: {list: [{id: "a", experimental: {localModelLean: true}}]}`, "", "tools.toolSearch"},
		{`tools: {toolSearch: {mode: "tools"}}`, "tools.toolSearch.enabled", ""},
		{`agents: {defaults: {` + irc + `}}, ` + plain, "", "channels.irc.streaming.mode"},
		{`agents: {defaults: {` + irc + `, streaming: {block: {enabled: false}}}}, ` + plain, "", ""},
	} {
		machine(t, map[string]string{".openclaw/openclaw.json": "{" + c.settings + "}"})
		uses := Find(profile.OpenClaw, "", "").Uses
		if strings.Join(uses.Implied, " ") != c.implied || strings.Join(uses.SideEffects, " ") != c.sideEffects {
			t.Errorf("%s: got %q and %q", c.settings, uses.Implied, uses.SideEffects)
		}
	}
}
