package config

import "testing"

func TestGitIsGivenTheTokenOnlyAtTheAPIsOwnSite(t *testing.T) {
	for settings, want := range map[string]bool{
		``:                                true,
		`web_url = "https://GitHub.com/"`: true,
		"api_url = 'https://git.example.com/api/v3'\nweb_url = 'https://git.example.com'": true,
		`api_url = "https://git.example.com/api/v3"`:                                      false,
		`web_url = "https://mirror.example.com"`:                                          false,
		`web_url = "http://github.com"`:                                                   false,
	} {
		c, err := Parse("", []byte("[github]\n"+settings))
		if err != nil {
			t.Fatal(err)
		}
		if got := c.GitHub.GitSharesToken(); got != want {
			t.Errorf("%s: got %v", settings, got)
		}
	}
}
