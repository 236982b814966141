package coords

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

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
		cell := []byte(text + "12345678")[:len(text)] // as in a file, where more follows
		got, fault := Degrees(cell)
		want, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err == nil && math.Abs(want) <= 180 && !strings.ContainsAny(text, "xX_") && (fault != 0 || got != geo.ToE7(want)) {
			t.Fatalf("got %d, %v; want %v", got, fault, want)
		}
		if _, plain := Plain(cell); plain && err != nil || fault == 0 && math.Abs(got.Degrees()) > 180 {
			t.Fatalf("took it for %d", got)
		}
		_, _ = ParseNumbers(cell, cell)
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

func TestAZoneStandsAtAPointInsideIt(t *testing.T) {
	for cell, want := range map[string]geo.Point{
		"POINT (1 2)": {Lon: 1, Lat: 2}, "[[[0,0,9],[4,0,9],[4,2,9],[0,2,9],[0,0,9]]]": {Lon: 2, Lat: 1},
		"SRID=4326;MULTIPOLYGON (((9 9, 10 9, 10 10, 9 9)), ((0 0, 4 0, 4 2, 0 2, 0 0)))": {Lon: 2, Lat: 1},
		"POLYGON ((0 0, 10 0, 10 2, 0 2, 0 0), (4 0.5, 9 0.5, 9 1.5, 4 1.5, 4 0.5))":      {Lon: 2, Lat: 1}, // the centroid is in the hole
		hex.EncodeToString(wkb.MustMarshal(orb.Bound{Max: orb.Point{4, 2}}.ToPolygon())):  {Lon: 2, Lat: 1},
	} {
		if got, fault := ParseZone([]byte(cell), ByBrackets); fault != 0 || got != want {
			t.Errorf("%s: got %v, %v", cell, got, fault)
		}
	}
}

func FuzzZone(f *testing.F) {
	for _, seed := range []string{"[[[[0,0],[4,0],[4,2]]]]", "MULTIPOLYGON (((0 0, 4 0, 4 2, 0 0)))", string(wkb.MustMarshal(orb.MultiPolygon{{{{0, 0}, {4, 0}, {4, 2}}}}))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(_ *testing.T, cell []byte) { ParseZone(cell, ByBrackets) })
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
