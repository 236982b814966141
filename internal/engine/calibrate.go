package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
)

// family is a part of the search that has its own share of the false alarms.
type family int

const (
	localSurges family = iota
	localLulls
	citywide
	tagBursts
	families
)

func (f *Finding) family() family {
	switch {
	case f.Scale == baseline.TagScale:
		return tagBursts
	case f.Scale == baseline.CityScale:
		return citywide
	case f.Kind == event.Lull:
		return localLulls
	}
	return localSurges
}

// budget returns a family's share of the false alarms, and how many notable peaks
// a day it is taken to have until it has been watched.
func (f family) budget() (share, peaksPerDay float64) {
	switch f {
	case localSurges:
		return 0.6, 10
	case localLulls:
		return 0.1, 1
	case tagBursts:
		return 0.15, 1
	}
	return 0.15, 0.1
}

// decay is how fast chance peaks thin out with strength: by e^-decay for each
// unit. A single test would have 1; a stronger peak is shared by fewer overlapping
// windows, which makes it a little less.
const decay = 0.8

// Calibration turns strength into recurrence. How many chances the search has of
// a false alarm depends on the city, so it counts the notable peaks that the search
// really gives, nearly all of which are chance, and extends their tail.
type Calibration struct {
	Days []DayPeaks
}

// DayPeaks is how much of a day was watched, and its count of notable peaks,
// extended back to a strength of 0 so that days with different floors add up.
type DayPeaks struct {
	Watched float64
	Peaks   [families]float64
}

// add counts a day's findings.
func (c *Calibration) add(watched, notable float64, findings []Finding) {
	day := DayPeaks{Watched: watched}
	for _, peak := range peaksOf(findings) {
		day.Peaks[peak.family()] += math.Exp(decay * notable)
	}
	c.Days = append(c.Days, day)
}

// peaksOf returns the findings that overlap no stronger one of their family.
func peaksOf(findings []Finding) []*Finding {
	byStrength := make([]*Finding, len(findings))
	for i := range findings {
		byStrength[i] = &findings[i]
	}
	slices.SortStableFunc(byStrength, func(a, b *Finding) int { return cmp.Compare(b.Strength, a.Strength) })
	var peaks []*Finding
	for _, f := range byStrength {
		same := func(peak *Finding) bool {
			return peak.family() == f.family() && peak.Span.Overlap(f.Span) > 0 && slices.Equal(peak.Tags, f.Tags) &&
				(!f.local() || peak.Square.Apart(f.Square) < 0)
		}
		if !slices.ContainsFunc(peaks, same) {
			peaks = append(peaks, f)
		}
	}
	return peaks
}

// scale is a fitted calibration.
type scale struct {
	Notable float64
	// Base is the score of a finding of each family that is just notable, and
	// Slope what each further unit of strength adds.
	Base  [families]float64
	Slope float64
}

func (c *Calibration) fit(notable float64) scale {
	const priorDays = 2
	s := scale{Notable: notable, Slope: decay}
	for f := range families {
		share, prior := f.budget()
		if f == localSurges && !slices.ContainsFunc(c.Days, func(day DayPeaks) bool { return day.Peaks[tagBursts] > 0 }) {
			unused, _ := tagBursts.budget()
			share += unused
		}
		peaks, days := prior*priorDays*math.Exp(decay*notable), float64(priorDays)
		for _, day := range c.Days {
			peaks, days = peaks+day.Peaks[f], days+day.Watched
		}
		s.Base[f] = math.Log(share*days/peaks) + decay*notable
	}
	return s
}

// young returns the scale of a stream with so many days of history. It has yet
// to meet some weekly habits, which gives its chance peaks a longer tail, so at
// first only large crowds are events.
func (s scale) young(days float64) scale {
	const grownDays, headStart = 28, 3
	s.Slope *= min(1, (days+headStart)/grownDays)
	return s
}

// score returns the logarithm of the days in which chance gives one event, of any
// family, as strong as a finding of this family and strength.
func (s *scale) score(f family, strength float64) float64 {
	if strength < s.Notable {
		return s.Base[f] + decay*(strength-s.Notable)
	}
	return s.Base[f] + s.Slope*(strength-s.Notable)
}
