package counts

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/throng/throng/internal/clock"
)

// The obvious twin of a Series is a map from slots to counts.
func TestSeriesAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var series Series
		twin, first, latest := map[clock.Slot]float64{}, clock.Slot(-300), clock.Slot(-300)
		within := func() clock.Slot { return first + clock.Slot(random.IntN(int(latest-first)+1)) }
		for range 300 {
			count := 1 + uint32(random.IntN(1<<random.IntN(20)))
			switch random.IntN(30) {
			case 0:
				first = within()
				series.forget(first)
			case 1:
				late := within()
				series.Merge([]Entry{{late, count}})
				twin[late] += float64(count)
			default:
				latest += 1 + clock.Slot(random.IntN(1<<random.IntN(7)))
				series.Add(Entry{latest, count})
				twin[latest] += float64(count)
			}
			span, want := clock.Span{From: within()}, 0.0
			span.To = span.From + clock.Slot(random.IntN(200))
			for slot := span.From; slot < span.To; slot++ {
				want += twin[slot]
			}
			if got := series.Sum(span); got != want {
				t.Fatalf("%v: got %v, want %v", span, got, want)
			}
		}
	})
}
