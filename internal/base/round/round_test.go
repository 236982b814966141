package round

import (
	"fmt"

	"github.com/throng/throng/geo"
)

func Example() {
	fmt.Println(To(2.718, 2), To(-1e-9, 6), Point(geo.Point{Lat: 38.7222524, Lon: -9.1393366}))
	// Output: 2.72 0 {38.72225 -9.13934}
}
