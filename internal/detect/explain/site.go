package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/track"
)

const (
	// companyShare is the part of a burst's posts that another tag must be on to go with it.
	companyShare = 0.25
	// localShare is the part of a burst's people who must be in one square for it to be local.
	localShare = 0.5
	// widestLocalBurst is the level of the largest such square.
	widestLocalBurst = 2
)

// Site looks at the posts behind a finding. It reports false if too few different people
// made them, since one person is counted again in another place or half a day later.
func (s *Scene) Site(f *judge.Finding) (site track.Site, ok bool) {
	if f.Subject.Tag != "" {
		return s.burstSite(f)
	}
	var squares []counts.Square
	if f.Subject.Local() {
		site.Square, squares = f.Subject.Square, []counts.Square{f.Subject.Square}
		masses := s.excess(f.Kind, f.Span, cellsOf(squares, 2), f.Forecast.Mean())
		site.Centre, site.Radius = core(masses, site.Square)
	}
	if f.Kind == event.Lull {
		return site, true
	}
	var people crowd
	for r := range s.rows(f.Span, squares) {
		people.add(r.Posts, r.i)
		if people.size >= judge.MinCrowd {
			return site, true
		}
	}
	return site, false
}

// burstSite finds the tags that go with a burst, and its place if it has one.
func (s *Scene) burstSite(f *judge.Finding) (site track.Site, ok bool) {
	tag := s.tagIDs(f.Subject.Tag)
	var people crowd
	byCell := map[counts.Square]*crowd{}
	company, uses := map[int32]float64{}, 0.0
	for r := range s.rows(f.Span, nil) {
		if !r.hasAny(tag) {
			continue
		}
		people.add(r.Posts, r.i)
		uses += float64(r.WeightOf(r.i))
		for _, other := range r.Tags.At(r.i) {
			company[other] += float64(r.WeightOf(r.i))
		}
		if at, placed := s.locate(r); placed {
			cell := counts.CellAt(at, 0)
			byCell[cell] = cmp.Or(byCell[cell], new(crowd))
			byCell[cell].add(r.Posts, r.i)
		}
	}
	for other, together := range company {
		if other != tag[0] && together >= companyShare*uses {
			site.Company = append(site.Company, s.Model.View.Tags.Names[other])
		}
	}
	slices.Sort(site.Company)
	site.Square = densest(byCell, max(judge.MinCrowd, localShare*float64(people.size)))
	var masses []mass
	for _, cell := range slices.SortedFunc(maps.Keys(byCell), counts.Square.Compare) {
		if site.Square.Holds(cell) {
			masses = append(masses, mass{cell, cell.Centre(), float64(byCell[cell].size)})
		}
	}
	site.Centre, site.Radius = core(masses, site.Square)
	return site, people.size >= judge.MinCrowd
}

// densest returns the smallest square of 3 by 3 cells that holds so many different people, or none.
func densest(byCell map[counts.Square]*crowd, enough float64) counts.Square {
	for level := int32(0); level <= widestLocalBurst && len(byCell) > 0; level++ {
		held := map[counts.Square]*crowd{}
		for finest, people := range byCell {
			cell := counts.CellAt(finest.Centre(), level)
			for j := range int32(9) {
				square := counts.Square{Level: level, X: cell.X - j%3, Y: cell.Y - j/3, Side: 3}
				held[square] = cmp.Or(held[square], new(crowd))
				held[square].merge(people)
			}
		}
		best := slices.MaxFunc(slices.Collect(maps.Keys(held)), func(a, b counts.Square) int {
			return cmp.Or(cmp.Compare(held[a].size, held[b].size), a.Compare(b))
		})
		if float64(held[best].size) >= enough {
			return best
		}
	}
	return counts.Square{}
}
