package detect

import (
	"context"
	"maps"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// scoredDays is how many day scores a stream keeps, and sets new days against.
const scoredDays = 366

// Fit is what a stream's model is made from, apart from the history and the options.
type Fit struct {
	Days     clock.Span
	Coverage counts.Coverage
	// Found are the pile-ups that have been found, and PileUps those that apply, with their cells.
	Found, PileUps []geo.Point
	PileUpCells    []int32
	Priors         *model.Priors
	Private        census.Private
	// Learned is the days that the priors were learned from, and Form the form that they are for.
	Learned clock.Span
	Form    form.Form
}

// begin starts the history at a midnight, if the posts so far say where the region is.
func (l *Live) begin() {
	if !l.Intake.begin(l.Now, l.oldest()) {
		return
	}
	l.connect(l.zone)
	for date := l.calendar.Date(l.Intake.History.Span.From); date < l.calendar.Date(l.Now); date++ {
		l.propose(date) // only so that the methods learn from the day
		l.Days = append(l.Days, event.Day{Region: l.name, Date: date})
	}
	l.beginDay()
}

// Learn does the work that a midnight leaves, if it has yet to be done. That takes as long as many slots, so
// it is not part of judging the day's last one. Whatever needs it does it first.
func (l *Live) Learn() {
	if l.DayEnded {
		l.learn()
		l.Rest()
	}
}

func (l *Live) learn() {
	if l.DayEnded {
		date := l.calendar.Date(l.Now - 1)
		l.DayEnded, l.Proposed = false, l.propose(date)
		l.turnDay(date)
	}
}

// turnDay learns from a day that has ended, and gets ready for the next.
func (l *Live) turnDay(date clock.Date) {
	measure := days.Measure{Date: date}
	if l.Scale != nil {
		var watched judge.Day
		watched, measure = l.Watch.end(l.today, days.NewGauge(l.today.Model, &l.coverage, &l.params.Days))
		l.Calibration = latest(append(l.Calibration, watched), l.params.Model.States.MemoryDays)
	}
	l.Days = latest(append(l.Days, l.scoreDay(days.NormsOf(l.Measures, &l.params.Days), measure, l.holidays(l.calendar.Day(date)))), scoredDays)
	l.Measures = latest(append(l.Measures, measure), scoredDays)
	l.Proposals = slices.DeleteFunc(l.Proposals, func(p paper.Proposal) bool { return p.End < (l.Now - scan.MaxSpan).Unix() })
	l.Intake.settle(l.Now, l.oldest())
	l.Options.Weather = l.Options.Weather.Within(l.calendar.Time(l.oldest()), l.calendar.Time(clock.Always.To))
	if history := l.Intake.History; history.Feeds[0].Posts.Sum(history.Span) == 0 {
		l.startOver()
		return
	}
	l.beginDay()
}

func latest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// startOver follows a silence longer than the history. With nothing left to judge
// by, the detector is as good as new, and can skip the rest of the silence.
func (l *Live) startOver() {
	l.state = state{
		Name: l.Name, Options: l.Options, Now: l.Now, Started: true,
		Intake: Intake{Waiting: l.Intake.Waiting}, Days: l.Days, Stalled: l.openGaps(),
		Backfill: Backfill{Posts: slices.Clone(l.Intake.Waiting), Began: l.Now, Until: l.Backfill.Until},
	}
	l.connect(l.zone)
}

// beginDay fits the model for the day that starts now, or for the rest of one in which the feed has changed its form.
func (l *Live) beginDay() {
	history, fit := l.Intake.History, &l.Fit
	stretches := history.Stretches(l.calendar, &l.params.Counts)
	fit.Days = clock.Span{From: stretches[len(stretches)-1].From, To: l.Now}
	for _, unlike := range history.Form.Periods.Unlike(l.Now) {
		if unlike.From <= fit.Days.From {
			fit.Days.From = max(fit.Days.From, min(unlike.To, l.Now-1))
		}
	}
	fit.Coverage = history.Covered(false)
	fit.Coverage.Span.From = max(fit.Coverage.Span.From, fit.Days.From)
	relearn := float64(fit.Days.Len()-fit.Days.Overlap(fit.Learned)) >= l.params.Relearn*float64(fit.Days.Len()) || fit.Days.Len() < fit.Learned.Len()/2
	if now := history.Form.Periods.At(l.Now); !maps.Equal(now, fit.Form) {
		fit.Form, relearn = now, true
	}
	if relearn {
		for _, point := range history.FindPileUps(l.calendar, l.plane, l.posts(fit.Days), &l.params.Counts.PileUps) {
			if !among(fit.Found, point) {
				fit.Found = append(fit.Found, point)
			}
		}
	}
	if pileUps := l.pileUps(fit.Found); !slices.Equal(pileUps, fit.PileUps) {
		fit.PileUps, fit.PileUpCells, relearn = pileUps, l.pileUpMask(&history.Grid, pileUps), true
	}
	if relearn {
		fit.Priors, fit.Learned = l.fit(l.view(), l.Now, nil).Priors, fit.Days
		fit.Private = l.protect()
	}
	l.connect(l.zone)
	l.Watch.begin(l.today, l.calendar.Date(l.Now))
	l.calibrate()
}

func (l *Live) view() counts.View {
	return counts.View{History: l.Intake.History, Days: l.Fit.Days, Masks: counts.Masks{Coverage: l.Fit.Coverage, PileUps: l.Fit.PileUpCells}, OneSided: true}
}

// oldest returns the first slot that the history keeps.
func (l *Live) oldest() clock.Slot {
	return l.Now - clock.Slot(l.params.Model.States.MemoryDays*clock.SlotsPerDay)
}

func (l *Live) calibrate() {
	l.Scale = nil
	if unjudgeable(l.today.Model) == "" {
		l.Scale = judge.Calibrate(l.Calibration, l.Watch.Day.Usual, l.Options.FalseAlarmDays, l.params.Judge)
	}
}

// propose hands a day that has ended to the published methods, and judges what they claim of it.
func (l *Live) propose(date clock.Date) (findings []judge.Finding) {
	span := l.calendar.Day(date)
	parts, rows := l.Intake.recent(span), 0
	for _, posts := range parts {
		rows += posts.Len()
	}
	l.Proposers.resize(l.methodStride(float64(rows)))
	var named []*post.Posts
	for _, posts := range parts {
		named = append(named, everyNth(posts, l.Proposers.Stride))
		named[len(named)-1].TagNames = l.Intake.History.Tags.Names
	}
	day := post.Concat(named...)
	if day.Len() == 0 {
		return nil
	}
	in := paper.Input{Posts: l.flagPileUps(day, l.Fit.PileUps), Zone: l.zone, Extent: geo.DefaultExtent(day.Lat, day.Lon)}
	for _, method := range l.Options.methods() {
		// A proposer fails only when its context ends.
		proposals, _ := l.Proposers.of(method).Day(context.Background(), date, in)
		for _, proposal := range noteSample(proposals, l.Proposers.Stride) {
			if l.Scale != nil {
				l.Proposals, findings = append(l.Proposals, proposal), append(findings, l.today.testProposal(proposal)...)
			}
		}
	}
	return findings
}
