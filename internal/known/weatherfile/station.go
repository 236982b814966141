package weatherfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/sheet"
)

// farthestM is how far outside the city a station may be. Its airport may be half of that away.
const farthestM = 100_000

type station struct {
	name  string
	point *geo.Point
	rows  []sheet.Line
	rains int // rows that give it
}

// chooseStation keeps the rows of one station: of those near the city, the nearest with a nearly full record.
func (t *table) chooseStation(city geo.Circle) error {
	stations := t.stations()
	if len(stations) == 0 {
		return nil
	}
	if len(stations) > 1 && (city.RadiusM == 0 || slices.ContainsFunc(stations, func(s *station) bool { return s.point == nil })) {
		return fmt.Errorf("the file has %d stations, such as %.60q and %.60q; keep one, or add their latitude and longitude", len(stations), stations[0].name, stations[1].name)
	} else if city.RadiusM == 0 || stations[0].point == nil {
		return nil
	}
	away := func(s *station) float64 { return geo.Distance(*s.point, city.Centre) }
	slices.SortStableFunc(stations, func(a, b *station) int { return cmp.Compare(away(a), away(b)) })
	nearest, all := stations[0], len(stations)
	stations = slices.DeleteFunc(stations, func(s *station) bool { return !(away(s) <= city.RadiusM+farthestM) })
	if len(stations) == 0 {
		return fmt.Errorf("this is the weather of another place: %.2f, %.2f is %.0f km from the posts, at %.2f, %.2f",
			nearest.point.Lat, nearest.point.Lon, away(nearest)/1000, city.Centre.Lat, city.Centre.Lon)
	}
	most := slices.MaxFunc(stations, func(a, b *station) int { return a.rains - b.rains }).rains
	chosen := stations[slices.IndexFunc(stations, func(s *station) bool { return 10*s.rains >= 9*most })]
	t.rows = chosen.rows
	if all > 1 {
		t.notef("of its %d stations, %.60q is used, %.0f km from the centre", all, chosen.name, away(chosen)/1000)
	}
	return nil
}

// stations parts the rows by their station's id or, if they have none, by its place.
func (t *table) stations() (list []*station) {
	id, lat, lon := t.column("station", "station_id", "location_id"), t.column("latitude", "lat"), t.column("longitude", "lon", "lng")
	byName, rainColumn := map[string]*station{}, t.find(rain).column
	for _, row := range t.rows {
		name := cmp.Or(row.Cell(id), strings.TrimSpace(row.Cell(lat)+" "+row.Cell(lon)))
		s := byName[name]
		if s == nil {
			s = &station{name: name, point: cmp.Or(pointOf(row.Cell(lat), row.Cell(lon)), t.point)}
			byName[name] = s
		}
		s.rows = append(s.rows, row)
		if row.Cell(rainColumn) != "" {
			s.rains++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list = append(list, byName[name])
	}
	return list
}

func pointOf(latText, lonText string) *geo.Point {
	lat, latErr := sheet.Number(latText)
	lon, lonErr := sheet.Number(lonText)
	if latErr != nil || lonErr != nil {
		return nil
	}
	return &geo.Point{Lat: lat, Lon: lon}
}
