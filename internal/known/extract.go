package known

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/orb"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/pbf"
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

// placeName returns an element's name if crowds gather there, or else "".
func placeName(element *pbf.Element) string {
	for _, tag := range element.Tags {
		if values := gatheringPlaces[string(tag.Key)]; values != nil && slices.Contains(values, string(tag.Value)) {
			return element.Tag("name")
		}
	}
	return ""
}

// extract holds the wanted parts of an OpenStreetMap file. Relations refer to ways
// and ways to nodes, which come before them in the file, so it takes a pass for each.
type extract struct {
	relations []area
	named     []*way
	ways      map[int64]*way // those of the relations; nil if the file lacks one
	corners   map[int64]pbf.Location
	points    []geo.Place
}

// area is a named relation, with the ids of its ways.
type area struct {
	name         string
	outer, inner []int64
}

// way has either its nodes' ids or their locations, as the file does.
type way struct {
	id        int64
	name      string
	nodes     []int64
	locations []pbf.Location
}

var unknownLocation = pbf.Location{Lat: 999}

func readExtract(r io.ReadSeeker) ([]geo.Place, error) {
	x := &extract{ways: map[int64]*way{}, corners: map[int64]pbf.Location{}}
	err := x.read(r)
	if errors.Is(err, pbf.ErrTruncated) || errors.Is(err, pbf.ErrDamaged) || errors.Is(err, pbf.ErrUnsupported) {
		return nil, fmt.Errorf("the OpenStreetMap extract %w", err)
	} else if err != nil {
		return nil, err
	}
	outlined := x.outlined()
	switch {
	case len(x.named) > 0 && !slices.ContainsFunc(x.named, func(w *way) bool { return len(x.lineOf(w)) > 0 }):
		return nil, errors.New("the OpenStreetMap extract has the ways of places but none of their nodes, so it gives no outlines")
	case len(x.points)+len(outlined) == 0:
		return nil, errors.New("the OpenStreetMap extract has no named stadium, hall, park or station")
	}
	return append(x.points, outlined...), nil
}

func (x *extract) read(r io.ReadSeeker) error {
	file, err := pbf.Open(r)
	if err != nil {
		return err
	}
	for _, pass := range []func(*pbf.File) error{x.readRelations, x.readWays, x.readNodes} {
		if err := pass(file); err != nil {
			return err
		}
	}
	return nil
}

func (x *extract) readRelations(file *pbf.File) (err error) {
	x.relations, err = pbf.Gather(file, pbf.Relation, func(relation *pbf.Element) (area, bool) {
		found := area{name: placeName(relation)}
		if found.name == "" {
			return found, false
		}
		listed := map[int64]bool{}
		for _, member := range relation.Members {
			switch {
			case member.Kind != pbf.Way || listed[member.ID]:
				continue
			case string(member.Role) == "inner":
				found.inner = append(found.inner, member.ID)
			default:
				found.outer = append(found.outer, member.ID)
			}
			listed[member.ID] = true
		}
		return found, true
	})
	for _, relation := range x.relations {
		for _, id := range slices.Concat(relation.outer, relation.inner) {
			x.ways[id] = nil
		}
	}
	return err
}

func (x *extract) readWays(file *pbf.File) error {
	ways, err := pbf.Gather(file, pbf.Way, func(element *pbf.Element) (*way, bool) {
		name := placeName(element)
		if _, member := x.ways[element.ID]; !member && name == "" {
			return nil, false
		}
		if len(element.Locations) > 0 {
			return &way{id: element.ID, name: name, locations: slices.Clone(element.Locations)}, true
		}
		return &way{id: element.ID, name: name, nodes: slices.Clone(element.Nodes)}, true
	})
	for _, w := range ways {
		x.ways[w.id] = w
		if w.name != "" {
			x.named = append(x.named, w)
		}
		for _, node := range w.nodes {
			x.corners[node] = unknownLocation
		}
	}
	return err
}

func (x *extract) readNodes(file *pbf.File) error {
	type node struct {
		id   int64
		name string
		pbf.Location
	}
	nodes, err := pbf.Gather(file, pbf.Node, func(element *pbf.Element) (node, bool) {
		found := node{element.ID, placeName(element), element.Location}
		_, corner := x.corners[found.id]
		return found, (corner || found.name != "") && found.Known()
	})
	for _, n := range nodes {
		x.corners[n.id] = n.Location
		if n.name != "" {
			x.points = append(x.points, geo.Place{Name: n.name, Centre: geo.Point{Lat: n.Lat, Lon: n.Lon}, RadiusM: pointRadiusM})
		}
	}
	return err
}

// outlined returns the places that are ways or relations.
func (x *extract) outlined() (places []geo.Place) {
	add := func(name string, outline orb.MultiPolygon) {
		if len(outline) > 0 {
			places = append(places, geo.Outlined(name, outline))
		}
	}
	for _, w := range x.named {
		add(w.name, assemble([]orb.LineString{x.lineOf(w)}, nil))
	}
	for _, relation := range x.relations {
		add(relation.name, assemble(x.linesOf(relation.outer), x.linesOf(relation.inner)))
	}
	return places
}

func (x *extract) linesOf(ids []int64) (lines []orb.LineString) {
	for _, id := range ids {
		if w := x.ways[id]; w != nil {
			lines = append(lines, x.lineOf(w))
		}
	}
	return lines
}

// lineOf returns those of a way's corners that the file has.
func (x *extract) lineOf(w *way) (line orb.LineString) {
	add := func(corner pbf.Location) {
		if corner.Known() {
			line = append(line, orb.Point{corner.Lon, corner.Lat})
		}
	}
	for _, corner := range w.locations {
		add(corner)
	}
	for _, node := range w.nodes {
		add(x.corners[node])
	}
	return line
}
