package known

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"github.com/throng/throng/geo"
)

// OverpassQuery asks for the places that an extract of the box would give, with their outlines.
func OverpassQuery(box geo.Box) string {
	query := "[out:json][timeout:100];("
	for _, key := range slices.Sorted(maps.Keys(gatheringPlaces)) {
		query += fmt.Sprintf(`nwr[%q~"^(%s)$"]["name"](%.5f,%.5f,%.5f,%.5f);`, key, strings.Join(gatheringPlaces[key], "|"), box.South, box.West, box.North, box.East)
	}
	return query + ");out geom;"
}

type overpassElement struct {
	Type, Role string
	Lat, Lon   float64
	Tags       struct{ Name string }
	Geometry   []*geo.Point
	Members    []overpassElement
}

// ReadOverpass reads the answer to an [OverpassQuery].
func ReadOverpass(text []byte) (places []geo.Place, err error) {
	var answer struct {
		Remark   string
		Elements []overpassElement
	}
	switch err := json.Unmarshal(text, &answer); {
	case strings.Contains(answer.Remark, "error"): // it comes with status 200, and with some of the places
		return nil, fmt.Errorf("the Overpass service gave up; try later, or a smaller area: %.200s", answer.Remark)
	case err != nil || answer.Elements == nil:
		return nil, errors.New("the answer is not that of an Overpass service")
	}
	for _, element := range answer.Elements {
		place := geo.Place{Name: strings.TrimSpace(element.Tags.Name), Centre: geo.Point{Lat: element.Lat, Lon: element.Lon}, RadiusM: pointRadiusM}
		if outline := element.outline(); len(outline) > 0 {
			place = geo.Outlined(place.Name, outline)
		} else if element.Type != "node" {
			continue
		}
		if place.Name != "" && place.Check() == nil {
			places = append(places, place)
		}
	}
	return places, nil
}

func (e overpassElement) outline() orb.MultiPolygon {
	var outer, inner []orb.LineString
	for _, part := range append(e.Members, e) {
		var line orb.LineString
		for _, corner := range part.Geometry {
			if corner != nil {
				line = append(line, orb.Point{corner.Lon, corner.Lat})
			}
		}
		if part.Role == "inner" {
			inner = append(inner, line)
		} else {
			outer = append(outer, line)
		}
	}
	return assemble(outer, inner)
}
