package scan

import (
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
)

// The week is cut into bands: every two hours, on working days and at weekends.
const (
	bandHours = 2
	bands     = 2 * 24 / bandHours
)

func bandOf(calendar *clock.Calendar, slot clock.Slot) int {
	band := calendar.Hour(slot) / bandHours
	if calendar.Weekend(slot) {
		band += bands / 2
	}
	return band
}

// always stands, after the bands, for all of them together.
const always = bands

// CellShare is a cell's count at all times. If that is enough for its bands to say
// anything, it has a row in each of them too.
type CellShare struct {
	Count uint32
	Row   int32
}

// Shares is a rough, quick baseline: each cell's share of the city in each band,
// and each tag's share at any time. It only decides what the judge gets to see.
type Shares struct {
	Cells   []CellShare
	Bands   [bands][]uint32 // by band first, since a slot reads only its own
	Located [bands + 1]float64
	Tags    []float64
	All     float64
}

// learn starts afresh from a span of the history.
func (s *Shares) learn(m *baseline.Model, span clock.Span) {
	const enoughForBands = 6
	*s = Shares{Cells: s.Cells, Bands: s.Bands, Tags: grown(s.Tags, len(m.Tags.Counts)), All: m.All.Sum(span)}
	s.cover(m)
	for band := range s.Bands {
		s.Bands[band] = append(s.Bands[band][:0], 0)
	}
	bandAt := make([]uint8, span.Len())
	for slot := span.From; slot < span.To; slot++ {
		band, n := bandOf(m.Calendar, slot), m.Located.Sum(slot.Span())
		bandAt[slot-span.From], s.Located[band], s.Located[always] = uint8(band), s.Located[band]+n, s.Located[always]+n
	}
	for id := range m.Grid.Cells {
		series, cell := &m.Grid.Cells[id].Counts, s.cell(int32(id))
		if *cell = (CellShare{Count: uint32(series.Sum(span))}); cell.Count < enoughForBands {
			continue
		}
		var counts [bands]uint32
		for slot, n := range series.All(span) {
			counts[bandAt[slot-span.From]] += uint32(n)
		}
		for band, n := range counts {
			s.Bands[band] = append(s.Bands[band], n)
		}
		cell.Row = int32(len(s.Bands[0]) - 1)
	}
	for id := range s.Tags {
		s.Tags[id] = m.Tags.Counts[id].Sum(span)
	}
}

// Add counts arrivals in, or with a weight of -1 takes them out. An archive takes
// each day out while it is scanned, so that an event cannot hide itself.
func (s *Shares) Add(m *baseline.Model, arrivals *baseline.Arrivals, weight float64) {
	if arrivals.Slot.Span().Overlap(m.Known) == 0 {
		return
	}
	band := bandOf(m.Calendar, arrivals.Slot)
	for _, arrival := range arrivals.Cells {
		n := weight * float64(arrival.Count)
		if s.All += n; !m.Placed(arrival.ID) {
			continue
		}
		s.Located[band], s.Located[always] = s.Located[band]+n, s.Located[always]+n
		for id := arrival.ID; id != baseline.NoCell; id = m.Grid.Links[id].Parent {
			s.cell(id).Count += uint32(int32(n))
			if row := s.cell(id).Row; row > 0 {
				s.Bands[band][row] += uint32(int32(n))
			}
		}
	}
	for _, use := range arrivals.Tags {
		s.Tags[use.ID] += weight * float64(use.Count)
	}
}

// ofCells returns the share of some cells together in a band, leaning on their share at any time.
func (s *Shares) ofCells(cells []int32, band int) float64 {
	const unseen, lean = 0.5, 2
	var inBand, ever, banded int64
	for _, id := range cells {
		cell := s.cell(id)
		inBand += int64(s.Bands[band][cell.Row])
		ever += int64(cell.Count)
		banded += int64(cell.Count) * int64(min(cell.Row, 1))
	}
	everyone := s.Located[always] + 1
	return (float64(inBand)+lean)/(s.Located[band]+lean*everyone/(float64(banded)+unseen)) + float64(ever-banded)/everyone
}

// cell returns a cell's share. NoCell has an empty one, as has row 0 of the
// bands, which spares ofCells two branches that cannot be predicted.
func (s *Shares) cell(id int32) *CellShare { return &s.Cells[id-baseline.NoCell] }

// cover makes room for cells that are newer than the shares.
func (s *Shares) cover(m *baseline.Model) { s.Cells = grown(s.Cells, len(m.Grid.Cells)+1) }

// total returns the count of some cells at all times.
func (s *Shares) total(cells []int32) (sum float64) {
	for _, id := range cells {
		sum += float64(s.cell(id).Count)
	}
	return sum
}

func (s *Shares) ofTag(id int32) float64 {
	var uses float64
	if int(id) < len(s.Tags) {
		uses = s.Tags[id]
	}
	return (uses + 1) / (s.All + 1)
}

// grown returns the list with at least n items.
func grown[T any](list []T, n int) []T {
	if n <= len(list) {
		return list
	}
	if n > cap(list) {
		list = append(make([]T, 0, n+n/8), list...)
	}
	return list[:n]
}
