package known

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/geo"
)

var townPlaces = []geo.Place{
	{Name: "Théâtre St. Denis", Centre: geo.Point{Lat: 1, Lon: 1}, RadiusM: 80},
	{Name: "Madison Square", Centre: geo.Point{Lat: 2, Lon: 2}, RadiusM: 150},
	{Name: "Arena", Centre: geo.Point{Lat: 3.001, Lon: 3}, RadiusM: 60}, // its station
	{Name: "Arena", Centre: geo.Point{Lat: 3, Lon: 3}, RadiusM: 300},
	{Name: "Town Hall", Centre: geo.Point{Lat: 4, Lon: 4}, RadiusM: 50},
	{Name: "Town Hall", Centre: geo.Point{Lat: 4.1, Lon: 4}, RadiusM: 50},
	{Name: "Brooklyn", Centre: geo.Point{Lat: 5, Lon: 5}, RadiusM: 9000, District: true},
}

// plan returns a line for each entry, and then the notes.
func plan(text string, places []geo.Place) string {
	planned, notes, err := ReadPlanned(strings.NewReader(text), Setting{Zone: newYork(), Places: places, To: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, k := range planned {
		line := k.Name + " " + k.End.Sub(k.Start).String()
		if k.OpenEnded {
			line += "?"
		}
		if k.Centre != nil {
			line += fmt.Sprintf(" %s %v %v", k.Place, k.Centre.Lat, k.RadiusM)
		}
		if k.Size > 0 {
			line += fmt.Sprint(" size ", k.Size)
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, notes...), " | ")
}

func TestLocationsAreFoundAmongThePlaces(t *testing.T) {
	const notListed = "not among the places"
	for location, want := range map[string]string{
		"the theatre st denis":     "Théâtre St. Denis 1 80",
		"Hall 2, Arena, 1 Main St": "Arena 3 300",
		"Arena 1 Main St":          "Arena 3 300",
		"Arena (north gate)":       "Arena 3 300",
		"Brooklyn, NY":             "Brooklyn 5 9000",
		"6.5, -73.25":              " 6.5 250",
		"Madison Square Garden":    notListed,
		"Joe's Bar, Brooklyn":      notListed,
		"Town Hall":                "several places far apart",
	} {
		if got := plan(fmt.Sprintf("name,date,place\nGala,2024-03-02,%q", location), townPlaces); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", location, got, want)
		}
	}
}

func calendarOf(head string, events ...string) string {
	text := "\ufeffBEGIN:VCALENDAR\n" + head
	for _, e := range events {
		text += "BEGIN:VEVENT\n" + strings.ReplaceAll(e, " ", "\n") + "\nEND:VEVENT\n"
	}
	return text + "END:VCALENDAR\n"
}

func TestPlannedEntries(t *testing.T) {
	const evening = "DTSTART:20240302T190000 SUMMARY:"
	for _, c := range []struct{ text, want string }{
		{"name,start,venue\nA,2024-03-02 19:00,Arena", "A 4h0m0s? Arena 3 300"},
		{"name,start,end,location,radius\nA,2024-03-02 19:00,21:00,Arena,1km", "A 2h0m0s Arena 3 1000"},
		{"name,date,place,lat,lon\nA,2024-03-02,Arena,7,7", "A 24h0m0s  7 250"},
		{"name,date,Location 1,Location 2\nA,2024-03-02,Arena,Main St", "A 24h0m0s Arena 3 300"},
		{"Arena,2024-03-02", "Arena 24h0m0s Arena 3 300"},
		{"name,date,place\nA,2024-03-02,City-wide\nB,2024-03-02,", `A 24h0m0s | B 24h0m0s | taken as citywide, for want of a place: "B"`},
		{
			"name,date,place\nA,2024-03-02,Arena\nB,2024-03-02,Away\nC,2024-03-03,Away",
			`A 24h0m0s Arena 3 300 | left out, since the location is not among the places: "B" at "Away" (2 entries in all)`,
		},
		{
			"name;date;place;attendance;capacity\nA;2024-03-02;citywide;37.032;50000\nB;2024-03-02;citywide;;1,200\nC;2024-03-02;citywide;many;\nD;2024-03-02;citywide;900.0;",
			`A 24h0m0s size 37032 | B 24h0m0s size 1200 | C 24h0m0s | D 24h0m0s size 900 | a size that is no number is not used: "C"`,
		},
		{calendarOf("", evening+"A LOCATION:Arena", evening+"B"), `A 4h0m0s? Arena 3 300 | left out, for want of a location (it may be "citywide"): "B"`},
		{calendarOf("", evening+"A LOCATION:Arena GEO:3.002;3", evening+"B LOCATION:Arena GEO:8;8"), "A 4h0m0s? Arena 3 300 | B 4h0m0s?  8 250"},
		{calendarOf("", evening+"A LOCATION:Arena GEO:0;0", evening+"B X-APPLE-STRUCTURED-LOCATION;VALUE=URI:geo:8,9"), "A 4h0m0s? Arena 3 300 | B 4h0m0s?  8 250"},
		{calendarOf("X-WR-CALNAME:Arena\n", evening+"A DURATION:PT1H"), "A 1h0m0s Arena 3 300"},
		{calendarOf("", evening+"A STATUS:CANCELLED"), "it has no entry for the time of the posts"},
		{calendarOf("", "DTSTART:20240302 SUMMARY:Feast"), `Feast 24h0m0s | taken as citywide, for want of a place: "Feast"`},
	} {
		if got := plan(c.text, townPlaces); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
	if got := plan(calendarOf("", evening+"A LOCATION:Arena"), nil); !strings.HasPrefix(got, "no entry could be placed: left out, since no places were given") {
		t.Errorf("with no places: %s", got)
	}
}

func FuzzReadPlanned(f *testing.F) {
	f.Add("name,start,place,attendance,radius\nGala,2016-01-23 19:30,\"Arena, 1 Main St\",1200,1km\n")
	f.Fuzz(func(t *testing.T, text string) {
		planned, _, _ := ReadPlanned(strings.NewReader(text), Setting{Zone: time.UTC, Places: townPlaces})
		for _, k := range planned {
			if !k.End.After(k.Start) || !(k.Size >= 0) {
				t.Errorf("read %+v", k)
			}
		}
	})
}
