// Package progress shows long work on a terminal, and nothing in a log.
package progress

import (
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Line is one line that says what is being done. A nil Line shows nothing.
type Line struct{ bar *progressbar.ProgressBar }

// On returns a Line on w, or nil if w is not a terminal.
func On(w io.Writer) *Line {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &Line{progressbar.NewOptions(-1, progressbar.OptionSetWriter(w), progressbar.OptionSpinnerType(14), progressbar.OptionClearOnFinish())}
}

// Doing replaces the line's text. It is safe for concurrent use.
func (l *Line) Doing(work string) {
	if l != nil {
		l.bar.Describe(work)
	}
}

// Done clears the line.
func (l *Line) Done() {
	if l != nil {
		_ = l.bar.Finish() // a terminal that has gone away needs no clearing
	}
}
