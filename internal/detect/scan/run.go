package scan

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
)

const (
	// MaxSpan is the length of the longest run. A longer event is several of them.
	MaxSpan = 3 * clock.SlotsPerDay
	// unit is a log likelihood ratio of 1 in a run's sums. They are integers because
	// the compiler then needs no branches, which it would mispredict for every post.
	unit = 1024
)

// ratios are the sizes of change that a run looks for, as multiples of the expected count.
type ratios struct {
	sizes [3]struct{ log, step float32 }
	clear int32
	pause clock.Slot
}

func (p *Params) ratios(multiples [3]float64, power float64) ratios {
	r := ratios{clear: int32(unit * p.Clear), pause: p.Pause}
	for i, multiple := range multiples {
		r.sizes[i].log, r.sizes[i].step = float32(unit*power*math.Log(multiple)), float32(unit*(math.Pow(multiple, power)-1))
	}
	return r
}

// Run finds the stretch of time, ending now, that departs most from what was
// expected. It is Page's cumulative sum, which tries every start in constant time.
type Run struct {
	Sums   [3]int32
	Starts [3]clock.Slot
	Peak   int32
	PeakAt clock.Slot
}

// tick is a span's count, with what was expected in it and in the empty slots since the last.
type tick struct {
	span                  clock.Span
	count, expected, idle float32
}

// add accounts for a span. If that brings the run to a new height, it returns that height.
func (r *Run) add(sought *ratios, t tick) (height float32) {
	sizes := &sought.sizes
	if r.Peak >= sought.clear && t.span.From-r.PeakAt > sought.pause {
		*r = Run{}
	}
	var before, after int64
	for i := range r.Sums {
		sum, start := int64(r.Sums[i])-int64(sizes[i].step*t.idle), r.Starts[i]
		if t.span.To-start > MaxSpan {
			sum = 0
		}
		if sum <= 0 {
			start = t.span.From
		}
		sum = max(sum, 0)
		before = max(before, sum)
		sum = max(sum+int64(sizes[i].log*t.count-sizes[i].step*t.expected), 0)
		after, r.Sums[i], r.Starts[i] = max(after, sum), int32(min(sum, math.MaxInt32)), start
	}
	peak, peakAt := int64(r.Peak), r.PeakAt
	if 2*before < peak { // an old, faded peak must not hide a new rise
		peak = before
	}
	if after <= peak {
		after = 0
	}
	if after > 0 {
		peakAt = t.span.To
	}
	r.Peak, r.PeakAt = int32(min(max(peak, after), math.MaxInt32)), peakAt
	return float32(after) / unit
}

// start returns where the run's highest sum began.
func (r *Run) start() clock.Slot { return r.Starts[slices.Index(r.Sums[:], slices.Max(r.Sums[:]))] }
