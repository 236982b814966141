// Package scan is an expectation-based space-time scan (Neill, 2009). Fed slot
// after slot, it follows every block of the grid, every tag and the whole city,
// and puts forward the stretches that depart most from a rough baseline.
package scan

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/event"
)

// Name is how the scan is called among the methods.
const Name = "scan"

const (
	// perSlot caps the candidates of each scale and kind in a slot, which bounds the judge's work.
	perSlot = 8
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

// Watch follows a block of 2 by 2 cells, or a tag. It is brought up to date only
// when it gets a count, so the work follows the posts and not the area.
type Watch struct {
	Run    Run
	Volume float64 // the scan's volume when it was last brought up to date
	Share  float32
	Band   int8 // that Share is for, plus one; 0 if it is stale
	Count  int32 // in the slot at hand
	Hour   int32 // since the hour began; kept up only for busy blocks
}

// Busy is a block that is busy enough to be watched for lulls.
type Busy struct {
	Block int32
	Run   Run
}

// Scan is the state of the search. Its fields are exported for snapshots.
type Scan struct {
	Shares       Shares
	Blocks, Tags []Watch
	Busy         []Busy
	CitySurge    Run
	CityLull     Run
	// Floor is the log likelihood ratio from which a run is put to the judge.
	Floor float32
	// Volume adds up, slot by slot, what the shares are shares of.
	Volume float64

	rises, falls, cityRises, cityFalls *ratios
	touched                            []int32
	found                              []Candidate
}

// Learn builds the rough baseline afresh for some days, from the history around them.
func (s *Scan) Learn(m *baseline.Model, days clock.Span) {
	s.Shares.learn(m, days.Widen(sharesDays*clock.SlotsPerDay).Within(m.Known))
}

// BeginDay chooses the blocks to watch for lulls, and sets how strong a candidate must be.
func (s *Scan) BeginDay(m *baseline.Model, day clock.Span, strength float64) {
	// A strength is some 2.5 above the log likelihood ratio of the same count, and the rough baseline errs.
	const tailBonus = 3.5
	s.Floor = float32(strength - tailBonus)
	runs := make(map[int32]Run, len(s.Busy))
	for _, busy := range s.Busy {
		runs[busy.Block] = busy.Run
	}
	s.Busy = s.Busy[:0]
	least := minLullPeople * s.Shares.Located[bands] / float32(max(m.Usual.Sum(day), 1))
	for block := range s.Shares.Cells {
		var people float32
		for _, id := range m.Grid.Links[block].Members {
			if id != baseline.NoCell {
				people += s.Shares.Cells[id][bands]
			}
		}
		if people > 0 && people >= least {
			s.Busy = append(s.Busy, Busy{Block: int32(block), Run: runs[int32(block)]})
		}
	}
}

// ForgetTags clears what is held for tag numbers that are free to be given out again.
func (s *Scan) ForgetTags(free []int32) {
	for _, id := range free {
		if int(id) < len(s.Tags) {
			s.Tags[id] = Watch{}
		}
	}
}

// Step takes the next slot and returns its candidates, which are valid until the next call.
func (s *Scan) Step(m *baseline.Model, arrivals *baseline.Arrivals) []Candidate {
	if s.rises == nil {
		s.rises, s.falls = newRatios(1.6, 3.5, 15), newRatios(0.6, 0.3, 0.05)
		s.cityRises, s.cityFalls = newRatios(1.2, 1.7, 3.5), newRatios(0.8, 0.5, 0.2)
	}
	s.Blocks, s.Tags, s.found = grown(s.Blocks, len(m.Grid.Cells)), grown(s.Tags, len(m.Tags.Counts)), s.found[:0]
	slot := arrivals.Slot
	coverage := m.Coverage(slot.Span())
	usual := m.Usual.Sum(slot.Span()) * coverage
	if m.Calendar.Hour(slot) != m.Calendar.Hour(slot-1) {
		s.findLulls(m, slot)
		for _, busy := range s.Busy {
			s.Blocks[busy.Block].Hour = 0
		}
	}
	if usual == 0 {
		s.CitySurge = Run{}
		return s.best(m)
	}
	everyone := m.All.Sum(slot.Span())
	s.note(Candidate{Kind: event.Surge, Scale: baseline.CityScale}, &s.CitySurge, s.cityRises, slot.Span(), everyone, usual)

	const prior = 10 // keeps a quiet slot's count from swinging the level
	volume := usual * baseline.Follow((everyone+prior)/(usual+prior), event.Surge)
	s.findSurges(m, arrivals, volume)
	s.findBursts(m, arrivals, volume)
	s.Volume += volume
	return s.best(m)
}

func (s *Scan) note(c Candidate, run *Run, sizes *ratios, span clock.Span, count, expected float64) {
	if height, start := run.add(sizes, span, float32(count), float32(expected)); height >= s.Floor {
		c.Span, c.height, c.run = clock.Span{From: start, To: span.To}, height, run
		s.found = append(s.found, c)
	}
}

func (s *Scan) touch(watches []Watch, id, count int32) {
	if watches[id].Count == 0 {
		s.touched = append(s.touched, id)
	}
	watches[id].Count += count
}

// advance brings a watch that has a count up to date, at its present share of the volume.
func (s *Scan) advance(w *Watch, slot clock.Slot, share float32, volume float64) (height float32, start clock.Slot) {
	w.Run.idle(s.rises, (w.Share+share)/2*float32(s.Volume-w.Volume))
	height, start = w.Run.add(s.rises, slot.Span(), float32(w.Count), share*float32(volume))
	w.Volume, w.Share, w.Hour, w.Count = s.Volume+volume, share, w.Hour+w.Count, 0
	return height, start
}

func (s *Scan) findSurges(m *baseline.Model, arrivals *baseline.Arrivals, volume float64) {
	links := m.Grid.Links
	s.touched = s.touched[:0]
	for _, arrival := range arrivals.Cells {
		if !m.Placed(arrival.ID) {
			continue
		}
		for id := arrival.ID; id != baseline.NoCell; id = links[id].Parent {
			for _, block := range links[id].Blocks {
				s.touch(s.Blocks, block, arrival.Count)
			}
		}
	}
	band := bandOf(m.Calendar, arrivals.Slot)
	located := s.Shares.Located[bands] / max(s.Shares.All, 1)
	for _, block := range s.touched {
		w := &s.Blocks[block]
		share := w.Share
		if int(w.Band) != band+1 {
			share, w.Band = located*s.Shares.ofCells(links[block].Members[:], band), int8(band+1)
		}
		if height, start := s.advance(w, arrivals.Slot, share, volume); height >= s.Floor {
			c := blockCandidate(event.Surge, &m.Grid.Cells[block])
			c.Span, c.height, c.run = clock.Span{From: start, To: arrivals.Slot + 1}, height, &w.Run
			s.found = append(s.found, c)
		}
	}
}

func blockCandidate(kind event.Kind, corner *baseline.Cell) Candidate {
	square := corner.Square
	square.Side = 2
	return Candidate{Kind: kind, Scale: baseline.Scale(square.Level), Square: square}
}

func (s *Scan) findBursts(m *baseline.Model, arrivals *baseline.Arrivals, volume float64) {
	s.touched = s.touched[:0]
	for _, use := range arrivals.Tags {
		s.touch(s.Tags, use.ID, use.Count)
	}
	for _, tag := range s.touched {
		w := &s.Tags[tag]
		if height, start := s.advance(w, arrivals.Slot, s.Shares.ofTag(tag), volume); height >= s.Floor {
			span := clock.Span{From: start, To: arrivals.Slot + 1}
			s.found = append(s.found, Candidate{Kind: event.Topic, Scale: baseline.TagScale, Span: span, Tag: tag, height: height, run: &w.Run})
		}
	}
}

// findLulls looks back on the hour before the slot. That the slot itself is not
// silent shows that the hour was not the start of a gap.
func (s *Scan) findLulls(m *baseline.Model, slot clock.Slot) {
	hour := clock.Span{From: slot - clock.SlotsPerHour, To: slot}
	usual := m.Usual.Sum(hour) * m.Coverage(hour)
	if usual == 0 || m.Unsettled(slot) {
		s.CityLull = Run{}
		for i := range s.Busy {
			s.Busy[i].Run = Run{}
		}
		return
	}
	everyone := m.All.Sum(hour)
	s.note(Candidate{Kind: event.Lull, Scale: baseline.CityScale}, &s.CityLull, s.cityFalls, hour, everyone, usual)

	volume, band := m.Located.Sum(hour)*min(1, usual/max(everyone, 1)), bandOf(m.Calendar, hour.From)
	for i := range s.Busy {
		busy := &s.Busy[i]
		corner := &m.Grid.Cells[busy.Block]
		count := s.Blocks[busy.Block].Hour
		s.note(blockCandidate(event.Lull, corner), &busy.Run, s.falls, hour, float64(count), volume*float64(s.Shares.ofCells(m.Grid.Links[busy.Block].Members[:], band)))
	}
}

// best returns the highest candidates of each scale and kind, without those that overlap a higher one.
func (s *Scan) best(m *baseline.Model) []Candidate {
	slices.SortFunc(s.found, func(a, b Candidate) int {
		if order := cmp.Or(cmp.Compare(a.Scale, b.Scale), cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.height, a.height)); order != 0 {
			return order
		}
		if a.Scale == baseline.TagScale {
			return cmp.Compare(m.Tags.Names[a.Tag], m.Tags.Names[b.Tag])
		}
		return cmp.Or(cmp.Compare(a.Square.X, b.Square.X), cmp.Compare(a.Square.Y, b.Square.Y))
	})
	kept, group := s.found[:0], 0
	for _, c := range s.found {
		if len(kept) > group && (kept[group].Scale != c.Scale || kept[group].Kind != c.Kind) {
			group = len(kept)
		}
		overlaps := func(higher Candidate) bool { return c.Scale < baseline.Levels && higher.Square.Apart(c.Square) < 0 }
		if len(kept)-group < perSlot && !slices.ContainsFunc(kept[group:], overlaps) && s.beyondNoise(m, c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// beyondNoise reports whether a candidate is still worth judging once counts are
// allowed to vary more than Poisson's, which in a large block is much more.
func (s *Scan) beyondNoise(m *baseline.Model, c Candidate) bool {
	expected := m.Usual.Sum(c.Span)
	if c.Scale == baseline.TagScale {
		expected *= float64(s.Shares.ofTag(c.Tag))
	} else if c.Scale != baseline.CityScale {
		expected *= s.Shares.ofSquare(m, c.Square, c.Span)
	}
	const benefitOfDoubt = 0.75
	return float64(c.height) >= float64(s.Floor)*max(1, m.Spread.At(c.Scale, c.Span).Inflation(expected)*benefitOfDoubt)
}
