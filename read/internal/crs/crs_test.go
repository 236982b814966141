package crs

import (
	"errors"
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/throng/throng/geo"
)

// Each line has a code, Esri's WKT, and then an x, a y, a longitude and a latitude for each point, all from pyproj.
var pointsFile = flag.String("points", "testdata/points.tsv", "the reference points; the generator writes them for every system")

func TestSystemsAgreeWithPyproj(t *testing.T) {
	const toleranceM = 4
	text, err := os.ReadFile(*pointsFile)
	if err != nil {
		t.Fatal(err)
	}
	worst, systems, definitions := 0.0, 0, 0
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		for _, name := range []string{"EPSG:" + cells[0], cells[1]} {
			project, err := Parse(name)
			switch {
			case name == cells[1] && err != nil: // a definition may be refused, but not misread
				continue
			case err != nil:
				t.Fatal(err)
			case project == nil:
				project = func(p geo.Point) geo.Point { return p }
			case name == cells[1]:
				definitions++
			}
			off := farthest(project, cells[2:])
			if !(off <= toleranceM) {
				t.Errorf("%s: %.50s is %.1f m off", cells[0], name, off)
			}
			worst = max(worst, off)
		}
		systems++
	}
	t.Logf("%d systems, %d of them also by their WKT; at worst %.2f m off", systems, definitions, worst)
	if 10*definitions < 8*systems {
		t.Error("too many definitions were refused")
	}
}

func farthest(project Projection, cells []string) (metres float64) {
	for ; len(cells) > 0; cells = cells[4:] {
		var v [4]float64
		for i := range v {
			v[i], _ = strconv.ParseFloat(cells[i], 64)
		}
		if v[0] != 0 || v[1] != 0 {
			metres = max(metres, geo.Distance(project(geo.Point{Lon: v[0], Lat: v[1]}), geo.Point{Lon: v[2], Lat: v[3]}))
		}
	}
	return metres
}

// The eastings and northings are from PROJ 9.9.
func TestNamesOfSystems(t *testing.T) {
	for _, c := range []struct {
		name           string
		x, y, lat, lon float64
	}{
		{"EPSG:32610", 491221.77, 5458889.98, 49.2827, -123.1207},
		{"epsg:32756", 334368.63, 6250948.35, -33.8688, 151.2093},
		{"102100", 1492237.77, 6894699.80, 52.52, 13.405},
		{"urn:ogc:def:crs:EPSG::27700", 530028.75, 180380.09, 51.5074, -0.1278},
		{"http://www.opengis.net/def/crs/EPSG/0/2154", 652469.02, 6862035.26, 48.8566, 2.3522},
		{"EPSG:25832", 565834.36, 5934037.95, 53.5511, 9.9937},
		{"EPSG:26918", 323383.15, 4308450.76, 38.9072, -77.0369},
		{"EPSG:2263", 988267.07, 215436.88, 40.758, -73.9855},
		{"EPSG:3435", 1175844.40, 1898954.88, 41.8781, -87.6298},
		{"EPSG:31467", 3513518.77, 5404271.04, 48.7758, 9.1829},
		{"EPSG:3035", 4356851.66, 2987632.68, 50.0, 10.5},
		{"EPSG:31287", 625676.78, 482265.31, 48.2, 16.37},
		{"EPSG:3946", 1842346.06, 5174961.79, 45.76, 4.83},
		{"EPSG:31258", 428082.24, 295754.02, 47.8, 13.04},
	} {
		project, err := Parse(c.name)
		if err != nil {
			t.Fatal(err)
		}
		if off := geo.Distance(project(geo.Point{Lat: c.y, Lon: c.x}), geo.Point{Lat: c.lat, Lon: c.lon}); !(off < 5) {
			t.Errorf("%s is %.1f m off", c.name, off)
		}
	}
}

func TestWhatCannotBeConvertedIsRefused(t *testing.T) {
	const grid = `PROJCS["Town",GEOGCS["GCS",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],` +
		`UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",9.0],UNIT["Meter",1.0]]`
	if _, err := Parse(grid); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{
		"EPSG:4978", "EPSG:3031", "EPSG:999999", strings.Replace(grid, "D_WGS_1984", "D_Town", 1), strings.Replace(grid, "Transverse_Mercator", "Bonne", 1),
		strings.Replace(grid, "Central_Meridian", "XY_Plane_Rotation", 1), strings.Replace(grid, "0.0174532925199433", "0.0157079632679489", 1),
	} {
		if _, err := Parse(name); !errors.Is(err, ErrUnknown) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`PROJCS["a",DATUM["D_WGS_1984"],UNIT["",0.0174532925199433],PROJECTION["Albers"],PARAMETER["Standard_Parallel_1",9],UNIT["m",1]]`, 1e5, 2e6)
	f.Add(`PROJCRS["a",ID["EPSG",2272]]`, -1e9, 0.0)
	f.Fuzz(func(_ *testing.T, name string, x, y float64) {
		if project, _ := Parse(name); project != nil {
			project(geo.Point{Lon: x, Lat: y})
		}
	})
}
