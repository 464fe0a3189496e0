package config

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// The kinds of route.
const (
	KindStdout   = "stdout"
	KindOpenClaw = "openclaw"
	KindHermes   = "hermes"
	KindHkclaw   = "hkclaw"
	KindTelegram = "telegram"
)

// Gateway is a route to the user's chat, such as the [gateway] table.
type Gateway struct {
	// Key is where the table stands in the config, for messages.
	Key string `toml:"-"`
	// Behind is the kind of the route that this one is the fallback of.
	Behind string `toml:"-"`

	Kind      string `toml:"kind"`
	URL       string `toml:"url"`
	TokenFile string `toml:"token_file"`
	Target    ID     `toml:"target"`
	Topic     ID     `toml:"topic"`
	// Channel is the gateway's own name for the way out, such as "discord".
	Channel string `toml:"channel"`
	Account string `toml:"account"`
	Agent   string `toml:"agent"`
	// Program is the gateway's command: a name on PATH, or a path.
	Program string `toml:"program"`
	// Root is hkclaw-lite's project folder.
	Root    string `toml:"root"`
	Picture *bool  `toml:"picture"`
	// Fallback is tried when this route certainly did not send.
	Fallback *Gateway `toml:"fallback"`
}

// ID names a chat or a topic. It may be written as a number or in quotes.
type ID string

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	*id = ID(text)
	return nil
}

func (c *Config) completeGateway() error { return c.completeRoute("gateway", &c.Gateway) }

// completeRoute checks the route in the table at key, and fills in its defaults.
func (c *Config) completeRoute(key string, g *Gateway) error {
	g.Key = key
	if strings.TrimSpace(g.Kind) == "" && (g.Target != "" || g.URL != "") {
		return c.wrong(key+".kind", `is missing; write "openclaw", "hermes", "hkclaw" or "telegram"`)
	}
	err := cmp.Or(
		choose(c, key+".kind", &g.Kind, KindStdout, KindOpenClaw, KindHermes, KindHkclaw, KindTelegram),
		c.address(key+".url", &g.URL),
		c.resolve(key+".token_file", &g.TokenFile),
	)
	if err != nil {
		return err
	}
	if strings.ContainsAny(g.Program, `/\`) {
		if err := c.resolve(key+".program", &g.Program); err != nil {
			return err
		}
	}
	g.Picture = cmp.Or(g.Picture, new(true))
	g.fillByKind()
	return cmp.Or(c.resolve(key+".root", &g.Root), c.checkRoute(g), c.completeFallback(g))
}

func (g *Gateway) fillByKind() {
	g.Channel, g.Target, g.Topic = strings.TrimSpace(g.Channel), ID(strings.TrimSpace(string(g.Target))), ID(strings.TrimSpace(string(g.Topic)))
	if g.Kind == KindHkclaw {
		g.Program = cmp.Or(g.Program, "hkclaw-lite")
		if !g.namesTelegramChat() { // its channel decides the chat, so any other target can only mean the channel
			g.Channel = cmp.Or(g.Channel, string(g.Target))
		}
		g.Channel = cmp.Or(g.Channel, "observe")
		g.Root = cmp.Or(g.Root, "~")
		return
	}
	g.Program = cmp.Or(g.Program, g.Kind)
	g.Channel = strings.ToLower(cmp.Or(g.Channel, KindTelegram))
	if g.Channel == KindTelegram && g.Target != "" {
		g.readTelegramTarget()
	}
}

func (g *Gateway) readTelegramTarget() {
	// OpenClaw writes a chat as telegram:CHAT:topic:N, and Hermes as telegram:CHAT:N.
	match := regexp.MustCompile(`^(?:(?:telegram|tg):)?([-−–]?\d[\d_]*|@\w+)(?::(?:topic:)?(\d+))?$`).FindStringSubmatch(string(g.Target))
	if match == nil {
		return
	}
	g.Target, g.Topic = ID(match[1]), cmp.Or(g.Topic, ID(match[2]))
	if match[1][0] != '@' {
		// TOML lets a number have underscores, and a chat app may have turned its minus into a dash.
		g.Target = ID(strings.NewReplacer("_", "", "−", "-", "–", "-").Replace(match[1]))
	}
}

// namesTelegramChat reports whether the target is one that the Bot API takes: a number, or @name.
func (g *Gateway) namesTelegramChat() bool {
	_, err := strconv.ParseInt(string(g.Target), 10, 64)
	return err == nil || strings.HasPrefix(string(g.Target), "@")
}

func holdsBotToken(text string) bool {
	return strings.Contains(text, ":") && regexp.MustCompile(`(?:^|/bot)\d{5,}:[\w-]{16,}`).MatchString(text)
}

func (c *Config) checkRoute(g *Gateway) error {
	_, notNumber := strconv.ParseUint(string(g.Topic), 10, 32)
	webhook := g.Kind == KindHermes && g.URL != ""
	switch {
	case g.Target == "" && (g.Kind == KindOpenClaw || g.Kind == KindTelegram):
		return c.wrong(g.Key+".target", `is missing; write the chat's id, like "-1001234567890"`)
	case holdsBotToken(g.URL) || strings.ContainsAny(g.URL, "?#"):
		return c.wrong(g.Key+".url", "may hold a secret, which would be shown; give the address alone, and the secret in token_file")
	case holdsBotToken(string(g.Target)):
		return c.wrong(g.Key+".target", "looks like a bot's token, which belongs in token_file; write the chat's id here")
	case g.Kind == KindTelegram && !g.namesTelegramChat():
		return c.wrong(g.Key+".target", `is not a Telegram chat; write its id, like "-1001234567890", or a public one's "@name"`)
	case g.Topic != "" && g.Channel == KindTelegram && notNumber != nil:
		return c.wrong(g.Key+".topic", "%q is not a topic; write its number", g.Topic)
	case g.Topic != "" && g.Target == "":
		return c.wrong(g.Key+".topic", "needs target, the chat that the topic is in")
	case g.Kind == KindTelegram && g.Channel != KindTelegram:
		return c.wrong(g.Key+".channel", "the Bot API reaches only Telegram; remove channel, or send through a gateway")
	case webhook && g.TokenFile == "":
		return c.wrong(g.Key+".token_file", "is missing; give the file that holds the webhook's secret, or remove url to use `hermes send`")
	case g.Kind == KindHkclaw && g.URL != "":
		return c.wrong(g.Key+".url", "hkclaw-lite is reached through its command; remove url, and give its project folder as root")
	}
	return nil
}

// completeFallback makes the fallback the Bot API and the same chat, unless it says otherwise.
func (c *Config) completeFallback(g *Gateway) error {
	f := g.Fallback
	if f == nil {
		return nil
	}
	f.Kind, f.Behind = cmp.Or(f.Kind, KindTelegram), g.Kind
	f.Picture = cmp.Or(f.Picture, g.Picture)
	if f.Target == "" && g.Channel == KindTelegram {
		f.Target, f.Topic, f.Account = g.Target, cmp.Or(f.Topic, g.Topic), cmp.Or(f.Account, g.Account)
	}
	return c.completeRoute(g.Key+".fallback", f)
}
