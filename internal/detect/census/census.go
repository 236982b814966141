// Package census counts the people in any place, over its true outline, in a way that is safe to show.
//
// What may be shown is decided once, for all places: the visits of people are pooled into spots
// that no household decides, and a spot is counted whole or not at all. So any count, and any
// difference of counts, is a crowd's. Posts with no author tell of no one, and stay where they are.
package census

import (
	"math"
	"slices"
	"sync"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Visits are the posts that a region has counted.
type Visits struct {
	*post.Posts
	// Repeated marks the rows that were not counted. It is nil if all were.
	Repeated []bool
	Plane    geo.Plane
	Calendar *clock.Calendar
	// PileUps are the finest cells whose posts count only citywide.
	PileUps []counts.Square
}

func (v *Visits) counted(i int) bool {
	return (v.Repeated == nil || !v.Repeated[i]) && v.WeightOf(i) > 0
}

func (v *Visits) personal(i int) bool { return v.AuthorOf(i) != 0 && !v.Is(i, post.Incident) }

// locate returns where a visit was, and false if it counts only citywide.
func (v *Visits) locate(i int) (geo.XY, bool) {
	at := v.Plane.Project(v.Point(i))
	return at, !v.Is(i, post.Coarse) && (len(v.PileUps) == 0 || !slices.Contains(v.PileUps, counts.CellAt(at, 0)))
}

// Census is a region's visits by place. It does not change, and is safe to share.
type Census struct {
	Private
	plane geo.Plane
	span  clock.Span
	cells map[counts.Square][]sighting // by the finest cells
}

// sighting is a count at a point. A pooled one stands for people up to widthM away.
type sighting struct {
	lat, lon geo.E7
	slot     clock.Slot
	count    uint32
	widthM   uint16
}

func (s *sighting) point() geo.Point { return geo.Point{Lat: s.lat.Degrees(), Lon: s.lon.Degrees()} }

// Take takes the census of some visits, which are in time order.
func Take(v Visits) *Census {
	c := &Census{plane: v.Plane, cells: map[counts.Square][]sighting{}}
	if v.Len() == 0 {
		return c
	}
	c.span = clock.SpanOf(v.Time[0], v.Time[v.Len()-1]+1)
	c.placeUnpooled(&v)
	var entering sync.Mutex
	c.Private = pool(&v, func(spot []visit, widthM float64) {
		middle := v.middleOf(spot)
		cell, s := counts.CellAt(v.Plane.Project(middle), 0), sighting{lat: geo.ToE7(middle.Lat), lon: geo.ToE7(middle.Lon), count: 1, widthM: uint16(widthM)}
		sightings := make([]sighting, len(spot))
		for i, one := range spot {
			s.slot = clock.SlotOf(v.Time[one.row])
			sightings[i] = s
		}
		entering.Lock()
		defer entering.Unlock()
		c.cells[cell] = append(c.cells[cell], sightings...)
	})
	return c
}

// placeUnpooled enters the visits that tell of no one. It counts each cell's first, so that none has to grow.
func (c *Census) placeUnpooled(v *Visits) {
	var grid counts.Grid
	var sizes []int
	cellOf := make([]int32, v.Len())
	for i := range cellOf {
		cellOf[i] = counts.NoCell
		if v.personal(i) || !v.counted(i) {
			continue
		}
		if at, placed := v.locate(i); placed {
			cellOf[i] = grid.Enter(counts.CellAt(at, 0))
			sizes = append(sizes, make([]int, len(grid.Keys)-len(sizes))...)
			sizes[cellOf[i]]++
		}
	}
	lists := make([][]sighting, len(sizes))
	for id, size := range sizes {
		if size > 0 {
			lists[id] = make([]sighting, 0, size)
			c.cells[grid.Cell(int32(id))] = lists[id][:size]
		}
	}
	for i, id := range cellOf {
		if id == counts.NoCell {
			continue
		}
		weight := v.WeightOf(i)
		if v.AuthorOf(i) != 0 { // an incident counts once
			weight = 1
		}
		lists[id] = append(lists[id], sighting{lat: v.Lat[i], lon: v.Lon[i], slot: clock.SlotOf(v.Time[i]), count: uint32(weight)})
	}
}

// middleOf adds up whole numbers, so that the order of the visits cannot matter.
func (v *Visits) middleOf(spot []visit) geo.Point {
	const turn = 3_600_000_000
	var lat, lon int64
	for _, one := range spot {
		east := int64(v.Lon[one.row]) - int64(geo.ToE7(v.Plane.Origin.Lon))
		lat, lon = lat+int64(v.Lat[one.row]), lon+(east+3*turn/2)%turn-turn/2
	}
	n := float64(len(spot)) * 1e7
	return geo.Point{Lat: float64(lat) / n, Lon: geo.WrapLon(geo.ToE7(v.Plane.Origin.Lon).Degrees() + float64(lon)/n)}
}

// In returns a place's count, or nil if it is less than a crowd's.
func (c *Census) In(place geo.Place) *counts.Series {
	tally, onEdge, holds := c.newTally(2*place.RadiusM), edgeOf(place, c.plane), holderOf(place)
	for cell, sightings := range c.near(place) {
		if !onEdge(cell) {
			if holds(&sightings[0]) {
				tally.add(sightings...)
			}
			continue
		}
		for i := range sightings {
			if holds(&sightings[i]) {
				tally.add(sightings[i : i+1]...)
			}
		}
	}
	return tally.series()
}

// InSquare is In for a square of the grid.
func (c *Census) InSquare(square counts.Square) *counts.Series {
	tally := c.newTally(square.Metres())
	for _, cell := range square.Cells(0) {
		tally.add(c.cells[cell]...)
	}
	return tally.series()
}

// Sizes returns about how many visits each cell of every level has.
func (c *Census) Sizes() map[counts.Square]int {
	sizes := map[counts.Square]int{}
	for cell, sightings := range c.cells {
		size := 0
		for i := range sightings {
			size += int(sightings[i].count)
		}
		for level := range int32(counts.Levels) {
			sizes[counts.CellAt(cell.Centre(), level)] += size
		}
	}
	return sizes
}

// tally adds up the sightings in a place. Those pooled from further around than the place is wide are not its own.
type tally struct {
	bySlot []int
	first  clock.Slot
	widthM float64
	total  int
}

func (c *Census) newTally(widthM float64) *tally {
	return &tally{bySlot: make([]int, c.span.Len()), first: c.span.From, widthM: widthM}
}

func (t *tally) add(sightings ...sighting) {
	for i := range sightings {
		if s := &sightings[i]; float64(s.widthM) <= t.widthM {
			t.bySlot[s.slot-t.first] += int(s.count)
			t.total += int(s.count)
		}
	}
}

func (t *tally) series() *counts.Series {
	if t.total < post.MinCrowd {
		return nil
	}
	var series counts.Series
	for i, count := range t.bySlot {
		series.Add(counts.Entry{Slot: t.first + clock.Slot(i), Count: uint32(min(count, math.MaxUint32))})
	}
	return &series
}
