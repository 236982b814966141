package live

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

const (
	// These keep an overview within one message.
	overviewDays     = 400
	overviewCells    = 8000
	overviewStations = 1000
	// overviewTime is how long a report waits for a newer overview.
	overviewTime = 2 * time.Second
)

// overview is what only a region's detector knows of it. It is worked out only for regions that someone looks at.
type overview struct {
	Until    time.Time           `json:"until"`
	Days     []throng.Day        `json:"days"`
	Timeline *throng.Curve       `json:"timeline"`
	Density  []event.DensityCell `json:"density"`
	Form     api.Form            `json:"form"`
	// Effects are those of the weather up to the record Weather.
	Effects []event.WeatherEffect `json:"effects"`
	Weather uint64                `json:"weather"`
}

func (o *owner) overview() overview {
	days, cells := o.detector.Days(), o.detector.Density()
	slices.SortStableFunc(cells, func(a, b event.DensityCell) int { return cmp.Compare(b.Count, a.Count) })
	form := o.form()
	form.Stations = form.Stations[:min(len(form.Stations), overviewStations)]
	view := overview{
		Until: o.judgedUntil, Days: days[max(0, len(days)-overviewDays):], Timeline: o.detector.Timeline(),
		Density: cells[:min(len(cells), overviewCells)], Form: form, Weather: o.ledger.Weather,
	}
	if view.Weather > 0 {
		view.Effects = o.detector.WeatherEffects()
	}
	return view
}

func (o *owner) form() api.Form {
	return api.Form{Stations: append([]throng.Station{}, o.detector.Stations()...), FormChanges: append([]throng.FormChange{}, o.detector.FormChanges()...)}
}

// overview returns a region's overview as of its progress or, if its owner cannot give that now, the last that it gave.
func (r *Reports) overview(ctx context.Context, region definition, done progress) overview {
	held := &r.events.of(region).overview
	last := cmp.Or(held.Load(), &overview{})
	if !last.Until.Before(done.JudgedUntil) && last.Weather >= done.Weather {
		return *last
	}
	ctx, cancel := context.WithTimeout(ctx, overviewTime)
	defer cancel()
	fresh, err := ask[overview](ctx, r, region.Name, question{About: aboutOverview})
	if err != nil || fresh.Until.Before(last.Until) {
		return *last
	}
	held.Store(&fresh)
	return fresh
}
