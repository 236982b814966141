package census

import (
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/post"
)

// homeLevel is that of the cells in which a habit must be hidden, or else is a home: 200 m.
const homeLevel = 1

// Home is somewhere that a person posts again and again, with no crowd to hide it.
type Home struct {
	Author uint64
	X, Y   int32
}

func homeAt(author uint64, at geo.XY) Home {
	cell := counts.CellAt(at, homeLevel)
	return Home{author, cell.X, cell.Y}
}

// Private is what the other counts of a region must leave out, so that nothing shows beside those of the census.
type Private struct {
	// Exposed are the visits of those who would stand out in the whole region's count, less that of all its places.
	Exposed counts.Series
	// Homes says of each home whether it is among those.
	Homes map[Home]bool
}

// Protect finds only what is private among some visits, which is quicker than a census.
func Protect(v Visits) Private { return pool(&v, func([]visit, float64) {}) }

// AtHome reports whether a post is from its author's home, and whether that would stand out even in the whole region.
func (p *Private) AtHome(posts *post.Posts, i int, plane geo.Plane) (home, exposed bool) {
	if len(p.Homes) == 0 {
		return false, false
	}
	exposed, home = p.Homes[homeAt(posts.AuthorOf(i), plane.Project(posts.Point(i)))]
	return home, exposed
}
