// Package place names points on the Earth, offline, from the GeoNames list of
// places with a thousand people or more.
package place

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/geo"
)

// Credit must be shown wherever the names are published.
const Credit = "Place names from GeoNames (geonames.org), CC BY 4.0"

const (
	nearM     = 8000   // beyond this, a description gives the distance and direction
	farthestM = 200000 // beyond this, a place says nothing about a point
)

// Place is a city, town, village or neighbourhood.
type Place struct {
	Name       string
	Point      geo.Point
	Population int // 0 if unknown
}

// Near describes a point by the closest place: "near Bellaire", "32 km north of
// Tonopah" or, far from any, by its coordinates.
func Near(at geo.Point) string {
	for _, radius := range []float64{nearM, farthestM} {
		closest, distance := Place{}, math.Inf(1)
		visit(at, radius, func(p Place, d float64) {
			if d < distance {
				closest, distance = p, d
			}
		})
		switch {
		case distance <= nearM:
			return "near " + closest.Name
		case distance <= farthestM:
			return fmt.Sprintf("%.0f km %s of %s", distance/1000, direction(closest.Point, at), closest.Name)
		}
	}
	return "at " + coordinates(at)
}

// City returns the name of the city that a region centred on the point would be
// called after or, far from any, the point's coordinates.
func City(at geo.Point) string {
	name, strongest := coordinates(at), 0.0
	for _, radius := range []float64{farthestM / 3, farthestM} {
		visit(at, radius, func(p Place, d float64) {
			if pull := p.pull(d); pull > strongest {
				name, strongest = p.Name, pull
			}
		})
		if strongest > 0 {
			break
		}
	}
	return name
}

// pull is about the population inside the area that the place is likely to
// cover, and falls quickly outside it. So a metropolis outweighs its boroughs,
// but not the next city.
func (p Place) pull(distanceM float64) float64 {
	const peoplePerM2, leastRadiusM = 3000e-6, 3000
	people := float64(p.Population + 1)
	radius := max(math.Sqrt(people/peoplePerM2/math.Pi), leastRadiusM)
	return people / (1 + math.Pow(distanceM/radius, 4))
}

// Within returns at most limit places inside the circle, the most populous first.
func Within(centre geo.Point, radiusM float64, limit int) []Place {
	var places []Place
	visit(centre, radiusM, func(p Place, _ float64) { places = append(places, p) })
	slices.SortStableFunc(places, func(a, b Place) int { return cmp.Compare(b.Population, a.Population) })
	return places[:min(len(places), max(limit, 0))]
}

func direction(from, to geo.Point) string {
	names := [...]string{"north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"}
	offset := geo.NewPlane(from).Project(to)
	eighths := int(math.Round(math.Atan2(offset.X, offset.Y) / (math.Pi / 4)))
	return names[(eighths+len(names))%len(names)]
}

func coordinates(p geo.Point) string {
	north, east := "N", "E"
	if p.Lat < 0 {
		north = "S"
	}
	if p.Lon < 0 {
		east = "W"
	}
	return fmt.Sprintf("%.2f%s %.2f%s", math.Abs(p.Lat), north, math.Abs(p.Lon), east)
}
