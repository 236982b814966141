package model

import (
	"math"

	"github.com/throng/throng/stat/negbin"
)

// alike is from where a day is of the same kind as another.
const alike = 0.5

// run is some days in a row that were odd on one side.
type run struct {
	reading
	sign        int8
	first, last int16
	// score is how many more of its days were on that side than were not.
	score int
}

func (r run) days() int { return int(r.last-r.first) + 1 }

// lasting returns a state that has lasted, among some weekdays, long enough to be usual too: a higher one for a
// surge to stand against, a lower one for a lull, and else one that the latest repeat is in.
func (s *states) lasting(among *byWeekday) run {
	for _, sign := range [2]int8{+1, -1} {
		if Side(sign) == -s.side {
			continue
		}
		long, resumed := s.longRun(among, sign)
		if long.sign != 0 && (s.side != Even || resumed) && float64(sign)*(long.rate()-s.rates[0]) > 0 {
			return long
		}
	}
	if s.side == AgainstSurge {
		return s.steadyRun(among)
	}
	return run{}
}

// steadyRun returns the last weeks before the span, if together they were plainly busier than the quiet state, and no more uneven than
// one state is. Where counts are small, no single day shows which state it is in.
func (s *states) steadyRun(among *byWeekday) run {
	recent := run{sign: +1, first: -int16(s.p.LastingDays), last: -1}
	var squares, quiet float64
	for i := range s.repeats {
		if r := &s.repeats[i]; r.days >= recent.first && r.days < 0 && among[r.weekday] >= alike {
			recent.reading, recent.score = recent.plus(r.reading), recent.score+1
			squares, quiet = squares+r.count*r.count/r.exposure, quiet+s.rates[r.weekday]*r.exposure
		}
	}
	if recent.score < s.p.LastingRepeats || recent.count < 2*quiet || negbin.PoissonDeviance(recent.count, quiet) < s.p.Break {
		return run{}
	}
	days := float64(recent.score)
	if inflation := (squares*recent.exposure/recent.count - recent.count) / (days - 1); inflation > s.p.Steady*s.dispersion.Inflation(recent.count/days) {
		return run{}
	}
	return recent
}

// longRun returns the last long run on one side, if any, and whether the day before the span was in that state too. The run must be
// long by then, unless the record begins with it. Days that are plainly quiet end a run, and those that may be either count against it.
func (s *states) longRun(among *byWeekday, sign int8) (long run, resumed bool) {
	var odd reading
	days := 0
	for i := range s.repeats {
		if r := &s.repeats[i]; r.odd == sign && among[r.weekday] >= alike {
			odd, days = odd.plus(r.reading), days+1
		}
	}
	now, forgotten, against, opening := run{score: 2}, 0, 0.0, true // a record that begins in a run may begin with a weak day of it
	for i := 0; i < len(s.repeats) && 2*days >= s.p.LastingRepeats && (opening || s.repeats[i].days < 0); i++ {
		r := &s.repeats[i]
		if among[r.weekday] < alike {
			continue
		}
		in := s.isNearer(r, odd.rate(), sign)
		resumed = in || resumed && r.days > 0
		switch {
		case in:
			now.score, against = now.score+1, 0
		case now.score > 1:
			now.score, against = now.score-1, against+math.Abs(s.dispersion.around(odd.rate()*r.exposure, 0).Deviance(r.count))
		default:
			now.score = 0
		}
		if now.score == 0 || against > s.p.Break {
			if opening { // it may have begun long before the days that are remembered
				forgotten = now.days()
			}
			now, against, opening = run{}, 0, false
			continue
		}
		if now.sign == 0 {
			now.sign, now.first = sign, r.days
		}
		now.reading, now.last = now.plus(r.reading), r.days
		if now.score >= s.p.LastingRepeats && now.days() >= s.p.LastingDays {
			long = now
		}
	}
	if now.score >= s.p.LastingRepeats && now.days()+forgotten >= s.p.LastingDays {
		return now, resumed
	}
	return long, resumed
}

// adopt makes a lasting state the quiet one of some weekdays.
func (s *states) adopt(lasting run, among *byWeekday) {
	for i := range s.repeats {
		if r := &s.repeats[i]; among[r.weekday] >= alike && (r.days < lasting.first || r.days > lasting.last) && !s.isNearer(r, lasting.rate(), lasting.sign) {
			r.odd, r.apart = -lasting.sign, true
		}
	}
	for weekday, like := range among {
		if like >= alike {
			s.rates[weekday] = lasting.rate()
		}
	}
	s.settle()
}

// isNearer reports whether a repeat is on the side of a higher or lower rate, rather than that of the quiet one.
func (s *states) isNearer(r *repeat, rate float64, sign int8) bool {
	return r.odd == sign || float64(sign)*(2*math.Sqrt(r.count)-math.Sqrt(s.rates[r.weekday]*r.exposure)-math.Sqrt(rate*r.exposure)) > 0
}
