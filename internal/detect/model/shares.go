package model

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
)

// Bands is how many parts of the week have a share of their own: every two hours, on working days and at weekends.
const Bands = 2 * bandsPerDay

// Shares is a rough baseline that takes no time to look up: each cell's and tag's
// count for each unit of exposure, without the days on which it was plainly busy.
type Shares struct {
	Cells, Tags ShareTable
	// Blocks are those that have much of a share, the busiest first.
	Blocks []int32
	// Unseen is the share of what has had no count.
	Unseen float32
}

// ShareTable holds the shares of things that are numbered. Those with too few counts for bands to say anything have one share for all.
type ShareTable struct {
	Items []Share
	// Rows goes by band first, since a slot reads only its own. Row 0 is empty.
	Rows  [Bands][]Rough
	Means []float32
}

// Rough is a share to within 0.4%: the upper half of a float32, as in bfloat16.
type Rough uint16

func roughly(share float32) Rough { return Rough((math.Float32bits(share) + 1<<15) >> 16) }

func (r Rough) value() float32 { return math.Float32frombits(uint32(r) << 16) }

// Share is a share at all times, or else the number of a row.
type Share struct {
	Always float32
	Row    int32
}

// In returns an item's share in a band. That of an item which is newer than the table, or is NoCell, is 0.
func (t *ShareTable) In(band int, id int32) float32 {
	if uint(id) >= uint(len(t.Items)) {
		return 0
	}
	return t.Items[id].Always + t.Rows[band][t.Items[id].Row].value()
}

// Mean returns an item's share at all times together.
func (t *ShareTable) Mean(id int32) float32 {
	if uint(id) >= uint(len(t.Items)) {
		return 0
	}
	return t.Items[id].Always + t.Means[t.Items[id].Row]
}

// OfBlock returns the share of a block's cells at all times together.
func (t *ShareTable) OfBlock(cells *counts.Block) float32 {
	return t.Mean(cells[0]) + t.Mean(cells[1]) + t.Mean(cells[2]) + t.Mean(cells[3])
}

// ByBand is an exposure, split by band.
type ByBand [Bands]float64

// Sum returns the whole exposure.
func (b *ByBand) Sum() float64 { return floats.Sum(b[:]) }

// Expected returns an item's count for an exposure.
func (t *ShareTable) Expected(exposure *ByBand, id int32) (expected float64) {
	for band, part := range exposure {
		if part > 0 {
			expected += part * float64(t.In(band, id))
		}
	}
	return expected
}

// OfCells returns the share of some cells together. It is never 0.
func (s *Shares) OfCells(band int, cells []int32) float32 {
	share := s.Unseen
	for _, id := range cells {
		share += s.Cells.In(band, id)
	}
	return share
}

// OfTag returns a tag's share. It is never 0.
func (s *Shares) OfTag(band int, id int32) float32 { return s.Unseen + s.Tags.In(band, id) }

// Band returns the part of the week that a slot lies in.
func (m *Model) Band(slot clock.Slot) int { return m.bandOf(floorDiv(m.tick(slot), bandSlots)) }

const bandSlots = bandHours * clock.SlotsPerHour

// bandOf returns the band of one of the frame's windows of two hours.
func (m *Model) bandOf(window int) int {
	hour := floorMod(window*bandHours, hoursPerWeek)
	return hour%hoursPerDay/bandHours + bandsPerDay*m.Priors.Kinds.of(hour/hoursPerDay, hour%hoursPerDay)
}

// windows are the frame's stretches of two hours.
type windows struct {
	*frame
	band     []uint8
	exposure []float64
	inBand   [Bands]float64
	whole    float64
}

// window is a count in one of them.
type window struct {
	number int32
	count  float64
}

func (m *Model) learnShares() Shares {
	w := windows{frame: m.frame}
	for from := 0; from < len(m.covered); from += bandSlots {
		band := m.bandOf(from / bandSlots)
		day, hour := from/clock.SlotsPerDay, from%clock.SlotsPerDay/clock.SlotsPerHour
		exposure := floats.Sum(m.citywide.usual[day][hour:][:bandHours]) + m.Priors.Follow.Share*floats.Sum(m.citywide.beyond[day][hour:][:bandHours])
		w.band, w.exposure = append(w.band, uint8(band)), append(w.exposure, exposure)
		w.inBand[band], w.whole = w.inBand[band]+exposure, w.whole+exposure
	}
	w.whole = max(w.whole, 1)
	shares := Shares{Tags: w.table(m.View.Tags.Counts), Cells: w.table(m.View.Grid.Counts), Unseen: float32(vague / w.whole)}
	for _, id := range m.View.PileUps {
		shares.Cells.takeOut(&m.View.Grid, id)
	}
	var blocks []ranked[int32]
	for block := range int32(len(m.View.Grid.Blocks)) {
		if share := float64(shares.Cells.OfBlock(&m.View.Grid.Blocks[block])); share*w.whole >= m.coveredDays { // a person a day
			blocks = append(blocks, ranked[int32]{block, share})
		}
	}
	shares.Blocks = highest(blocks, len(blocks), cmp.Compare)
	return shares
}

// takeOut takes a pile-up's share from the cells that hold it.
func (t *ShareTable) takeOut(grid *counts.Grid, pileUp int32) {
	for band := range Bands {
		share := t.In(band, pileUp)
		for id := pileUp; id != counts.NoCell; id = grid.Links[id].Parent {
			if row := t.Items[id].Row; row > 0 {
				t.Rows[band][row] = roughly(max(0, t.Rows[band][row].value()-share))
			}
		}
	}
}

func (w *windows) table(series []counts.Series) ShareTable {
	const enoughForBands = 16
	t := ShareTable{Items: make([]Share, len(series))}
	var entries []counts.Entry
	var filled []window
	rows := [][Bands]float32{{}}
	for id := range series {
		entries, filled = series[id].Read(entries[:0], w.view), filled[:0]
		total := 0.0
		for _, e := range entries {
			at := w.ticksOf[e.Slot-w.view.From]
			if at < 0 {
				continue
			}
			number := at / bandSlots
			if len(filled) == 0 || filled[len(filled)-1].number != number {
				filled = append(filled, window{number: number})
			}
			filled[len(filled)-1].count += float64(e.Count)
			total += float64(e.Count)
		}
		if total < enoughForBands {
			t.Items[id].Always = float32(total / w.whole)
			continue
		}
		t.Items[id].Row = int32(len(rows))
		rows = append(rows, w.quietShares(filled, total))
	}
	t.Means = make([]float32, len(rows))
	for band := range Bands {
		t.Rows[band] = make([]Rough, len(rows))
		for row := range rows {
			t.Rows[band][row] = roughly(rows[row][band])
			t.Means[row] += rows[row][band] * float32(w.inBand[band]/w.whole)
		}
	}
	return t
}

// quietShares returns a share for each band. It drops the windows that have several times
// the count of the rest, unless most of the band's do: a stadium's share is that of its evenings with no game.
func (w *windows) quietShares(filled []window, total float64) (shares [Bands]float32) {
	const rounds, times, habit, lean = 2, 3, 0.7, 2
	var rates [Bands]float64
	for band := range rates {
		rates[band] = total / w.whole
	}
	for range rounds {
		var all [Bands]float64
		var busy [Bands]reading
		for _, f := range filled {
			band := w.band[f.number]
			all[band] += f.count
			if f.count >= fewest+times*rates[band]*w.exposure[f.number] {
				busy[band] = busy[band].plus(reading{f.count, w.exposure[f.number]})
			}
		}
		var quiet [Bands]reading
		var whole reading
		for band := range quiet {
			quiet[band] = reading{all[band], w.inBand[band]}
			if busy[band].exposure < habit*w.inBand[band] {
				quiet[band] = quiet[band].minus(busy[band])
			}
			whole = whole.plus(quiet[band])
		}
		for band, r := range quiet {
			rates[band] = (r.count + lean) / (r.exposure + lean/whole.rate())
		}
	}
	for band, rate := range rates {
		shares[band] = float32(rate)
	}
	return shares
}
