package read

import (
	"cmp"
	"maps"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// markCorners marks as coarse the posts that snscrape put on the south-west corner of a place's box
// because they had no point. That corner is the place's commonest point, and has next to none of the
// others beyond it. It returns how many there are.
func markCorners(p *post.Posts, enclosures []uint64) (marked int) {
	const beyondOneIn = 20
	type point struct{ lat, lon geo.E7 }
	uses := map[uint64]map[point]int{}
	for i, place := range enclosures {
		if place == 0 {
			continue
		}
		if uses[place] == nil {
			uses[place] = map[point]int{}
		}
		uses[place][point{p.Lat[i], p.Lon[i]}]++
	}
	corners := map[uint64]point{}
	for place, points := range uses {
		corner := slices.MinFunc(slices.Collect(maps.Keys(points)), func(a, b point) int {
			return cmp.Or(points[b]-points[a], cmp.Compare(a.lat, b.lat), cmp.Compare(a.lon, b.lon))
		})
		beyond := 0
		for other := range points {
			if other.lat < corner.lat || other.lon < corner.lon {
				beyond++
			}
		}
		if beyond*beyondOneIn < len(points) {
			corners[place] = corner
		}
	}
	for i, place := range enclosures {
		if corner, found := corners[place]; found && corner == (point{p.Lat[i], p.Lon[i]}) {
			if marked == 0 {
				p.Mark(0)
			}
			p.Flags[i] |= post.Coarse
			marked++
		}
	}
	return marked
}
