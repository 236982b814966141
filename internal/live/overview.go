package live

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/throng/throng"
)

// These keep an overview within one message.
const (
	overviewDays  = 400
	overviewCells = 8000
)

// overview is what only a region's detector knows, stored so that any process can show it.
type overview struct {
	Born     int64                `json:"born"`
	Days     []throng.Day         `json:"days"`
	Timeline *throng.Curve        `json:"timeline"`
	Density  []throng.DensityCell `json:"density"`
}

func (o *owner) writeOverview(ctx context.Context) error {
	until := o.judgedUntil
	if until.Equal(o.overviewUntil) || time.Since(o.overviewed) < overviewEvery {
		return nil
	}
	days, cells := o.detector.Days(), slices.Clone(o.detector.Density())
	slices.SortStableFunc(cells, func(a, b throng.DensityCell) int { return cmp.Compare(b.Count, a.Count) })
	o.overviewUntil, o.overviewed = until, time.Now()
	return o.claim.write(ctx, overviewPrefix+o.name, overview{
		Born: o.claim.Born, Timeline: o.detector.Timeline(),
		Days: days[max(0, len(days)-overviewDays):], Density: cells[:min(len(cells), overviewCells)],
	})
}
