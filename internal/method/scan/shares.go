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

// Profile is a count in each band, and then in all.
type Profile [bands + 1]float32

func (p *Profile) add(band int, n float32) { p[band], p[bands] = p[band]+n, p[bands]+n }

// Shares is a rough, quick baseline: each cell's share of the city in each band,
// and each tag's share at any time. It only decides what the judge gets to see.
type Shares struct {
	Cells   []Profile
	Located Profile
	Tags    []float32
	All     float32
}

// learn starts afresh from a span of the history.
func (s *Shares) learn(m *baseline.Model, span clock.Span) {
	clear(s.Cells)
	*s = Shares{Cells: grown(s.Cells, len(m.Grid.Cells)), Tags: grown(s.Tags, len(m.Tags.Counts))}
	band := make([]uint8, span.Len())
	for slot := span.From; slot < span.To; slot++ {
		band[slot-span.From] = uint8(bandOf(m.Calendar, slot))
		s.Located.add(int(band[slot-span.From]), float32(m.Located.Sum(slot.Span())))
	}
	s.All = float32(m.All.Sum(span))
	for id := range s.Cells {
		profile := &s.Cells[id]
		for slot, n := range m.Grid.Cells[id].Counts.All(span) {
			profile.add(int(band[slot-span.From]), float32(n))
		}
	}
	for id := range s.Tags {
		s.Tags[id] = float32(m.Tags.Counts[id].Sum(span))
	}
}

// Add counts arrivals in, or with a weight of -1 takes them out. An archive takes
// each day out while it is scanned, so that an event cannot hide itself.
func (s *Shares) Add(m *baseline.Model, arrivals *baseline.Arrivals, weight float32) {
	if arrivals.Slot.Span().Overlap(m.Known) == 0 {
		return
	}
	band := bandOf(m.Calendar, arrivals.Slot)
	for _, arrival := range arrivals.Cells {
		n := weight * float32(arrival.Count)
		if s.All += n; !m.Placed(arrival.ID) {
			continue
		}
		s.Located.add(band, n)
		for id := arrival.ID; id != baseline.NoCell; id = m.Grid.Links[id].Parent {
			s.Cells[id].add(band, n)
		}
	}
	for _, use := range arrivals.Tags {
		s.Tags[use.ID] += weight * float32(use.Count)
	}
}

// ofCells returns the share of some cells together in a band, leaning on their share at any time.
func (s *Shares) ofCells(cells []int32, band int) float32 {
	const unseen, lean = 0.5, 2
	var inBand, always float32
	for _, id := range cells {
		if id != baseline.NoCell && int(id) < len(s.Cells) {
			inBand, always = inBand+s.Cells[id][band], always+s.Cells[id][bands]
		}
	}
	return (max(inBand, 0) + lean) / (max(s.Located[band], 0) + lean*(s.Located[bands]+1)/(max(always, 0)+unseen))
}

func (s *Shares) ofTag(id int32) float32 {
	var uses float32
	if int(id) < len(s.Tags) {
		uses = max(s.Tags[id], 0)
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
