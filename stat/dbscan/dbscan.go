// Package dbscan finds clusters of dense points (Ester, Kriegel, Sander and Xu, 1996).
//
// It is exact. Points are put in cells so small that any two in a cell are
// neighbours (Gunawan, 2013), so a crowded cell needs no distances at all, and
// memory follows the points, not the pairs. It is quickest for points that lie
// near a plane of constant Z, as a city does in a [sphere.Frame].
package dbscan

import (
	"errors"
	"math"
	"slices"

	"github.com/throng/throng/stat/sphere"
)

// Point stands for Weight points at one place.
type Point struct {
	sphere.Vector
	Weight int
}

// Options says what is dense: a point is a core point if at least MinPoints
// points, itself included, lie at a straight distance of at most Eps.
type Options struct {
	Eps       float64
	MinPoints int
}

// Noise is the label of a point that is in no cluster.
const Noise = -1

// Result says of each point where it belongs. A border point joins the cluster
// of its nearest core point. Neither that nor the numbering of the clusters
// depends on the order of the points.
type Result struct {
	Clusters int
	Labels   []int32 // a number below Clusters, or Noise
	Core     []bool
}

// Cluster runs DBSCAN. It fails if a coordinate is not finite, or if Eps is not
// above a billionth of the points' span.
func Cluster(points []Point, options Options) (Result, error) {
	return new(Clusterer).Cluster(points, options)
}

// Clusterer runs DBSCAN many times in the same memory. The zero value is ready to use.
type Clusterer struct {
	grid
	squaredEps float64
	minPoints  int
	hubs       []hub
	hubOf      []int32 // for each cell, its hub or -1
	doubtful   []Point // a stack of the possible neighbours of ever smaller groups of points
	result     Result
}

// hub is a cell that has core points. They come first among its points.
type hub struct {
	from, coreEnd int32
	parent        int32 // an earlier hub of the same cluster, or itself
	label         int32
	box           sphere.Box // around the core points
	around        block
}

// Cluster is like the function Cluster, but its result lasts only until the next call.
func (c *Clusterer) Cluster(points []Point, options Options) (Result, error) {
	if !(options.Eps > 0) || options.MinPoints < 1 {
		return Result{}, errors.New("dbscan: Eps and MinPoints must be above zero")
	}
	if err := c.fill(points, options.Eps); err != nil {
		return Result{}, err
	}
	c.squaredEps, c.minPoints = options.Eps*options.Eps, options.MinPoints
	c.findHubs()
	c.linkHubs()
	c.label()
	return c.result, nil
}

// linkHubs joins the hubs whose core points are neighbours.
func (c *Clusterer) linkHubs() {
	for i := range c.hubs {
		for _, row := range c.hubs[i].around[:reach+1] {
			for _, j := range c.hubOf[row.from:row.to] {
				if j < 0 || int(j) >= i {
					continue
				}
				if a, b := c.root(int32(i)), c.root(j); a != b && c.touch(&c.hubs[i], &c.hubs[j]) {
					c.hubs[max(a, b)].parent = min(a, b)
				}
			}
		}
	}
}

func (c *Clusterer) root(i int32) int32 {
	for c.hubs[i].parent != i {
		c.hubs[i].parent = c.hubs[c.hubs[i].parent].parent
		i = c.hubs[i].parent
	}
	return i
}

func (c *Clusterer) touch(a, b *hub) bool {
	for _, p := range c.points[a.from:a.coreEnd] {
		if c.reaches(b, p.Vector) {
			return true
		}
	}
	return false
}

// reaches reports whether one of a hub's core points is within Eps of a place.
func (c *Clusterer) reaches(h *hub, at sphere.Vector) bool {
	if h.box.SquaredChord(at) > c.squaredEps {
		return false
	}
	for _, core := range c.points[h.from:h.coreEnd] {
		if sphere.SquaredChord(at, core.Vector) <= c.squaredEps {
			return true
		}
	}
	return false
}

func (c *Clusterer) label() {
	c.result = Result{Labels: resize(c.result.Labels, len(c.points)), Core: resize(c.result.Core, len(c.points))}
	clear(c.result.Core)
	for i := range c.result.Labels {
		c.result.Labels[i] = Noise
	}
	for i := range c.hubs {
		h := &c.hubs[i]
		h.label = c.hubs[h.parent].label
		if int(h.parent) == i {
			h.label = int32(c.result.Clusters)
			c.result.Clusters++
		}
		for _, p := range c.order[h.from:h.coreEnd] {
			c.result.Labels[p], c.result.Core[p] = h.label, true
		}
	}
	for i := range c.hubs {
		for _, row := range c.hubs[i].around {
			for cell := row.from; cell < row.to; cell++ {
				c.claimBorders(&c.hubs[i], cell)
			}
		}
	}
}

// claimBorders labels those of a cell's other points that a hub reaches.
func (c *Clusterer) claimBorders(h *hub, cell int32) {
	from := c.starts[cell]
	if own := c.hubOf[cell]; own >= 0 {
		from = c.hubs[own].coreEnd
	}
	for p := from; p < c.starts[cell+1]; p++ {
		switch label, at := &c.result.Labels[c.order[p]], c.points[p].Vector; {
		case *label == h.label || !c.reaches(h, at):
		case *label == Noise:
			*label = h.label
		default:
			*label = c.nearestLabel(cell, at)
		}
	}
}

// nearestLabel returns the cluster of the core point nearest to a place in a cell.
func (c *Clusterer) nearestLabel(cell int32, at sphere.Vector) (label int32) {
	least := math.Inf(1)
	for _, row := range c.blockAround(cell) {
		for _, i := range c.hubOf[row.from:row.to] {
			if i < 0 || c.hubs[i].box.SquaredChord(at) >= least {
				continue
			}
			for _, core := range c.points[c.hubs[i].from:c.hubs[i].coreEnd] {
				if d := sphere.SquaredChord(at, core.Vector); d < least {
					least, label = d, c.hubs[i].label
				}
			}
		}
	}
	return label
}

// KDistance returns the least Eps at which a point at the given place would be a
// core point with MinPoints k, or +Inf if the points weigh less than k in all.
// It looks at every point, so ask it of a sample.
func KDistance(points []Point, at sphere.Vector, k int) float64 {
	type neighbour struct {
		squared float64
		weight  int
	}
	nearest, weight, bound := make([]neighbour, 0, 16), 0, math.Inf(1)
	for _, p := range points {
		squared := sphere.SquaredChord(at, p.Vector)
		if squared >= bound {
			continue
		}
		i := len(nearest)
		for i > 0 && nearest[i-1].squared > squared {
			i--
		}
		nearest, weight = slices.Insert(nearest, i, neighbour{squared, p.Weight}), weight+p.Weight
		for last := len(nearest) - 1; last > 0 && weight-nearest[last].weight >= k; last-- {
			nearest, weight = nearest[:last], weight-nearest[last].weight
		}
		if weight >= k {
			bound = nearest[len(nearest)-1].squared
		}
	}
	return math.Sqrt(bound)
}
