package detect

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/parallel"
	"github.com/throng/throng/post"
)

// Crowds says where enough different people post for their hours to be shown.
type Crowds struct {
	authors map[counts.Square][]uint64 // of a sample of the posts, by the cells of every level
}

// Crowds samples the posts that the atlas still has.
func (a *Atlas) Crowds() *Crowds {
	const sampled = 200_000
	c := &Crowds{authors: map[counts.Square][]uint64{}}
	if len(a.eras) == 0 {
		return c
	}
	parts, total := a.posts(a.eras[0].span.Union(a.eras[len(a.eras)-1].span)), 0
	for _, posts := range parts {
		total += posts.Len()
	}
	limit := math.MaxUint64 / uint64(total/sampled+1)
	for _, posts := range parts {
		for i := range posts.Len() {
			if counts.LotOf(posts, i) > limit || posts.Is(i, post.Coarse) {
				continue
			}
			at := a.plane.Project(posts.Point(i))
			for level := range int32(counts.Levels) {
				cell := counts.CellAt(at, level)
				c.authors[cell] = append(c.authors[cell], slices.Repeat([]uint64{posts.AuthorOf(i)}, min(posts.WeightOf(i), judge.MinCrowd))...)
			}
		}
	}
	return c
}

// in reports whether some cells have a crowd, of which no one person is most.
func (c *Crowds) in(cells []counts.Square) bool {
	var authors []uint64
	for _, cell := range cells {
		authors = append(authors, c.authors[cell]...)
	}
	var people post.Quorum
	for _, author := range authors {
		people.AddAuthor(author, 1)
	}
	return people.IsCrowd() && !post.Dominated(authors)
}

// Tiles returns the profiles of up to so many squares that cover the crowds: small ones where most people are.
func (a *Atlas) Tiles(ctx context.Context, crowds *Crowds, most int) ([]event.Profile, error) {
	const finest = 1
	var cells []counts.Square
	for cell := range crowds.authors {
		if cell.Level >= finest && crowds.in([]counts.Square{cell}) {
			cells = append(cells, cell)
		}
	}
	slices.SortFunc(cells, func(x, y counts.Square) int {
		return cmp.Or(len(crowds.authors[y])-len(crowds.authors[x]), y.Compare(x))
	})
	// Half go to the widest squares, so that the outskirts have some.
	var tiles []counts.Square
	for _, cell := range cells {
		if cell.Level == counts.Levels-1 && len(tiles) < most/2 {
			tiles = append(tiles, cell)
		}
	}
	for _, cell := range cells {
		if cell.Level < counts.Levels-1 && len(tiles) < most {
			tiles = append(tiles, cell)
		}
	}
	profiles := make([]event.Profile, len(tiles))
	err := parallel.For(ctx, len(tiles), func(_, i int) error {
		square := geo.Place{Centre: a.plane.Unproject(tiles[i].Centre()), RadiusM: tiles[i].Metres() / 2}
		profiles[i] = a.profile(square, counts.Class(tiles[i].Level), tiles[i:i+1])
		return nil
	})
	return profiles, err
}
