package config

import "observe/analysis/identity"

func (c *Config) checkIdentity() error {
	if key, err := identity.Check(c.Identity); err != nil {
		return c.wrong("identity."+key, "%v", err)
	}
	return nil
}
