package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// timeoutsPerAnswer bounds a whole answer, so that a trickle cannot hold a run.
const timeoutsPerAnswer = 8

// attempt makes one request and reads all of the answer, so that a body that
// stalls or breaks off is retried like any other failure.
func (c *Client) attempt(request *http.Request) (*http.Response, error) {
	ctx, giveUp := context.WithCancelCause(request.Context())
	defer giveUp(nil)
	ctx, release := context.WithTimeoutCause(ctx, timeoutsPerAnswer*c.host.Timeout, errSilent)
	defer release()
	silence := time.AfterFunc(c.host.Timeout, func() { giveUp(errSilent) })
	defer silence.Stop()

	request = request.Clone(ctx)
	request.Header.Set("User-Agent", "observe")
	if c.sendsTokenTo(request.URL) {
		request.Header.Set("Authorization", "Bearer "+c.host.Token)
	}
	response, err := c.network.RoundTrip(request)
	if err == nil {
		c.noteAllowance(response)
		err = hold(response, func() { silence.Reset(c.host.Timeout) })
	}
	switch {
	case err == nil:
		c.silences = 0
		return response, nil
	case errors.Is(context.Cause(ctx), errSilent):
		c.silences++
		return nil, errSilent
	}
	return nil, err
}

// heldBody is a body that has been read whole.
type heldBody struct {
	io.ReadCloser
	content []byte
}

// hold reads a response's body into memory, and calls heard whenever some of it arrives.
func hold(response *http.Response, heard func()) error {
	const limit = MaxBodyMB << 20
	arriving := response.Body
	defer arriving.Close()
	if response.ContentLength > limit {
		return errTooLarge
	}
	heard()
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(arriving, limit+1), listener(heard)))
	if len(content) > limit {
		return errTooLarge
	}
	response.Body = heldBody{io.NopCloser(bytes.NewReader(content)), content}
	return err
}

type listener func()

func (heard listener) Write(p []byte) (int, error) {
	heard()
	return len(p), nil
}
