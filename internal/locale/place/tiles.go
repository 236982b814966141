package place

import (
	"archive/zip"
	"cmp"
	_ "embed" // for places.zip
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/throng/throng/geo"
)

// The world is cut into square tiles, so that a query unpacks only a few.
const (
	tileDegrees = 3
	tileRows    = 180 / tileDegrees
	tileColumns = 360 / tileDegrees
)

// archive has a file for each tile, with a line for each place: latitude,
// longitude, population, country, province, county, whether it is a section, and name, between tabs.
//
//go:embed places.zip
var archive string

// CountriesFile is the archive's file with a line for each country: its code, the people in its places, and its name.
const CountriesFile = "countries"

var files = sync.OnceValue(func() *zip.Reader { return must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))) })

func unpack(file *zip.File) string { return string(must(io.ReadAll(must(file.Open())))) }

func unpackNamed(name string) string {
	return unpack(files().File[slices.IndexFunc(files().File, func(file *zip.File) bool { return file.Name == name })])
}

// tiles maps the name of each tile that has places to a function that unpacks it once.
var tiles = sync.OnceValue(func() map[string]func() []Place {
	byName := make(map[string]func() []Place, len(files().File))
	for _, file := range files().File {
		if file.Name != CountriesFile && file.Name != AirportsFile {
			byName[file.Name] = sync.OnceValue(func() []Place { return parseTile(unpack(file)) })
		}
	}
	return byName
})

// country returns a country's name, and how many people its places have.
func country(code string) (name string, people int) {
	for line := range strings.Lines(unpackNamed(CountriesFile)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); fields[0] == code {
			return fields[2], must(strconv.Atoi(fields[1]))
		}
	}
	return "", 0
}

// must is for the embedded data, all of which a test reads.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded gazetteer: %w", err))
	}
	return value
}

func morePopulous(a, b Place) int { return cmp.Compare(b.Population, a.Population) }

// parseTile returns the most populous places first.
func parseTile(text string) []Place {
	places := make([]Place, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		var fields [7]string
		for i := range fields {
			fields[i], line, _ = strings.Cut(line, "\t")
		}
		places = append(places, Place{
			Name:       strings.TrimSuffix(line, "\n"),
			Point:      geo.Point{Lat: must(strconv.ParseFloat(fields[0], 64)), Lon: must(strconv.ParseFloat(fields[1], 64))},
			Population: must(strconv.Atoi(fields[2])), Country: fields[3], Province: fields[4], County: fields[5], Section: fields[6] == "true",
		})
	}
	slices.SortStableFunc(places, morePopulous)
	return places
}

// TileName returns the name of the archive's file that holds the point.
func TileName(p geo.Point) string { return tileName(tileRow(p.Lat), tileColumn(p.Lon)) }

func tileName(row, column int) string {
	return fmt.Sprintf("%d_%d", row, (column%tileColumns+tileColumns)%tileColumns)
}

func tileRow(lat float64) int    { return min(max(int((lat+90)/tileDegrees), 0), tileRows-1) }
func tileColumn(lon float64) int { return int(math.Floor((lon + 180) / tileDegrees)) }

// visit calls do for each place within radiusM of centre, in a fixed order.
func visit(centre geo.Point, radiusM float64, do func(p Place, distanceM float64)) {
	(&search{radiusM: radiusM}).visit(centre, do)
}

// search is a visit that may narrow as it goes, so that most places need no distance.
type search struct {
	radiusM float64
	floor   float64 // of the population, plus one
}

func (s *search) visit(centre geo.Point, do func(p Place, distanceM float64)) {
	north, east := min(s.radiusM/geo.MetresPerDegree, 180), 180.0
	if poleward := math.Abs(centre.Lat) + north; poleward < 90 {
		east = min(north/math.Cos(poleward*math.Pi/180), east)
	}
	first := tileColumn(centre.Lon - east)
	columns := min(tileColumn(centre.Lon+east)-first+1, tileColumns)
	for row := tileRow(centre.Lat - north); row <= tileRow(centre.Lat+north); row++ {
		for column := range columns {
			tile := tiles()[tileName(row, first+column)]
			if tile == nil {
				continue
			}
			places := tile()
			for i := range places {
				p := &places[i]
				if float64(p.Population+1) <= s.floor {
					break
				}
				if math.Abs(p.Point.Lat-centre.Lat)*geo.MetresPerDegree > s.radiusM || math.Abs(geo.WrapLon(p.Point.Lon-centre.Lon)) > east {
					continue
				}
				if d := geo.Distance(centre, p.Point); d <= s.radiusM {
					do(*p, d)
				}
			}
		}
	}
}
