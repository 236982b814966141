// Package engine runs the methods over a region slot by slot, judges what they
// propose, and tracks and explains the events.
//
// An archive and a stream take the same steps. They differ in what the history
// holds when a slot is judged: the days on both sides, or earlier days only.
package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	scan "github.com/throng/throng/internal/oldscan"
)

// Options are the settings of a detection.
type Options struct {
	// FalseAlarmDays is the cut: chance alone should give one event in so many days, or fewer.
	FalseAlarmDays float64 `json:"false_alarm_days"`
	// Methods names who may propose events. None means all.
	Methods []string `json:"methods,omitempty"`
	// Planned happenings label the events that match them, and stay out of the baseline.
	Planned []event.Known `json:"planned,omitempty"`
	// Exclude only keeps happenings out of the baseline.
	Exclude []event.Known `json:"exclude,omitempty"`
	// PileUps are points whose posts count only citywide, besides those that are
	// found. NotPileUps are real places that must not be taken for one.
	PileUps    []geo.Point `json:"pile_ups,omitempty"`
	NotPileUps []geo.Point `json:"not_pile_ups,omitempty"`
	// Samples is how many post texts each event shows.
	Samples int `json:"samples,omitempty"`
}

// MaxSamples is the most texts that an event can show.
const MaxSamples = 100

// Methods lists every method that can propose events.
func Methods() []string { return []string{scan.Name, "entropy", "clusters", "topics", "moran"} }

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

func (o Options) uses(method string) bool {
	return len(o.Methods) == 0 || slices.Contains(o.Methods, method)
}
