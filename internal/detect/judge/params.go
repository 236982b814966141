package judge

import "math"

// Params are the judge's numbers.
type Params struct {
	// The search meets far more handfuls than crowds, and far fewer of them are real. So a surge's chance is weighted
	// (Genovese, Roeder and Wasserman, 2006) by its people, over EvenSize and up to FullSize, to the power SizeWeight.
	SizeWeight, EvenSize, FullSize float64
	// A day's findings are notable from a strength of the logarithm of its usual count, plus Notable.
	// Chance then gives some ten a day: enough to calibrate on, and few enough to judge quickly.
	Notable float64
	// Shares divide the false alarms. Local surges also get those of a family that a region does not have.
	// They add up to less than 1, since the stated rate is a bound, and the tails are only estimates.
	Shares [families]float64
	// Until it has been watched, the search is taken to give PriorPeaks notable peaks a day. That counts as PriorDays days.
	PriorPeaks, PriorDays float64
	// Chance peaks thin out by e^-Slope for each unit of strength. A single test would have 1; a stronger
	// peak is shared by fewer overlapping windows, and has more people, which makes it less.
	Slope float64
	// Margin is how far above notable the local surges' tail is fitted from, since the scan misses some of the
	// peaks below that. The other families need half as much. Reach is how far beyond: stronger peaks are real.
	Margin, Reach float64
	// Where Regulars are usual citywide, the same people are always there again and again, so witnesses are not counted.
	Regulars float64
	Venue    VenueParams
}

// VenueParams say where less evidence will do. Watching the few places that often have crowds gives chance far fewer openings than watching everywhere.
type VenueParams struct {
	// A venue's crowds are at most Metres wide and Hours long, and at least Ratio times the usual. It has had a strong one at the same time of day on Days other days,
	// and one of those within SeasonDays: a ballpark is no venue in winter.
	Metres, Hours, Ratio, Days, SeasonDays float64
	// Share is the venues' share of the false alarms, taken from that of the local surges if there are any.
	Share float64
	// Chances is how many independent tests the search makes of one venue in a day, for each person that is usual there.
	Chances float64
	// Least is the least strength that makes an event there.
	Least float64
}

// DefaultParams were measured on cities with no events, both made up and shuffled from real posts.
func DefaultParams() Params {
	return Params{
		SizeWeight: 2.5, EvenSize: 10, FullSize: 25, Notable: 2,
		Shares:     [families]float64{LocalSurges: 0.5, LocalLulls: 0.05, Citywide: 0.06, TagBursts: 0.07, TagsInPlaces: 0.05, WordBursts: 0.05},
		PriorPeaks: 6, PriorDays: 2, Slope: 0.75, Margin: 2, Reach: 10, Regulars: 200,
		Venue: VenueParams{Metres: 1600, Hours: 6, Ratio: 4, Days: 3, SeasonDays: 45, Share: 0.2, Chances: 0.15, Least: 5},
	}
}

// NotableOn returns the strength from which the findings of a day with some usual count are notable.
func (p *Params) NotableOn(usual float64) float64 { return math.Log(usual+1) + p.Notable }

func (p *Params) margin(f Family) float64 {
	if f == LocalSurges {
		return p.Margin
	}
	return p.Margin / 2
}
