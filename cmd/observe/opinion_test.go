//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOpinionJoinsTheEntryAndNotTheDigest(t *testing.T) {
	u, _ := hermesUser(t)
	if err := os.Chmod(u.write("agents/owner", "#!/bin/sh\ncat > ~/prompt\necho '* Mind the timeout'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	u.write("config.toml", u.read("config.toml")+"[note]\npath = 'note.org'\n[opinion]\nowner = ['agents/owner']\n")
	digest := u.do("run", "--now", sampleNow)

	mustContain(t, u.read("note.org"), "Mind the timeout")
	if strings.Contains(digest, "Mind") || strings.Contains(u.read("note.org"), "\n* Mind") {
		t.Errorf("the commentary reached the digest, or became a heading:\n%s\n%s", digest, u.read("note.org"))
	}
	for _, private := range []string{u.home, "Invented notes", "@example"} {
		if strings.Contains(u.read("prompt"), private) {
			t.Errorf("the prompt has %q:\n%s", private, u.read("prompt"))
		}
	}
	if kept, _ := filepath.Glob(filepath.Join(u.home, "data", "opinions", "*.json")); len(kept) != 1 {
		t.Errorf("the messages are kept in %q", kept)
	}
}
