package counts

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

const (
	// jitterMetres is how far platforms scatter a pile-up's posts about their point.
	jitterMetres = 30
	// The busiest maxSuspects spots are looked at, if they have the people to show a rhythm.
	maxSuspects, minPileUpPeople = 12, 100
)

// FindPileUps returns the points on which a platform has put posts that name only a
// town. It goes by the history and by a sample of its posts.
func (h *History) FindPileUps(calendar *clock.Calendar, plane geo.Plane, sample []*post.Posts, p *PileUpParams) []geo.Point {
	var found []geo.Point
	spots := h.spots()
	for i, spot := range spots[:min(len(spots), maxSuspects)] {
		if spot.people < minPileUpPeople || !p.standsOut(spots, i) {
			continue
		}
		near := h.Grid.Within(nil, Square{X: spot.cell.X - 1, Y: spot.cell.Y - 1, Side: 3})
		if point, ok := p.asPoint(spot.cell, plane, sample); ok && h.followCity(calendar, near, p.Offset) {
			found = append(found, point)
		}
	}
	return found
}

// PileUpCells returns the finest cells that a pile-up's posts may fall in.
func PileUpCells(at geo.XY) []Square {
	var cells []Square
	for _, east := range [2]float64{-jitterMetres, jitterMetres} {
		for _, north := range [2]float64{-jitterMetres, jitterMetres} {
			cells = append(cells, CellAt(geo.XY{X: at.X + east, Y: at.Y + north}, 0))
		}
	}
	return cells
}

type spot struct {
	cell   Square
	people float64
}

func (h *History) spots() []spot {
	var spots []spot
	for id := range h.Grid.Counts {
		if cell := h.Grid.Cell(int32(id)); cell.Level == 0 {
			spots = append(spots, spot{cell, h.Grid.Counts[id].Sum(h.Span)})
		}
	}
	slices.SortFunc(spots, func(a, b spot) int {
		if a.people != b.people {
			return cmp.Compare(b.people, a.people)
		}
		return a.cell.Compare(b.cell)
	})
	return spots
}

// standsOut reports whether spots[at], with the cells that touch it, dwarfs the rest of its town.
func (p *PileUpParams) standsOut(spots []spot, at int) bool {
	var own, town, rival float64
	for i, other := range spots {
		switch apart := spots[at].cell.Apart(other.cell); {
		case apart <= 0 && i < at:
			return false // the busier neighbour stands for both
		case apart <= 0:
			own += other.people
		case apart <= p.TownMetres:
			town, rival = town+other.people, max(rival, other.people)
		}
	}
	// With no town around it, it is simply the only place that there is.
	return own >= p.TownShare*(own+town) && own >= p.Lead*rival && town >= own/4
}

// followCity reports whether the cells' counts rise and fall with everyone else's, over
// the hours of the day and over the days.
func (h *History) followCity(calendar *clock.Calendar, cells []int32, most float64) bool {
	byHour, byDay := make([][2]float64, 24/3), make([][2]float64, h.Span.Len()/clock.SlotsPerDay+1)
	var total [2]float64
	add := func(slot clock.Slot, side int, n float64) {
		byHour[calendar.Hour(slot)/3][side] += n
		byDay[int(slot-h.Span.From)/clock.SlotsPerDay][side] += n
		total[side] += n
	}
	for _, e := range h.All.Read(nil, h.Span) {
		add(e.Slot, 1, float64(e.Count))
	}
	for _, id := range cells {
		for _, e := range h.Grid.Counts[id].Read(nil, h.Span) {
			add(e.Slot, 0, float64(e.Count))
			add(e.Slot, 1, -float64(e.Count))
		}
	}
	offset := func(bins [][2]float64) (sum float64) {
		for _, bin := range bins {
			sum += math.Abs(bin[0]/total[0]-bin[1]/total[1]) / 2
		}
		return sum
	}
	return offset(byHour) <= most && offset(byDay) <= 1.5*most
}

// asPoint returns the one point on which the posts of a cell lie, if they do and have no tag of their own.
func (p *PileUpParams) asPoint(cell Square, plane geo.Plane, sample []*post.Posts) (geo.Point, bool) {
	var lats, lons []geo.E7
	var tagged, taggedElsewhere float64
	here, elsewhere := map[int32]float64{}, map[int32]float64{}
	for _, posts := range sample {
		for i := range posts.Len() {
			uses, count := elsewhere, &taggedElsewhere
			if CellAt(plane.Project(posts.Point(i)), 0) == cell && !posts.Is(i, post.Coarse) {
				lats, lons = append(lats, posts.Lat[i]), append(lons, posts.Lon[i])
				uses, count = here, &tagged
			}
			for _, tag := range posts.Tags.At(i) {
				uses[tag]++
			}
			*count += min(1, float64(len(posts.Tags.At(i))))
		}
	}
	if len(lats) == 0 {
		return geo.Point{}, false
	}
	for tag, uses := range here {
		if 2*uses > tagged && uses >= post.MinAuthors && uses/tagged > 10*elsewhere[tag]/max(taggedElsewhere, 1) {
			return geo.Point{}, false
		}
	}
	centre, onPoint := geo.Median(lats, lons), 0.0
	for i := range lats {
		if geo.Distance(centre, geo.Point{Lat: lats[i].Degrees(), Lon: lons[i].Degrees()}) <= jitterMetres {
			onPoint++
		}
	}
	return centre, onPoint >= p.OnPoint*float64(len(lats))
}
