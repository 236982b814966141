// Package model says what is usual: for any place, tag or the whole city, and any
// span, the distribution of its count when nothing is going on.
// docs/methods/scan.md gives it in equations.
package model

import (
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/stat/negbin"
)

// Model is what a view says is usual. It does not change, and is safe to share
// for as long as nothing is added to the view's history.
type Model struct {
	View   counts.View
	Priors *Priors

	*frame
	// daily is the city's own exposure, and citywide that of everything else.
	daily, citywide *exposure
	// rhythm is the city's mean count in each slot of the day, and week its usual count at a level of 1.
	rhythm [clock.SlotsPerDay]float64
	week   [clock.SlotsPerWeek]float64
	city   *Baseline
	// busiestShare is the part of a slot's people that its busiest district usually has.
	busiestShare float64
	// restfulness is how much a holiday is like a day of rest, from 0 to 1.
	restfulness float64
}

// Fit learns a model from a view.
func Fit(view counts.View, p Params) *Model { return Refit(view, Learn(view, p)) }

// Refit is Fit with the priors of an earlier model, which take most of the time and change slowly.
func Refit(view counts.View, priors *Priors) *Model {
	m := &Model{View: view, Priors: priors, frame: newFrame(&view, &priors.Params)}
	m.fitCity()
	m.fitHolidays()
	return m
}

// Forecast returns the distribution of a subject's count in a span, past or future, if
// it is quiet and the city is as usual. A span of the view is forecast without its own counts.
func (m *Model) Forecast(s counts.Subject, span clock.Span) negbin.Mixture {
	return m.Baseline(m.View.Select(s)).Forecast(span)
}

// BusiestShare returns the part of the people that the busiest district usually has.
func (m *Model) BusiestShare() float64 { return m.busiestShare }

// Days returns how many days' worth of counts the model learned from.
func (m *Model) Days() float64 { return m.coveredDays }

// ExcludedDays returns how many of those the user keeps out of the whole city's baseline.
func (m *Model) ExcludedDays() (days float64) {
	for at, covered := range m.covered {
		if m.city.excluded[at/clock.SlotsPerDay].has(at / clock.SlotsPerHour % hoursPerDay) {
			days += covered / clock.SlotsPerDay
		}
	}
	return days
}
