package model

import (
	"math"
	"slices"

	"github.com/throng/throng/stat/negbin"
)

// findRegimes cuts a subject's days where its level changes for good.
func findRegimes(days []reading, daily Dispersion, p StepParams) []regime {
	s := stepSearch{p: p, daily: daily, logSums: running{0}}
	for i, day := range days {
		if day.exposure > 0 {
			s.days, s.numbers = append(s.days, day), append(s.numbers, i)
			s.logSums = append(s.logSums, s.logSums[len(s.days)-1]+math.Log((day.count+1)/day.exposure))
		}
	}
	regimes := []regime{{to: len(days)}}
	steps := s.split(0, len(s.days))
	for i, step := range steps {
		next := regime{from: s.numbers[step], to: len(days), news: 1}
		if i == len(steps)-1 && len(s.days)-step < daysPerWeek { // it may yet prove to be an event
			next.news = p.EndDays
		}
		regimes[i].to = next.from
		regimes = append(regimes, next)
	}
	return regimes
}

// stepSearch is binary segmentation of the days that have any exposure.
type stepSearch struct {
	p       StepParams
	daily   Dispersion
	days    []reading
	numbers []int
	// logSums adds up the logarithms of the days' rates, which one event moves little.
	logSums running
}

// split returns the steps among some days, in order.
func (s *stepSearch) split(from, to int) []int {
	best, highest := 0, 0.0
	for at := from + s.p.EndDays; at <= to-s.p.EndDays; at++ {
		first, last := max(from, at-s.p.Days), min(to, at+s.p.Days)
		before, after := s.logSums.sum(first, at)/float64(at-first), s.logSums.sum(at, last)/float64(last-at)
		height := (after - before) * (after - before) * float64((at-first)*(last-at)) / float64(last-first)
		if height <= highest || math.Abs(after-before) < math.Log(s.p.Ratio) {
			continue
		}
		step := step{from: from, at: at, to: to, middle: (before + after) / 2, rise: after > before}
		if s.lasts(step) && s.proven(first, at, last) {
			best, highest = at, height
		}
	}
	if highest == 0 {
		return nil
	}
	return slices.Concat(s.split(from, best), []int{best}, s.split(best, to))
}

// step is a change at one day of a stretch, across a logarithm of the rate.
type step struct {
	from, at, to int
	middle       float64
	rise         bool
}

func (s *stepSearch) beyond(st step, day int) bool {
	return s.logSums.sum(day, day+1) > st.middle == st.rise
}

// run returns how many days are beyond the step's middle, from one that is until the first long pause, and where that begins.
func (s *stepSearch) run(st step, from, to int) (days, end int) {
	end = from
	for day := from; day < to && day-end <= s.p.Pause; day++ {
		if s.beyond(st, day) {
			days, end = days+1, day+1
		}
	}
	return days, end
}

// lasts reports whether the days after a step stay beyond it, for much longer than any did before.
func (s *stepSearch) lasts(st step) bool {
	thinStart := st.from == 0 && st.rise
	if !s.beyond(st, st.at) || st.at-st.from < s.p.Days && !thinStart {
		return false
	}
	days, end := s.run(st, st.at, st.to)
	ongoing := len(s.days)-end <= s.p.Pause
	if days < s.p.EndDays || 3*days < 2*(end-st.at) || end-st.at < s.p.PassingDays && !ongoing {
		return false
	}
	const lookBack = 4 // times as long as a level must last
	for day := max(st.from, st.at-lookBack*s.p.Days); day < st.at; day++ {
		if !s.beyond(st, day) {
			continue
		}
		earlier, end := s.run(st, day, st.at)
		if 2*earlier >= days && (days < 2*s.p.Days || end > st.at-s.p.Days) {
			return false
		}
		day = end
	}
	return true
}

// proven reports whether two stretches of days differ by more than chance.
func (s *stepSearch) proven(from, at, to int) bool {
	var before, after reading
	for _, day := range s.days[from:at] {
		before = before.plus(day)
	}
	for _, day := range s.days[at:to] {
		after = after.plus(day)
	}
	whole := before.plus(after)
	deviance := func(part reading) float64 {
		return math.Abs(negbin.PoissonDeviance(part.count, whole.rate()*part.exposure))
	}
	return deviance(before)+deviance(after) >= s.p.Deviance*s.daily.Inflation(whole.count/float64(to-from))
}
