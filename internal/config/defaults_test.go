package config

import (
	"strings"
	"testing"
)

func TestWatchesAsPeopleWriteThem(t *testing.T) {
	const project = "[[project]]\nrepo = 'a/b'\n[[project.watch]]\n"
	c, err := Parse("", []byte(project+`file = '.\src\Config.TS'`+"\nvalue = ' PORT '"))
	if err != nil || c.Projects[0].Watches[0] != (Watch{File: "src/Config.TS", Value: "PORT", Key: "PORT"}) {
		t.Fatalf("%+v, %v", c, err)
	}
	for text, want := range map[string]string{
		project + "value = 'A'":                     "project[1].watch[1].file: write a path",
		project + "file = '../a.json'\nvalue = 'A'": "project[1].watch[1].file: write a path",
		project + "file = 'main.go'\nvalue = 'A'":   "main.go is not a JavaScript",
		project + "file = 'a.json'":                 "project[1].watch[1].value",
		project + "file = 'a.json'\nvalue = 'A'\n[[project.watch]]\nfile = 'b.json'\nvalue = 'A'": `watch[2].key: "A" is used twice`,
		"[defaults]\nbudget_mb = -1": "defaults.budget_mb",
	} {
		if _, err := Parse("", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}
