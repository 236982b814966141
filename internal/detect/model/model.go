// Package model says what is usual: for any place, tag or the whole city, and any span, the distribution
// of its count. It sets the span against the same time on the days around it.
// docs/methods/scan.md gives it in equations.
package model

import (
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Model is what a view says is usual. It does not change, and is safe to share
// for as long as nothing is added to the view's history.
type Model struct {
	View   counts.View
	Params *Params
	Priors *Priors

	*frame
	city *Baseline
	// rhythm is the city's mean count in each slot of the day.
	rhythm [clock.SlotsPerDay]float64
	// dayLevels turn the priors' week into each day's usual counts. The last seven are those of all later weeks.
	dayLevels []float64
	// citywide is the exposure of every place and tag.
	citywide exposure
	// busiestShare is the part of a slot's people that its busiest district usually has.
	busiestShare float64
	// usuallyPacked says that most days have packed cells, as where posts come from a few stations.
	usuallyPacked bool
}

// Fit fits a model to a view. The priors take most of the time and change slowly, so it learns them only if they are nil.
func Fit(view counts.View, p *Params, priors *Priors) *Model {
	m := &Model{View: view, Params: p, Priors: priors, frame: newFrame(&view)}
	if priors == nil {
		m.learn()
	} else {
		m.fitCity()
		m.fitExposure()
	}
	return m
}

// Forecast returns the distribution of a subject's count in a span, past or future, if
// it is quiet and the city is as usual. A span of the view is forecast without its own counts.
func (m *Model) Forecast(s counts.Subject, span clock.Span) negbin.Mixture {
	return m.Baseline(m.View.Select(s)).Forecast(span)
}

// Days returns how many days' worth of counts the model learned from, and how many more the user keeps out.
func (m *Model) Days() (learned, excluded float64) { return m.coveredDays, m.excludedDays }
