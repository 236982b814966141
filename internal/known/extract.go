package known

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/osm"
	"github.com/paulmach/osm/osmpbf"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/parallel"
)

// gatheringPlaces are the tags of OpenStreetMap for places where crowds gather.
var gatheringPlaces = map[string][]string{
	"leisure":          {"stadium", "park", "sports_centre", "ice_rink"},
	"building":         {"stadium", "train_station", "cathedral"},
	"amenity":          {"theatre", "concert_hall", "events_venue", "conference_centre", "exhibition_centre", "arts_centre", "music_venue", "townhall", "bus_station", "ferry_terminal", "university"},
	"tourism":          {"museum", "zoo", "theme_park"},
	"railway":          {"station"},
	"public_transport": {"station"},
	"aeroway":          {"aerodrome", "terminal"},
	"place":            {"square"},
}

// pointRadiusM is the size of a place that is mapped as a point.
const pointRadiusM = 60

func gathers(tags osm.Tags) bool {
	return slices.ContainsFunc(tags, func(tag osm.Tag) bool { return slices.Contains(gatheringPlaces[tag.Key], tag.Value) }) && tags.Find("name") != ""
}

// extract holds the wanted parts of an OpenStreetMap file. Relations refer to ways and ways to
// nodes, which come before them in the file, so it takes a pass for each.
type extract struct {
	relations []*osm.Relation
	named     []*osm.Way
	ways      map[osm.WayID]*osm.Way
	corners   map[osm.NodeID]orb.Point
	places    []geo.Place
}

func readExtract(r io.ReadSeeker) ([]geo.Place, error) {
	x := &extract{ways: map[osm.WayID]*osm.Way{}, corners: map[osm.NodeID]orb.Point{}}
	for _, kind := range []osm.Type{osm.TypeRelation, osm.TypeWay, osm.TypeNode} {
		if err := x.scan(r, kind); err != nil {
			return nil, fmt.Errorf("the OpenStreetMap extract is truncated or damaged (%w)", err)
		}
	}
	for _, way := range x.named {
		x.add(way.Tags, way)
	}
	for _, relation := range x.relations {
		var outer []*osm.Way
		for _, member := range relation.Members {
			if way := x.ways[osm.WayID(member.Ref)]; member.Type == osm.TypeWay && member.Role != "inner" && way != nil {
				outer = append(outer, way)
			}
		}
		x.add(relation.Tags, outer...)
	}
	if len(x.places) == 0 {
		return nil, errors.New("the OpenStreetMap extract has no named stadium, hall, park or station")
	}
	return x.places, nil
}

func (x *extract) scan(r io.ReadSeeker, kind osm.Type) error {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return err
	}
	scanner := osmpbf.New(context.Background(), r, parallel.Workers())
	defer scanner.Close()
	scanner.SkipNodes, scanner.SkipWays, scanner.SkipRelations = kind != osm.TypeNode, kind != osm.TypeWay, kind != osm.TypeRelation
	// The filters run on other goroutines, so they read copies.
	members, corners := maps.Clone(x.ways), maps.Clone(x.corners)
	scanner.FilterRelation = func(relation *osm.Relation) bool { return gathers(relation.Tags) }
	scanner.FilterWay = func(way *osm.Way) bool { _, wanted := members[way.ID]; return wanted || gathers(way.Tags) }
	scanner.FilterNode = func(node *osm.Node) bool { _, wanted := corners[node.ID]; return wanted || gathers(node.Tags) }
	for scanner.Scan() {
		x.take(scanner.Object())
	}
	return scanner.Err()
}

func (x *extract) take(object osm.Object) {
	switch o := object.(type) {
	case *osm.Relation:
		x.relations = append(x.relations, o)
		for _, member := range o.Members {
			if member.Type == osm.TypeWay {
				x.ways[osm.WayID(member.Ref)] = nil
			}
		}
	case *osm.Way:
		x.ways[o.ID] = o
		if gathers(o.Tags) {
			x.named = append(x.named, o)
		}
		for _, node := range o.Nodes {
			x.corners[node.ID] = orb.Point{}
		}
	case *osm.Node:
		x.corners[o.ID] = o.Point()
		if gathers(o.Tags) {
			x.places = append(x.places, geo.Place{Name: o.Tags.Find("name"), Centre: geo.Point{Lat: o.Lat, Lon: o.Lon}, RadiusM: pointRadiusM})
		}
	}
}

// add joins ways end to end into rings. An extract may cut them short, and they are then closed straight.
func (x *extract) add(tags osm.Tags, ways ...*osm.Way) {
	var lines []orb.LineString
	for _, way := range ways {
		var line orb.LineString
		for _, node := range way.Nodes {
			if corner := x.corners[node.ID]; corner != (orb.Point{}) {
				line = append(line, corner)
			}
		}
		if len(line) > 0 {
			lines = append(lines, line)
		}
	}
	var outline orb.MultiPolygon
	for len(lines) > 0 {
		var ring orb.Ring
		ring, lines = joinRing(lines)
		if len(ring) > 3 {
			outline = append(outline, orb.Polygon{ring})
		}
	}
	if len(outline) > 0 {
		x.places = append(x.places, geo.Outlined(tags.Find("name"), outline))
	}
}

// joinRing extends the first line with those that meet it, and returns the lines that are left.
func joinRing(lines []orb.LineString) (orb.Ring, []orb.LineString) {
	ring, left := orb.Ring(lines[0]), lines[1:]
	for end := ring[len(ring)-1]; end != ring[0]; end = ring[len(ring)-1] {
		next := slices.IndexFunc(left, func(line orb.LineString) bool { return line[0] == end || line[len(line)-1] == end })
		if next < 0 {
			return append(ring, ring[0]), left
		}
		if left[next][0] != end {
			left[next].Reverse()
		}
		ring, left = append(ring, left[next][1:]...), slices.Delete(left, next, next+1)
	}
	return ring, left
}
