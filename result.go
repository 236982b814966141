package throng

import (
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// Schema is the version of the JSON form of a Result.
const Schema = 1

type (
	// Event is one happening: when, where, what and how sure. Its fields are those of [event.Event].
	Event = event.Event
	// Day says how unusual a date was for a region as a whole. Its fields are those of [event.Day].
	Day = event.Day
	// Gap is a span with no posts where many were due.
	Gap = event.Gap
	// Unjudged is a span in which no event could have been found.
	Unjudged = event.Unjudged
	// Curve is a count over time beside its usual level.
	Curve = event.Curve
	// Change is news from a Detector: an event or a gap has opened, grown or closed.
	Change = event.Change
	// Known is a happening that the user knows of. Its fields are those of [event.Known].
	Known = event.Known
)

// Result is what a detection found. An event's score is the natural logarithm of its recurrence in days. A
// day's is how far its volume, shape, places and tags are from those of the other days.
//
// The published methods embed it in results of their own, with their own scores.
type Result struct {
	Schema   int          `json:"schema"`
	Input    Input        `json:"input"`
	Regions  []RegionInfo `json:"regions"`
	Events   []Event      `json:"events"` // in rank order
	Days     []Day        `json:"days"`
	Gaps     []Gap        `json:"gaps"`
	Unjudged []Unjudged   `json:"unjudged,omitempty"` // besides the gaps
	// Planned has the measured effect of each planned happening.
	Planned []event.Effect `json:"planned,omitempty"`
	// Categories and Districts have the totals of each region's period, the largest first, if [DetectOptions.Totals] asks for them.
	Categories []event.Total `json:"categories,omitempty"`
	Districts  []event.Total `json:"districts,omitempty"`
	// Earlier are the events of [DetectOptions.Previous] that this result lacks, in brief. One that comes back is then not new.
	Earlier []Event  `json:"earlier,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// RegionInfo describes one region of a Result.
type RegionInfo struct {
	Name  string    `json:"name"`
	Zone  string    `json:"zone"`
	Posts int       `json:"posts"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	// Settings holds every effective setting, the grid's projection and origin included.
	Settings map[string]any `json:"settings"`
	// Period is the time that is reported on. Only Detect gives it.
	Period *Period `json:"period,omitempty"`
	// Timeline is the whole region's count, hour by hour. Only Detect gives it.
	Timeline *Curve `json:"timeline,omitempty"`
	// PileUps are the points whose posts counted citywide only.
	PileUps []Point `json:"pile_ups,omitempty"`
	// Weather is what the weather has been seen to do there.
	Weather []event.WeatherEffect `json:"weather,omitempty"`
	// Stations are those of a feed of counts, and FormChanges the changes in how it was written. Only Detect gives them.
	Stations    []Station    `json:"stations,omitempty"`
	FormChanges []FormChange `json:"form_changes,omitempty"`
	// Undercounted are the times that a collector polled late, in which a low count means nothing.
	Undercounted []event.Break `json:"undercounted,omitempty"`
}

// newResult describes the data and has found nothing yet.
func newResult(data *Data) Result {
	result := Result{
		Schema: Schema, Input: data.Input,
		Regions: []RegionInfo{}, Events: []Event{}, Days: []Day{}, Gaps: []Gap{},
		Notes: append([]string(nil), data.Notes...),
	}
	for _, region := range data.Regions {
		times := region.Posts.Time
		result.Regions = append(result.Regions, RegionInfo{
			Name: region.Name, Zone: region.Zone.String(), Posts: len(times),
			First:    time.Unix(times[0], 0).In(region.Zone),
			Last:     time.Unix(times[len(times)-1], 0).In(region.Zone),
			Settings: map[string]any{"projection": geo.Projection, "origin": region.Extent.Plane.Origin},
		})
	}
	return result
}
