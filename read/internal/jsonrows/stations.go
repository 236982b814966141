package jsonrows

import (
	"slices"

	"github.com/throng/throng/read/internal/columns"
)

// arcGISZones is a layer of polygons, which only a list of stations may be.
var arcGISZones = platform{
	name: arcGIS.name, marks: []string{"geometry.rings"}, prefix: arcGIS.prefix, crs: arcGIS.crs,
	paths: map[columns.Field]string{columns.Point: "geometry.rings"},
}

// adoptList adds what lists of stations have, and posts do not.
func (s *sample) adoptList(head []byte) {
	if arcGISZones.matches(s) {
		s.adopt(arcGISZones, head)
	}
	if column := slices.Index(s.Names, "name"); column >= 0 && s.keys[column] == "name" { // GBFS 3 has one in each language
		s.getters[column] = dotted("name.0.text", "name")
		delete(s.keys, column)
	}
}

// addLateStations looks for the stations that the first records of a wide table lack.
func (s *sample) addLateStations(p *columns.Plan) {
	const most = 2000 // each costs time in every record
	for i := range p.Key.Stations {
		name := p.Key.Value(&p.Key.Stations[i])
		if len(p.Key.Stations) <= most && name != "" && !s.known[name] {
			p.Wide = append(p.Wide, columns.Heading{Column: s.addPath(name), Name: name})
		}
	}
}
