package sites

import (
	"math"
	"testing"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/trend"
)

func TestATrendIsOfTheWindowThatShowsItBestAndMustMatter(t *testing.T) {
	year := func(count func(day float64) float64) (days []trend.Day) {
		for day := range 364 {
			days = append(days, trend.Day{Count: math.Round(count(float64(day))), Exposure: 1})
		}
		return days
	}
	trends := Trends([][]trend.Day{
		year(func(day float64) float64 { return 100 * math.Pow(0.5, day/364) }),
		year(func(day float64) float64 { return 100 * math.Pow(2, max(0, day-280)/84) }),
		year(func(day float64) float64 { return 1e5 * (1 + 0.05*day/364) }),
	}, clock.NewCalendar(time.UTC), 20000, new(DefaultTrendParams()))
	if halved, late := trends[0], trends[1]; halved.Percent != -50 || halved.Weeks() != 52 || math.Abs(late.Percent-100) > 3 || late.Weeks() != 12 || trends[2] != nil {
		t.Errorf("got %v", trends)
	}
}

func TestSpotsAreTheBusyPointsOutsideKnownPlaces(t *testing.T) {
	plane := geo.NewPlane(geo.Point{Lat: 50})
	cell := func(x float64) counts.Square { return counts.CellAt(geo.XY{X: x}, 0) }
	sizes := map[counts.Square]int{cell(0): 900, cell(100): 300, cell(2000): 5000, cell(4000): 20}
	spots := Spots(sizes, 84, plane, []geo.Place{{Centre: plane.Unproject(geo.XY{X: 2000}), RadiusM: 200}}, new(DefaultTrendParams()))
	if len(spots) != 1 || plane.Project(spots[0].Centre).To(geo.XY{X: 75, Y: 50}) > 5 {
		t.Errorf("got %+v", spots)
	}
}
