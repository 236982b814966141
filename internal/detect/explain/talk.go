package explain

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/stat/negbin"
)

const (
	// Talk is local if localShare of its people are in one part of the region, which has at most a localOdds-th
	// of those odds among all posts, and the log likelihood ratio of that is localHeight.
	localShare, localOdds, localHeight = 0.5, 6, 6
	// The parts that are tried have radii from narrowestTalk to widestTalk metres.
	narrowestTalk, widestTalk = 150, 80_000
)

// peopleByCell returns a mass for each of the finest cells. Each person is in the cell of their first post.
func (s *Scene) peopleByCell(rows iter.Seq[row]) (masses []mass) {
	people, byCell := s.newCrowd(), map[counts.Square]float64{}
	for r := range inOrder(rows) {
		if at, placed := s.locate(r); placed {
			byCell[counts.CellAt(at, 0)] += float64(people.add(r))
		}
	}
	for _, cell := range slices.SortedFunc(maps.Keys(byCell), counts.Square.Compare) {
		if byCell[cell] > 0 {
			masses = append(masses, mass{cell, cell.Centre(), byCell[cell]})
		}
	}
	return masses
}

// inOrder breaks ties of time by place, so that a person's first post does not depend on the order of the input.
func inOrder(rows iter.Seq[row]) iter.Seq[row] {
	return slices.Values(slices.SortedFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.Time[a.i], b.Time[b.i]), cmp.Compare(counts.PointOf(a.Posts, a.i), counts.PointOf(b.Posts, b.i)))
	}))
}

func within(masses []mass, square counts.Square) []mass {
	return slices.DeleteFunc(slices.Clone(masses), func(m mass) bool { return !square.Holds(m.cell) })
}

// locateTalk returns the part of the region in which a burst's people are, against where people post at all, or none.
func (s *Scene) locateTalk(masses []mass, people float64, span clock.Span) (best counts.Square) {
	const tries = 8
	var everyone []mass
	for _, r := range s.sampleAround(span) {
		if at, placed := s.locate(r); placed {
			everyone = append(everyone, mass{at: at, amount: 1})
		}
	}
	placed, highest := total(masses), float64(localHeight)
	for i := range min(tries, len(masses)) {
		centre := masses[i*len(masses)/min(tries, len(masses))].at
		for radius := float64(narrowestTalk); radius <= widestTalk; radius *= math.Sqrt2 {
			centre = gather(masses, centre, radius).at
			inside := gather(masses, centre, radius).amount
			if inside < max(judge.MinCrowd, localShare*placed, localShare*localShare*people) {
				continue
			}
			usual := (gather(everyone, centre, radius).amount + 1) / float64(len(everyone)+2)
			height := negbin.PoissonDeviance(inside, usual*placed) - negbin.PoissonDeviance(placed-inside, (1-usual)*placed)
			if height > highest && inside*(1-usual) >= localOdds*usual*(placed-inside) && usual < localShare {
				best, highest = covering(centre, radius), height
			}
		}
	}
	return best
}

// covering returns a square that holds a disc.
func covering(centre geo.XY, radius float64) counts.Square {
	const mostCells = 6
	level := int32(0)
	for level < counts.Levels-1 && float64(int32(mostCells*counts.CellMetres)<<level) < 2*radius {
		level++
	}
	square := counts.CellAt(geo.XY{X: centre.X - radius, Y: centre.Y - radius}, level)
	far := counts.CellAt(geo.XY{X: centre.X + radius, Y: centre.Y + radius}, level)
	square.Side = max(far.X-square.X, far.Y-square.Y) + 1
	return square
}
