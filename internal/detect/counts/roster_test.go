package counts_test

import (
	"math"
	"testing"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
)

func rosterOf(town *towntest.Town, step clock.Slot) *counts.Roster {
	view, _ := town.View()
	view.Step = step
	return counts.NewRoster(&view, new(counts.DefaultParams().Stations))
}

func TestWhatPartOfAStationReported(t *testing.T) {
	noon := towntest.During(0, towntest.At(16, 10), 4)
	withoutZeros := func(town *towntest.Town) { town.Thin(0, func(p towntest.Post) bool { return p.Count == 0 }) }
	for name, c := range map[string]struct {
		everyHours, perHour float64
		change              func(*towntest.Town)
		want                float64
	}{
		"all of it":                   {1, 100, func(*towntest.Town) {}, 1},
		"zeros are reports":           {1, 100, func(town *towntest.Town) { town.Multiply(0, noon) }, 1},
		"a busy one is absent":        {1, 100, func(town *towntest.Town) { town.Thin(0, noon) }, 0},
		"so is one that writes zeros": {1, 1, func(town *towntest.Town) { town.Thin(0, noon) }, 0},
		"one that does not is quiet":  {1, 1, func(town *towntest.Town) { town.Thin(0, noon); withoutZeros(town) }, 1},
		"a third of its rows is lost": {1.0 / 12, 100, func(town *towntest.Town) {
			town.Thin(0, func(p towntest.Post) bool { return noon(p) && int(p.Hour*12+0.5)%3 == 0 })
		}, 2.0 / 3},
	} {
		town := towntest.NewNetwork(1, 21, 12, c.everyHours, c.perHour)
		c.change(town)
		roster := rosterOf(town, clock.Slot(max(1, c.everyHours*clock.SlotsPerHour)))
		own := counts.Selection{Stations: roster.In(counts.Around(towntest.StationAt(0), 100))}
		if got := roster.Reporting(own, towntest.Span(towntest.At(16, 10), 4)); len(own.Stations) != 1 || math.Abs(got-c.want) > 0.01 {
			t.Errorf("%s: %d stations reported %.2f, want %.2f", name, len(own.Stations), got, c.want)
		}
	}
}

func TestTheCityGoesOnWithTheStationsThatRemain(t *testing.T) {
	town := towntest.NewNetwork(1, 28, 7, 1, 100)
	var own, all float64
	for _, p := range town.Posts {
		all += float64(p.Count)
		if p.Station == towntest.StationName(1) {
			own += float64(p.Count)
		}
	}
	town.Thin(0, towntest.During(1, towntest.At(14, 0), 1000))
	roster := rosterOf(town, clock.SlotsPerHour)
	lastWeek := roster.Reporting(counts.Selection{Class: counts.CityClass}, towntest.Span(towntest.At(21, 0), 7*24))
	if want := 1 - own/all; math.Abs(roster.Remaining()-want) > 0.01 || math.Abs(lastWeek-want) > 0.01 {
		t.Errorf("%.3f remain and %.3f reported, want %.3f", roster.Remaining(), lastWeek, want)
	}
}

func TestSquaresThatAreSeldomHeardAreNoStations(t *testing.T) {
	town := towntest.NewNetwork(1, 28, 12, 1, 100)
	town.Thin(0.01, func(towntest.Post) bool { return true })
	if rosterOf(town, clock.SlotsPerHour) != nil {
		t.Error("they have a roster")
	}
}

func TestTurnoutWeighsAStationByTheDaysThatItReported(t *testing.T) {
	town := towntest.NewNetwork(1, 28, 2, 1, 200)
	town.Multiply(4, func(p towntest.Post) bool { return p.Day() < 14 })
	sums := map[string]float64{}
	for _, p := range town.Posts {
		if p.Day() == 1 {
			sums[p.Station] += float64(p.Count)
		}
	}
	town.Thin(0, towntest.During(1, towntest.At(14, 0), 14*24))
	turnout := rosterOf(town, clock.SlotsPerHour).Turnout([]clock.Span{towntest.Span(24, 24), towntest.Span(towntest.At(22, 0), 24)})
	want := sums[towntest.StationName(0)] / (sums[towntest.StationName(0)] + sums[towntest.StationName(1)])
	if both, one := turnout.Of([]int32{0, 1}, 0), turnout.Of([]int32{0, 1}, 1); both < 0.99 || math.Abs(one-want) > 0.03 {
		t.Errorf("got %.2f and then %.2f, want 1 and %.2f", both, one, want)
	}
}
