package baseline

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
)

// lastingWeeks is for how many weeks in a row a weekday must depart for that to be a lasting change.
const lastingWeeks = 3

// followChange lets a lasting change alert, then become normal. If most of the
// latest days of the same kind, or the last three of the same weekday, already
// departed from the rate in the event's direction, then they are the baseline.
func (m *Model) followChange(rate event.Forecast, noise Noise, kind event.Kind) event.Forecast {
	const latestDays, most = 9, 6
	mean := rate.Mean()
	if days, sum := departing(m.latest(latestDays, false), mean, noise, kind); days >= most {
		return steady(sum, days, noise)
	}
	if weeks, sum := departing(m.latest(lastingWeeks, true), mean, noise, kind); weeks == lastingWeeks {
		return steady(sum, weeks, noise)
	}
	// An archive also holds the weeks after a closure. They would hide it, as the busy
	// days before then look like past events. An opening needs no such help.
	before := m.nearest(m.scratch[:0], lastingWeeks, -1, true)
	if len(before) < lastingWeeks || kind != event.Lull {
		return rate
	}
	// The quietest of them stands for all, since one busy week is only an event.
	quietest := slices.MinFunc(before, func(a, b reading) int { return cmp.Compare(a.count/a.exposure, b.count/b.exposure) })
	after := m.nearest(m.scratch[:0], lastingWeeks, +1, true)
	if weeks, _ := departing(after, quietest.count/quietest.exposure, noise, kind); weeks == lastingWeeks && quietest.count > mean*quietest.exposure {
		return steady(quietest.over(1.0/lastingWeeks), lastingWeeks, noise)
	}
	return rate
}

// departing returns the number and the sum of the readings that lie well beyond a rate, in the event's direction.
func departing(readings []reading, rate float64, noise Noise, kind event.Kind) (n int, sum reading) {
	const deviations = 2
	for _, r := range readings {
		usual := rate * r.exposure
		if r.exposure > 0 && kind.Sign()*(r.count-usual) > deviations*math.Sqrt(usual*noise.Inflation(usual))+1 {
			n, sum = n+1, sum.plus(r)
		}
	}
	return n, sum
}

// steady returns the belief about a rate that rests on the sum of some days alone.
func steady(sum reading, days int, noise Noise) event.Forecast {
	shape := sum.count/noise.Inflation(sum.count/float64(days)) + vagueShape
	return event.Certain(event.Count{Mean: (sum.count + vagueShape) / sum.exposure, Shape: shape})
}

// latest returns the last n days of the same kind, or weekday, before the span.
// At the start of an archive, the days after it make up the number.
func (m *Model) latest(n int, weekly bool) []reading {
	return m.nearest(m.nearest(m.scratch[:0], n, -1, weekly), n, +1, weekly)
}

// nearest appends days of the same kind, or weekday, from one side of the span, until there are n.
func (m *Model) nearest(readings []reading, n, side int, weekly bool) []reading {
	for i := 0; i < len(m.days) && len(readings) < n; i++ {
		if day := &m.days[i]; day.offset*side > 0 && day.sameKind && (!weekly || day.sameWeekday()) {
			readings = append(readings, day.exact)
		}
	}
	return readings
}
