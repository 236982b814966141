package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// Priors are what a region says of its subjects in general. Each subject is shrunk towards them.
type Priors struct {
	Kinds Kinds
	// OnePlace is the square that holds nearly all of the count, if there is one, as when the posts are only an arena's.
	OnePlace counts.Square
	// Week is the city's usual count in each slot from Monday's midnight.
	Week [clock.SlotsPerWeek]float64
	// Rest is how much a holiday is like a day of rest, from 0 to 1.
	Rest        float64
	Dispersions [counts.Classes]Dispersions
	Shares      Shares
	// Common are the tags that are followed place by place.
	Common []CommonTag
}

// CommonTag is a tag, with some of its uses that say roughly where it is usual.
type CommonTag struct {
	ID    int32
	Usual []counts.Use
}

// learn fits the priors and the city to each other.
func (m *Model) learn() {
	const usualUses = 96
	m.Priors = &Priors{Kinds: learnKinds(&m.View, m.frame), OnePlace: m.findOnePlace()}
	start := m.Params.Spread.Start
	// A row that stands for many is a group. A station's reading may hold groups of any size, so only measuring can tell.
	rowSize, prior := float64(m.View.Posts)/float64(max(m.View.Rows, 1)), start
	if m.roster == nil {
		start.Clump += max(0, rowSize-1)
		prior = start
	} else {
		prior.Clump += math.Sqrt(rowSize)
	}
	for class := range counts.Classes {
		m.Priors.Dispersions[class] = Dispersions{start, start, start}
	}
	// From a wide start, a storm that fills a quarter of a short record would pass for the city's scatter.
	narrow := Dispersion{start.Clump, m.Params.Spread.CityFloor}
	m.Priors.Dispersions[counts.CityClass] = Dispersions{narrow, narrow, narrow}
	m.fitCity()
	m.learnClass(counts.CityClass, prior)
	m.fitCity()
	m.learnWeek()
	m.fitExposure()
	m.learnRest()
	m.Priors.Shares = m.learnShares()
	for _, id := range m.View.Common() {
		m.Priors.Common = append(m.Priors.Common, CommonTag{id, m.View.Tags.Samples[id].Draw(usualUses)})
	}
	parallel.Each(int(counts.Classes), func(class int) {
		if counts.Class(class) != counts.CityClass {
			m.learnClass(counts.Class(class), prior)
		}
	})
}

func (m *Model) findOnePlace() counts.Square {
	const widest = 2 // the level of a square of about a kilometre
	all := m.View.All.Sum(m.view)
	for level := range int32(widest + 1) {
		for _, cell := range largestCells(&m.View, level, 1, false) {
			square := counts.Square{Level: level, X: cell.X - 1, Y: cell.Y - 1, Side: 3}
			if m.View.SelectSquares(counts.Class(level), square).Sum(m.view) >= m.Params.Follow.OnePlace*all {
				return square
			}
		}
	}
	return counts.Square{}
}

// learnClass measures the dispersion of some spans of a sample of subjects, and fits the class to them, in turn.
func (m *Model) learnClass(class counts.Class, prior Dispersion) {
	const rounds, spansEach = 2, 3
	sample := []*Baseline{m.city}
	if class != counts.CityClass {
		sample = nil
		for _, selection := range m.sample(class) {
			sample = append(sample, m.Baseline(selection))
		}
	}
	measured := make([]scatter, spansEach*m.Params.Spread.Sample)
	for round := 0; round < rounds && len(sample) > 0; round++ {
		for window, hours := range windowHours {
			spans := measured[:len(measured)/(window+1)] // a day has fewer of the long ones
			for i := range spans {
				from := m.days*clock.SlotsPerDay + m.spreadOverWeek(i, len(spans))/clock.SlotsPerHour/hours*hours*clock.SlotsPerHour
				spans[i] = sample[i%len(sample)].believe(ticks{from, from + hours*clock.SlotsPerHour}, Even).measured
			}
			own := &m.Priors.Dispersions[class][window]
			*own = fitDispersion(spans, prior, *own)
		}
	}
}

// spreadOverWeek returns the ith of n ticks of a week, which lie on all its days and thickest when most people post.
func (m *Model) spreadOverWeek(i, n int) int {
	left := floats.Sum(m.rhythm[:]) * (float64(i) + 0.5) / float64(n)
	at := 0
	for ; at < len(m.rhythm)-1 && left > m.rhythm[at]; at++ {
		left -= m.rhythm[at]
	}
	return i%daysPerWeek*clock.SlotsPerDay + at
}

// sample draws subjects of a class, the busy ones more often, as the search meets them.
func (m *Model) sample(class counts.Class) (sample []counts.Selection) {
	n := m.Params.Spread.Sample
	switch class {
	case counts.TagClass, counts.WordClass:
		var tags []ranked[string]
		for id, name := range m.View.Tags.Names {
			if size := m.View.Tags.Counts[id].Size; size > 0 && (counts.Subject{Tag: name}).Class() == class {
				tags = append(tags, ranked[string]{name, float64(size) / uniform(xxh3.HashString(name))})
			}
		}
		for _, name := range highest(tags, n, cmp.Compare) {
			sample = append(sample, m.View.Select(counts.Subject{Tag: name}))
		}
	default:
		for _, cell := range largestCells(&m.View, int32(class), n, true) {
			cell.Side = 2
			sample = append(sample, m.View.SelectSquares(class, cell))
		}
	}
	return sample
}

// largestCells returns the cells of a level with the most counts or, by lot, with chances in proportion to them.
func largestCells(view *counts.View, level int32, n int, byLot bool) []counts.Square {
	var cells []ranked[counts.Square]
	var name []byte
	for id := range view.Grid.Counts {
		cell, priority := view.Grid.Cell(int32(id)), float64(view.Grid.Counts[id].Size)
		if cell.Level != level || priority == 0 {
			continue
		}
		if byLot {
			name = fmt.Append(name[:0], cell.X, cell.Y)
			priority /= uniform(xxh3.Hash(name))
		}
		cells = append(cells, ranked[counts.Square]{cell, priority})
	}
	return highest(cells, n, counts.Square.Compare)
}

// uniform turns a hash into a number above 0 and up to 1.
func uniform(hash uint64) float64 { return float64(hash>>32+1) / (1 << 32) }

type ranked[T any] struct {
	item     T
	priority float64
}

func highest[T any](list []ranked[T], n int, tie func(a, b T) int) []T {
	slices.SortFunc(list, func(a, b ranked[T]) int {
		if a.priority != b.priority {
			return cmp.Compare(b.priority, a.priority)
		}
		return tie(a.item, b.item)
	})
	items := make([]T, min(n, len(list)))
	for i := range items {
		items[i] = list[i].item
	}
	return items
}
