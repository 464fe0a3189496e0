package config

import "cmp"

// Gateway is the [gateway] table: the route that digests take.
type Gateway struct {
	Kind      string `toml:"kind"`
	URL       string `toml:"url"`
	TokenFile string `toml:"token_file"`
	Target    string `toml:"target"`
}

func (c *Config) completeGateway() error {
	g := &c.Gateway
	return cmp.Or(
		choose(c, "gateway.kind", &g.Kind, "stdout", "openclaw", "hermes", "hkclaw", "telegram"),
		c.address("gateway.url", &g.URL),
		c.resolve("gateway.token_file", &g.TokenFile),
	)
}
