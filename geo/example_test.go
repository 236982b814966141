package geo_test

import (
	"fmt"

	"github.com/throng/throng/geo"
)

func ExampleParseArea() {
	area, err := geo.ParseArea("48.8584,2.2945,1km")
	fmt.Println(area.Contains(geo.Point{Lat: 48.8629, Lon: 2.2870}), area.Contains(geo.Point{Lat: 48.8530, Lon: 2.3499}), err)
	// Output: true false <nil>
}
