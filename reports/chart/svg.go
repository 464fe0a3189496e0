package chart

import (
	"fmt"
	"html"
	"html/template"
	"strings"
)

// canvas is an SVG of fixed height and any width. An x is a percentage of the
// width and a y is in pixels, so that text and marks keep their size on a phone.
type canvas struct {
	strings.Builder
	height int
}

func newCanvas(height int) *canvas {
	c := &canvas{height: height}
	fmt.Fprintf(c, `<svg class="static" width="100%%" height="%d" aria-hidden="true">`, height)
	return c
}

func (c *canvas) finish() template.HTML { return template.HTML(c.String() + "</svg>") }

func (c *canvas) text(class string, x, y float64, text string) {
	fmt.Fprintf(c, `<text class="%s" x="%.2f%%" y="%.0f">%s</text>`, class, x, y, html.EscapeString(text))
}

func (c *canvas) rule(y float64) {
	fmt.Fprintf(c, `<line class="rule" x2="100%%" y1="%.0f.5" y2="%.0[1]f.5"/>`, y)
}

func (c *canvas) mark(shape Shape, color Color, x, y float64, size int) {
	if shape == Diamond {
		fmt.Fprintf(c, `<svg x="%.2f%%" y="%.0f"><path class="diamond %s" d="M0 -%d %[4]d 0 0 %[4]d -%[4]d 0z"/></svg>`, x, y, color, size/2)
		return
	}
	fmt.Fprintf(c, `<circle class="%s %s" cx="%.2f%%" cy="%.0f" r="%.1f"/>`, shape, color, x, y, float64(size)/2)
}

// path draws path data whose x runs from 0 to 100.
func (c *canvas) path(class string, color Color, data string) {
	if data != "" {
		fmt.Fprintf(c, `<svg viewBox="0 0 100 %d" preserveAspectRatio="none"><path class="%s %s" d="%s"/></svg>`, c.height, class, color, data)
	}
}

func (c *canvas) dates(s span, dates Dates) {
	for _, tick := range s.ticks(dates) {
		c.text("date", s.percent(tick.at), float64(c.height-8), tick.label)
	}
}
