package jsonrows

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/read/internal/table"
)

// This file finds where JSON values start and end, without parsing them, so that a
// document of any size can be streamed and its records parsed on all cores.

// Outcomes of valueEnd other than an index.
const (
	incomplete = -1
	tooDeep    = -2
)

var (
	errTooDeep       = table.Errorf(table.ErrLimit, "JSON is nested more than %d deep, the limit", MaxDepth)
	errJSONTruncated = table.Errorf(table.ErrDamaged, "the JSON ends too soon: it is truncated")
)

// skipBetween passes white space and the commas and colons between values.
func skipBetween(data []byte, at int) int {
	for at < len(data) && (data[at] <= ' ' || data[at] == ',' || data[at] == ':') {
		at++
	}
	return at
}

// valueEnd returns the index after the value at data[at]. With a depth above 0, it
// returns the index after the brackets that close that many open ones.
func valueEnd(data []byte, at, depth int) int {
	for ; at < len(data); at++ {
		switch data[at] {
		case '"':
			at = stringEnd(data, at)
			if at < 0 {
				return incomplete
			}
		case '{', '[':
			depth++
			if depth > MaxDepth {
				return tooDeep
			}
		case '}', ']':
			depth--
		default:
			if depth > 0 || at+1 == len(data) || !endsValue(data[at+1]) {
				continue
			}
		}
		if depth <= 0 {
			return at + 1
		}
	}
	return incomplete
}

func endsValue(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// stringEnd returns the index of the quote that closes the string opened at open, or -1.
func stringEnd(data []byte, open int) int {
	for at := open + 1; ; at++ {
		skip := bytes.IndexByte(data[at:], '"')
		if skip < 0 {
			return -1
		}
		at += skip
		slashes := 0
		for data[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at
		}
	}
}

// member returns where the value starts of the first member that is wanted, in the object at data[at], or -1.
func member(data []byte, at int, wanted func(key string, opener byte) bool) int {
	if at < 0 || at >= len(data) || data[at] != '{' {
		return -1
	}
	for at++; ; {
		key := skipBetween(data, at)
		if key == len(data) || data[key] != '"' {
			return -1
		}
		keyEnd := stringEnd(data, key)
		at = skipBetween(data, keyEnd+1)
		if keyEnd < 0 || at == len(data) {
			return -1
		}
		if wanted(string(data[key+1:keyEnd]), data[at]) {
			return at
		}
		at = valueEnd(data, at, 0)
		if at < 0 {
			return -1
		}
	}
}

// The names under which services put their list of records, and those of objects around it.
var (
	listKeys    = strings.Fields("features data statuses photo results items Items records posts rows tweets events value hits docs documents")
	wrapperKeys = strings.Fields("photos response result hits")
)

// listIn returns where the list of records starts in the page at data[at], and inside how
// many objects. The "list" of a streamed tweet is one object. It returns -1 if there is none.
func listIn(data []byte, at int) (start, depth int) {
	for depth = 1; depth <= 2; depth++ {
		wrapper := false
		at = member(data, at, func(key string, opener byte) bool {
			wrapper = opener == '{' && slices.Contains(wrapperKeys, key)
			isList := opener == '[' && slices.Contains(listKeys, key)
			return wrapper || isList || opener == '{' && key == "data"
		})
		if gbfs := member(data, at, func(key string, opener byte) bool { return key == "stations" && opener == '[' }); !wrapper && gbfs >= 0 {
			return gbfs, depth + 1
		}
		if !wrapper {
			return at, depth
		}
	}
	return -1, 0
}

// appendItems adds the spans of the values in the list at data[start].
func appendItems(items []table.Span, data []byte, start int) ([]table.Span, bool) {
	if data[start] != '[' {
		end := valueEnd(data, start, 0)
		return append(items, table.SpanOf(start, max(start, end))), end >= 0
	}
	for at := skipBetween(data, start+1); at < len(data); at = skipBetween(data, at) {
		if data[at] == ']' {
			return items, true
		}
		end := valueEnd(data, at, 0)
		if end < 0 {
			break
		}
		items, at = append(items, table.SpanOf(at, end)), end
	}
	return items, false
}

// framer cuts a JSON document into records: the values at its top, the items of an
// array at its top, and those of the list in a page too large to be one record.
type framer struct {
	inList  bool
	around  int // objects that are open around the list
	records []table.Span
}

// cut is a table.Cutter, which also finds the records in what it cuts.
func (f *framer) cut(data []byte, last bool) (int, error) {
	f.records = nil
	at := skipBetween(data, 0)
	for ; at < len(data); at = skipBetween(data, at) {
		end := at + 1
		switch {
		case f.inList && data[at] == ']':
			f.inList = false
		case !f.inList && f.around > 0:
			end = valueEnd(data, at, f.around)
			if end >= 0 {
				f.around = 0
			}
		case !f.inList && data[at] == '[':
			f.inList = true
		default:
			end = valueEnd(data, at, 0)
			if end >= 0 {
				f.records = append(f.records, table.SpanOf(at, end))
			} else if end == incomplete && at == 0 && len(data) >= table.MaxRowBytes && !f.inList {
				if start, depth := listIn(data, at); start >= 0 && data[start] == '[' {
					f.inList, f.around = true, depth
					end = start + 1
				}
			}
		}
		if end == tooDeep {
			return 0, table.OnLine(bytes.Count(data[:at], []byte("\n")), errTooDeep)
		}
		if end == incomplete {
			break
		}
		at = end
	}
	if last && (at < len(data) || f.inList || f.around > 0) {
		return 0, table.OnLine(bytes.Count(bytes.TrimRight(data, "\r\n"), []byte("\n")), errJSONTruncated)
	}
	return at, nil
}

// cutLines is the table.Cutter of JSON Lines.
func cutLines(data []byte, last bool) (int, error) {
	if last {
		return len(data), nil
	}
	return bytes.LastIndexByte(data, '\n') + 1, nil
}

// appendLines adds the spans of the lines that are not blank.
func appendLines(lines []table.Span, data []byte) []table.Span {
	for at := skipBetween(data, 0); at < len(data); at = skipBetween(data, at) {
		line, _, _ := bytes.Cut(data[at:], []byte("\n"))
		end := at + len(bytes.TrimSuffix(line, []byte("\r")))
		lines, at = append(lines, table.SpanOf(at, end)), end
	}
	return lines
}

// scriptStart is what turns each file of a Twitter archive from JSON into JavaScript.
var scriptStart = regexp.MustCompile(`^window\.YTD\.[\w.]+ *= *`)

// Matches tells JSON from delimited text whose first cell begins with a bracket.
func Matches(head []byte) bool {
	first := skipBetween(head, len(scriptStart.Find(head)))
	second := skipBetween(head, min(first+1, len(head)))
	switch {
	case second == len(head):
		return false
	case head[first] == '{':
		return head[second] == '"' || head[second] == '}'
	}
	return head[first] == '[' && (head[second]|0x20 == '{' || head[second] == ']')
}

// looksLikeLines reports whether one of the first two lines is a whole object, so
// that a broken line costs only itself.
func looksLikeLines(head []byte) bool {
	if head[skipBetween(head, 0)] != '{' {
		return false
	}
	tried := 0
	for line := range bytes.Lines(head) {
		line = bytes.TrimRight(line, " \r\n")
		if len(line) == 0 {
			continue
		}
		if line[0] == '{' && valueEnd(line, 0, 0) == len(line) {
			return true
		}
		tried++
		if tried == 2 || line[len(line)-1] == '[' || len(line) == 1 {
			break
		}
	}
	return false
}
