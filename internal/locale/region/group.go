package region

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/geo"
)

// Posts are grouped by the cells of a world grid, as hills are by the valleys between
// them. Every rule looks only at the neighbourhood, so a far city changes nothing.
const (
	cellE7  = 2_500_000 // a quarter of a degree
	cellM   = geo.MetresPerDegree * cellE7 / 1e7
	rows    = 180e7 / cellE7
	columns = 360e7 / cellE7

	// Cells this near each other are neighbours.
	linkM = 85_000
	// Two touching hills are one group if their tops are this near, or if the pass
	// between them has this share of the posts of the lower top.
	sameGroupM = 200_000
	highPass   = 0.05
	// Tops this far apart are never one group, or a region could span a continent.
	apartM = 800_000
	// A group with fewer posts is too small to judge, unless the whole input is small.
	minPosts = 500
	// A group too small to judge joins a region that is this near, and is otherwise skipped.
	strayM = 250_000

	noGroup = -1
)

type cell struct {
	index, posts int32
	parent       *cell // towards the top of its hill
	group        int32
}

func cellOf(lat, lon geo.E7) int32 {
	return int32(min(uint32(lat+90e7)/cellE7, rows-1)*columns + min((uint32(lon)+180e7)/cellE7, columns-1))
}

func (c *cell) centre() geo.Point {
	return geo.Point{Lat: (float64(c.index/columns)+0.5)*180/rows - 90, Lon: (float64(c.index%columns)+0.5)*360/columns - 180}
}

func (c *cell) top() *cell {
	for c.parent != c {
		c.parent = c.parent.parent
		c = c.parent
	}
	return c
}

func fuller(a, b *cell) int {
	return cmp.Or(cmp.Compare(b.posts, a.posts), cmp.Compare(a.index, b.index))
}

// world is the cells that hold posts.
type world struct {
	cells  []*cell // fullest first
	number []int32 // of each cell of the grid in cells, from 1
	groups int
	strays bool // some cell is in no group
}

// areNeighbours reports whether the cells of some points are all neighbours, and so one group. That spares a city the count of its cells.
func areNeighbours(lat, lon []geo.E7) bool {
	const reach = (linkM/cellM - 1) * cellE7
	south, north, west, east := lat[0], lat[0], lon[0], lon[0]
	for i, value := range lon[:len(lat)] {
		south, north, west, east = min(south, lat[i]), max(north, lat[i]), min(west, value), max(east, value)
	}
	return max(float64(north)-float64(south), float64(east)-float64(west)) <= reach
}

// groupPoints divides the cells of the points into groups. With weights, a point counts that many times.
func groupPoints(lat, lon []geo.E7, weights []uint32) *world {
	w := &world{number: make([]int32, rows*columns)}
	for i := range lat { // number holds the counts for now
		index, weight := cellOf(lat[i], lon[i]), int64(1)
		if len(weights) > 0 {
			weight = int64(weights[i])
		}
		count := &w.number[index]
		if *count == 0 {
			w.cells, *count = append(w.cells, &cell{index: index}), 1
		}
		*count = int32(min(int64(*count)+weight, math.MaxInt32))
	}
	for _, c := range w.cells {
		c.posts = w.number[c.index] - 1
	}
	slices.SortFunc(w.cells, fuller)
	for i, c := range w.cells {
		w.number[c.index] = int32(i + 1)
	}
	w.climb()
	w.numberGroups()
	w.adoptStrays()
	return w
}

// groupOf returns the group of one of the points, or noGroup.
func (w *world) groupOf(lat, lon geo.E7) int32 { return w.cells[w.number[cellOf(lat, lon)]-1].group }

// around returns the cells within about a distance of c, north and south or east and west.
func (w *world) around(c *cell, distanceM float64, found []*cell) []*cell {
	north := int32(distanceM / cellM)
	east := int32(min(distanceM/(cellM*math.Cos(c.centre().Lat*math.Pi/180)), columns/2))
	for row := max(c.index/columns-north, 0); row <= min(c.index/columns+north, rows-1); row++ {
		for column := c.index%columns - east; column <= c.index%columns+east; column++ {
			if number := w.number[row*columns+(column+columns)%columns]; number != 0 {
				found = append(found, w.cells[number-1])
			}
		}
	}
	return found
}

// climb adds the cells from the fullest down. Each joins the hill of its fullest
// neighbour, and is a pass between that hill and the others that it touches.
func (w *world) climb() {
	var near []*cell
	for _, c := range w.cells {
		near = slices.DeleteFunc(w.around(c, linkM, near[:0]), func(other *cell) bool { return other.parent == nil })
		c.parent = c
		if len(near) > 0 {
			c.parent = slices.MinFunc(near, fuller)
		}
		for _, other := range near {
			higher, lower := c.top(), other.top()
			if higher == lower {
				continue
			}
			if fuller(higher, lower) > 0 {
				higher, lower = lower, higher
			}
			distance := geo.Distance(higher.centre(), lower.centre())
			if distance <= sameGroupM || distance < apartM && float64(c.posts) >= highPass*float64(lower.posts) {
				lower.parent = higher
			}
		}
	}
}

// numberGroups numbers the hills that are large enough to judge. The largest always is.
func (w *world) numberGroups() {
	const fewest, smallShare = 10, 4
	sizes, largest := map[*cell]int{}, w.cells[0].top()
	for _, c := range w.cells {
		sizes[c.top()] += int(c.posts)
	}
	for _, c := range w.cells {
		if sizes[c] > sizes[largest] {
			largest = c
		}
	}
	enough := min(minPosts, max(fewest, sizes[largest]/smallShare))
	for _, c := range w.cells { // a top comes before the rest of its hill
		switch top := c.top(); {
		case c != top:
			c.group = top.group
		case c == largest || sizes[c] >= enough:
			c.group = int32(w.groups)
			w.groups++
		default:
			c.group = noGroup
		}
	}
}

// adoptStrays gives each cell that is in no group to the nearest group, if one is near.
func (w *world) adoptStrays() {
	adopted := map[*cell]int32{}
	var near []*cell
	for _, c := range w.cells {
		if c.group != noGroup {
			continue
		}
		nearest := float64(strayM)
		near = w.around(c, strayM, near[:0])
		for _, other := range near {
			if other.group != noGroup {
				if distance := geo.Distance(c.centre(), other.centre()); distance < nearest {
					adopted[c], nearest = other.group, distance
				}
			}
		}
		w.strays = w.strays || nearest == strayM
	}
	for c, group := range adopted {
		c.group = group
	}
}
