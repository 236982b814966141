// Package holiday knows the public holidays of about fifty countries.
package holiday

import (
	"time"

	"github.com/throng/throng/internal/clock"
)

// Between returns the names of a country's holidays from one date to another. A holiday that is
// moved to a working day is on both dates.
func Between(country string, first, last clock.Date) map[clock.Date]string {
	names := map[clock.Date]string{}
	for year := yearOf(first); year <= yearOf(last)+1; year++ { // New Year's Day may be moved to the eve
		for _, holiday := range national[country] {
			actual, observed := holiday.Calc(year)
			for _, day := range []time.Time{actual, observed} {
				date := clock.New(day.Location()).Date(day.Unix())
				if !day.IsZero() && date >= first && date <= last && names[date] == "" {
					names[date] = holiday.Name
				}
			}
		}
	}
	return names
}

func yearOf(date clock.Date) int { return time.Unix(int64(date)*clock.SecondsPerDay, 0).UTC().Year() }
