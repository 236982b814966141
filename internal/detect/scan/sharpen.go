package scan

import (
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Sharpen returns the square and span, close to a local surge's own, that fit its crowd best
// by the rough shares: crowds keep to no grid and to none of a run's ratios.
func (s *Scan) Sharpen(m *model.Model, coverage *counts.Coverage, c Candidate) Candidate {
	c.Subject.Square = s.bestSquare(m, c)
	window := clock.Span{From: c.Span.From - clock.SlotsPerHour, To: c.Span.To}.Within(coverage.Span)
	window.From = coverage.Resumed(window)
	bySlot := m.View.Select(c.Subject).BySlot(window)
	cells := m.View.Grid.Within(make([]int32, 0, 9), c.Subject.Square)

	var count, expected, highest float64
	band, share := -1, 0.0
	for from := window.To - 1; from >= window.From; from-- {
		if now := m.Band(from); now != band {
			band, share = now, float64(m.Priors.Shares.OfCells(now, cells))
		}
		count, expected = count+bySlot[from-window.From], expected+share*max(0, *s.volume(from)-*s.volume(from - 1))
		if bySlot[from-window.From] == 0 || expected == 0 {
			continue
		}
		if height := negbin.PoissonDeviance(count, expected); height > highest {
			c.Span.From, highest = from, height
		}
	}
	return c
}

// bestSquare tries every square of up to three cells a side among the block and the cells around it.
func (s *Scan) bestSquare(m *model.Model, c Candidate) counts.Square {
	const reach = 4
	block := c.Subject.Square
	around := counts.Square{Level: block.Level, X: block.X - 1, Y: block.Y - 1, Side: reach}
	var exposure model.ByBand
	for slot := c.Span.From; slot < c.Span.To; slot++ {
		exposure[m.Band(slot)] += max(0, *s.volume(slot)-*s.volume(slot - 1))
	}
	var seen, due [reach * reach]float64
	for i, cell := range around.Cells(around.Level) {
		seen[i], due[i] = m.View.CountIn(cell, c.Span), m.Priors.Shares.Cells.Expected(&exposure, m.View.Grid.Find(cell))
	}
	unseen := float64(m.Priors.Shares.Unseen) * exposure.Sum()
	best, highest := block, 0.0
	for side := int32(1); side < reach; side++ {
		positions := reach - side + 1
		for at := range positions * positions {
			x, y := at%positions, at/positions
			count, expected := 0.0, unseen
			for i := range side * side {
				cell := (y+i/side)*reach + x + i%side
				count, expected = count+seen[cell], expected+due[cell]
			}
			if height := negbin.PoissonDeviance(count, expected); height > highest {
				best, highest = counts.Square{Level: around.Level, X: around.X + x, Y: around.Y + y, Side: side}, height
			}
		}
	}
	return best
}
