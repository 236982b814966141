package event

import "time"

// Total is the count of a category or a district from Start up to End, beside what is usual in the hours that have data.
type Total struct {
	Region   string    `json:"region"`
	Name     string    `json:"name"`
	ID       string    `json:"id,omitempty"` // a district's, from the user's file
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`
	Observed int       `json:"observed"`
	Expected float64   `json:"expected"`
	Unit     string    `json:"unit"`
	// Trend may reach back before Start. It is nil if there is none.
	Trend *Trend `json:"trend,omitempty"`
}

// Spread says where the people of a citywide event were, or were missing from, in squares of one size.
type Spread struct {
	// Term is the tag, with its #, or the word whose uses are counted. It is empty if everyone is.
	Term  string  `json:"term,omitempty"`
	Unit  string  `json:"unit"`
	SideM float64 `json:"side_m"`
	// Squares are those that may be shown, the largest departure first.
	Squares []Square `json:"squares"`
}

// Square is the count around a point, beside what is usual there.
type Square struct {
	Lat      float64 `json:"lat"`
	Lon      float64 `json:"lon"`
	Observed int     `json:"observed"`
	Expected float64 `json:"expected"`
}
