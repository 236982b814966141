package jsonrows

import (
	"bytes"
	"slices"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// flatScanner is the quick way through records whose columns are all at their top
// level. It takes cells from where they stand, and expects each record to be laid out
// like the one before. Whatever it is unsure of, it leaves to the parser.
type flatScanner struct {
	keys  []string // of the columns
	steps []step
}

// step is the text from one value of a record to the next, such as `,"lat":`.
type step struct {
	text   []byte
	column int
}

// scan fills the cells of the record at data[at:], and reports whether it could.
func (f *flatScanner) scan(data []byte, at int, cells []table.Span) bool {
	clear(cells)
	for i := 0; at < len(data); i++ {
		if (i == len(f.steps) || !bytes.HasPrefix(data[at:], f.steps[i].text)) && !f.learn(i, data[at:]) {
			return i > 0 && string(bytes.TrimSpace(data[at:])) == "}"
		}
		at += len(f.steps[i].text)
		cell, end := flatValue(data, at)
		if end < 0 {
			return false
		}
		if column := f.steps[i].column; column != columns.Absent {
			if cells[column].To != 0 || data[at] == '"' && bytes.IndexByte(data[at:end], '\\') >= 0 {
				return false
			}
			cells[column] = cell
		}
		at = end
		if at == len(data)-1 {
			return data[at] == '}'
		}
	}
	return false
}

// learn makes step i from the start of the text, if a key is there.
func (f *flatScanner) learn(i int, text []byte) bool {
	opener := byte(',')
	if i == 0 {
		opener = '{'
	}
	rest, opened := afterByte(text, opener)
	rest, quoted := afterByte(rest, '"')
	key, rest, closed := bytes.Cut(rest, []byte(`"`))
	rest, colon := afterByte(rest, ':')
	isKey := opened && quoted && closed && colon
	if !isKey || bytes.IndexByte(key, '\\') >= 0 {
		return false
	}
	if i == len(f.steps) {
		f.steps = append(f.steps, step{})
	}
	f.steps[i] = step{text: text[:len(text)-len(bytes.TrimLeft(rest, jsonSpace))], column: slices.Index(f.keys, string(key))}
	return true
}

const jsonSpace = " \t\r\n"

func afterByte(text []byte, c byte) ([]byte, bool) {
	return bytes.CutPrefix(bytes.TrimLeft(text, jsonSpace), []byte{c})
}

// flatValue returns the cell for the value at data[at], and where the value ends or a negative number.
func flatValue(data []byte, at int) (cell table.Span, end int) {
	switch rest := data[at:]; {
	case len(rest) == 0:
		return cell, incomplete
	case rest[0] == '"':
		end = stringEnd(data, at)
		if end < 0 {
			return cell, end
		}
		return table.SpanOf(at+1, end), end + 1
	case scalar.IsDigit(rest[0]) || rest[0] == '-' && len(rest) > 1 && scalar.IsDigit(rest[1]):
		for end = at + 1; end < len(data) && data[end]-'-' <= '9'-'-' && data[end] != '/'; {
			end++
		}
	case rest[0]|0x20 == '{':
		end = valueEnd(data, at, 0)
	case bytes.HasPrefix(rest, []byte("null")):
		return table.SpanOf(at, at), at + len("null")
	case bytes.HasPrefix(rest, []byte("true")):
		end = at + len("true")
	case bytes.HasPrefix(rest, []byte("false")):
		end = at + len("false")
	default:
		return cell, incomplete
	}
	return table.SpanOf(at, max(at, end)), end
}
