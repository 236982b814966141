package judge

import (
	"cmp"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
)

// Family is a part of the search that has its own share of the false alarms.
type Family int

// The families.
const (
	LocalSurges Family = iota
	LocalLulls
	Citywide
	TagBursts
	TagsInPlaces
	WordBursts
	families
)

func (c *Claim) family() Family {
	switch {
	case counts.IsWord(c.Subject.Tag):
		return WordBursts
	case c.Subject.Tag != "" && c.Subject.Local():
		return TagsInPlaces
	case c.Subject.Tag != "":
		return TagBursts
	case !c.Subject.Local():
		return Citywide
	case c.Kind == event.Lull:
		return LocalLulls
	}
	return LocalSurges
}

// Day is what the search gave on one day. How many chances it has of a false alarm
// depends on the city, so the calibration counts the peaks that it really gives there.
type Day struct {
	Span clock.Span
	// Usual is the day's usual count, and Watched the part of it that could have raised an alarm.
	Usual, Watched float64
	Peaks          []Peak
}

// Peak is a finding that overlaps no stronger one of its family.
type Peak struct {
	Family   Family
	Square   counts.Square
	Span     clock.Span
	Strength float64
	model.History
	// Ratio is its count over the usual one.
	Ratio float64
}

func (f *Finding) peak() Peak {
	return Peak{f.family(), f.Subject.Square, f.Span, f.Strength, f.History, f.Observed / f.Forecast.Mean()}
}

// Peaks returns the peaks among those findings that are notable.
func Peaks(findings []Finding, notable float64) (peaks []Peak) {
	var byStrength []*Finding
	for i := range findings {
		if findings[i].Strength >= notable {
			byStrength = append(byStrength, &findings[i])
		}
	}
	slices.SortStableFunc(byStrength, func(a, b *Finding) int { return cmp.Compare(b.Strength, a.Strength) })
	var kept []*Finding
	for _, f := range byStrength {
		same := func(peak *Finding) bool {
			sameSubject := peak.Subject == f.Subject || f.Subject.Local() && peak.Subject.Square.Apart(f.Subject.Square) < 0
			return peak.Span.Overlap(f.Span) > 0 && peak.family() == f.family() && sameSubject
		}
		if !slices.ContainsFunc(kept, same) && (f.Observed >= MinPeak || f.Kind == event.Lull) {
			kept, peaks = append(kept, f), append(peaks, f.peak())
		}
	}
	return peaks
}
