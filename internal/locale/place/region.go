package place

import (
	"cmp"
	"strings"

	"github.com/throng/throng/geo"
)

// Region names the area that some posts are from: after its country, if they are from all over
// it, and else after the largest city that has a good part of them. It calls sample for some of the
// posts' points only if the city at the centre leaves doubt.
func Region(extent geo.Extent, sample func() []geo.Point) string {
	const goodPart, mostOfOneCity, wholeCountry = 0.1, 0.4, 0.7
	centre, rect := extent.Plane.Origin, extent.Rect
	central, found := cityAt(centre)
	if !found {
		return coordinates(centre)
	}
	people, rival := 0, false
	visit(centre, rect.Min.To(rect.Max), func(p Place, _ float64) {
		if rect.Contains(extent.Plane.Project(p.Point)) && p.Country == central.Country {
			people, rival = people+p.Population, rival || p.Population > central.Population
		}
	})
	name, countrysPeople := country(central.Country)
	spansCountry := float64(people) >= wholeCountry*float64(countrysPeople)
	if !rival && !spansCountry {
		return central.Name
	}
	points, shares := sample(), map[Place]float64{}
	for _, point := range points {
		city, _ := cityAt(point)
		shares[city] += 1 / float64(len(points))
	}
	largest, highest := central, 0.0
	for city, share := range shares {
		highest = max(highest, share)
		if share >= goodPart && cmp.Or(city.Population-largest.Population, strings.Compare(largest.Name, city.Name)) > 0 {
			largest = city
		}
	}
	if spansCountry && highest < mostOfOneCity {
		return name
	}
	return largest.Name
}
