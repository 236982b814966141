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
	b.Min.X, b.Min.Y, b.Min.Z = min(b.Min.X, v.X), min(b.Min.Y, v.Y), min(b.Min.Z, v.Z)
	b.Max.X, b.Max.Y, b.Max.Z = max(b.Max.X, v.X), max(b.Max.Y, v.Y), max(b.Max.Z, v.Z)
}

// SquaredChord returns the square of the distance from v to the box: 0 inside it.
func (b *Box) SquaredChord(v Vector) float64 {
	x, y, z := max(b.Min.X-v.X, v.X-b.Max.X, 0), max(b.Min.Y-v.Y, v.Y-b.Max.Y, 0), max(b.Min.Z-v.Z, v.Z-b.Max.Z, 0)
	return x*x + y*y + z*z
}

// Halves returns a test that cuts the box in two, from west to east or from south to north, across its longer side.
func (b *Box) Halves() (inFirst func(Vector) bool) {
	x, y := (b.Min.X+b.Max.X)/2, (b.Min.Y+b.Max.Y)/2
	if b.Max.X-b.Min.X > b.Max.Y-b.Min.Y {
		y = math.Inf(1)
	} else {
		x = math.Inf(1)
	}
	return func(v Vector) bool { return max(v.X-x, v.Y-y) < 0 }
}

// Tree finds the nearest of a set of points. It splits a part of itself only when
// a search first enters it, so a few searches cost little, and it is not safe
// for concurrent use.
type Tree struct {
	points []Vector
	box    Box
	halves *[2]Tree
}

const leafSize = 64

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

// split halves the tree, unless that parts no points.
func (t *Tree) split() bool {
	inFirst, first := t.box.Halves(), 0
	for i, p := range t.points {
		if inFirst(p) {
			t.points[i], t.points[first] = t.points[first], p
			first++
		}
	}
	if first == 0 || first == len(t.points) {
		return false
	}
	t.halves = &[2]Tree{NewTree(t.points[:first]), NewTree(t.points[first:])}
	return true
}
