package detect

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/novelty"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/weather"
)

// state is all that a Live knows. Its fields are exported for snapshots.
type state struct {
	Name    string
	Options Options
	// Now is the first slot that has not been judged. It is set once Started.
	Now      clock.Slot
	Started  bool
	Intake   Intake
	Backfill Backfill
	// Stalled are the gaps that were open when a long silence emptied the history.
	Stalled []event.Gap

	// Fit is what the model of today was fitted to, and Scale is nil while that is too little to judge by.
	Fit   Fit
	Scale *judge.Scale
	Watch Watch
	// Calibration is what the last weeks' days gave.
	Calibration []judge.Day
	Tracker     track.Tracker
	Proposers   Proposers
	Proposals   []paper.Proposal
	// DayEnded says that the day before Now has yet to be learned from. Proposed is what
	// the published methods then made of it, which joins the findings of the next slot.
	DayEnded bool
	Proposed []judge.Finding
	// Told is each open event as it was last reported.
	Told      []event.Event
	Chronicle story.Chronicle
	// Precedents are the latest events, oldest first.
	Precedents []novelty.Precedent
	Measures   []days.Measure
	Days       []event.Day
}

// Live judges a region's slots as they close, against earlier days only.
type Live struct {
	state
	region
	calendar      *clock.Calendar
	coverage      counts.Coverage
	today         *examiner           // nil until there is a model
	density       []event.DensityCell // of today's model, once asked for
	todaysClimate *climate            // likewise
	// sources, if not nil, gathers the points whose bursts were one source.
	sources map[uint64]bool
	// skim says that only the last word on each event will be read, as in a replay before its last day.
	skim bool
}

// NewLive returns a detector that has seen nothing.
func NewLive(name string, zone *time.Location, options Options) *Live {
	l := &Live{state: state{Name: name, Options: options}}
	l.connect(zone)
	return l
}

// connect sets up what is derived from the state.
func (l *Live) connect(zone *time.Location) {
	l.region = region{name: l.Name, zone: zone, plane: geo.NewPlane(l.Intake.Origin), options: l.Options, params: l.Options.params(), posts: l.Intake.recent, private: l.Fit.Private}
	l.calendar, l.today, l.density, l.todaysClimate = clock.NewCalendar(zone), nil, nil, nil
	l.Intake.calendar, l.Intake.params = l.calendar, &l.params.Counts
	if l.Fit.Priors != nil {
		l.coverage = l.covered()
		l.today = l.examiner(l.fit(l.view(), l.Now, l.Fit.Priors), &l.coverage)
		l.today.Model.View.Roster.CallRoll(l.Now)
		l.today.Posts.Sources = l.sources
	}
}

// AddWeather takes observations, which replace those that they overlap.
func (l *Live) AddWeather(series weather.Series) {
	l.learn()
	l.Options.Weather = l.Options.Weather.With(series)
	l.options, l.todaysClimate = l.Options, nil
}

// SetOptions changes the settings from the next slot on. Any weather among them is added to that which it has.
func (l *Live) SetOptions(options Options) {
	l.learn()
	options.Weather = l.Options.Weather.With(options.Weather)
	l.Options = options
	l.connect(l.zone)
	if l.today != nil {
		l.calibrate()
	}
}

// Add takes posts in any order. It keeps them, so they must not be changed
// afterwards. Those of slots that have been judged reach only the baseline, unless they are a [Backfill].
func (l *Live) Add(posts *post.Posts) {
	if posts.Len() == 0 {
		return
	}
	sorted := *posts
	sorted.Sort()
	l.Backfill.add(&sorted)
	late := 0
	if l.Started {
		late = sorted.Search(l.Now.Unix())
	}
	if late < sorted.Len() {
		l.Intake.Waiting = append(l.Intake.Waiting, sorted.Slice(late, sorted.Len()))
	}
	for slot := range slotsOf(sorted.Slice(0, late)) {
		l.learn()
		l.Intake.record(post.Concat(slot), l.Now)
	}
}

// Advance judges every slot that ends by the watermark. If ctx ends, it returns
// the news so far, and can be called again.
func (l *Live) Advance(ctx context.Context, watermark time.Time) ([]event.Change, error) {
	defer l.Rest()
	return l.advance(ctx, watermark)
}

// Rest frees what is quick to make again.
func (l *Live) Rest() {
	const atHand = 2 * clock.SlotsPerHour
	if l.today != nil {
		l.today.Rest()
		l.Intake.History.Rest()
		l.Intake.Counter.Rest()
		l.Watch.Scan.Rest()
		l.Watch.tallier, l.Intake.words = counts.Tallier{}, counts.WordCounter{}
		l.Proposers.rest()
		l.Intake.Recent.rest(l.Now-atHand, &l.Intake.History.Tags)
	}
}

// Shelve moves what is read about once a day to a folder.
func (l *Live) Shelve(dir string) error {
	l.Rest()
	cold := slices.Collect(maps.Values(l.Proposers.Resting))
	for _, part := range l.Intake.Recent.Parts {
		cold = append(cold, part.Packs...)
	}
	for _, packed := range l.Intake.Visits.Packed {
		cold = append(cold, packed.Pack)
	}
	return memory.Shelve(dir, cold)
}

func (l *Live) advance(ctx context.Context, watermark time.Time) (changes []event.Change, err error) {
	changes = l.backfill()
	for end := max(clock.SlotOf(watermark.Unix()), l.Backfill.Until); l.skipTo(end); {
		if err := ctx.Err(); err != nil {
			return changes, err
		}
		changes = append(changes, l.step()...)
	}
	return changes, nil
}

// skipTo reports whether there is a slot to judge before end. With no history
// there is nothing to judge in silence, so it moves on to the first waiting post.
func (l *Live) skipTo(end clock.Slot) bool {
	if l.Now < end {
		l.learn()
	}
	if l.Intake.History == nil && len(l.Intake.Early) == 0 && (!l.Started || l.Now < end) {
		l.Now, l.Started = end, true
		for _, batch := range l.Intake.Waiting {
			l.Now = min(l.Now, clock.SlotOf(batch.Time[0]))
		}
		l.Backfill.Began, l.Backfill.Rows = l.Now, 0
	}
	return l.Now < end
}

// step closes the slot at Now.
func (l *Live) step() (changes []event.Change) {
	slot := l.Now
	arrivals := l.Intake.close(slot)
	l.Now++
	l.Backfill.pass(arrivals, l.Scale != nil)
	if arrivals.Rows > 0 {
		for _, gap := range l.Stalled {
			gap.End = l.calendar.Time(slot)
			changes = append(changes, event.Change{Stage: event.Closed, At: l.calendar.Time(l.Now), Gap: &gap})
		}
		l.Stalled = nil
	}
	midnight := l.calendar.Date(l.Now) != l.calendar.Date(slot)
	if l.Intake.History == nil {
		if midnight {
			l.begin()
		}
		return changes
	}

	changes = append(changes, l.watchFeeds(arrivals)...)
	l.today.Model.View.Roster.CallRoll(l.Now)
	var findings []judge.Finding
	switch {
	case l.Intake.reformed && !midnight:
		l.beginDay()
	case l.Scale != nil && !l.Intake.reformed:
		findings = slices.Concat(l.Watch.step(l.today, arrivals, !l.Intake.History.Form.InDoubt(&l.params.Counts.Form)), l.Proposed)
	}
	l.Proposed, l.DayEnded = nil, midnight
	news := l.follow(&l.Tracker, l.today, l.Now, findings, l.Scale)
	for _, t := range news {
		changes = append(changes, l.tell(t)...)
	}
	return slices.Concat(changes, l.tellWhatIsOver(news), l.tellAbsences())
}

// watchFeeds returns the news of gaps.
func (l *Live) watchFeeds(arrivals *counts.Arrivals) (changes []event.Change) {
	history := l.Intake.History
	for _, news := range (counts.Watcher{History: history, Calendar: l.calendar, Params: &l.params.Counts.Gaps}).Watch(arrivals) {
		change := event.Change{Stage: event.Closed, At: l.calendar.Time(l.Now), Gap: new(l.gap(news.Source, news.Outage, history.Form.Periods))}
		if news.Outage.Open {
			change.Stage = event.Opened
		}
		changes = append(changes, change)
	}
	l.coverage = l.covered()
	l.Tracker.Miss(history.OutSince())
	return changes
}

// covered returns what is known of the feeds now.
func (l *Live) covered() counts.Coverage {
	coverage := l.Intake.History.Covered(false)
	coverage.Span.From = max(coverage.Span.From, l.Fit.Days.From, l.Intake.History.Form.Periods.Span(l.Now).From)
	return coverage
}
