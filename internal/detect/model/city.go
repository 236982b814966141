package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/quantile"
)

// fitCity fits the city's own baseline.
func (m *Model) fitCity() {
	everyone := m.count(m.View.Select(counts.Subject{}))
	m.fitRhythm(everyone)
	m.city = &Baseline{model: m, selection: m.View.Select(counts.Subject{}), counts: everyone}
	m.city.exposure = newExposure(len(m.covered), func(tick int) (usual, beyond float64) {
		return m.covered[tick] * m.rhythm[tick%clock.SlotsPerDay], 0
	})
	m.city.fitLevel(m.Params.Level.CityShape)
}

// learnWeek finds the shape of the city's week, as of the view's end.
func (m *Model) learnWeek() {
	for hour := range hoursPerWeek {
		from := (m.days/daysPerWeek+1)*clock.SlotsPerWeek + hour*clock.SlotsPerHour
		rate := m.city.believe(ticks{from, from + clock.SlotsPerHour}, Even).rate.Mean()
		for at := from; at < from+clock.SlotsPerHour; at++ {
			m.Priors.Week[at%clock.SlotsPerWeek] = rate * m.rhythm[at%clock.SlotsPerDay]
		}
	}
}

// fitExposure finds each day's usual counts, and from them the exposure of every place and tag.
func (m *Model) fitExposure() {
	m.dayLevels = make([]float64, m.days+daysPerWeek)
	for day := range m.dayLevels {
		usual := m.city.believe(dayTicks(day), Even).rate.Mean() * floats.Sum(m.rhythm[:]) * m.city.level[min(day, m.days)]
		m.dayLevels[day] = usual / max(tiny, floats.Sum(m.Priors.Week[day%daysPerWeek*clock.SlotsPerDay:][:clock.SlotsPerDay]))
	}
	everyone, busiest, packed := m.city.counts, m.countOf(&m.View.Busiest), m.countOf(&m.View.Packed)
	m.busiestShare, m.usuallyPacked = m.usualShare(busiest), m.usualShare(packed) > 0
	// Its usual part is the cleared count, and its other part what was due.
	cleared := newExposure(len(m.covered), func(tick int) (seen, due float64) {
		due = m.covered[tick] * m.usualAt(tick)
		return m.cleared(everyone.at(tick), busiest.at(tick), packed.at(tick), due), due
	})
	level := 1.0
	m.citywide = newExposure(len(m.covered), func(tick int) (usual, beyond float64) {
		for around := (ticks{tick, tick + clock.SlotsPerHour}); tick%clock.SlotsPerHour == 0; around = around.widen(clock.SlotsPerHour) {
			from, to := cleared[max(around.from, 0)], cleared[min(around.to, len(m.covered))]
			if seen, due := to.usual-from.usual, to.beyond-from.beyond; around.len() >= longestContext || max(seen, due) >= m.Params.Follow.Enough {
				level = m.cityLevel(seen, due)
				break
			}
		}
		usual = m.covered[tick] * m.usualAt(tick)
		return usual, usual * (level - 1)
	})
}

func (m *Model) countOf(series *counts.Series) running {
	return m.count(counts.Selection{Class: counts.CityClass, Plus: []*counts.Series{series}})
}

// usualShare returns the share of the city's count that a part has on the median day.
func (m *Model) usualShare(part running) float64 {
	var shares []float64
	for day := range m.days {
		if total := m.city.counts.in(dayTicks(day)); total > 0 {
			shares = append(shares, part.in(dayTicks(day))/total)
		}
	}
	return quantile.Median(shares)
}

// longestContext is the longest span from which the city's level is read.
const longestContext = 6 * clock.SlotsPerHour

// fitRhythm finds the shape of a day, slot by slot, since some sources report on the
// hour. No day weighs more than a typical one, so a festival does not shape the others.
func (m *Model) fitRhythm(everyone running) {
	totals := make([]float64, m.days)
	for day := range totals {
		totals[day] = everyone.in(dayTicks(day))
	}
	typical := quantile.Median(slices.DeleteFunc(slices.Clone(totals), func(total float64) bool { return total == 0 }))
	var slots [clock.SlotsPerDay]reading
	for at, covered := range m.covered {
		weight := min(1, typical/max(totals[at/clock.SlotsPerDay], 1))
		slots[at%clock.SlotsPerDay] = slots[at%clock.SlotsPerDay].plus(reading{everyone.at(at) * weight, covered}.times(weight))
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
		for near := at - clock.SlotsPerHour; near <= at+clock.SlotsPerHour; near++ {
			around = around.plus(slots[floorMod(near, clock.SlotsPerDay)])
		}
		quarter := quarters[at%clock.SlotsPerHour]
		prior := around.count / around.exposure * (quarter.count + lean) / (quarter.exposure*whole.count/max(whole.exposure, 1) + lean)
		m.rhythm[at] = (slot.count + lean) / (slot.exposure + lean/prior)
		if m.View.Step > 1 { // only the first slot of a step has any
			m.rhythm[at] = slot.count / max(slot.exposure, 1)
		}
	}
}

func (m *Model) usualAt(tick int) float64 {
	day := max(tick, 0) / clock.SlotsPerDay
	if day >= len(m.dayLevels) {
		day = m.days + (day-m.days)%daysPerWeek
	}
	return m.dayLevels[day] * m.Priors.Week[floorMod(tick, clock.SlotsPerWeek)]
}

// Usual returns the city's usual count in a span, with every feed up.
func (m *Model) Usual(span clock.Span) (usual float64) {
	for slot := span.From; slot < span.To; slot++ {
		usual += m.usualAt(m.tick(slot))
	}
	return usual
}

// Due returns what the city's stations that reported, and its posts that have a time, usually count in a span.
func (m *Model) Due(coverage *counts.Coverage, span clock.Span) float64 {
	reported := m.roster.Reporting(counts.Selection{Class: counts.CityClass}, span)
	if math.IsInf(reported, 1) {
		reported = 1
	}
	return m.Usual(span) * reported * coverage.Timed(span.From)
}

// cleared returns a slot's count without any local event large enough to pass for the city.
func (m *Model) cleared(everyone, busiest, packed, usual float64) float64 {
	cleared, rest, share := everyone, everyone-busiest, m.busiestShare
	if (busiest-fewest)*(1-share) > m.Params.Follow.Clearing*share*max(rest, usual*(1-share)) {
		cleared = min(max(rest, usual), rest+share*usual) // the event may be in the usual busiest district, or elsewhere
	}
	if packed > busiest && !m.usuallyPacked { // crowds in several districts
		return min(cleared, max(everyone-packed, usual))
	}
	return cleared
}

// cityLevel returns how many times its usual count the city has. It believes a
// departure only as far as it stands out from chance.
func (m *Model) cityLevel(seen, due float64) float64 {
	squared := (seen - due) * (seen - due) / (due + 1) / (1 + m.Priors.Dispersions[counts.CityClass][0].Clump)
	believed := squared / (squared + m.Params.Follow.Doubt)
	return 1 + believed*(seen-due)/(due+1-believed)
}

// CityCount is the city in a span: what came in, and what was due.
type CityCount struct {
	// Everyone is the count, as if every station had reported, and Cleared the count without local events.
	Everyone, Cleared float64
	// Usual is due with every feed up. Least and Most are due of the feeds that were.
	Usual, Least, Most float64
	// before is the cleared count, and what was due, in the slots just before a short span.
	before reading
}

// CityIn reads the city's count in a span, which may lie beyond the view's days.
func (m *Model) CityIn(coverage *counts.Coverage, span clock.Span) (p CityCount) {
	var buffers [3][longestContext + 16]counts.Entry
	context := clock.Span{From: min(span.From, span.To-longestContext), To: span.To}
	everyone, busiest := m.View.All.Read(buffers[0][:0], context), m.View.Busiest.Read(buffers[1][:0], context)
	packed, whole := m.View.Packed.Read(buffers[2][:0], context), coverage.Whole(context)
	lacks, due := m.roster.Shortfall(counts.Selection{Class: counts.CityClass}, context)
	for slot := span.To - 1; slot >= context.From; slot-- {
		if slot < span.From && max(p.Cleared+p.before.count, p.Most+p.before.exposure) >= m.Params.Follow.Enough {
			break
		}
		usual, least, most := m.usualAt(m.tick(slot)), 1.0, 1.0
		if !whole {
			least, most = coverage.At(slot)
		}
		if m.Repeated(slot) { // either of its turns may hold the posts of both
			least, most = 0, 2*most
		}
		count, inBusiest, inPacked := popAt(&everyone, slot), popAt(&busiest, slot), popAt(&packed, slot)
		if i := slot - context.From; lacks != nil && lacks[i] != 0 {
			all := madeWhole(count, lacks[i], due[i])
			count, inBusiest = all, inBusiest*all/max(count, 1)
		}
		cleared := m.cleared(count, inBusiest, inPacked, usual*most)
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
func (m *Model) restLevel(p CityCount, observed, expected float64) float64 {
	seen, due := max(0, min(p.Cleared-min(observed, expected), p.Everyone-observed)), max(0, p.Most-expected)
	level := m.cityLevel(seen+p.before.count, due+p.before.exposure)
	if due > 0 && departure(seen, level*due, m.Priors.Dispersions[counts.CityClass][0], m.Params.Follow.Doubt) > 0 {
		return max(level, m.cityLevel(seen, due))
	}
	return level
}

// Exposure returns the citywide count that a small place's share applies to.
func (m *Model) Exposure(p CityCount) float64 { return p.Most * m.following(m.restLevel(p, 0, 0)) }

func (m *Model) following(level float64) float64 { return 1 + m.Params.Follow.Share*(level-1) }

// unevenness returns the variance that a citywide change, or the loss of a feed, adds to a place's rate.
func (m *Model) unevenness(level, coverage float64) float64 {
	const farthest = 2 // beyond that, a gamma distribution is all but flat
	change := m.Params.Follow.Scatter * (math.Abs(math.Log(level)) + math.Abs(math.Log(coverage)))
	return min(change*change, farthest)
}
