package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/post"
)

const (
	// companyShare is the part of a burst's posts that another tag must be on to go with it.
	companyShare = 0.25
	// localShare is the part of a burst's people who must be in one square for it to be local.
	localShare = 0.5
	// widestLocalBurst is the level of the largest such square.
	widestLocalBurst = 2
	// minTwinMetres is the side of the smallest square that can hold two happenings.
	minTwinMetres = 1200
)

// crowd counts different people. A post with no author is a person of its own.
type crowd struct {
	authors map[uint64]struct{}
	size    int
}

func (c *crowd) add(posts *post.Posts, i int) {
	author := posts.AuthorOf(i)
	if author == 0 {
		c.size += posts.WeightOf(i)
	} else if _, seen := c.authors[author]; !seen {
		if c.authors == nil {
			c.authors = map[uint64]struct{}{}
		}
		c.authors[author], c.size = struct{}{}, c.size+1
	}
}

func (f *Finding) squares() []baseline.Square {
	if !f.local() {
		return nil
	}
	return []baseline.Square{f.Square}
}

// vet looks at the posts behind a finding that is about to become part of an
// event. It reports whether enough different people made them, since one person
// is counted again in another place or half a day later.
func (r *region) vet(f *Finding) bool {
	if f.tagged() {
		return r.vetBurst(f)
	}
	if f.Kind == event.Surge && f.Square.Metres() >= minTwinMetres && r.twoHumps(f) {
		return false
	}
	var people crowd
	r.each(f.Span, f.squares(), func(posts *post.Posts, i int) bool {
		people.add(posts, i)
		return f.Kind != event.Lull && people.size < MinCrowd
	})
	return f.Kind == event.Lull || people.size >= MinCrowd
}

// vetBurst also finds the tags that go with a burst, and its place if it has one.
func (r *region) vetBurst(f *Finding) bool {
	tag, _ := r.Tags.Find(f.Tags[0])
	var people crowd
	var places []geo.XY
	var weights []float64
	company, total := map[int32]float64{}, 0.0
	r.each(f.Span, nil, func(posts *post.Posts, i int) bool {
		if !slices.Contains(posts.Tags.At(i), tag) {
			return true
		}
		people.add(posts, i)
		weight := float64(posts.WeightOf(i))
		total += weight
		for _, other := range posts.Tags.At(i) {
			company[other] += weight
		}
		if at, placed := r.locate(posts, i); placed {
			places, weights = append(places, at), append(weights, weight)
		}
		return true
	})
	for other, uses := range company {
		if other != tag && uses >= companyShare*total {
			f.Company = append(f.Company, r.Tags.Names[other])
		}
	}
	slices.Sort(f.Company)
	f.Square = densest(places, weights, max(MinCrowd, localShare*total))
	return people.size >= MinCrowd
}

// densest returns the smallest square of 3 by 3 cells that holds so much weight, or none.
func densest(places []geo.XY, weights []float64, enough float64) baseline.Square {
	for level := range int32(widestLocalBurst + 1) {
		held := map[baseline.Square]float64{}
		for i, at := range places {
			cell := baseline.CellAt(at, level)
			for j := range int32(9) {
				square := baseline.Square{Level: level, X: cell.X - j%3, Y: cell.Y - j/3, Side: 3}
				held[square] += weights[i]
			}
		}
		if len(held) == 0 {
			break
		}
		best := slices.MaxFunc(slices.Collect(maps.Keys(held)), func(a, b baseline.Square) int {
			return cmp.Or(cmp.Compare(held[a], held[b]), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
		})
		if held[best] >= enough {
			return best
		}
	}
	return baseline.Square{}
}
