// Package scan is an expectation-based space-time scan (Neill, 2009). Fed slot
// after slot, it follows every block of the grid, every tag and the whole city,
// and puts forward the stretches that depart most from a rough baseline.
package scan

import (
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
)

// Name is how the scan is called among the methods.
const Name = "scan"

const (
	// minLullPeople is how many a block must usually have in a day for a lull there to be provable.
	minLullPeople = 30
	// sharesDays is how far on each side the rough baseline reaches.
	sharesDays = 28
)

// Candidate is a stretch of time at a place, in a tag, or in the whole city.
type Candidate struct {
	Kind   event.Kind
	Scale  baseline.Scale
	Span   clock.Span
	Square baseline.Square // for a place
	Tag    int32           // for a tag
	height float32
	run    *Run
}

// Dismiss says that the candidate is just a habit of the place, so its run starts afresh.
func (c Candidate) Dismiss() { *c.run = Run{} }

// Busy is a block that is busy enough to be watched for lulls.
type Busy struct {
	Block int32
	Run   Run
}

// Scan is the state of the search. Its fields are exported for snapshots.
type Scan struct {
	Shares       Shares
	Blocks, Tags Watches
	Busy         []Busy
	CitySurge    Run
	CityLull     Run
	// Resumed is where the last gap ended. No candidate reaches back across it.
	Resumed clock.Slot
	// Floor is the log likelihood ratio from which a run is put to the judge.
	Floor float32
	// Volume adds up, slot by slot, what the shares are shares of.
	Volume float64

	rises, falls, cityRises, cityFalls *ratios
	cells, touched                     []baseline.Tally
	cellTallier, blockTallier          baseline.Tallier
	found                              []Candidate
}

// Learn gets ready for some days: it builds the rough baseline afresh from the
// history around them, and chooses the blocks to watch for lulls.
func (s *Scan) Learn(m *baseline.Model, days clock.Span) {
	around := days.Widen(sharesDays * clock.SlotsPerDay).Within(m.Known)
	s.Shares.learn(m, around)
	runs := make(map[int32]Run, len(s.Busy))
	for _, busy := range s.Busy {
		runs[busy.Block] = busy.Run
	}
	s.Busy = s.Busy[:0]
	least := minLullPeople * max(1, m.Coverage(around)*float64(around.Len())/clock.SlotsPerDay)
	for block := range m.Grid.Blocks {
		if s.Shares.total(m.Grid.Blocks[block][:]) >= least {
			s.Busy = append(s.Busy, Busy{Block: int32(block), Run: runs[int32(block)]})
		}
	}
}

// Require sets how strong a candidate should be to be worth the judge's time.
func (s *Scan) Require(strength float64) {
	// A strength is some 2.5 above the log likelihood ratio of the same count. A low
	// bar is that of a quiet city, whose rough baseline is rougher and needs more slack.
	const tail, busy, slack = 2.5, 12, 0.25
	s.Floor = float32(strength - tail - slack*max(0, busy-strength))
}

// Step takes the next slot and returns its candidates, which are valid until the next call.
func (s *Scan) Step(m *baseline.Model, arrivals *baseline.Arrivals) []Candidate {
	if s.rises == nil {
		s.rises, s.falls = newRatios(1.6, 3.5, 15), newRatios(0.6, 0.3, 0.05)
		s.cityRises, s.cityFalls = newRatios(1.2, 1.7, 3.5), newRatios(0.8, 0.5, 0.2)
	}
	s.Shares.cover(m)
	slot := arrivals.Slot
	if s.found = s.found[:0]; slot%clock.SlotsPerDay == 0 {
		s.Blocks.expire(slot - MaxSpan)
		s.Tags.expire(slot - MaxSpan)
	}
	coverage := m.Coverage(slot.Span())
	usual := m.Usual.Sum(slot.Span()) * coverage
	if m.Calendar.Hour(slot) != m.Calendar.Hour(slot-1) {
		s.findLulls(m, slot)
	}
	if usual == 0 {
		s.CitySurge = Run{}
		if coverage == 0 {
			s.Resumed = slot + 1
		}
		return s.best(m)
	}
	everyone := m.All.Sum(slot.Span())
	if !m.Calendar.Repeated(slot) {
		s.followCity(event.Surge, &s.CitySurge, s.cityRises, slot.Span(), everyone, usual)
	}

	const prior = 10 // keeps a quiet slot's count from swinging the level
	volume := usual * baseline.Follow((everyone+prior)/(usual+prior), event.Surge)
	s.findSurges(m, arrivals, volume)
	s.findBursts(m, arrivals, volume)
	s.Volume += volume
	return s.best(m)
}

// put puts a candidate forward, with the run that found it.
func (s *Scan) put(c Candidate, run *Run, height float32, end clock.Slot) {
	c.Span, c.height, c.run = run.until(end), height, run
	s.found = append(s.found, c)
}

func (s *Scan) followCity(kind event.Kind, run *Run, sizes *ratios, span clock.Span, count, expected float64) {
	if height := run.add(sizes, tick{span: span, count: float32(count), expected: float32(expected)}); height >= s.Floor {
		s.put(Candidate{Kind: kind, Scale: baseline.CityScale}, run, height, span.To)
	}
}

// advance brings a watch that has a count up to date, at its present share of the volume.
func (s *Scan) advance(w *Watch, slot clock.Slot, count int32, share float32, volume float64) (height float32) {
	idle := (w.Share + share) / 2 * float32(s.Volume-w.Volume)
	height = w.Run.add(s.rises, tick{slot.Span(), float32(count), share * float32(volume), idle})
	w.Volume, w.Last, w.Share, w.Hour = s.Volume+volume, slot, share, w.Hour+count
	return height
}

// touch adds up the slot's counts by block. It goes up a level at a time, since each has fewer cells than the last.
func (s *Scan) touch(m *baseline.Model, arrivals *baseline.Arrivals) {
	s.touched, s.cells = s.touched[:0], s.cells[:0]
	for _, arrival := range arrivals.Cells {
		if m.Placed(arrival.ID) {
			s.cells = append(s.cells, arrival)
		}
	}
	for i := 0; i < len(s.cells); i++ { // the cells above join the end of the list
		cell := s.cells[i]
		link := &m.Grid.Links[cell.ID]
		for _, block := range link.Blocks {
			s.touched = s.blockTallier.Add(s.touched, block, int(cell.Count))
		}
		if link.Parent != baseline.NoCell {
			s.cells = s.cellTallier.Add(s.cells, link.Parent, int(cell.Count))
		}
	}
}

func (s *Scan) findSurges(m *baseline.Model, arrivals *baseline.Arrivals, volume float64) {
	s.touch(m, arrivals)
	band := bandOf(m.Calendar, arrivals.Slot)
	located := s.Shares.Located[always] / max(s.Shares.All, 1)
	s.Blocks.reserve(len(s.touched), len(m.Grid.Blocks))
	for _, touched := range s.touched {
		block, w := touched.ID, s.Blocks.of(touched.ID)
		share := w.Share
		if int(w.Band) != band+1 {
			share, w.Band = float32(located*s.Shares.ofCells(m.Grid.Blocks[block][:], band)), int8(band+1)
		}
		if height := s.advance(w, arrivals.Slot, touched.Count, share, volume); height >= s.Floor {
			s.put(blockCandidate(m, event.Surge, block), &w.Run, height, arrivals.Slot+1)
		}
	}
}

func blockCandidate(m *baseline.Model, kind event.Kind, block int32) Candidate {
	square := m.Grid.BlockSquare(block)
	return Candidate{Kind: kind, Scale: baseline.Scale(square.Level), Square: square}
}

func (s *Scan) findBursts(m *baseline.Model, arrivals *baseline.Arrivals, volume float64) {
	s.Tags.reserve(len(arrivals.Tags), len(m.Tags.Counts))
	for _, use := range arrivals.Tags {
		tag, w := use.ID, s.Tags.of(use.ID)
		if height := s.advance(w, arrivals.Slot, use.Count, float32(s.Shares.ofTag(tag)), volume); height >= s.Floor {
			s.put(Candidate{Kind: event.Topic, Scale: baseline.TagScale, Tag: tag}, &w.Run, height, arrivals.Slot+1)
		}
	}
}

// findLulls looks back on the hour before the slot. That the slot itself is not
// silent shows that the hour was not the start of a gap.
func (s *Scan) findLulls(m *baseline.Model, slot clock.Slot) {
	hour := clock.Span{From: slot - clock.SlotsPerHour, To: slot}
	usual := m.Usual.Sum(hour) * m.Coverage(hour)
	if usual == 0 || m.Unsettled(slot) || m.Calendar.Repeated(hour.From) {
		s.CityLull = Run{}
		for i := range s.Busy {
			s.Busy[i].Run = Run{}
			s.Blocks.takeHour(s.Busy[i].Block)
		}
		return
	}
	everyone := m.All.Sum(hour)
	s.followCity(event.Lull, &s.CityLull, s.cityFalls, hour, everyone, usual)

	volume, band := m.Located.Sum(hour)*min(1, usual/max(everyone, 1)), bandOf(m.Calendar, hour.From)
	for i := range s.Busy {
		busy := &s.Busy[i]
		expected := volume * s.Shares.ofCells(m.Grid.Blocks[busy.Block][:], band)
		if height := busy.Run.add(s.falls, tick{span: hour, count: float32(s.Blocks.takeHour(busy.Block)), expected: float32(expected)}); height >= s.Floor {
			s.put(blockCandidate(m, event.Lull, busy.Block), &busy.Run, height, slot)
		}
	}
}
