package coords

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/ewkb"
	"github.com/paulmach/orb/planar"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// ParseZone is [ParsePoint] for a cell that may also hold polygons, as WKT, WKB or nested lists.
// They stand at the centroid of the largest or, if that is outside it, in its widest part at that latitude.
func ParseZone(cell []byte, order Order) (geo.Point, post.Reason) {
	point, fault := ParsePoint(cell, order)
	if fault != post.BadPlace {
		return point, fault
	}
	rings, largest := slices.Concat(polygons(cell)...), 0.0
	var centre orb.Point
	for _, ring := range rings {
		if centroid, area := planar.CentroidArea(ring); math.Abs(area) > largest {
			centre, largest = centroid, math.Abs(area)
		}
	}
	if largest == 0 {
		return point, fault
	}
	return geo.Point{Lat: centre.Y(), Lon: insideAt(centre, rings)}, 0
}

func polygons(cell []byte) orb.MultiPolygon {
	if data, err := hex.AppendDecode(nil, cell); err == nil {
		cell = data
	}
	var shape orb.Geometry // stays nil if the cell cannot be read
	var one orb.Polygon
	var many orb.MultiPolygon
	switch {
	case len(cell) > 0 && cell[0] <= 1:
		shape, _, _ = ewkb.Unmarshal(cell)
	case json.Unmarshal(cell, &one) == nil:
		shape = one
	case json.Unmarshal(cell, &many) == nil:
		shape = many
	default:
		shape = wktRings(cell)
	}
	if polygon, ok := shape.(orb.Polygon); ok {
		return orb.MultiPolygon{polygon}
	}
	many, _ = shape.(orb.MultiPolygon)
	return many
}

// wktRings returns all the rings of a POLYGON or a MULTIPOLYGON. Unlike orb's parser, it takes heights, and never panics.
func wktRings(cell []byte) (rings orb.Polygon) {
	kind, _, _ := bytes.Cut(cell, []byte("("))
	if !bytes.Contains(bytes.ToUpper(kind), []byte("POLYGON")) || !bytes.HasSuffix(bytes.TrimSpace(cell), []byte(")")) {
		return nil
	}
	for part := range bytes.SplitSeq(cell, []byte(")")) {
		open := bytes.LastIndexByte(part, '(')
		if open < 0 {
			continue
		}
		var ring orb.Ring
		for corner := range bytes.SplitSeq(part[open+1:], []byte(",")) {
			numbers, _ := appendNumbers(nil, corner)
			if len(numbers) < 2 {
				return nil
			}
			ring = append(ring, orb.Point(numbers))
		}
		rings = append(rings, ring)
	}
	return rings
}

// insideAt returns the point's own x if it is inside the rings, or else the middle of the widest stretch at its y that is.
func insideAt(p orb.Point, rings []orb.Ring) float64 {
	var crossings []float64
	for _, ring := range rings {
		for i, a := range ring {
			if b := ring[(i+1)%len(ring)]; (a.Y() > p.Y()) != (b.Y() > p.Y()) {
				crossings = append(crossings, a.X()+(b.X()-a.X())*(p.Y()-a.Y())/(b.Y()-a.Y()))
			}
		}
	}
	slices.Sort(crossings)
	x, widest := p.X(), 0.0
	for i := 1; i < len(crossings); i += 2 {
		from, to := crossings[i-1], crossings[i]
		if from <= p.X() && p.X() <= to {
			return p.X()
		}
		if to-from > widest {
			x, widest = (from+to)/2, to-from
		}
	}
	return x
}
