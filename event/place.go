package event

import "github.com/paulmach/orb"

// Site is a place with its record of events.
type Site struct {
	Name     string  `json:"name"`
	ID       string  `json:"id,omitempty"` // from the user's file
	Region   string  `json:"region"`
	Lat      float64 `json:"lat"`
	Lon      float64 `json:"lon"`
	RadiusM  float64 `json:"radius_m"`
	District bool    `json:"district,omitempty"`
	// Outline, for a place that is no circle, has the coordinates of a GeoJSON MultiPolygon. It is simplified for drawing.
	Outline orb.MultiPolygon `json:"outline,omitempty"`

	Events   int      `json:"events"`
	EventIDs []string `json:"event_ids"` // in the order of the result
	// Excess is how many more there were than usual in all its events but the lulls.
	Excess int `json:"excess"`
	// Typical sums up its events. It is nil if there are none.
	Typical *Typical `json:"typical,omitempty"`
	// Trend is nil if there is none.
	Trend *Trend `json:"trend,omitempty"`

	// Unit is what Week counts, and Week the ordinary count in each hour from Monday 00:00.
	Unit string    `json:"unit"`
	Week []float64 `json:"week,omitempty"`
}

// Typical is what the events of a place are like. Its numbers are medians.
type Typical struct {
	Observed int     `json:"observed"`
	Expected float64 `json:"expected"`
	// Start is a time of day, as 19:30.
	Start string  `json:"start"`
	Hours float64 `json:"hours"`
	// Weekdays counts the events by the day that they started on, from Monday.
	Weekdays [7]int `json:"weekdays"`
}

// Profile is a place's count hour by hour, beside what is usual and what is to come.
type Profile struct {
	// Name is a site's, or empty for a square of the map, whose side is twice RadiusM.
	Name    string  `json:"name,omitempty"`
	Region  string  `json:"region"`
	Lat     float64 `json:"lat"`
	Lon     float64 `json:"lon"`
	RadiusM float64 `json:"radius_m"`

	// Observed has 24 hours for each date from First on, and Usual the usual total of each of those dates.
	First    Date      `json:"first"`
	Observed []int     `json:"observed"`
	Usual    []float64 `json:"usual"`
	// Missing has the runs of those hours, each from one index up to another, in which a feed was out or the record does not reach.
	Missing [][2]int `json:"missing,omitempty"`
	// Week is the ordinary count in each hour from Monday 00:00. It gives the shape of a usual day.
	Week []float64 `json:"week"`
	// Ahead is the count to expect in each hour of the seven dates after the last.
	Ahead []float64 `json:"ahead"`
	// Days are the totals of those dates.
	Days []Step `json:"days,omitempty"`
	// Planned are the entries that are at the place or bring people to it, of the last ten weeks or so and of those dates.
	Planned []Entry `json:"planned,omitempty"`
}

// Effect is what was measured during a planned happening.
type Effect struct {
	Known
	Region   string  `json:"region"`
	Observed int     `json:"observed"`
	Expected float64 `json:"expected"`
	Unit     string  `json:"unit"`
	Verdict  Verdict `json:"effect"`
	// Events are the ids of those that match it.
	Events []string `json:"events,omitempty"`
}

// Verdict says whether a happening showed in the posts.
type Verdict string

// The verdicts.
const (
	More      Verdict = "more"
	Fewer     Verdict = "fewer"
	NoneSeen  Verdict = "none seen"
	NotJudged Verdict = "not judged"
)

// DensityCell is a map cell with its count.
type DensityCell struct {
	Lat   float64 `json:"lat"`
	Lon   float64 `json:"lon"`
	Count int     `json:"count"`
}
