package region

import (
	"math"
	"strings"
	"sync"
	"time"

	tzfrellite "github.com/ringsaturn/tzf-rel-lite"
	tzfpb "github.com/ringsaturn/tzf/gen/go/tzf/v1"
	"google.golang.org/protobuf/proto"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/read/advice"
)

// The zones' outlines come from tzf. Its own finder takes most of a second to index
// them for millions of look-ups; a region needs one, so they are searched as stored.

// outlinePrecision is how many steps of an encoded polyline make a degree.
const outlinePrecision = 1e5

type outline struct {
	zone     string
	polygon  *tzfpb.CompressedPolygon
	min, max vertex
}

type vertex struct{ lon, lat int }

var outlines = sync.OnceValues(func() ([]outline, error) {
	var zones tzfpb.CompressedTimezones
	if err := proto.Unmarshal(tzfrellite.LiteCompressData, &zones); err != nil {
		return nil, err
	}
	var all []outline
	for _, zone := range zones.GetTimezones() {
		for _, polygon := range zone.GetData() {
			o := outline{zone: zone.GetName(), polygon: polygon, min: vertex{math.MaxInt, math.MaxInt}, max: vertex{math.MinInt, math.MinInt}}
			for ring, at := polygon.GetPoints(), (vertex{}); len(ring) > 0; {
				at, ring = nextVertex(at, ring)
				o.min, o.max = vertex{min(o.min.lon, at.lon), min(o.min.lat, at.lat)}, vertex{max(o.max.lon, at.lon), max(o.max.lat, at.lat)}
			}
			all = append(all, o)
		}
	}
	return all, nil
})

// ZoneAt returns the time zone at a point. On the high seas it is one such as Etc/GMT+5.
func ZoneAt(point geo.Point) (*time.Location, error) {
	all, err := outlines()
	if err != nil {
		return nil, err
	}
	const nudge = 0.02 * outlinePrecision // the simplified outlines leave slivers between them
	for _, step := range [...]vertex{{0, 0}, {nudge, 0}, {-nudge, 0}, {0, nudge}, {0, -nudge}} {
		at := vertex{int(point.Lon*outlinePrecision) + step.lon, int(point.Lat*outlinePrecision) + step.lat}
		for _, o := range all {
			if o.contains(at) {
				return time.LoadLocation(o.zone)
			}
		}
	}
	return nil, advice.Questions{advice.Notef("no time zone is known at %.3f, %.3f", point.Lat, point.Lon).With("give", advice.Zone.Is(""))}
}

func atSea(zone *time.Location) bool { return strings.HasPrefix(zone.String(), "Etc/") }

func (o outline) contains(at vertex) bool {
	if at.lon < o.min.lon || at.lon > o.max.lon || at.lat < o.min.lat || at.lat > o.max.lat || !encloses(o.polygon.GetPoints(), at) {
		return false
	}
	for _, hole := range o.polygon.GetHoles() {
		if encloses(hole.GetPoints(), at) {
			return false
		}
	}
	return true
}

// encloses counts the edges of a ring that a line eastwards from the point crosses.
func encloses(ring []byte, at vertex) (inside bool) {
	crosses := func(a, b vertex) bool {
		return (a.lat > at.lat) != (b.lat > at.lat) && at.lon < a.lon+(b.lon-a.lon)*(at.lat-a.lat)/(b.lat-a.lat)
	}
	first, ring := nextVertex(vertex{}, ring)
	previous := first
	for len(ring) > 0 {
		var next vertex
		next, ring = nextVertex(previous, ring)
		inside, previous = inside != crosses(previous, next), next
	}
	return inside != crosses(previous, first)
}

// nextVertex takes one step along an encoded polyline.
func nextVertex(from vertex, ring []byte) (vertex, []byte) {
	east, ring := nextDelta(ring)
	north, ring := nextDelta(ring)
	return vertex{from.lon + east, from.lat + north}, ring
}

func nextDelta(ring []byte) (delta int, rest []byte) {
	for i, char := range ring {
		delta |= int((char-63)&31) << (5 * i & 63)
		if char < 63+32 {
			return delta>>1 ^ -(delta & 1), ring[i+1:]
		}
	}
	return 0, nil
}
