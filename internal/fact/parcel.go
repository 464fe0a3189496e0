package fact

import "time"

// Parcel is a digest in the outbox, with what became of it.
type Parcel struct {
	// ID is that of the entry that the digest tells of.
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Digest has no picture here: that is stored apart.
	Digest Digest      `json:"digest"`
	State  ParcelState `json:"state"`
	// Attempts counts every try, and Doubts those that may have arrived.
	Attempts int       `json:"attempts"`
	Doubts   int       `json:"doubts"`
	TriedAt  time.Time `json:"tried_at,omitzero"`
	// RetryAt is the earliest time for the next try; zero for at once.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Cause is the last failure, which for a sent parcel is that of its picture
	// or of the first route. It is one line and holds no secret.
	Cause string `json:"cause,omitempty"`
}

// ParcelState says where a parcel stands.
type ParcelState string

// The states of a parcel.
const (
	ParcelWaiting ParcelState = "waiting" // certainly not sent so far
	ParcelUnknown ParcelState = "unknown" // it may have arrived, and will be repeated
	ParcelFailed  ParcelState = "failed"  // tried again only if the user asks
	ParcelSent    ParcelState = "sent"
)

// DueAt reports whether a run at that time would try to send the parcel.
func (p Parcel) DueAt(now time.Time) bool {
	return (p.State == ParcelWaiting || p.State == ParcelUnknown) && !p.RetryAt.After(now)
}
