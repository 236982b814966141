package outlook

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/negbin"
)

// Absence is an entry to which no crowd came.
type Absence struct {
	Observed, Expected float64
	// Score is the logarithm of the days in which chance gives the schedule one as plain.
	Score float64
}

// Absent sets an entry that has ended against the others of its venue.
func Absent(s Sources, known *event.Known) (a Absence, absent bool) {
	span, past := clock.SpanOf(known.Start.Unix(), known.End.Unix()), clock.Span{From: s.Model.View.Days.From, To: s.Now}
	if known.Centre == nil || known.Kind == event.Lull || span.Within(past) != span || !s.Coverage.Whole(span) {
		return a, false
	}
	selection, all := s.Count(Catchment(known)), s.Planned
	a.Observed, s.Planned = selection.Sum(span), []event.Known{*known}
	var rates []float64
	entries := 0.0
	for i := range all {
		other := &all[i]
		if other.Start.Unix() < past.From.Unix() || other.End.Unix() > past.To.Unix() {
			continue
		}
		entries++
		if other != known && other.Centre != nil && *other.Centre == *known.Centre && other.Kind != event.Lull {
			during := clock.SpanOf(other.Start.Unix(), other.End.Unix())
			s.Planned, rates = append(s.Planned, *other), append(rates, selection.Sum(during)/float64(during.Len()))
		}
	}
	slices.Sort(rates)
	// Learning a venue takes long, and most entries are plainly among the others.
	if len(rates) < s.Params.Schedule.Few || s.Model.View.Roster.Reporting(selection, span) != 1 ||
		-negbin.PoissonDeviance(a.Observed, rates[len(rates)/4]*float64(span.Len())) < square(s.Params.Schedule.Sure) {
		return a, false
	}
	r := withVenues(s)
	v := r.venues[0]
	if r.evidence(v, selection) <= 1-s.Params.Schedule.Absent {
		return a, false
	}
	r.layOut()
	p, at := r.newPlace(selection, r.venues), slices.IndexFunc(v.entries, func(e entry) bool { return e.Known == &r.Planned[0] })
	d, e := p.learn(v, nil, false), &v.entries[at]
	var ordinary, variance float64
	for i := r.stepAt(span.From); i < len(r.steps) && r.steps[i].From < span.To; i++ {
		step := r.steps[i]
		count := p.week[step.phase].Scaled(d.levels[at] * float64(step.Overlap(span)) / float64(step.Len()))
		ordinary, variance = ordinary+count.Mean(), variance+count.Variance()
	}
	extra := floats.Sum(d.curves[at][span.From-e.window.From : span.To-e.window.From])
	if extra < post.MinCrowd || a.Observed-ordinary > s.Params.Schedule.Absent*extra {
		return a, false
	}
	a.Expected = ordinary + extra
	daily := entries * clock.SlotsPerDay / float64(past.Len())
	a.Score = math.Log(s.Params.Schedule.FalseAlarms/daily) - withMoments(a.Expected, d.variance(span, variance)).LogAtMost(a.Observed)
	return a, true
}
