package model

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// Bands is how many parts of the week have a share of their own: every two hours, on working days and at weekends.
const Bands = 2 * bandsPerDay

// Shares is a rough baseline that takes no time to look up: each cell's and tag's
// count for each unit of exposure, without the days on which it was plainly busy.
type Shares struct {
	Cells, Tags ShareTable
	// Full are the cells' shares on all days, which a lull is sought against.
	Full ShareTable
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

// OfCells returns the share of some cells together.
func (t *ShareTable) OfCells(band int, cells []int32) (share float32) {
	for _, id := range cells {
		share += t.In(band, id)
	}
	return share
}

// OfCells returns the quiet share of some cells together. It is never 0.
func (s *Shares) OfCells(band int, cells []int32) float32 {
	return s.Unseen + s.Cells.OfCells(band, cells)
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
		exposure := m.citywide.in(ticks{from, from + bandSlots}, m.Params.Follow.Share)
		w.band, w.exposure = append(w.band, uint8(band)), append(w.exposure, exposure)
		w.inBand[band], w.whole = w.inBand[band]+exposure, w.whole+exposure
	}
	w.whole = max(w.whole, 1)
	shares := Shares{Unseen: float32(vague / w.whole)}
	parallel.Each(2, func(i int) {
		if i == 0 {
			shares.Cells, shares.Full = w.tables(len(m.View.Grid.Counts), m.readCell)
		} else {
			shares.Tags, _ = w.tables(len(m.View.Tags.Counts), func(into []counts.Entry, id int) []counts.Entry { return m.View.Tags.Counts[id].Read(into, m.view) })
		}
	})
	for _, id := range m.View.PileUps {
		shares.Cells.takeOut(&m.View.Grid, id)
		shares.Full.takeOut(&m.View.Grid, id)
	}
	var blocks []ranked[int32]
	for block := range int32(len(m.View.Grid.Blocks)) {
		if share := float64(shares.Full.OfBlock(&m.View.Grid.Blocks[block])); share*w.whole >= m.coveredDays { // a person a day
			blocks = append(blocks, ranked[int32]{block, share})
		}
	}
	shares.Blocks = highest(blocks, len(blocks), cmp.Compare)
	return shares
}

// readCell appends a cell's counts, with what its absent stations usually count.
func (m *Model) readCell(into []counts.Entry, id int) []counts.Entry {
	series := &m.View.Grid.Counts[id]
	lacks, _ := m.roster.Shortfall(counts.Selection{Stations: m.roster.In(m.View.Grid.Cell(int32(id)))}, m.view)
	if lacks == nil {
		return series.Read(into, m.view)
	}
	for i, count := range (counts.Selection{Plus: []*counts.Series{series}}).BySlot(m.view) {
		if whole := math.Round(count + lacks[i]); whole > 0 {
			into = append(into, counts.Entry{Slot: m.view.From + clock.Slot(i), Count: uint32(whole)})
		}
	}
	return into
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

// tables returns the shares on quiet days, and on all.
func (w *windows) tables(n int, read func(into []counts.Entry, id int) []counts.Entry) (quiet, full ShareTable) {
	const enoughForBands = 16
	items := make([]Share, n)
	var entries []counts.Entry
	var filled []window
	quietRows, fullRows := [][Bands]float32{{}}, [][Bands]float32{{}}
	for id := range n {
		total := 0.0
		filled, entries = filled[:0], read(entries[:0], id)
		for _, e := range entries {
			end := w.endsOf[e.Slot-w.view.From]
			if end == 0 {
				continue
			}
			if number := (end - 1) / bandSlots; len(filled) == 0 || filled[len(filled)-1].number != number {
				filled = append(filled, window{number: number})
			}
			filled[len(filled)-1].count += float64(e.Count)
			total += float64(e.Count)
		}
		if total < enoughForBands {
			items[id].Always = float32(total / w.whole)
			continue
		}
		items[id].Row = int32(len(quietRows))
		inQuiet, inAll := w.shares(filled)
		quietRows, fullRows = append(quietRows, inQuiet), append(fullRows, inAll)
	}
	return w.table(items, quietRows), w.table(items, fullRows)
}

func (w *windows) table(items []Share, rows [][Bands]float32) ShareTable {
	t := ShareTable{Items: items, Means: make([]float32, len(rows))}
	for band := range Bands {
		t.Rows[band] = make([]Rough, len(rows))
		for row := range rows {
			t.Rows[band][row] = roughly(rows[row][band])
			t.Means[row] += rows[row][band] * float32(w.inBand[band]/w.whole)
		}
	}
	return t
}

// shares returns a share for each band, without and with the windows that have far more than the rest: a stadium's
// quiet share is that of its evenings with no game. It starts from the mean of square roots, which busy windows pull little.
func (w *windows) shares(filled []window) (quiet, full [Bands]float32) {
	const times, lean = 2, 2
	var all, busy [Bands]reading
	var roots [Bands]float64
	for _, f := range filled {
		all[w.band[f.number]].count += f.count
		roots[w.band[f.number]] += math.Sqrt(f.count * w.exposure[f.number])
	}
	for band := range all {
		all[band].exposure, roots[band] = w.inBand[band], roots[band]/max(w.inBand[band], tiny)
	}
	for _, f := range filled {
		if band := w.band[f.number]; f.count > fewest+times*roots[band]*roots[band]*w.exposure[f.number] {
			busy[band] = busy[band].plus(reading{f.count, w.exposure[f.number]})
		}
	}
	var wholeQuiet, whole reading
	for band := range all {
		wholeQuiet, whole = wholeQuiet.plus(all[band].minus(busy[band])), whole.plus(all[band])
	}
	for band, r := range all {
		rest := r.minus(busy[band])
		quiet[band] = float32((rest.count + lean*min(1, rest.count+vague)) / (rest.exposure + lean*min(1, rest.count+vague)/wholeQuiet.rate()))
		full[band] = float32((r.count + lean) / (r.exposure + lean/whole.rate()))
	}
	return quiet, full
}

// Roughly returns the usual count of each of some cells in a span, by the rough shares: those of the quiet state, but against a lull those of all days.
func (m *Model) Roughly(span clock.Span, cells []counts.Square, side Side) []float64 {
	shares := &m.Priors.Shares.Cells
	if side == AgainstLull {
		shares = &m.Priors.Shares.Full
	}
	exposure, rough := m.UsualByBand(span), make([]float64, len(cells))
	for i, cell := range cells {
		rough[i] = shares.Expected(&exposure, m.View.Grid.Find(cell))
	}
	return rough
}

// UsualByBand returns the city's usual count in a span.
func (m *Model) UsualByBand(span clock.Span) (usual ByBand) {
	for slot := span.From; slot < span.To; slot++ {
		usual[m.Band(slot)] += m.Usual(slot.Span())
	}
	return usual
}
