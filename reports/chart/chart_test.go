package chart

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var dates = Dates{Month: "Jan", Day: "Jan 2"}

func days(from string, count int) []time.Time {
	start, _ := time.Parse(time.DateOnly, from)
	var times []time.Time
	for i := range count {
		times = append(times, start.AddDate(0, 0, i))
	}
	return times
}

func TestScaleOf(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      Scale
	}{
		{0, 0, Scale{0, 1, 1}},
		{2, 3, Scale{0, 3, 1}},
		{0, 357523, Scale{0, 400000, 100000}},
		{-130, 260, Scale{-200, 300, 100}},
	} {
		if got := ScaleOf(c.low, c.high); got != c.want {
			t.Errorf("ScaleOf(%v, %v) = %v, want %v", c.low, c.high, got, c.want)
		}
	}
}

func TestShort(t *testing.T) {
	for value, want := range map[float64]string{0: "0", 999: "999", 1500: "1.5k", 350000: "350k", 1200000: "1.2M"} {
		if got := Short(value); got != want {
			t.Errorf("Short(%v) = %s, want %s", value, got, want)
		}
	}
}

func TestTicksFitAPhone(t *testing.T) {
	labels := func(length int) []string {
		times := days("2025-11-24", length)
		var labels []string
		for _, tick := range spanOf(times[0], times[length-1]).ticks(dates) {
			labels = append(labels, tick.label)
		}
		return labels
	}
	if diff := cmp.Diff([]string{"Dec", "2026", "Feb", "Mar", "Apr"}, labels(143)); diff != "" {
		t.Error(diff)
	}
	for length := 1; length < 6000; length += 1 + length/50 {
		if n := len(labels(length)); n < 2 || n > maxTicks+1 {
			t.Errorf("%d days have the ticks %q", length, labels(length))
		}
	}
}

// figures returns the figures of each series in the options, with nil for a gap.
func figures(t *testing.T, d Drawing) (all [][]any) {
	t.Helper()
	encoded, _ := json.Marshal(d.Options)
	var options struct{ Series []struct{ Data []any } }
	if err := json.Unmarshal(encoded, &options); err != nil {
		t.Fatal(err)
	}
	for _, series := range options.Series {
		var figures []any
		for _, point := range series.Data {
			if item, isItem := point.(map[string]any); isItem {
				point = item["value"]
			}
			figures = append(figures, point.([]any)[1])
		}
		all = append(all, figures)
	}
	return all
}

func TestBothFormsShowGapsAndTheUnfinishedEnd(t *testing.T) {
	n := func(n float64) Value { return Value{N: n, Known: true} }
	values := []Value{n(0), n(1), {Marked: true}, n(2), {}, n(3), n(4), {N: 2, Known: true, Unfinished: true}}
	d := Trend{Times: days("2026-01-01", 8), Dates: dates, Series: []Series{{Color: Ink, Values: values}}}.Draw()

	solid, dashed, dots := []any{0., 1., nil, 2., nil, 3., 4., nil}, []any{4., 2., nil}, []any{2., 2.}
	if diff := cmp.Diff([][]any{solid, dashed, dots, {0.}}, figures(t, d)); diff != "" {
		t.Errorf("options, -want +got:\n%s", diff)
	}
	want := []string{
		`<path class="stroke ink" d="M0.00 224.0 14.29 170.5M71.43 63.5 85.71 10.0"/>`,
		`<path class="stroke dashed ink" d="M85.71 10.0 100.00 117.0"/>`,
		`<line class="tick ink" x1="28.57%" x2="28.57%" y1="227" y2="234"/>`,
		`<circle class="dot ink" cx="42.86%" cy="117" r="3.0"/>`,
		`<circle class="ring ink" cx="100.00%" cy="117" r="3.0"/>`,
	}
	if diff := cmp.Diff(want, regexp.MustCompile(`<(path|circle|line class="tick)[^>]*>`).FindAllString(string(d.SVG), -1)); diff != "" {
		t.Errorf("SVG, -want +got:\n%s", diff)
	}
}

func TestBarsStackBothWays(t *testing.T) {
	trend := Trend{Times: days("2026-01-01", 1), Dates: dates, Bars: true}
	for _, n := range []float64{2, 1, -1} {
		trend.Series = append(trend.Series, Series{Values: []Value{{N: n, Known: true}}})
	}
	var got []string
	for _, match := range regexp.MustCompile(`<rect.*? y="(.*?)".*? height="(.*?)"`).FindAllStringSubmatch(string(trend.Draw().SVG), -1) {
		got = append(got, match[1]+"+"+match[2])
	}
	if diff := cmp.Diff([]string{"63.5+107.0", "10.0+53.5", "170.5+53.5"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestLanesRunOnTheWallClock(t *testing.T) {
	at := time.Date(2026, 4, 15, 1, 0, 0, 0, time.FixedZone("KST", 9*60*60))
	d := Lanes{Until: at, Dates: dates, Lanes: []Lane{{Events: []Event{{At: at, Shape: Dot, Row: 7}}}}}.Draw()
	got, _ := json.Marshal(d.Options["series"])
	want, _ := json.Marshal(point{time.Date(2026, 4, 15, 1, 0, 0, 0, time.UTC).UnixMilli(), 0, 7})
	if !strings.Contains(string(got), string(want)) {
		t.Errorf("%s is missing from %s", want, got)
	}
}
