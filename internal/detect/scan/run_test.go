package scan

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/internal/locale/clock"
)

// The obvious twin of a Run tries every start for every ratio.
func TestRunFindsTheBestStart(t *testing.T) {
	p := DefaultParams()
	sought, random := p.ratios(p.Rises, 1), rand.New(rand.NewPCG(1, 1))
	reported := 0
	for range 200 {
		var run Run
		var counts []float32
		for slot := range p.Pause {
			counts = append(counts, float32(random.IntN(3+int(slot))))
			height := run.add(&sought, tick{span: slot.Span(), count: counts[slot], expected: 2})
			if height == 0 {
				continue
			}
			reported++
			start := run.start()
			var best float32
			var from clock.Slot
			for _, size := range sought.sizes {
				var sum float32
				for at := slot; at >= 0; at-- {
					sum += (size.log*counts[at] - size.step*2) / unit
					if sum > best {
						best, from = sum, at
					}
				}
			}
			if math.Abs(float64(height-best)) > 0.02 || start != from {
				t.Fatalf("%v: got %v from %d, want %v from %d", counts, height, start, best, from)
			}
		}
	}
	if reported == 0 {
		t.Fatal("no run ever rose")
	}
}

func TestRunStartsAfreshAfterAPause(t *testing.T) {
	p := DefaultParams()
	sought := p.ratios(p.Rises, 1)
	var run Run
	run.add(&sought, tick{span: clock.Slot(0).Span(), count: 100, expected: 0.1})
	run.add(&sought, tick{span: clock.Slot(clock.SlotsPerDay).Span(), count: 20, expected: 0.1})
	if start := run.start(); start != clock.SlotsPerDay {
		t.Errorf("the next day's crowd starts at %d", start)
	}
}
