package event_test

import (
	"fmt"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

func ExampleKnown_Matches() {
	kickOff := time.Date(2025, time.May, 3, 15, 0, 0, 0, time.UTC)
	match := event.Known{Start: kickOff, End: kickOff.Add(2 * time.Hour), Centre: &geo.Point{Lat: 51.555, Lon: -0.108}, RadiusM: 200}
	found := event.Event{Kind: event.Surge, Scope: event.Local, Start: kickOff.Add(time.Hour), End: kickOff.Add(3 * time.Hour), Lat: 51.556, Lon: -0.107}
	fmt.Println(match.Matches(found))
	// Output: true
}
