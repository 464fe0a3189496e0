// Package web is the one way in which collectors speak HTTP. It bounds every
// wait, retry and body, obeys rate limits, and keeps a token to its own host.
package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// DefaultTimeout is a little over the 10 seconds after which GitHub itself gives up.
	DefaultTimeout = 15 * time.Second
	// MaxBodyMB bounds an answer. A page of 100 releases with the longest notes is about 20 MB.
	MaxBodyMB = 64

	// A host that is down costs a run a few retries and a few timeouts, not some for each request.
	retriesPerRequest = 2
	retriesPerClient  = 4
	maxSilences       = 3

	firstPause = 200 * time.Millisecond
	// maxPause is the longest Retry-After that is waited for within a run.
	maxPause = 5 * time.Second
)

// Host describes one of GitHub's hosts, for one run.
type Host struct {
	// URL is its address, with no closing slash.
	URL string
	// Token is sent to this host alone, wherever a redirect leads.
	Token string
	// Now is the run's clock, which limits are measured against.
	Now time.Time
	// Timeout is how long the host may stay silent; zero for DefaultTimeout.
	Timeout time.Duration
	// Limit is what an earlier run was told.
	Limit Limit
}

// Client sends one request at a time, as GitHub asks. It is safe for concurrent use.
type Client struct {
	host     Host
	name     string
	retrying http.RoundTripper
	network  *http.Transport

	mu       sync.Mutex // held for the length of a request
	standing Standing
	retries  int
	silences int // attempts in a row that timed out
}

// Standing is what a host has said about our use of it.
type Standing struct {
	Limit Limit
	// Hourly and Remaining count requests. Hourly is zero until the host has said.
	Hourly, Remaining int
	// TokenRefused is set once the token got a 401. Later requests go without it.
	TokenRefused bool
}

// New returns a client whose failures call the host by name, such as "the API".
func New(name string, host Host) *Client {
	host.Timeout = cmp.Or(host.Timeout, DefaultTimeout)
	c := &Client{host: host, name: name, network: http.DefaultTransport.(*http.Transport).Clone()}
	if host.Limit.holdsAt(host.Now) {
		c.standing.Limit = host.Limit
	}
	c.retrying = &retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport:     roundTripper(c.attempt),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     retriesPerRequest,
		CheckRetry:   c.shouldRetry,
		Backoff:      c.pause,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}}
	return c
}

// URL is the host's address.
func (c *Client) URL() string { return c.host.URL }

// Standing returns what the host has said so far.
func (c *Client) Standing() Standing {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.standing
}

// Close ends the idle connections.
func (c *Client) Close() { c.network.CloseIdleConnections() }

// Document is a whole answer.
type Document struct {
	Body        []byte
	ContentType string
}

// Get returns what is at a path that is already escaped. Its error is a *Failure.
func (c *Client) Get(ctx context.Context, path string) (Document, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.host.URL+path, nil)
	if err != nil {
		return Document{}, c.Explain(err)
	}
	response, err := (&http.Client{Transport: c}).Do(request)
	if err != nil {
		return Document{}, c.Explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Document{}, c.refusal(response.StatusCode)
	}
	body, err := io.ReadAll(response.Body)
	return Document{body, response.Header.Get("Content-Type")}, err
}

// RoundTrip implements http.RoundTripper. A status of 400 or more comes back as a *Failure.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.standing.Limit.holdsAt(c.host.Now):
		return nil, c.limited(0)
	case c.silences >= maxSilences:
		return nil, c.Explain(errSilent)
	}
	response, err := c.retrying.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	if wait, isLimit := c.askedToWait(response); isLimit {
		c.standing.Limit = Limit{c.host.Now, c.host.Now.Add(wait)}
		return nil, c.limited(response.StatusCode)
	}
	return nil, c.refusal(response.StatusCode)
}

func (c *Client) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	var again bool
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, errSilent):
		again = c.silences == 1
	case err != nil:
		again = !errors.Is(err, errTooLarge)
	case response.StatusCode == http.StatusUnauthorized && c.sendsTokenTo(response.Request.URL):
		// Public facts need no token, so one that has expired does not stop them.
		c.standing.TokenRefused = true
		return true, nil
	default:
		wait, isLimit := c.askedToWait(response)
		again = (isLimit || response.StatusCode >= 500 || response.StatusCode == http.StatusAccepted) && wait <= maxPause
	}
	if !again || c.retries == retriesPerClient {
		return false, nil
	}
	c.retries++
	return true, nil
}

func (c *Client) pause(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
	wait := firstPause << attempt
	if response != nil {
		asked, _ := c.askedToWait(response)
		wait = max(wait, asked)
	}
	return wait
}

func (c *Client) sendsTokenTo(target *url.URL) bool {
	own, err := url.Parse(c.host.URL)
	return err == nil && c.host.Token != "" && !c.standing.TokenRefused && target.Scheme == own.Scheme && target.Host == own.Host
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
