package moran

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/post"
)

// Map is the local event index of one topic in one segment.
type Map struct {
	Topic   int       `json:"topic"`
	Label   string    `json:"label"`
	Segment int       `json:"segment"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
	Cells   []MapCell `json:"cells"`    // the highest LEI first
	Hidden  int       `json:"withheld"` // cells with posts, but too few people behind them to be shown
}

// MapCell is a cell of the fishnet with posts in it.
type MapCell struct {
	Row    int     `json:"row"`
	Col    int     `json:"col"`
	Lat    float64 `json:"lat"` // of its centre
	Lon    float64 `json:"lon"`
	Posts  int     `json:"posts"`
	LocalI float64 `json:"local_i"`
	LEI    float64 `json:"lei"`
	// Quadrant says whether the cell, then its neighbours, are above the mean: "high-low" and so on.
	Quadrant string `json:"quadrant"`
}

// draw fills in the cells. The topic's largest |local I| is scaled to the options' LEIPeak.
func (m *Map) draw(f *field, largest float64, options Options) {
	m.Cells = []MapCell{}
	if f.pattern == nil {
		return
	}
	for i, cell := range f.cells {
		var people post.Quorum
		for _, p := range f.postsIn(i) {
			people.Add(f.posts, f.net.rowOf(p))
		}
		if !people.Met() {
			m.Hidden++
			continue
		}
		local, centre := f.pattern.Local(i), f.net.at(float64(cell.Row)+0.5, float64(cell.Col)+0.5)
		scaled := options.LEIPeak * local.I / max(largest, math.SmallestNonzeroFloat64)
		m.Cells = append(m.Cells, MapCell{
			Row: int(cell.Row), Col: int(cell.Col), Lat: centre.Lat, Lon: centre.Lon, Posts: int(cell.Value),
			LocalI: round.To(local.I, 6), LEI: round.To(eventIndex(scaled, options.Scale), 6),
			Quadrant: level(local.Deviation) + "-" + level(local.Lag),
		})
	}
	slices.SortStableFunc(m.Cells, func(a, b MapCell) int { return cmp.Compare(b.LEI, a.LEI) })
}

func level(deviation float64) string {
	if deviation > 0 {
		return "high"
	}
	return "low"
}
