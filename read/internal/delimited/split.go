package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/throng/throng/read/internal/table"
)

// dialect is how delimited text parts its cells and its rows.
//
// Quoting is that of RFC 4180. A quote that does not open a well-formed quoted cell
// is an ordinary character, so a stray one cannot swallow the rows after it.
type dialect struct {
	separator byte
	lineEnd   byte // '\n', with or without '\r' before it, or '\r'
	// backslashes says that a backslash escapes the byte after it.
	backslashes bool
}

// Outcomes of closingQuote other than an index.
const (
	notQuoted = -1
	unclosed  = -2
)

// closingQuote returns the index of the quote that closes the cell opened at open.
func (d dialect) closingQuote(data []byte, open int) (end int, doubled bool) {
	for end = open + 1; ; end += 2 {
		skip := bytes.IndexByte(data[end:], '"')
		if skip < 0 {
			return unclosed, false
		}
		end += skip
		if end+1 == len(data) || data[end+1] != '"' {
			break
		}
		doubled = true
	}
	if !d.endsCell(data, end+1) {
		return notQuoted, false
	}
	// Tab-separated files are often written with no quoting, and never hold whole rows in a cell.
	if inner := data[open:end]; d.separator == '\t' && bytes.IndexByte(inner, '\t') >= 0 && bytes.IndexByte(inner, d.lineEnd) >= 0 {
		return notQuoted, false
	}
	return end, doubled
}

func (d dialect) endsCell(data []byte, at int) bool {
	if at == len(data) || data[at] == d.separator || data[at] == d.lineEnd {
		return true
	}
	return data[at] == '\r' && (at+1 == len(data) || data[at+1] == '\n')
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

// split finds the cells of the row at b.Data[at:size]. A cell with doubled quotes is
// appended to the data without them.
func (d dialect) split(b *table.Batch, at, size int, cells []table.Span) (r record) {
	d.splitInto(&r, b, at, size, cells)
	return r
}

// splitInto is split without the copy of its result, which stalls the processor on each row.
func (d dialect) splitInto(r *record, b *table.Batch, at, size int, cells []table.Span) {
	if d.backslashes {
		*r = d.splitEscaped(b, at, size, cells)
		return
	}
	data := b.Data[:size]
	r.end, r.next = d.lineAt(data, at)
	if len(cells) > 1 && data[at] != '"' {
		r.cells, at = d.splitPlain(data[:r.end], at, cells[:len(cells)-1])
	}
	for {
		cell, end := table.Span{}, notQuoted
		if at < r.end && data[at] == '"' {
			cell, end = d.quotedCell(b, data, at, r)
		}
		if end < 0 {
			end = at + bytes.IndexByte(data[at:r.end], d.separator)
			if end < at {
				end = r.end
			}
			cell = table.SpanOf(at, end)
		}
		r.add(b, cells, cell)
		if end >= r.end {
			return
		}
		at = end + 1
	}
}

func (r *record) add(b *table.Batch, cells []table.Span, cell table.Span) {
	if r.cells < len(cells) {
		cells[r.cells] = cell
	} else {
		r.addSurplus(b, cell)
	}
	r.cells++
}

//go:noinline
func (r *record) addSurplus(b *table.Batch, cell table.Span) {
	r.surplus = r.surplus || len(bytes.TrimSpace(b.Text(cell))) > 0
}

// quotedCell returns the cell that a quote opens and the index after it, which is negative if it
// opens none. It extends the record over the line ends inside.
func (d dialect) quotedCell(b *table.Batch, data []byte, open int, r *record) (cell table.Span, after int) {
	end, doubled := d.closingQuote(data, open)
	if end < 0 {
		return cell, end
	}
	if end > r.end {
		r.breaks += bytes.Count(data[open:end], []byte{d.lineEnd})
		r.end, r.next = d.lineAt(data, end)
	}
	cell = table.SpanOf(open+1, end)
	if doubled {
		cell = undouble(b, cell)
	}
	return cell, end + 1
}

// splitPlain takes cells from the line for as long as they are unquoted, and returns how many
// and where the next starts. For short cells, eight bytes at a time beats a search for each.
func (d dialect) splitPlain(line []byte, at int, cells []table.Span) (n, next int) {
	const eachByte = 0x0101010101010101
	const low7 = 0x7f * eachByte
	separators := uint64(d.separator) * eachByte
	for from := at; from <= len(line)-8; from += 8 {
		word := binary.LittleEndian.Uint64(line[from:from+8:from+8]) ^ separators
		for zeros := ^(word&low7 + low7 | word | low7); zeros != 0; zeros &= zeros - 1 {
			if line[at] == '"' {
				return n, at
			}
			end := from + bits.TrailingZeros64(zeros)>>3
			cells[n] = table.SpanOf(at, end)
			n, at = n+1, end+1
			if n == len(cells) {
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

func undouble(b *table.Batch, cell table.Span) table.Span {
	from, text := len(b.Data), b.Text(cell)
	for {
		quote := bytes.IndexByte(text, '"')
		if quote < 0 {
			b.Data = append(b.Data, text...)
			return b.Since(from)
		}
		b.Data, text = append(b.Data, text[:quote+1]...), text[quote+2:]
	}
}
