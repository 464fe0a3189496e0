package chart

import (
	"fmt"
	"html/template"
	"strings"
)

// frame places a trend's figures on a canvas.
type frame struct {
	*canvas
	xs    []float64
	scale Scale
}

func (f frame) y(value float64) float64 {
	return trendTop + (1-f.scale.Share(value))*(trendHeight-trendTop-axisHeight)
}

func (t Trend) svg() template.HTML {
	span := t.span()
	f := frame{canvas: newCanvas(trendHeight), scale: t.Scale()}
	for _, at := range t.Times {
		f.xs = append(f.xs, span.percent(wallClock(at)))
	}
	for value := f.scale.Low; value <= f.scale.High; value += f.scale.Step {
		f.rule(f.y(value))
		f.text("figure", 0, f.y(value), Short(max(value, -value))+t.Unit)
	}
	f.dates(span, t.Dates)
	if t.Bars {
		f.bars(t.Series, min(0.75*span.percent(span.from+t.step()), 8))
		return f.finish()
	}
	for _, s := range t.Series {
		f.line(s)
	}
	return f.finish()
}

// Scale returns the axis that holds every figure.
func (t Trend) Scale() Scale {
	var low, high float64
	for i := range t.Times {
		var below, above float64
		for _, s := range t.Series {
			if !t.Bars {
				below, above = 0, 0
			}
			below, above = below+min(s.Values[i].N, 0), above+max(s.Values[i].N, 0)
			low, high = min(low, below), max(high, above)
		}
	}
	return ScaleOf(low, high)
}

func (f frame) line(s Series) {
	var solid, dashed strings.Builder
	for i, v := range s.Values {
		switch {
		case s.dashed(i):
			fmt.Fprintf(&dashed, "M%.2f %.1f %.2f %.1f", f.xs[i-1], f.y(s.Values[i-1].N), f.xs[i], f.y(v.N))
		case s.joined(i):
			fmt.Fprintf(&solid, " %.2f %.1f", f.xs[i], f.y(v.N))
		}
		if s.joined(i+1) && !s.dashed(i+1) && (!s.joined(i) || s.dashed(i)) {
			fmt.Fprintf(&solid, "M%.2f %.1f", f.xs[i], f.y(v.N))
		}
	}
	f.path("stroke", s.Color, solid.String())
	f.path("stroke dashed", s.Color, dashed.String())
	for i, v := range s.Values {
		if shape, marked := s.dot(i); marked {
			f.mark(shape, s.Color, f.xs[i], f.y(v.N), dotSize)
		}
		if v.Marked {
			fmt.Fprintf(f, `<line class="tick %s" x1="%.2f%%" x2="%.2[2]f%%" y1="%.0f" y2="%.0f"/>`, s.Color, f.xs[i], f.y(0)+3, f.y(0)+3+tickHeight)
		}
	}
}

func (f frame) bars(series []Series, width float64) {
	for i, x := range f.xs {
		var below, above float64
		for _, s := range series {
			n := s.Values[i].N
			if n == 0 {
				continue
			}
			top := below
			if n > 0 {
				top = above + n
			}
			below, above = below+min(n, 0), above+max(n, 0)
			fmt.Fprintf(f, `<rect class="%s" x="%.2f%%" y="%.1f" width="%.2f%%" height="%.1f" opacity="%.2f"/>`,
				s.Color, x-width/2, f.y(top), width, f.y(0)-f.y(max(n, -n)), s.opacity(i))
		}
	}
}
