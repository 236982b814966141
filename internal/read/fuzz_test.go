package read

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// splitAll returns the records of the text, taken in pieces of about a size.
func splitAll(d dialect, text string, size int) (records [][]string, err error) {
	s := &stream{input: strings.NewReader(text), size: size}
	for {
		piece, err := s.take(nil, d.cut)
		if err != nil || len(piece) == 0 {
			return records, err
		}
		b := batch{data: piece}
		for at := 0; at < len(piece); {
			cells := make([]span, d.split(&b, at, len(piece), nil).cells)
			r := d.split(&b, at, len(piece), cells)
			var record []string
			for _, cell := range cells { // encoding/csv drops the '\r' of a line end inside quotes
				record = append(record, strings.ReplaceAll(string(b.text(cell)), "\r\n", "\n"))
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
			d, text := dialect{byte(separator), '\n'}, strings.ReplaceAll(text, ",", string(separator))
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

func FuzzTime(f *testing.F) {
	for _, seed := range []string{
		"2016-01-23T14:05:00.5+05:30", "2016-02-29 23:59:59", "4/1/2014 0:11:00", "Tue May 03 21:29:23 +0000 2022", "2026 Oct 26 10:48:03 PM",
		"1453575900000", "42392,5868", "20160123T1405Z", "23.01.16 14h05",
	} {
		f.Add(seed, "%d/%m/%Y %I:%M %p%z", int64(1453575900))
	}
	f.Fuzz(func(t *testing.T, text, pattern string, unix int64) {
		got, fault := newTimeParser().parse([]byte(text))
		if quick, ok := newTimeParser().rfc3339([]byte(text)); ok {
			if slow, ok := newTimeParser().anyForm([]byte(text)); !ok || slow != quick {
				t.Fatalf("the quick way gives %+v, the slow one %+v, %v", quick, slow, ok)
			}
		}
		if want, err := time.Parse(time.RFC3339, text); err == nil && fault == 0 && got.unix != want.Unix() {
			t.Fatalf("got %d, want %d", got.unix, want.Unix())
		}
		for unit := range clockDotted + 1 {
			addClock(got, []byte(text), unit)
		}
		if format, err := parseTimeFormat(pattern); err == nil {
			(&timeParser{format: format}).parse([]byte(text))
		}
		moment := time.Unix(1e8+int64(uint64(unix)%3e9), 0).UTC()
		for _, layout := range []string{time.RFC3339, time.RubyDate, time.RFC1123, "1/2/2006 3:04:05 PM", "2006 Jan 02 03:04:05 PM", "20060102150405"} {
			if got, fault := newTimeParser().parse([]byte(moment.Format(layout))); fault != 0 || got.unix != moment.Unix() {
				t.Fatalf("%s gives %+v, %v", moment.Format(layout), got, fault)
			}
		}
	})
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"40.712776", "-74,00597", "40.71277649999999", "1.00000005", "4e1", `40°42'46"N`, "1,234", "1.14E+18", "POINT (1 2)", "[[1,2],[3,4]]",
		"0101000000713D0AD7A38052C07B14AE47E15A4440",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell := []byte(text)
		got, fault := parseDegrees(cell)
		want, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err == nil && math.Abs(want) <= 180 && !strings.ContainsAny(text, "xX_") && (fault != 0 || got != geo.ToE7(want)) {
			t.Fatalf("got %d, %v; want %v", got, fault, want)
		}
		if _, plain := plainDegrees(cell); plain && err != nil || fault == 0 && math.Abs(got.Degrees()) > 180 {
			t.Fatalf("took it for %d", got)
		}
		if count, fault := parseCount(cell, '.'); fault == 0 && (count < 1 || count > MaxCount) {
			t.Fatalf("took it for a count of %d", count)
		}
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text && n != noValue && hashID(cell) != hashInteger(n) {
			t.Fatal("an id differs as text and as a number")
		}
		parsePoint(cell, byBrackets)
		_, _, _ = parseBox(cell)
	})
}

func FuzzHashtags(f *testing.F) {
	for _, seed := range []string{"#a #B_1,#café", "＃全角 #话题#好", "http://a.b/#c &#39;", `["a b",{"tag":"c"}]`, "#हिन्दी #İz"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tags := range [][]string{Hashtags(text), SplitTags(text)} {
			for i, tag := range tags {
				if tag == "" || !utf8.ValidString(tag) || strings.ContainsAny(tag, "# \n\x1b") || slices.Index(tags, tag) != i {
					t.Fatalf("got %q", tags)
				}
			}
		}
		if before := Hashtags(text); len(before) < 100 && len(text) < 200 && !slices.Contains(Hashtags(text+" #last"), "last") {
			t.Fatal("the text hides a tag that follows it")
		}
	})
}

func FuzzFlatJSON(f *testing.F) {
	f.Add(`{"a":1,"b":"x","c":[1,"]"]}`, `{ "b" : null, "c":"\"", "a":-1.5 }`)
	f.Add(`{"a":1e3,"b":true}`, `{"a":"1","a":2,"b":"\u00e9"}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		scanner := flatScanner{keys: []string{"a", "b"}}
		for _, text := range []string{first, second} {
			cells := make([]span, 2)
			if !scanner.scan([]byte(text), 0, cells) {
				continue
			}
			record, err := fastjson.Parse(text)
			if nested := strings.ContainsAny(text[strings.IndexByte(text, '{')+1:], "[{"); err != nil {
				if !nested { // what is inside brackets is not checked
					t.Fatalf("took %q, which is not JSON: %v", text, err)
				}
				continue
			}
			for i, key := range scanner.keys {
				got, want := text[cells[i].from:cells[i].to], string(dotted(key)(nil, record, nil))
				if got != want && !strings.ContainsAny(want, "[{") {
					t.Fatalf("%s of %q is %q, want %q", key, text, got, want)
				}
			}
		}
	})
}

func FuzzBody(f *testing.F) {
	for _, seed := range []string{
		"time,lat,lon,text\n2016-01-23 14:05,40.7,-74,#a\n", "Title\ndate;time;geom;count\n1.2.2016;14.05;POINT (1 2);3\n",
		`{"id":1,"time":1453575900,"lat":1,"lon":2,"tags":["a"],"source":"x"}` + "\n{",
		`{"data":[{"created_at":"2016-01-23T19:05:00Z","geo":{"place_id":"a"}}],"includes":{"places":[{"id":"a","geo":{"bbox":[1,2,3,4]}}]}}`,
		`[{"geometry":{"type":"Point","coordinates":[1,2]},"properties":{"time":"2016-01-23"}}, 7]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		result, err := Body(t.Context(), bytes.NewReader(body), Options{Load: LoadAll, OnSkip: func(Skip) error { return nil }})
		if err != nil {
			return
		}
		rows := post.Concat(result.Posts).Len() // Concat reads every column
		for _, skipped := range result.Skipped {
			rows += skipped
		}
		if rows != result.Rows {
			t.Fatalf("%d of %d rows are accounted for", rows, result.Rows)
		}
	})
}
