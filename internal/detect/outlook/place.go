package outlook

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

const cityClass = counts.CityClass

// Place is the outlook of one place. It belongs to one goroutine.
type Place struct {
	region    *Region
	calendar  *clock.Calendar
	selection counts.Selection
	baseline  *model.Baseline
	// week is the ordinary count of each phase, at a level of 1.
	week map[phase]negbin.Mixture
	// counts and exposures are those of the region's steps. The exposure of one that is not known is 0.
	counts, exposures []float64
	course            course
	// later has the course as it stands on each day from the last of the past.
	later []course
	// city is its own copy of the outlook that it follows, or nil if it is all of the city.
	city *Place
	// draws are what the venues bring to it. The first, so many held, are of small parts of it.
	draws []*draw
	held  int
}

// Of returns the outlook of a place or, for one with no radius, of the whole region.
func (r *Region) Of(place geo.Place, selection counts.Selection) *Place {
	near, inside := r.venuesOf(place, selection)
	parallel.Each(len(inside), func(i int) { inside[i].draw() })
	var held []*draw
	for _, v := range inside {
		if d := v.draw(); d != nil {
			held = append(held, d)
			selection.Minus = append(slices.Clip(selection.Minus), d.brought(selection))
		}
	}
	p := r.newPlace(selection, near)
	p.draws, p.held = held, len(held)
	for _, v := range near {
		p.draws = append(p.draws, p.learn(v, near, place.Contains(v.centre)))
	}
	if len(near) > 0 {
		p.followAll(p.draws[len(held):])
	}
	return p
}

// newPlace learns a place from the hours in which some venues have nothing on.
func (r *Region) newPlace(selection counts.Selection, venues []*venue) *Place {
	leftOut := r.view.Excluded(selection, selection.Sum)
	if selection.Sum(r.past) >= r.Model.Params.Follow.OnePlace*r.view.All.Sum(r.past) { // the city is then no guide to it
		selection.Class = cityClass
	}
	p := &Place{region: r, calendar: r.calendar(), selection: selection, week: make(map[phase]negbin.Mixture, len(r.week))}
	p.read(leftOut)
	for _, v := range venues {
		for _, e := range v.entries {
			leftOut = append(leftOut, e.window)
		}
	}
	p.baseline = r.Model.BaselineWithout(selection, leftOut)
	for at, span := range r.week {
		p.week[at] = p.baseline.Ordinary(span)
	}
	p.follow(r.among(leftOut), make([]float64, len(r.steps)))
	return p
}

// among reports, for each step, whether it overlaps one of some spans.
func (r *Region) among(spans []clock.Span) []bool {
	marked := make([]bool, len(r.steps))
	for _, span := range spans {
		for i := r.stepAt(span.From); i < len(r.steps) && r.steps[i].From < span.To; i++ {
			marked[i] = true
		}
	}
	return marked
}

// stepAt returns the first step that ends after a slot.
func (r *Region) stepAt(slot clock.Slot) int {
	at, _ := slices.BinarySearchFunc(r.steps, slot+1, func(s step, end clock.Slot) int { return int(s.To - end) })
	return at
}

// read finds what the place counted in each step, and how much of it could be heard.
func (p *Place) read(excluded []clock.Span) {
	r, roster := p.region, p.region.view.Roster
	all := clock.Span{From: r.past.From, To: r.past.To + clock.SlotsPerDay}
	bySlot, out := p.selection.BySlot(all), r.among(excluded)
	lacks, usual := roster.Shortfall(p.selection, all)
	p.counts, p.exposures = make([]float64, len(r.steps)), make([]float64, len(r.steps))
	for i, s := range r.steps {
		from, to, reported := s.From-all.From, min(s.To, all.To)-all.From, 1.0
		if lacks != nil {
			reported = counts.Reported(floats.Sum(lacks[from:to]), floats.Sum(usual[from:to]))
		}
		if !out[i] && roster.Enough(reported) {
			p.counts[i], p.exposures[i] = floats.Sum(bySlot[from:to]), s.exposure*reported
		}
	}
}

// followAll fits the course again with the entries' own hours, now that it is known what they bring.
func (p *Place) followAll(draws []*draw) {
	r := p.region
	extras := make([]float64, len(r.steps))
	for _, d := range draws {
		for i, e := range d.venue.entries {
			for at := r.stepAt(e.window.From); at < len(r.steps) && r.steps[at].From < e.window.To; at++ {
				shared := r.steps[at].Within(e.window)
				extras[at] += floats.Sum(d.curves[i][shared.From-e.window.From:shared.To-e.window.From]) / d.levels[i]
			}
		}
	}
	p.follow(make([]bool, len(r.steps)), extras)
	for _, d := range draws {
		if len(d.lenders) == 0 {
			d.scaleBy(p)
		}
	}
}

// follow fits the course of the place's days, without some of their steps.
func (p *Place) follow(leftOut []bool, extras []float64) {
	r := p.region
	days := make([]courseDay, len(r.days))
	for i, s := range r.steps {
		if d, usual := &days[s.day], p.exposures[i]*max(0, p.week[s.phase].Mean()+extras[i]); !leftOut[i] && usual > 0 {
			d.count, d.usual = d.count+p.counts[i], d.usual+usual
		}
	}
	rest := 1 - p.baseline.Share() // the city says nothing of a place that is all of it
	if rest > 0 && p.city == nil {
		p.city = &Place{region: r, calendar: p.calendar, course: r.city().course, later: []course{r.city().course}}
	}
	var means, deviations vector
	for i := range days {
		days[i].conditions = r.days[i]
		if p.city != nil {
			days[i].city = p.city.course.realised[i]
		}
	}
	follows := &r.Model.Params.Follow
	means[follow], deviations[follow] = rest*follows.Share, rest*follows.Scatter
	apart := 1 - rest*(1-r.Params.Course.Own)
	deviations[slope] = apart * r.Params.Course.Slope
	for term, doubt := range r.Params.Weather.Doubts {
		if r.sky.variances[term] > 0 {
			deviations[byTerms+term] = apart * doubt
		}
	}
	p.course = fitCourse(days, means, deviations, r.Model.Priors.Dispersions[p.selection.Class].At(1).Clump, &r.Params.Course)
	p.later = []course{p.course}
}

// levelOn returns a day's level, and the variance that its logarithm has beyond that of any day.
func (p *Place) levelOn(day int) (factor, doubt float64) {
	r := p.region
	if day < len(r.days)-1 {
		return math.Exp(p.course.foreseen[max(day, 0)]), 0
	}
	day = min(day, len(r.days)+maxDaysAhead)
	for len(p.later) <= day-len(r.days)+1 {
		p.later = append(p.later, p.later[len(p.later)-1])
		p.later[len(p.later)-1].turn()
	}
	var d courseDay
	if len(r.Weather) > 0 {
		d.conditions = r.sky.conditions(r.conditionsOn(p.calendar, r.first+clock.Date(day)))
	}
	c := &p.later[day-len(r.days)+1]
	if p.city != nil {
		factor, doubt = p.city.levelOn(day)
		d.city = math.Log(factor)
	}
	h := d.loadings()
	factor = math.Exp(dot(&c.mean, &h))
	h[own] = 0
	_, variance, _ := c.predict(&h)
	return factor, variance + doubt*square(c.mean[follow])
}

// maxDaysAhead is beyond any forecast, though not beyond any schedule.
const maxDaysAhead = 370

// ordinary returns the count of a future step if nothing is on.
func (p *Place) ordinary(span clock.Span) negbin.Mixture {
	count := p.week[phaseOf(p.calendar, span.From)]
	if p.region.Model.IsHoliday(span) {
		count = p.baseline.Outlook(span)
	}
	factor, doubt := p.levelOn(p.region.day(p.calendar, span.From))
	count = count.Scaled(factor * p.region.showers(p.calendar, span))
	return widened(count, doubt+square(p.region.Params.Unforeseen))
}

// widened adds a relative variance to the rates of a mixture.
func widened(count negbin.Mixture, variance float64) negbin.Mixture {
	for i := range count {
		count[i].Shape = 1 / (1/count[i].Shape + variance*(1+1/count[i].Shape))
	}
	return count
}

// Count returns what the place should count in some future steps of one day together, and how many of those the schedule brings.
func (p *Place) Count(steps ...clock.Span) (count negbin.Mixture, planned float64) {
	span, ordinary := steps[0].Union(steps[len(steps)-1]), 0.0
	for _, step := range steps {
		count = p.ordinary(step)
		extra := 0.0
		for _, d := range p.draws {
			extra += d.mean(step)
		}
		ordinary, planned = ordinary+count.Mean(), planned+max(extra, -nearlyAll*count.Mean())
	}
	if len(steps) > 1 {
		_, doubt := p.levelOn(p.region.day(p.calendar, span.From))
		count = p.baseline.Outlook(span)
		count = widened(count.Scaled(ordinary/count.Mean()), doubt)
	}
	if planned == 0 {
		return count, 0
	}
	variance := count.Variance() * min(1, square(1+planned/ordinary))
	for _, d := range p.draws[:p.held] {
		variance += d.variance(span, 0)
	}
	for _, d := range p.draws[p.held:] { // these have measured the place's own variance too
		variance = max(variance, d.variance(span, count.Variance()))
	}
	return withMoments(ordinary+planned, variance), planned
}

// nearlyAll is the most of a place's count that an entry may keep away.
const nearlyAll = 0.95

func withMoments(mean, variance float64) negbin.Mixture {
	return negbin.Mixture{{Dist: negbin.Dist{Mean: mean, Shape: min(square(mean)/max(variance-mean, 0), negbin.PoissonShape)}, Weight: 1}}
}

// Baseline returns the place's quiet state, learned without the entries that bring people there.
func (p *Place) Baseline() *model.Baseline { return p.baseline }
