package geo

import (
	"math"
	"sync"
)

const (
	// trimmed is the share of points that may be strays on each side of an extent.
	trimmed = 0.005
	// margin is how far an extent may reach past the untrimmed points, as a share of their span.
	margin = 0.25
	// minSideM gives grids something to span when all points coincide.
	minSideM = 200
)

// Median returns the point with the median latitude and the median longitude, or
// the zero Point if there are none. It works across the antimeridian, and does
// not depend on the order of the points.
func Median(lat, lon []E7) Point {
	if len(lat) == 0 {
		return Point{}
	}
	middle := len(lat) / 2
	eastwards, turned := anglesOf(lon).unwrapped()
	return Point{Lat: anglesOf(lat).atRanks(middle)[0].Degrees(), Lon: WrapLon(eastwards.atRanks(middle)[0].Degrees() + turned)}
}

// DefaultExtent returns an extent around the median of at least one point. It holds
// them all, except strays: those well beyond where all but one in 200 lie on that side.
func DefaultExtent(lat, lon []E7) Extent {
	var south, middleLat, north float64
	var group sync.WaitGroup
	group.Go(func() { south, middleLat, north = anglesOf(lat).spread() })
	eastwards, turned := anglesOf(lon).unwrapped()
	west, middleLon, east := eastwards.spread()
	group.Wait()
	box := Box{West: WrapLon(west + turned), South: south, East: -WrapLon(-east - turned), North: north}
	if west == east {
		box.East = box.West
	}
	return box.extentAround(Point{Lat: middleLat, Lon: WrapLon(middleLon + turned)})
}

// ExtentOf returns the extent that spans an area.
func ExtentOf(area Area) Extent {
	box := area.Bounds()
	return box.extentAround(box.Centre())
}

func (b Box) extentAround(origin Point) Extent {
	plane := NewPlane(origin)
	// A degree of longitude is longest on the parallel nearest the equator.
	scale := plane.eastScale(min(max(0, b.South), b.North) - origin.Lat)
	west := math.Mod(origin.Lon-b.West+360, 360)
	if west > b.width() { // rounding put the origin just west of the box
		west = 0
	}
	rect := Rect{
		Min: XY{X: -west * scale, Y: (b.South - origin.Lat) * MetresPerDegree},
		Max: XY{X: (b.width() - west) * scale, Y: (b.North - origin.Lat) * MetresPerDegree},
	}
	rect.Min.X, rect.Max.X = widened(rect.Min.X, rect.Max.X)
	rect.Min.Y, rect.Max.Y = widened(rect.Min.Y, rect.Max.Y)
	return Extent{Plane: plane, Rect: rect}
}

// widened rounds a span outwards to whole metres, with its ends strictly inside.
func widened(from, to float64) (float64, float64) {
	pad := max(0.5, (minSideM-(to-from))/2)
	return math.Floor(from - pad), math.Ceil(to + pad)
}
