package detect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// maxCategories bounds the totals of a feed of hashtags.
const maxCategories = 500

// piece is a part of a day that one model judged, with the share of its usual posts that had the chance to come in.
type piece struct {
	era
	covered float64
}

// pieces cuts the judged part of some time at the midnights.
func (f *Forecaster) pieces(start, end time.Time) (pieces []piece) {
	calendar := clock.NewCalendar(f.zone)
	for _, era := range f.eras {
		judged := clock.SpanOf(start.Unix(), end.Unix()).Within(era.span)
		for from := judged.From; from < judged.To; {
			p := piece{era: era}
			p.span = calendar.Day(calendar.Date(from)).Within(judged)
			if city := era.model.CityIn(era.coverage, p.span); city.Usual > 0 {
				p.covered = city.Most / city.Usual
			}
			pieces, from = append(pieces, p), p.span.To
		}
	}
	return pieces
}

// measurer sets one count against the usual. It belongs to one goroutine.
type measurer struct {
	selection counts.Selection
	baselines map[*model.Model]*model.Baseline
}

func newMeasurer(selection counts.Selection) measurer {
	return measurer{selection, map[*model.Model]*model.Baseline{}}
}

func (m measurer) over(pieces []piece) (observed int, expected float64) {
	if len(m.selection.Plus) == 0 {
		return 0, 0
	}
	for _, p := range pieces {
		if m.baselines[p.model] == nil {
			m.baselines[p.model] = p.model.Baseline(m.selection)
		}
		reported := p.model.View.Roster.Reporting(m.selection, p.span)
		if math.IsInf(reported, 1) { // only new stations reported
			reported = 1
		}
		observed += int(m.selection.Sum(p.span))
		expected += m.baselines[p.model].Forecast(p.span).Mean() * p.covered * reported
	}
	return observed, round.To(expected, 1)
}

// DistrictTotals returns the count of each place in the judged part of some time, the largest first.
func (f *Forecaster) DistrictTotals(ctx context.Context, districts []geo.Place, start, end time.Time) ([]event.Total, error) {
	totals := make([]event.Total, len(districts))
	for i, district := range districts {
		totals[i].Name, totals[i].ID = district.Name, district.ID
	}
	return f.fill(ctx, totals, start, end, func(i int) counts.Selection { return f.count(districts[i]) })
}

// CityTotal returns the region's count in the judged part of some time, if there is one, and whether that is all of it.
// What is usual is that of the timeline.
func (f *Forecaster) CityTotal(start, end time.Time) (total *event.Total, whole bool) {
	pieces := f.pieces(start, end)
	if len(pieces) == 0 {
		return nil, false
	}
	total = &event.Total{}
	f.frame(total, pieces)
	judged, everyone := 0.0, f.everyone(f.latest())
	for _, p := range pieces {
		total.Observed, total.Expected = total.Observed+int(everyone.Sum(p.span)), total.Expected+p.model.Due(p.coverage, p.span)*p.covered
		judged += float64(p.span.Len()) * p.covered
	}
	const nearlyAll = 0.98
	total.Name, total.Expected = f.name, round.To(total.Expected, 1)
	return total, judged >= nearlyAll*float64(clock.SpanOf(start.Unix(), end.Unix()).Len())
}

// frame says what a total of some pieces counts, and when.
func (f *Forecaster) frame(t *event.Total, pieces []piece) {
	calendar := clock.NewCalendar(f.zone)
	t.Region, t.Start, t.End = f.name, calendar.Time(pieces[0].span.From), calendar.Time(pieces[len(pieces)-1].span.To)
	t.Unit = event.StepUnit(f.Unit(), int(t.End.Sub(t.Start).Minutes()), false)
}

// CategoryTotals is DistrictTotals for some tags.
func (f *Forecaster) CategoryTotals(ctx context.Context, tags []string, start, end time.Time) ([]event.Total, error) {
	var totals []event.Total
	for _, name := range tags {
		totals = append(totals, event.Total{Name: name})
	}
	return f.fill(ctx, totals, start, end, func(i int) counts.Selection {
		return f.latest().View.Select(counts.Subject{Tag: totals[i].Name})
	})
}

// CommonestTags returns those of some posts, whose tags have these names. It leaves out those that too few people are behind.
func CommonestTags(names []string, parts ...*post.Posts) []string {
	quorums, all := make([]post.Quorum, len(names)), make([]int, len(names))
	for _, posts := range parts {
		for i := range posts.Len() {
			for _, tag := range posts.Tags.At(i) {
				quorums[tag].Add(posts, i)
				all[tag] += posts.WeightOf(i)
			}
		}
	}
	uses := map[string]int{}
	for tag, name := range names {
		if quorums[tag].Met() {
			uses[name] = all[tag]
		}
	}
	return words.Commonest(uses)[:min(len(uses), maxCategories)]
}

// CommonestTags returns those of the history. Where posts have authors, only the last days' tell who is behind a tag.
func (l *Live) CommonestTags() []string {
	history, uses := l.Intake.History, map[string]int{}
	if history == nil {
		return nil
	}
	if history.Authored {
		return CommonestTags(history.Tags.Names, l.posts(history.Span)...)
	}
	for id, name := range history.Tags.Names {
		if count := int(history.Tags.Counts[id].Sum(clock.Always)); count >= post.MinAuthors && !counts.IsWord(name) {
			uses[name] = count
		}
	}
	return words.Commonest(uses)[:min(len(uses), maxCategories)]
}

// fill measures some totals that have only their names. It returns none if nothing was judged.
func (f *Forecaster) fill(ctx context.Context, totals []event.Total, from, to time.Time, count func(i int) counts.Selection) ([]event.Total, error) {
	pieces := f.pieces(from, to)
	if len(pieces) == 0 || len(totals) == 0 {
		return nil, nil
	}
	selections := make([]counts.Selection, len(totals))
	err := parallel.For(ctx, len(totals), func(_, i int) error {
		t := &totals[i]
		f.frame(t, pieces)
		selections[i] = count(i)
		t.Observed, t.Expected = newMeasurer(selections[i]).over(pieces)
		return nil
	})
	if err != nil {
		return nil, err
	}
	trends, err := f.trendDays(from, to).trends(ctx, len(totals), func(i int) counts.Selection { return selections[i] })
	for i := range trends {
		totals[i].Trend = trends[i]
	}
	slices.SortStableFunc(totals, func(a, b event.Total) int { return cmp.Or(b.Observed-a.Observed, cmp.Compare(a.Name, b.Name)) })
	return totals, err
}
