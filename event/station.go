package event

import "time"

// Station is a fixed place that counts are read at, with when it reported.
type Station struct {
	Name string  `json:"name"`
	Lat  float64 `json:"lat"`
	Lon  float64 `json:"lon"`
	// First is when its first reading begins, and Last when its last one ends.
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	// Count adds up its readings, and Reported is the share of the feed's times, from First to Last, at which it had one.
	Count    int     `json:"count"`
	Reported float64 `json:"reported"`
	// Breaks are its silences of a day or more.
	Breaks []Break `json:"breaks,omitempty"`
}

// Break is a time in which a station gave no reading, or a collector fell behind.
type Break struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// FormChange says that a feed has been written in another way since some time. It is no event.
type FormChange struct {
	At time.Time `json:"at"`
	// What is a phrase, such as "the times are whole hours".
	What string `json:"what"`
}
