package dbscan

import (
	"math"
	"slices"

	"github.com/throng/throng/stat/sphere"
)

// fewPoints is the largest group of points that is quicker to decide one by one.
const fewPoints = 6

// findHubs finds the core points, and moves them to the front of their cells.
func (c *Clusterer) findHubs() {
	c.hubs, c.hubOf = c.hubs[:0], resize(c.hubOf, c.cellCount())
	var around block
	for i := range c.hubOf {
		c.hubOf[i] = -1
		weight := c.advance(&around, i)
		if weight < c.minPoints {
			continue
		}
		from, to := c.starts[i], c.starts[i+1]
		h := hub{from: from, coreEnd: from, parent: int32(len(c.hubs)), box: sphere.EmptyBox(), around: around}
		switch {
		case c.before[i+1]-c.before[i] >= c.minPoints:
			c.promote(&h, from, to)
		case to-from <= fewPoints:
			for p := from; p < to; p++ {
				if c.isCore(c.points[p].Vector, &around, weight) {
					c.promote(&h, p, p+1)
				}
			}
		default:
			c.doubtful = c.doubtful[:0]
			for _, row := range around {
				c.doubtful = append(c.doubtful, c.pointsIn(row)...)
			}
			c.decide(&h, from, to, c.doubtful, c.minPoints)
		}
		if h.coreEnd > from {
			c.hubOf[i] = h.parent
			c.hubs = append(c.hubs, h)
		}
	}
}

// promote makes core points of a run of a hub's points. No point before them is still to be decided.
func (c *Clusterer) promote(h *hub, from, to int32) {
	for p := from; p < to; p++ {
		h.box.Extend(c.points[p].Vector)
		c.swap(p, h.coreEnd)
		h.coreEnd++
	}
}

// isCore counts the neighbours in a block of the given weight, until the answer is sure.
func (c *Clusterer) isCore(at sphere.Vector, around *block, unseen int) bool {
	missing := c.minPoints
	for _, i := range nearestRowsFirst {
		row := around[i]
		missing -= c.weightNear(at, c.pointsIn(row))
		unseen -= c.before[row.to] - c.before[row.from]
		if missing <= 0 || missing > unseen {
			break
		}
	}
	return missing <= 0
}

func (c *Clusterer) weightNear(at sphere.Vector, points []Point) (weight int) {
	squaredEps := c.squaredEps
	for i := range points {
		weight += points[i].Weight * oneIf(sphere.SquaredChord(at, points[i].Vector) <= squaredEps)
	}
	return weight
}

// decide promotes those of a run of points that have the missing weight of neighbours
// among the candidates. It settles for the whole run each candidate that it can,
// then halves the run, so that a large MinPoints does not cost a look at every pair.
func (c *Clusterer) decide(h *hub, from, to int32, candidates []Point, missing int) {
	box, mark := sphere.EmptyBox(), len(c.doubtful)
	for _, p := range c.points[from:to] {
		box.Extend(p.Vector)
	}
	doubtful, sure, possible := c.sift(candidates, box)
	missing -= sure
	if missing <= 0 {
		c.promote(h, from, to)
	} else if missing <= possible {
		c.decideHalves(h, from, to, box, doubtful, missing)
	}
	c.doubtful = c.doubtful[:mark]
}

func (c *Clusterer) decideHalves(h *hub, from, to int32, box sphere.Box, candidates []Point, missing int) {
	inFirst, middle := box.Halves(), from
	for p := from; p < to && to-from > 2*fewPoints; p++ {
		if inFirst(c.points[p].Vector) {
			c.swap(p, middle)
			middle++
		}
	}
	if middle > from && middle < to {
		c.decide(h, from, middle, candidates, missing)
		c.decide(h, middle, to, candidates, missing)
		return
	}
	for p := from; p < to; p++ {
		if c.weightNear(c.points[p].Vector, candidates) >= missing {
			c.promote(h, p, p+1)
		}
	}
}

// sift returns the weight of the candidates that are neighbours of every point in
// a box, and pushes those that may be neighbours of some, returning their weight too.
func (c *Clusterer) sift(candidates []Point, box sphere.Box) (doubtful []Point, sure, possible int) {
	const rounding = 1e-6 // what is this close to the limit stays in doubt
	centre := sphere.Vector{X: (box.Min.X + box.Max.X) / 2, Y: (box.Min.Y + box.Max.Y) / 2, Z: (box.Min.Z + box.Max.Z) / 2}
	eps := math.Sqrt(c.squaredEps)
	radius := math.Sqrt(max(sphere.SquaredChord(centre, box.Min), sphere.SquaredChord(centre, box.Max))) + rounding*eps
	inner, outer := (eps-radius)*(eps-radius), (eps+radius)*(eps+radius)

	mark, kept := len(c.doubtful), 0
	c.doubtful = slices.Grow(c.doubtful, len(candidates))
	doubtful = c.doubtful[mark : mark+len(candidates)]
	for i := range candidates {
		p := &candidates[i]
		d := sphere.SquaredChord(centre, p.Vector)
		near, inReach := oneIf(d <= inner), oneIf(d <= outer)
		doubtful[kept] = *p
		kept, sure, possible = kept+inReach-near, sure+near*p.Weight, possible+inReach*p.Weight
	}
	c.doubtful = c.doubtful[:mark+kept]
	return doubtful[:kept], sure, possible - sure
}
