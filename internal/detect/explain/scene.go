// Package explain says what an event was about and where exactly, from the posts
// behind it, and how unusual each day was.
package explain

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/census"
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
	// Private is what curves leave out.
	Private *census.Private
	// Sources are the points whose bursts have been taken for one source.
	Sources map[uint64]bool

	buffer  []post.Word
	tallier counts.Tallier
	// sample is of the posts of the span sampled. The findings of one hour share it.
	sample  []row
	sampled clock.Span
}

// Rest frees what the scene has kept.
func (s *Scene) Rest() {
	s.Judge.Rest()
	s.sample, s.sampled = nil, clock.Span{}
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

// area is some squares or, with none, everywhere.
type area struct {
	squares      []counts.Square
	south, north geo.E7
}

func (s *Scene) areaOf(squares []counts.Square) area {
	if len(squares) == 0 {
		return area{south: math.MinInt32, north: math.MaxInt32}
	}
	var bounds geo.Rect
	for i, square := range squares {
		if i == 0 {
			bounds = square.Rect()
		}
		bounds = bounds.Union(square.Rect())
	}
	const slack = 10 // ten-millionths of a degree, for rounding
	return area{squares, geo.ToE7(s.Plane.Unproject(bounds.Min).Lat) - slack, geo.ToE7(s.Plane.Unproject(bounds.Max).Lat) + slack}
}

func (s *Scene) lies(r row, in *area) bool {
	if len(in.squares) == 0 {
		return true
	}
	at, placed := s.locate(r)
	cell := counts.CellAt(at, 0)
	return placed && slices.ContainsFunc(in.squares, func(square counts.Square) bool { return square.Holds(cell) })
}

// rows yields the posts in a span and in any of the squares or, with no squares, anywhere.
func (s *Scene) rows(span clock.Span, squares []counts.Square) iter.Seq[row] {
	in := s.areaOf(squares)
	return func(yield func(row) bool) {
		for _, posts := range s.Posts(span) {
			for i, lat := range posts.Lat {
				if lat >= in.south && lat <= in.north && s.lies(row{posts, i}, &in) && !yield(row{posts, i}) {
					return
				}
			}
		}
	}
}

// tagged yields the posts that have one tag. It searches all their tags as one list, which is several times quicker.
func (s *Scene) tagged(span clock.Span, squares []counts.Square, tag int32) iter.Seq[row] {
	in := s.areaOf(squares)
	return func(yield func(row) bool) {
		for _, posts := range s.Posts(span) {
			i := 0
			for at, use := range posts.Tags.All() {
				if use != tag {
					continue
				}
				later, _ := slices.BinarySearch(posts.Tags.Starts[i:], posts.Tags.Starts[0]+uint32(at)+1)
				i += later - 1
				if s.lies(row{posts, i}, &in) && !yield(row{posts, i}) {
					return
				}
			}
		}
	}
}

// tagIDs returns the numbers of those of the tags and buckets of words that the history knows.
func (s *Scene) tagIDs(names ...string) (ids []int32) {
	for _, name := range names {
		if id, ok := s.Model.View.Tags.Find(name); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// words returns a post's words. They are valid until the next call.
func (s *Scene) words(r row) []post.Word {
	s.buffer = post.AppendWords(s.buffer[:0], r.Text.At(r.i))
	return s.buffer
}

func (r row) spelling(word post.Word) string {
	return strings.ToLower(string(r.Text.At(r.i)[word.From:word.To]))
}

// using yields those of the posts in a span and some squares that have any of the tags or buckets of words.
func (s *Scene) using(span clock.Span, squares []counts.Square, names ...string) iter.Seq[row] {
	ids, tags, byWord := s.tagIDs(names...), &s.Model.View.Tags, slices.ContainsFunc(names, counts.IsWord)
	if len(ids) == 1 && !byWord {
		return s.tagged(span, squares, ids[0])
	}
	wanted := func(id int32) bool { return slices.Contains(ids, id) }
	return func(yield func(row) bool) {
		for r := range s.rows(span, squares) {
			has := slices.ContainsFunc(r.Tags.At(r.i), wanted) ||
				byWord && slices.ContainsFunc(s.words(r), func(word post.Word) bool { return wanted(tags.FindWord(word)) })
			if has && !yield(r) {
				return
			}
		}
	}
}

// Uses yields the uses, in one slot, of the tags that are wanted.
func (s *Scene) Uses(slot clock.Slot, wanted func(tag int32) bool) iter.Seq2[int32, counts.Use] {
	return func(yield func(int32, counts.Use) bool) {
		for r := range s.rows(slot.Span(), nil) {
			for _, tag := range r.Tags.At(r.i) {
				if !wanted(tag) {
					continue
				}
				if at, placed := s.locate(r); placed && !yield(tag, counts.NewUse(slot, counts.CellAt(at, 0))) {
					return
				}
			}
		}
	}
}
