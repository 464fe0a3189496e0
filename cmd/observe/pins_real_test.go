//go:build real

package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"observe/fixtures/realgateway"
	"observe/internal/fact"
)

type pinAnswer struct {
	Snippet       string
	SnippetBefore string                         `json:"snippet_before"`
	NotInSnippet  []struct{ Key, Reason string } `json:"not_in_snippet"`
	Findings      []struct {
		Kind, Key, Effect, Text string
		AffectsMe               bool `json:"affects_me"`
	}
}

func (u *user) pins(settings, from, to string) (answer pinAnswer) {
	u.ask(&answer, "upgrade", "--settings", settings, "--from", from, "--to", to)
	return answer
}

func decoded(t *testing.T, text string) (settings fact.Settings) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &settings); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return settings
}

func settingsOf(g *realgateway.Gateway) string {
	return filepath.Join(g.Home, ".openclaw", "openclaw.json")
}

// mergeInto adds a snippet to a gateway's settings, by the command that the manual gives, which refuses a file that is not valid.
func mergeInto(t *testing.T, g *realgateway.Gateway, snippet string) {
	t.Helper()
	patch := g.Command("config", "patch", "--stdin")
	patch.Stdin = strings.NewReader(snippet)
	if said, err := patch.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, said, snippet)
	}
}

// modelOf asks a gateway for its main model.
func modelOf(t *testing.T, g *realgateway.Gateway) string {
	t.Helper()
	said, err := g.Command("models", "status", "--plain").Output()
	if err != nil || !strings.Contains(string(said), "/") {
		t.Fatalf("%v\n%s", err, said)
	}
	return strings.TrimSpace(string(said))
}

// TestPins uses one store for all its cases, as reading a release takes seconds.
func TestPins(t *testing.T) {
	u := newPluginUser(t, "{}")

	t.Run("the real releases take them", func(t *testing.T) {
		older, newer := realgateway.Older(t), realgateway.New(t)
		answer := u.pins(settingsOf(older), "2026.7.1", "2026.9.6")
		before, whole := decoded(t, answer.SnippetBefore), decoded(t, answer.Snippet)
		const workshop, dreaming = "skills.workshop.autonomous.", "plugins.entries.memory-core.config.dreaming.enabled"
		if before.Value(workshop+"enabled") != false || before.Value(dreaming) != false ||
			whole.Value(workshop+"mode") != "off" || whole.Value("session.maintenance.maxDiskBytes") != false {
			t.Errorf("got %+v", answer)
		}
		screen := u.do("upgrade", "--settings", settingsOf(older), "--from", "2026.7.1", "--to", "2026.9.6")
		if strings.Count(screen, "\n") > 52 {
			t.Errorf("more than a screen:\n%s", screen)
		}
		mergeInto(t, older, answer.SnippetBefore)
		older.Start()
		older.Kill()

		// With the first snippet in place, nothing is left to do before the upgrade, and none of it is lost.
		pinned := u.pins(settingsOf(older), "2026.7.1", "2026.9.6")
		for _, f := range pinned.Findings {
			if _, isPin := before.Lookup(f.Key); isPin && f.AffectsMe && f.Effect != "automatic" {
				t.Errorf("after pinning: %s", f.Text)
			}
		}
		if pinned.SnippetBefore != "" {
			t.Errorf("still to pin: %s", pinned.SnippetBefore)
		}

		mergeInto(t, newer, answer.Snippet)
		if said, err := newer.Command("config", "validate", "--json").CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, said)
		}
	})

	t.Run("they leave the user with the same model", func(t *testing.T) {
		const own = `{"models": {"providers": {"cellar": {"baseUrl": "http://127.0.0.1:1/v1", "api": "openai-completions", "models": [{"id": "small", "name": "Small"}]}}}}`
		for _, settings := range []string{`{"logging": {"level": "warn"}}`, own} {
			older, newer := realgateway.Older(t), realgateway.New(t)
			mergeInto(t, older, settings)
			mergeInto(t, newer, settings)
			mergeInto(t, newer, u.pins(settingsOf(older), "2026.7.1", "2026.9.6").Snippet)
			if before, after := modelOf(t, older), modelOf(t, newer); before != after {
				t.Errorf("with %s, the model goes from %s to %s", settings, before, after)
			}
		}
		// This release runs its default model whatever the user defines.
		if snippet := u.pins(u.write("case.json", own), "2026.3.2", "2026.7.1").Snippet; decoded(t, snippet).Text("agents.defaults.model.primary") == "" {
			t.Errorf("the model is not pinned in %s", snippet)
		}
	})

	t.Run("those that would go wrong are left out", func(t *testing.T) {
		const foreign = `{"plugins": {"slots": {"memory": "own-memory"}, "entries": {"own-memory": {"enabled": true}}}}`
		for _, c := range []struct{ settings, from, to, key, reason string }{
			{"{}", "2026.3.13", "2026.4.2", "tools.exec.host", "unlike_unset"},
			{"{}", "2026.3.13", "2026.4.2", "tools.exec.security", "conditional"},
			{"{}", "2026.4.23", "2026.9.6", "memory.search.provider", "ignored"},
			{"{}", "2026.4.23", "2026.7.1", "agents.defaults.memorySearch.provider", "ignored"},
			{"{}", "2026.4.2", "2026.4.23", "browser.ssrfPolicy.dangerouslyAllowPrivateNetwork", "weakens"},
			{"{}", "2026.4.23", "2026.9.6", "exec-approvals.json:defaults.askFallback", "weakens"},
			{`{"session": {"maintenance": {"pruneAfter": "180d"}}}`, "2026.7.1", "2026.9.6", "session.maintenance.resetArchiveRetention", "own_setting"},
			{`{"agents": {"list": [{"id": "a"}, {"id": "b"}]}}`, "2026.7.1", "2026.9.6", "agents.defaults.heartbeat.target", "side_effect"},
			{"{}", "2026.7.1", "2026.9.6", "cron.failureAlert.enabled", "side_effect"},
			{foreign, "2026.7.1", "2026.9.6", "plugins.entries.own-memory.config.dreaming.enabled", "foreign_plugin"},
		} {
			answer := u.pins(u.write("case.json", c.settings), c.from, c.to)
			if !slices.Contains(answer.NotInSnippet, struct{ Key, Reason string }{c.key, c.reason}) || decoded(t, answer.Snippet).Value(c.key) != nil {
				t.Errorf("%s is not left out as %s: %v\n%s", c.key, c.reason, answer.NotInSnippet, answer.Snippet)
			}
		}
	})

	t.Run("a newer Node is named", func(t *testing.T) {
		mustContain(t, u.do("upgrade", "--from", "2026.9.2", "--to", "2026.9.3"), "needs Node 24.16")
	})
}
