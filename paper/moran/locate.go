package moran

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// Spot is where a topic's posts gathered: adjoining high-high cells.
type Spot struct {
	Centre  geo.Point
	RadiusM float64
	Outline []geo.Point
	Posts   int
	Tags    []string // those of the topic that were most used there
}

// proposal claims a surge at the spot, between two Unix times.
func (s *Spot) proposal(gei, usual float64, from, to int64) paper.Proposal {
	subject := "posts"
	if len(s.Tags) > 0 {
		subject = "posts on the topic of #" + s.Tags[0]
	}
	return paper.Proposal{
		Evidence: event.Evidence{Method: "moran", Detail: fmt.Sprintf("%s clustered unusually: GEI %.1f, usually %.1f", subject, gei, usual)},
		Kind:     event.Surge, Start: from, End: to, Centre: s.Centre, RadiusM: s.RadiusM, Tags: s.Tags,
	}
}

// spot grows a place from the high-high cell with the largest local I. It
// returns nil if there is no such cell, or no crowd at it.
func (f *field) spot(share float64) *Spot {
	if f.pattern == nil {
		return nil
	}
	top, peak := -1, 0.0
	for cell := range f.cells {
		if local := f.pattern.Local(cell); local.HighHigh() && local.I > peak {
			top, peak = cell, local.I
		}
	}
	if top < 0 {
		return nil
	}
	cells := f.adjoining(top, share*peak)
	var rows []int
	for _, cell := range cells {
		for _, p := range f.postsIn(cell) {
			rows = append(rows, f.net.rowOf(p))
		}
	}
	if !paper.IsCrowd(f.posts, slices.Values(rows)) {
		return nil
	}
	spot := &Spot{Tags: f.leadingTags(f.series, rows)}
	f.outline(spot, cells)
	return spot
}

// adjoining returns the high-high cells that can be reached from one without local I falling below least.
func (f *field) adjoining(first int, least float64) []int {
	cells, seen := []int{first}, map[int]bool{first: true}
	for i := 0; i < len(cells); i++ {
		for row, col := range f.net.lattice.Neighbours(f.cells[cells[i]].Row, f.cells[cells[i]].Col) {
			next, occupied := f.pattern.Find(row, col)
			if !occupied || seen[next] {
				continue
			}
			if local := f.pattern.Local(next); local.HighHigh() && local.I >= least {
				cells, seen[next] = append(cells, next), true
			}
		}
	}
	return cells
}

// outline centres the spot on the posts of its cells, and makes it cover them.
func (f *field) outline(spot *Spot, cells []int) {
	var row, col, total, reach float64
	low, high := f.cells[cells[0]], f.cells[cells[0]]
	for _, i := range cells {
		c := f.cells[i]
		row, col, total = row+c.Value*float64(c.Row), col+c.Value*float64(c.Col), total+c.Value
		low.Row, low.Col = min(low.Row, c.Row), min(low.Col, c.Col)
		high.Row, high.Col = max(high.Row, c.Row), max(high.Col, c.Col)
	}
	row, col = row/total, col/total
	for _, i := range cells {
		reach = max(reach, math.Hypot(math.Abs(float64(f.cells[i].Row)-row)+0.5, math.Abs(float64(f.cells[i].Col)-col)+0.5))
	}
	spot.Centre, spot.RadiusM = f.net.at(row+0.5, col+0.5), math.Ceil(reach*f.net.CellM)
	spot.Posts = int(total)
	spot.Outline = f.net.Outline(int(low.Row), int(low.Col), int(high.Row), int(high.Col))
}

// leadingTags returns the tags of a topic that the rows use most, of those that enough people are behind.
func (s *sheet) leadingTags(series int, rows []int) []string {
	const most = 5
	type count struct {
		name   string
		uses   int
		people post.Quorum
	}
	names := []string{}
	if series == 0 {
		return names
	}
	var counts []count
	position := map[int32]int{}
	for _, row := range rows {
		for _, tag := range s.posts.Tags.At(row) {
			if int(s.subjects.ofTag[tag]) != series {
				continue
			}
			at, met := position[tag]
			if !met {
				at, position[tag] = len(counts), len(counts)
				counts = append(counts, count{name: s.posts.TagNames[tag]})
			}
			counts[at].uses += s.posts.WeightOf(row)
			counts[at].people.Add(s.posts, row)
		}
	}
	counts = slices.DeleteFunc(counts, func(c count) bool { return !c.people.Met() })
	slices.SortFunc(counts, func(a, b count) int { return cmp.Or(cmp.Compare(b.uses, a.uses), cmp.Compare(a.name, b.name)) })
	for _, c := range counts[:min(most, len(counts))] {
		names = append(names, c.name)
	}
	return names
}
