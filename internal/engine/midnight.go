package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	scan "github.com/throng/throng/internal/oldscan"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

const (
	// minEarlyPosts is how many posts it takes to say where a region is.
	minEarlyPosts = 20
	// historyDays is how long a stream's counts are kept, and recentDays its raw posts.
	historyDays = 7*baseline.Weeks + 1
	recentDays  = scan.MaxSpan / clock.SlotsPerDay
	// rareTagDays is how long a tag that was hardly used is kept. It outlasts the
	// recent posts and the scan's watches, so none of those holds a number that is given out again.
	rareTagDays = 7
	// A stream's noise is learned from the latest liveProbes windows of each
	// class, of which each turn brings newProbes.
	liveProbes, newProbes = 600, 75
	// scoredDays is how many day scores a stream keeps, and sets new days against.
	scoredDays = 366
)

// begin starts the history at a midnight, if the posts so far say where the region is.
func (l *Live) begin(ctx context.Context) {
	l.Early = slices.DeleteFunc(l.Early, func(p *post.Posts) bool { return p.Time[0] < (l.Now - historyDays*clock.SlotsPerDay).Unix() })
	early := post.Concat(l.Early...)
	if early.Len() < minEarlyPosts {
		return
	}
	early.Sort()
	// The origin is shown, and so few posts may all be one person's: round it to about a kilometre.
	middle := geo.Median(early.Lat, early.Lon)
	l.Early, l.Origin = nil, geo.Point{Lat: paper.Round(middle.Lat, 2), Lon: paper.Round(middle.Lon, 2)}
	l.History = baseline.NewHistory(clock.SlotOf(early.Time[0]), wholeDays(early))
	l.connect(l.zone)
	slotsOf(early, func(slot *post.Posts) bool {
		l.record(post.Concat(slot))
		return true
	})
	l.Known.To = max(l.Now, l.Known.From)
	for date := l.Calendar.Date(clock.SlotOf(early.Time[0])); date < l.Calendar.Date(l.Now); date++ {
		l.propose(ctx, date) // only so that the methods learn from the day
		l.Days = append(l.Days, event.Day{Region: l.name, Date: date})
	}
	l.beginDay()
}

// startOver follows a silence longer than the history. With nothing left to judge
// by, the detector is as good as new, and can skip the rest of the silence.
func (l *Live) startOver() {
	l.state = state{
		Name: l.Name, Zone: l.Zone, Options: l.Options, Now: l.Now, Started: true,
		Waiting: l.Waiting, Days: l.Days, Stalled: l.Report().Gaps,
	}
	clear(l.proposers)
	l.connect(l.zone)
}

// endDay learns from a day that has ended, and forgets what is too old.
func (l *Live) endDay(date clock.Date) {
	day := l.Calendar.Day(date)
	if len(l.Measures) > 0 {
		l.Calibration.add(l.watched(day), l.Notable, l.Findings)
	}
	l.Findings, l.Calibration.Days = nil, latest(l.Calibration.Days, historyDays)

	measure := l.measureDay(date, l.busiestPlaces())
	l.Days = latest(append(l.Days, l.scoreDay(measure, normsOf(l.Measures))), scoredDays)
	l.Measures = latest(append(l.Measures, measure), scoredDays)
	l.Review(l.Today)
	for scale := range baseline.Scales {
		for length := range baseline.ProbeLengths {
			// Each class has its turn every few days, or every day while the history is short.
			if (int(date)+int(scale)+length)%recentDays == 0 || l.Known.Len() < 7*clock.SlotsPerDay {
				probes := l.probe(scale, length, clock.Span{From: day.To - scan.MaxSpan, To: day.To}, newProbes)
				l.Spread.Learn(scale, length, probes, liveProbes)
			}
		}
	}

	oldest := l.Now - historyDays*clock.SlotsPerDay
	l.Forget(date-historyDays, oldest)
	l.Tags.Forget(oldest, l.Now-rareTagDays*clock.SlotsPerDay)
	l.Recent = slices.Clone(l.recent(clock.Span{From: l.Now - recentDays*clock.SlotsPerDay, To: l.Now}))
	l.Tracker.Proposals = slices.DeleteFunc(l.Tracker.Proposals, func(p paper.Proposal) bool { return p.End < (l.Now - scan.MaxSpan).Unix() })
}

// beginDay fits the model for the day that starts now.
func (l *Live) beginDay() {
	date := l.Calendar.Date(l.Now)
	l.PileUps = l.findPileUps(l.PileUps, l.Recent)
	l.markPileUps(l.PileUps)
	l.Reindex()
	l.Today = l.Outlook(date)
	l.Adopt(l.Today)
	l.Notable = l.notable(l.Calendar.Day(date))
	l.Scale = l.Calibration.fit(l.Notable).young(float64(l.Known.Len()) / clock.SlotsPerDay)
	l.Scan.Learn(l.Model, l.Calendar.Day(date))
	l.Scan.Require(l.Notable)
}

// propose hands a day that has ended to the published methods, and judges what they claim.
func (l *Live) propose(ctx context.Context, date clock.Date) []Finding {
	var named []*post.Posts
	for _, posts := range l.recent(l.Calendar.Day(date)) {
		part := *posts
		part.TagNames, part.Text = l.Tags.Names, post.Lists[byte]{}
		named = append(named, &part)
	}
	if len(named) == 0 {
		return nil
	}
	day := post.Concat(named...)
	in := paper.Input{Posts: l.flagPileUps(day, l.PileUps), Zone: l.zone, Extent: geo.DefaultExtent(day.Lat, day.Lon)}
	var findings []Finding
	for _, p := range proposers(l.Options) {
		l.proposers[p.names[0]] = cmp.Or(l.proposers[p.names[0]], p.Proposer)
		// A proposer fails only when ctx ends, and this one does not.
		proposals, _ := l.proposers[p.names[0]].Day(ctx, date, in)
		l.Tracker.Proposals = append(l.Tracker.Proposals, proposals...)
		for _, proposal := range proposals {
			findings = append(findings, l.judgeProposal(proposal)...)
		}
	}
	return findings
}

func latest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
