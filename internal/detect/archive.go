package detect

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
)

// shiftDays is the most days that one core scans in a row. It is fixed, so that results do not depend on the number of cores.
const shiftDays = 24

// dates are those from one up to, but not including, another.
type dates struct{ from, to clock.Date }

// split cuts dates into equal parts of at most so many days.
func (d dates) split(most int) (parts []dates) {
	days := int(d.to - d.from)
	n := (days + most - 1) / most
	for i := range n {
		parts = append(parts, dates{d.from + clock.Date(i*days/n), d.from + clock.Date((i+1)*days/n)})
	}
	return parts
}

// epoch is the days that one model judges.
type epoch struct {
	dates
	span clock.Span
	// coverage ends where the feed changes its form.
	coverage counts.Coverage
	model    *model.Model
	scale    *judge.Scale
}

func (e *epoch) era() era { return era{e.span, e.model, &e.coverage} }

// watchedDay is what watching a day gave.
type watchedDay struct {
	judge.Day
	findings []judge.Finding
	measure  days.Measure
}

// archive is a region whose posts are all at hand.
type archive struct {
	*region
	record
	calendar *clock.Calendar
	dates
	// days are in order. One on which the feed changes its form is there twice.
	days   []watchedDay
	epochs []*epoch
	report Report
}

// Archive judges every slot of a region against the days on both sides. It calls
// onDay, from any goroutine, as it finishes each day.
func Archive(ctx context.Context, name string, in paper.Input, options Options, onDay func()) (*Report, error) {
	first, last := in.Dates()
	r, in := wholeRegion(name, in, options)
	a := &archive{region: r, calendar: clock.NewCalendar(in.Zone), dates: dates{first, last + 1}}
	a.report = Report{End: endOf(in), Origin: a.plane.Origin, Feed: Feed{PileUps: a.findPileUps(ctx, in)}}
	var proposals []paper.Proposal
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		proposals, err = a.propose(groupCtx, in)
		return err
	})
	group.Go(func() error {
		a.record = a.count(groupCtx, in.Posts)
		if err := groupCtx.Err(); err != nil {
			return err
		}
		if err := a.fitEpochs(groupCtx); err != nil {
			return err
		}
		return a.watch(groupCtx, onDay)
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	a.arrivals = nil
	var eras []era
	for _, e := range a.epochs {
		eras = append(eras, e.era())
	}
	visits := func() census.Visits { return a.visits(in.Posts, a.repeated, a.report.PileUps) }
	a.report.Forecaster = &Forecaster{region: a.region, eras: eras, census: lazyCensus(visits())}
	var aside sync.WaitGroup // beside the tracker, which has only one core
	var climate *climate
	var absences []event.Event
	aside.Go(func() { a.private = census.Protect(visits()) })
	aside.Go(func() { a.report.Effects = a.report.Forecaster.effects(options.Planned) })
	aside.Go(func() { climate, absences = a.climate(eras...), a.findAbsences() })
	closed, err := a.track(ctx, proposals)
	aside.Wait()
	a.report.Forecaster.private = &a.private
	if err != nil {
		return nil, err
	}
	if err := a.describeAll(ctx, closed, proposals, climate); err != nil {
		return nil, err
	}
	a.report.Events, a.report.Weather, a.report.Collapsed = append(a.report.Events, absences...), climate.effects(), a.Collapsed
	a.describeFeed(a.History, &a.report.Feed)
	a.sumUp()
	return new(a.report), nil // a pointer into the archive would keep all of it alive
}

// propose returns what the published methods claim.
func (a *archive) propose(ctx context.Context, in paper.Input) (proposals []paper.Proposal, err error) {
	stride := a.methodStride(float64(in.Posts.Len()) / float64(a.to-a.from))
	in.Posts = a.flagPileUps(everyNth(in.Posts, stride), a.report.PileUps)
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	for _, method := range a.options.methods() {
		proposed, err := method.start().Archive(ctx, in)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, noteSample(proposed, stride)...)
	}
	return proposals, nil
}

// fitEpochs finds the gaps, and fits a model for each epoch.
func (a *archive) fitEpochs(ctx context.Context) error {
	stretches := a.stretches(a.record, a.report.End)
	a.report.Gaps = a.findGaps(a.record, stretches)
	coverage, pileUps := a.Covered(true), a.pileUpMask(&a.Grid, a.report.PileUps)
	var views []counts.View
	states := &a.params.Model.States
	for _, stretch := range stretches {
		coverage.Span = stretch
		for from := stretch.From; from < stretch.To; from = a.Form.Periods.Span(from).To {
			judged := coverage
			judged.Span = a.Form.Periods.Span(from).Within(stretch)
			for _, part := range (dates{a.calendar.Date(from), a.calendar.Date(judged.Span.To-1) + 1}).split(a.params.EpochDays) {
				e := &epoch{dates: part, span: a.spanOf(part).Within(judged.Span), coverage: judged}
				// Its days must have what came before them, and the first and the last can do with less than the others.
				around := a.spanOf(dates{part.from - clock.Date(states.MemoryDays-states.LastingDays), part.to + clock.Date(states.HindsightDays/2)}).Within(stretch)
				a.epochs, views = append(a.epochs, e), append(views, counts.View{History: a.History, Days: around, Masks: counts.Masks{Coverage: coverage, PileUps: pileUps}})
			}
		}
	}
	err := parallel.For(ctx, len(views), func(_, i int) error {
		a.epochs[i].model = a.fit(views[i], a.epochs[i].span.From, nil)
		return nil
	})
	if err != nil {
		return err
	}
	judged := a.Span.From
	for _, e := range a.epochs {
		a.report.noteUnjudged(a.name, a.calendar, clock.Span{From: judged, To: e.span.From}, event.TooFewPosts)
		if reason := unjudgeable(e.model); reason != "" {
			a.report.noteUnjudged(a.name, a.calendar, e.span, reason)
		}
		judged = e.span.To
	}
	a.report.noteUnjudged(a.name, a.calendar, clock.Span{From: judged, To: a.Span.To}, event.TooFewPosts)
	a.epochs = slices.DeleteFunc(a.epochs, func(e *epoch) bool { return unjudgeable(e.model) != "" })
	return nil
}

func (a *archive) spanOf(d dates) clock.Span {
	return clock.Span{From: a.calendar.Day(d.from).From, To: a.calendar.Day(d.to).From}
}

func (a *archive) examinerOf(e *epoch) *examiner { return a.examiner(e.model, &e.coverage) }

// epochAt returns the epoch that judges a slot or, if none does, the one before or else the first.
func (a *archive) epochAt(slot clock.Slot) *epoch {
	return a.epochs[sort.Search(len(a.epochs)-1, func(i int) bool { return a.epochs[i+1].span.From > slot })]
}

// watch takes every day through the scan and the judge, a shift of days to each core.
func (a *archive) watch(ctx context.Context, onDay func()) error {
	type shift struct {
		dates
		epoch *epoch
	}
	var shifts []shift
	for _, e := range a.epochs {
		for _, part := range e.split(shiftDays) {
			shifts = append(shifts, shift{part, e})
		}
	}
	watched := make([][]watchedDay, len(shifts))
	err := parallel.For(ctx, len(shifts), func(_, i int) error {
		var w Watch
		x := a.examinerOf(shifts[i].epoch)
		gauge := days.NewGauge(x.Model, x.Coverage, &a.params.Days)
		for date := shifts[i].from - 1; date < shifts[i].to && ctx.Err() == nil; date++ { // the day before gets the runs going
			w.begin(x, date)
			day := w.Day.Span.Within(x.Coverage.Span)
			for arrivals := range a.slots(day) {
				w.step(x, arrivals, (day.To-1-arrivals.Slot)%a.params.JudgeEvery == 0)
			}
			if date >= shifts[i].from {
				day, measure := w.end(x, gauge)
				watched[i] = append(watched[i], watchedDay{day, w.Findings, measure})
				onDay()
			}
		}
		return ctx.Err()
	})
	a.days = slices.Concat(watched...)
	return err
}

// examineAll runs a job for each item on all cores, with an examiner for the slot that the item is at.
func (a *archive) examineAll(ctx context.Context, n int, at func(item int) clock.Slot, do func(x *examiner, item int)) error {
	examiners := make([]*examiner, parallel.Workers())
	return parallel.For(ctx, n, func(worker, item int) error {
		e := a.epochAt(at(item))
		if examiners[worker] == nil || examiners[worker].Model != e.model {
			examiners[worker] = a.examinerOf(e)
		}
		do(examiners[worker], item)
		return nil
	})
}

// track calibrates on all the days, then takes the tracker through the findings slot by slot.
func (a *archive) track(ctx context.Context, proposals []paper.Proposal) (closed []*track.Track, err error) {
	if len(a.epochs) == 0 {
		return nil, nil
	}
	judged := make([][]judge.Finding, len(proposals))
	at := func(i int) clock.Slot { return clock.SlotOf(proposals[i].End - 1) }
	if err := a.examineAll(ctx, len(judged), at, func(x *examiner, i int) { judged[i] = x.testProposal(proposals[i]) }); err != nil {
		return nil, err
	}
	var findings []judge.Finding
	var watched []judge.Day
	for _, day := range a.days {
		findings, watched = append(findings, day.findings...), append(watched, day.Day)
	}
	findings = append(findings, slices.Concat(judged...)...)
	slices.SortStableFunc(findings, func(a, b judge.Finding) int { return cmp.Compare(a.Span.To, b.Span.To) })

	tracker, sources := track.Tracker{}, map[uint64]bool{}
	for i, e := range a.epochs {
		x, end := a.examinerOf(e), e.span.To+track.LongestQuiet+2
		x.Posts.Sources = sources
		if i+1 < len(a.epochs) {
			end = min(end, a.epochs[i+1].span.From)
		}
		e.scale = judge.Calibrate(watched, e.model.Usual(a.spanOf(e.dates))/float64(e.to-e.from), a.options.FalseAlarmDays, a.params.Judge)
		for now := e.span.From + 1; now <= end && ctx.Err() == nil; now++ {
			due := sort.Search(len(findings), func(i int) bool { return findings[i].Span.To > now })
			for _, t := range a.follow(&tracker, x, now, findings[:due], e.scale) {
				if t.Closed && t.MergedInto == "" {
					closed = append(closed, t)
				}
			}
			findings = findings[due:]
		}
	}
	a.report.Sources = len(sources)
	return closed, ctx.Err()
}

// describeAll makes the tracks into events, and says which are news.
func (a *archive) describeAll(ctx context.Context, closed []*track.Track, proposals []paper.Proposal, c *climate) error {
	if len(closed) == 0 {
		return ctx.Err()
	}
	a.report.Events = make([]event.Event, len(closed))
	at := func(i int) clock.Slot { return closed[i].Parts[0].Span.To - 1 }
	err := a.examineAll(ctx, len(closed), at, func(x *examiner, i int) {
		h, e := x.outline(closed[i]), &a.report.Events[i]
		*e = x.describe(h)
		e.Curve, e.Evidence = h.Curve(&a.private), a.options.evidence(closed[i], e, proposals)
	})
	story.Tell(a.report.Events, &a.params.Story)
	a.knowledge(nil, a.epochs[0].span.Union(a.epochs[len(a.epochs)-1].span), a.holidays(a.Span), c).ClassifyAll(a.report.Events)
	return err
}

// findAbsences returns the entries of the schedule to which no crowd came.
func (a *archive) findAbsences() (found []event.Event) {
	for _, e := range a.epochs {
		found = append(found, a.absences(e.era(), func(known *event.Known) bool { return a.epochAt(clock.SlotOf(known.Start.Unix())) == e })...)
	}
	return found
}

// sumUp scores the days and draws the timeline.
func (a *archive) sumUp() {
	measures := make([]days.Measure, a.to-a.from)
	for i := range measures {
		measures[i].Date = a.from + clock.Date(i)
	}
	for _, day := range a.days {
		if day.measure.Judged {
			measures[day.measure.Date-a.from] = day.measure
		}
	}
	norms, holidays := days.NormsOf(measures, &a.params.Days), a.holidays(a.Span)
	for _, measure := range measures {
		a.report.Days = append(a.report.Days, a.scoreDay(norms, measure, holidays))
	}
	a.report.Timeline = extendTimeline(newTimeline(a.calendar, a.Span.From, a.report.Step), a.History, clock.SlotOf(a.report.End.Unix())+1, &a.private, func(span clock.Span) float64 {
		if len(a.epochs) == 0 {
			return 0
		}
		e := a.epochAt(span.To - 1)
		return e.model.Due(&e.coverage, span.Within(e.model.View.Days))
	})
}
