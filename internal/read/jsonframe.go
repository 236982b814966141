package read

import (
	"bytes"
	"errors"
	"fmt"
)

// This file finds where JSON values start and end, without parsing them, so that a
// document of any size can be streamed and its records parsed on all cores.

// Outcomes of valueEnd other than an index.
const (
	incomplete = -1
	tooDeep    = -2
)

var (
	errTooDeep       = fmt.Errorf("JSON is nested more than %d deep, the limit", MaxDepth)
	errJSONTruncated = errors.New("the JSON ends too soon: it is truncated")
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
			if at = stringEnd(data, at); at < 0 {
				return incomplete
			}
		case '{', '[':
			if depth++; depth > MaxDepth {
				return tooDeep
			}
		case '}', ']':
			depth--
		default:
			if depth > 0 || at+1 == len(data) || data[at+1] > ' ' && data[at+1] != ',' && data[at+1]|0x20 != '}' {
				continue
			}
		}
		if depth <= 0 {
			return at + 1
		}
	}
	return incomplete
}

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
		if at = skipBetween(data, keyEnd+1); keyEnd < 0 || at == len(data) {
			return -1
		}
		if wanted(string(data[key+1:keyEnd]), data[at]) {
			return at
		}
		if at = valueEnd(data, at, 0); at < 0 {
			return -1
		}
	}
}

// The names under which services put their list of records, and those of objects around it.
const (
	listKeys    = "features data statuses photo results items records posts rows tweets events value hits"
	wrapperKeys = "photos response result hits"
)

// listIn returns where the list of records starts in the page at data[at], and inside how
// many objects. The "list" of a streamed tweet is one object. It returns -1 if there is none.
func listIn(data []byte, at int) (start, depth int) {
	for depth = 1; depth <= 2; depth++ {
		wrapper := false
		at = member(data, at, func(key string, opener byte) bool {
			wrapper = opener == '{' && rankIn(wrapperKeys, key) >= 0
			return wrapper || opener == '[' && rankIn(listKeys, key) >= 0 || opener == '{' && key == "data"
		})
		if !wrapper {
			return at, depth
		}
	}
	return -1, 0
}

// appendItems adds the spans of the values in the list at data[start].
func appendItems(items []span, data []byte, start int) ([]span, bool) {
	if data[start] != '[' {
		end := valueEnd(data, start, 0)
		return append(items, span{uint32(start), uint32(max(start, end))}), end >= 0
	}
	for at := skipBetween(data, start+1); at < len(data); at = skipBetween(data, at) {
		if data[at] == ']' {
			return items, true
		}
		end := valueEnd(data, at, 0)
		if end < 0 {
			break
		}
		items, at = append(items, span{uint32(at), uint32(end)}), end
	}
	return items, false
}

// framer cuts a JSON document into records: the values at its top, the items of an
// array at its top, and those of the list in a page too large to be one record.
type framer struct {
	inList  bool
	around  int // objects that are open around the list
	records []span
}

// cut is a cutter, which also finds the records in what it cuts.
func (f *framer) cut(data []byte, last bool) (int, error) {
	f.records = nil
	at := skipBetween(data, 0)
	for ; at < len(data); at = skipBetween(data, at) {
		end := at + 1
		switch {
		case f.inList && data[at] == ']':
			f.inList = false
		case !f.inList && f.around > 0:
			if end = valueEnd(data, at, f.around); end >= 0 {
				f.around = 0
			}
		case !f.inList && data[at] == '[':
			f.inList = true
		default:
			if end = valueEnd(data, at, 0); end >= 0 {
				f.records = append(f.records, span{uint32(at), uint32(end)})
			} else if end == incomplete && at == 0 && len(data) >= MaxRowBytes && !f.inList {
				if start, depth := listIn(data, at); start >= 0 && data[start] == '[' {
					f.inList, f.around = true, depth
					end = start + 1
				}
			}
		}
		if end == tooDeep {
			return 0, &lineError{bytes.Count(data[:at], []byte("\n")), errTooDeep}
		}
		if end == incomplete {
			break
		}
		at = end
	}
	if last && (at < len(data) || f.inList || f.around > 0) {
		return 0, &lineError{bytes.Count(bytes.TrimRight(data, "\r\n"), []byte("\n")), errJSONTruncated}
	}
	return at, nil
}

// cutLines is the cutter of JSON Lines.
func cutLines(data []byte, last bool) (int, error) {
	if last {
		return len(data), nil
	}
	return bytes.LastIndexByte(data, '\n') + 1, nil
}

// appendLines adds the spans of the lines that are not blank.
func appendLines(lines []span, data []byte) []span {
	for at := skipBetween(data, 0); at < len(data); at = skipBetween(data, at) {
		end, _ := dialect{lineEnd: '\n'}.lineAt(data, at)
		lines, at = append(lines, span{uint32(at), uint32(end)}), end
	}
	return lines
}

// looksLikeJSON tells JSON from delimited text whose first cell begins with a bracket.
func looksLikeJSON(head []byte) bool {
	first := skipBetween(head, 0)
	second := skipBetween(head, min(first+1, len(head)))
	if second == len(head) {
		return false
	}
	return head[first] == '{' && (head[second] == '"' || head[second] == '}') ||
		head[first] == '[' && (head[second]|0x20 == '{' || head[second] == ']')
}

// looksLikeLines reports whether one of the first two lines is a whole object, so
// that a broken line costs only itself.
func looksLikeLines(head []byte) bool {
	if head[skipBetween(head, 0)] != '{' {
		return false
	}
	tried := 0
	for line := range bytes.Lines(head) {
		if line = bytes.TrimRight(line, " \r\n"); len(line) == 0 {
			continue
		}
		if line[0] == '{' && valueEnd(line, 0, 0) == len(line) {
			return true
		}
		if tried++; tried == 2 || line[len(line)-1] == '[' || len(line) == 1 {
			break
		}
	}
	return false
}
