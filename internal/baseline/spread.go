package baseline

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
)

// Scale is a class of subjects whose counts vary alike: a level of the grid, the city, or a tag.
type Scale int

// The scales beyond the grid's levels.
const (
	CityScale Scale = Levels + iota
	TagScale
	Scales
)

// ProbeLengths holds a typical length, in slots, of each class of span whose counts vary alike.
var ProbeLengths = [...]clock.Slot{3, 12, 48}

func lengthClass(span clock.Span) int {
	switch {
	case span.Len() <= 6:
		return 0
	case span.Len() <= 24:
		return 1
	}
	return 2
}

// Noise is how much more than a Poisson count a real one varies about its mean:
// the variance is mean × (1 + Clump + Sway × mean).
type Noise struct {
	Clump float64 // from people who come in groups
	Sway  float64 // from a rate that differs from day to day: its squared coefficient of variation
}

// minCitySway keeps a drift of a few percent, which a large city's counts could
// prove and nobody would call an event, from being one.
const minCitySway = 0.04 * 0.04

// Inflation returns the variance of a count with the given mean, as a multiple of that mean.
func (n Noise) Inflation(mean float64) float64 { return 1 + n.Clump + n.Sway*mean }

// around returns the forecast of a count, given the belief about its mean.
func (n Noise) around(belief event.Forecast) event.Forecast {
	for i, part := range belief.Parts {
		if belief.Weights[i] > 0 {
			belief.Parts[i] = n.aroundOne(part)
		}
	}
	return belief
}

func (n Noise) aroundOne(belief event.Count) event.Count {
	return event.Count{Mean: belief.Mean, Shape: 1 / ((1+n.Sway)/belief.Shape + n.Sway + n.Clump/belief.Mean)}
}

// Probe is the count of a window that was laid over a random post, beside the belief about its mean.
type Probe struct{ Observed, Mean, Shape float32 }

// Spread is the noise of every scale and length of span, and the probes that it was learned from.
type Spread struct {
	Noise  [Scales][len(ProbeLengths)]Noise
	Probes [Scales][len(ProbeLengths)][]Probe
}

// cautiousSpread is what is assumed until enough has been seen.
func cautiousSpread() Spread {
	var s Spread
	for scale := range s.Noise {
		for length := range s.Noise[scale] {
			s.Noise[scale][length] = Noise{Clump: 0.3, Sway: 0.05}
		}
	}
	return s
}

// At returns the noise of a class.
func (s *Spread) At(scale Scale, span clock.Span) Noise { return s.Noise[scale][lengthClass(span)] }

// Probe measures a window that was laid over a random post. It returns false if nothing can be said.
func (m *Model) Probe(s Subject, span clock.Span) (Probe, bool) {
	if span.Overlap(m.Known) < span.Len() || m.Broken(span) || m.excluded(s, span) {
		return Probe{}, false
	}
	observed, belief, _ := m.believe(s, span, "")
	if !belief.Known() || observed == 0 {
		return Probe{}, false
	}
	mean := collapse(belief)
	return Probe{Observed: float32(observed), Mean: float32(mean.Mean), Shape: float32(mean.Shape)}, true
}

// Learn adds probes to a class, keeps the latest ones, and fits its noise to them.
func (s *Spread) Learn(scale Scale, length int, probes []Probe, keep int) {
	const minProbes = 20
	all := append(s.Probes[scale][length], probes...) //nolint:gocritic // stored back below
	all = all[max(0, len(all)-keep):]
	s.Probes[scale][length] = all
	if len(all) < minProbes {
		return
	}
	noise := fitNoise(all, s.Noise[scale][length])
	if scale == CityScale {
		noise.Sway = max(noise.Sway, minCitySway)
	}
	s.Noise[scale][length] = noise
}

// ownNoise raises a class's noise for a subject that the days in m.days show to
// vary more. A square that one venue fills sways more than one with fifty, and
// where counts are large, that is most of their variance.
func (m *Model) ownNoise(class Noise) Noise {
	const minMean, minWeeks = 50, 4
	// A sway known from so few days gives a longer tail than a sure one, about as if it were this much larger.
	const doubt = 2
	var byWeek [2*Weeks + 1]reading
	var total reading
	weeks := 0.0
	for i := range m.days {
		if day := &m.days[i]; day.sameWeekday() && day.exact.exposure > 0 {
			byWeek[Weeks+day.offset/7], total, weeks = day.exact, total.plus(day.exact), weeks+1
		}
	}
	if weeks < minWeeks || total.count < minMean*weeks {
		return class
	}
	deviation := weeklyDeviation(byWeek[:]) * total.exposure / total.count
	class.Sway = doubt * max(class.Sway, deviation*deviation-(1+class.Clump)*weeks/total.count)
	return class
}

// weeklyDeviation returns the standard deviation of a rate, from its steps between
// weeks. A lasting change is one long step and an event two, so long ones are cut short.
func weeklyDeviation(byWeek []reading) float64 {
	const longest, meanStep = 4, 2 / math.SqrtPi // in medians; in standard deviations
	steps := make([]float64, 0, 2*Weeks)
	var last reading
	for _, week := range byWeek {
		if week.exposure == 0 {
			continue
		}
		if last.exposure > 0 {
			steps = append(steps, math.Abs(week.count/week.exposure-last.count/last.exposure))
		}
		last = week
	}
	slices.Sort(steps)
	sum := 0.0
	for _, step := range steps {
		sum += min(step, longest*steps[len(steps)/2])
	}
	return sum / float64(len(steps)) / meanStep
}
