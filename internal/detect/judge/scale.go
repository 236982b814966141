package judge

import "math"

// Scale turns strength into recurrence. Its fields are exported for snapshots.
type Scale struct {
	Params Params
	Tails  [families]Tail
	// Cut is the score from which a finding is an event.
	Cut    float64
	Venues venues
}

// Calibrate returns the scale for a day of the given usual count, on which chance should give one event in so many days.
func Calibrate(days []Day, usual, falseAlarmDays float64, p Params) *Scale {
	s := &Scale{Params: p, Cut: math.Log(falseAlarmDays), Venues: findVenues(days, &p)}
	notable := p.NotableOn(usual)
	var beyond [families][]float64
	var seen [families]bool
	watched := p.PriorDays
	for _, day := range days {
		// A day with fewer posts gives the search fewer chances, and one with a lower bar more.
		watched += day.Watched / max(usual, 1) * math.Exp(p.Slope*(notable-p.NotableOn(day.Usual)))
		for _, peak := range day.Peaks {
			seen[peak.Family] = true
			if over := peak.Strength - p.NotableOn(day.Usual) - p.margin(peak.Family); over >= 0 && peak.BusyDays < p.Venue.Days {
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
	if len(s.Venues) > 0 {
		shares[LocalSurges] -= p.Venue.Share
	}
	for f := range families {
		peaks := chancePeaks(beyond[f], &p) + max(1, p.PriorPeaks*p.Shares[f]*p.PriorDays)
		atZero := math.Log(shares[f]*watched/peaks) - p.Slope*(notable+p.margin(f))
		s.Tails[f] = Tail{atZero, (s.Cut - atZero) / p.Slope}
	}
	return s
}

// Score returns the logarithm of the days in which chance gives one event as rare as
// the finding, and the strength that it needs to be an event.
func (s *Scale) Score(f *Finding) (score, needed float64) {
	tail, venue := &s.Tails[f.family()], &s.Params.Venue
	score, needed = tail.AtZero+s.Params.Slope*f.Strength, tail.Needed
	own := f.peak()
	if f.Strength < venue.Least || !venue.fits(&own) {
		return score, needed
	}
	days, nearest := s.Venues.daysLike(&own)
	if days < venue.Days || nearest > venue.SeasonDays {
		return score, needed
	}
	// Each venue has the part of their false alarms that it has of their crowds. Chance gives it this strength once a day.
	daily := math.Log(venue.Chances * (1 + f.Forecast.Mean()) * float64(len(s.Venues)) / days / venue.Share)
	return max(score, s.Cut+s.Params.Slope*(f.Strength-daily-s.Cut)), min(needed, daily+s.Cut)
}
