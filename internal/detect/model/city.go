package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/stat/quantile"
)

// fitCity fits the city's own baseline, and from it the exposure of every place and tag.
func (m *Model) fitCity() {
	selection := m.View.Select(counts.Subject{})
	everyone, busiest := m.byTick(selection), m.byTick(counts.Selection{Plus: []*counts.Series{&m.View.Busiest}})
	m.busiestShare = medianDailyRatio(busiest, everyone)
	m.fitRhythm(everyone)

	usual := make([]float64, len(m.covered))
	for at, covered := range m.covered {
		usual[at] = covered * m.rhythm[at%clock.SlotsPerDay]
	}
	m.daily = newExposure(usual, make([]float64, len(usual)))
	m.city = m.fitBaseline(selection, m.daily)
	for hour := range hoursPerWeek {
		from := (m.days/daysPerWeek+1)*clock.SlotsPerWeek + hour*clock.SlotsPerHour
		rate := m.city.believe(ticks{from, from + clock.SlotsPerHour}).quiet.Mean()
		for at := from; at < from+clock.SlotsPerHour; at++ {
			m.week[at%clock.SlotsPerWeek] = rate * m.rhythm[at%clock.SlotsPerDay]
		}
	}

	for at, covered := range m.covered {
		usual[at] = covered * m.usualAt(at)
		everyone[at] = m.cleared(everyone[at], busiest[at], usual[at])
	}
	seen, due, beyond := newRunning(everyone), newRunning(usual), make([]float64, len(usual))
	for at := range usual {
		hour := at - at%clock.SlotsPerHour
		from, to := hour, hour+clock.SlotsPerHour
		for to-from < longestContext && max(seen.sum(from, to), due.sum(from, to)) < m.Priors.Follow.Enough {
			from, to = max(0, from-clock.SlotsPerHour), min(len(usual), to+clock.SlotsPerHour)
		}
		beyond[at] = usual[at] * (m.cityLevel(seen.sum(from, to), due.sum(from, to)) - 1)
	}
	m.citywide = newExposure(usual, beyond)
}

// longestContext is the longest span from which the city's level is read.
const longestContext = 6 * clock.SlotsPerHour

// fitRhythm finds the shape of a day, slot by slot, since some sources report on the
// hour. No day weighs more than a typical one, so a festival does not shape the others.
func (m *Model) fitRhythm(everyone []float64) {
	var totals []float64
	for day := range slices.Chunk(everyone, clock.SlotsPerDay) {
		totals = append(totals, floats.Sum(day))
	}
	typical := quantile.Median(slices.DeleteFunc(slices.Clone(totals), func(total float64) bool { return total == 0 }))
	var slots [clock.SlotsPerDay]reading
	for at, count := range everyone {
		weight := min(1, typical/max(totals[at/clock.SlotsPerDay], 1))
		slots[at%clock.SlotsPerDay] = slots[at%clock.SlotsPerDay].plus(reading{count * weight, m.covered[at]}.times(weight))
	}
	// A slot leans on the hours around it, and on the same quarter of every hour, by as many people as chance would hide.
	const lean = 50
	var quarters [clock.SlotsPerHour]reading
	var whole reading
	for at, slot := range slots {
		quarters[at%clock.SlotsPerHour], whole = quarters[at%clock.SlotsPerHour].plus(slot), whole.plus(slot)
	}
	for at, slot := range slots {
		around := reading{vague, vague * (whole.exposure + 1) / (whole.count + 1)}
		for near := at - clock.SlotsPerHour; near <= at+clock.SlotsPerHour && !m.View.WholeDays; near++ {
			around = around.plus(slots[floorMod(near, clock.SlotsPerDay)])
		}
		quarter := quarters[at%clock.SlotsPerHour]
		prior := around.count / around.exposure * (quarter.count + lean) / (quarter.exposure*whole.count/max(whole.exposure, 1) + lean)
		m.rhythm[at] = (slot.count + lean) / (slot.exposure + lean/prior)
		if m.View.WholeDays {
			m.rhythm[at] = slot.count / max(slot.exposure, 1)
		}
	}
}

// partOfHour returns the part of an hour's usual count that falls in a span.
func (m *Model) partOfHour(hour int, span ticks) float64 {
	first := hour * clock.SlotsPerHour
	if span.from <= first && first+clock.SlotsPerHour <= span.to {
		return 1
	}
	var part, whole float64
	for quarter, usual := range m.rhythm[floorMod(first, clock.SlotsPerDay):][:clock.SlotsPerHour] {
		whole += usual
		if first+quarter >= span.from && first+quarter < span.to {
			part += usual
		}
	}
	return part / max(whole, math.SmallestNonzeroFloat64)
}

func (m *Model) usualAt(tick int) float64 {
	return m.city.level.expected(m.day(tick)) * m.week[floorMod(tick, clock.SlotsPerWeek)]
}

// Usual returns the city's usual count in a span, with every feed up.
func (m *Model) Usual(span clock.Span) (usual float64) {
	for slot := span.From; slot < span.To; slot++ {
		usual += m.usualAt(m.tick(slot))
	}
	return usual
}

// cleared returns a slot's count without any local event large enough to pass for the city.
func (m *Model) cleared(everyone, busiest, usual float64) float64 {
	const few = 3
	rest, share := everyone-busiest, m.busiestShare
	if (busiest-few)*(1-share) > m.Priors.Follow.Clearing*share*max(rest, usual*(1-share)) {
		return min(max(rest, usual), rest+share*usual) // the event may be in the usual busiest district, or elsewhere
	}
	return everyone
}

// cityLevel returns how many times its usual count the city has. It believes a
// departure only as far as it stands out from chance.
func (m *Model) cityLevel(seen, due float64) float64 {
	squared := (seen - due) * (seen - due) / (due + 1) / (1 + m.city.dispersion[0].Clump)
	believed := squared / (squared + m.Priors.Follow.Doubt)
	return 1 + believed*(seen-due)/(due+1-believed)
}

// Pulse is the city in a span: what came in, and what was due.
type Pulse struct {
	// Everyone is the count, and Cleared the count without local events.
	Everyone, Cleared float64
	// Usual is due with every feed up. Least and Most are due of the feeds that were.
	Usual, Least, Most float64
	// before is the cleared count, and what was due, in the slots just before a short span.
	before reading
}

// Pulse reads the city's count in a span, which may lie beyond the view's days.
func (m *Model) Pulse(coverage *counts.Coverage, span clock.Span) (p Pulse) {
	var buffers [2][longestContext + 16]counts.Entry
	context := clock.Span{From: min(span.From, span.To-longestContext), To: span.To}
	everyone, busiest := m.View.All.Read(buffers[0][:0], context), m.View.Busiest.Read(buffers[1][:0], context)
	whole := coverage.Whole(context)
	for slot := span.To - 1; slot >= context.From; slot-- {
		if slot < span.From && max(p.Cleared+p.before.count, p.Most+p.before.exposure) >= m.Priors.Follow.Enough {
			break
		}
		usual, least, most := m.usualAt(m.tick(slot)), 1.0, 1.0
		if !whole {
			least, most = coverage.At(slot)
		}
		if m.Repeated(slot) { // either of its turns may hold the posts of both
			least, most = 0, 2*most
		}
		count := popAt(&everyone, slot)
		cleared := m.cleared(count, popAt(&busiest, slot), usual*most)
		if slot < span.From {
			p.before = p.before.plus(reading{cleared, usual * most})
			continue
		}
		p.Everyone, p.Cleared = p.Everyone+count, p.Cleared+cleared
		p.Usual, p.Least, p.Most = p.Usual+usual, p.Least+usual*least, p.Most+usual*most
	}
	return p
}

// popAt takes a slot's count off the end of a list.
func popAt(entries *[]counts.Entry, slot clock.Slot) float64 {
	last := len(*entries) - 1
	if last < 0 || (*entries)[last].Slot != slot {
		return 0
	}
	count := (*entries)[last].Count
	*entries = (*entries)[:last]
	return float64(count)
}

// restLevel returns the level of the city apart from a subject, so that an event does not raise its own bar.
// The hours before help to read it, unless the span is plainly far above them.
func (m *Model) restLevel(p Pulse, observed, expected float64) float64 {
	seen, due := max(0, min(p.Cleared-min(observed, expected), p.Everyone-observed)), max(0, p.Most-expected)
	level := m.cityLevel(seen+p.before.count, due+p.before.exposure)
	if due > 0 && departure(seen, level*due, m.city.dispersion[0], m.Priors.States.FaintDeviance) > 0 {
		return max(level, m.cityLevel(seen, due))
	}
	return level
}

// Exposure returns the citywide count that a small place's share applies to.
func (m *Model) Exposure(p Pulse) float64 { return p.Most * m.following(m.restLevel(p, 0, 0)) }

func (m *Model) following(level float64) float64 { return 1 + m.Priors.Follow.Share*(level-1) }

// scatter returns the variance that a citywide change, or the loss of a feed, adds to a place's rate.
func (m *Model) scatter(level, coverage float64) float64 {
	const farthest = 2 // beyond that, a gamma distribution is all but flat
	change := m.Priors.Follow.Scatter * (math.Abs(math.Log(level)) + math.Abs(math.Log(coverage)))
	return min(change*change, farthest)
}

func medianDailyRatio(part, whole []float64) float64 {
	var ratios []float64
	for from := 0; from < len(whole); from += clock.SlotsPerDay {
		if total := floats.Sum(whole[from : from+clock.SlotsPerDay]); total > 0 {
			ratios = append(ratios, floats.Sum(part[from:from+clock.SlotsPerDay])/total)
		}
	}
	return quantile.Median(ratios)
}
