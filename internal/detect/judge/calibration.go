package judge

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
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

// Params are the calibration's numbers.
type Params struct {
	// Shares divide the false alarms. Local surges also get those of a family that a region does not have.
	// They add up to less than 1, since the stated rate is a bound, and the tails are only estimates.
	Shares [families]float64
	// PeaksPerDay is how many notable peaks a family is taken to have until it has been watched. It counts as PriorDays days.
	PeaksPerDay [families]float64
	PriorDays   float64
	// Chance peaks thin out by e^-Slope for each unit of strength, give or take SlopeDoubt. A single test
	// would have 1; a stronger peak is shared by fewer overlapping windows, and has more people, which makes it less.
	Slope, SlopeDoubt float64
	// WarmUpDays is how long a stream takes to see each weekday three times.
	WarmUpDays float64
	// Margins are how far above notable a tail is fitted from. The scan misses some of the peaks below that.
	Margins [families]float64
	// Reach is how far beyond that it is fitted. Stronger peaks are real, and say nothing of chance.
	Reach float64
	// EventScales are the median strengths, beyond notable, that the real peaks may have.
	EventScales [3]float64
	// A venue is a square of at most VenueMetres that was busy at the same time of day on VenueDays other days.
	VenueDays   float64
	VenueMetres float64
	// VenueShare is the venues' share of the false alarms, taken from that of the local surges if there are any.
	VenueShare float64
	// VenueChances is how many independent tests the search makes of one place in one hour.
	VenueChances float64
}

// DefaultParams were measured on cities with no events, both made up and shuffled from real posts.
func DefaultParams() Params {
	return Params{
		Shares:      [families]float64{LocalSurges: 0.44, LocalLulls: 0.05, Citywide: 0.06, TagBursts: 0.07, TagsInPlaces: 0.05, WordBursts: 0.05},
		PeaksPerDay: [families]float64{LocalSurges: 3, LocalLulls: 0.1, Citywide: 0.05, TagBursts: 0.5, TagsInPlaces: 0.5, WordBursts: 0.5},
		PriorDays:   2, WarmUpDays: 22, Slope: 0.79, SlopeDoubt: 0.055, Margins: [families]float64{LocalSurges: 2, TagBursts: 1, TagsInPlaces: 1, WordBursts: 1}, Reach: 10, EventScales: [3]float64{3, 10, 100},
		VenueDays: 3, VenueMetres: 1600, VenueShare: 0.1, VenueChances: 1.2,
	}
}

// After returns the numbers for a stream that has seen so many days. In its
// warm-up, weekly habits that it knows only in part give chance a longer tail.
func (p Params) After(days float64) Params {
	p.Slope *= min(1, days/p.WarmUpDays)
	p.SlopeDoubt *= min(1, days/p.WarmUpDays)
	return p
}

// Notable returns the strength from which a day's findings are kept. It rises with the day's usual
// count, so that chance gives some ten of them a day: enough to calibrate on, and few enough to judge quickly.
func Notable(usual float64) float64 {
	const least, most = 8, 13
	return min(max(math.Log(usual+1)+2, least), most)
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
	BusyDays float64
}

// Peaks returns the peaks among some findings.
func Peaks(findings []Finding) (peaks []Peak) {
	byStrength := make([]*Finding, len(findings))
	for i := range findings {
		byStrength[i] = &findings[i]
	}
	slices.SortStableFunc(byStrength, func(a, b *Finding) int { return cmp.Compare(b.Strength, a.Strength) })
	var kept []*Finding
	for _, f := range byStrength {
		same := func(peak *Finding) bool {
			sameSubject := peak.Subject == f.Subject || f.Subject.Local() && peak.Subject.Square.Apart(f.Subject.Square) < 0
			return peak.Span.Overlap(f.Span) > 0 && peak.family() == f.family() && sameSubject
		}
		if !slices.ContainsFunc(kept, same) && (f.Observed >= MinPeak || f.Kind == event.Lull) {
			kept, peaks = append(kept, f), append(peaks, Peak{f.family(), f.Subject.Square, f.Span, f.Strength, f.BusyDays})
		}
	}
	return peaks
}
