package detect

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// A spread has at most maxSquares: the smallest of which so many hold the share spreadHolds of a count, with squareCount in each on average.
const maxSquares, spreadHolds, squareCount = 200, 0.85, 10

// Spreads returns, by their ids, where some citywide events among the region's posts were. All counts are a census's, so none tells of a home.
func (f *Forecaster) Spreads(ctx context.Context, events []event.Event, posts *post.Posts) (map[string]event.Spread, error) {
	if len(f.eras) == 0 || len(events) == 0 {
		return nil, nil
	}
	spreads, sizes, totals := make([]event.Spread, len(events)), f.census().Sizes(), totalsIn(f.census())
	wanted, pieces := map[counts.Square][]int{}, make([][]piece, len(events))
	for i, e := range events {
		pieces[i] = f.pieces(e.Start, e.End)
		if e.Term != "" {
			spreads[i] = f.talkSpread(e, posts, sizes)
			continue
		}
		for _, square := range squaresFor(sizes, max(float64(e.Observed), e.Expected), totals) {
			wanted[square], spreads[i].SideM = append(wanted[square], i), square.Metres()
		}
	}
	// Events share their squares, and a square's baseline takes far longer than reading it.
	squares := slices.SortedFunc(maps.Keys(wanted), counts.Square.Compare)
	measured := make([][]event.Square, len(squares))
	err := parallel.For(ctx, len(squares), func(_, s int) error {
		selection := selectionOf(squares[s], f.census().InSquare(squares[s]))
		selection.Stations = f.roster().In(squares[s])
		m := newMeasurer(selection)
		for _, i := range wanted[squares[s]] {
			observed, expected := m.over(pieces[i])
			measured[s] = append(measured[s], f.square(squares[s], observed, expected))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for s, square := range squares {
		for n, i := range wanted[square] {
			spreads[i].Squares = append(spreads[i].Squares, measured[s][n])
		}
	}
	byID := map[string]event.Spread{}
	for i, e := range events {
		spreads[i].Unit = cmp.Or(spreads[i].Unit, event.StepUnit(e.Unit, int(e.End.Sub(e.Start).Minutes()), false))
		spreads[i].Squares = shown(spreads[i].Squares)
		byID[e.ID] = spreads[i]
	}
	return byID, nil
}

func (f *Forecaster) square(at counts.Square, observed int, expected float64) event.Square {
	centre := round.Point(f.plane.Unproject(at.Centre()))
	return event.Square{Lat: centre.Lat, Lon: centre.Lon, Observed: observed, Expected: expected}
}

// shown returns the squares that enough people are behind, or usually are, the largest departure first.
func shown(squares []event.Square) []event.Square {
	departure := func(s event.Square) float64 { return math.Abs(float64(s.Observed) - s.Expected) }
	squares = slices.DeleteFunc(append([]event.Square{}, squares...), func(s event.Square) bool { return max(float64(s.Observed), s.Expected) < post.MinAuthors })
	slices.SortStableFunc(squares, func(a, b event.Square) int { return cmp.Compare(departure(b), departure(a)) })
	return squares
}

// squaresFor returns the busiest cells of the level that suits a count. Smaller ones would show only chance.
// A cell holds less than its size where people are pooled from further around.
func squaresFor(sizes map[counts.Square]int, count float64, holds func(counts.Square) int) (squares []counts.Square) {
	const finest = 2
	for level := int32(finest); level < counts.Levels; level++ {
		all := 0
		squares = nil
		for cell, size := range sizes {
			if cell.Level == level {
				squares, all = append(squares, cell), all+size
			}
		}
		slices.SortFunc(squares, func(a, b counts.Square) int { return cmp.Or(sizes[b]-sizes[a], a.Compare(b)) })
		squares = squares[:min(len(squares), maxSquares)]
		held := 0
		for _, square := range squares[:min(len(squares), int(count/squareCount))] {
			held += holds(square)
		}
		if float64(held) >= spreadHolds*float64(all) {
			break
		}
	}
	return squares
}

// totalsIn returns a function that gives a census's whole count in a square, and works each out once.
func totalsIn(c *census.Census) func(counts.Square) int {
	totals := map[counts.Square]int{}
	return func(square counts.Square) int {
		if _, known := totals[square]; !known {
			totals[square] = int(selectionOf(square, c.InSquare(square)).Sum(clock.Always))
		}
		return totals[square]
	}
}

// talkSpread takes a census of those who used a topic's term. What is usual in a square is its share, by all its visits, of the term's usual count.
func (f *Forecaster) talkSpread(e event.Event, posts *post.Posts, sizes map[counts.Square]int) event.Spread {
	talk := census.Take(f.visits(f.firstUses(e, posts), nil, nil))
	spread, everyone := event.Spread{Term: e.Term, Unit: e.Unit}, 0
	for cell, size := range sizes {
		if cell.Level == 0 {
			everyone += size
		}
	}
	uses := totalsIn(talk)
	for _, square := range squaresFor(talk.Sizes(), float64(e.Observed), uses) {
		if uses(square) > 0 {
			expected := round.To(e.Expected*float64(sizes[square])/float64(max(everyone, 1)), 1)
			spread.SideM, spread.Squares = square.Metres(), append(spread.Squares, f.square(square, uses(square), expected))
		}
	}
	return spread
}

// firstUses returns the first post of each person who used a topic's term during it, if that has a place.
func (f *Forecaster) firstUses(e event.Event, posts *post.Posts) *post.Posts {
	during := posts.Between(e.Start.Unix(), e.End.Unix())
	reader := witness.Posts{View: &f.latest().View, Plane: f.plane}
	name, isTag := strings.CutPrefix(e.Term, "#")
	tag := int32(slices.Index(during.TagNames, name))
	uses := func(r witness.Row) bool {
		if isTag {
			return slices.Contains(r.Tags.At(r.I), tag)
		}
		return slices.ContainsFunc(reader.Words(r), func(word post.Word) bool { return r.Spelling(word) == name })
	}
	using := witness.InOrder(func(yield func(witness.Row) bool) {
		for i := range during.Len() {
			if r := (witness.Row{Posts: during, I: i}); uses(r) && !yield(r) {
				return
			}
		}
	})
	var rows []int32
	people := reader.NewCrowd()
	for _, r := range using {
		if _, placed := reader.Locate(r); placed && people.Add(r) > 0 {
			rows = append(rows, int32(r.I))
		}
	}
	return during.Select(rows)
}
