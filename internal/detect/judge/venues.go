package judge

import (
	"math"

	"github.com/throng/throng/internal/locale/clock"
)

// venues are the strong local surges that came and went, as games do, at places that have had several.
type venues []Peak

func findVenues(days []Day, p *Params) (found venues) {
	var strong venues
	for _, day := range days {
		for _, peak := range day.Peaks {
			if p.Venue.fits(&peak) && peak.Strength >= p.NotableOn(day.Usual)+p.Margin/2 && !peak.Unbroken() {
				strong = append(strong, peak)
			}
		}
	}
	for _, peak := range strong {
		if days, _ := strong.daysLike(&peak); days >= p.Venue.Days {
			found = append(found, peak)
		}
	}
	return found
}

// fits reports whether a peak is as narrow, as brief and as sharp as a venue's crowd.
func (p *VenueParams) fits(peak *Peak) bool {
	return peak.Family == LocalSurges && peak.Square.Metres() <= p.Metres && float64(peak.Span.Len()) <= p.Hours*clock.SlotsPerHour && peak.Ratio >= p.Ratio
}

// daysLike returns on how many other days there was a peak at about the place and the time of day of one, and how many days away the nearest is.
func (v venues) daysLike(own *Peak) (days, nearest float64) {
	rect, counted, nearest := own.Square.Rect(), clock.Slot(0), math.Inf(1)
	for i := range v {
		peak := &v[i]
		later := clock.Slot(clock.FloorDiv(int64(peak.Span.To-own.Span.To+clock.SlotsPerDay/2), clock.SlotsPerDay))
		then := own.Span.Shift(later * clock.SlotsPerDay)
		if later == 0 || later == counted || then.Widen(clock.SlotsPerHour).Overlap(peak.Span) == 0 {
			continue
		}
		if rect.Contains(peak.Square.Centre()) || peak.Square.Rect().Contains(own.Square.Centre()) {
			days, counted, nearest = days+1, later, min(nearest, math.Abs(float64(later)))
		}
	}
	return days, nearest
}
