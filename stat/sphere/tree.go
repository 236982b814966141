package sphere

import "math"

// Box is the smallest upright box around some points.
type Box struct{ Min, Max Vector }

// EmptyBox returns a box around no points.
func EmptyBox() Box {
	far := math.Inf(1)
	return Box{Vector{far, far, far}, Vector{-far, -far, -far}}
}

// Extend grows the box to hold v.
func (b *Box) Extend(v Vector) {
	widen(&b.Min.X, &b.Max.X, v.X)
	widen(&b.Min.Y, &b.Max.Y, v.Y)
	widen(&b.Min.Z, &b.Max.Z, v.Z)
}

// widen and beyond compare plainly, because min and max pay for handling NaN.
func widen(low, high *float64, at float64) {
	if at < *low {
		*low = at
	}
	if at > *high {
		*high = at
	}
}

func beyond(low, high, at float64) float64 {
	if at < low {
		return low - at
	}
	if at > high {
		return at - high
	}
	return 0
}

// SquaredChord returns the square of the distance from v to the box: 0 inside it.
func (b *Box) SquaredChord(v Vector) float64 {
	x, y, z := beyond(b.Min.X, b.Max.X, v.X), beyond(b.Min.Y, b.Max.Y, v.Y), beyond(b.Min.Z, b.Max.Z, v.Z)
	return x*x + y*y + z*z
}

// Tree finds the nearest of a set of points. It splits a part of itself only when
// a search first enters it, so a few searches cost little, and it is not safe
// for concurrent use.
type Tree struct {
	points []Vector
	box    Box
	halves *[2]Tree
}

const leafSize = 24

// NewTree returns a tree of the points, which it keeps and reorders.
func NewTree(points []Vector) Tree {
	box := EmptyBox()
	for _, p := range points {
		box.Extend(p)
	}
	return Tree{points: points, box: box}
}

// Nearest returns the distance from v to the nearest point, or +Inf if there is none.
func (t *Tree) Nearest(v Vector) float64 { return math.Sqrt(t.search(v, math.Inf(1))) }

func (t *Tree) search(v Vector, best float64) float64 {
	if t.halves == nil && (len(t.points) <= leafSize || !t.split()) {
		for _, p := range t.points {
			if d := SquaredChord(p, v); d < best {
				best = d
			}
		}
		return best
	}
	near, far := &t.halves[0], &t.halves[1]
	toNear, toFar := near.box.SquaredChord(v), far.box.SquaredChord(v)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < best {
		best = near.search(v, best)
	}
	if toFar < best {
		best = far.search(v, best)
	}
	return best
}

// split halves the box from west to east or from south to north, whichever is
// longer. It fails if that parts no points.
func (t *Tree) split() bool {
	low, high := t.box.Min, t.box.Max
	var axis Vector
	if high.X-low.X > high.Y-low.Y {
		axis.X = 1
	} else {
		axis.Y = 1
	}
	middle, below := (axis.X*(low.X+high.X)+axis.Y*(low.Y+high.Y))/2, 0
	for i, p := range t.points {
		if axis.X*p.X+axis.Y*p.Y < middle {
			t.points[i], t.points[below] = t.points[below], p
			below++
		}
	}
	if below == 0 || below == len(t.points) {
		return false
	}
	t.halves = &[2]Tree{NewTree(t.points[:below]), NewTree(t.points[below:])}
	return true
}
