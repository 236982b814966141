// Package place names points on the Earth, offline, from the GeoNames list of
// places with a thousand people or more.
package place

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/geo"
)

// Credit must be shown wherever the names are published.
const Credit = "Place names from GeoNames (geonames.org), CC BY 4.0"

// farthestM is the distance beyond which a place says nothing about a point.
const farthestM = 200_000

// leastRadiusM is how far even a small town draws people.
const leastRadiusM = 3000

// Place is a city, town, village or neighbourhood.
type Place struct {
	Name       string
	Point      geo.Point
	Population int // 0 if unknown
	// Country is an ISO 3166 code, and Province and County are GeoNames' codes within it.
	Country, Province, County string
	// Section says that it is known to be a part of a town.
	Section bool
}

// Near describes a point by the closest place that will do: "near Bellaire", "1.4 km south of
// Chinatown" or, far from any, by its coordinates. In a city, another town's name does not do.
func Near(at geo.Point) string {
	const closeM, quarterM = 450, 8000
	city, found := cityAt(at)
	if !found {
		return "at " + coordinates(at)
	}
	inCity := geo.Distance(at, city.Point) <= city.radiusM()
	best, least := city, geo.Distance(at, city.Point)
	nearer := search{radiusM: min(least, farthestM)}
	if inCity {
		nearer.radiusM = min(least, quarterM)
	}
	nearer.visit(at, func(p Place, distance float64) {
		if inCity && !p.mayBePartOf(city) && distance > p.radiusM()+closeM {
			return
		}
		if distance < least {
			best, least, nearer.radiusM = p, distance, distance
		}
	})
	switch {
	case least <= closeM:
		return "near " + best.Name
	case best == city && inCity:
		return fmt.Sprintf("%s, %s %s of the centre", city.Name, kilometres(least), direction(city.Point, at))
	}
	return fmt.Sprintf("%s %s of %s", kilometres(least), direction(best.Point, at), best.Name)
}

func kilometres(metres float64) string {
	if metres < 2950 {
		return fmt.Sprintf("%.1f km", metres/1000)
	}
	return fmt.Sprintf("%.0f km", metres/1000)
}

// boroughPeople is the least population of a borough.
const boroughPeople = 150_000

// Borough returns the name of the borough or large town that a place is a part of, or "": of some
// places, the most populous first, the first that is larger, is in its county and reaches it.
func (p Place) Borough(among []Place) string {
	for _, whole := range among {
		if whole.Population < boroughPeople || whole.Population <= p.Population {
			break
		}
		if p.County != "" && p.County == whole.County && p.sharesProvince(whole) && geo.Distance(p.Point, whole.Point) <= whole.radiusM() {
			return whole.Name
		}
	}
	return ""
}

// mayBePartOf is false for a place that is known to be a town of its own. Boroughs are listed as towns, but are large.
func (p Place) mayBePartOf(city Place) bool {
	return p.sharesProvince(city) && (p.Section || p.Population == 0 || p.Population >= boroughPeople)
}

func (p Place) sharesProvince(other Place) bool {
	return p.Country == other.Country && p.Province == other.Province
}

// City returns the name of the city that the point is in or belongs with or, far from any, its coordinates.
func City(at geo.Point) string {
	if city, found := cityAt(at); found {
		return city.Name
	}
	return coordinates(at)
}

// Town returns the city that the point is in or, outside any, the nearest place. A suburb counts as its city,
// unless it is across a border. It then has only its own ground, though it may be the nearest place to the city's edge.
func Town(at geo.Point) (town Place, found bool) {
	city, found := cityAt(at)
	if !found {
		return Place{}, false
	}
	town, least := city, geo.Distance(at, city.Point)
	inCity := least <= max(city.radiusM(), leastRadiusM)
	visit(at, least, func(p Place, distance float64) {
		mayHold := !inCity || p.sharesProvince(city) || distance <= p.radiusM()
		if mayHold && distance < least {
			town, least = p, distance
		}
	})
	if inCity && town.sharesProvince(city) {
		return city, true
	}
	return town, true
}

func cityAt(at geo.Point) (city Place, found bool) {
	for _, radius := range []float64{farthestM / 3, farthestM} {
		stronger := search{radiusM: radius}
		stronger.visit(at, func(p Place, distance float64) {
			if pull := p.pull(distance); pull > stronger.floor { // no pull is above the population
				city, stronger.floor = p, pull
			}
		})
		if stronger.floor > 0 {
			return city, true
		}
	}
	return Place{}, false
}

// radiusM is about how far the place reaches.
func (p Place) radiusM() float64 {
	const peoplePerM2, denseTownM = 3000e-6, 1000
	radius := math.Sqrt(float64(p.Population+1) / peoplePerM2 / math.Pi)
	if radius < 3*denseTownM { // a small town beside a city is dense
		return min(radius, denseTownM)
	}
	return radius
}

// pull is about the population inside the area that the place is likely to
// cover, and falls quickly outside it. So a metropolis outweighs its boroughs,
// but not the next city.
func (p Place) pull(distanceM float64) float64 {
	far := distanceM / max(p.radiusM(), leastRadiusM)
	return float64(p.Population+1) / (1 + far*far*far*far)
}

// Within returns at most limit places inside the circle, the most populous first.
func Within(centre geo.Point, radiusM float64, limit int) []Place {
	var places []Place
	visit(centre, radiusM, func(p Place, _ float64) { places = append(places, p) })
	slices.SortStableFunc(places, morePopulous)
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
