package outlook

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/clock"
)

// Tail is the chance of a count beyond each end of a range.
const Tail = 0.025

// Entries returns those of a span that are at the place or bring people to it, in time order, with what each should bring.
func (p *Place) Entries(place geo.Place, span clock.Span) (list []event.Entry) {
	for _, v := range p.region.venues {
		at := slices.IndexFunc(p.draws, func(d *draw) bool { return d.venue == v })
		if at < 0 && place.RadiusM > 0 && v.catchment.RadiusM > 0 && !place.Contains(v.centre) {
			continue
		}
		for i, e := range v.entries {
			if e.span.Overlap(span) == 0 {
				continue
			}
			told := event.Entry{Known: *e.Known, Precedents: v.past}
			if at >= 0 {
				d := p.draws[at]
				mean := floats.Sum(d.curves[i])
				told.Brings, told.Borrowed = round.To(mean, 1), len(d.lenders) > 0
				told.Low, told.High = rangeOf(mean, d.varianceOf(i, e.window, 0))
			}
			list = append(list, told)
		}
	}
	slices.SortStableFunc(list, func(a, b event.Entry) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Name, b.Name)) })
	return list
}

// rangeOf returns that of what an entry brings. A crowd has a long tail, but an effect that is in doubt may be of either sign.
func rangeOf(mean, variance float64) (low, high int) {
	if mean > 0 && variance < 2*square(mean) {
		crowd := withMoments(mean, variance)
		return crowd.Quantile(Tail), crowd.Quantile(1 - Tail)
	}
	doubt := distuv.UnitNormal.Quantile(1-Tail) * math.Sqrt(variance)
	return int(math.Floor(mean - doubt)), int(math.Ceil(mean + doubt))
}
