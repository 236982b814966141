package model

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/stat/quantile"
)

// level is how a subject's rate moves from day to day: it drifts, and now and then it steps.
type level struct {
	// byDay has an item for each day of the frame, fitted without that day's count, and one for all later days.
	byDay []float64
	// regimes are the stretches between steps, in time order.
	regimes []regime
	// free says that the drift may be as large as the days show. Only the city's is.
	free bool
}

type regime struct {
	from, to int
	// news is how many of its first days are still set against the level before.
	news int
	// variance is that of its level, relative to the other regimes'.
	variance float64
}

// startLevel finds the steps in a subject's days, and a drift that no event can pull far.
func startLevel(days []reading, class counts.Class, daily Dispersion, p *Params) level {
	l := level{free: class == counts.CityClass, byDay: slices.Repeat([]float64{1}, len(days)+1)}
	weighted := byWeekday(days, p.States.WeeklyDays)
	l.regimes = findRegimes(weighted, daily, p.Steps)
	var ratios []float64
	for _, r := range l.regimes {
		ratios = ratios[:0]
		for _, day := range weighted[r.from:r.to] {
			if day.exposure > 0 {
				ratios = append(ratios, day.rate())
			}
		}
		typical := quantile.Median(ratios)
		for i := r.from; i < r.to; i++ {
			usual := typical * weighted[i].exposure
			slack := 2 * math.Sqrt(usual)
			weighted[i].count = min(max(weighted[i].count, usual/p.Level.Reach-slack), usual*p.Level.Reach+slack)
		}
	}
	l.refit(weighted, daily, p.Level)
	return l
}

// byWeekday scales each day's exposure by the median rate of its weekday, if the record is long enough to have one.
func byWeekday(days []reading, enough int) []reading {
	weighted := slices.Clone(days)
	if len(days) < enough {
		return weighted
	}
	rates := make([]float64, 0, len(days)/daysPerWeek+1)
	var whole reading
	for _, day := range days {
		whole = whole.plus(day)
	}
	one := float64(len(days)) / whole.exposure // the rate of one person a day
	for weekday := range daysPerWeek {
		rates = rates[:0]
		for i := weekday; i < len(days); i += daysPerWeek {
			if days[i].exposure > 0 {
				rates = append(rates, days[i].count/days[i].exposure)
			}
		}
		rate := quantile.Median(rates) + one
		for i := weekday; i < len(days); i += daysPerWeek {
			weighted[i].exposure *= rate
		}
	}
	return weighted
}

// refit sets the level from each day's count and what is expected of it at a level of 1. It overwrites the days.
func (l *level) refit(days []reading, daily Dispersion, p LevelParams) {
	discount := math.Exp2(-1 / p.HalfLife)
	for n := range l.regimes {
		r := &l.regimes[n]
		var whole reading
		for _, day := range days[r.from:r.to] {
			whole = whole.plus(day)
		}
		if whole.exposure == 0 {
			continue
		}
		mean, information := whole.rate(), vague
		for i := r.from; i < r.to; i++ {
			days[i] = days[i].times(1 / daily.Inflation(mean*days[i].exposure))
			information += days[i].count
		}
		if len(l.regimes) > 1 {
			r.variance = 1 / information
		}
		shape := p.Shape
		if l.free {
			shape = min(p.CityShape, 1/driftVariance(days[r.from:r.to], mean))
		}
		prior := reading{shape, shape / mean}
		later := make([]reading, r.to-r.from+1)
		for i := r.to - 1; i > r.from; i-- {
			later[i-1-r.from] = later[i-r.from].plus(days[i]).times(discount)
		}
		var earlier reading
		for i := r.from; i <= r.to; i++ { // the next regime overwrites the last
			around := prior.plus(earlier).plus(later[i-r.from])
			l.byDay[i] = around.count / around.exposure
			if i < r.to {
				earlier = earlier.plus(days[i]).times(discount)
			}
		}
	}
}

// driftVariance returns the relative variance that a level surely has. It goes by
// the covariance of one week with the next, which no single event or noisy week adds to.
func driftVariance(days []reading, mean float64) float64 {
	var covariance, scale float64
	var before reading
	for week := range slices.Chunk(days, daysPerWeek) {
		var now reading
		for _, day := range week {
			now = now.plus(reading{day.count, mean * day.exposure})
		}
		covariance += (now.count - now.exposure) * (before.count - before.exposure)
		scale, before = scale+now.exposure*before.exposure, now
	}
	byChance := 2 * math.Sqrt(scale)
	return max(0, covariance-byChance) / (scale + 1)
}

func (l *level) regimeOf(day int) *regime {
	last := len(l.regimes) - 1
	for last > 0 && day < l.regimes[last].from {
		last--
	}
	return &l.regimes[last]
}

// expected returns the level that a day is set against. A step is news at first.
func (l *level) expected(day int) float64 {
	if r := l.regimeOf(day); day < r.from+r.news {
		return l.byDay[r.from-1]
	}
	return l.byDay[day]
}
