package baseline

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
)

const testDays = 70

var venue = Square{Side: 1}

func evening(day int) clock.Span {
	from := clock.Slot(day*clock.SlotsPerDay + 20*clock.SlotsPerHour)
	return clock.Span{From: from, To: from + clock.SlotsPerHour}
}

// town has 100 people a slot, and a venue that has the given number in each slot of its evenings.
func town(atVenue func(day int) int32) *Model {
	h := NewHistory(0, false)
	here, elsewhere := h.Grid.Enter(venue), h.Grid.Enter(Square{X: 90, Side: 1})
	for slot := range clock.Slot(testDays * clock.SlotsPerDay) {
		arrivals := Arrivals{Slot: slot, Posts: 1, Cells: []Tally{{elsewhere, 100}}}
		if day := int(slot) / clock.SlotsPerDay; slot.Span().Overlap(evening(day)) > 0 && atVenue(day) > 0 {
			arrivals.Cells = append(arrivals.Cells, Tally{here, atVenue(day)})
		}
		h.Add(&arrivals)
	}
	h.EndAt(testDays*clock.SlotsPerDay - 1)
	m := NewModel(h, time.UTC, nil)
	for date := range clock.Date(testDays) {
		m.Adopt(m.Outlook(date))
	}
	return m
}

func TestForecast(t *testing.T) {
	only := func(when func(int) bool, then, otherwise int32) func(int) int32 {
		return func(day int) int32 {
			if when(day) {
				return then
			}
			return otherwise
		}
	}
	for name, c := range map[string]struct {
		atVenue func(int) int32
		want    float64
	}{
		"a sharp daily habit":           {func(int) int32 { return 5 }, 20},
		"a sharp weekly habit":          {only(func(day int) bool { return day%7 == 0 }, 10, 0), 40},
		"another weekday's habit":       {only(func(day int) bool { return day%7 == 5 }, 30, 2), 8},
		"an event a week before":        {only(func(day int) bool { return day == 28 }, 500, 2), 8},
		"a change of three weeks ago":   {only(func(day int) bool { return day >= 14 && day <= 35 }, 20, 1), 80},
		"an event on the very same day": {only(func(day int) bool { return day == 35 }, 40, 2), 8},
	} {
		m := town(c.atVenue)
		_, forecast := m.Forecast(m.Place(0, venue), evening(35), event.Surge)
		if got := forecast.Mean(); math.Abs(got/c.want-1) > 0.15 {
			t.Errorf("%s: expected %.1f, want about %v", name, got, c.want)
		}
	}
}

func TestFitNoiseRecoversTheSwayDespiteEvents(t *testing.T) {
	const sway = 0.04
	source := rand.NewPCG(1, 1)
	var probes []Probe
	for i := range 2000 {
		mean := float64(20 + i%200)
		// Windows are hit in proportion to their rate, which adds one to its shape.
		rate := distuv.Gamma{Alpha: 1/sway + 1, Beta: 1 / sway / mean, Src: source}.Rand()
		if i%20 == 0 {
			rate *= 4
		}
		probes = append(probes, Probe{Observed: float32(1 + distuv.Poisson{Lambda: rate, Src: source}.Rand()), Mean: float32(mean), Shape: 1e6})
	}
	noise := fitNoise(probes, Noise{Clump: 0.3, Sway: 0.5})
	if got, want := noise.Inflation(100), 1+100*sway; math.Abs(got/want-1) > 0.25 {
		t.Errorf("fitted %+v, which inflates a mean of 100 by %.1f; want %v", noise, got, want)
	}
}
