package fact_test

import (
	"slices"
	"strings"
	"testing"

	"observe/internal/fact"
)

var ann = fact.Ident{Name: "Ann Lee", Email: "ann@example.com"}

var messages = map[string][]fact.Ident{
	"Fix\n\nCo-authored-by: Ann Lee <ann@example.com>":                                        {ann},
	"Fix\r\n\r\nCO-AUTHORED-BY:Ann Lee< ann@example.com >\r\n\r\nMore text\r\n":               {ann},
	"* One\n  Co-authored-by: Ann Lee <ann@example.com>\n* co-authored-by: <b@example.com>\n": {ann, {Email: "b@example.com"}},
	strings.Repeat("Co-authored-by: Ann Lee <ann@example.com>\n", 2):                          {ann},
	"Explain the Co-authored-by: Name <address> line":                                         nil,
	"Co-authored-by: Ann Lee\nCo-authored-by: <>\nCo-authored-by: Ann <ann":                   nil,
}

func TestCoauthors(t *testing.T) {
	for message, want := range messages {
		if got := fact.Coauthors(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %v", message, got)
		}
	}
}

func FuzzCoauthors(f *testing.F) {
	for message := range messages {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		found := fact.Coauthors(message)
		if twice := fact.Coauthors(message + "\n" + message); !slices.Equal(found, twice) {
			t.Errorf("got %v, and %v from the message said twice", found, twice)
		}
	})
}
