// Package raw reads single files of a repository, at no cost in API requests.
package raw

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"observe/collectors/web"
)

// ErrNotFound means that the host has no such file, or no such ref.
var ErrNotFound = errors.New("no such file")

// Files is GitHub's host of raw files.
type Files struct{ *web.Client }

// New returns the files at a host, which is never sent a token.
func New(host web.Host) Files {
	host.Token = ""
	return Files{web.New("the file host", host)}
}

// Read returns a file of owner/name at a tag, a branch or a commit. The text of its error is fit for the note.
func (f Files) Read(ctx context.Context, repo, ref, path string) ([]byte, error) {
	address := url.URL{Path: "/" + repo + "/" + ref + "/" + path}
	file, err := f.Get(ctx, address.EscapedPath())
	switch {
	case web.Status(err) == http.StatusNotFound:
		return nil, ErrNotFound
	case strings.HasPrefix(file.ContentType, "text/html"):
		// GitHub sends even an HTML file as plain text, so this is a proxy's page.
		return nil, errors.New("the file host sent a web page in place of the file")
	}
	return file.Body, err
}
