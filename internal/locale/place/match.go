package place

import (
	"math"

	"github.com/throng/throng/geo"
)

// Match returns the indexes of the venue and of the district, among the user's places, that a
// crowd with a centre and a radius is at. Each is -1 if there is none.
func Match(places []geo.Place, centre geo.Point, radiusM float64) (venue, district int) {
	// People are picked up, and post, in the streets around a venue. One that is large draws more of them,
	// but a park says less than the hall inside it.
	const leastSlackM, mostSlackM, largeM, widestM = 120, 300, 200, 1000
	slack := min(max(radiusM, leastSlackM), mostSlackM)
	venue, district = -1, -1
	least := math.Inf(1)
	for i, p := range places {
		reach := p.RadiusM + slack
		switch {
		case math.Abs(p.Centre.Lat-centre.Lat)*geo.MetresPerDegree > reach || geo.Distance(p.Centre, centre) > reach:
		case p.District:
			if p.Contains(centre) && (district < 0 || p.RadiusM < places[district].RadiusM) {
				district = i
			}
		case radiusM <= max(widestM, 3*p.RadiusM):
			gap := p.Gap(centre)
			misfit := gap - min(p.RadiusM, largeM)/2 + max(0, p.RadiusM-largeM)/10 + geo.Distance(p.Centre, centre)/100
			if gap <= slack && misfit < least {
				venue, least = i, misfit
			}
		}
	}
	return venue, district
}
