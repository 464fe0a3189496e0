package main

import (
	"testing"
	"time"

	"observe/fixtures/github"
	"observe/internal/fact"
)

// quietProject serves an invented project with one old release, and returns the tables that watch it.
func quietProject(t *testing.T) (*github.Server, github.Repo, string) {
	t.Helper()
	began := time.Now().AddDate(0, -2, 0)
	repo := github.Repo{
		ID: 1, Name: "invented/tool",
		Commits:  []github.Commit{{At: began, Author: fact.Ident{Name: "invented", Email: "invented@example.invalid"}}},
		Releases: []github.Release{{Tag: "v1.0.0", At: began.Add(time.Hour)}},
	}
	hub, err := github.Start(time.Now(), repo)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hub.Close)
	return hub, repo, hub.Config() + "\n[[project]]\nrepo = 'invented/tool'\n"
}
