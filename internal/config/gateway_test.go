package config

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestWrongRoutesNameTheKey(t *testing.T) {
	cases := map[string]string{
		"target = 42":                                        "gateway.kind",
		"kind = 'slack'":                                     "gateway.kind",
		"kind = 'openclaw'":                                  "gateway.target",
		"kind = 'telegram'\ntarget = true":                   "gateway.target",
		"kind = 'telegram'\ntarget = 4.2":                    "gateway.target",
		"kind = 'telegram'\ntarget = 'bob'":                  "gateway.target",
		"kind = 'hermes'\ntopic = 7":                         "gateway.topic",
		"kind = 'openclaw'\ntarget = 1\ntopic = 'news'":      "gateway.topic",
		"kind = 'telegram'\ntarget = 1\nchannel = 'discord'": "gateway.channel",
		"kind = 'hermes'\nurl = 'http://127.0.0.1:8644'":     "gateway.token_file",
		"kind = 'telegram'\ntarget = 1\nurl = 'http://127.0.0.1/bot123456:AAHpastedBotTokenHere'": "gateway.url",
		"kind = 'openclaw'\ntarget = 1\nurl = 'http://127.0.0.1:18789/#token=pasted'":             "gateway.url",
		"kind = 'hkclaw'\nurl = 'http://127.0.0.1:5687'":                                          "gateway.url",
		"kind = 'openclaw'\ntarget = 1\nchannel = 'discord'\n[gateway.fallback]":                  "gateway.fallback.target",
		"kind = 'openclaw'\ntarget = '123456:AAHpastedBotTokenInTheWrongPlace'":                   "gateway.target",
	}
	for keys, want := range cases {
		_, err := Parse(filepath.Join(t.TempDir(), "c.toml"), []byte("[gateway]\n"+keys))
		if wrong, ok := errors.AsType[*Error](err); !ok || wrong.Key != want || strings.Contains(wrong.Problem, "pasted") {
			t.Errorf("%s: got %v, want an error at %s", keys, err, want)
		}
	}
}

func TestSpellingsOfAChat(t *testing.T) {
	for _, keys := range []string{
		"target = -1001234567890\ntopic = 7", "target = -1_001_234_567_890\ntopic = '7'", "target = ' -1001234567890:7 '",
		"target = 'telegram:-1001234567890:topic:7'", "target = '−1001234567890'\ntopic = 7",
	} {
		c, err := Parse(filepath.Join(t.TempDir(), "c.toml"), []byte("[gateway]\nkind = 'OpenClaw'\n"+keys+"\n[gateway.fallback]"))
		if err != nil {
			t.Fatal(err)
		}
		for _, g := range []*Gateway{&c.Gateway, c.Gateway.Fallback} {
			if g.Target != "-1001234567890" || g.Topic != "7" {
				t.Errorf("%s: %s has %q and %q", keys, g.Key, g.Target, g.Topic)
			}
		}
	}
}

func TestHkclawsChannel(t *testing.T) {
	for keys, want := range map[string]string{
		"": "observe", "target = -100123": "observe", "target = 'news'": "news", "target = 'news'\nchannel = 'own'": "own",
	} {
		c, err := Parse(filepath.Join(t.TempDir(), "c.toml"), []byte("[gateway]\nkind = 'hkclaw'\n"+keys))
		if err != nil || c.Gateway.Channel != want {
			t.Errorf("%s: got %+v, %v, want the channel %s", keys, c, err, want)
		}
	}
}
