package known

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// assemble joins lines, which it may change, into polygons. Each hole goes to the smallest outer ring around it.
func assemble(outer, inner []orb.LineString) (outline orb.MultiPolygon) {
	var areas []float64
	for _, ring := range joinRings(outer) {
		outline, areas = append(outline, orb.Polygon{ring}), append(areas, areaOf(ring))
	}
	for _, hole := range joinRings(inner) {
		// A corner would not do, since rings may touch there.
		onEdge := orb.Point{(hole[0][0] + hole[1][0]) / 2, (hole[0][1] + hole[1][1]) / 2}
		around, holeArea := -1, areaOf(hole)
		for i, part := range outline {
			fits := areas[i] > holeArea && (around < 0 || areas[i] < areas[around])
			if fits && planar.RingContains(part[0], onEdge) {
				around = i
			}
		}
		if around >= 0 {
			outline[around] = append(outline[around], hole)
		}
	}
	return outline
}

func areaOf(ring orb.Ring) float64 { return math.Abs(planar.Area(ring)) }

// joinRings joins lines end to end. An extract may cut a ring short, and it is then closed straight.
func joinRings(lines []orb.LineString) (rings []orb.Ring) {
	lines = slices.DeleteFunc(lines, func(line orb.LineString) bool { return len(line) == 0 })
	for len(lines) > 0 {
		var ring orb.Ring
		ring, lines = extend(orb.Ring(lines[0]), lines[1:])
		if !isClosed(ring) {
			ring.Reverse()
			ring, lines = extend(ring, lines)
		}
		if !isClosed(ring) {
			ring = append(ring, ring[0])
		}
		if len(ring) > 3 {
			rings = append(rings, ring)
		}
	}
	return rings
}

func isClosed(ring orb.Ring) bool { return ring[0] == ring[len(ring)-1] }

// extend adds to a ring's end the lines that meet it, and returns those that are left.
func extend(ring orb.Ring, lines []orb.LineString) (orb.Ring, []orb.LineString) {
	for !isClosed(ring) {
		end := ring[len(ring)-1]
		next := slices.IndexFunc(lines, func(line orb.LineString) bool { return line[0] == end || line[len(line)-1] == end })
		if next < 0 {
			break
		}
		if lines[next][0] != end {
			lines[next].Reverse()
		}
		ring = append(ring, lines[next][1:]...)
		lines = slices.Delete(lines, next, next+1)
	}
	return ring, lines
}
