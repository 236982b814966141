package scan

import (
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
)

// Sharpen returns the square and span, close to a surge's own, that fit its crowd
// best by the rough baseline. Crowds keep to no grid and to none of a run's ratios.
func (s *Scan) Sharpen(m *baseline.Model, c Candidate) Candidate {
	c.Square = s.bestSquare(m, c)
	if start := bestStart(m, c, s.Shares.ofSquare(m, c.Square, c.Span)); start > c.Span.From || !m.Broken(clock.Span{From: start, To: c.Span.From}) {
		c.Span.From = start
	}
	return c
}

// ofSquare returns a square's share of the city in the middle of a span.
func (s *Shares) ofSquare(m *baseline.Model, square baseline.Square, span clock.Span) float64 {
	ids := make([]int32, 0, 9)
	for _, cell := range square.Cells(square.Level) {
		ids = append(ids, m.Grid.Find(cell))
	}
	return s.ofCells(ids, bandOf(m.Calendar, (span.From+span.To)/2))
}

// bestSquare tries every square of up to three cells a side among the block and the cells around it.
func (s *Scan) bestSquare(m *baseline.Model, c Candidate) baseline.Square {
	const reach = 4
	around := baseline.Square{Level: c.Square.Level, X: c.Square.X - 1, Y: c.Square.Y - 1, Side: reach}
	var ids [reach * reach]int32
	var counts [reach * reach]float64
	for i, cell := range around.Cells(around.Level) {
		if ids[i] = m.Grid.Find(cell); ids[i] != baseline.NoCell {
			counts[i] = m.Grid.Cells[ids[i]].Counts.Sum(c.Span)
		}
	}
	volume, band := max(m.Located.Sum(c.Span), 1), bandOf(m.Calendar, (c.Span.From+c.Span.To)/2)
	best, highest := c.Square, 0.0
	for side := int32(1); side < reach; side++ {
		positions := reach - side + 1
		for at := range positions * positions {
			x, y := at%positions, at/positions
			members, count := make([]int32, 0, 9), 0.0
			for i := range side * side {
				cell := (y+i/side)*reach + x + i%side
				members, count = append(members, ids[cell]), count+counts[cell]
			}
			if height := event.Surprise(count, volume*s.Shares.ofCells(members, band)); height > highest {
				best, highest = baseline.Square{Level: around.Level, X: around.X + x, Y: around.Y + y, Side: side}, height
			}
		}
	}
	return best
}

// bestStart tries every start from an hour before the candidate's own.
func bestStart(m *baseline.Model, c Candidate, share float64) clock.Slot {
	window := clock.Span{From: c.Span.From - clock.SlotsPerHour, To: c.Span.To}.Within(m.Known)
	counts := make([]float64, window.Len())
	for _, series := range m.Grid.Counts(nil, c.Square) {
		for slot, n := range series.All(window) {
			counts[slot-window.From] += float64(n)
		}
	}
	best, highest, count := c.Span.From, 0.0, 0.0
	for from := window.To - 1; from >= window.From; from-- {
		if counts[from-window.From] == 0 {
			continue
		}
		count += counts[from-window.From]
		span := clock.Span{From: from, To: window.To}
		if height := event.Surprise(count, share*max(m.Located.Sum(span), m.Usual.Sum(span), 1)); height > highest {
			best, highest = from, height
		}
	}
	return best
}
