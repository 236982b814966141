package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/post"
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
	byCell := map[baseline.Square]*crowd{}
	company, total := map[int32]float64{}, 0.0
	r.each(f.Span, nil, func(posts *post.Posts, i int) bool {
		if !slices.Contains(posts.Tags.At(i), tag) {
			return true
		}
		people.add(posts, i)
		total += float64(posts.WeightOf(i))
		for _, other := range posts.Tags.At(i) {
			company[other] += float64(posts.WeightOf(i))
		}
		if at, placed := r.locate(posts, i); placed {
			cell := baseline.CellAt(at, 0)
			byCell[cell] = cmp.Or(byCell[cell], new(crowd))
			byCell[cell].add(posts, i)
		}
		return true
	})
	for other, uses := range company {
		if other != tag && uses >= companyShare*total {
			f.Company = append(f.Company, r.Tags.Names[other])
		}
	}
	slices.Sort(f.Company)
	f.Square = densest(byCell, max(MinCrowd, localShare*float64(people.size)))
	return people.size >= MinCrowd
}

// densest returns the smallest square of 3 by 3 cells that holds so many different people, or none.
func densest(byCell map[baseline.Square]*crowd, enough float64) baseline.Square {
	for level := int32(0); level <= widestLocalBurst && len(byCell) > 0; level++ {
		held := map[baseline.Square]*crowd{}
		for finest, people := range byCell {
			cell := baseline.CellAt(finest.Centre(), level)
			for j := range int32(9) {
				square := baseline.Square{Level: level, X: cell.X - j%3, Y: cell.Y - j/3, Side: 3}
				held[square] = cmp.Or(held[square], new(crowd))
				held[square].merge(people)
			}
		}
		best := slices.MaxFunc(slices.Collect(maps.Keys(held)), func(a, b baseline.Square) int {
			return cmp.Or(cmp.Compare(held[a].size, held[b].size), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
		})
		if float64(held[best].size) >= enough {
			return best
		}
	}
	return baseline.Square{}
}
