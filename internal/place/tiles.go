package place

import (
	"archive/zip"
	_ "embed" // for places.zip
	"fmt"
	"io/fs"
	"math"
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
// longitude, population and name, between tabs.
//
//go:embed places.zip
var archive string

// tiles maps the name of each tile that has places to a function that unpacks it once.
var tiles = sync.OnceValue(func() map[string]func() []Place {
	files := must(zip.NewReader(strings.NewReader(archive), int64(len(archive))))
	byName := make(map[string]func() []Place, len(files.File))
	for _, file := range files.File {
		byName[file.Name] = sync.OnceValue(func() []Place { return parseTile(string(must(fs.ReadFile(files, file.Name)))) })
	}
	return byName
})

// must is for the embedded data, all of which a test reads.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded gazetteer: %w", err))
	}
	return value
}

func parseTile(text string) []Place {
	places := make([]Place, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		lat, rest, _ := strings.Cut(line, "\t")
		lon, rest, _ := strings.Cut(rest, "\t")
		population, name, _ := strings.Cut(rest, "\t")
		places = append(places, Place{
			Name:       strings.TrimSuffix(name, "\n"),
			Point:      geo.Point{Lat: must(strconv.ParseFloat(lat, 64)), Lon: must(strconv.ParseFloat(lon, 64))},
			Population: must(strconv.Atoi(population)),
		})
	}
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
	north, east := min(radiusM/geo.MetresPerDegree, 180), 180.0
	if poleward := math.Abs(centre.Lat) + north; poleward < 90 {
		east = min(north/math.Cos(poleward*math.Pi/180), east)
	}
	first := tileColumn(centre.Lon - east)
	columns := min(tileColumn(centre.Lon+east)-first+1, tileColumns)
	for row := tileRow(centre.Lat - north); row <= tileRow(centre.Lat+north); row++ {
		for column := range columns {
			unpack := tiles()[tileName(row, first+column)]
			if unpack == nil {
				continue
			}
			for _, p := range unpack() {
				if math.Abs(p.Point.Lat-centre.Lat) > north {
					continue
				}
				if d := geo.Distance(centre, p.Point); d <= radiusM {
					do(p, d)
				}
			}
		}
	}
}
