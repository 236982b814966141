// Package detect takes a region through its days: it counts, fits, scans, judges,
// tracks and explains, each in a package below this one.
//
// An archive and a stream take the same steps. They differ in the view that the
// model is fitted to: the days on both sides, or earlier days only.
package detect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/holiday"
	"github.com/throng/throng/weather"
)

// Options are the settings of a detection.
type Options struct {
	// FalseAlarmDays is the cut: chance alone should give one event in so many days, or fewer.
	FalseAlarmDays float64 `json:"false_alarm_days"`
	// Methods names who may propose events. None means all.
	Methods []string `json:"methods,omitempty"`
	// Planned happenings label the events that match them, and stay out of the baseline.
	Planned []event.Known `json:"planned,omitempty"`
	// Weather explains events, and moves forecasts.
	Weather weather.Series `json:"-"`
	// Exclude only keeps happenings out of the baseline.
	Exclude []event.Known `json:"exclude,omitempty"`
	// PileUps are points whose posts count only citywide, besides those that are
	// found. NotPileUps are real places that must not be taken for one.
	PileUps    []geo.Point `json:"pile_ups,omitempty"`
	NotPileUps []geo.Point `json:"not_pile_ups,omitempty"`
	// Places name the events that are at them.
	Places []geo.Place `json:"places,omitempty"`
	// Holidays is the code of a calendar. If empty, it is that of the region's centre.
	Holidays string `json:"holidays,omitempty"`
	// Samples is how many post texts each event shows.
	Samples int `json:"samples,omitempty"`
	// Params, if not nil, replace the default ones.
	Params *Params `json:"-"`
}

// MaxSamples is the most texts that an event can show.
const MaxSamples = 100

// Validate returns what is wrong with the options, if anything.
func (o Options) Validate() error {
	if !(o.FalseAlarmDays >= 1 && o.FalseAlarmDays <= event.MaxRecurrenceDays) {
		return fmt.Errorf("the false-alarm rate must be from one a day to one in %d days", event.MaxRecurrenceDays)
	}
	for _, name := range o.Methods {
		if !slices.Contains(Methods(), name) {
			return fmt.Errorf("unknown method %q; choose from %s", name, strings.Join(Methods(), ", "))
		}
	}
	if o.Samples < 0 || o.Samples > MaxSamples {
		return fmt.Errorf("samples must be from 0 to %d", MaxSamples)
	}
	if err := errors.Join(holiday.Validate(o.Holidays), o.Weather.Check()); err != nil {
		return err
	}
	for _, place := range o.Places {
		if err := place.Check(); err != nil {
			return err
		}
	}
	points := slices.Concat(o.PileUps, o.NotPileUps)
	for _, known := range slices.Concat(o.Planned, o.Exclude) {
		if !known.End.After(known.Start) {
			return fmt.Errorf("%q must end after it starts", known.Name)
		}
		if known.Centre != nil {
			points = append(points, *known.Centre)
		}
	}
	for _, p := range points {
		if !(p.Lat >= -90 && p.Lat <= 90 && p.Lon >= -180 && p.Lon <= 180) {
			return errors.New("a point needs a latitude from -90 to 90 and a longitude from -180 to 180")
		}
	}
	return nil
}

func (o Options) params() *Params {
	if o.Params != nil {
		return o.Params
	}
	return new(DefaultParams())
}

func (o Options) holidaysAt(origin geo.Point) string {
	if o.Holidays != "" {
		return o.Holidays
	}
	return holiday.At(origin)
}

// Settings returns every effective setting of a region's detection.
func (o Options) Settings(origin geo.Point) map[string]any {
	methods := o.Methods
	if len(methods) == 0 {
		methods = Methods()
	}
	return map[string]any{
		"projection": geo.Projection, "origin": origin,
		"cell_m": counts.CellMetres, "cell_sizes": counts.Levels, "slot_minutes": clock.SlotSeconds / 60,
		"baseline_weeks": o.params().Model.States.MemoryDays / daysPerWeek, "min_crowd": judge.MinCrowd,
		"false_alarm_days": o.FalseAlarmDays, "methods": methods, "samples": o.Samples, "holidays": o.holidaysAt(origin),
		"planned": len(o.Planned), "excluded": len(o.Exclude), "places": len(o.Places),
		"given_pile_ups": len(o.PileUps), "given_not_pile_ups": len(o.NotPileUps),
	}
}
