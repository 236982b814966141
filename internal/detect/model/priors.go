package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/parallel"
)

// Priors are what a region says of its subjects in general. Each subject is shrunk towards them.
type Priors struct {
	Params
	Kinds       Kinds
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

// Learn fits a sample of each class, and the class to its sample, in turn.
func Learn(view counts.View, p Params) *Priors {
	const cityRounds, rounds, usualUses = 3, 2, 96
	m := &Model{View: view, Priors: &Priors{Params: p}, frame: newFrame(&view, &p)}
	m.Priors.Kinds = learnKinds(&view, m.frame)
	start := p.Spread.Start
	start.Clump += max(0, float64(view.Posts)/float64(max(view.Rows, 1))-1) // a row that stands for many is a group
	for class := range counts.Classes {
		m.Priors.Dispersions[class] = Dispersions{start, start, start}
	}
	for range cityRounds {
		m.fitCity()
		m.learnClass(counts.CityClass, []*Baseline{m.city}, start)
	}
	m.fitCity()
	m.Priors.Shares = m.learnShares()
	for _, id := range view.Common() {
		m.Priors.Common = append(m.Priors.Common, CommonTag{id, view.Tags.Samples[id].Draw(usualUses)})
	}
	for class := range counts.Classes {
		sample := m.sample(class)
		for round := 0; round < rounds && len(sample) > 0; round++ {
			baselines := make([]*Baseline, len(sample))
			parallel.Each(len(sample), func(i int) { baselines[i] = m.Baseline(sample[i]) })
			m.learnClass(class, baselines, start)
		}
	}
	return m.Priors
}

func (m *Model) learnClass(class counts.Class, sample []*Baseline, start Dispersion) {
	for window := range windowHours {
		var pooled moments
		for _, b := range sample {
			// However well one subject is measured, it is one of the class, and the others differ from it.
			own, guess := b.moments[window], m.Priors.Dispersions[class][window]
			clump, rate := guess.Clump+slightest.Clump, guess.Rate+slightest.Rate
			weight := 1 / (1 + own.clumps*clump*clump + own.rates*rate*rate)
			if len(sample) == 1 {
				weight = 1
			}
			pooled.add(own, weight)
		}
		m.Priors.Dispersions[class][window], _ = pooled.solve(start, Dispersion{3 * start.Clump, 3 * start.Rate})
	}
}

// sample draws subjects of a class, the busy ones more often, as the search meets them.
func (m *Model) sample(class counts.Class) (sample []counts.Selection) {
	n := m.Priors.Spread.Sample
	switch class {
	case counts.CityClass:
	case counts.TagClass, counts.WordClass:
		var tags []ranked[string]
		for id, name := range m.View.Tags.Names {
			if size := m.View.Tags.Counts[id].Size(); size > 0 && (counts.Subject{Tag: name}).Class() == class {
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
		cell, priority := view.Grid.Cell(int32(id)), float64(view.Grid.Counts[id].Size())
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
