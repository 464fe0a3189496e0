package notes

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// orgTable aligns rows, of which the first is the header, as Org would: a Hangul syllable is two columns wide.
func orgTable(rows [][]string) string {
	// The user's locale must not decide how wide an arrow is.
	width := (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	var lines, rule []string
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			cells = append(cells, cell+strings.Repeat(" ", widths[i]-width(cell)))
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	for _, columns := range widths {
		rule = append(rule, strings.Repeat("-", columns+2))
	}
	return strings.Join(append([]string{lines[0], "|" + strings.Join(rule, "+") + "|"}, lines[1:]...), "\n")
}
