package outlook

import "github.com/throng/throng/internal/locale/clock"

// Params are the numbers of a forecast.
type Params struct {
	Course   CourseParams
	Weather  WeatherParams
	Schedule ScheduleParams
	// Unforeseen is the share by which a step may differ for reasons that the past has not shown.
	Unforeseen float64
}

// CourseParams say how a level moves from day to day, as standard deviations of its logarithm.
type CourseParams struct {
	// Drift is what the level gains for good in a day, and Spell what it gains for some days, as shares of a single day's own scatter.
	Drift, Spell float64
	// A spell keeps the share Persistence from one day to the next, and a slope the share Damping.
	Persistence, Damping float64
	// Slope is the daily growth that a city may have, and Boom times that is as many times less likely.
	Slope, Boom float64
	// A day that is more than Outlier deviations off teaches no more than one that is that far. The share Lasting of the rest is a spell.
	Outlier, Lasting float64
	// A small place departs from its city's growth and weather by the share Own of what a city may have.
	Own float64
}

// WeatherParams say what is believed of the weather before it has been seen to matter.
type WeatherParams struct {
	// Doubts are the standard deviations of the terms' coefficients for a city.
	Doubts terms
	// An effect is told of from Sure standard deviations.
	Sure float64
	// A day is warm or cold beside the UsualDays before it.
	UsualDays int
}

// ScheduleParams say what a venue's past entries tell of another.
type ScheduleParams struct {
	// People come and go within Margin of an entry's own hours.
	Margin clock.Slot
	// An entry counts half if it starts HalfHours from the same time of day, or is HalfDays away.
	HalfHours, HalfDays float64
	// Unlike is what one counts that is of another length or, by its root, on another kind of day.
	Unlike float64
	// A crowd grows as the entry's size to the power Elasticity.
	Elasticity float64
	// An hour in which the entries have had Smooth people in all keeps half of its own shape, and takes the rest from the hours beside it.
	Smooth float64
	// A venue with fewer than Few past entries borrows from others, which count as Borrowed entries.
	Few      int
	Borrowed float64
	// Until they have been measured, a venue's crowds are taken to differ by the share Scatter.
	Scatter float64
	// Sure is the number of standard deviations from which entries are believed to bring anyone.
	Sure float64
	// No crowd has come to an entry that has under the share Absent of one. Such events have the share FalseAlarms of those.
	Absent, FalseAlarms float64
}

// DefaultParams were chosen on the hourly forecasts of eight real feeds.
func DefaultParams() Params {
	return Params{
		Unforeseen: 0.1,
		Course:     CourseParams{Drift: 0.1, Spell: 2, Persistence: 0.6, Damping: 0.98, Slope: 0.004, Boom: 4, Outlier: 2.5, Lasting: 0.5, Own: 0.2},
		Weather:    WeatherParams{Doubts: terms{rain: 0.15, snow: 0.25, warmth: 0.12, extremes: 0.08}, Sure: 2.5, UsualDays: 14},
		Schedule: ScheduleParams{
			Margin: 2 * clock.SlotsPerHour, HalfHours: 1, HalfDays: 60, Unlike: 0.3, Elasticity: 1, Smooth: 10, Few: 3, Borrowed: 0.5, Scatter: 0.5, Sure: 2,
			Absent: 0.2, FalseAlarms: 0.1,
		},
	}
}
