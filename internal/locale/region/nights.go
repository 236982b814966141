package region

import (
	"math"
	"time"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
)

// doubtClocks speaks up if the times make the city's night busy, and that would be explained
// by clock readings that are really in UTC, or by UTC that is really clock readings.
func doubtClocks(p *post.Posts, name string, zone *time.Location, zoneOfReadingsKnown bool) *advice.Note {
	const sampled = 50_000
	var readings, instants struct{ written, shifted dailyCurve }
	local := clock.New(zone)
	for i := 0; i < p.Len(); i += p.Len()/sampled + 1 {
		curves, summer := &instants, local.Time(p.Time[i]).IsDST()
		if isClockReading(p.FlagsOf(i)) {
			curves = &readings
		}
		if !p.Is(i, post.DateOnly) {
			curves.written.add(p.Time[i], summer, p.WeightOf(i))
			curves.shifted.add(local.Wall(p.Time[i]), summer, p.WeightOf(i))
		}
	}
	switch {
	case !zoneOfReadingsKnown && readings.shifted.explains(&readings.written):
		return new(advice.Notef("the times of %s have no offset and were taken as %s, which makes its nights busy", name, zone).
			With("that may be so, but if they should be quiet, the times could be in UTC: give", advice.InputZone.Is("UTC")))
	case instants.written.explains(&instants.shifted) && 2*instants.shifted.night() > instants.shifted.evenNight():
		return new(advice.Notef("the times of %s are marked as UTC, which makes its nights busy", name).
			With("that may be so, but if they should be quiet, the times could be local: give", advice.IgnoreOffsets.Is("true")))
	}
	return nil
}

// dailyCurve counts posts by the hour of the day, in standard time and in summer time.
type dailyCurve [2]struct {
	hours       [24]int
	rows, posts int
}

const nightHours = 5

func (c *dailyCurve) add(wall int64, summer bool, posts int) {
	season := &c[0]
	if summer {
		season = &c[1]
	}
	season.hours[(wall%clock.SecondsPerDay+clock.SecondsPerDay)/3600%24] += posts
	season.rows, season.posts = season.rows+1, season.posts+posts
}

// from returns the posts in a night's length of hours.
func (c *dailyCurve) from(start int) (posts int) {
	for hour := start; hour < start+nightHours; hour++ {
		posts += c[0].hours[hour%24] + c[1].hours[hour%24]
	}
	return posts
}

// night returns the posts from 01:00 to 06:00, and evenNight what it would if all hours were alike.
func (c *dailyCurve) night() int     { return c.from(1) }
func (c *dailyCurve) evenNight() int { return (c[0].posts + c[1].posts) * nightHours / 24 }

// sleepsAtNight reports whether the quietest hours start between midnight and 03:00.
func (c *dailyCurve) sleepsAtNight() bool {
	quietest := 0
	for start := range 24 {
		if c.from(start) < c.from(quietest) {
			quietest = start
		}
	}
	return quietest <= 3
}

// seasonsApart returns how far the shapes of summer and winter differ, or 0 if either has too few rows to tell.
func (c *dailyCurve) seasonsApart() (distance float64) {
	const enough = 500
	for hour := 0; hour < 24 && min(c[0].rows, c[1].rows) >= enough; hour++ {
		distance += math.Abs(float64(c[0].hours[hour])/float64(c[0].posts) - float64(c[1].hours[hour])/float64(c[1].posts))
	}
	return distance
}

// explains reports whether this reading of the times quiets a night that is busy as they are taken. People
// keep to the local clock all year, so a reading that moves their summer against their winter is the wrong one.
func (c *dailyCurve) explains(taken *dailyCurve) bool {
	const enough, clearly = 20, 0.85
	even := c.evenNight()
	busy := 2*taken.night() > 3*even || taken.night() > 2*c.night()+enough+5
	return even >= enough && busy && c.night() < even && c.sleepsAtNight() && taken.seasonsApart() >= clearly*c.seasonsApart()
}
