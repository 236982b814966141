package counts

import (
	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/locale/clock"
)

// Turnout says what part of some stations' count had the chance to come in on each of some days.
//
// It weighs a station by its count beside the others' on the days that it reported. A station's own mean would
// not do over months: one that is there only in summer would seem to be a larger part of the winter than it is.
type Turnout struct {
	weights   []float64
	reporting [][]float64 // by station and day
}

// Turnout fits count ~ station × day to the days on which each station reported. It is nil if there is no roster.
func (r *Roster) Turnout(days []clock.Span) *Turnout {
	const rounds = 20
	if r == nil {
		return nil
	}
	t := &Turnout{weights: make([]float64, len(r.members)), reporting: make([][]float64, len(r.members))}
	byStation, byDay, levels := make([]float64, len(r.members)), make([]float64, len(days)), make([]float64, len(days))
	for id := range r.members {
		t.weights[id], t.reporting[id] = 1, make([]float64, len(days))
		for d, day := range days {
			count := r.history.Stations.List[id].Counts.Sum(day)
			byStation[id], byDay[d] = byStation[id]+count, byDay[d]+count
			t.reporting[id][d] = min(1, r.Reporting(Selection{Stations: []int32{int32(id)}}, day))
		}
	}
	for range rounds {
		clear(levels)
		for id, reporting := range t.reporting {
			floats.AddScaled(levels, t.weights[id], reporting)
		}
		for d, exposure := range levels {
			levels[d] = byDay[d] / max(exposure, 1e-9)
		}
		for id, reporting := range t.reporting {
			t.weights[id] = byStation[id] / max(floats.Dot(levels, reporting), 1e-9)
		}
	}
	return t
}

// Of returns the part of some stations that reported on a day. With no stations, that is 1.
func (t *Turnout) Of(ids []int32, day int) float64 {
	var reported, all float64
	for i := 0; t != nil && i < len(ids); i++ {
		reported, all = reported+t.weights[ids[i]]*t.reporting[ids[i]][day], all+t.weights[ids[i]]
	}
	if all == 0 {
		return 1
	}
	return reported / all
}
