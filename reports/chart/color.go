package chart

import (
	"fmt"
	"image/color"
	"strings"
)

// Color is the name of both a CSS class and a CSS variable, so that it follows the reader's theme.
type Color string

// The colours that belong to no project.
const (
	Ink     Color = "ink"
	Muted   Color = "muted"
	Warning Color = "warning"
)

// palette holds a light and a dark tone of each project's colour.
var palette = [...][2]uint32{
	{0xd1492e, 0xff8a6b}, {0x2563c9, 0x74a9ff}, {0x0f8a6d, 0x47cfa9}, {0x8a4fc7, 0xc29bf5}, {0xa87b00, 0xe6be4a},
	{0xc73e86, 0xf78cc0}, {0x0a8aa8, 0x55c8e6}, {0x6b8a14, 0xa9cc52}, {0x8c5a3c, 0xcf9f80}, {0x6a5af0, 0xb0a8ff},
	{0x8f1d2c, 0xe05a6a}, {0x232f8f, 0x7c80e8}, {0x1c5e2a, 0x4fa860}, {0x5e2175, 0xa866c2}, {0xe0821a, 0xffb866},
	{0xe07a8f, 0xffc2cf}, {0x5aa3e0, 0xb3dcff}, {0x4fb35a, 0x9ff0a8}, {0x5c5418, 0xa39a4d}, {0x14555c, 0x3f9aa3},
}

// Project is the colour of the project at that place in the config.
func Project(index int) Color { return Color(fmt.Sprintf("p%d", index%len(palette))) }

// ProjectRGB is the same colour, as it is on a light ground.
func ProjectRGB(index int) color.RGBA {
	rgb := palette[index%len(palette)][0]
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// PaletteCSS defines the projects' colours.
func PaletteCSS() string {
	var light, dark, classes strings.Builder
	for i, tones := range palette {
		fmt.Fprintf(&light, "--%s:#%06x;", Project(i), tones[0])
		fmt.Fprintf(&dark, "--%s:#%06x;", Project(i), tones[1])
		fmt.Fprintf(&classes, ".%s{color:var(--%[1]s)}", Project(i))
	}
	return fmt.Sprintf(":root{%s}\n@media screen and (prefers-color-scheme:dark){:root{%s}}\n%s\n", &light, &dark, &classes)
}

// variable is the colour in a chart's options; the page's script looks it up.
func (c Color) variable() string { return "--" + string(c) }
