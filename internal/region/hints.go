package region

import (
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
)

func isClockReading(flags post.Flag) bool {
	return flags&(post.WallClock|post.DateOnly) == post.WallClock
}

// doubtClocks speaks up if the times make the city's night busy, and would make it quiet if
// clock readings were taken as UTC, or UTC as clock readings.
func doubtClocks(p *post.Posts, name string, zone *time.Location, zoneOfReadingsKnown bool) *advice.Note {
	const hour, sampled = 3600, 50_000
	var readings, instants hours
	for i := 0; i < p.Len(); i += p.Len()/sampled + 1 {
		at := (p.Time[i]%clock.SecondsPerDay + clock.SecondsPerDay) / hour % 24
		if isClockReading(p.FlagsOf(i)) {
			readings[at] += p.WeightOf(i)
		} else if !p.Is(i, post.DateOnly) {
			instants[at] += p.WeightOf(i)
		}
	}
	middle := p.Time[p.Len()/2]
	offset := int(clock.New(zone).Wall(middle)-middle) / hour
	switch {
	case !zoneOfReadingsKnown && readings.sleepBetter(0, offset):
		return new(advice.Notef("the times of %s have no offset and were taken as %s, which makes its nights busy", name, zone).
			With("they look like UTC, and if so, give", advice.InputZone.Is("UTC")))
	case instants.sleepBetter(offset, 0) && 2*instants.night(offset) > instants.evenNight():
		return new(advice.Notef("the times of %s are marked as UTC, which makes its nights busy", name).
			With("they look like local times, and if so, give", advice.IgnoreOffsets.Is("true")))
	}
	return nil
}

// hours counts posts by the hour of the day.
type hours [24]int

// night returns the posts from 01:00 to 06:00, once the clocks are moved on by some hours.
func (h *hours) night(shift int) (posts int) {
	for hour := 1; hour < 6; hour++ {
		posts += h[(hour-shift+24)%24]
	}
	return posts
}

// evenNight returns what night would if all hours were alike.
func (h *hours) evenNight() (posts int) {
	for _, count := range h {
		posts += count
	}
	return posts * 5 / 24
}

// sleepBetter reports whether the night is busy with the shift that is taken, and quiet with another.
func (h *hours) sleepBetter(taken, other int) bool {
	const enough = 20
	even := h.evenNight()
	peaksAtNight := 2*h.night(taken) > 3*even
	return even >= enough && h.night(other) < even && (peaksAtNight || h.night(taken) > 2*h.night(other)+enough+5)
}

// markDates flags posts as having no time of day if all are at the start of a local day, and not of just one.
func markDates(p *post.Posts, zone *time.Location) {
	local := clock.New(zone)
	if slices.ContainsFunc(p.Time, func(unix int64) bool { return local.Wall(unix)%clock.SecondsPerDay != 0 }) || slices.Min(p.Time) == slices.Max(p.Time) {
		return
	}
	p.Mark(post.DateOnly)
}

// swapError says that posts are far from any town, and would be in one if their
// latitudes and longitudes were exchanged.
func swapError(centre geo.Point) error {
	const townM, wildernessM, town = 25_000, 100_000, 20_000
	swapped := geo.Point{Lat: centre.Lon, Lon: centre.Lat}
	if swapped.Lat < -90 || swapped.Lat > 90 || len(place.Within(centre, wildernessM, 1)) > 0 {
		return nil
	}
	if near := place.Within(swapped, townM, 1); len(near) == 0 || near[0].Population < town {
		return nil
	}
	return fmt.Errorf("latitude and longitude look swapped: the posts are around latitude %.3f, longitude %.3f, far from any town, "+
		"and the other way round they are in %s", centre.Lat, centre.Lon, place.City(swapped))
}
