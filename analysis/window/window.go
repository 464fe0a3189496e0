// Package window decides over which stretch of time a figure is measured, and
// whether enough has been collected for it to be known.
package window

import "time"

// Day is the unit of a window. It is always 24 hours, so that no figure depends on a time zone.
const Day = 24 * time.Hour

// Window is a stretch of time. Both ends belong to it, as with git's --since and --until.
type Window struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Last returns the window of so many days that ends at until.
func Last(until time.Time, days int) Window {
	return Window{until.Add(-time.Duration(days) * Day), until}
}

// Previous returns the window of the same length that ends a second before this one starts.
func (w Window) Previous() Window {
	return Window{w.From.Add(-w.Until.Sub(w.From).Round(Day)), w.From.Add(-time.Second)}
}

// Contains reports whether t is in the window.
func (w Window) Contains(t time.Time) bool { return !t.Before(w.From) && !t.After(w.Until) }

// Covers reports whether all of another window is in this one.
func (w Window) Covers(other Window) bool { return w.Contains(other.From) && w.Contains(other.Until) }

// Held is the stretch of time that has been collected in full. Its From is zero
// if it reaches back to the start, and its Until is zero if nothing is held.
type Held struct {
	Window
	// Failing says that the source has failed since Until, and has not merely gone unasked.
	Failing bool
}

// Gap says why a figure is unknown.
type Gap string

// The gaps.
const (
	NotCollected Gap = "not_collected" // the source has never answered
	OutOfDate    Gap = "out_of_date"   // it last answered too long ago
	Incomplete   Gap = "incomplete"    // collection does not reach back to the window's start
)

// Reading is a set of figures over a window, beside those of the window before.
type Reading[T any] struct {
	// Window ends when the source last answered, if that is before the time asked
	// about: the hours since then are unknown, and must not read as quiet ones.
	Window Window `json:"window"`
	// Current is nil when Gap is set, and Previous also when its own window is not covered.
	Current  *T  `json:"current"`
	Previous *T  `json:"previous"`
	Gap      Gap `json:"gap,omitempty"`
	// LastKnown holds the figures of Window when it ends too long ago to stand for the present.
	LastKnown *T `json:"last_known,omitempty"`
	// Partial holds the figures of what has been collected of Window. Its counts are lower bounds.
	Partial *T `json:"partial,omitempty"`
}

// Place returns the window that stands for the last days before now, and what keeps
// it from doing so, if anything.
func Place(now time.Time, days int, held Held) (Window, Gap) {
	w := Last(now, days)
	if held.Until.IsZero() {
		return w, NotCollected
	}
	if held.Until.Before(now) {
		w = Last(held.Until.In(now.Location()), days)
	}
	switch {
	case !held.Covers(w):
		return w, Incomplete
	case now.Sub(held.Until) > held.patience(days):
		return w, OutOfDate
	}
	return w, ""
}

// Read measures the window that Place gives, and the one before.
func Read[T any](now time.Time, days int, held Held, measure func(Window) T) Reading[T] {
	var r Reading[T]
	switch r.Window, r.Gap = Place(now, days, held); r.Gap {
	case NotCollected:
	case Incomplete:
		if !held.From.After(r.Window.Until) {
			r.Partial = new(measure(r.Window))
		}
	case OutOfDate:
		r.LastKnown = new(measure(r.Window))
	default:
		r.Current = new(measure(r.Window))
		if previous := r.Window.Previous(); held.Covers(previous) {
			r.Previous = new(measure(previous))
		}
	}
	return r
}

// patience is how old figures may be and still stand for the present: a tenth of
// their window, and for a healthy source long enough for a daily run that is late.
func (h Held) patience(days int) time.Duration {
	tenth := time.Duration(days) * Day / 10
	if h.Failing {
		return tenth
	}
	return max(tenth, 36*time.Hour)
}
