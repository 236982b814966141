package known

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

func newYork() *time.Location {
	zone, _ := time.LoadLocation("America/New_York")
	return zone
}

// tidy returns the lines that Write gives for the text, without the header.
func tidy(text string) (string, error) {
	events, err := Read(strings.NewReader(text), newYork())
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = Write(&out, events)
	_, lines, _ := strings.Cut(out.String(), "\n")
	return strings.TrimSpace(lines), err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		clean = "name,start,end,lat,lon,radius_m,tags\nGala,2016-01-23T19:30:00-05:00,2016-01-24T01:00:00-05:00,40.5,-73.25,1500,met café\n"
		want  = "Gala,2016-01-23T19:30:00-05:00,2016-01-24T01:00:00-05:00,40.5,-73.25,1500,met café,,"
	)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":          clean,
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", ",\r\n") + ",,,,,,\r\n",
		"UTF-16, tabs":   wide,
		"title, comment": "Events of 2016\n\n# from the permits office\n" + clean,
		"semicolons":     "Event;From;To;Latitude;Longitude;Radius;Hashtags\nGala;23.01.2016 19:30;24.01.2016 01:00;40,5;-73,25;1,5km;\"#Met, #Café\"\n",
		"times of day":   "Date, Start Time, End Time, Title, Notes, Lat, Lng, Radius (m), Tags\n1/23/2016, 7:30 PM, 1:00 AM, Gala, \"a; b\", 40.5, -73.25, 1500, met|café",
		"another zone":   strings.ReplaceAll(clean, "2016-01-23T19:30:00-05:00", "2016-01-24T00:30:00Z"),
	} {
		if got, err := tidy(text); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestPlainLists(t *testing.T) {
	const shortDay = "2016-03-13T00:00:00-05:00,2016-03-14T00:00:00-04:00,,,,,,"
	for text, want := range map[string]string{
		"2016-03-13":                          "2016-03-13," + shortDay,
		"date\n2016-03-13\n":                  "2016-03-13," + shortDay,
		"13 Mar 2016,#1":                      "#1," + shortDay,
		"10,2016-03-13,2016-03-13":            "10," + shortDay,
		"start,end\n2016-03-13,2016-03-13":    "2016-03-13," + shortDay,
		"2016-03-13 00:00,2016-03-14 00:00\n": "2016-03-13," + shortDay,
		"13/03/2016\n01/02/2016":              "2016-03-13," + shortDay + "\n2016-02-01,2016-02-01T00:00:00-05:00,2016-02-02T00:00:00-05:00,,,,,,",
		"name,start,end\n":                    "",
	} {
		if got, err := tidy(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                                       "is empty",
		"caf\xe9,2016-01-23":                       "not UTF-8",
		"01/02/2016":                               "could be each other",
		"2016-02-30":                               `"2016-02-30" is not a time`,
		"2016-01-23\nChristmas":                    `line 2: "Christmas" is neither a date`,
		"2016-01-23 14:00":                         "has a time of day but no end",
		"2016-01-23,2016-01-21":                    "is not after the start",
		"2016-01-23,2016-01-24,40.5,-73.2":         "add a header",
		"name,start\nGala,\n":                      "line 2: there is no date",
		"name,start\nGala, the,2016-01-23":         "more cells than the header",
		"start,from\n":                             "mean the same",
		"date,lat,lon\n2016-01-23,40.5,":           "not a latitude and a longitude",
		"date,lat,lon\n2016-01-23,NaN,1":           "not a latitude and a longitude",
		"day;lat;lon;radius\n2016-01-23;1;1;1,500": "can be read two ways",
		strings.Repeat("2016-01-23\n", 2<<20):      "at most 16 MB",
	} {
		if _, err := tidy(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadUndoesWrite(t *testing.T) {
	zone := newYork()
	rapid.Check(t, func(t *rapid.T) {
		start := time.Unix(rapid.Int64Range(1e6, 4e9).Draw(t, "start"), 0).In(zone)
		want := event.Known{
			Name: rapid.StringMatching(`[a-zé]([a-z ,;"\t]*[a-z"])?`).Draw(t, "name"), Start: start, End: start.Add(time.Hour),
			Centre:  &geo.Point{Lat: rapid.Float64Range(-90, 90).Draw(t, "lat"), Lon: rapid.Float64Range(-180, 180).Draw(t, "lon")},
			RadiusM: rapid.Float64Range(0, 1e5).Draw(t, "radius"), Tags: []string{"a1", "b2"}, Kind: event.Lull, LongestHours: 12,
		}
		var file bytes.Buffer
		if err := Write(&file, []event.Known{want}); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(&file, zone); err != nil || !reflect.DeepEqual(got, []event.Known{want}) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("name,start,end,lat,lon,radius_m,tags\nGala,2016-01-23 19:30,01:00,40.5,-73.25,1km,met\n")
	f.Add("23.01.2016;Storm\n")
	f.Fuzz(func(t *testing.T, text string) {
		events, _ := Read(strings.NewReader(text), time.UTC)
		for _, k := range events {
			if !k.End.After(k.Start) || k.Start.IsZero() || k.Name == "" || !(k.RadiusM >= 0) {
				t.Errorf("read %+v", k)
			}
		}
	})
}
