package delimited

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/read/internal/table"
)

// splitAll returns the records of the text, taken in pieces of about a size.
func splitAll(d dialect, text string, size int) (records [][]string, err error) {
	s := table.NewStream(strings.NewReader(text), size, nil)
	for {
		piece, err := s.Take(nil, d.cut)
		if err != nil || len(piece) == 0 {
			return records, err
		}
		b := table.Batch{Data: piece}
		for at := 0; at < len(piece); {
			cells := make([]table.Span, d.split(&b, at, len(piece), nil).cells)
			r := d.split(&b, at, len(piece), cells)
			var record []string
			for _, cell := range cells { // encoding/csv drops the '\r' of a line end inside quotes
				record = append(record, strings.ReplaceAll(string(b.Text(cell)), "\r\n", "\n"))
			}
			if r.end > at { // and passes over empty lines
				records = append(records, record)
			}
			at = r.next
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "a,\"b\n\"\"c\"\"\",d\r\n\r\n,\"\"\n", "\"open\nx,y\n\"z\" w,5\" tall\n", "\"a\",\"\n\",\",\"\n\"\"\"\"\nend\r", "\"a\nb,c\"\n",
	} {
		f.Add(seed, uint16(3), uint8(0))
		f.Add(seed, uint16(2100), uint8(200))
	}
	f.Fuzz(func(t *testing.T, text string, size uint16, copies uint8) {
		text = strings.Repeat(text[:min(len(text), 300)], 1+int(copies)) // long enough for cut to start from the end
		for _, separator := range ",\t" {
			d, text := dialect{separator: byte(separator), lineEnd: '\n'}, strings.ReplaceAll(text, ",", string(separator))
			whole, wholeErr := splitAll(d, text, len(text)+1)
			pieces, piecesErr := splitAll(d, text, 1+int(size))
			if (wholeErr == nil) != (piecesErr == nil) || wholeErr == nil && !slices.EqualFunc(whole, pieces, slices.Equal) {
				t.Fatalf("in pieces: %q, %v; whole: %q, %v", pieces, piecesErr, whole, wholeErr)
			}
			standard := csv.NewReader(strings.NewReader(text))
			standard.FieldsPerRecord = -1
			if want, err := standard.ReadAll(); err == nil && separator == ',' && (wholeErr != nil || !slices.EqualFunc(whole, want, slices.Equal)) {
				t.Fatalf("got %q, %v; encoding/csv gives %q", whole, wholeErr, want)
			}
		}
	})
}

// FuzzEscapes writes cells as MySQL does, and reads them back.
func FuzzEscapes(f *testing.F) {
	f.Add("a,b", "two\nlines\\", `say "hi"`, uint16(3))
	f.Add("\t", `"`, "\r\n", uint16(50))
	f.Fuzz(func(t *testing.T, a, b, c string, size uint16) {
		for _, separator := range []string{",", "\t"} {
			d := dialect{separator: separator[0], lineEnd: '\n', backslashes: true}
			whole, wholeErr := splitAll(d, a, len(a)+1)
			pieces, piecesErr := splitAll(d, a, 1+int(size))
			if (wholeErr == nil) != (piecesErr == nil) || wholeErr == nil && !slices.EqualFunc(whole, pieces, slices.Equal) {
				t.Fatalf("in pieces: %q, %v; whole: %q, %v", pieces, piecesErr, whole, wholeErr)
			}
			escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, separator, `\`+separator, "\n", "\\\n", "\r", `\r`).Replace
			row := escape(a) + separator + escape(b) + separator + escape(c) + "\n"
			want := strings.Split(strings.ReplaceAll(a+"\xff\xfe"+b+"\xff\xfe"+c, "\r\n", "\n"), "\xff\xfe")
			got, err := splitAll(d, row+row, 1+int(size))
			if len(want) == 3 && (err != nil || len(got) != 2 || !slices.Equal(got[1], want)) {
				t.Fatalf("%q gives %q, %v", row, got, err)
			}
		}
	})
}

func TestBackslashesAreEscapesOnlyWhereRowsThenFit(t *testing.T) {
	for text, want := range map[string]bool{
		"a,b\n1,two\\\nlines\n":        true,
		"a,b\n\"say \\\"x,y\\\"\",2\n": true,
		"a,b\n1,\\N\n":                 true,
		"a,b\nC:\\dir\\,2\n":           false,
		"a,b\n1,¯\\_(ツ)_/¯\n":          false,
	} {
		if got := (dialect{separator: ',', lineEnd: '\n'}).withEscapes([]byte(text), 2).backslashes; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
