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
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// maxCategories bounds the totals of a feed of hashtags.
const maxCategories = 500

// piece is a part of a day that one model judged, with the share of its usual posts that had the chance to come in.
type piece struct {
	span    clock.Span
	model   *model.Model
	covered float64
}

// pieces cuts the judged part of some time at the midnights.
func (f *Forecaster) pieces(start, end time.Time) (pieces []piece) {
	calendar := clock.NewCalendar(f.zone)
	for _, era := range f.eras {
		judged := clock.SpanOf(start.Unix(), end.Unix()).Within(era.span)
		for from := judged.From; from < judged.To; {
			p := piece{span: calendar.Day(calendar.Date(from)).Within(judged), model: era.model}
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
	return f.fill(ctx, totals, f.pieces(start, end), func(i int) counts.Selection { return f.count(districts[i]) })
}

// CategoryTotals is DistrictTotals for the commonest tags of the region's posts.
func (f *Forecaster) CategoryTotals(ctx context.Context, posts *post.Posts, start, end time.Time) ([]event.Total, error) {
	var totals []event.Total
	for _, name := range commonestTags(posts) {
		totals = append(totals, event.Total{Name: name})
	}
	return f.fill(ctx, totals, f.pieces(start, end), func(i int) counts.Selection {
		return f.latest().View.Select(counts.Subject{Tag: totals[i].Name})
	})
}

// commonestTags leaves out those that too few people are behind.
func commonestTags(posts *post.Posts) (names []string) {
	quorums, all := make([]post.Quorum, len(posts.TagNames)), make([]int, len(posts.TagNames))
	for i := range posts.Len() {
		for _, tag := range posts.Tags.At(i) {
			quorums[tag].Add(posts, i)
			all[tag] += posts.WeightOf(i)
		}
	}
	uses := map[string]int{}
	for tag, name := range posts.TagNames {
		if quorums[tag].Met() {
			names, uses[name] = append(names, name), all[tag]
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	return names[:min(len(names), maxCategories)]
}

// fill measures some totals that have only their names. It returns none if nothing was judged.
func (f *Forecaster) fill(ctx context.Context, totals []event.Total, pieces []piece, count func(i int) counts.Selection) ([]event.Total, error) {
	if len(pieces) == 0 {
		return nil, nil
	}
	calendar := clock.NewCalendar(f.zone)
	start, end := calendar.Time(pieces[0].span.From), calendar.Time(pieces[len(pieces)-1].span.To)
	err := parallel.For(ctx, len(totals), func(_, i int) error {
		t := &totals[i]
		t.Region, t.Start, t.End, t.Unit = f.name, start, end, event.StepUnit(f.Unit(), int(end.Sub(start).Minutes()), false)
		t.Observed, t.Expected = newMeasurer(count(i)).over(pieces)
		return nil
	})
	slices.SortStableFunc(totals, func(a, b event.Total) int { return cmp.Or(b.Observed-a.Observed, cmp.Compare(a.Name, b.Name)) })
	return totals, err
}
