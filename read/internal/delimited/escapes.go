package delimited

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/throng/throng/read/internal/table"
)

// MySQL and PostgreSQL write a backslash before a separator, a quote or a line end inside a cell.

// withEscapes returns the dialect with backslashes on, if the rows at the start of a file then fit
// its width better, or as well and it has their way to write a missing value.
func (d dialect) withEscapes(rows []byte, width int) dialect {
	if bytes.IndexByte(rows, '\\') < 0 {
		return d
	}
	escaped := d
	escaped.backslashes = true
	hasNull := bytes.Contains(rows, []byte{d.separator, '\\', 'N'})
	if with, without := escaped.misfits(rows, width), d.misfits(rows, width); with < without || with == without && hasNull {
		return escaped
	}
	return d
}

// misfits counts the rows that have another width, but for the last, which may be cut short.
func (d dialect) misfits(rows []byte, width int) (count int) {
	b := table.Batch{Data: slices.Clip(rows)}
	for at := 0; at < len(rows); {
		r := d.split(&b, at, len(rows), nil)
		if r.cells != width && r.surplus && r.next > r.end {
			count++
		}
		at, b.Data = r.next, b.Data[:len(rows)]
	}
	return count
}

// escapedCellEnd returns the index of the separator or line end after the cell at data[at], or
// the end of the data. Closed is false if that end came inside quotes.
func (d dialect) escapedCellEnd(data []byte, at int) (end int, closed bool) {
	quoted := d.separator != '\t' && at < len(data) && data[at] == '"'
	if quoted {
		at++
	}
	for ; at < len(data); at++ {
		switch c := data[at]; {
		case c == '\\':
			at++
			if bytes.HasPrefix(data[min(at, len(data)):], []byte("\r\n")) {
				at++
			}
		case quoted && bytes.HasPrefix(data[at:], []byte(`""`)):
			at++
		case quoted:
			quoted = c != '"'
		case c == d.separator || c == d.lineEnd:
			return at, true
		}
	}
	return len(data), !quoted
}

// splitEscaped is split for a dialect with backslashes.
func (d dialect) splitEscaped(b *table.Batch, at, size int, cells []table.Span) (r record) {
	data, start := b.Data[:size], at
	for {
		end, _ := d.escapedCellEnd(data, at)
		last := end == size || data[end] == d.lineEnd
		r.end, r.next = end, min(end+1, size)
		if last && end > at && data[end-1] == '\r' {
			r.end--
		}
		r.add(b, cells, unescape(b, table.SpanOf(at, r.end)))
		if last {
			r.breaks = bytes.Count(data[start:end], []byte{d.lineEnd})
			return r
		}
		at = end + 1
	}
}

var escapeLetters = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', '0': ' ', 'b': ' ', 'Z': ' '}

// unescape returns a cell without its quotes and backslashes.
func unescape(b *table.Batch, cell table.Span) table.Span {
	text := b.Text(cell)
	quoted := len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"'
	if quoted {
		cell = table.Span{From: cell.From + 1, To: cell.To - 1}
		text = b.Text(cell)
	}
	if !bytes.ContainsAny(text, `\"`) || string(text) == `\N` {
		return cell
	}
	from := len(b.Data)
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			i++
			c = cmp.Or(escapeLetters[text[i]], text[i])
		} else if quoted && bytes.HasPrefix(text[i:], []byte(`""`)) {
			i++
		}
		b.Data = append(b.Data, c)
	}
	return b.Since(from)
}

// cutEscaped is cut for a dialect with backslashes.
func (d dialect) cutEscaped(data []byte, last bool) (int, error) {
	whole := 0
	for at := 0; at < len(data); {
		end, closed := d.escapedCellEnd(data, at)
		if last && !closed {
			return 0, table.After(data, errOpenQuote)
		}
		if end < len(data) && data[end] == d.lineEnd {
			whole = end + 1
		}
		at = end + 1
	}
	if last {
		return len(data), nil
	}
	return whole, nil
}
