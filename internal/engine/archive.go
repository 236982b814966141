package engine

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clean"
	"github.com/throng/throng/internal/clock"
	scan "github.com/throng/throng/internal/oldscan"
	"github.com/throng/throng/internal/parallel"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

const (
	// stretchDays is the most days that one core scans in a row. It is fixed, so
	// that results do not depend on the number of cores.
	stretchDays = 24
	// archiveProbes is how many windows of each class an archive's noise is learned from.
	archiveProbes = 600
)

// Report is what was found in one region.
type Report struct {
	Events   []event.Event
	Days     []event.Day
	Gaps     []event.Gap
	Timeline *event.Curve
	PileUps  []geo.Point
	Origin   geo.Point
	// WholeDays says that the posts had dates but no times.
	WholeDays bool
}

// archive is a region whose posts are all at hand.
type archive struct {
	*region
	first    clock.Date
	arrivals []baseline.Arrivals // of the slots that have posts
	findings [][]Finding         // by day
	measures []DayMeasure        // by day
}

func newArchive(name string, in paper.Input, options Options) *archive {
	first, last := in.Dates()
	a := &archive{first: first, findings: make([][]Finding, last-first+1), measures: make([]DayMeasure, last-first+1)}
	a.region = &region{name: name, zone: in.Zone, plane: in.Extent.Plane, options: options, posts: func(span clock.Span) []*post.Posts {
		if posts := in.Posts.Between(span.From.Unix(), span.To.Unix()); posts.Len() > 0 {
			return []*post.Posts{posts}
		}
		return nil
	}}
	return a
}

// Archive judges every slot of a region against the days on both sides. It calls
// onDay, from any goroutine, as it finishes each day.
func Archive(ctx context.Context, name string, in paper.Input, options Options, onDay func()) (*Report, error) {
	a := newArchive(name, in, options)
	report := &Report{Origin: a.plane.Origin, WholeDays: wholeDays(in.Posts)}
	report.PileUps = a.pileUps(ctx, in.Posts)
	var tracker Tracker
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		in := in
		in.Posts = a.flagPileUps(in.Posts, report.PileUps)
		for _, proposer := range proposers(options) {
			proposals, err := proposer.Archive(groupCtx, in)
			if err != nil {
				return err
			}
			tracker.Proposals = append(tracker.Proposals, proposals...)
		}
		return nil
	})
	group.Go(func() error {
		a.start(in.Posts, report.WholeDays)
		a.markPileUps(report.PileUps)
		a.count(groupCtx, in.Posts)
		a.Reindex()
		if err := a.fit(groupCtx); err != nil {
			return err
		}
		return a.scan(groupCtx, onDay)
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var err error
	report.Events, err = a.track(ctx, &tracker)
	report.Days, report.Gaps, report.Timeline = a.days(), a.gaps(), a.extendTimeline(nil)
	return report, err
}

func (a *archive) day(i int) clock.Span { return a.Calendar.Day(a.first + clock.Date(i)) }

// start gives the archive an empty history for the posts.
func (a *archive) start(posts *post.Posts, wholeDays bool) {
	history := baseline.NewHistory(clock.SlotOf(posts.Time[0]), wholeDays)
	history.Tags = baseline.FixedTags(posts.TagNames)
	history.EndAt(clock.SlotOf(posts.Time[posts.Len()-1]))
	a.attach(history)
	a.arrivals = nil
}

// count enters posts in the history.
func (a *archive) count(ctx context.Context, posts *post.Posts) {
	var counter clean.Counter
	var arrivals baseline.Arrivals
	slotsOf(posts, func(slot *post.Posts) bool {
		counter.Tally(slot, a.plane, a.History, &arrivals)
		a.Add(&arrivals)
		a.arrivals = append(a.arrivals, baseline.Arrivals{Slot: arrivals.Slot, Cells: slices.Clone(arrivals.Cells), Tags: slices.Clone(arrivals.Tags)})
		return ctx.Err() == nil
	})
}

// pileUps finds the pile-ups in a throwaway history of days spread over the
// archive, since every method needs them before it can start.
func (a *archive) pileUps(ctx context.Context, posts *post.Posts) []geo.Point {
	const enoughPosts, minDays = 60_000, 5
	a.start(posts, false)
	var sample []*post.Posts
	step := max(1, min(posts.Len()/enoughPosts, len(a.findings)/minDays))
	for i := step / 2; i < len(a.findings); i += step {
		for _, day := range a.posts(a.day(i)) {
			a.count(ctx, day)
			sample = append(sample, day)
		}
	}
	return a.findPileUps(nil, sample)
}

// fit finds the gaps, the city's usual count and the noise. Each depends on the
// others, so it goes round twice: a rough fit, and the one that stands.
func (a *archive) fit(ctx context.Context) error {
	a.FindOutages()
	for _, probes := range []int{archiveProbes / 4, archiveProbes} {
		outlooks := make([]baseline.Outlook, len(a.findings))
		if err := a.inParallel(ctx, len(outlooks), func(r *region, i int) { outlooks[i] = r.Outlook(a.first + clock.Date(i)) }); err != nil {
			return err
		}
		a.Usual = baseline.Running{}
		for _, outlook := range outlooks {
			a.Review(outlook)
		}
		for _, outlook := range outlooks {
			a.Adopt(outlook)
		}
		const lengths = len(baseline.ProbeLengths)
		spread := a.Spread
		err := a.inParallel(ctx, int(baseline.Scales)*lengths, func(r *region, class int) {
			scale, length := baseline.Scale(class/lengths), class%lengths
			spread.Learn(scale, length, r.probe(scale, length, r.Known, probes), probes)
		})
		if a.Spread = spread; err != nil {
			return err
		}
	}
	return nil
}

func (a *archive) inParallel(ctx context.Context, n int, do func(r *region, item int)) error {
	forks := make([]*region, parallel.Workers())
	return parallel.For(ctx, n, func(worker, item int) error {
		if forks[worker] == nil {
			forks[worker] = a.fork()
		}
		do(forks[worker], item)
		return nil
	})
}

// scan feeds every slot to the scan and the judge, a stretch of days to each core.
func (a *archive) scan(ctx context.Context, onDay func()) error {
	days, places := len(a.findings), a.busiestPlaces()
	stretches := (days + stretchDays - 1) / stretchDays
	err := a.inParallel(ctx, stretches, func(r *region, stretch int) {
		from, to := stretch*days/stretches, (stretch+1)*days/stretches
		var s scan.Scan
		s.Learn(r.Model, r.Calendar.Day(a.first+clock.Date(from)).Union(r.Calendar.Day(a.first+clock.Date(to-1))))
		// The day before gets the runs going.
		for i := max(from-1, 0); i < to && ctx.Err() == nil; i++ {
			findings := a.scanDay(r, &s, r.Calendar.Day(a.first+clock.Date(i)))
			if i >= from {
				a.findings[i], a.measures[i] = findings, r.measureDay(a.first+clock.Date(i), places)
				onDay()
			}
		}
	})
	return cmp.Or(err, ctx.Err())
}

func (a *archive) scanDay(r *region, s *scan.Scan, day clock.Span) (findings []Finding) {
	at := func(slot clock.Slot) int {
		i, _ := slices.BinarySearchFunc(a.arrivals, slot, func(a baseline.Arrivals, slot clock.Slot) int { return cmp.Compare(a.Slot, slot) })
		return i
	}
	own := a.arrivals[at(day.From):at(day.To)]
	for i := range own {
		s.Shares.Add(r.Model, &own[i], -1)
	}
	notable := r.notable(day)
	s.Require(notable)
	for slot, next := day.From, 0; slot < day.To; slot++ {
		arrivals := baseline.Arrivals{Slot: slot}
		if next < len(own) && own[next].Slot == slot {
			arrivals, next = own[next], next+1
		}
		findings = append(findings, r.scanSlot(s, &arrivals, notable)...)
	}
	for i := range own {
		s.Shares.Add(r.Model, &own[i], 1)
	}
	return slices.Clone(findings)
}

// track calibrates on all the findings, then takes the tracker through them slot by slot.
func (a *archive) track(ctx context.Context, tracker *Tracker) ([]event.Event, error) {
	var calibration Calibration
	for i, findings := range a.findings {
		calibration.add(a.watched(a.day(i)), a.notable(a.day(i)), findings)
	}
	judged := make([][]Finding, len(tracker.Proposals))
	if err := a.inParallel(ctx, len(judged), func(r *region, i int) { judged[i] = r.judgeProposal(tracker.Proposals[i]) }); err != nil {
		return nil, err
	}
	scale, findings := calibration.fit(a.notable(a.day(len(a.findings)/2))), slices.Concat(slices.Concat(a.findings, judged)...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Span.To, b.Span.To) })
	var closed []*Track
	for now := a.Known.From; now <= a.Known.To+longestQuiet+1 && ctx.Err() == nil; now++ {
		due := 0
		for due < len(findings) && findings[due].Span.To <= now {
			due++
		}
		for _, track := range tracker.step(a.region, now, findings[:due], &scale) {
			if track.Closed && track.mergedInto == "" {
				closed = append(closed, track)
			}
		}
		findings = findings[due:]
	}
	events := make([]event.Event, len(closed))
	err := a.inParallel(ctx, len(closed), func(r *region, i int) { events[i] = r.describe(closed[i], tracker.Proposals) })
	return events, cmp.Or(err, ctx.Err())
}

func (a *archive) days() []event.Day {
	norms := normsOf(a.measures)
	days := make([]event.Day, len(a.measures))
	for i, measure := range a.measures {
		days[i] = a.scoreDay(measure, norms)
	}
	return days
}

func (a *archive) gaps() []event.Gap {
	var gaps []event.Gap
	for _, feed := range a.Feeds {
		for _, outage := range feed.Outages {
			gaps = append(gaps, a.gap(feed.Name, outage))
		}
	}
	return gaps
}
