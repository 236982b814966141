package judge

import (
	"math"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
)

// Scale turns strength into recurrence.
type Scale struct {
	Params Params
	Tails  [families]Tail
	// Cut is the score from which a finding is an event.
	Cut float64
	// VenueDays adds up the busy days of every venue in every hour. Each has that part of the venues' false alarms.
	VenueDays float64
}

// Calibrate returns the scale for a day of the given usual count, on which chance should give one event in so many days.
func Calibrate(days []Day, usual, falseAlarmDays float64, p Params) *Scale {
	s := &Scale{Params: p, Cut: math.Log(falseAlarmDays), VenueDays: p.venueDays(days)}
	notable := Notable(usual)
	var beyond [families][]float64
	var seen [families]bool
	watched := p.PriorDays
	for _, day := range days {
		// A day with fewer posts gives the search fewer chances, and one with a lower bar more.
		watched += day.Watched / max(usual, 1) * math.Exp(p.Slope*(notable-Notable(day.Usual)))
		for _, peak := range day.Peaks {
			seen[peak.Family] = true
			if over := peak.Strength - Notable(day.Usual) - p.Margins[peak.Family]; over >= 0 && !p.isVenue(peak.Square, peak.BusyDays) {
				beyond[peak.Family] = append(beyond[peak.Family], over)
			}
		}
	}
	shares := p.Shares
	for f := TagBursts; f < families; f++ {
		if !seen[f] {
			shares[LocalSurges] += shares[f]
		}
	}
	if s.VenueDays > 0 {
		shares[LocalSurges] -= p.VenueShare
	}
	for f := range families {
		tail := fitTail(beyond[f], max(1, p.PeaksPerDay[f]*p.PriorDays), p)
		tail.From, tail.Allowed = notable+p.Margins[f], shares[f]*watched
		tail.Needed = tail.Strength(s.Cut)
		s.Tails[f] = tail
	}
	return s
}

func (p *Params) isVenue(square counts.Square, busyDays float64) bool {
	return busyDays >= p.VenueDays && square.Metres() <= p.VenueMetres
}

// venueDays adds up the busy days of the places and hours at which venues have had peaks.
func (p *Params) venueDays(days []Day) (total float64) {
	const placeLevel = 2
	type placeHour struct {
		cell counts.Square
		hour int
	}
	busyDays := map[placeHour]float64{}
	for _, day := range days {
		for _, peak := range day.Peaks {
			if p.isVenue(peak.Square, peak.BusyDays) {
				at := placeHour{counts.CellAt(peak.Square.Centre(), placeLevel), int(peak.Span.To-day.Span.From) / clock.SlotsPerHour}
				busyDays[at] = max(busyDays[at], peak.BusyDays)
			}
		}
	}
	for _, days := range busyDays {
		total += math.Round(days) // whole numbers add up alike in any order
	}
	return total
}

// Score returns the logarithm of the days in which chance gives one event as rare as
// the finding, and the strength that it needs to be an event.
//
// Watching the few places and hours that are often busy gives chance far fewer
// openings than watching everywhere, so a crowd there needs less evidence.
func (s *Scale) Score(f *Finding) (score, needed float64) {
	tail, p := &s.Tails[f.family()], &s.Params
	score, needed = tail.Score(f.Strength), tail.Needed
	if !p.isVenue(f.Subject.Square, f.BusyDays) {
		return score, needed
	}
	own := f.BusyDays
	daily := math.Log(p.VenueChances * min(1+f.Forecast.Mean(), 10) * (s.VenueDays + own) / (own * p.VenueShare)) // the strength that chance gives once a day
	return max(score, p.Slope*(f.Strength-daily)), min(needed, daily+s.Cut/p.Slope)
}
