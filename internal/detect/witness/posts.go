// Package witness reads the raw posts behind a count, and says how many independent people or sources they have.
package witness

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Posts is a region's raw posts. It belongs to one goroutine.
type Posts struct {
	View   *counts.View
	Plane  geo.Plane
	Params *Params
	// During returns the posts of a span, as far as they are still held, in time order and with tags numbered as in the history.
	During func(clock.Span) []*post.Posts
	// Sources, if not nil, gathers the points whose bursts have been taken for one source.
	Sources map[uint64]bool

	words []post.Word
}

// Row is one post.
type Row struct {
	*post.Posts
	I int
}

// Slot returns when the post was made.
func (r Row) Slot() clock.Slot { return clock.SlotOf(r.Time[r.I]) }

// Spelling returns a word of the post's text, in lower case.
func (r Row) Spelling(word post.Word) string {
	return strings.ToLower(string(r.Text.At(r.I)[word.From:word.To]))
}

// compare orders posts, whatever the order of the input.
func (r Row) compare(other Row) int {
	return cmp.Or(cmp.Compare(r.Time[r.I], other.Time[other.I]), cmp.Compare(counts.PointOf(r.Posts, r.I), counts.PointOf(other.Posts, other.I)),
		slices.Compare(r.Text.At(r.I), other.Text.At(other.I)))
}

// InOrder breaks ties of time, so that a person's first post does not depend on the order of the input.
func InOrder(rows iter.Seq[Row]) []Row { return slices.SortedFunc(rows, Row.compare) }

// Locate returns where a post is, and false if it counts only citywide.
func (p *Posts) Locate(r Row) (geo.XY, bool) {
	at := p.Plane.Project(r.Point(r.I))
	return at, !r.Is(r.I, post.Coarse) && p.View.Placed(at)
}

// Words returns a post's words. They are valid until the next call.
func (p *Posts) Words(r Row) []post.Word {
	p.words = post.AppendWords(p.words[:0], r.Text.At(r.I))
	return p.words
}

// area is some squares or, with none, everywhere.
type area struct {
	squares      []counts.Square
	south, north geo.E7
}

func (p *Posts) areaOf(squares []counts.Square) area {
	if len(squares) == 0 {
		return area{south: math.MinInt32, north: math.MaxInt32}
	}
	bounds := squares[0].Rect()
	for _, square := range squares {
		bounds = bounds.Union(square.Rect())
	}
	const rounding = 10 // ten-millionths of a degree
	return area{squares, geo.ToE7(p.Plane.Unproject(bounds.Min).Lat) - rounding, geo.ToE7(p.Plane.Unproject(bounds.Max).Lat) + rounding}
}

func (p *Posts) lies(r Row, in *area) bool {
	if len(in.squares) == 0 {
		return true
	}
	at, placed := p.Locate(r)
	cell := counts.CellAt(at, 0)
	return placed && slices.ContainsFunc(in.squares, func(square counts.Square) bool { return square.Holds(cell) })
}

// In yields the posts in a span and in any of the squares or, with no squares, anywhere.
func (p *Posts) In(span clock.Span, squares ...counts.Square) iter.Seq[Row] {
	in := p.areaOf(squares)
	return func(yield func(Row) bool) {
		for _, posts := range p.During(span) {
			for i, lat := range posts.Lat {
				if lat >= in.south && lat <= in.north && p.lies(Row{posts, i}, &in) && !yield(Row{posts, i}) {
					return
				}
			}
		}
	}
}

// Using yields those of the posts in a span and some squares that have any of the tags or buckets of words.
func (p *Posts) Using(span clock.Span, squares []counts.Square, names ...string) iter.Seq[Row] {
	var ids []int32
	for _, name := range names {
		if id, ok := p.View.Tags.Find(name); ok {
			ids = append(ids, id)
		}
	}
	byWord := slices.ContainsFunc(names, counts.IsWord)
	if len(ids) == 1 && !byWord {
		return p.tagged(span, squares, ids[0])
	}
	wanted := func(id int32) bool { return slices.Contains(ids, id) }
	return func(yield func(Row) bool) {
		for r := range p.In(span, squares...) {
			has := slices.ContainsFunc(r.Tags.At(r.I), wanted) ||
				byWord && slices.ContainsFunc(p.Words(r), func(word post.Word) bool { return wanted(p.View.Tags.FindWord(word)) })
			if has && !yield(r) {
				return
			}
		}
	}
}

// tagged yields the posts that have one tag. It searches all their tags as one list, which is several times quicker.
func (p *Posts) tagged(span clock.Span, squares []counts.Square, tag int32) iter.Seq[Row] {
	in := p.areaOf(squares)
	return func(yield func(Row) bool) {
		for _, posts := range p.During(span) {
			i := 0
			for at, use := range posts.Tags.All() {
				if use != tag {
					continue
				}
				later, _ := slices.BinarySearch(posts.Tags.Starts[i:], posts.Tags.Starts[0]+uint32(at)+1)
				i += later - 1
				if p.lies(Row{posts, i}, &in) && !yield(Row{posts, i}) {
					return
				}
			}
		}
	}
}

// Sample returns about so many of a span's posts, chosen by lot.
func (p *Posts) Sample(span clock.Span, size int) (sample []Row) {
	stride := uint64(p.View.All.Sum(span))/uint64(size) + 1
	for r := range p.In(span) {
		if counts.LotOf(r.Posts, r.I)>>32%stride == 0 {
			sample = append(sample, r)
		}
	}
	return sample
}

// HaveTerms reports whether the posts of a span have tags or texts.
func (p *Posts) HaveTerms(span clock.Span) bool {
	return slices.ContainsFunc(p.During(span), func(posts *post.Posts) bool { return len(posts.Tags.Starts)+len(posts.Text.Starts) > 0 })
}
