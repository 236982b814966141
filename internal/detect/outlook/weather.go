package outlook

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/weather"
)

// The terms by which a day's weather moves the logarithm of a level.
const (
	rain     = iota // ln(1 + mm)
	snow            // ln(1 + cm)
	warmth          // tens of degrees above the mean
	extremes        // the square of that
	termCount
)

type terms [termCount]float64

// conditions are a day's terms, less their means. One that is unknown is 0, and has its variance in unknown.
type conditions struct{ terms, unknown terms }

// sky is what the weather of the past was like.
type sky struct {
	meanTempC        float64
	means, variances terms
	// byShower is the coefficient of an hour's own rain, among the hours of its day.
	byShower float64
}

// conditionsOn returns a date's weather. Hourly rain counts by how busy its hour is, since few mind a wet night.
func (r *Region) conditionsOn(calendar *clock.Calendar, date clock.Date) weather.Observation {
	span := calendar.Day(date)
	from, to := calendar.Time(span.From), calendar.Time(span.To)
	whole, hours := r.Weather.Over(from, to), r.Weather.Within(from, to)
	if len(hours) > 1 && whole.RainMM > 0 && !r.view.WholeDays() {
		whole.RainMM = 0
		for _, hour := range hours {
			during := clock.SpanOf(hour.Start.Unix(), hour.End().Unix())
			whole.RainMM += hour.RainMM * r.Model.Usual(during) / float64(during.Len()) / (r.Model.Usual(span) / float64(span.Len()))
		}
	}
	return whole
}

func (s *sky) termsOf(o weather.Observation) terms {
	tens := (o.TempC - s.meanTempC) / 10
	return terms{rain: math.Log1p(o.RainMM), snow: math.Log1p(o.SnowCM), warmth: tens, extremes: tens * tens}
}

func (s *sky) conditions(o weather.Observation) (c conditions) {
	for term, value := range s.termsOf(o) {
		if math.IsNaN(value) {
			c.unknown[term] = s.variances[term]
		} else {
			c.terms[term] = value - s.means[term]
		}
	}
	return c
}

// readWeather finds the conditions of each day of the past.
func (r *Region) readWeather(calendar *clock.Calendar) {
	r.days = make([]conditions, r.day(calendar, r.Now-1)+1)
	if len(r.Weather) == 0 {
		return
	}
	seen := make([]weather.Observation, len(r.days))
	for i := range seen {
		seen[i] = r.conditionsOn(calendar, r.first+clock.Date(i))
	}
	r.sky.meanTempC, _ = moments(seen, func(o weather.Observation) float64 { return o.TempC })
	for term := range termCount {
		r.sky.means[term], r.sky.variances[term] = moments(seen, func(o weather.Observation) float64 { return r.sky.termsOf(o)[term] })
	}
	for i := range seen {
		r.days[i] = r.sky.conditions(seen[i])
	}
	if slices.ContainsFunc(r.Weather, func(o weather.Observation) bool { return !o.Daily() }) {
		r.learnShowers(calendar)
	}
}

// moments returns the mean and the variance of what is known of some days.
func moments(days []weather.Observation, of func(weather.Observation) float64) (mean, variance float64) {
	var n, sum, squares float64
	for _, day := range days {
		if value := of(day); !math.IsNaN(value) {
			n, sum, squares = n+1, sum+value, squares+value*value
		}
	}
	mean = sum / max(n, 1)
	return mean, max(0, squares/max(n, 1)-mean*mean)
}

// shower returns the term of a step's own rain, or 0 if only the day's is known.
func (r *Region) shower(calendar *clock.Calendar, span clock.Span) float64 {
	from, to := calendar.Time(span.From), calendar.Time(span.To)
	if hours := r.Weather.Within(from, to); len(hours) == 0 || hours[0].Daily() {
		return 0
	}
	if mm := r.Weather.Over(from, to).RainMM; mm > 0 {
		return math.Log1p(mm)
	}
	return 0
}

// learnShowers fits the city's hours, given the totals of their days, by Newton's method.
func (r *Region) learnShowers(calendar *clock.Calendar) {
	const rounds = 4
	type hour struct{ count, usual, shower float64 }
	days := make([][]hour, len(r.days))
	for _, s := range r.steps {
		days[s.day] = append(days[s.day], hour{r.view.All.Sum(s.Span), r.Model.Due(r.Coverage, s.Span), r.shower(calendar, s.Span)})
	}
	dispersion, precision := r.Model.Priors.Dispersions[cityClass][0], 1/square(2*r.Params.Weather.Doubts[rain])
	for range rounds {
		gradient, curvature := -precision*r.sky.byShower, precision
		for _, hours := range days {
			var count, seen, due, first, second float64
			for _, h := range hours {
				wet := h.usual * math.Exp(r.sky.byShower*h.shower)
				count, seen, due, first, second = count+h.count, seen+h.count*h.shower, due+wet, first+wet*h.shower, second+wet*square(h.shower)
			}
			if first > 0 {
				inflation := dispersion.Inflation(count / float64(len(hours)))
				gradient, curvature = gradient+(seen-count*first/due)/inflation, curvature+count*(second/due-square(first/due))/inflation
			}
		}
		r.sky.byShower += gradient / curvature
	}
}

// showers returns the factor by which a step's own rain moves its share of its day.
func (r *Region) showers(calendar *clock.Calendar, span clock.Span) float64 {
	if r.sky.byShower == 0 {
		return 1
	}
	var usual, wet float64
	for _, other := range Steps(calendar, calendar.Day(calendar.Date(span.From)).From, 1, r.view.Step) {
		usual, wet = usual+r.Model.Usual(other), wet+r.Model.Usual(other)*math.Exp(r.sky.byShower*r.shower(calendar, other))
	}
	return math.Exp(r.sky.byShower*r.shower(calendar, span)) * usual / wet
}
