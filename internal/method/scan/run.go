package scan

import (
	"math"

	"github.com/throng/throng/internal/clock"
)

const (
	// worthRejudging is by how much a run must grow to be put to the judge again.
	worthRejudging = 1.05
	// clearRun is where a run is surely something. One that then stops growing for
	// longer than pause is over, so that the next day's repeat is a run of its own.
	clearRun = 12
	pause    = 3 * clock.SlotsPerHour
	// MaxSpan is the length of the longest run. A longer event is several of them.
	MaxSpan = 3 * clock.SlotsPerDay
)

// ratios are the sizes of change that a run looks for, as multiples of the expected count.
type ratios [3]struct{ log, step float32 }

func newRatios(multiples ...float64) *ratios {
	var r ratios
	for i, multiple := range multiples {
		r[i].log, r[i].step = float32(math.Log(multiple)), float32(multiple-1)
	}
	return &r
}

// Run finds the stretch of time, ending now, that departs most from what was
// expected. It is Page's cumulative sum, which tries every start in constant time.
type Run struct {
	Sums   [3]float32
	Starts [3]clock.Slot
	Peak   float32
	PeakAt clock.Slot
}

// idle accounts for slots with no count, in which so many were expected.
func (r *Run) idle(sizes *ratios, expected float32) {
	for i := range r.Sums {
		r.Sums[i] -= sizes[i].step * expected
	}
}

// add accounts for a span. If that brings the run to a new height,
// it returns the height and where the run began.
func (r *Run) add(sizes *ratios, span clock.Span, count, expected float32) (height float32, start clock.Slot) {
	if r.Peak >= clearRun && span.From-r.PeakAt > pause {
		*r = Run{}
	}
	var before float32
	for i, sum := range r.Sums {
		if sum > before { // not max, whose care for NaN doubles the time of this loop
			before = sum
		}
		if sum <= 0 || span.To-r.Starts[i] > MaxSpan {
			sum, r.Starts[i] = 0, span.From
		}
		if sum += sizes[i].log*count - sizes[i].step*expected; sum > height {
			height, start = sum, r.Starts[i]
		}
		r.Sums[i] = sum
	}
	// An old, faded peak must not hide a new rise.
	if before < r.Peak/2 {
		r.Peak = before
	}
	if height <= r.Peak*worthRejudging {
		return 0, 0
	}
	r.Peak, r.PeakAt = height, span.To
	return height, start
}
