package baseline

import (
	"slices"

	"github.com/throng/throng/internal/clock"
)

const (
	// trendDays is how many of the nearest days set the city's slow trend. Their
	// median is used, so a few odd days do not move it.
	trendDays = 11
	// minTrendDays is how many it takes to speak of a trend.
	minTrendDays = 5
)

// Outlook is the city's expected count in each slot of a day, before any trend.
type Outlook struct {
	Date  clock.Date
	Slots []float64
}

// Outlook forecasts a day hour by hour, and spreads each hour as the same hour
// is spread on other days, since some sources report on the hour.
func (m *Model) Outlook(date clock.Date) Outlook {
	day := m.Calendar.Day(date)
	coverage := m.sourcesUp((day.From - 1).Span())
	outlook := Outlook{Date: date, Slots: make([]float64, day.Len())}
	for from := day.From; from < day.To; from += clock.SlotsPerHour {
		hour := clock.Span{From: from, To: min(from+clock.SlotsPerHour, day.To)}
		rate := m.rate(City(), hour, "", coverage)
		parts, total := outlook.Slots[hour.From-day.From:hour.To-day.From], 0.0
		for i := range parts {
			parts[i] = 1
			for _, other := range m.days {
				parts[i] += m.All.Sum((other.span.From + clock.Slot(i)).Span())
			}
			total += parts[i]
		}
		for i := range parts {
			parts[i] *= rate.Mean() * float64(hour.Len()) / total
		}
	}
	return outlook
}

// Review notes how a day that has ended compared with its outlook.
func (m *Model) Review(outlook Outlook) {
	var observed, expected, whole float64
	first := m.Calendar.Day(outlook.Date).From
	for i, usual := range outlook.Slots {
		slot := (first + clock.Slot(i)).Span()
		if coverage := m.Coverage(slot); coverage > 0 && !m.excluded(City(), slot) {
			observed, expected = observed+m.All.Sum(slot), expected+usual*coverage
		}
		whole += usual
	}
	if expected > whole/3 {
		if m.Ratios == nil {
			m.Ratios = map[clock.Date]float64{}
		}
		m.Ratios[outlook.Date] = (observed + levelPrior) / (expected + levelPrior)
	}
}

// Adopt makes the outlook, with the trend, the usual count of its day. Days must come in order.
func (m *Model) Adopt(outlook Outlook) {
	day := m.Calendar.Day(outlook.Date)
	trend := m.trend(day)
	for i, usual := range outlook.Slots {
		m.Usual.Add(day.From+clock.Slot(i), usual*trend)
	}
}

// trend returns how far the days around a span ran above or below their outlooks.
func (m *Model) trend(span clock.Span) float64 {
	date := m.Calendar.Date((span.From + span.To) / 2)
	ratios := make([]float64, 0, trendDays+1)
	for distance := clock.Date(1); distance <= 3*trendDays && len(ratios) < trendDays; distance++ {
		for _, other := range [2]clock.Date{date - distance, date + distance} {
			if ratio, ok := m.Ratios[other]; ok {
				ratios = append(ratios, ratio)
			}
		}
	}
	if len(ratios) < minTrendDays {
		return 1
	}
	slices.Sort(ratios)
	return (ratios[(len(ratios)-1)/2] + ratios[len(ratios)/2]) / 2
}
