// Package verdict decides what a project's newest stable release means for the user.
package verdict

import (
	"time"

	"observe/analysis/flip"
	"observe/analysis/release"
)

// Verdict is the call on an upgrade.
type Verdict string

// The verdicts. The first that applies is given.
const (
	Current   Verdict = "current"   // nothing is newer
	Unknown   Verdict = "unknown"   // the releases, or the defaults on either side, could not be read
	Review    Verdict = "review"    // an important default that the user has not set changes, or a state schema does
	Wait      Verdict = "wait"      // it is younger than the settling time
	Candidate Verdict = "candidate" // none of these; never "safe", as bugs are not judged
)

// Baseline says where the version that a call starts from came from.
type Baseline string

// The kinds of baseline.
const (
	Running  Baseline = "running"  // the user runs it
	Named    Baseline = "named"    // the user asked about it
	Previous Baseline = "previous" // the previous entry judged it
	Assumed  Baseline = "assumed"  // the newest stable that is 30 days old
)

// Call is a verdict with its grounds.
type Call struct {
	Verdict Verdict
	// From and To have an empty Tag when they are not known.
	From, To release.Release
	Baseline Baseline
	// Cause says why the verdict is Unknown.
	Cause string
	// Tracked is false for a project that is judged without its defaults.
	Tracked bool
	// Difference has SetByUser and Pin filled in.
	Difference flip.Difference
	// Snippet, merged into the settings file, keeps the old value of every change in Unpinned that can be pinned.
	Snippet string
	// SettlesAt is when To is, or was, as old as the settling time.
	SettlesAt time.Time
	// Settled is the call on the newest release that has settled with no correction
	// after it, when that lies between From and a To that has not settled.
	Settled *Call
}

// Unpinned returns the changes of rank 1 and 2 that reach the user, as they have not set the key.
func (c Call) Unpinned() []flip.Change {
	var unpinned []flip.Change
	for _, change := range c.Difference.Changes {
		if change.Important() && !change.SetByUser {
			unpinned = append(unpinned, change)
		}
	}
	return unpinned
}
