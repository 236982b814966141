package baseline

import (
	"math"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
)

const (
	// Weeks is how far on each side the same weekday is compared.
	Weeks = 8
	// otherDays is how many days of other weekdays are compared, nearest first.
	otherDays = 22
	// flank is how far the hours that lend to a span reach on each side of it.
	flank = 3 * clock.SlotsPerHour
	// coverageSlack is how far two days' coverage may differ and still be compared.
	coverageSlack = 0.1
	// levelPrior is how many posts' worth of belief there is that the city is at its usual level.
	levelPrior = 25
)

// Exclusion is a span, and perhaps a place, that the user keeps out of the baseline.
type Exclusion struct {
	Span   clock.Span
	Square *Square // nil for the whole region
}

// Model forecasts counts from a history. An archive's history reaches past the
// span in question and a stream's does not; that is all the difference between
// them. Give each goroutine a Model of its own.
type Model struct {
	*History
	Calendar   *clock.Calendar
	Exclusions []Exclusion

	days    []comparison
	scratch []reading
}

// NewModel returns a model of the history.
func NewModel(h *History, zone *time.Location, exclusions []Exclusion) *Model {
	return &Model{History: h, Calendar: clock.NewCalendar(zone), Exclusions: exclusions}
}

// Subject is what is counted: a place, some tags, or the whole city.
type Subject struct {
	Scale  Scale
	Counts []*Series // empty for the city
	// A place has its bounds, the counts of a larger square around it, and the ratio of its area to the rest of that square's.
	Where     geo.Rect
	Around    []*Series
	AreaShare float64
}

// City is everyone in the region.
func City() Subject { return Subject{Scale: CityScale} }

// Place is the people in some squares that do not overlap.
func (m *Model) Place(scale Scale, squares ...Square) Subject {
	where := squares[0].Rect()
	for _, square := range squares[1:] {
		where = where.Union(square.Rect())
	}
	place := Subject{Scale: scale, Counts: m.Grid.Counts(make([]*Series, 0, 9), squares...), Where: where}
	if s := squares[0]; len(squares) == 1 && s.Level+1 < Levels {
		margin := (3 - s.Side) / 2
		around := Square{Level: s.Level + 1, X: (s.X - margin) >> 1, Y: (s.Y - margin) >> 1, Side: 2}
		place.Around, place.AreaShare = m.Grid.Counts(nil, around), float64(s.Side*s.Side)/float64(16-s.Side*s.Side)
	}
	return place
}

// Tagged is the uses of some tags.
func (m *Model) Tagged(ids ...int32) Subject {
	subject := Subject{Scale: TagScale}
	for _, id := range ids {
		subject.Counts = append(subject.Counts, &m.Tags.Counts[id])
	}
	return subject
}

// Observed returns the subject's count in a span.
func (m *Model) Observed(s Subject, span clock.Span) float64 {
	if s.Scale == CityScale {
		return m.All.Sum(span)
	}
	sum := 0.0
	for _, counts := range s.Counts {
		sum += counts.Sum(span)
	}
	return sum
}

// exposure returns what the subject's count is a share of: everyone, everyone
// with a place or, for the city itself, time.
func (m *Model) exposure(s Subject, span clock.Span) float64 {
	switch s.Scale {
	case CityScale:
		return m.Coverage(span) * float64(span.Len())
	case TagScale:
		return m.All.Sum(span)
	}
	return m.Located.Sum(span)
}

// reading is a count and the exposure behind it.
type reading struct{ count, exposure float64 }

func (r reading) plus(s reading) reading { return reading{r.count + s.count, r.exposure + s.exposure} }

func (r reading) over(factor float64) reading { return reading{r.count / factor, r.exposure / factor} }

// comparison is the same time of day on another day.
type comparison struct {
	offset       int // in days
	span         clock.Span
	sameKind     bool // a working day like the span's own, or a weekend like it
	exact, flank reading
}

func (c *comparison) sameWeekday() bool { return c.offset%7 == 0 }

// choose lists, nearest first, the days that the span may be compared with.
func (m *Model) choose(s Subject, span clock.Span, kind event.Kind, coverage float64) {
	m.days = m.days[:0]
	weekend, others := m.Calendar.Weekend((span.From+span.To)/2), 0
	for distance := (span.Len() + clock.SlotsPerDay - 5) / clock.SlotsPerDay; distance <= 7*Weeks; distance++ {
		if distance == 0 || distance%7 != 0 && (others >= otherDays || distance > 2*otherDays) {
			continue
		}
		for _, offset := range [2]int{-distance, distance} {
			other := m.Calendar.Shift(span, offset)
			if !m.comparable(s, other, kind, coverage) {
				continue
			}
			day := comparison{offset: offset, span: other, sameKind: m.Calendar.Weekend((other.From+other.To)/2) == weekend}
			if m.days = append(m.days, day); !day.sameWeekday() {
				others++
			}
		}
	}
}

// comparable reports whether another day's span can stand for one of the given
// coverage. A day when a source was out would make today look busy, and one when
// it was not would make a place, if the source is out now, look quiet.
func (m *Model) comparable(s Subject, other clock.Span, kind event.Kind, coverage float64) bool {
	if other.From < m.Known.From || other.To > m.Known.To || m.excluded(s, other) {
		return false
	}
	theirs := m.Coverage(other)
	switch {
	case theirs == 0 || theirs < coverage-coverageSlack:
		return false
	case s.Scale == CityScale:
		return !m.Calendar.Repeated(other.From) && !m.Calendar.Repeated(other.To-1)
	}
	return kind != event.Lull || theirs <= coverage+coverageSlack/4
}

func (m *Model) excluded(s Subject, span clock.Span) bool {
	for _, x := range m.Exclusions {
		if x.Span.Overlap(span) > 0 && (x.Square == nil || s.Scale >= CityScale || x.Square.Rect().Meets(s.Where)) {
			return true
		}
	}
	return false
}

func (m *Model) read(s Subject, day *comparison) {
	wider := day.span.Widen(flank).Within(m.Known)
	var inner, outer float64
	if s.Scale == CityScale {
		inner, outer = m.All.Sum(day.span), m.All.Sum(wider)
	}
	for _, counts := range s.Counts {
		in, out := counts.sums(day.span, wider)
		inner, outer = inner+in, outer+out
	}
	day.exact = reading{inner, m.exposure(s, day.span)}
	day.flank = reading{outer - inner, max(0, m.exposure(s, wider)-day.exact.exposure)}
}

// Forecast returns the subject's count in a span, and what it should have been.
// Where the history leaves doubt, the forecast leans against the given kind of
// event; with no kind it is even-handed.
func (m *Model) Forecast(s Subject, span clock.Span, kind event.Kind) (observed float64, forecast event.Forecast) {
	observed, belief, noise := m.believe(s, span, kind)
	if s.Scale != CityScale {
		noise = m.ownNoise(noise)
	}
	if kind == event.Lull {
		// A negative binomial makes its clumps of many small groups and a few large
		// ones. Groups of one size, with the same variance, are all absent more often.
		noise.Clump *= 1 + math.Log1p(noise.Clump)
	}
	return observed, noise.around(belief)
}

// believe returns the subject's count, the belief about its mean, and the noise about that mean.
func (m *Model) believe(s Subject, span clock.Span, kind event.Kind) (float64, event.Forecast, Noise) {
	observed, noise := m.Observed(s, span), m.Spread.At(s.Scale, span)
	rate := m.rate(s, span, kind, m.Coverage(span))
	if !rate.Known() {
		return observed, event.Forecast{}, noise
	}
	var exposure float64
	if s.Scale == CityScale {
		exposure = m.exposure(s, span) * m.trend(span)
	} else {
		exposure = m.exposureNow(s, span, observed, rate.Mean(), kind)
	}
	if exposure <= 0 {
		return observed, event.Forecast{}, noise
	}
	return observed, rate.Scaled(exposure), noise
}

// rate returns the belief about the subject's count for each unit of exposure.
func (m *Model) rate(s Subject, span clock.Span, kind event.Kind, coverage float64) event.Forecast {
	m.choose(s, span, kind, coverage)
	for i := range m.days {
		m.read(s, &m.days[i])
	}
	noise := m.Spread.At(s.Scale, span)
	return m.estimate(noise, kind, span.Len(), m.always(s, span).over(1+noise.Clump))
}

// always returns the subject's count at all hours of the weeks around a span. A
// place gains up to a few posts from its surroundings: that its own cells have
// been empty so far is partly luck.
func (m *Model) always(s Subject, span clock.Span) (always reading) {
	const mostBorrowed = 2
	weeks, nearby := span.Widen(7*Weeks*clock.SlotsPerDay).Within(m.Known), 0.0
	for _, side := range [2]clock.Span{{From: weeks.From, To: span.From}, {From: span.To, To: weeks.To}} {
		if side.Len() > 0 {
			always = always.plus(reading{m.Observed(s, side), m.exposure(s, side)})
			nearby += m.Observed(Subject{Counts: s.Around}, side)
		}
	}
	always.count += min(mostBorrowed, max(0, nearby-always.count)*s.AreaShare)
	return always
}

// exposureNow returns the citywide count that a share applies to. It goes by the
// rest of the city, so that an event does not raise its own bar and rain is not a
// thousand local events.
func (m *Model) exposureNow(s Subject, span clock.Span, observed, share float64, kind event.Kind) float64 {
	usual := m.Usual.Sum(span) * m.Coverage(span)
	if s.Scale != TagScale {
		usual *= m.Located.Sum(m.Known) / max(m.All.Sum(m.Known), 1)
	}
	rest := max(0, m.exposure(s, span)-observed)
	level := (rest + levelPrior) / (usual*max(0, 1-share) + levelPrior)
	return usual * Follow(level, kind)
}

// Follow returns how far a place is expected to follow a city that is at so many
// times its usual level. No citywide change reaches every place: so a surge is set
// against only half of a citywide fall, and a lull against none of a citywide rise.
func Follow(level float64, kind event.Kind) float64 {
	switch {
	case kind == event.Lull:
		return min(level, 1)
	case kind != "" && level < 1:
		return math.Sqrt(level)
	}
	return level
}
