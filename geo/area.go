package geo

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"
)

// Area is a part of the Earth: a Circle, a Box or a Polygon.
type Area interface {
	// Contains reports whether the point is inside the area or on its edge.
	Contains(p Point) bool
	// Bounds returns a box that holds the whole area.
	Bounds() Box
}

// Circle is everything within a great-circle distance of a centre.
type Circle struct {
	Centre  Point
	RadiusM float64
}

// Contains implements Area.
func (c Circle) Contains(p Point) bool { return Distance(c.Centre, p) <= c.RadiusM }

// Bounds implements Area.
func (c Circle) Bounds() Box {
	north := c.RadiusM / MetresPerDegree
	box := Box{West: -180, South: max(c.Centre.Lat-north, -90), East: 180, North: min(c.Centre.Lat+north, 90)}
	if box.South > -90 && box.North < 90 {
		east := math.Asin(math.Sin(north*radiansPerDegree)/math.Cos(c.Centre.Lat*radiansPerDegree)) / radiansPerDegree
		box.West, box.East = WrapLon(c.Centre.Lon-east), WrapLon(c.Centre.Lon+east)
	}
	return box
}

// Box lies between two meridians and two parallels. It crosses the antimeridian
// when West is greater than East.
type Box struct{ West, South, East, North float64 }

// Contains implements Area.
func (b Box) Contains(p Point) bool {
	if p.Lat < b.South || p.Lat > b.North {
		return false
	}
	if b.West > b.East {
		return p.Lon >= b.West || p.Lon <= b.East
	}
	return p.Lon >= b.West && p.Lon <= b.East
}

// Bounds implements Area.
func (b Box) Bounds() Box { return b }

// Centre returns the point halfway between the box's sides.
func (b Box) Centre() Point {
	return Point{Lat: (b.South + b.North) / 2, Lon: WrapLon(b.West + b.width()/2)}
}

func (b Box) width() float64 {
	if b.West > b.East {
		return b.East - b.West + 360
	}
	return b.East - b.West
}

// Polygon is the union of the polygons of a GeoJSON document, less their holes.
type Polygon struct {
	parts  orb.MultiPolygon
	bounds []orb.Bound
}

// ParsePolygon reads a GeoJSON geometry, feature or feature collection.
func ParsePolygon(document []byte) (*Polygon, error) {
	polygon := new(Polygon)
	if features, err := geojson.UnmarshalFeatureCollection(document); err == nil {
		for _, feature := range features.Features {
			if feature != nil {
				polygon.add(feature.Geometry)
			}
		}
	} else if feature, err := geojson.UnmarshalFeature(document); err == nil {
		polygon.add(feature.Geometry)
	} else if geometry, err := geojson.UnmarshalGeometry(document); err == nil {
		polygon.add(geometry.Geometry())
	} else {
		return nil, fmt.Errorf("not GeoJSON: %w", err)
	}
	if len(polygon.parts) == 0 {
		return nil, errors.New("the GeoJSON holds no polygon")
	}
	for _, bound := range polygon.bounds {
		if !onEarth(bound.Bottom(), bound.Left()) || !onEarth(bound.Top(), bound.Right()) {
			return nil, errors.New("the polygon is not in degrees of longitude and latitude")
		}
	}
	return polygon, nil
}

func (p *Polygon) add(geometry orb.Geometry) {
	switch g := geometry.(type) {
	case orb.Polygon:
		for _, ring := range g {
			if len(ring) < 3 {
				return
			}
		}
		if len(g) > 0 {
			p.parts, p.bounds = append(p.parts, g), append(p.bounds, g.Bound())
		}
	case orb.MultiPolygon:
		for _, part := range g {
			p.add(part)
		}
	case orb.Collection:
		for _, part := range g {
			p.add(part)
		}
	}
}

// Contains implements Area.
func (p *Polygon) Contains(point Point) bool {
	at := orb.Point{point.Lon, point.Lat}
	for i, part := range p.parts {
		if p.bounds[i].Contains(at) && planar.PolygonContains(part, at) {
			return true
		}
	}
	return false
}

// Bounds implements Area. Parts that meet at the antimeridian give a box that crosses it.
func (p *Polygon) Bounds() Box {
	middle := p.bounds[0].Center().Lon()
	all := p.bounds[0]
	for _, bound := range p.bounds[1:] {
		turn := 360 * math.Round((middle-bound.Center().Lon())/360)
		bound.Min[0], bound.Max[0] = bound.Min[0]+turn, bound.Max[0]+turn
		all = all.Union(bound)
	}
	if all.Right()-all.Left() >= 360 {
		return Box{West: -180, South: all.Bottom(), East: 180, North: all.Top()}
	}
	return Box{West: WrapLon(all.Left()), South: all.Bottom(), East: -WrapLon(-all.Right()), North: all.Top()}
}

// ParseArea reads a circle as "LAT,LON,RADIUS" (the radius in m, km or mi), a box
// as "WEST,SOUTH,EAST,NORTH", or the text of a GeoJSON document. It opens no file.
func ParseArea(text string) (Area, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") {
		return asArea(ParsePolygon([]byte(text)))
	}
	switch parts := strings.Split(text, ","); len(parts) {
	case 3:
		return asArea(parseCircle(parts))
	case 4:
		return asArea(parseBox(parts))
	}
	return nil, fmt.Errorf("%q is not LAT,LON,RADIUS, nor WEST,SOUTH,EAST,NORTH, nor a GeoJSON file", text)
}

// LoadArea is ParseArea for a command line, where the text may also name a GeoJSON file.
func LoadArea(text string) (Area, error) {
	if _, err := os.Stat(text); err != nil {
		return ParseArea(text)
	}
	document, err := os.ReadFile(text)
	if err != nil {
		return nil, err
	}
	return asArea(ParsePolygon(document))
}

func asArea[T Area](area T, err error) (Area, error) {
	if err != nil {
		return nil, err
	}
	return area, nil
}

func parseCircle(parts []string) (Circle, error) {
	centre, err := parseNumbers(parts[:2])
	if err != nil {
		return Circle{}, err
	}
	if !onEarth(centre[0], centre[1]) {
		return Circle{}, errors.New("a circle is LAT,LON,RADIUS, with its centre in degrees")
	}
	radius, err := ParseDistance(parts[2])
	return Circle{Centre: Point{Lat: centre[0], Lon: centre[1]}, RadiusM: radius}, err
}

func parseBox(parts []string) (Box, error) {
	sides, err := parseNumbers(parts)
	if err != nil {
		return Box{}, err
	}
	box := Box{West: sides[0], South: sides[1], East: sides[2], North: sides[3]}
	inOrder := box.South < box.North && (box.West < box.East || box.West > 0 && box.East < 0)
	if !inOrder || !onEarth(box.South, box.West) || !onEarth(box.North, box.East) {
		return Box{}, errors.New("a box is WEST,SOUTH,EAST,NORTH in degrees")
	}
	return box, nil
}

func parseNumbers(parts []string) ([]float64, error) {
	numbers := make([]float64, len(parts))
	for i, part := range parts {
		var err error
		numbers[i], err = strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not a number", part)
		}
	}
	return numbers, nil
}

// ParseDistance returns the metres in a positive length such as "250m", "1.5km" or "2mi".
func ParseDistance(text string) (float64, error) {
	number := strings.TrimRight(strings.ToLower(strings.TrimSpace(text)), "kmi")
	unit := strings.ToLower(strings.TrimSpace(text))[len(number):]
	length, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	length *= map[string]float64{"m": 1, "km": 1000, "mi": 1609.344}[unit]
	if err != nil || !(length > 0) || math.IsInf(length, 0) {
		return 0, fmt.Errorf("%q is not a length such as 500m, 5km or 3mi", text)
	}
	return length, nil
}

func onEarth(lat, lon float64) bool { return math.Abs(lat) <= 90 && math.Abs(lon) <= 180 }
