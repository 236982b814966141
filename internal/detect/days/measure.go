// Package days says how unusual each day was for a region as a whole, and why.
package days

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Params are the numbers of a day's score.
type Params struct {
	// Coverage is how much of a day's usual posts must have had the chance to come in.
	Coverage float64
	// Farthest is the most deviations that one hour, place or tag counts for, so that one local event does not make the day.
	Farthest float64
	// ShapeWeight is that of the hours, since one shower bends a day's shape.
	ShapeWeight float64
	// LeastSpread is the least that a part is taken to vary by, as a share of its usual value.
	LeastSpread float64
	// Notable is from how many robust standard deviations a part is worth a word.
	Notable float64
}

// DefaultParams were chosen on the holidays and storms of three cities.
func DefaultParams() Params {
	return Params{Coverage: 0.6, Farthest: 3, ShapeWeight: 0.5, LeastSpread: 0.1, Notable: 2}
}

// The parts of a day's score.
const (
	volumePart = iota
	shapePart
	placePart
	tagsPart
	dayParts
)

// mixSize is how many of the busiest places, or tags, make up a day's mix.
const mixSize = 100

// Measure is how far a day departed from its forecast in each part. A part that cannot be measured is 0.
type Measure struct {
	Date   clock.Date
	Judged bool
	Parts  [dayParts]float64
	// Ratio is the day's count over what was due, also in the hours whose data is in doubt.
	Ratio float64
	// Unit is what was counted. Hour begins the two that stood out most, and Tag is the one that rose most, if any did.
	Unit, Tag string
	Hour      int
	// HourChange is +1 if those hours had more than is usual for them, -1 if fewer, and 0 if none stood out.
	HourChange int
	// Weekdays says that the record has enough of each weekday to know what is usual for it.
	Weekdays bool
}

// Gauge measures the days of a model.
type Gauge struct {
	model    *model.Model
	coverage *counts.Coverage
	params   *Params
	places   []counts.Square
}

// NewGauge returns a gauge that goes by the model's busiest places.
func NewGauge(m *model.Model, coverage *counts.Coverage, p *Params) *Gauge {
	return &Gauge{m, coverage, p, busiestPlaces(m)}
}

// Measure measures a day whose counts are all in, by its hours, its places and the tags that it used most.
func (g *Gauge) Measure(date clock.Date, uses []counts.Tally) Measure {
	m, calendar := g.model, clock.NewCalendar(g.model.View.Zone)
	day, measure := calendar.Day(date), Measure{Date: date, Unit: m.View.Unit(), Weekdays: m.View.Days.Len() > 2*clock.SlotsPerWeek}
	var hours, byPlace, byTag mix
	var watched float64
	for from := day.From; from < day.To; from += 2 * clock.SlotsPerHour {
		var seen, due float64
		for slot := from; slot < min(from+2*clock.SlotsPerHour, day.To); slot++ {
			least, most := g.coverage.At(slot)
			usual := m.Due(g.coverage, slot.Span()) / max(g.coverage.Timed(slot), math.SmallestNonzeroFloat64)
			watched += most * usual
			if least > 0 {
				seen, due = seen+m.View.All.Sum(slot.Span()), due+least*usual
			}
		}
		hours.add(calendar.Hour(from), seen, due)
	}
	measure.Judged = hours.due > 0 && watched > g.params.Coverage*m.Usual(day)
	if !measure.Judged {
		return measure
	}
	measure.Parts[volumePart] = math.Log((hours.seen + 1) / (hours.due + 1))
	measure.Ratio = m.View.All.Sum(day) / watched
	if !m.View.WholeDays() {
		measure.Parts[shapePart] = hours.departure(g.params.Farthest)
		measure.Hour, measure.HourChange = hours.oddestInItself(g.params.Notable)
	}
	day = day.Within(g.coverage.Span)
	usual, shares := m.UsualByBand(day), &m.Priors.Shares
	unseen := float64(shares.Unseen) * usual.Sum()
	for _, cell := range g.places {
		byPlace.add(0, m.View.CountIn(cell, day), unseen+shares.Full.Expected(&usual, m.View.Grid.Find(cell)))
	}
	names := m.View.Tags.Names
	byName := func(a, b counts.Tally) int { return cmp.Compare(names[a.ID], names[b.ID]) }
	for _, use := range top(uses, mixSize, func(use counts.Tally) float64 { return float64(use.Count) }, byName) {
		byTag.add(int(use.ID), float64(use.Count), unseen+shares.Tags.Expected(&usual, use.ID))
	}
	measure.Parts[placePart], measure.Parts[tagsPart] = byPlace.departure(g.params.Farthest), byTag.departure(g.params.Farthest)
	// A person counts with a tag six times a day at most, so this many uses are of enough people to show it.
	if risen := byTag.highest(); risen.seen >= max(6*post.MinAuthors, 2*risen.due) {
		measure.Tag = names[risen.label]
	}
	return measure
}

// mix is a day's counts by hour, place or tag, each with its forecast.
type mix struct {
	seen, due float64
	counts    []count
}

type count struct {
	label     int
	seen, due float64
}

func (m *mix) add(label int, seen, due float64) {
	if due > 0 {
		m.seen, m.due = m.seen+seen, m.due+due
		m.counts = append(m.counts, count{label, seen, due})
	}
}

// deviation is how far a count is from its share of the total. On the square-root scale, a small
// count's deviations are as even as a large one's.
func (m *mix) deviation(c count) float64 {
	return 2 * (math.Sqrt(c.seen+3.0/8) - math.Sqrt(c.due*m.seen/m.due+3.0/8))
}

// highest returns the count that is furthest above its share.
func (m *mix) highest() count {
	if len(m.counts) == 0 {
		return count{}
	}
	return slices.MaxFunc(m.counts, func(a, b count) int { return cmp.Compare(m.deviation(a), m.deviation(b)) })
}

// oddestInItself returns the count that is furthest from both its share and its own forecast, and on which side of them.
func (m *mix) oddestInItself(notable float64) (label, side int) {
	furthest := 0.0
	for _, c := range m.counts {
		fromShare, fromForecast := m.deviation(c), 2*(math.Sqrt(c.seen+3.0/8)-math.Sqrt(c.due+3.0/8))
		if off := min(math.Abs(fromShare), math.Abs(fromForecast)); fromShare*fromForecast > 0 && off > max(furthest, notable) {
			label, side, furthest = c.label, int(math.Copysign(1, fromShare)), off
		}
	}
	return label, side
}

// departure returns how differently the counts are spread than was forecast,
// whatever their total: the root mean square of their deviations.
func (m *mix) departure(farthest float64) float64 {
	if len(m.counts) < 2 || m.seen == 0 {
		return 0
	}
	squares := 0.0
	for _, c := range m.counts {
		off := m.deviation(c)
		squares += min(off*off, farthest*farthest)
	}
	return math.Sqrt(squares / float64(len(m.counts)))
}

// busiestPlaces returns the busiest cells of the finest level at which they hold most people.
func busiestPlaces(m *model.Model) (places []counts.Square) {
	const most = 0.8
	grid := &m.View.Grid
	share := func(id int32) float64 { return float64(m.Priors.Shares.Full.Mean(id)) }
	var levels [counts.Levels][]int32
	for id := range int32(len(grid.Keys)) {
		if level := grid.Cell(id).Level; share(id) > 0 {
			levels[level] = append(levels[level], id)
		}
	}
	byPlace := func(a, b int32) int { return grid.Cell(a).Compare(grid.Cell(b)) }
	var whole float64
	for _, id := range slices.SortedFunc(slices.Values(levels[counts.Levels-1]), byPlace) {
		whole += share(id)
	}
	for _, cells := range levels {
		held := 0.0
		places = places[:0]
		for _, id := range top(cells, mixSize, share, byPlace) {
			places, held = append(places, grid.Cell(id)), held+share(id)
		}
		if held >= most*whole {
			break
		}
	}
	return places
}

// top returns the n largest items, largest first.
func top[T any](items []T, n int, size func(T) float64, tie func(a, b T) int) []T {
	type sized struct {
		item T
		size float64
	}
	order := func(a, b sized) int {
		if a.size != b.size {
			return cmp.Compare(b.size, a.size)
		}
		return tie(a.item, b.item)
	}
	best := make([]sized, 0, n+1)
	for _, item := range items {
		next := sized{item, size(item)}
		if len(best) < n || order(next, best[n-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, next, order)
			best = slices.Insert(best[:min(len(best), n-1)], at, next)
		}
	}
	largest := make([]T, len(best))
	for i := range best {
		largest[i] = best[i].item
	}
	return largest
}
