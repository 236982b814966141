package api

import "github.com/throng/throng/weather"

// MaxObservations is over a year of hours. It bounds a request, and what a region gives back.
const MaxObservations = 10_000

// Weather is a region's weather, as it is sent and read back.
type Weather struct {
	Observations weather.Series `json:"observations" doc:"In time order, with no overlaps. What is left out is unknown"`
}
