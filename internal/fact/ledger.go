package fact

import (
	"encoding/json"
	"time"
)

// Entry is a judgement in the ledger. It is stored before it is written to the
// note, so that a killed run neither loses it nor writes it twice.
type Entry struct {
	// ID is the entry's CUSTOM_ID in the note.
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Headline is the call, as plain text.
	Headline string `json:"headline"`
	// HistoryLine and Org are the two insertions, with "\n" line ends.
	HistoryLine string `json:"history_line,omitempty"`
	Org         string `json:"org,omitempty"`
	// Judgement is the structured form that the texts were rendered from.
	Judgement json.RawMessage `json:"judgement,omitempty"`
	// Pending is set until the entry has reached the note.
	Pending bool `json:"pending,omitempty"`
}

// Run is the record of one `observe run`.
type Run struct {
	At      time.Time `json:"at"`
	Seconds float64   `json:"seconds"`
	// Stale names each source that failed, as "project: source".
	Stale []string `json:"stale,omitempty"`
	// Entry is the ID of the entry that the run made, if it had news.
	Entry   string `json:"entry,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// Incident is an outage of a gateway, as a watchdog saw it.
type Incident struct {
	Gateway string `json:"gateway"`
	// Version is the version that was running; empty when it is not known.
	Version string    `json:"version,omitempty"`
	DownAt  time.Time `json:"down_at"`
	// UpAt is zero while the gateway is still down.
	UpAt     time.Time `json:"up_at,omitzero"`
	Hung     bool      `json:"hung,omitempty"`
	Restarts int       `json:"restarts"`
}
