package coords

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

func FuzzPlace(f *testing.F) {
	for _, seed := range []string{
		"40.712776", "-74,00597", "40.71277649999999", "1.00000005", "4e1", `40°42'46"N`, "Coordinates(longitude=1, latitude=2)", "POINT (1 2)", "[[1,2],[3,4]]",
		"0101000000713D0AD7A38052C07B14AE47E15A4440",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell := []byte(text)
		got, fault := Degrees(cell)
		want, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err == nil && math.Abs(want) <= 180 && !strings.ContainsAny(text, "xX_") && (fault != 0 || got != geo.ToE7(want)) {
			t.Fatalf("got %d, %v; want %v", got, fault, want)
		}
		if _, plain := plainDegrees(cell); plain && err != nil || fault == 0 && math.Abs(got.Degrees()) > 180 {
			t.Fatalf("took it for %d", got)
		}
		_, _ = ParseNumbers(cell, cell)
		_, _ = ParseCRS(text)
		ParsePoint(cell, ByBrackets)
		_, _, _ = ParseBox(cell)
	})
}

func TestPointsInOneCell(t *testing.T) {
	for _, cell := range []string{
		"POINT (-74.01 40.71)", "POINT Z (-74.01 40.71 12)", "SRID=4326;POINT(-74.01 40.71)", "<POINT (-74.01 40.71)>", "[-74.01, 40.71]",
		"(40.71, -74.01)", "1 Main St\n(40.71, -74.01)", "Point(40.71, -74.01, 0.0)", "(np.float64(40.71), np.float64(-74.01))",
		"Coordinates(longitude=-74.01, latitude=40.71)", "Point(x=-74.01, y=40.71)", "{'lat': 40.71, 'lng': -74.01}",
		`{'latitude': '40.71', 'longitude': '-74.01', 'human_address': '{"zip": "10007"}'}`, "{'type': 'Point', 'coordinates': [-74.01, 40.71]}",
		"01E9030000713D0AD7A38052C07B14AE47E15A44400000000000002840", "01010000A0E6100000713D0AD7A38052C07B14AE47E15A44400000000000002840",
	} {
		if got, fault := ParsePoint([]byte(cell), ByBrackets); fault != 0 || got != (geo.Point{Lat: 40.71, Lon: -74.01}) {
			t.Errorf("%s: got %v, %v", cell, got, fault)
		}
	}
	for _, cell := range []string{"LINESTRING (1 2, 3 4)", "[1, 2, 3, 4]", "Main Street", "{'lat': 1}"} {
		if got, fault := ParsePoint([]byte(cell), ByBrackets); fault != post.BadPlace {
			t.Errorf("%s: got %v, %v", cell, got, fault)
		}
	}
}

// The eastings and northings are from PROJ 9.9.
func TestProjections(t *testing.T) {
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
		project, err := ParseCRS(c.name)
		if err != nil {
			t.Fatal(err)
		}
		if off := geo.Distance(project(geo.Point{Lat: c.y, Lon: c.x}), geo.Point{Lat: c.lat, Lon: c.lon}); !(off < 5) {
			t.Errorf("%s is %.1f m off", c.name, off)
		}
	}
	if _, err := ParseCRS("EPSG:28992"); !errors.Is(err, ErrUnknownCRS) {
		t.Errorf("got %v", err)
	}
}

func TestTheMapJudgesTheOrder(t *testing.T) {
	for point, want := range map[geo.Point]Verdict{
		{Lat: 41.9, Lon: 12.5}: AsRead, {Lat: 12.5, Lon: 41.9}: Exchanged, {Lat: -122.4, Lon: 37.8}: Exchanged,
		{Lat: -45, Lon: -30}: Unknown, {Lat: 30.05, Lon: 31.24}: EitherWay,
	} {
		if got := JudgeOrder([]geo.Point{point}); got != want {
			t.Errorf("%v: got %v, want %v", point, got, want)
		}
	}
}
