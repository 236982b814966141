package clean

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// A pile-up stands out from everything near it, yet behaves like the city as a
// whole. A station has a rhythm of its own, a stadium its own days, and either
// has its own tags.
const (
	minPileUpPeople = 100
	townMetres      = 15_000 // how far "near it" reaches
	minTownShare    = 0.08
	minLead         = 3 // times the busiest other spot of the town
	maxRhythmOffset = 0.2
	maxOwnTagShare  = 0.5
	// jitterMetres is how far platforms scatter such posts about their point.
	jitterMetres = 30
	minOnPoint   = 0.7
	maxSuspects  = 12
)

// PileUps returns the points on which a platform has put posts that name only a
// town. It goes by the history and by a sample of its posts.
func PileUps(m *baseline.Model, plane geo.Plane, sample []*post.Posts) []geo.Point {
	var found []geo.Point
	spots := busiest(m)
	for i, spot := range spots[:min(len(spots), maxSuspects)] {
		if spot.people < minPileUpPeople || !standsOut(spots, i) {
			continue
		}
		near := m.Grid.Counts(nil, baseline.Square{X: spot.cell.X - 1, Y: spot.cell.Y - 1, Side: 3})
		if point, ok := asPoint(spot.cell, plane, sample); ok && followsCity(m, near) {
			found = append(found, point)
		}
	}
	return found
}

// PileUpCells returns the finest cells that a pile-up's posts may fall in.
func PileUpCells(at geo.XY) []baseline.Square {
	var cells []baseline.Square
	for _, east := range [2]float64{-jitterMetres, jitterMetres} {
		for _, north := range [2]float64{-jitterMetres, jitterMetres} {
			cells = append(cells, baseline.CellAt(geo.XY{X: at.X + east, Y: at.Y + north}, 0))
		}
	}
	return cells
}

type spot struct {
	cell   baseline.Square
	people float64
}

func busiest(m *baseline.Model) []spot {
	var spots []spot
	for i := range m.Grid.Cells {
		if cell := &m.Grid.Cells[i]; cell.Square.Level == 0 && !cell.Counts.Empty() {
			spots = append(spots, spot{cell.Square, cell.Counts.Sum(m.Known)})
		}
	}
	slices.SortFunc(spots, func(a, b spot) int {
		if a.people != b.people {
			return cmp.Compare(b.people, a.people)
		}
		return cmp.Or(cmp.Compare(a.cell.X, b.cell.X), cmp.Compare(a.cell.Y, b.cell.Y))
	})
	return spots
}

// standsOut reports whether spots[at], with the cells that touch it, dwarfs the rest of its town.
func standsOut(spots []spot, at int) bool {
	var own, town, rival float64
	for i, other := range spots {
		switch apart := spots[at].cell.Apart(other.cell); {
		case apart <= 0 && i < at:
			return false // the busier neighbour stands for both
		case apart <= 0:
			own += other.people
		case apart <= townMetres:
			town, rival = town+other.people, max(rival, other.people)
		}
	}
	// With no town around it, it is simply the only place that there is.
	return own >= minTownShare*(own+town) && own >= minLead*rival && town >= own/4
}

// followsCity reports whether the counts rise and fall with everyone else's, over
// the hours of the day and over the days.
func followsCity(m *baseline.Model, counts []*baseline.Series) bool {
	byHour, byDay := make([][2]float64, 24/3), make([][2]float64, m.Known.Len()/clock.SlotsPerDay+1)
	var total [2]float64
	add := func(slot clock.Slot, side int, n float64) {
		byHour[m.Calendar.Hour(slot)/3][side] += n
		byDay[int(slot-m.Known.From)/clock.SlotsPerDay][side] += n
		total[side] += n
	}
	for slot := m.Known.From; slot < m.Known.To; slot++ {
		add(slot, 1, m.All.Sum(slot.Span()))
	}
	for _, series := range counts {
		for slot, n := range series.All(m.Known) {
			add(slot, 0, float64(n))
			add(slot, 1, -float64(n))
		}
	}
	offset := func(bins [][2]float64) (sum float64) {
		for _, bin := range bins {
			sum += math.Abs(bin[0]/total[0]-bin[1]/total[1]) / 2
		}
		return sum
	}
	return offset(byHour) <= maxRhythmOffset && offset(byDay) <= 1.5*maxRhythmOffset
}

// asPoint returns the one point on which the posts of a cell lie, if they do and have no tag of their own.
func asPoint(cell baseline.Square, plane geo.Plane, sample []*post.Posts) (geo.Point, bool) {
	var lats, lons []geo.E7
	var tagged, taggedElsewhere float64
	here, elsewhere := map[int32]float64{}, map[int32]float64{}
	for _, posts := range sample {
		for i := range posts.Len() {
			uses, count := elsewhere, &taggedElsewhere
			if baseline.CellAt(plane.Project(posts.Point(i)), 0) == cell && !posts.Is(i, post.Coarse) {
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
		if uses > maxOwnTagShare*tagged && uses >= post.MinAuthors && uses/tagged > 10*elsewhere[tag]/max(taggedElsewhere, 1) {
			return geo.Point{}, false
		}
	}
	centre, onPoint := geo.Median(lats, lons), 0.0
	for i := range lats {
		if geo.Distance(centre, geo.Point{Lat: lats[i].Degrees(), Lon: lons[i].Degrees()}) <= jitterMetres {
			onPoint++
		}
	}
	return centre, onPoint >= minOnPoint*float64(len(lats))
}
