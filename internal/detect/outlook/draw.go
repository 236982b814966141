package outlook

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// draw is what a venue's entries bring to a place. It does not change, and is safe to share.
type draw struct {
	region *Region
	venue  *venue
	// excess is the place's count beyond the ordinary in each slot of the past, or NaN if that is not known. Entries that overlap share it.
	excess []float32
	// levels has the level on the day of each entry, and curves what each should bring in each slot of its window.
	levels []float64
	curves [][]float64
	// belief is the part of the excess that is taken to be the entries' doing.
	belief  float64
	lenders []*draw
}

// learn finds what a venue brings to the place, beside some others.
func (p *Place) learn(v *venue, others []*venue, mayBorrow bool) *draw {
	r := p.region
	d := &draw{region: r, venue: v, excess: p.excess(v, others), belief: r.evidence(v, p.selection)}
	if mayBorrow && r.borrows(v) {
		d.belief = 1
		for _, lender := range r.lenders(v) {
			d.lenders = append(d.lenders, lender.learned())
		}
	}
	d.scaleBy(cmp.Or(p.city, p)) // a venue's own level says little yet, since few are there between its entries
	return d
}

// scaleBy finds the curves of entries that follow a place's level.
func (d *draw) scaleBy(p *Place) {
	d.levels, d.curves = make([]float64, len(d.venue.entries)), make([][]float64, len(d.venue.entries))
	for i, e := range d.venue.entries {
		d.levels[i], _ = p.levelOn(d.region.day(p.calendar, e.span.From))
	}
	for i := range d.curves {
		d.curves[i] = d.curve(&d.venue.entries[i], d.levels[i])
	}
}

func (p *Place) excess(v *venue, others []*venue) []float32 {
	r := p.region
	excess, on := slices.Repeat([]float32{float32(math.NaN())}, r.past.Len()+clock.SlotsPerDay), make([]float32, r.past.Len()+clock.SlotsPerDay)
	for i, other := range slices.Concat([]*venue{v}, others) {
		for _, e := range other.entries {
			for slot := e.span.From; slot < min(e.span.To, r.Now) && (i == 0 || other != v); slot++ {
				on[slot-r.past.From]++
			}
		}
	}
	bySlot, levels := p.selection.BySlot(r.past), make([]float64, len(r.days))
	for day := range levels {
		levels[day] = math.Exp(p.course.lasting[day])
	}
	for i, s := range r.steps {
		ordinary := p.week[s.phase].Mean() * levels[s.day]
		for slot := s.From; slot < s.To && p.exposures[i] > 0; slot++ {
			at, count := slot-r.past.From, p.counts[i]/float64(s.Len())
			if r.view.Step == 1 {
				count = bySlot[at]
			}
			excess[at] = float32(count/p.exposures[i]-ordinary/float64(s.Len())) / max(on[at], 1)
		}
	}
	return excess
}

// precedent is a past entry, with what it counts for another, and by what its excess must be multiplied to be that one's.
type precedent struct {
	start         clock.Slot
	weight, scale float64
}

// precedents returns the past entries that say most of one, but never itself.
func (d *draw) precedents(e *entry, level float64) (list []precedent) {
	const most = 48
	p, v := &d.region.Params.Schedule, d.venue
	from := min(sort.Search(v.past, func(i int) bool { return v.entries[i].span.From >= e.span.From })-most/2, v.past-most)
	for i := max(from, 0); i < min(v.past, max(from, 0)+most); i++ {
		other := &v.entries[i]
		if other.Known == e.Known {
			continue
		}
		hours := math.Abs(math.Remainder(float64(other.ofDay-e.ofDay), clock.SlotsPerDay)) / clock.SlotsPerHour
		days := math.Abs(float64(min(e.span.From, d.region.Now)-other.span.From)) / clock.SlotsPerDay
		weight := math.Exp2(-days/p.HalfDays) / (1 + square(hours/p.HalfHours))
		if math.Abs(float64(other.span.Len()-e.span.Len())) > clock.SlotsPerHour {
			weight *= p.Unlike
		}
		if other.weekend != e.weekend {
			weight *= math.Sqrt(p.Unlike)
		}
		list = append(list, precedent{other.span.From, weight, level * d.size(e) / (d.levels[i] * d.size(other))})
	}
	return list
}

// size returns how many times the venue's typical crowd an entry's size suggests.
func (d *draw) size(e *entry) float64 {
	if e.Size == 0 || d.venue.size == 0 {
		return 1
	}
	return math.Pow(e.Size/d.venue.size, d.region.Params.Schedule.Elasticity)
}

// excessAt returns a precedent's excess some slots after its start.
func (d *draw) excessAt(p precedent, after clock.Slot) (excess float64, known bool) {
	at := int(p.start + after - d.region.past.From)
	if at < 0 || at >= len(d.excess) || math.IsNaN(float64(d.excess[at])) {
		return 0, false
	}
	return float64(d.excess[at]), true
}

// curve returns what an entry should bring in each slot of its window.
func (d *draw) curve(e *entry, level float64) []float64 {
	p, precedents := &d.region.Params.Schedule, d.precedents(e, level)
	curve := make([]float64, e.window.Len())
	for i := range curve {
		var sum, weights float64
		for _, precedent := range precedents {
			if excess, known := d.excessAt(precedent, e.window.From+clock.Slot(i)-e.span.From); known {
				sum, weights = sum+precedent.weight*excess, weights+precedent.weight/precedent.scale
			}
		}
		if weights > 0 {
			curve[i] = d.belief * sum / weights
		}
	}
	curve = smoothed(curve, worth(precedents), p.Smooth)
	if len(d.lenders) > 0 {
		own := float64(len(precedents)) / (float64(len(precedents)) + p.Borrowed)
		floats.Scale(own, curve)
		for _, lender := range d.lenders {
			if lender != nil { // one that brings nobody counts too
				floats.AddScaled(curve, (1-own)/float64(len(d.lenders)), lender.curve(e, level))
			}
		}
	}
	return curve
}

// worth returns how many equal entries some precedents are worth.
func worth(precedents []precedent) float64 {
	var sum, squares float64
	for _, p := range precedents {
		sum, squares = sum+p.weight, squares+square(p.weight)
	}
	return square(sum) / max(squares, math.SmallestNonzeroFloat64)
}

// smoothed lets each slot of a curve of so many entries take after the hour on each side, as far as it rests on few people.
func smoothed(curve []float64, entries, enough float64) []float64 {
	const reach = 3 * clock.SlotsPerHour / 2
	result := make([]float64, len(curve))
	for i := range curve {
		around := 0.0
		for near := max(0, i-reach+1); near < min(len(curve), i+reach); near++ {
			around += curve[near] * (reach - math.Abs(float64(near-i))) / (reach * reach)
		}
		people := math.Abs(around) * clock.SlotsPerHour * entries
		result[i] = around + (curve[i]-around)*people/(people+enough)
	}
	return result
}

// overlapping yields the entries whose windows share a slot with a span, each with those slots' places in its curve.
func (d *draw) overlapping(span clock.Span, yield func(i int, from, to clock.Slot)) {
	for i := range d.venue.entries {
		window := d.venue.entries[i].window
		if shared := span.Within(window); shared.Len() > 0 {
			yield(i, shared.From-window.From, shared.To-window.From)
		}
	}
}

// mean returns what the entries should bring in a span.
func (d *draw) mean(span clock.Span) (sum float64) {
	d.overlapping(span, func(i int, from, to clock.Slot) { sum += floats.Sum(d.curves[i][from:to]) })
	return sum
}

// variance returns that of the place's count in a span, from the one that it has with nothing on. It is 0 if nothing is on.
func (d *draw) variance(span clock.Span, ordinary float64) (variance float64) {
	d.overlapping(span, func(i int, _, _ clock.Slot) { variance += d.varianceOf(i, span, ordinary) })
	return variance
}

// varianceOf is variance for one entry. It goes by how much the precedents differed.
func (d *draw) varianceOf(i int, span clock.Span, ordinary float64) float64 {
	const priorEntries = 2
	e, p := &d.venue.entries[i], &d.region.Params.Schedule
	span = span.Within(e.window)
	mean, precedents := floats.Sum(d.curves[i][span.From-e.window.From:span.To-e.window.From]), d.precedents(e, d.levels[i])
	var squares, weights float64
	for _, precedent := range precedents {
		sum, whole := 0.0, true
		for slot := span.From; slot < span.To; slot++ {
			excess, known := d.excessAt(precedent, slot-e.span.From)
			sum, whole = sum+excess, whole && known
		}
		if whole {
			squares, weights = squares+precedent.weight*square(sum*precedent.scale-mean), weights+precedent.weight
		}
	}
	entries, prior := worth(precedents), ordinary+math.Abs(mean)+square(p.Scatter*mean)
	measured := entries * squares / max(weights, math.SmallestNonzeroFloat64)
	return (priorEntries*prior + measured) / (priorEntries + entries) * (1 + 1/(entries+p.Borrowed))
}

// brought returns what the past entries brought, as far as a wider place that holds the venue has counted that many.
func (d *draw) brought(wider counts.Selection) *counts.Series {
	past, series := d.region.past, new(counts.Series)
	extras := make([]float64, past.Len())
	d.overlapping(past, func(i int, from, to clock.Slot) {
		floats.Add(extras[d.venue.entries[i].window.From+from-past.From:][:to-from], d.curves[i][from:to])
	})
	owed := 0.0
	for i, count := range slices.Backward(wider.BySlot(past)) { // a step's rows sit at its start
		owed = max(0, owed+extras[i])
		extras[i] = min(math.Round(owed), count)
		owed -= extras[i]
	}
	for i, extra := range extras {
		if extra > 0 {
			series.Add(counts.Entry{Slot: past.From + clock.Slot(i), Count: uint32(extra)})
		}
	}
	return series
}
