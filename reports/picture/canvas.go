package picture

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"
)

// canvas is an image with the fonts to write on it.
type canvas struct {
	*image.RGBA
	regular, bold *sfnt.Font
	// spare may be nil.
	spare *sfnt.Font
	faces map[faceKey]font.Face
}

func newCanvas(width, height int, spare *sfnt.Font) (*canvas, error) {
	regular, regularErr := sfnt.Parse(goregular.TTF)
	bold, boldErr := sfnt.Parse(gobold.TTF)
	c := &canvas{image.NewRGBA(image.Rect(0, 0, width, height)), regular, bold, spare, map[faceKey]font.Face{}}
	c.fill(c.Rect, paper)
	return c, cmp.Or(regularErr, boldErr)
}

func (c *canvas) fill(area image.Rectangle, tone color.RGBA) {
	draw.Draw(c.RGBA, area, image.NewUniform(tone), image.Point{}, draw.Src)
}

type point struct{ x, y float32 }

func at(x, y int) point { return point{float32(x), float32(y)} }

// stroke draws a line with round ends through the points. One point makes a dot.
func (c *canvas) stroke(tone color.RGBA, thickness int, points ...point) {
	var area image.Rectangle
	for _, p := range points {
		area = area.Union(image.Rect(int(p.x), int(p.y), int(p.x)+1, int(p.y)+1).Inset(-thickness))
	}
	area = area.Intersect(c.Rect)
	shape := vector.NewRasterizer(area.Dx(), area.Dy())
	for i, to := range points {
		// Each stretch is two half circles, joined.
		from := points[max(i-1, 0)]
		heading := math.Atan2(float64(to.y-from.y), float64(to.x-from.x))
		const steps = 16
		pen := shape.MoveTo
		for half, centre := range []point{to, from} {
			for step := range steps + 1 {
				sin, cos := math.Sincos(heading + math.Pi*(float64(half)+float64(step)/steps-0.5))
				radius := float64(thickness) / 2
				pen(centre.x-float32(area.Min.X)+float32(radius*cos), centre.y-float32(area.Min.Y)+float32(radius*sin))
				pen = shape.LineTo
			}
		}
		shape.ClosePath()
	}
	shape.Draw(c.RGBA, area, image.NewUniform(tone), image.Point{})
}
