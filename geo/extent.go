package geo

import (
	"math"
	"slices"
	"sync"
)

const (
	// trimmed is the share of points that may be strays on each side of an extent.
	trimmed = 0.005
	// margin is how far an extent may reach past the untrimmed points, as a share of their span.
	margin = 0.25
	// minSideM gives grids something to span when all points coincide.
	minSideM = 200

	halfTurn = 1_800_000_000 // in E7
)

// Median returns the point with the median latitude and the median longitude, or
// the zero Point if there are none. It works across the antimeridian, and does
// not depend on the order of the points.
func Median(lat, lon []E7) Point {
	if len(lat) == 0 {
		return Point{}
	}
	middle := len(lat) / 2
	lon, turned := unwrapped(lon)
	return Point{Lat: atRanks(lat, middle)[0].Degrees(), Lon: WrapLon(atRanks(lon, middle)[0].Degrees() + turned)}
}

// DefaultExtent returns an extent around the median of at least one point. It holds
// them all, except strays: those well beyond where all but one in 200 lie on that side.
func DefaultExtent(lat, lon []E7) Extent {
	var south, middleLat, north float64
	var group sync.WaitGroup
	group.Go(func() { south, middleLat, north = spread(lat) })
	lon, turned := unwrapped(lon)
	west, middleLon, east := spread(lon)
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

// spread returns, in degrees, the median and the outermost values that are not strays.
func spread(values []E7) (low, middle, high float64) {
	cut := int(trimmed * float64(len(values)))
	at := atRanks(values, cut, len(values)/2, len(values)-1-cut)
	reach := int64(margin * (float64(at[2]) - float64(at[0])))
	floor, ceiling := int64(at[0])-reach, int64(at[2])+reach
	least, most := at[0], at[2]
	for _, value := range values {
		if value < least && int64(value) >= floor {
			least = value
		}
		if value > most && int64(value) <= ceiling {
			most = value
		}
	}
	return least.Degrees(), at[1].Degrees(), most.Degrees()
}

// unwrapped returns longitudes that are in order from west to east, and the
// degrees to add to them. Points around the antimeridian are given half a turn.
func unwrapped(lon []E7) ([]E7, float64) {
	farWest, farEast := 0, 0
	for _, value := range lon {
		if value < -halfTurn/2 {
			farWest++
		} else if value > halfTurn/2 {
			farEast++
		}
	}
	if farWest == 0 || farEast == 0 || 2*(farWest+farEast) <= len(lon) {
		return lon, 0
	}
	turned := make([]E7, len(lon))
	for i, value := range lon {
		turned[i] = value - halfTurn
		if value < 0 {
			turned[i] = value + halfTurn
		}
	}
	return turned, 180
}

// atRanks returns the values that sorting would put at the given ranks. It
// counts the high bits, then the low bits where the ranks fall.
func atRanks(values []E7, ranks ...int) []E7 {
	const bits, size = 16, 1 << 16
	found := make([]E7, len(ranks))
	if len(values) < size/8 {
		sorted := slices.Sorted(slices.Values(values))
		for i, rank := range ranks {
			found[i] = sorted[rank]
		}
		return found
	}
	high := new([size]int32)
	for _, value := range values {
		high[uint16(value>>bits+size/2)]++
	}
	// Each bucket that holds a rank gets counters of its own.
	var counters [size]uint8
	buckets, within := make([]int, len(ranks)), make([]int, len(ranks))
	for i, rank := range ranks {
		buckets[i], within[i] = locate(high[:], rank)
		counters[buckets[i]] = uint8(i + 1)
	}
	low := make([][size]int32, len(ranks))
	for _, value := range values {
		if own := counters[uint16(value>>bits+size/2)]; own > 0 {
			low[own-1][uint16(value)]++
		}
	}
	for i, bucket := range buckets {
		lowBits, _ := locate(low[counters[bucket]-1][:], within[i])
		found[i] = E7((bucket-size/2)<<bits | lowBits)
	}
	return found
}

// locate returns the bucket that holds a rank, and the rank within that bucket.
func locate(counts []int32, rank int) (bucket, within int) {
	for rank >= int(counts[bucket]) {
		rank -= int(counts[bucket])
		bucket++
	}
	return bucket, rank
}
