package outlook

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/negbin"
)

// Absence is an entry to which no crowd came.
type Absence struct {
	*event.Known
	Observed, Expected float64
	// Score is the logarithm of the days in which chance gives the schedule one as plain.
	Score float64
}

// Absences sets the entries that are due, and have ended, against the others of their venues.
func Absences(s Sources, due func(*event.Known) bool) (found []Absence) {
	past, entries := clock.Span{From: s.Model.View.Days.From, To: s.Now}, 0.0
	var venues [][]*event.Known
	venueAt := map[geo.Point]int{}
	for i := range s.Planned {
		known := &s.Planned[i]
		if span := spanOf(known); span.Within(past) != span {
			continue
		}
		entries++
		if known.Centre == nil || known.Kind == event.Lull {
			continue
		}
		if _, met := venueAt[*known.Centre]; !met {
			venueAt[*known.Centre], venues = len(venues), append(venues, nil)
		}
		venues[venueAt[*known.Centre]] = append(venues[venueAt[*known.Centre]], known)
	}
	allowance := math.Log(s.Params.Schedule.FalseAlarms * float64(past.Len()) / (entries * clock.SlotsPerDay))
	for _, venue := range venues {
		if len(venue) <= s.Params.Schedule.Few || !slices.ContainsFunc(venue, due) {
			continue
		}
		for _, a := range absencesAt(s, venue, due) {
			a.Score += allowance
			found = append(found, a)
		}
	}
	return found
}

func spanOf(known *event.Known) clock.Span { return clock.SpanOf(known.Start.Unix(), known.End.Unix()) }

// absencesAt returns those of one venue, each scored as if it were the only test.
func absencesAt(s Sources, venue []*event.Known, due func(*event.Known) bool) (found []Absence) {
	selection, observed, rates := s.Count(Catchment(venue[0])), make([]float64, len(venue)), make([]float64, len(venue))
	s.Planned = nil
	for i, known := range venue {
		observed[i], s.Planned = selection.Sum(spanOf(known)), append(s.Planned, *known)
		rates[i] = observed[i] / float64(spanOf(known).Len())
	}
	slices.Sort(rates)
	// Learning a venue takes long, and most entries are not plainly below the lower quartile of the others.
	modest := rates[1+(len(rates)-1)/4]
	learned := sync.OnceValues(func() (*Place, *draw) { return learnAlone(s, selection) })
	for i, known := range venue {
		span := spanOf(known)
		if !due(known) || !s.Coverage.Whole(span) || s.Model.View.Roster.Reporting(selection, span) != 1 ||
			-negbin.PoissonDeviance(observed[i], modest*float64(span.Len())) < square(s.Params.Schedule.Sure) {
			continue
		}
		p, d := learned()
		if d == nil {
			return nil
		}
		at := slices.IndexFunc(d.venue.entries, func(e entry) bool { return e.Known == &s.Planned[i] })
		if a, absent := p.absence(d, at, observed[i]); absent {
			a.Known = known
			found = append(found, a)
		}
	}
	return found
}

// learnAlone learns what the one venue of a schedule brings, if it surely brings a crowd.
func learnAlone(s Sources, selection counts.Selection) (*Place, *draw) {
	r := withVenues(s)
	if r.evidence(r.venues[0], selection) <= 1-s.Params.Schedule.Absent {
		return nil, nil
	}
	r.layOut()
	p := r.newPlace(selection, r.venues)
	return p, p.learn(r.venues[0], nil, false)
}

// absence tests the count of one of a draw's entries.
func (p *Place) absence(d *draw, at int, observed float64) (a Absence, absent bool) {
	r, e := p.region, &d.venue.entries[at]
	span := spanOf(e.Known)
	var ordinary, variance float64
	for i := r.stepAt(span.From); i < len(r.steps) && r.steps[i].From < span.To; i++ {
		step := r.steps[i]
		count := p.week[step.phase].Scaled(d.levels[at] * float64(step.Overlap(span)) / float64(step.Len()))
		ordinary, variance = ordinary+count.Mean(), variance+count.Variance()
	}
	extra := floats.Sum(d.curves[at][span.From-e.window.From : span.To-e.window.From])
	if extra < post.MinCrowd || observed-ordinary > r.Params.Schedule.Absent*extra {
		return a, false
	}
	count := withMoments(ordinary+extra, d.variance(span, variance))
	return Absence{Observed: observed, Expected: ordinary + extra, Score: -count.LogAtMost(observed)}, true
}
