package sites

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

func TestGather(t *testing.T) {
	friday := time.Date(2025, 5, 2, 0, 0, 0, 0, time.UTC)
	at := func(lat float64, hour int) event.Event {
		start := friday.Add(time.Duration(hour) * time.Hour)
		return event.Event{Scope: event.Local, Place: "near Town", Lat: lat, RadiusM: 100, Start: start, End: start.Add(time.Hour), Observed: 30, Expected: 5}
	}
	events := []event.Event{at(50, 23), at(50.001, 25), at(50, 168+24), at(50.02, 9), at(50.2, 9), {Scope: event.Citywide}}
	var got []string
	for _, f := range Gather("town", events, []geo.Place{
		{Name: "Hall", Centre: geo.Point{Lat: 50}, RadiusM: 50},
		{Name: "Unused", Centre: geo.Point{Lat: 51}, RadiusM: 50},
		{Name: "North", Centre: geo.Point{Lat: 50}, RadiusM: 5000, District: true},
	}) {
		got = append(got, fmt.Sprint(f.Site.Name, " ", f.Site.Events, " ", f.Site.Excess, " ", cmp.Or(f.Site.Typical, new(event.Typical)).Start))
	}
	if want := []string{"North 4 100 00:00", "Hall 3 75 00:00", "near Town 1 25 09:00", "near Town (2) 1 25 09:00", "Unused 0 0 "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAirportIsOnePlaceThatHoldsAllItsTerminals(t *testing.T) {
	const name = "John F Kennedy International Airport (JFK)"
	terminal := func(lon float64) event.Event {
		return event.Event{Scope: event.Local, Place: name, Venue: name, Lat: 40.642, Lon: lon, RadiusM: 100}
	}
	found := Gather("town", []event.Event{terminal(-73.791), terminal(-73.79), terminal(-73.768)}, nil)
	if len(found) != 1 || !found[0].Place.Contains(geo.Point{Lat: 40.642, Lon: -73.768}) {
		t.Errorf("got %+v", found)
	}
}

func TestASiteHasItsIdentifierAndASimplerOutline(t *testing.T) {
	ward := geo.Outlined("Ward", orb.MultiPolygon{{{{0, 0}, {0.01, 0.00001}, {0.02, 0}, {0, 0.02}, {0, 0}}}})
	ward.ID = "007"
	found := Gather("town", nil, []geo.Place{ward})[0]
	if want := (orb.MultiPolygon{{{{0, 0}, {0.02, 0}, {0, 0.02}, {0, 0}}}}); found.Site.ID != "007" || !found.Site.Outline.Equal(want) || len(found.Place.Outline[0][0]) != 5 {
		t.Errorf("got %+v", found)
	}
}
