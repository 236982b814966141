package event

import (
	"fmt"
	"math"
	"time"

	"github.com/throng/throng/weather"
)

// Forecast is what a place, or a whole region, should count in the days ahead.
type Forecast struct {
	Place  string `json:"place"`
	Region string `json:"region"`
	// Lat, Lon and RadiusM are the place's. The radius is 0 for a whole region.
	Lat     float64 `json:"lat"`
	Lon     float64 `json:"lon"`
	RadiusM float64 `json:"radius_m"`
	// Unit is what it counts, as for an event.
	Unit string `json:"unit"`
	// TooFew says that no crowd posts there, so that the place is forecast as empty.
	TooFew bool `json:"too_few,omitempty"`
	// Steps are hours or, if the posts have dates but no times, days.
	Steps []Step `json:"steps"`
	// Days are whole local days, less any hours before the first step or after the last.
	Days []Step `json:"days"`
	// Planned are the entries of the steps, and of the week before, that are at the place or bring people to it.
	Planned []Entry `json:"planned,omitempty"`
	// Check, if one was asked for, is how the forecasts of the last weeks would have done.
	Check *Check `json:"check,omitempty"`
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
	// Weather is given for a day whose weather is known.
	Weather *weather.Observation `json:"weather,omitempty"`
}

// Entry is a line of the schedule, with what it should bring to a place.
type Entry struct {
	Known
	// Brings is how many more than with nothing on, from two hours before it to two after. About 95% of such entries bring from Low to High.
	Brings float64 `json:"brings"`
	Low    int     `json:"low"`
	High   int     `json:"high"`
	// Precedents is how many past entries its venue has had. With few, it has Borrowed from other venues.
	Precedents int  `json:"precedents"`
	Borrowed   bool `json:"borrowed,omitempty"`
}

// WeatherEffect is what some weather has been seen to do to a city's day.
type WeatherEffect struct {
	// Cause is such as "10 mm of rain".
	Cause string `json:"cause"`
	// Change is a share of the count, such as -0.35. It lies from Low to High with a chance of 95%.
	Change float64 `json:"change"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// String is as "10 mm of rain cuts a day's count by 35% (30 to 40%)".
func (e WeatherEffect) String() string {
	verb, low, high := "raises", e.Low, e.High
	if e.Change < 0 {
		verb, low, high = "cuts", -high, -low
	}
	return fmt.Sprintf("%s %s a day's count by %.0f%% (%.0f to %.0f%%)", e.Cause, verb, 100*math.Abs(e.Change), 100*low, 100*high)
}

// Check sets the forecasts of some past weeks, each made when it began, beside what came.
type Check struct {
	Weeks int `json:"weeks"`
	// Forecast is how far off they were, and Seasonal how far the mean of the same hour in the eight weeks before was.
	Forecast Errors `json:"forecast"`
	Seasonal Errors `json:"seasonal"`
	// Outside is the share of the steps whose count was outside its range.
	Outside float64 `json:"outside"`
	// Daily is the mean count of a day.
	Daily float64 `json:"daily"`
}

// Errors are mean absolute errors.
type Errors struct {
	Step float64 `json:"step"`
	Day  float64 `json:"day"`
}
