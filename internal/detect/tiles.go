package detect

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/counts"
)

// Tiles returns the profiles of up to so many squares that cover the crowds: small ones where most people are.
func (f *Forecaster) Tiles(ctx context.Context, most int) ([]event.Profile, error) {
	const finest = 1
	if len(f.eras) == 0 {
		return nil, nil
	}
	sizes := f.census().Sizes()
	cells := slices.SortedFunc(maps.Keys(sizes), func(x, y counts.Square) int { return cmp.Or(sizes[y]-sizes[x], y.Compare(x)) })
	// Half go to the widest squares, so that the outskirts have some.
	var tiles []counts.Square
	for _, cell := range cells {
		if cell.Level == counts.Levels-1 && len(tiles) < most/2 {
			tiles = append(tiles, cell)
		}
	}
	for _, cell := range cells {
		if cell.Level >= finest && cell.Level < counts.Levels-1 && len(tiles) < most {
			tiles = append(tiles, cell)
		}
	}
	profiles := make([]event.Profile, len(tiles))
	err := parallel.For(ctx, len(tiles), func(_, i int) error {
		if series := f.census().InSquare(tiles[i]); series != nil {
			square := geo.Place{Centre: f.plane.Unproject(tiles[i].Centre()), RadiusM: tiles[i].Metres() / 2}
			selection := selectionOf(tiles[i], series)
			selection.Stations = f.roster().In(tiles[i])
			profiles[i] = f.profile(square, selection)
		}
		return nil
	})
	return slices.DeleteFunc(profiles, func(p event.Profile) bool { return p.Week == nil }), err
}
