// Package scan is an expectation-based space-time scan (Neill, 2009). Fed slot
// after slot, it follows every block of the grid, every tag and the whole city,
// and puts forward the stretches that depart most from the model's rough shares.
package scan

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
)

// Name is how the scan is called among the methods.
const Name = "scan"

// Candidate is a stretch of time at a place, in a tag, or in the whole city.
type Candidate struct {
	Kind    event.Kind
	Subject counts.Subject
	Span    clock.Span
	height  float32
	share   float32
	run     *Run
}

// Judged tells the scan how strong a candidate proved, and what would have made it worth a closer look.
// It is put forward again only once its run has grown enough to reach that.
func (s *Scan) Judged(c Candidate, strength, wanted float64, p *Params) {
	switch {
	case strength < p.Ordinary:
		*c.run = Run{}
	case strength < wanted:
		if s.Waiting == nil {
			s.Waiting = map[Wait]float32{}
		}
		s.Waiting[Wait{c.Subject, c.Span.From}] = c.height * float32(math.Sqrt(wanted/strength))
	}
}

// Wait names a run that was too weak.
type Wait struct {
	Subject counts.Subject
	From    clock.Slot
}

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
	// Waiting has the ratios that today's weak runs must reach.
	Waiting map[Wait]float32
	// Volume adds up the exposure, to the end of each recent slot.
	Volume [volumeSlots]float64
	// Turn counts the changes of band and of model, at which shares must be looked up again.
	Turn int32
	Band int

	rises, falls, cityRises, cityFalls ratios

	pyramid counts.Pyramid
	tallier counts.Tallier
	touched []counts.Tally
	shares  []float32
	found   []Candidate
}

// BeginDay gets ready for a day, whose candidates should have about the given strength or more.
func (s *Scan) BeginDay(m *model.Model, day clock.Span, strength float64, p *Params) {
	s.Floor, s.Turn, s.Waiting = float32(strength-p.Slack), s.Turn+1, nil
	least, shares := float32(p.LullPeople/m.Usual(day)), &m.Priors.Shares.Full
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

// Step takes the next slot, which must be in the model's history.
func (s *Scan) Step(m *model.Model, coverage *counts.Coverage, arrivals *counts.Arrivals, p *Params) {
	slot := arrivals.Slot
	if s.rises.clear == 0 {
		s.rises, s.falls, s.cityRises, s.cityFalls = p.ratios(p.Rises, 1), p.ratios(p.Falls, 1), p.ratios(p.Rises, 0.5), p.ratios(p.Falls, 0.5)
	}
	s.Blocks, s.Tags = grown(s.Blocks, len(m.View.Grid.Blocks)), grown(s.Tags, len(m.View.Tags.Counts))
	if m.BeginsHour(slot) {
		s.findLulls(m, coverage, slot)
	}
	if band := m.Band(slot); band != s.Band {
		s.Band, s.Turn = band, s.Turn+1
	}
	city := m.CityIn(coverage, slot.Span())
	volume := m.Exposure(city)
	*s.volume(slot) = *s.volume(slot - 1) + volume
	if volume > 0 {
		s.followCity(event.Surge, &s.CitySurge, &s.cityRises, tick{span: slot.Span(), count: float32(city.Everyone), expected: float32(city.Most)})
		s.findSurges(m, arrivals, float32(volume))
		s.findBursts(m, arrivals, float32(volume))
	}
}

// Rest frees the room that a step has taken.
func (s *Scan) Rest() {
	s.pyramid, s.tallier, s.touched, s.found = counts.Pyramid{}, counts.Tallier{}, nil, nil
}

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
func (s *Scan) advance(w *Watch, slot clock.Slot, count int32, share, volume float32) (height float32) {
	idle := (w.Share + share) / 2 * float32(max(0, *s.volume(slot - 1)-*s.volume(w.Last)))
	height = w.Run.add(&s.rises, tick{slot.Span(), float32(count), share * volume, idle})
	w.Last, w.Share, w.Turn, w.Hour = slot, share, s.Turn, w.Hour+count
	return height
}

func (s *Scan) findSurges(m *model.Model, arrivals *counts.Arrivals, volume float32) {
	grid := &m.View.Grid
	for _, cell := range s.pyramid.Sum(grid, arrivals.Cells, m.View.PileUps) {
		for _, block := range grid.Links[cell.ID].Blocks {
			s.tallier.Add(block, int(cell.Count))
		}
	}
	s.touched, s.shares = s.tallier.Take(s.touched[:0]), s.shares[:0]
	for _, block := range s.touched { // in a loop of their own, so that they come from memory side by side
		share := s.Blocks[block.ID].Share
		if s.Blocks[block.ID].Turn != s.Turn {
			share = m.Priors.Shares.OfCells(s.Band, grid.Blocks[block.ID][:])
		}
		s.shares = append(s.shares, share)
	}
	for i, block := range s.touched {
		w, share := &s.Blocks[block.ID], s.shares[i]
		if height := s.advance(w, arrivals.Slot, block.Count, share, volume); height >= s.Floor {
			subject := counts.Subject{Square: grid.BlockSquare(block.ID)}
			s.put(Candidate{Kind: event.Surge, Subject: subject, height: height, share: share, run: &w.Run}, arrivals.Slot+1)
		}
	}
}

func (s *Scan) findBursts(m *model.Model, arrivals *counts.Arrivals, volume float32) {
	s.shares = s.shares[:0]
	for _, use := range arrivals.Tags { // likewise
		s.Tags[use.ID].Turn, s.shares = s.Turn, append(s.shares, m.Priors.Shares.OfTag(s.Band, use.ID))
	}
	for i, use := range arrivals.Tags {
		w, share := &s.Tags[use.ID], s.shares[i]
		if height := s.advance(w, arrivals.Slot, use.Count, share, volume); height >= s.Floor {
			subject := counts.Subject{Tag: m.View.Tags.Names[use.ID]}
			s.put(Candidate{Kind: event.Topic, Subject: subject, height: height, share: share, run: &w.Run}, arrivals.Slot+1)
		}
	}
}

// findLulls looks back on the hour before the slot. It waits for the slot, since an outage is known only some time after it begins.
func (s *Scan) findLulls(m *model.Model, coverage *counts.Coverage, slot clock.Slot) {
	hour := clock.Span{From: slot - clock.SlotsPerHour, To: slot}
	city := m.CityIn(coverage, hour)
	if city.Least == 0 && city.Usual > 0 || m.Repeated(hour.From) {
		s.CityLull = Run{}
		for i := range s.Busy {
			s.Busy[i].Run = Run{}
			s.Blocks[s.Busy[i].Block].Hour = 0
		}
		return
	}
	s.followCity(event.Lull, &s.CityLull, &s.cityFalls, tick{span: hour, count: float32(city.Everyone), expected: float32(city.Least)})

	s.standIn(m, hour)
	volume, band := float32(min(city.Least, m.Exposure(city))), m.Band(hour.From)
	for i := range s.Busy {
		busy := &s.Busy[i]
		share := m.Priors.Shares.Full.OfCells(band, m.View.Grid.Blocks[busy.Block][:])
		height := busy.Run.add(&s.falls, tick{span: hour, count: float32(s.Blocks[busy.Block].Hour), expected: share * volume})
		s.Blocks[busy.Block].Hour = 0
		if height >= s.Floor {
			subject := counts.Subject{Square: m.View.Grid.BlockSquare(busy.Block)}
			s.put(Candidate{Kind: event.Lull, Subject: subject, height: height, share: share, run: &busy.Run}, slot)
		}
	}
}

// standIn adds to an hour's counts what the absent stations usually count, so that they are no lulls.
func (s *Scan) standIn(m *model.Model, hour clock.Span) {
	grid := &m.View.Grid
	m.View.Roster.Absent(hour, func(cell counts.Square, amount float64) {
		for id := grid.Find(cell); id != counts.NoCell; id = grid.Links[id].Parent {
			for _, block := range grid.Links[id].Blocks {
				s.Blocks[block].Hour += int32(amount)
			}
		}
	})
}
