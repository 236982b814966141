package sites

import (
	"cmp"
	"maps"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/counts"
)

// Spots returns circles around the busiest points that are in none of some places, from the visits to each cell in so many days.
// A place that changes slowly has no event to be found by. They have no names, and none holds the centre of another.
func Spots(sizes map[counts.Square]int, days int, plane geo.Plane, known []geo.Place, p *TrendParams) (spots []geo.Place) {
	type mass struct{ visits, east, north int } // in whole numbers, so that the order of the cells cannot matter
	around := map[counts.Square]mass{}
	for cell, size := range sizes {
		if cell.Level > 0 {
			continue
		}
		for _, near := range (counts.Square{X: cell.X - 1, Y: cell.Y - 1, Side: 3}).Cells(0) {
			m := around[near]
			around[near] = mass{m.visits + size, m.east + size*int(cell.X-near.X), m.north + size*int(cell.Y-near.Y)}
		}
	}
	maps.DeleteFunc(around, func(_ counts.Square, m mass) bool { return float64(m.visits) < p.SpotPerDay*float64(days) })
	var taken []geo.XY
	for _, cell := range slices.SortedFunc(maps.Keys(around), func(a, b counts.Square) int { return cmp.Or(around[b].visits-around[a].visits, a.Compare(b)) }) {
		m, at := around[cell], cell.Centre()
		at.X, at.Y = at.X+counts.CellMetres*float64(m.east)/float64(m.visits), at.Y+counts.CellMetres*float64(m.north)/float64(m.visits)
		if len(spots) == p.Spots || slices.ContainsFunc(taken, func(other geo.XY) bool { return at.To(other) < 1.5*p.SpotRadiusM }) {
			continue
		}
		taken = append(taken, at)
		spot := geo.Place{Centre: round.Point(plane.Unproject(at)), RadiusM: p.SpotRadiusM}
		if !slices.ContainsFunc(known, func(place geo.Place) bool { return !place.District && place.Contains(spot.Centre) }) {
			spots = append(spots, spot)
		}
	}
	return spots
}
