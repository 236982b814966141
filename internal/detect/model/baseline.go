package model

import (
	"unsafe"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
)

// Baseline is the model of one subject. It does not change, and is safe to share.
type Baseline struct {
	model     *Model
	selection counts.Selection
	// exposure is what the count is in proportion to, and follow the part of the city's departures that it takes on.
	exposure *exposure
	follow   float64

	level level
	// odd and excluded are the hours of each day that were not quiet, and that the user keeps out.
	odd, excluded []hourSet
	busyDays      byHour
	// week adds up the quiet hours by hour of the week, and quarters says how each hour's count fell in its slots.
	week       [hoursPerWeek]reading
	quarters   [hoursPerWeek][clock.SlotsPerHour]float32
	dispersion Dispersions
	moments    [len(windowHours)]moments
}

// hourSet has a bit for each hour of a day.
type hourSet uint32

const allHours hourSet = 1<<hoursPerDay - 1

func (s hourSet) has(hour int) bool { return s>>hour&1 == 1 }

// Baseline fits the model of the people in a selection.
func (m *Model) Baseline(s counts.Selection) *Baseline {
	if s.Class == counts.CityClass {
		return m.city
	}
	return m.fitBaseline(s, m.citywide)
}

// Selection returns what the baseline is of.
func (b *Baseline) Selection() counts.Selection { return b.selection }

// Size returns about how many bytes the baseline takes.
func (b *Baseline) Size() int { return int(unsafe.Sizeof(*b)) + 16*len(b.odd) }

// fitBaseline fits the level, the week and the odd hours to each other in turn.
func (m *Model) fitBaseline(s counts.Selection, e *exposure) *Baseline {
	b := &Baseline{model: m, selection: s, exposure: e, dispersion: m.Priors.Dispersions[s.Class]}
	r := records.Get().(*record)
	defer records.Put(r)
	b.load(r)

	p := &m.Priors.Params
	r.period = daysPerWeek
	if m.coveredDays < float64(p.States.WeeklyDays) {
		r.period = 1
	}
	b.level = startLevel(r.dayTotals(), s.Class, b.dispersion.daily(), p)
	r.level = b.level.byDay
	highest := p.States.PlaceQuiet
	if s.Class == counts.CityClass {
		highest = p.States.Habit
	}
	twoStates := s.Halvings == 0 // in a sample, a habit's weeks differ so much that some would pass for events
	if twoStates {
		r.seedStates(b.dispersion[0], highest, p.States)
	}
	for round := range p.States.Rounds {
		r.fitRates(&m.Priors.Kinds)
		b.level.refit(r.dayTotals(), b.dispersion.daily(), p.Level)
		if round > 0 {
			b.dispersion = m.ownDispersions(s.Class, r.moments(&b.dispersion))
		}
		if twoStates {
			r.findStates(&b.dispersion, p.States)
		}
	}
	b.moments = r.moments(&b.dispersion)
	b.dispersion = m.ownDispersions(s.Class, b.moments)
	b.busyDays = r.acquit(m.coveredDays, p.States)
	b.keep(r)
	return b
}

// load reads the subject's counts, and leaves out the hours that the user excludes.
func (b *Baseline) load(r *record) {
	m := b.model
	r.reset(m.days)
	r.entries = m.tally(r.byTick, b.selection, r.entries)
	total := 0.0
	for d := range r.days {
		day, ticks := &r.days[d], (*[clock.SlotsPerDay]float32)(r.byTick[d*clock.SlotsPerDay:])
		for hour := range hoursPerDay {
			at := hour * clock.SlotsPerHour
			day.all.count[hour] = float64(ticks[at] + ticks[at+1] + ticks[at+2] + ticks[at+3])
			total += day.all.count[hour]
		}
	}

	b.excluded = make([]hourSet, m.days)
	for _, span := range m.View.Excluded(b.selection) {
		from, to := ticks{m.tick(span.From), m.tick(span.To-1) + 1}.hours()
		for hour := max(from, 0); hour < min(to, m.days*hoursPerDay); hour++ {
			b.excluded[hour/hoursPerDay] |= 1 << (hour % hoursPerDay)
		}
	}
	// The city's count holds the subject's own, which must not seem to explain itself.
	b.follow = m.Priors.Follow.Share * max(0, 1-total/max(b.exposure.total, 1))
	for d := range r.days {
		day, usual, beyond := &r.days[d], &b.exposure.usual[d], &b.exposure.beyond[d]
		for hour := range hoursPerDay {
			day.all.exposure[hour] = usual[hour] + b.follow*beyond[hour]
		}
		day.all.drop(b.excluded[d])
		day.unmark()
		day.plain = 0
	}
}

// keep adds up the quiet hours, the older ones for less if the view says so.
func (b *Baseline) keep(r *record) {
	b.odd = make([]hourSet, len(r.days))
	for d := range r.days {
		day, weight, first := &r.days[d], b.model.weights[d], d%daysPerWeek*hoursPerDay
		week, quarters := (*[hoursPerDay]reading)(b.week[first:]), (*[hoursPerDay][clock.SlotsPerHour]float32)(b.quarters[first:])
		ticks, scale := (*[clock.SlotsPerDay]float32)(r.byTick[d*clock.SlotsPerDay:]), weight*r.level[d]
		b.odd[d] = day.odd
		for hour := range hoursPerDay {
			week[hour].exposure += scale * day.quiet.exposure[hour]
			if day.quiet.count[hour] > 0 {
				week[hour].count += weight * day.quiet.count[hour]
				for quarter := range clock.SlotsPerHour {
					quarters[hour][quarter] += float32(weight) * ticks[hour*clock.SlotsPerHour+quarter]
				}
			}
		}
	}
}

// eachHour calls visit with the part of each of the frame's hours that a span covers, unless the user excludes it.
func (b *Baseline) eachHour(span ticks, visit func(hour int, quarters [clock.SlotsPerHour]float32, r reading)) {
	m := b.model
	span = ticks{max(span.from, 0), min(span.to, len(m.covered))}
	if span.from >= span.to {
		return
	}
	from, to := span.hours()
	var buffer [16 * clock.SlotsPerHour]float32
	byTick := append(buffer[:0], make([]float32, (to-from)*clock.SlotsPerHour)...)
	m.tallyTicks(byTick, from*clock.SlotsPerHour, b.selection, span)
	for hour := from; hour < to; hour++ {
		day, first := hour/hoursPerDay, hour*clock.SlotsPerHour
		if b.excluded[day].has(hour % hoursPerDay) {
			continue
		}
		exposure := b.exposure.usual[day][hour%hoursPerDay] + b.follow*b.exposure.beyond[day][hour%hoursPerDay]
		quarters := [clock.SlotsPerHour]float32(byTick[first-from*clock.SlotsPerHour:])
		count := float64(quarters[0] + quarters[1] + quarters[2] + quarters[3])
		visit(hour, quarters, reading{count, exposure * b.level.byDay[day] * m.partOfHour(hour, span)})
	}
}

func (b *Baseline) isOdd(hour int) bool { return b.odd[hour/hoursPerDay].has(hour % hoursPerDay) }

// read returns what the record holds of a span, in the quiet hours and in the odd ones.
func (b *Baseline) read(span ticks) (quiet, odd reading) {
	b.eachHour(span, func(hour int, _ [clock.SlotsPerHour]float32, r reading) {
		if b.isOdd(hour) {
			odd = odd.plus(r)
		} else {
			quiet = quiet.plus(r)
		}
	})
	return quiet, odd
}

// states returns the exposure of a span's quiet hours and of its odd ones, roughly, without reading any count.
func (b *Baseline) states(span ticks) (quiet, odd float64) {
	from, to := span.hours()
	for hour := max(from, 0); hour < min(to, len(b.odd)*hoursPerDay); hour++ {
		day, at := hour/hoursPerDay, hour%hoursPerDay
		switch exposure := b.exposure.usual[day][at]; {
		case b.excluded[day].has(at):
		case b.odd[day].has(at):
			odd += exposure
		default:
			quiet += exposure
		}
	}
	return quiet, odd
}

// BusyDays returns on how many days, apart from a span's own, the subject was busy at the time of day of its middle,
// beyond those that chance would give.
func (b *Baseline) BusyDays(span clock.Span) float64 {
	at := b.model.ticks(span)
	from, to := at.hours()
	days := b.busyDays[floorMod((from+to)/2, hoursPerDay)]
	if _, odd := b.states(at); odd > 0 {
		days--
	}
	if to-from > hoursPerDay/2 {
		return 0
	}
	return max(0, days)
}
