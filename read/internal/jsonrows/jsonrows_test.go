package jsonrows

import (
	"strings"
	"testing"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/table"
)

func FuzzFlatJSON(f *testing.F) {
	f.Add(`{"a":1,"b":"x","c":[1,"]"]}`, `{ "b" : null, "c":"\"", "a":-1.5 }`)
	f.Add(`{"a":1e3,"b":true}`, `{"a":"1","a":2,"b":"\u00e9"}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		scanner := flatScanner{keys: []string{"a", "b"}}
		for _, text := range []string{first, second} {
			cells := make([]table.Span, 2)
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
				got, want := text[cells[i].From:cells[i].To], string(dotted(key)(nil, record, nil))
				if got != want && !strings.ContainsAny(want, "[{") {
					t.Fatalf("%s of %q is %q, want %q", key, text, got, want)
				}
			}
		}
	})
}

func TestPlatformsAreToldApart(t *testing.T) {
	for want, text := range map[string]string{
		"GeoJSON":         `{"features":[{"geometry":{"type":"Point","coordinates":[1,2]},"properties":{"time":1453575900}}]}`,
		"ArcGIS JSON":     `{"features":[{"geometry":{"x":1,"y":2},"attributes":{"date":1453575900000}}]}`,
		"Twitter archive": `window.YTD.tweets.part0 = [{"tweet":{"created_at":"","id_str":"1","full_text":""}}]`,
		"snscrape":        `{"date":"","rawContent":"","user":{"id":1}}`,
		"instaloader":     `{"node":{"taken_at_timestamp":1,"shortcode":"a"}}`,
		"JSON Lines":      `{"created_at":"2016-01-23","id_str":"1","user":{"id_str":"2"},"lat":1,"lon":2}`,
	} {
		source := table.Source{Stream: table.NewStream(strings.NewReader(text), table.PieceBytes, nil)}
		if !Matches(source.Peek(512)) {
			t.Fatalf("%s is not taken for JSON", want)
		}
		if got, err := Open(&source, new(table.Request)); err != nil || got.Format != want {
			t.Errorf("%s: got %+v, %v", want, got, err)
		}
	}
}
