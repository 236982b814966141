package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/throng/throng/internal/base/words"
)

// terminal writes for a person at a terminal. All that passes through it is made harmless.
type terminal struct {
	w *bufio.Writer
	// These are as in Options.
	unfolded bool
	spell    func(option, value string) string
}

// hint puts a setting into some words, or returns nothing if the reader has no way to give it.
func (t *terminal) hint(format, option, value string) string {
	if t.spell == nil {
		return ""
	}
	return fmt.Sprintf(format, t.spell(option, value))
}

// tableColumn describes a column of a table.
type tableColumn struct {
	Title string
	Right bool // align to the right, as suits numbers
	Max   int  // cut cells to this many terminal columns; 0 is no limit
}

// Linef writes one line. An empty format gives a blank line.
func (t *terminal) Linef(format string, args ...any) {
	_, _ = t.w.WriteString(words.Harmless(fmt.Sprintf(format, args...)) + "\n")
}

// Table writes aligned rows under their titles, leaving out any column that is
// empty throughout. Each row has one cell for each column.
func (t *terminal) Table(columns []tableColumn, rows [][]string) {
	lines := make([]strings.Builder, len(rows)+1)
	for c, column := range columns {
		cells, width := column.cells(rows, c)
		if width == 0 {
			continue
		}
		fill := runewidth.FillRight
		if column.Right {
			fill = runewidth.FillLeft
		}
		for r, cell := range cells {
			lines[r].WriteString(fill(cell, width) + "  ")
		}
	}
	for r := range lines {
		t.Linef("%s", strings.TrimRight(lines[r].String(), " "))
	}
}

// cells returns the column's title and cells, and its width: 0 if no cell has text.
func (c tableColumn) cells(rows [][]string, index int) (cells []string, width int) {
	cells = append(cells, c.Title)
	for _, row := range rows {
		cell := words.Harmless(row[index])
		if c.Max > 0 {
			cell = runewidth.Truncate(cell, c.Max, "…")
		}
		cells, width = append(cells, cell), max(width, runewidth.StringWidth(cell))
	}
	if width == 0 {
		return nil, 0
	}
	return cells, max(width, runewidth.StringWidth(c.Title))
}
