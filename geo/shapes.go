package geo

import (
	"cmp"
	"math"
	"slices"
)

// To returns the metres from one place to another.
func (a XY) To(b XY) float64 { return math.Sqrt((a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y)) }

// Union returns the smallest rectangle that holds both.
func (r Rect) Union(s Rect) Rect {
	return Rect{
		Min: XY{min(r.Min.X, s.Min.X), min(r.Min.Y, s.Min.Y)},
		Max: XY{max(r.Max.X, s.Max.X), max(r.Max.Y, s.Max.Y)},
	}
}

// Outline returns the convex hull of one or more rectangles as a closed, anticlockwise ring.
func Outline(rects []Rect) []XY {
	var corners []XY
	for _, r := range rects {
		corners = append(corners, r.Min, XY{r.Max.X, r.Min.Y}, r.Max, XY{r.Min.X, r.Max.Y})
	}
	slices.SortFunc(corners, func(a, b XY) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	lower := leftTurns(corners)
	slices.Reverse(corners)
	return append(lower, leftTurns(corners)[1:]...)
}

// leftTurns returns the path from the first of the sorted points to the last that only turns left.
func leftTurns(points []XY) []XY {
	var path []XY
	for _, c := range points {
		for len(path) >= 2 {
			a, b := path[len(path)-2], path[len(path)-1]
			if (b.X-a.X)*(c.Y-a.Y) > (b.Y-a.Y)*(c.X-a.X) {
				break
			}
			path = path[:len(path)-1]
		}
		path = append(path, c)
	}
	return path
}
