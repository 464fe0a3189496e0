package picture

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

type style struct {
	size  int
	color color.RGBA
	bold  bool
}

type faceKey struct {
	font *sfnt.Font
	size int
}

// fontOf returns the first font that has a character, or nil.
func (c *canvas) fontOf(r rune, bold bool) *sfnt.Font {
	own := c.regular
	if bold {
		own = c.bold
	}
	for _, f := range []*sfnt.Font{own, c.spare} {
		if f == nil {
			continue
		}
		if glyph, err := f.GlyphIndex(nil, r); err == nil && glyph != 0 {
			return f
		}
	}
	return nil
}

func (c *canvas) canWrite(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return c.fontOf(r, false) == nil })
}

// glyph returns the face to write a character in. One that no font has becomes a question mark.
func (c *canvas) glyph(s style, r rune) (font.Face, string) {
	key := faceKey{c.fontOf(r, s.bold), s.size}
	if key.font == nil {
		return c.glyph(s, '?')
	}
	if c.faces[key] == nil {
		c.faces[key], _ = opentype.NewFace(key.font, &opentype.FaceOptions{Size: float64(s.size), DPI: 72}) // it has no way to fail
	}
	return c.faces[key], string(r)
}

// write puts text on the baseline y.
func (c *canvas) write(s style, x, y int, text string) {
	pen := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(s.color), Dot: fixed.P(x, y)}
	for _, r := range text {
		var character string
		pen.Face, character = c.glyph(s, r)
		if s.bold && c.spare != nil && c.fontOf(r, true) == c.spare {
			// The spare font has one weight.
			again := pen
			again.Dot.X += fixed.I(s.size) / 32
			again.DrawString(character)
		}
		pen.DrawString(character)
	}
}

func (c *canvas) measure(s style, text string) int {
	var total fixed.Int26_6
	for _, r := range text {
		total += font.MeasureString(c.glyph(s, r))
	}
	return total.Ceil()
}

// fit cuts the end off a text that is wider than room, and fitEnd its start.
func (c *canvas) fit(s style, text string, room int) string {
	return c.shorten(s, text, room, func(all []rune, keep int) string { return string(all[:keep]) + "…" })
}

func (c *canvas) fitEnd(s style, text string, room int) string {
	return c.shorten(s, text, room, func(all []rune, keep int) string { return "…" + string(all[len(all)-keep:]) })
}

func (c *canvas) shorten(s style, text string, room int, cut func(all []rune, keep int) string) string {
	if c.measure(s, text) <= room {
		return text
	}
	all, keep := []rune(text), 0
	for keep+1 < len(all) && c.measure(s, cut(all, keep+1)) <= room {
		keep++
	}
	return cut(all, keep)
}

// wrap breaks a text between words. The last line takes all that is left, and may be too wide.
func (c *canvas) wrap(s style, text string, room, mostLines int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && (len(lines) == mostLines || c.measure(s, lines[last]+" "+word) <= room) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
