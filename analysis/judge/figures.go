package judge

import (
	"observe/analysis/cadence"
	"observe/analysis/stars"
	"observe/analysis/window"
	"observe/analysis/world"
)

// The windows, in days.
const (
	weekDays   = 7
	paceDays   = 28
	peopleDays = 90
)

// Metric names what a figure measures.
type Metric string

// The metrics.
const (
	Stables       Metric = "stables"
	Betas         Metric = "betas"
	Commits       Metric = "commits"
	StarGain      Metric = "star_gain"
	Stars         Metric = "stars"
	Authors       Metric = "authors"
	Newcomers     Metric = "newcomers"
	AbsenceFactor Metric = "absence_factor"
	Shared        Metric = "shared"
)

// Figure is a count over the last Days, beside that of the window before. nil is unknown.
type Figure struct {
	Metric   Metric `json:"metric"`
	Days     int    `json:"days,omitempty"`
	Current  *int   `json:"current"`
	Previous *int   `json:"previous"`
}

// Overlap is the number of people who wrote commits for both of two projects.
type Overlap struct {
	// A and B are titles.
	A string `json:"a"`
	B string `json:"b"`
	Figure
	// ACount and BCount are the authors of each.
	ACount int `json:"a_count"`
	BCount int `json:"b_count"`
}

// measure fills in the figures of j.Projects, which are those of w. A review has more of them.
func (j *Judgement) measure(w world.World) {
	for i, p := range w.Projects {
		releases := cadence.Measure(p, w.Now, paceDays)
		attention := stars.Measure(p, w.Now, paceDays)
		gain := func(g stars.Gains) int { return g.Stars }
		figures := []Figure{
			figure(Stables, paceDays, releases, func(f cadence.Figures) int { return f.Stables }),
			figure(StarGain, paceDays, attention.Gains, gain),
		}
		if j.Review {
			figures = append(figures,
				figure(Betas, paceDays, releases, func(f cadence.Figures) int { return f.Betas }),
				figure(StarGain, weekDays, stars.Measure(p, w.Now, weekDays).Gains, gain))
		}
		j.Projects[i].Figures = figures
	}
}

func figure[T any](metric Metric, days int, reading window.Reading[T], pick func(T) int) Figure {
	f := Figure{Metric: metric, Days: days}
	if reading.Current != nil {
		f.Current = new(pick(*reading.Current))
	}
	if reading.Previous != nil {
		f.Previous = new(pick(*reading.Previous))
	}
	return f
}
