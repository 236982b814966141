package engine

import (
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clean"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// region is what every step needs to know of the place that it works on. It belongs to one goroutine.
type region struct {
	*baseline.Model
	name    string
	zone    *time.Location
	plane   geo.Plane
	options Options
	// posts returns the raw posts of a span, as far as they are still held, in
	// time order and with tags numbered as in the history.
	posts func(clock.Span) []*post.Posts

	tallier baseline.Tallier
}

// attach gives the region a model of the history.
func (r *region) attach(h *baseline.History) {
	var exclusions []baseline.Exclusion
	for _, known := range slices.Concat(r.options.Planned, r.options.Exclude) {
		exclusion := baseline.Exclusion{Span: clock.SpanOf(known.Start.Unix(), known.End.Unix())}
		if known.Centre != nil {
			exclusion.Square = new(baseline.Around(r.plane.Project(*known.Centre), known.RadiusM))
		}
		exclusions = append(exclusions, exclusion)
	}
	r.Model = baseline.NewModel(h, r.zone, exclusions)
}

// fork returns the same region for another goroutine.
func (r *region) fork() *region {
	forked := *r
	forked.Model, forked.tallier = baseline.NewModel(r.History, r.zone, r.Exclusions), baseline.Tallier{}
	return &forked
}

// findPileUps adds the user's pile-ups, and those found in the history and a sample of its posts, to the known ones.
func (r *region) findPileUps(known []geo.Point, sample []*post.Posts) []geo.Point {
	const sameMetres = 200
	among := func(points []geo.Point, p geo.Point) bool {
		return slices.ContainsFunc(points, func(q geo.Point) bool { return geo.Distance(p, q) <= sameMetres })
	}
	for _, point := range slices.Concat(r.options.PileUps, clean.PileUps(r.Model, r.plane, sample)) {
		if !among(known, point) && !among(r.options.NotPileUps, point) {
			known = append(known, point)
		}
	}
	return known
}

func (r *region) pileUpCells(pileUps []geo.Point) (cells []baseline.Square) {
	for _, point := range pileUps {
		cells = append(cells, clean.PileUpCells(r.plane.Project(point))...)
	}
	return cells
}

func (r *region) markPileUps(pileUps []geo.Point) {
	for _, cell := range r.pileUpCells(pileUps) {
		if id := r.Grid.Enter(cell); r.Placed(id) {
			r.MarkPileUp(id)
		}
	}
}

// flagPileUps returns the posts with those on pile-ups marked as coarse, for the published methods.
func (r *region) flagPileUps(posts *post.Posts, pileUps []geo.Point) *post.Posts {
	if len(pileUps) == 0 {
		return posts
	}
	flagged, cells := *posts, r.pileUpCells(pileUps)
	flagged.Flags = make([]post.Flag, posts.Len())
	for i := range flagged.Flags {
		if flagged.Flags[i] = posts.FlagsOf(i); slices.Contains(cells, baseline.CellAt(r.plane.Project(posts.Point(i)), 0)) {
			flagged.Flags[i] |= post.Coarse
		}
	}
	return &flagged
}

// locate returns where a post is, and false if it counts only citywide.
func (r *region) locate(posts *post.Posts, i int) (geo.XY, bool) {
	at := r.plane.Project(posts.Point(i))
	return at, !posts.Is(i, post.Coarse) && r.Placed(r.Grid.Find(baseline.CellAt(at, 0)))
}

// each calls visit for the raw posts in a span and in any of the squares or, with
// no squares, anywhere. It stops when visit returns false.
func (r *region) each(span clock.Span, squares []baseline.Square, visit func(posts *post.Posts, i int) bool) {
	rects := make([]geo.Rect, len(squares))
	for i, square := range squares {
		rects[i] = square.Rect()
	}
	for _, posts := range r.posts(span) {
		for i := range posts.Len() {
			if len(rects) > 0 {
				at := r.plane.Project(posts.Point(i))
				if !slices.ContainsFunc(rects, func(rect geo.Rect) bool { return rect.Contains(at) }) {
					continue
				}
				if _, placed := r.locate(posts, i); !placed {
					continue
				}
			}
			if !visit(posts, i) {
				return
			}
		}
	}
}

// times returns a span as users see it: whole days, if the posts have no times.
func (r *region) times(span clock.Span) (start, end time.Time) {
	if r.WholeDays {
		span = r.Calendar.Day(r.Calendar.Date(span.From)).Union(r.Calendar.Day(r.Calendar.Date(span.To - 1)))
	}
	return r.Calendar.Time(span.From), r.Calendar.Time(span.To)
}

func (r *region) gap(source string, outage baseline.Outage) event.Gap {
	span := outage.Span
	if r.WholeDays { // the silence began with the last day that had posts
		span.From = min(r.Calendar.Day(r.Calendar.Date(span.From-1)).To, span.To-1)
	}
	start, end := r.times(span)
	return event.Gap{Region: r.name, Source: source, Start: start, End: end}
}

// extendTimeline brings the city's count and its usual level, hour by hour or day
// by day, up to the end of the history. With no curve it starts one.
func (r *region) extendTimeline(curve *event.Curve) *event.Curve {
	step, lead := clock.Slot(clock.SlotsPerHour), clock.Slot(0)
	if r.WholeDays { // a day's posts sit at its midnight, which daylight saving moves
		step, lead = clock.SlotsPerDay, clock.SlotsPerDay/2
	}
	if curve == nil {
		first := r.Calendar.Day(r.Calendar.Date(r.All.First)).From
		curve = &event.Curve{Start: r.Calendar.Time(first), StepMinutes: int(step) * clock.SlotSeconds / 60}
	}
	from := clock.SlotOf(curve.Start.Unix()) + clock.Slot(len(curve.Observed))*step - lead
	for ; from < r.Known.To; from += step {
		span := clock.Span{From: from, To: min(from+step, r.Known.To)}
		curve.Observed = append(curve.Observed, int(r.All.Sum(span)))
		curve.Expected = append(curve.Expected, paper.Round(r.Usual.Sum(span), 1))
	}
	return curve
}

// slotsOf calls do with the posts of each slot that has any.
func slotsOf(posts *post.Posts, do func(*post.Posts) bool) {
	for from := 0; from < posts.Len(); {
		to := posts.Search((clock.SlotOf(posts.Time[from]) + 1).Unix())
		if !do(posts.Slice(from, to)) {
			return
		}
		from = to
	}
}

func wholeDays(posts *post.Posts) bool {
	return len(posts.Flags) > 0 && !slices.ContainsFunc(posts.Flags, func(f post.Flag) bool { return f&post.DateOnly == 0 })
}

// watched returns the part of a day in which the scan could have raised an alarm.
func (r *region) watched(day clock.Span) float64 {
	if r.Usual.Sum(day) == 0 {
		return 0
	}
	return r.Coverage(day)
}
