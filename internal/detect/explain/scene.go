// Package explain says what an event was about and where exactly, from the posts
// behind it, and how unusual each day was.
package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/post"
)

// Scene is what there is to go by: a model, through its judge, and the raw posts. It belongs to one goroutine.
type Scene struct {
	*judge.Judge
	Region   string
	Plane    geo.Plane
	Calendar *clock.Calendar
	// Posts returns the posts of a span, as far as they are still held, in time
	// order and with tags numbered as in the history.
	Posts func(clock.Span) []*post.Posts
}

// Name gives an event its id, from where and when it was first seen.
func (s *Scene) Name(f *judge.Finding) string {
	square := f.Subject.Square
	where := s.Plane.Unproject(square.Centre())
	return fmt.Sprintf("%016x", xxh3.Hash(fmt.Appendf(nil, "%s %v %.4f %.4f %.0f %q", f.Kind, f.Span, where.Lat, where.Lon, square.Metres(), f.Subject.Tag)))
}

// Times returns a span as users see it: whole days, if the posts have no times.
func Times(calendar *clock.Calendar, span clock.Span, wholeDays bool) (start, end time.Time) {
	if wholeDays {
		span = calendar.Day(calendar.Date(span.From)).Union(calendar.Day(calendar.Date(span.To - 1)))
	}
	return calendar.Time(span.From), calendar.Time(span.To)
}

// row is one post.
type row struct {
	*post.Posts
	i int
}

// locate returns where a post is, and false if it counts only citywide.
func (s *Scene) locate(r row) (geo.XY, bool) {
	at := s.Plane.Project(r.Point(r.i))
	return at, !r.Is(r.i, post.Coarse) && s.Model.View.Placed(at)
}

// rows yields the posts in a span and in any of the squares or, with no squares, anywhere.
func (s *Scene) rows(span clock.Span, squares []counts.Square) func(yield func(row) bool) {
	var bounds geo.Rect
	for i, square := range squares {
		if i == 0 {
			bounds = square.Rect()
		}
		bounds = bounds.Union(square.Rect())
	}
	const slack = 10 // ten-millionths of a degree, for rounding
	south, north := geo.ToE7(s.Plane.Unproject(bounds.Min).Lat)-slack, geo.ToE7(s.Plane.Unproject(bounds.Max).Lat)+slack
	inside := func(r row) bool {
		at, placed := s.locate(r)
		return placed && slices.ContainsFunc(squares, func(square counts.Square) bool { return square.Holds(counts.CellAt(at, 0)) })
	}
	return func(yield func(row) bool) {
		for _, posts := range s.Posts(span) {
			for i, lat := range posts.Lat {
				wanted := len(squares) == 0 || lat >= south && lat <= north && inside(row{posts, i})
				if wanted && !yield(row{posts, i}) {
					return
				}
			}
		}
	}
}

// tagIDs returns the numbers of those of the tags that the history knows.
func (s *Scene) tagIDs(names ...string) (ids []int32) {
	for _, name := range names {
		if id, ok := s.Model.View.Tags.Find(name); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

func (r row) hasAny(tags []int32) bool {
	return slices.ContainsFunc(r.Tags.At(r.i), func(tag int32) bool { return slices.Contains(tags, tag) })
}
