package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

func TestDetectionTable(t *testing.T) {
	want := `3 events in 25,871 posts: houston, 1 Sep 2017 to 14 Sep 2017 (America/Chicago time)

#  WHEN                    WHERE          KIND   POSTS  USUAL           ONCE IN  ABOUT
1  Sun 10 Sep 10:00-15:30  near Bellaire  surge    171    4.2   x41  100+ years  #texans
2  Tue  5 Sep 06:00, 54 h  citywide       lull   1,200  3,000  -60%     3 years
... and 1 more; --top 0 opens every story, and the other formats hold them all.

Most unusual days:
  Sun 2017-09-10
  Sat 2017-09-09
  Fri 2017-09-08
1 gap in the data, not judged: Sun 3 Sep 2017 02:00-09:00
`
	if got := render(t, Detection(houston(t), nil, 2), Options{Spell: asFlag}); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTableAlignsWideScripts(t *testing.T) {
	document := Document{table: func(text *terminal) {
		text.Table([]tableColumn{{Title: "TAG", Max: 6}, {Title: "EMPTY"}, {Title: "N", Right: true}},
			[][]string{{"東京", "", "7"}, {"longer than six", "", "10"}})
	}}
	want := "TAG      N\n東京     7\nlonge…  10\n"
	if got := render(t, document, Options{Format: FormatTable}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"=", "+", "-", "@", "\t", "\r", "\n", " ", `"`, ",", "\x1b[2J", "\x9b", "\u009b", "\u202e", "a"})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(r, "pieces"), "")
		result := houston(t)
		e := &result.Events[0]
		e.Place, e.Planned, e.Tags, e.Samples = text, text, []string{text}, []string{text}
		e.Because, e.Venue, e.Novelty = text, text, rapid.SampledFrom(event.Novelties()).Draw(r, "novelty")
		document := Detection(result, nil, 0)

		table := render(t, document, Options{Format: FormatTable})
		if strings.ContainsFunc(table, func(c rune) bool { return c != '\n' && unicode.IsControl(c) || c == '\u202e' }) {
			r.Errorf("the table steers the terminal: %q", table)
		}
		rows, err := csv.NewReader(strings.NewReader(render(t, document, Options{Format: FormatCSV}))).ReadAll()
		if err != nil || len(rows) != 4 {
			r.Fatalf("read %d rows: %v", len(rows), err)
		}
		for i, cell := range rows[1] {
			if rows[0][i] != "lon" && strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@\t\r") == 0 {
				r.Errorf("%s is a formula: %q", rows[0][i], cell)
			}
		}
	})
}

func TestCSVCells(t *testing.T) {
	for _, c := range []struct {
		cell any
		want string
	}{
		{nil, ""},
		{(*float64)(nil), ""},
		{math.NaN(), ""},
		{math.Inf(1), ""},
		{time.Time{}, ""},
		{-3, "-3"},
		{new(-0.00001), "-0.00001"},
		{float32(0.1), "0.1"},
		{true, "true"},
		{time.Monday, "Monday"},
		{"-3", "'-3"},
		{[]string{"=a", "b"}, "'=a b"},
		{"a=b", "a=b"},
		{time.Date(2017, 9, 10, 10, 0, 0, 0, time.FixedZone("", -5*3600)), "2017-09-10T10:00:00-05:00"},
	} {
		if got := csvCell(c.cell); got != c.want {
			t.Errorf("%#v gave %q, want %q", c.cell, got, c.want)
		}
	}
}

func TestEverySeriesOfADetection(t *testing.T) {
	rows := map[string]int{"events": 3, "days": 14, "gaps": 1, "timeline": 14 * 24}
	for _, name := range DetectionSeries() {
		text := render(t, Detection(houston(t), nil, 1), Options{Format: FormatCSV, Series: name})
		// The reader fails on a row that is not as long as the header.
		if records, err := csv.NewReader(strings.NewReader(text)).ReadAll(); err != nil || len(records) != 1+rows[name] {
			t.Errorf("%s has %d lines, want a header and %d: %v", name, len(records), rows[name], err)
		}
	}
}

func TestEventsAsGeoJSON(t *testing.T) {
	var collection struct {
		Type     string
		Features []struct {
			Geometry   geometry
			Properties map[string]any
		}
	}
	if err := json.Unmarshal([]byte(render(t, Detection(houston(t), nil, 1), Options{Format: FormatGeoJSON})), &collection); err != nil {
		t.Fatal(err)
	}
	if collection.Type != "FeatureCollection" || len(collection.Features) != 3 {
		t.Fatalf("got %+v", collection)
	}
	game, storm := collection.Features[0], collection.Features[1]
	if game.Geometry.Type != "Polygon" || game.Properties["start"] != "2017-09-10T10:00:00-05:00" || game.Properties["methods"] != "scan moran" {
		t.Errorf("the game is %+v", game)
	}
	if storm.Geometry.Type != "" {
		t.Errorf("the storm is at %+v", storm.Geometry)
	}
}

// The expected shape is an example of RFC 7946, section 3.1.9.
func TestShapesAreCutAtTheAntimeridian(t *testing.T) {
	box := polygonOf([]geo.Point{{Lon: 170, Lat: 40}, {Lon: -170, Lat: 40}, {Lon: -170, Lat: 50}, {Lon: 170, Lat: 50}})
	want := `{"type":"MultiPolygon","coordinates":[[[[170,40],[180,40],[180,50],[170,50],[170,40]]],` +
		`[[[-180,40],[-170,40],[-170,50],[-180,50],[-180,40]]]]}`
	if got := string(must(json.Marshal(box))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	for _, format := range Formats() {
		if err := houstonPage(t).Write(fullDisk{}, Options{Format: format}); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestAStoryIsOneRowThatOpens(t *testing.T) {
	result := houston(t)
	result.Events[0].Story, result.Events[2].Story, result.Events[0].TimesHere = "game", "game", 33
	closed, opened := render(t, Detection(result, nil, 20), Options{Format: FormatTable}), render(t, Detection(result, nil, 0), Options{Format: FormatTable})
	if !strings.Contains(closed, "33rd  +1 in ") || strings.Contains(closed, "\n+  ") || !strings.Contains(opened, "\n+  ") {
		t.Errorf("closed:\n%s\nopened:\n%s", closed, opened)
	}
}
