package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
)

// feature is a GeoJSON feature. Keep its properties flat (numbers, strings and
// times), since map programs show little else.
type feature struct {
	Geometry   geometry
	Properties map[string]any
	// Circle stands for the feature where another kind of geometry is wanted.
	Circle geo.Circle
	// Outline, if it has one, does so where a polygon is wanted.
	Outline orb.MultiPolygon
}

// Geometries lists the kinds of geometry that all the features of a file can be given.
func Geometries() []string { return []string{"points", "polygons"} }

// as returns the feature's geometry as one of the Geometries.
func (f feature) as(kind string) geometry {
	const corners, leastRadiusM = 36, 50
	circle := f.Circle
	if at, isPoint := f.Geometry.Coordinates.(orb.Point); isPoint {
		circle.Centre = geo.Point{Lat: at.Lat(), Lon: at.Lon()}
	} else if circle.RadiusM == 0 {
		middle := f.Geometry.Coordinates.(orb.Geometry).Bound().Center()
		circle.Centre = geo.Point{Lat: middle.Lat(), Lon: middle.Lon()}
	}
	shape := f.Geometry
	switch {
	case kind == "points":
		return pointAt(circle.Centre)
	case kind == "":
		return shape
	case f.Outline != nil:
		return geometry{"MultiPolygon", f.Outline}
	case !strings.HasSuffix(shape.Type, "Polygon"):
		var ring []geo.Point
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
			radius := max(circle.RadiusM, leastRadiusM)
			ring = append(ring, geo.NewPlane(circle.Centre).Unproject(geo.XY{X: radius * cos, Y: radius * sin}))
		}
		shape = polygonOf(ring)
	}
	if polygon, single := shape.Coordinates.(orb.Polygon); single {
		return geometry{"MultiPolygon", orb.MultiPolygon{polygon}}
	}
	return shape
}

// geometry is a GeoJSON geometry.
type geometry struct {
	Type        string `json:"type"`
	Coordinates any    `json:"coordinates"`
}

// pointAt returns a point.
func pointAt(p geo.Point) geometry { return geometry{"Point", position(p)} }

// polygonOf returns the polygon with the given corners, which go anticlockwise,
// cut where it crosses the antimeridian.
func polygonOf(corners []geo.Point) geometry {
	ring := orb.Ring(positions(corners))
	if ring[0] != ring[len(ring)-1] {
		ring = append(ring, ring[0])
	}
	var parts orb.MultiPolygon
	for _, side := range sides(orb.LineString(ring)) {
		if part := clip.Ring(world(), orb.Ring(side)); part.Closed() {
			parts = append(parts, orb.Polygon{part})
		}
	}
	if len(parts) > 1 {
		return geometry{"MultiPolygon", parts}
	}
	return geometry{"Polygon", orb.Polygon{ring}}
}

func footprintOf(footprint *event.Polygon) geometry {
	var corners []geo.Point
	for _, corner := range footprint.Coordinates[0] {
		corners = append(corners, geo.Point{Lon: corner[0], Lat: corner[1]})
	}
	return polygonOf(corners)
}

func world() orb.Bound { return orb.Bound{Min: orb.Point{-180, -90}, Max: orb.Point{180, 90}} }

// sides returns two unbroken copies of a line that crosses the antimeridian, one
// running past 180° and one past -180°. For any other line it returns nothing.
func sides(line orb.LineString) []orb.LineString {
	if bound := line.Bound(); bound.Right()-bound.Left() <= 180 {
		return nil
	}
	east, west := line.Clone(), line.Clone()
	for i, p := range line {
		if p.Lon() < 0 {
			east[i][0] += 360
		} else {
			west[i][0] -= 360
		}
	}
	return []orb.LineString{east, west}
}

func positions(points []geo.Point) orb.LineString {
	all := make(orb.LineString, len(points))
	for i, p := range points {
		all[i] = position(p)
	}
	return all
}

// position keeps six decimals, about 10 cm.
func position(p geo.Point) orb.Point {
	return orb.Point{round.To(geo.WrapLon(p.Lon), 6), round.To(p.Lat, 6)}
}

// writeGeoJSON writes a feature collection with one feature on each line.
func writeGeoJSON(w *bufio.Writer, features []feature, options Options) error {
	_, _ = w.WriteString(`{"type":"FeatureCollection",`)
	if options.Title != "" {
		name, _ := json.Marshal(options.Title) // no string fails
		_, _ = fmt.Fprintf(w, `"name":%s,`, name)
	}
	_, _ = w.WriteString(`"features":[`)
	for i, feature := range features {
		var shape *geometry
		if feature.Geometry.Type != "" {
			shape = new(feature.as(options.Geometry))
		}
		line, err := json.Marshal(struct {
			Type       string         `json:"type"`
			Geometry   *geometry      `json:"geometry"`
			Properties map[string]any `json:"properties"`
		}{"Feature", shape, feature.Properties})
		if err != nil {
			return err
		}
		if i > 0 {
			_ = w.WriteByte(',')
		}
		_ = w.WriteByte('\n')
		_, _ = w.Write(line)
	}
	_, err := w.WriteString("\n]}\n")
	return err
}
