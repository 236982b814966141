package census

import (
	"iter"
	"math"

	"github.com/paulmach/orb"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
)

// shear bounds how much longer a distance is on the plane than on the Earth, far from the origin.
const shear = 1.5

// near yields the cells that may have visits in a place.
func (c *Census) near(place geo.Place) iter.Seq2[counts.Square, []sighting] {
	reach := int32(min(shear*place.RadiusM/counts.CellMetres+1, math.MaxInt16))
	middle := counts.CellAt(c.plane.Project(place.Centre), 0)
	around := counts.Square{X: middle.X - reach, Y: middle.Y - reach, Side: 2*reach + 1}
	return func(yield func(counts.Square, []sighting) bool) {
		if int(around.Side)*int(around.Side) < len(c.cells) {
			for _, cell := range around.Cells(0) {
				if sightings := c.cells[cell]; len(sightings) > 0 && !yield(cell, sightings) {
					return
				}
			}
			return
		}
		for cell, sightings := range c.cells {
			if !yield(cell, sightings) {
				return
			}
		}
	}
}

// edgeOf returns a test for the cells that a place's edge may cross. Any other lies wholly inside or outside.
func edgeOf(place geo.Place, plane geo.Plane) func(counts.Square) bool {
	const step = counts.CellMetres / 4
	crossed := map[counts.Square]bool{}
	for _, part := range place.Outline {
		for _, ring := range part {
			for i, to := range ring {
				from := ring[(i+len(ring)-1)%len(ring)]
				steps := int(shear*geo.Distance(pointOf(from), pointOf(to))/step) + 1
				for n := range steps {
					way := float64(n) / float64(steps)
					at := plane.Project(pointOf(orb.Point{from[0] + way*(to[0]-from[0]), from[1] + way*(to[1]-from[1])}))
					for _, corner := range [...]geo.XY{{X: -step, Y: -step}, {X: -step, Y: step}, {X: step, Y: -step}, {X: step, Y: step}} {
						crossed[counts.CellAt(geo.XY{X: at.X + corner.X, Y: at.Y + corner.Y}, 0)] = true
					}
				}
			}
		}
	}
	return func(cell counts.Square) bool {
		return crossed[cell] || math.Abs(geo.Distance(plane.Unproject(cell.Centre()), place.Centre)-place.RadiusM) <= counts.CellMetres
	}
}

// holderOf returns a test for the sightings in a place. It takes a circle as flat, but for a rim as wide as that can be wrong.
func holderOf(place geo.Place) func(*sighting) bool {
	sin, cos := math.Sincos(place.Centre.Lat * math.Pi / 180)
	rim := 2 * place.RadiusM / geo.EarthRadius * (1 + math.Abs(sin)/cos)
	if place.Outline != nil || rim > 0.1 {
		return func(s *sighting) bool { return place.Contains(s.point()) }
	}
	inner, outer := place.RadiusM*(1-rim)/geo.MetresPerDegree, place.RadiusM*(1+rim)/geo.MetresPerDegree
	return func(s *sighting) bool {
		at := s.point()
		north, east := at.Lat-place.Centre.Lat, geo.WrapLon(at.Lon-place.Centre.Lon)*cos
		squared := north*north + east*east
		return squared < inner*inner || squared <= outer*outer && place.Contains(at)
	}
}

func pointOf(corner orb.Point) geo.Point { return geo.Point{Lat: corner.Lat(), Lon: corner.Lon()} }
