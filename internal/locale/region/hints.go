package region

import (
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/post"
)

func isClockReading(flags post.Flag) bool {
	return flags&(post.WallClock|post.DateOnly) == post.WallClock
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
