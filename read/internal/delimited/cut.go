package delimited

import (
	"bytes"
	"slices"

	"github.com/throng/throng/read/internal/table"
)

var errOpenQuote = table.Errorf(table.ErrDamaged, "the last row ends inside quotes: the file is truncated")

// cut is the cutter of delimited text. It runs while other workers wait, so it looks
// only at the end of the data if it can.
func (d dialect) cut(data []byte, last bool) (int, error) {
	const tail = 2048
	if d.backslashes {
		return d.cutEscaped(data, last)
	}
	if last {
		return len(data), d.checkEnd(data)
	}
	data = data[:bytes.LastIndexByte(data, d.lineEnd)+1]
	if from := d.outsideQuotes(data, max(0, len(data)-tail)); from > 0 {
		if end := d.lastRowEnd(data, from); end > 0 {
			return end, nil
		}
	}
	return d.lastRowEnd(data, 0), nil
}

// outsideQuotes returns an index after from that is surely not inside a quoted cell, or 0.
// A lone quote at the end of a cell's text is such a place: it closes the cell, or is in no quoted one.
func (d dialect) outsideQuotes(data []byte, from int) int {
	for {
		skip := bytes.IndexByte(data[from:], '"')
		if skip < 0 {
			return 0
		}
		at := from + skip
		from = at + 1
		if !d.startsCell(data, at) && data[at-1] != '"' && d.endsCell(data, from) {
			return from
		}
	}
}

// lastRowEnd returns the index after the last line end that is outside quotes, or 0.
func (d dialect) lastRowEnd(data []byte, from int) int {
	end := 0
	for from < len(data) {
		quote := len(data)
		if skip := bytes.IndexByte(data[from:], '"'); skip >= 0 {
			quote = from + skip
		}
		if at := bytes.LastIndexByte(data[from:quote], d.lineEnd); at >= 0 {
			end = from + at + 1
		}
		from = quote + 1
		if quote < len(data) && d.startsCell(data, quote) {
			switch closing, _ := d.closingQuote(data, quote); closing {
			case unclosed:
				return end
			case notQuoted:
			default:
				from = closing + 1
			}
		}
	}
	return end
}

// checkEnd refuses data that stops in the middle of a quoted cell.
func (d dialect) checkEnd(data []byte) error {
	lastLine := bytes.LastIndexByte(data, d.lineEnd) + 1
	if quote := bytes.LastIndexByte(data[lastLine:], '"'); quote < 0 || d.separator == '\t' {
		return nil
	}
	// With a row end added, only an open quote keeps the last row from being whole.
	if closed := slices.Concat(data, []byte{d.lineEnd}); d.lastRowEnd(closed, 0) < len(closed) {
		return table.OnLine(bytes.Count(data, []byte{d.lineEnd}), errOpenQuote)
	}
	return nil
}
