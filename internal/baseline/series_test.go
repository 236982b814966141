package baseline

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/throng/throng/internal/clock"
)

// The obvious twin of a Series is a map from slots to counts.
func TestSeriesAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		series, twin := Series{total: math.MaxUint32 - 500}, map[clock.Slot]int{}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		slot := func() clock.Slot { return clock.Slot(random.IntN(1200) - 200) }
		sum := func(span clock.Span) (total float64) {
			for slot := span.From; slot < span.To; slot++ {
				total += float64(twin[slot])
			}
			return total
		}
		for latest, step := clock.Slot(-200), 0; step < 400; step++ {
			at, n := slot(), 1+random.IntN(9)
			switch random.IntN(40) {
			case 0:
				series.reindex()
			case 1:
				before := latest - 300
				series.forget(before)
				for old := clock.Slot(-200); old < before; old++ {
					delete(twin, old)
				}
			case 2:
			default:
				latest += clock.Slot(random.IntN(5))
				at = latest
			}
			series.Add(at, n)
			twin[at] += n
			from := slot()
			span := clock.Span{From: from, To: from + clock.Slot(random.IntN(80))}
			inner, outer := series.sums(span, span.Widen(flank))
			if want := sum(span); series.Sum(span) != want || inner != want || outer != sum(span.Widen(flank)) {
				t.Fatalf("%v: got %v, %v and %v, want %v", span, series.Sum(span), inner, outer, want)
			}
		}
	})
}

func TestMarkPileUpTakesACellOutOfEveryLevel(t *testing.T) {
	h := NewHistory(0, false)
	pile, other := h.Grid.Enter(Square{X: -3, Y: 5, Side: 1}), h.Grid.Enter(Square{X: -4, Y: 5, Side: 1})
	arrivals := Arrivals{Slot: 2, Posts: 10, Cells: []Tally{{pile, 7}, {other, 3}}}
	h.Add(&arrivals)
	h.MarkPileUp(pile)
	arrivals.Slot++
	h.Add(&arrivals)
	all := clock.Span{To: 10}
	for level := range int32(Levels) {
		cell := CellAt(h.Grid.Cells[other].Square.Centre(), level)
		if got := h.Grid.Counts(nil, cell)[0].Sum(all); got != 6 {
			t.Errorf("level %d holds %v, want 6", level, got)
		}
	}
	if h.All.Sum(all) != 20 || h.Located.Sum(all) != 6 {
		t.Errorf("%v in all and %v located, want 20 and 6", h.All.Sum(all), h.Located.Sum(all))
	}
}

func BenchmarkSeriesSums(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var series Series
	for slot := range clock.Slot(90 * clock.SlotsPerDay) {
		if random.IntN(3) == 0 {
			series.Add(slot, 1)
		}
	}
	series.reindex()
	for b.Loop() {
		span := clock.Slot(random.IntN(90 * clock.SlotsPerDay)).Span().Widen(4)
		series.sums(span, span.Widen(flank))
	}
}

func FuzzSeriesDecode(f *testing.F) {
	f.Add([]byte{2, 0xfb, 0xff, 0xff, 0xff, 0x0f, 3, 9, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		var series, again Series
		if series.GobDecode(data) != nil {
			return
		}
		encoded, _ := series.GobEncode()
		if err := again.GobDecode(encoded); err != nil || !slices.Equal(again.entries, series.entries) || again.total != series.total {
			t.Errorf("%v came back as %v, %v", series, again, err)
		}
	})
}
