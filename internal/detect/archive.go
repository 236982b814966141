package detect

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/parallel"
	"github.com/throng/throng/paper"
)

const (
	// One model judges at most epochDays, and also learns from marginDays on each side. Seasons change the shape of a week.
	epochDays, marginDays = 13 * 7, 4 * 7
	// shiftDays is the most days that one core scans in a row. It is fixed, so that results do not depend on the number of cores.
	shiftDays = 24
)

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
	span  clock.Span
	model *model.Model
	judge *judge.Judge
	scale *judge.Scale
}

// watchedDay is what watching a day gave.
type watchedDay struct {
	judge.Day
	findings []judge.Finding
	measure  explain.DayMeasure
}

// archive is a region whose posts are all at hand.
type archive struct {
	*region
	record
	calendar *clock.Calendar
	first    clock.Date
	days     []watchedDay
	epochs   []*epoch
	report   Report
}

// Archive judges every slot of a region against the days on both sides. It calls
// onDay, from any goroutine, as it finishes each day.
func Archive(ctx context.Context, name string, in paper.Input, options Options, onDay func()) (*Report, error) {
	first, last := in.Dates()
	a := &archive{region: wholeRegion(name, in, options), calendar: clock.NewCalendar(in.Zone), first: first, days: make([]watchedDay, last-first+1)}
	a.report = Report{End: endOf(in), Origin: a.plane.Origin, WholeDays: wholeDays(in.Posts), PileUps: a.findPileUps(ctx, in)}
	var proposals []paper.Proposal
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		in := in
		in.Posts = a.flagPileUps(in.Posts, a.report.PileUps)
		for _, method := range options.methods() {
			proposed, err := method.start().Archive(groupCtx, in)
			if err != nil {
				return err
			}
			proposals = append(proposals, proposed...)
		}
		return nil
	})
	group.Go(func() error {
		a.record = a.count(groupCtx, a.report.WholeDays, in.Posts)
		if err := groupCtx.Err(); err != nil {
			return err
		}
		a.private = census.Protect(a.visits(in.Posts, a.repeated, a.report.PileUps))
		if err := a.fit(groupCtx); err != nil {
			return err
		}
		return a.watch(groupCtx, onDay)
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := a.track(ctx, proposals); err != nil {
		return nil, err
	}
	a.sumUp()
	a.report.Collapsed, a.report.Atlas = a.Collapsed, &Atlas{region: a.region, census: lazyCensus(a.visits(in.Posts, a.repeated, a.report.PileUps))}
	for _, e := range a.epochs {
		a.report.Atlas.eras = append(a.report.Atlas.eras, era{e.span, e.judge})
	}
	for _, planned := range options.Planned {
		a.report.Effects = append(a.report.Effects, a.report.Atlas.effect(planned))
	}
	return new(a.report), nil // a pointer into the archive would keep all of it alive
}

// fit finds the gaps, and fits a model for each epoch.
func (a *archive) fit(ctx context.Context) error {
	stretches := a.stretches(a.calendar, a.report.End)
	a.report.Gaps = a.findGaps(a.record, stretches)
	coverage, pileUps := a.Covered(true), a.pileUpMask(&a.Grid, a.report.PileUps)
	var views []counts.View
	for _, stretch := range stretches {
		coverage.Span = stretch
		for _, days := range (dates{a.calendar.Date(stretch.From), a.calendar.Date(stretch.To-1) + 1}).split(epochDays) {
			e := &epoch{dates: days, span: a.spanOf(days).Within(stretch)}
			around := a.spanOf(dates{days.from - marginDays, days.to + marginDays}).Within(stretch)
			a.epochs, views = append(a.epochs, e), append(views, a.view(a.History, around, coverage, pileUps))
		}
	}
	err := parallel.For(ctx, len(views), func(_, i int) error {
		m := model.Fit(views[i], model.DefaultParams())
		a.epochs[i].model, a.epochs[i].judge = m, &judge.Judge{Model: m, Coverage: &m.View.Coverage}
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

// unjudgeable returns why a model cannot judge, or nothing if it can.
func unjudgeable(m *model.Model) event.Reason {
	const enoughDays = 1.25 // each hour needs another day's
	switch {
	case m.Days() < enoughDays:
		return event.TooFewDays
	case m.Days()-m.ExcludedDays() < enoughDays:
		return event.Excluded
	}
	return ""
}

func (a *archive) spanOf(d dates) clock.Span {
	return clock.Span{From: a.calendar.Day(d.from).From, To: a.calendar.Day(d.to).From}
}

func (a *archive) sceneOf(e *epoch) *explain.Scene { return a.scene(e.judge) }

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
		for _, days := range e.split(shiftDays) {
			shifts = append(shifts, shift{days, e})
		}
	}
	return parallel.For(ctx, len(shifts), func(_, i int) error {
		var w Watch
		s := a.sceneOf(shifts[i].epoch)
		places := s.BusiestPlaces()
		for date := shifts[i].from - 1; date < shifts[i].to && ctx.Err() == nil; date++ { // the day before gets the runs going
			w.begin(s, date)
			for arrivals := range a.slots(w.Day.Span.Within(s.Coverage.Span)) {
				w.step(s, arrivals)
			}
			if date >= shifts[i].from {
				a.days[date-a.first] = watchedDay{w.end(s), w.Findings, s.MeasureDay(date, places)}
				onDay()
			}
		}
		return ctx.Err()
	})
}

// inScenes runs a job for each item on all cores, with a scene for the slot that the item is at.
func (a *archive) inScenes(ctx context.Context, n int, at func(item int) clock.Slot, do func(s *explain.Scene, item int)) error {
	scenes := make([]*explain.Scene, parallel.Workers())
	return parallel.For(ctx, n, func(worker, item int) error {
		e := a.epochAt(at(item))
		if scenes[worker] == nil || scenes[worker].Model != e.model {
			scenes[worker] = a.sceneOf(e)
		}
		do(scenes[worker], item)
		return nil
	})
}

// track calibrates on all the days, then takes the tracker through the findings slot by slot.
func (a *archive) track(ctx context.Context, proposals []paper.Proposal) error {
	if len(a.epochs) == 0 {
		return nil
	}
	judged := make([][]judge.Finding, len(proposals))
	at := func(i int) clock.Slot { return clock.SlotOf(proposals[i].End - 1) }
	if err := a.inScenes(ctx, len(judged), at, func(s *explain.Scene, i int) { judged[i] = judgeProposal(s, proposals[i]) }); err != nil {
		return err
	}
	var findings []judge.Finding
	var days []judge.Day
	for _, day := range a.days {
		findings, days = append(findings, day.findings...), append(days, day.Day)
	}
	findings = append(findings, slices.Concat(judged...)...)
	slices.SortStableFunc(findings, func(a, b judge.Finding) int { return cmp.Compare(a.Span.To, b.Span.To) })

	var closed []*track.Track
	tracker, sources := track.Tracker{WholeDays: a.WholeDays}, map[uint64]bool{}
	for i, e := range a.epochs {
		s, end := a.sceneOf(e), e.span.To+track.LongestQuiet+2
		s.Sources = sources
		if i+1 < len(a.epochs) {
			end = min(end, a.epochs[i+1].span.From)
		}
		e.scale = judge.Calibrate(days, e.model.Usual(a.spanOf(e.dates))/float64(e.to-e.from), a.options.FalseAlarmDays, judge.DefaultParams())
		for now := e.span.From + 1; now <= end && ctx.Err() == nil; now++ {
			due := sort.Search(len(findings), func(i int) bool { return findings[i].Span.To > now })
			for _, t := range a.follow(&tracker, s, now, findings[:due], e.scale) {
				if t.Closed && t.MergedInto == "" {
					closed = append(closed, t)
				}
			}
			findings = findings[due:]
		}
	}
	a.report.Sources = len(sources)
	a.report.Events = make([]event.Event, len(closed))
	at = func(i int) clock.Slot { return closed[i].Parts[0].Span.To - 1 }
	err := a.inScenes(ctx, len(closed), at, func(s *explain.Scene, i int) { a.report.Events[i] = a.describe(s, closed[i], proposals) })
	story.Tell(a.report.Events)
	return cmp.Or(err, ctx.Err())
}

// sumUp scores the days and draws the timeline.
func (a *archive) sumUp() {
	measures := make([]explain.DayMeasure, len(a.days))
	for i, day := range a.days {
		measures[i], measures[i].Date = day.measure, a.first+clock.Date(i)
	}
	norms, holidays := explain.NormsOf(measures), a.holidays(a.Span)
	for _, measure := range measures {
		a.report.Days = append(a.report.Days, a.scoreDay(norms, measure, holidays))
	}
	a.report.Timeline = extendTimeline(nil, a.History, a.calendar, clock.Span{From: a.Span.From, To: clock.SlotOf(a.report.End.Unix()) + 1}, &a.private, func(span clock.Span) float64 {
		if len(a.epochs) == 0 {
			return 0
		}
		e := a.epochAt(span.To - 1)
		return e.model.Usual(span.Within(e.model.View.Days))
	})
}
