package towntest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/geo"
)

// StationAt returns where a network's station is. They stand in rows of four, 1.5 km apart.
func StationAt(station int) geo.XY {
	return geo.XY{X: float64(station%4*1500 + 50), Y: float64(station/4*1500 + 50)}
}

// StationName returns what a network's station is called.
func StationName(station int) string { return fmt.Sprint("gate ", station) }

// NewNetwork returns a town of counters. Each reports every so many hours, zeros included, and counts up to so many an hour.
func NewNetwork(seed uint64, days, stations int, everyHours, perHour float64) *Town {
	t := &Town{Rand: rand.New(rand.NewPCG(seed, 78))}
	for station := range stations {
		for hour := 0.0; hour < At(days, 0); hour += everyHours {
			due := 0.0
			for at := hour; at < hour+everyHours; at++ {
				due += perHour * liveliness(station, at) * min(everyHours, 1)
			}
			count := distuv.Poisson{Lambda: due * math.Exp(0.1*t.NormFloat64()), Src: t.Rand}.Rand()
			t.Posts = append(t.Posts, Post{Hour: hour + 1e-6, At: StationAt(station), Station: StationName(station), Count: int(count)})
		}
	}
	return t
}

// During chooses a station's readings in some hours.
func During(station int, from, hours float64) func(Post) bool {
	name := StationName(station)
	return func(p Post) bool { return p.Station == name && p.Hour >= from && p.Hour < from+hours }
}

// Multiply scales the readings that are chosen.
func (t *Town) Multiply(factor float64, chosen func(Post) bool) {
	for i, p := range t.Posts {
		if chosen(p) {
			t.Posts[i].Count = int(factor * float64(p.Count))
		}
	}
}
