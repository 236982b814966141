package counts

import (
	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/locale/clock"
)

// Params are the numbers for counting, and for telling what counts are worth.
type Params struct {
	Gaps     GapParams
	PileUps  PileUpParams
	Form     form.Params
	Stations StationParams
	// A day at the start of a record is thin if it has under the share Thin of a full day's posts.
	Thin float64
}

// GapParams say when silence means that a feed is out.
type GapParams struct {
	// GapDue is how many posts must have been due for a silence to be a gap. A
	// holiday morning can lose a few dozen. From DoubtDue a silence is in doubt: it
	// is not reported, but is no evidence of a lull either.
	GapDue, DoubtDue float64
	// MinShare is the least share of the posts that a source needs for its silence to matter.
	MinShare float64
	// On a stormy evening silence says less. What is due shrinks with the pace of
	// the PaceSlots before, but to no less than MinPace.
	PaceSlots clock.Slot
	MinPace   float64
}

// StationParams say when a station has failed to report.
type StationParams struct {
	// Points are stations if they are heard on the share Regular of their days.
	Regular float64
	// A slot with fewer rows than the share Steady of a station's slots have lacks the rest.
	Steady float64
	// Where zeros are left out, a silence is an absence once a count of Due is usual in it.
	Due float64
	// A place is learned from, and judged, while the share Enough of its usual count is reported.
	Enough float64
}

// PileUpParams say what a pile-up is. It stands out from everything near it, yet behaves like the city as a
// whole. A station has a rhythm of its own, a stadium its own days, and either has its own tags.
type PileUpParams struct {
	// It has TownShare of the people within TownMetres, and Lead times those of the busiest other spot there.
	TownMetres, TownShare, Lead float64
	// Offset is how much of its people would have to move, among the hours of the day, for it to have the city's rhythm.
	Offset float64
	// OnPoint is the share of its posts that lie on one point.
	OnPoint float64
}

// DefaultParams find 99% of the listed outages of a collector that was often down, and none in feeds that never were.
func DefaultParams() Params {
	return Params{
		Gaps:     GapParams{GapDue: 35, DoubtDue: 6, MinShare: 0.03, PaceSlots: 8 * clock.SlotsPerHour, MinPace: 0.2},
		PileUps:  PileUpParams{TownMetres: 15_000, TownShare: 0.08, Lead: 3, Offset: 0.2, OnPoint: 0.7},
		Form:     form.DefaultParams(),
		Stations: StationParams{Regular: 2.0 / 3, Steady: 0.8, Due: 20, Enough: 0.5},
		Thin:     0.1,
	}
}
