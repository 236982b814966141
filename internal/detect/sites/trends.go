package sites

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/trend"
)

const daysPerWeek = 7

// TrendParams are the tuned numbers of slow change.
type TrendParams struct {
	// Weeks is the length of the shortest window, if the record has so many.
	Weeks int
	// Chance is how often chance alone may show any trend among one family: the places, the districts or the categories.
	Chance float64
	// Least is the smallest factor that is worth telling.
	Least float64
	// A day counts if the share Whole of its posts had the chance to come in.
	Whole float64
	// Up to Spots busy spots are watched besides the places, each of SpotRadiusM and with SpotPerDay or more.
	Spots                   int
	SpotRadiusM, SpotPerDay float64
}

// DefaultTrendParams lets chance show a trend in about one region in twenty.
func DefaultTrendParams() TrendParams {
	return TrendParams{Weeks: 12, Chance: 0.02, Least: 1.1, Whole: 0.9, Spots: 300, SpotRadiusM: 250, SpotPerDay: 3}
}

// Trends returns the trend, or nil, of each series of a family. All have the same dates, from the first on.
// A change may be recent or long, so it tries windows that end together and double in length, and takes the clearest.
func Trends(family [][]trend.Day, calendar *clock.Calendar, first clock.Date, p *TrendParams) []*event.Trend {
	if len(family) == 0 {
		return nil
	}
	clearest, chances, tests := make([]*trend.Change, len(family)), make([]float64, len(family)), 0
	for _, from := range windows(len(family[0]), p.Weeks*daysPerWeek) {
		cut := make([][]trend.Day, len(family))
		for i, days := range family {
			cut[i] = days[from:]
		}
		for i, change := range trend.Fit(cut) {
			if change == nil {
				continue
			}
			change.From, change.To, tests = change.From+from, change.To+from, tests+1
			if chance := change.P(); clearest[i] == nil || chance < chances[i] {
				clearest[i], chances[i] = change, chance
			}
		}
	}
	trends := make([]*event.Trend, len(family))
	for i, change := range clearest {
		if change != nil && chances[i]*float64(tests) <= p.Chance && math.Abs(change.Quantile(0.5)) >= math.Log(p.Least) {
			trends[i] = describe(change, calendar, first)
		}
	}
	return trends
}

// windows returns the day on which each begins. One that is nearly the whole would only repeat it.
func windows(days, shortest int) []int {
	starts := []int{0}
	for length := shortest; 4*length <= 3*days; length *= 2 {
		starts = append(starts, days-length)
	}
	return starts
}

func describe(change *trend.Change, calendar *clock.Calendar, first clock.Date) *event.Trend {
	percent := func(p float64) float64 { return max(-99, math.Round(100*math.Expm1(change.Quantile(p)))) }
	t := &event.Trend{
		Direction: event.Rising, Percent: percent(0.5), Low: percent(0.025), High: percent(0.975),
		Start: calendar.Time(calendar.Day(first + clock.Date(change.From)).From), End: calendar.Time(calendar.Day(first + clock.Date(change.To)).From),
	}
	if t.Percent < 0 {
		t.Direction = event.Falling
	}
	return t
}
