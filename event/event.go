// Package event defines what Throng reports: events, days and gaps.
package event

import (
	"time"

	"github.com/throng/throng/weather"
)

// Kind says in what way an event departs from the usual.
type Kind string

// The kinds of event.
const (
	Surge Kind = "surge" // more people than usual
	Lull  Kind = "lull"  // fewer people than usual
	Topic Kind = "topic" // more talk of a tag or a topic than usual
)

// Sign returns -1 for a lull, 0 for no kind, and 1 for the others.
func (k Kind) Sign() float64 {
	switch k {
	case Lull:
		return -1
	case Surge, Topic:
		return 1
	}
	return 0
}

// Scope says whether an event has a place.
type Scope string

// The scopes of an event.
const (
	Local    Scope = "local"
	Citywide Scope = "citywide"
)

// Novelty says whether an event is news.
type Novelty string

// An event has the first of these that fits.
const (
	Planned    Novelty = "planned"    // it matches a planned happening
	Explained  Novelty = "explained"  // it is what a holiday, the weather or the whole city's other hours bring
	Routine    Novelty = "routine"    // it is like those that its place, topic or city often has
	Continuing Novelty = "continuing" // it is a later part of a story, and not far larger than the earlier ones
	Surprise   Novelty = "surprise"
)

// Novelties lists them, from the most newsworthy.
func Novelties() []Novelty { return []Novelty{Surprise, Continuing, Explained, Planned, Routine} }

// IsSurprise reports whether an event is news. One whose novelty is not known may be.
func (e Event) IsSurprise() bool { return e.Novelty.OrSurprise() == Surprise }

// What a count can be of.
const (
	Posts     = "posts"
	People    = "people"    // different authors
	Incidents = "incidents" // each of which may have had several rows
	Counts    = "counts"    // what rows that are counts add up to: walkers, cars, trips
	Visits    = "visits"    // a person at a place, once in an hour
)

// StepUnit returns what the steps of a curve count, where an event would count in the given unit.
func StepUnit(unit string, stepMinutes int, wholeDays bool) string {
	if unit == People && stepMinutes > 60 && !wholeDays {
		return Visits
	}
	return unit
}

// MaxRecurrenceDays caps RecurrenceDays: no data can vouch for more than a century.
const MaxRecurrenceDays = 36500

// Event is one happening. Times carry the region's offset, and End is exclusive.
type Event struct {
	ID     string    `json:"id"`
	Region string    `json:"region"`
	Kind   Kind      `json:"kind"`
	Scope  Scope     `json:"scope"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`

	// Lat and Lon are the centre of the excess or, for a citywide event, of the region.
	Lat     float64 `json:"lat"`
	Lon     float64 `json:"lon"`
	RadiusM float64 `json:"radius_m"` // holds 80% of the excess; 0 for a citywide event
	Place   string  `json:"place"`
	// Venue is its place's own name, if the user's places or its posts give one.
	Venue string `json:"venue,omitempty"`
	// District is the one among the user's places that the centre is in.
	District string `json:"district,omitempty"`
	// PlaceID and DistrictID are the identifiers of its venue and its district in the user's file.
	PlaceID    string   `json:"place_id,omitempty"`
	DistrictID string   `json:"district_id,omitempty"`
	Footprint  *Polygon `json:"footprint,omitempty"`

	// Observed and Expected count in Unit: People, Incidents, Counts or Posts.
	Observed int     `json:"observed"`
	Expected float64 `json:"expected"`
	Unit     string  `json:"unit"`
	// Score is, from Detect or a Detector, the natural logarithm of the recurrence in days, before its cap.
	// The result of a published method says what its own scores are. Scores of different kinds of result do not compare.
	Score float64 `json:"score"`
	// RecurrenceDays says that chance alone gives an event this strong once in so many days.
	RecurrenceDays float64 `json:"recurrence_days"`

	Tags     []string   `json:"tags"`
	Words    []string   `json:"words,omitempty"` // given when words burst, or no tag explains the event
	Samples  []string   `json:"samples,omitempty"`
	Evidence []Evidence `json:"evidence"`
	Curve    *Curve     `json:"curve,omitempty"`
	// Categories break the count down, the largest first, in a feed whose tags are kinds of thing. A row may be in several.
	Categories []Category `json:"categories,omitempty"`

	// Novelty says whether it is news, and Because in a few words why. Holiday names the public holiday that it is on.
	Novelty Novelty `json:"novelty,omitempty" enum:"surprise,continuing,explained,planned,routine"`
	Because string  `json:"because,omitempty"`
	Holiday string  `json:"holiday,omitempty"`
	// LagHours is how much later than usual the whole city ran, or earlier if it is negative, where that accounts for a place's event.
	LagHours int `json:"lag_hours,omitempty"`

	// Story is the id of the first event of the same happening: a storm, or a festival's days.
	Story string `json:"story,omitempty"`
	// Site is the id of the first event at the same place.
	Site string `json:"site,omitempty"`
	// TimesHere is how many events the place has had up to this one, which is included.
	TimesHere int `json:"times_here,omitempty"`

	// Planned names the scheduled event that this one matches. Such an event raises no alert.
	Planned    string    `json:"planned,omitempty"`
	DetectedAt time.Time `json:"detected_at,omitzero"`
	MergedInto string    `json:"merged_into,omitempty"`
	// Ongoing says, of a live event, that its latest quarter hours still look like it and not like the usual.
	Ongoing bool `json:"ongoing,omitempty"`
	// Unknown says that its feed has fallen silent, so that Ongoing is only the last that was seen of it.
	Unknown bool `json:"unknown,omitempty"`
	// Status compares the event with an earlier result, if one was given.
	Status Status `json:"status,omitempty"`

	// Rows are the numbers of the rows that it counts, if the posts have such numbers.
	Rows []int32 `json:"-"`
	// Term is what a topic counts the uses of: a word, or a tag with its #.
	Term string `json:"-"`
}

// Category is the part of an event's count that has one tag.
type Category struct {
	Name     string `json:"name"`
	Observed int    `json:"observed"`
}

// Status says how an event differs from an earlier account of it.
type Status string

// The statuses.
const (
	New     Status = "new"
	Changed Status = "changed"
	Same    Status = "same"
)

// Polygon is a GeoJSON polygon: one closed, anticlockwise ring of longitudes and latitudes.
type Polygon struct {
	Type        string         `json:"type"`
	Coordinates [][][2]float64 `json:"coordinates"`
}

// Evidence is what one method saw of an event.
type Evidence struct {
	Method string `json:"method"`
	Detail string `json:"detail,omitempty"` // one short phrase for a person to read
}

// Curve is a count over time beside its usual level, in equal steps from Start.
type Curve struct {
	Start       time.Time `json:"start"`
	StepMinutes int       `json:"step_minutes"`
	Unit        string    `json:"unit,omitempty"`
	Observed    []int     `json:"observed"`
	Expected    []float64 `json:"expected"`
	// Low and High bound the usual range, which holds about 19 counts in 20.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
}

// Day says how unusual a date was for the region as a whole.
type Day struct {
	Region string `json:"region"`
	Date   Date   `json:"date"`
	// Score is as the result's type says, or nil where the day cannot be judged.
	Score *float64 `json:"score"`
	// Observed is the region's count, and Expected what is usual in the hours that have data, or nil if that is not known. Only Detect gives them.
	Observed *int     `json:"observed,omitempty"`
	Expected *float64 `json:"expected,omitempty"`
	// Parts holds what the score is made of: "volume", "shape", "place" and "tags".
	Parts map[string]float64 `json:"parts,omitempty"`
	// Unusual says that a part of the score is well beyond its ordinary range, and Why in a sentence how.
	Unusual bool   `json:"unusual,omitempty"`
	Why     string `json:"why,omitempty"`
	Holiday string `json:"holiday,omitempty"`
	// Weather is given if any of it is known.
	Weather *weather.Observation `json:"weather,omitempty"`
}

// Gap is a span with no posts where many were due.
type Gap struct {
	Region string    `json:"region"`
	Source string    `json:"source,omitempty"` // empty when every source was silent
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
}

// Unjudged is a span in which no event could have been found.
type Unjudged struct {
	Region string    `json:"region"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	Reason Reason    `json:"reason"`
}

// Reason says why a span could not be judged.
type Reason string

// The reasons.
const (
	TooFewDays  Reason = "too_few_days"  // there are no other days to compare it with
	TooFewPosts Reason = "too_few_posts" // it holds only stray rows, far from the rest
	Excluded    Reason = "excluded"      // the days to compare it with are all kept out of the baseline
)

// Stage is a step in the life of an event or a gap.
type Stage string

// An event or a gap opens once, may be updated, and closes once.
const (
	Opened  Stage = "opened"
	Updated Stage = "updated"
	Closed  Stage = "closed"
)

// Change is news from a live detector, of either an event or a gap.
type Change struct {
	Stage Stage     `json:"stage"`
	At    time.Time `json:"at"` // the end of the slot that brought the news, in the data's time
	// Over marks the change with which an event stops going on. It may stay open for some hours, and go on again.
	Over  bool   `json:"over,omitempty"`
	Event *Event `json:"event,omitempty"`
	Gap   *Gap   `json:"gap,omitempty"`
}
