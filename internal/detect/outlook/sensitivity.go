package outlook

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/clock"
)

// Sensitivity is what some days say of the coefficients by which the weather moves a city.
type Sensitivity struct {
	// sums adds up each coefficient times its precision.
	sums, precisions terms
}

// Sensitivity returns what the region's days say. They count by a weight, since the days of two models overlap.
func (r *Region) Sensitivity(weight float64) (s Sensitivity) {
	c := &r.city().course
	for term := range termCount {
		if variance := c.covariance[byTerms+term][byTerms+term]; variance > 0 {
			s.sums[term], s.precisions[term] = weight*c.mean[byTerms+term]/variance, weight/variance
		}
	}
	return s
}

// Add takes in what other days say.
func (s *Sensitivity) Add(other Sensitivity) {
	for term := range termCount {
		s.sums[term], s.precisions[term] = s.sums[term]+other.sums[term], s.precisions[term]+other.precisions[term]
	}
}

// sure returns a coefficient, or 0 if it may be chance.
func (s *Sensitivity) sure(term int, p *WeatherParams) float64 {
	if square(s.sums[term]) <= square(p.Sure)*s.precisions[term] {
		return 0
	}
	return s.sums[term] / s.precisions[term]
}

// Effects returns what the weather surely does.
func (s *Sensitivity) Effects(p *WeatherParams) (effects []event.WeatherEffect) {
	const deviations = 1.96
	for term, example := range [...]struct {
		cause  string
		amount float64
	}{rain: {"10 mm of rain", math.Log1p(10)}, snow: {"10 cm of snow", math.Log1p(10)}, warmth: {"a day 5 °C warmer", 0.5}} {
		if coefficient := s.sure(term, p); coefficient != 0 {
			change := func(by float64) float64 {
				return round.To(math.Expm1(example.amount*(coefficient+by/math.Sqrt(s.precisions[term]))), 3)
			}
			effects = append(effects, event.WeatherEffect{Cause: example.cause, Change: change(0), Low: change(-deviations), High: change(deviations)})
		}
	}
	return effects
}

// Explain returns the weather that accounts for at least a ratio-th of an event, or nothing. Weather moves a whole
// city and empties places. It never explains a crowd.
func (r *Region) Explain(e *event.Event, s *Sensitivity, ratio float64) string {
	if e.Kind == event.Topic || e.Kind == event.Surge && e.Scope == event.Local {
		return ""
	}
	calendar, span := r.calendar(), clock.SpanOf(e.Start.Unix(), e.End.Unix())
	var moved, fallen terms
	var temperature float64
	for date := calendar.Date(span.From); date <= calendar.Date(span.To-1); date++ {
		day := calendar.Day(date)
		during, seen := span.Within(day), r.Weather.Over(calendar.Time(day.From), calendar.Time(day.To))
		values := r.sky.termsOf(r.conditionsOn(calendar, date))
		values[warmth] = (seen.TempC - r.lateTemperature(calendar.Time(day.From))) / 10
		for term, amount := range [...]float64{rain: seen.RainMM, snow: seen.SnowCM, warmth: 0} {
			if math.IsNaN(values[term]) {
				continue
			}
			reached := during
			if term != warmth && e.Scope == event.Citywide && r.mayHaveFallenIn(calendar, during) { // all of the day's effect may be of those hours
				reached = day
			}
			moved[term] += e.Kind.Sign() * r.Model.Usual(reached) * math.Expm1(s.sure(term, &r.Params.Weather)*values[term])
			fallen[term] += amount
		}
		if date == calendar.Date((span.From+span.To-1)/2) {
			temperature = seen.TempC
		}
	}
	if ratio*(moved[rain]+moved[snow]+moved[warmth]) < math.Abs(float64(e.Observed)/e.Expected-1)*r.Model.Usual(span) {
		return ""
	}
	switch {
	case moved[warmth] > max(moved[rain], moved[snow]) && !math.IsNaN(temperature):
		return fmt.Sprintf("a %s day, at %.0f °C", map[bool]string{true: "warm", false: "cold"}[e.Kind.Sign()*s.sums[warmth] > 0], math.Round(temperature)+0)
	case moved[snow] > 0 && moved[snow] > moved[rain]/2: // snow is in the rain too, as water
		return amountOf(fallen[snow]) + " cm of snow"
	case moved[rain] > 0:
		return amountOf(fallen[rain]) + " mm of rain"
	}
	return ""
}

func amountOf(fallen float64) string {
	if fallen >= 10 {
		fallen = math.Round(fallen)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", fallen), ".0")
}

// mayHaveFallenIn reports whether a day's rain may have been in some of its hours, or in the hour before.
func (r *Region) mayHaveFallenIn(calendar *clock.Calendar, span clock.Span) bool {
	seen := r.Weather.Over(calendar.Time(span.From-clock.SlotsPerHour), calendar.Time(span.To))
	return seen.RainMM != 0 || seen.SnowCM > 0
}

// lateTemperature returns the mean of what is known of the days before a time, or else NaN.
func (r *Region) lateTemperature(until time.Time) float64 {
	var sum, hours float64
	for _, o := range r.Weather.Within(until.AddDate(0, 0, -r.Params.Weather.UsualDays), until) {
		if !math.IsNaN(o.TempC) {
			sum, hours = sum+o.TempC*o.Length.Hours(), hours+o.Length.Hours()
		}
	}
	return sum / hours
}
