package event

import "time"

// Forecast is what a place, or a whole region, should count in the days ahead.
type Forecast struct {
	Place  string `json:"place"`
	Region string `json:"region"`
	// Lat, Lon and RadiusM are the place's. The radius is 0 for a whole region.
	Lat     float64 `json:"lat"`
	Lon     float64 `json:"lon"`
	RadiusM float64 `json:"radius_m"`
	// Unit is "people" where posts have authors, else "posts".
	Unit string `json:"unit"`
	// TooFew says that no crowd posts there, so that the place is forecast as empty.
	TooFew bool `json:"too_few,omitempty"`
	// Steps are hours or, if the posts have dates but no times, days.
	Steps []Step `json:"steps"`
	// Days are whole local days, less any hours before the first step or after the last.
	Days []Step `json:"days"`
	// Recent is what was counted in the week before, in the same steps.
	Recent *Curve `json:"recent"`
}

// Step is the count to expect in a span. At least 95% of counts should lie from Low to High.
type Step struct {
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`
	Expected float64   `json:"expected"`
	Low      int       `json:"low"`
	High     int       `json:"high"`
	// Planned is the part of Expected that entries of the schedule bring.
	Planned float64 `json:"planned,omitempty"`
	// Holiday is given for a day that is one.
	Holiday string `json:"holiday,omitempty"`
}
