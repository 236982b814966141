// Package sheet reads the small tables that users keep beside their posts, whole and as text.
package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Line is a record that is not blank.
type Line struct {
	Number int
	Cells  []string
}

// Cell returns the text in a column, which is empty if the line has no such column.
func (l Line) Cell(column int) string {
	if column < 0 || column >= len(l.Cells) {
		return ""
	}
	return l.Cells[column]
}

// Text returns a file as UTF-8, unpacked if it is gzip, and decoded by its byte-order mark. It does not check the text.
func Text(r io.Reader, maxBytes int) ([]byte, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if head, _ := buffered.Peek(2); string(head) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		r = unpacked
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(maxBytes)+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is truncated")
	case len(text) > maxBytes:
		return nil, fmt.Errorf("such a file may be at most %d MB", maxBytes>>20)
	}
	return text, err
}

// Split parts text at its commas, semicolons or tabs. It leaves out comments.
func Split(text []byte) (lines []Line, err error) {
	if !utf8.Valid(text) {
		return nil, errors.New("this is not UTF-8 text; save it as CSV in UTF-8")
	}
	records := csv.NewReader(bytes.NewReader(text))
	records.Comma, records.FieldsPerRecord = separator(text), -1
	records.TrimLeadingSpace = records.Comma != '\t'
	for {
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		// A name may start with a hashtag, so a comment needs a space after its mark.
		if joined := strings.Join(cells, ""); joined != "" && joined != "#" && !strings.HasPrefix(cells[0], "# ") {
			number, _ := records.FieldPos(0)
			lines = append(lines, Line{number, cells})
		}
	}
}

// separator returns a tab or a semicolon if most lines have one outside quotes, and else a comma.
func separator(text []byte) rune {
	for _, candidate := range "\t;" {
		with, all := 0, 0
		for line := range bytes.Lines(text) {
			if len(bytes.TrimSpace(line)) == 0 || line[0] == '#' {
				continue
			}
			all++
			for i, part := range bytes.Split(line, []byte{'"'}) {
				if i%2 == 0 && bytes.ContainsRune(part, candidate) {
					with++
					break
				}
			}
		}
		if 3*with >= 2*all && with > 0 {
			return candidate
		}
	}
	return ','
}

// Number reads a number with a decimal point or a decimal comma.
func Number(text string) (float64, error) { return strconv.ParseFloat(DecimalPoint(text), 64) }

// DecimalPoint turns a decimal comma into a point.
func DecimalPoint(text string) string { return strings.Replace(text, ",", ".", 1) }
