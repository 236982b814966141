package entropy

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/stat/entropy"
)

// decimals is how exactly entropies are given.
const decimals = 6

// Score turns a track into symbols, follows each weekday's entropy, and ranks the days.
func Score(track Track, in paper.Input, options Options) Analysis {
	s := scorer{
		options: options, track: track, lattice: newLattice(track, in.Extent, options), local: clock.New(in.Zone),
		symbols: make([]symbol, len(track.Stops)), changes: make([]float64, len(track.Stops)),
		centroids: make([]Centroid, 0, len(track.Stops)*options.Centroids),
	}
	analysis := Analysis{Days: make([]Day, track.Last-track.First+1), Slots: make([]Slot, len(track.Stops))}
	var weekdays [7]sequence
	ranked, from := make([]*paper.RankedDay, len(analysis.Days)), 0
	for i := range analysis.Days {
		date, to := track.First+event.Date(i), from
		for to < len(track.Stops) && track.Stops[to].Date == date {
			to++
		}
		analysis.Days[i] = s.day(&weekdays[date.Weekday()], date, from, analysis.Slots[from:to])
		ranked[i], from = &analysis.Days[i].RankedDay, to
	}
	analysis.Grid = s.lattice.describe(s.symbols)
	analysis.Threshold = paper.Rank(ranked, paper.Exponential)
	if !options.Cumulative {
		markEchoes(analysis.Days, options.Weeks)
	}
	return analysis
}

// sequence is the symbols of one weekday.
type sequence struct {
	window, all entropy.Counter[symbol]
	queue       []int      // the stops in the window, oldest first
	since       event.Date // when the window last began to fill
	ended       float64    // the scored entropy when this weekday last ended
}

type scorer struct {
	options Options
	track   Track
	lattice lattice
	local   *clock.Clock
	symbols []symbol
	// These back the slots' fields, which saves two allocations a slot.
	changes   []float64
	centroids []Centroid
}

// day feeds a weekday's sequence the stops of one date, from the given one on, and fills in their slots.
func (s *scorer) day(q *sequence, date event.Date, first int, slots []Slot) Day {
	if q.window.Len() == 0 && (q.all.Len() == 0 || !s.options.Cumulative) {
		q.since = date
	}
	scored := len(slots) > 0 && int(date-q.since) >= 7*s.options.Weeks
	for i := range slots {
		n := first + i
		stop := s.track.Stops[n]
		s.symbols[n] = s.lattice.symbol(stop)
		q.window.Add(s.symbols[n])
		q.all.Add(s.symbols[n])
		q.queue = append(q.queue, n)
		s.slide(q, stop.Wall)

		windowed, cumulative, judged := s.entropies(q)
		slots[i] = Slot{
			Date: date, Start: s.local.Time(stop.Start), End: s.local.Time(stop.End), Posts: stop.Posts,
			Centroids: s.shown(stop), Windowed: windowed, Cumulative: cumulative,
		}
		if scored {
			s.changes[n] = round.To(judged-q.ended, decimals)
			slots[i].Change = &s.changes[n]
		}
	}
	s.slide(q, min(midnight(date+1)-1, s.track.Until))

	windowed, cumulative, judged := s.entropies(q)
	day := Day{RankedDay: paper.RankedDay{Date: date}, Symbols: len(slots), Windowed: windowed, Cumulative: cumulative}
	if scored {
		day.Change = round.To(judged-q.ended, decimals)
		day.Score = new(math.Abs(day.Change))
	}
	q.ended = judged
	return day
}

// slide drops the symbols that are a whole window old, or older, at a reading of the local clock.
func (s *scorer) slide(q *sequence, wall int64) {
	oldest := wall - int64(s.options.Weeks)*7*clock.SecondsPerDay
	for len(q.queue) > 0 && s.track.Stops[q.queue[0]].Wall <= oldest {
		q.window.Remove(s.symbols[q.queue[0]])
		q.queue = q.queue[1:]
	}
}

// entropies returns both entropies, and again the one by which days are judged.
func (s *scorer) entropies(q *sequence) (windowed, cumulative, judged float64) {
	windowed, cumulative = round.To(q.window.Bits(), decimals), round.To(q.all.Bits(), decimals)
	if s.options.Cumulative {
		return windowed, cumulative, cumulative
	}
	return windowed, cumulative, windowed
}

func (s *scorer) shown(stop Stop) []Centroid {
	from := len(s.centroids)
	for _, place := range stop.Places {
		if place.Shown {
			s.centroids = append(s.centroids, Centroid{round.Point(place.Point), s.lattice.cell(place.Point)})
		}
	}
	return slices.Clip(s.centroids[from:])
}

// markEchoes marks the days, of consecutive dates, on which an anomalous day left
// the window and entropy moved back. An echo was an ordinary day, so it has no echo.
func markEchoes(days []Day, weeks int) {
	for i := 7 * weeks; i < len(days); i++ {
		day, left := &days[i], &days[i-7*weeks]
		day.EchoOf = nil
		if left.Anomalous && left.EchoOf == nil && day.Change*left.Change < 0 {
			day.EchoOf = new(left.Date)
		}
	}
}
