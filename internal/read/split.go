package read

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

// dialect is how delimited text parts its cells and its rows.
//
// Quoting is that of RFC 4180. A quote that does not open a well-formed quoted cell
// is an ordinary character, so a stray one cannot swallow the rows after it.
type dialect struct {
	separator byte
	lineEnd   byte // '\n', with or without '\r' before it, or '\r'
}

// Outcomes of closingQuote other than an index.
const (
	notQuoted = -1
	unclosed  = -2
)

// closingQuote returns the index of the quote that closes the cell opened at open.
func (d dialect) closingQuote(data []byte, open int) (end int, escapes bool) {
	for end = open + 1; ; end += 2 {
		skip := bytes.IndexByte(data[end:], '"')
		if skip < 0 {
			return unclosed, false
		}
		if end += skip; end+1 == len(data) || data[end+1] != '"' {
			break
		}
		escapes = true
	}
	if !d.endsCell(data, end+1) {
		return notQuoted, false
	}
	// Tab-separated files are often written with no quoting, and never hold whole rows in a cell.
	if inner := data[open:end]; d.separator == '\t' && bytes.IndexByte(inner, '\t') >= 0 && bytes.IndexByte(inner, d.lineEnd) >= 0 {
		return notQuoted, false
	}
	return end, escapes
}

func (d dialect) endsCell(data []byte, at int) bool {
	return at == len(data) || data[at] == d.separator || data[at] == d.lineEnd ||
		data[at] == '\r' && (at+1 == len(data) || data[at+1] == '\n')
}

func (d dialect) startsCell(data []byte, at int) bool {
	return at == 0 || data[at-1] == d.separator || data[at-1] == d.lineEnd
}

// record describes one row that has been split.
type record struct {
	cells   int  // how many it has, be they more or fewer than were asked for
	surplus bool // one of those beyond is not empty
	end     int  // of its text
	next    int  // where the next row starts
	breaks  int  // line ends inside its cells
}

// split finds the cells of the row at b.data[at:size]. A cell with doubled quotes is
// appended to the data without them.
func (d dialect) split(b *batch, at, size int, cells []span) (r record) {
	data := b.data[:size]
	r.end, r.next = d.lineAt(data, at)
	if len(cells) > 1 && data[at] != '"' {
		r.cells, at = d.splitPlain(data[:r.end], at, cells[:len(cells)-1])
	}
	for {
		cell, end := span{from: uint32(at)}, notQuoted
		if at < r.end && data[at] == '"' {
			var escapes bool
			if end, escapes = d.closingQuote(data, at); end >= 0 {
				if end > r.end {
					r.breaks += bytes.Count(data[at:end], []byte{d.lineEnd})
					r.end, r.next = d.lineAt(data, end)
				}
				if cell = (span{uint32(at + 1), uint32(end)}); escapes {
					cell = b.unescape(cell)
				}
				end++
			}
		}
		if end < 0 {
			if end = at + bytes.IndexByte(data[at:r.end], d.separator); end < at {
				end = r.end
			}
			cell.to = uint32(end)
		}
		if r.cells < len(cells) {
			cells[r.cells] = cell
		} else if len(bytes.TrimSpace(b.text(cell))) > 0 {
			r.surplus = true
		}
		r.cells++
		if at = end + 1; end >= r.end {
			return r
		}
	}
}

// splitPlain takes cells from the line for as long as they are unquoted, and returns how many
// and where the next starts. For short cells, eight bytes at a time beats a search for each.
func (d dialect) splitPlain(line []byte, at int, cells []span) (n, next int) {
	const low7 = 0x7f * eachByte
	separators := uint64(d.separator) * eachByte
	for from := at; from <= len(line)-8; from += 8 {
		word := binary.LittleEndian.Uint64(line[from:from+8:from+8]) ^ separators
		for zeros := ^(word&low7 + low7 | word | low7); zeros != 0; zeros &= zeros - 1 {
			if line[at] == '"' {
				return n, at
			}
			end := from + bits.TrailingZeros64(zeros)>>3
			cells[n] = span{uint32(at), uint32(end)}
			if n, at = n+1, end+1; n == len(cells) {
				return n, at
			}
		}
	}
	return n, at
}

// lineAt returns where the line through at ends, and where the next starts.
func (d dialect) lineAt(data []byte, at int) (end, next int) {
	end, next = len(data), len(data)
	if skip := bytes.IndexByte(data[at:], d.lineEnd); skip >= 0 {
		end, next = at+skip, at+skip+1
	}
	if end > at && data[end-1] == '\r' {
		end--
	}
	return end, next
}

func (b *batch) unescape(cell span) span {
	from, text := len(b.data), b.text(cell)
	for {
		quote := bytes.IndexByte(text, '"')
		if quote < 0 {
			b.data = append(b.data, text...)
			return b.since(from)
		}
		b.data, text = append(b.data, text[:quote+1]...), text[quote+2:]
	}
}

var errOpenQuote = errors.New("the last row ends inside quotes: the file is truncated")

// cut is the cutter of delimited text. It runs while other workers wait, so it looks
// only at the end of the data if it can.
func (d dialect) cut(data []byte, last bool) (int, error) {
	const tail = 2048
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
		if from = at + 1; !d.startsCell(data, at) && data[at-1] != '"' && d.endsCell(data, from) {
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
		if from = quote + 1; quote < len(data) && d.startsCell(data, quote) {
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
		return &lineError{bytes.Count(data, []byte{d.lineEnd}), errOpenQuote}
	}
	return nil
}
