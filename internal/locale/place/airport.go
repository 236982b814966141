package place

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/throng/throng/geo"
)

// AirportsFile is the archive's file with a line for each airport that has scheduled flights: latitude, longitude, radius and name.
const AirportsFile = "airports"

var airports = sync.OnceValue(func() (all []geo.Place) {
	for line := range strings.Lines(unpackNamed(AirportsFile)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		number := func(i int) float64 { return must(strconv.ParseFloat(fields[i], 64)) }
		all = append(all, geo.Place{Name: fields[3], Centre: geo.Point{Lat: number(0), Lon: number(1)}, RadiusM: number(2)})
	}
	return all
})

// Airport returns the name and code of the airport that a point is at, or "". Towns
// reach up to some fences, so a point that is much nearer to a town's name is at none.
func Airport(at geo.Point) string {
	for _, airport := range airports() {
		if math.Abs(airport.Centre.Lat-at.Lat)*geo.MetresPerDegree > airport.RadiusM || !airport.Contains(at) {
			continue
		}
		inTown := false
		visit(at, geo.Distance(at, airport.Centre)/2, func(Place, float64) { inTown = true })
		if !inTown {
			return airport.Name
		}
	}
	return ""
}
