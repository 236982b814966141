package model

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// Baseline is one subject's record, laid out so that any span of any day is quick to read. It does not change, and is safe to share.
type Baseline struct {
	model     *Model
	selection counts.Selection
	counts    running
	// exposure is what the count is in proportion to, and follow the part of the city's departures that it takes on.
	exposure exposure
	follow   float64
	omitted  omissions
	// share is its own part of the city's count.
	share float64
	// level is how the rate drifts. It has an item for each day of the frame, fitted without that day's count, and one for all later days.
	level []float64
	// whole adds up the ordinary days.
	whole reading
}

// Baseline reads the record of the people in a selection.
func (m *Model) Baseline(s counts.Selection) *Baseline {
	if s.Class == counts.CityClass {
		return m.city
	}
	count := m.count(s)
	return m.baseline(s, count, m.View.Excluded(s, func(span clock.Span) float64 { return count.in(m.ticks(span).within(len(m.covered))) }))
}

// BaselineWithout is Baseline without some spans, in place of those that the user excludes.
func (m *Model) BaselineWithout(s counts.Selection, spans []clock.Span) *Baseline {
	return m.baseline(s, m.count(s), spans)
}

func (m *Model) baseline(s counts.Selection, count running, spans []clock.Span) *Baseline {
	var leftOut []ticks
	for _, span := range spans {
		leftOut = append(leftOut, m.ticks(span).within(len(m.covered)))
	}
	lacks, usual := m.roster.Shortfall(s, m.view)
	for i, lack := range lacks {
		if end := int(m.endsOf[i]); end > 0 && s.Class < counts.CityClass && !m.roster.Enough(counts.Reported(lack, usual[i])) {
			leftOut = append(leftOut, ticks{end - 1, end})
		}
	}
	b := &Baseline{model: m, selection: s, counts: count, exposure: m.citywide, omitted: newOmissions(leftOut, m.days)}
	if s.Class == counts.CityClass {
		b.exposure, b.share = m.city.exposure, 1
		b.fitLevel(m.Params.Level.CityShape)
		return b
	}
	// The city's count holds the subject's own, which must not seem to explain itself. Its share is of all that the city had.
	b.follow = 1
	all := b.read(ticks{0, len(m.covered)})
	b.share = min(1, all.count/max(all.exposure, 1))
	b.follow = m.Params.Follow.Share * (1 - b.share)
	b.fitLevel(m.Params.Level.Shape)
	return b
}

// Selection returns what the baseline is of.
func (b *Baseline) Selection() counts.Selection { return b.selection }

// Of returns the baseline with its subject selected anew.
func (b *Baseline) Of(s counts.Selection) *Baseline {
	same := *b
	same.selection = s
	return &same
}

// Share returns its part of the city's count.
func (b *Baseline) Share() float64 { return b.share }

// read returns what the record holds of a span, at a level of 1.
func (b *Baseline) read(span ticks) (r reading) {
	span = span.within(len(b.counts) - 1)
	for _, omitted := range b.omitted.from(span.from) {
		if omitted.from >= span.to {
			break
		}
		if before := (ticks{span.from, omitted.from}); before.len() > 0 {
			r = r.plus(reading{b.counts.in(before), b.exposure.in(before, b.follow)})
		}
		span.from = min(omitted.to, span.to)
	}
	return r.plus(reading{b.counts.in(span), b.exposure.in(span, b.follow)})
}

func (b *Baseline) dispersion(slots int) Dispersion {
	d := b.model.Priors.Dispersions[b.selection.Class].At(slots)
	if squares := b.selection.Squares; b.selection.Class > counts.CityClass && len(squares) > 0 {
		// In one square a tag clumps as people who come together do, and a sample breaks their groups up.
		d.Clump = math.Ldexp(b.model.Priors.Dispersions[squares[0].Level][0].Clump, -b.selection.Halvings)
	}
	return d
}

// fitLevel follows the days that keep near the level so far, so it drifts and never steps. A step is left to the states.
func (b *Baseline) fitLevel(shape float64) {
	const rounds = 3
	m, days := b.model, b.ordinaryDays()
	daily := b.dispersion(clock.SlotsPerDay)
	reach := Dispersion{daily.Clump, daily.Rate + 1/m.Params.Level.Shape}
	b.level = slices.Repeat([]float64{1}, m.days+1)
	discount, near, later := math.Exp2(-1/m.Params.Level.HalfLife), make([]reading, m.days+1), make([]reading, m.days+1)
	for range rounds {
		b.whole = reading{}
		for d, day := range days {
			near[d] = reading{}
			if mean := day.exposure * b.level[d]; mean > 0 && departure(day.count, mean, reach, m.Params.Level.Step) == 0 {
				near[d] = day.times(1 / daily.Inflation(mean))
				b.whole = b.whole.plus(reading{day.count, b.read(dayTicks(d)).exposure * b.level[d]})
			}
		}
		for d := m.days - 1; d > 0; d-- {
			later[d-1] = later[d].plus(near[d]).times(discount)
		}
		var earlier reading
		for d := range b.level {
			around := reading{shape, shape}.plus(earlier).plus(later[d])
			b.level[d], earlier = around.count/around.exposure, earlier.plus(near[d]).times(discount)
		}
	}
	if b.whole.exposure == 0 {
		b.whole = b.read(ticks{0, len(m.covered)})
	}
}

// ordinaryDays returns each day's count, and what a typical day of its weekday has.
func (b *Baseline) ordinaryDays() []reading {
	m, period := b.model, 1
	if m.knowsWeekdays() {
		period = daysPerWeek
	}
	days, rates := make([]reading, m.days), make([]float64, 0, m.days)
	for first := range period {
		var all reading
		rates = rates[:0]
		for d := first; d < m.days; d += period {
			days[d] = b.read(dayTicks(d))
			if days[d].exposure > 0 {
				rates, all = append(rates, days[d].count/days[d].exposure), all.plus(days[d])
			}
		}
		if len(rates) == 0 {
			continue
		}
		// The lower median is a day that there has been, even between two states. That of small counts is too low by up to a person.
		slices.Sort(rates)
		median := rates[(len(rates)-1)/2]
		typical := min(max(all.rate(), median), median+float64(len(rates))/all.exposure)
		for d := first; d < m.days; d += period {
			days[d].exposure *= typical
		}
	}
	return days
}
