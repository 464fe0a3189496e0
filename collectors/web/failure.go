package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
)

var (
	errSilent   = errors.New("no answer in time")
	errTooLarge = errors.New("the answer is too large")
)

// Failure is a request that got no usable answer. Its text is fit for the note:
// it holds no address, and nothing that the host wrote.
type Failure struct {
	// Status is the HTTP status; zero if there was none.
	Status int
	text   string
	cause  error
}

func (f *Failure) Error() string { return f.text }
func (f *Failure) Unwrap() error { return f.cause }

// Status returns the HTTP status that caused an error; zero if none did.
func Status(err error) int {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Status
	}
	return 0
}

// Explain turns the error of a request into a *Failure.
func (c *Client) Explain(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	what := "could not be reached"
	switch {
	case errors.Is(err, errSilent):
		what = "did not answer in time"
	case errors.Is(err, errTooLarge):
		what = fmt.Sprintf("sent more than %d MB", MaxBodyMB)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		what = "had not answered when the run ended"
	case untrusted:
		what = "has a certificate that is not trusted"
	}
	return &Failure{text: c.name + " " + what, cause: err}
}

func (c *Client) refusal(status int) error {
	text := fmt.Sprintf("%s answered %d", c.name, status)
	if words := http.StatusText(status); words != "" {
		text += " " + words
	}
	return &Failure{Status: status, text: text}
}

func (c *Client) limited(status int) error {
	if status == http.StatusServiceUnavailable {
		return c.refusal(status)
	}
	return &Failure{Status: status, text: c.name + " is rate-limited"}
}
