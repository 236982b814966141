// Package scan is an expectation-based space-time scan (Neill, 2009). Fed slot
// after slot, it follows every block of the grid, every tag and the whole city,
// and puts forward the stretches that depart most from the model's rough shares.
package scan

import (
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
)

// Name is how the scan is called among the methods.
const Name = "scan"

// The sizes of change that are looked for. Each also finds those near it, with little loss.
var (
	rises, falls         = newRatios([3]float64{1.6, 3.5, 15}), newRatios([3]float64{0.6, 0.3, 0.05})
	cityRises, cityFalls = newRatios([3]float64{1.2, 1.7, 3.5}), newRatios([3]float64{0.8, 0.5, 0.2})
)

// minLullPeople is how many a block must usually have in a day for a lull there to be provable.
const minLullPeople = 30

// Candidate is a stretch of time at a place, in a tag, or in the whole city.
type Candidate struct {
	Kind    event.Kind
	Subject counts.Subject
	Span    clock.Span
	height  float32
	share   float32
	run     *Run
}

// Dismiss says that the candidate is just a habit of the place, so its run starts afresh.
func (c Candidate) Dismiss() { *c.run = Run{} }

// Busy is a block that is busy enough to be watched for lulls.
type Busy struct {
	Block int32
	Run   Run
}

// volumeSlots is how many slots of exposure are remembered: a power of two beyond MaxSpan.
const volumeSlots = 512

// Scan is the state of the search. Its fields are exported for snapshots.
type Scan struct {
	Blocks, Tags        []Watch
	Busy                []Busy
	CitySurge, CityLull Run
	// Floor is the log likelihood ratio from which a run is put forward.
	Floor float32
	// Volume adds up the exposure, to the end of each recent slot.
	Volume [volumeSlots]float64
	// Turn counts the changes of band and of model, at which shares must be looked up again.
	Turn int32
	Band int

	pyramid counts.Pyramid
	touched []int32
	shares  []float32
	found   []Candidate
}

// BeginDay gets ready for a day, whose candidates should have about the given strength or more.
func (s *Scan) BeginDay(m *model.Model, day clock.Span, strength float64) {
	// A strength is some 2.5 above the log likelihood ratio of the same count. A low
	// bar is that of a quiet city, whose rough shares are rougher and need more slack.
	const tail, busy, slack = 2.5, 12, 0.25
	s.Floor, s.Turn = float32(strength-tail-slack*max(0, busy-strength)), s.Turn+1

	least, shares := float32(minLullPeople/m.Usual(day)), &m.Priors.Shares.Cells
	runs := make(map[int32]Run, len(s.Busy))
	for _, busy := range s.Busy {
		runs[busy.Block] = busy.Run
	}
	s.Busy = s.Busy[:0]
	for _, block := range m.Priors.Shares.Blocks {
		if shares.OfBlock(&m.View.Grid.Blocks[block]) < least {
			break
		}
		s.Busy = append(s.Busy, Busy{Block: block, Run: runs[block]})
	}
}

// Step takes the next slot, which must be in the model's history, and returns its
// candidates. They are valid until the next call.
func (s *Scan) Step(m *model.Model, coverage *counts.Coverage, arrivals *counts.Arrivals) []Candidate {
	slot := arrivals.Slot
	s.found = s.found[:0]
	s.Blocks, s.Tags = grown(s.Blocks, len(m.View.Grid.Blocks)), grown(s.Tags, len(m.View.Tags.Counts))
	if m.BeginsHour(slot) {
		s.findLulls(m, coverage, slot)
	}
	if band := m.Band(slot); band != s.Band {
		s.Band, s.Turn = band, s.Turn+1
	}
	city := m.Pulse(coverage, slot.Span())
	volume := m.Exposure(city)
	*s.volume(slot) = *s.volume(slot - 1) + volume
	if volume > 0 {
		s.followCity(event.Surge, &s.CitySurge, &cityRises, tick{span: slot.Span(), count: float32(city.Everyone), expected: float32(city.Most)})
		s.findSurges(m, arrivals, float32(volume))
		s.findBursts(m, arrivals, float32(volume))
	}
	return s.best(m, coverage)
}

// Rest frees the room that a step has taken.
func (s *Scan) Rest() { s.pyramid, s.touched, s.found = counts.Pyramid{}, nil, nil }

func (s *Scan) volume(slot clock.Slot) *float64 { return &s.Volume[slot&(volumeSlots-1)] }

// put puts a candidate forward, with the run that found it.
func (s *Scan) put(c Candidate, end clock.Slot) {
	c.Span = clock.Span{From: c.run.start(), To: end}
	s.found = append(s.found, c)
}

func (s *Scan) followCity(kind event.Kind, run *Run, sizes *ratios, t tick) {
	if height := run.add(sizes, t); height >= s.Floor {
		s.put(Candidate{Kind: kind, height: height, share: 1, run: run}, t.span.To)
	}
}

// advance brings a watch that has a count up to date, at its present share of the volume.
func (s *Scan) advance(w *Watch, slot clock.Slot, share, volume float32) (height float32) {
	idle := (w.Share + share) / 2 * float32(max(0, *s.volume(slot - 1)-*s.volume(w.Last)))
	height = w.Run.add(&rises, tick{slot.Span(), float32(w.Count), share * volume, idle})
	w.Last, w.Share, w.Turn, w.Hour, w.Count = slot, share, s.Turn, w.Hour+w.Count, 0
	return height
}

func (s *Scan) findSurges(m *model.Model, arrivals *counts.Arrivals, volume float32) {
	grid := &m.View.Grid
	s.touched = s.touched[:0]
	for _, cell := range s.pyramid.Sum(grid, arrivals.Cells, m.View.PileUps) {
		for _, block := range grid.Links[cell.ID].Blocks {
			w := &s.Blocks[block]
			if w.Count == 0 {
				s.touched = append(s.touched, block)
			}
			w.Count += cell.Count
		}
	}
	s.shares = s.shares[:0]
	for _, block := range s.touched { // in a loop of their own, so that they come from memory side by side
		share := s.Blocks[block].Share
		if s.Blocks[block].Turn != s.Turn {
			share = m.Priors.Shares.OfCells(s.Band, grid.Blocks[block][:])
		}
		s.shares = append(s.shares, share)
	}
	for i, block := range s.touched {
		w, share := &s.Blocks[block], s.shares[i]
		if height := s.advance(w, arrivals.Slot, share, volume); height >= s.Floor {
			subject := counts.Subject{Square: grid.BlockSquare(block)}
			s.put(Candidate{Kind: event.Surge, Subject: subject, height: height, share: share, run: &w.Run}, arrivals.Slot+1)
		}
	}
}

func (s *Scan) findBursts(m *model.Model, arrivals *counts.Arrivals, volume float32) {
	s.shares = s.shares[:0]
	for _, use := range arrivals.Tags {
		s.Tags[use.ID].Count, s.shares = use.Count, append(s.shares, m.Priors.Shares.OfTag(s.Band, use.ID))
	}
	for i, use := range arrivals.Tags {
		w, share := &s.Tags[use.ID], s.shares[i]
		if height := s.advance(w, arrivals.Slot, share, volume); height >= s.Floor {
			subject := counts.Subject{Tag: m.View.Tags.Names[use.ID]}
			s.put(Candidate{Kind: event.Topic, Subject: subject, height: height, share: share, run: &w.Run}, arrivals.Slot+1)
		}
	}
}

// findLulls looks back on the hour before the slot. It waits for the slot, since an outage is known only some time after it begins.
func (s *Scan) findLulls(m *model.Model, coverage *counts.Coverage, slot clock.Slot) {
	hour := clock.Span{From: slot - clock.SlotsPerHour, To: slot}
	city := m.Pulse(coverage, hour)
	if city.Least == 0 && city.Usual > 0 || m.Repeated(hour.From) {
		s.CityLull = Run{}
		for i := range s.Busy {
			s.Busy[i].Run = Run{}
			s.Blocks[s.Busy[i].Block].Hour = 0
		}
		return
	}
	s.followCity(event.Lull, &s.CityLull, &cityFalls, tick{span: hour, count: float32(city.Everyone), expected: float32(city.Least)})

	volume, band := float32(min(city.Least, m.Exposure(city))), m.Band(hour.From)
	for i := range s.Busy {
		busy := &s.Busy[i]
		share := m.Priors.Shares.OfCells(band, m.View.Grid.Blocks[busy.Block][:])
		height := busy.Run.add(&falls, tick{span: hour, count: float32(s.Blocks[busy.Block].Hour), expected: share * volume})
		s.Blocks[busy.Block].Hour = 0
		if height >= s.Floor {
			subject := counts.Subject{Square: m.View.Grid.BlockSquare(busy.Block)}
			s.put(Candidate{Kind: event.Lull, Subject: subject, height: height, share: share, run: &busy.Run}, slot)
		}
	}
}
