package fact

import (
	"slices"
	"strings"
	"time"
)

// History is the commits of a project's default branch.
type History struct {
	Coverage
	// Signatures holds each distinct name and address once, for the whole
	// history, even when Commits holds only its recent part.
	Signatures []Signature
	// Commits is ordered by committer date, oldest first.
	Commits []Commit
	// CoauthorLists holds the co-authors of all commits, each list after its length.
	CoauthorLists []int32
}

// Add appends a commit. Its author and co-authors index Signatures.
func (h *History) Add(at int64, author int32, coauthors ...int32) {
	commit := Commit{At: at, Author: author}
	if len(coauthors) > 0 {
		commit.CoauthorsAt = int32(len(h.CoauthorLists)) + 1
		h.CoauthorLists = append(append(h.CoauthorLists, int32(len(coauthors))), coauthors...)
	}
	h.Commits = append(h.Commits, commit)
}

// Coauthors returns the co-authors of one of the history's commits. They index Signatures.
func (h *History) Coauthors(commit Commit) []int32 {
	if commit.CoauthorsAt == 0 {
		return nil
	}
	return h.CoauthorLists[commit.CoauthorsAt:][:h.CoauthorLists[commit.CoauthorsAt-1]]
}

// Coverage says which commits have been collected.
type Coverage struct {
	// Tip is the hash that collection continues from.
	Tip string `json:"tip,omitempty"`
	// From is the date since which every commit is held; zero for the whole history.
	From time.Time `json:"from,omitzero"`
	// Until is when Tip was last known to be the head; zero if nothing is held.
	Until time.Time `json:"until,omitzero"`
	// Older and Newer are unfinished readings through the API: of the commits
	// before From, and of those after Tip.
	Older Walk `json:"older,omitzero"`
	Newer Walk `json:"newer,omitzero"`
	// Mailmap is the text of the project's .mailmap.
	Mailmap string `json:"mailmap,omitempty"`
	// Logins maps a lower-case address to a GitHub login, from the project's own author map.
	Logins map[string]string `json:"logins,omitempty"`
}

// Walk is a place in a paged list of commits. The pages never shift, as they end at a fixed commit.
type Walk struct {
	Head string `json:"head"`
	// HeadAt is when Head was seen to be the head.
	HeadAt time.Time `json:"head_at"`
	// Page is the next one to read.
	Page int `json:"page"`
}

// Covers reports whether every commit between the two times is held.
func (c Coverage) Covers(from, until time.Time) bool {
	return !c.Until.IsZero() && !c.From.After(from) && !c.Until.Before(until)
}

// Signature is a name and an address exactly as a commit spells them.
type Signature struct {
	Name  string
	Email string
	// FirstAuthored and FirstCoauthored are the earliest committer dates in
	// each role, in Unix seconds; zero if it never had that role.
	FirstAuthored   int64
	FirstCoauthored int64
}

// Commit is a commit as analysis reads it. Millions are held at once, so it is small and has no pointer.
type Commit struct {
	At     int64 // committer date, Unix seconds
	Author int32 // indexes History.Signatures
	// CoauthorsAt is where its list starts in History.CoauthorLists; zero for none.
	CoauthorsAt int32
}

// LoggedCommit is a commit as a collector hands it over.
type LoggedCommit struct {
	Hash      string
	At        int64 // committer date, Unix seconds
	Author    Ident
	Coauthors []Ident
}

// Ident is the name and address on an author or co-author line.
type Ident struct {
	Name  string
	Email string
}

// Coauthors returns each distinct name and address on a message's co-author lines.
// They count anywhere in it: git's own rule for trailers misses up to a fifth.
func Coauthors(message string) []Ident {
	const label = "co-authored-by:"
	var found []Ident
	for line := range strings.Lines(message) {
		line = strings.TrimLeft(line, " \t*-")
		if len(line) < len(label) || !strings.EqualFold(line[:len(label)], label) {
			continue
		}
		name, rest, _ := strings.Cut(line[len(label):], "<")
		email, _, closed := strings.Cut(rest, ">")
		// Cloned, so that an Ident does not keep the whole message in memory.
		ident := Ident{strings.Clone(strings.TrimSpace(name)), strings.Clone(strings.TrimSpace(email))}
		if closed && ident != (Ident{}) && !slices.Contains(found, ident) {
			found = append(found, ident)
		}
	}
	return found
}

// IsHash reports whether text is the whole hash of a git object.
func IsHash(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
