package geo

import (
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// Place is an area with a name: a circle, or an outline within one.
type Place struct {
	Name string `json:"name"`
	// ID is its identifier in the user's file, such as a GEOID, if it has one.
	ID      string  `json:"id,omitempty"`
	Centre  Point   `json:"centre"`
	RadiusM float64 `json:"radius_m"`
	// Outline, if given, has the coordinates of a GeoJSON MultiPolygon. See [Outlined].
	Outline orb.MultiPolygon `json:"outline,omitempty"`
	// District says that it is a part of town, which holds many places, and not one venue.
	District bool `json:"district,omitempty"`
}

// Outlined returns the place with an outline, and with the circle that holds it.
func Outlined(name string, outline orb.MultiPolygon) Place {
	box := (&Polygon{bounds: boundsOf(outline)}).Bounds()
	p := Place{Name: name, Centre: box.Centre(), Outline: outline}
	for _, part := range outline {
		for _, corner := range part[0] {
			p.RadiusM = max(p.RadiusM, math.Ceil(Distance(p.Centre, Point{Lat: corner.Lat(), Lon: corner.Lon()})))
		}
	}
	return p
}

func boundsOf(outline orb.MultiPolygon) (bounds []orb.Bound) {
	for _, part := range outline {
		bounds = append(bounds, part.Bound())
	}
	return bounds
}

// Circle returns the circle that holds the place.
func (p Place) Circle() Circle { return Circle{Centre: p.Centre, RadiusM: p.RadiusM} }

// Bounds implements Area.
func (p Place) Bounds() Box { return p.Circle().Bounds() }

// Contains implements Area.
func (p Place) Contains(point Point) bool {
	return p.Circle().Contains(point) && (p.Outline == nil || planar.MultiPolygonContains(p.Outline, orb.Point{point.Lon, point.Lat}))
}

// Gap returns the metres from a point to the place, which are 0 inside it.
func (p Place) Gap(point Point) float64 {
	if p.Outline == nil || p.Contains(point) {
		return max(0, Distance(p.Centre, point)-p.RadiusM)
	}
	plane, gap := NewPlane(point), math.Inf(1)
	flat := func(corner orb.Point) orb.Point {
		at := plane.Project(Point{Lat: corner.Lat(), Lon: corner.Lon()})
		return orb.Point{at.X, at.Y}
	}
	for _, part := range p.Outline {
		for _, ring := range part {
			for i := 1; i < len(ring); i++ {
				gap = min(gap, planar.DistanceFromSegment(flat(ring[i-1]), flat(ring[i]), orb.Point{}))
			}
		}
	}
	return gap
}

// Check returns what is wrong with the place, if anything.
func (p Place) Check() error {
	if !onEarth(p.Centre.Lat, p.Centre.Lon) || !(p.RadiusM > 0) || math.IsInf(p.RadiusM, 0) {
		return fmt.Errorf("the place %q needs a latitude from -90 to 90, a longitude from -180 to 180 and a radius above 0", p.Name)
	}
	for _, part := range p.Outline {
		if len(part) == 0 || slices.ContainsFunc(part, func(ring orb.Ring) bool { return len(ring) < 3 }) {
			return fmt.Errorf("the outline of %q has a ring of fewer than three corners", p.Name)
		}
	}
	return nil
}
