package counts

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/throng/throng/internal/locale/clock"
)

// The obvious twin of a Series is a map from slots to counts.
func TestSeriesAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var series Series
		twin, first, latest := map[clock.Slot]float64{}, clock.Slot(-300), clock.Slot(-300)
		within := func() clock.Slot { return first + clock.Slot(random.IntN(int(latest-first)+1)) }
		for range 300 {
			count := 1 + uint32(random.IntN(1<<random.IntN(31)))
			switch random.IntN(30) {
			case 0:
				first = within()
				series.forget(first)
			case 1:
				late := within()
				series.Merge([]Entry{{late, count}})
				twin[late] += float64(count)
			default:
				latest += 1 + clock.Slot(random.IntN(1<<random.IntN(14)))
				series.Add(Entry{latest, count})
				twin[latest] += float64(count)
			}
			span, want := clock.Span{From: within()}, 0.0
			span.To = span.From + clock.Slot(random.IntN(200))
			var entries []Entry
			var bins, wantBins [3]uint32
			binOf := make([]int32, span.Len())
			for i := range binOf {
				slot := span.From + clock.Slot(i)
				want, binOf[i] = want+twin[slot], int32(i%len(bins))
				wantBins[binOf[i]] += 2 * uint32(twin[slot])
				if twin[slot] > 0 {
					entries = append(entries, Entry{slot, uint32(twin[slot])})
				}
			}
			series.Scatter(bins[:], span.From, binOf, 2)
			if got := series.Sum(span); got != want || bins != wantBins || !slices.Equal(series.Read(nil, span), entries) {
				t.Fatalf("%v: got %v in %v, want %v in %v", span, got, bins, want, wantBins)
			}
		}
	})
}
