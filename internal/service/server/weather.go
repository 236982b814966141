package server

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/throng/throng/internal/api"
)

const (
	weatherPath = regionPath + "/weather"
	// maxWeatherBytes leaves room for api.MaxObservations that are laid out for reading.
	maxWeatherBytes = 4 << 20
)

// observation describes the JSON of a weather.Observation, which writes itself.
type observation struct {
	Start  time.Time `json:"start"`
	End    time.Time `json:"end" doc:"An hour later, or a local day"`
	RainMM *float64  `json:"rain_mm,omitempty" doc:"All that fell, with snow as water"`
	TempC  *float64  `json:"temp_c,omitempty" doc:"The mean"`
	SnowCM *float64  `json:"snow_cm,omitempty" doc:"What fell, not what lies"`
}

func (r routes) addWeather() {
	described := answers[api.Weather](r, mediaJSON)
	r.raw(huma.Operation{
		OperationID: "add-weather", Method: http.MethodPost, Path: weatherPath, Summary: "Store observations or forecasts, which replace those that they overlap",
		Parameters:  []*huma.Param{param("path", "name", "")},
		RequestBody: &huma.RequestBody{Required: true, Content: described["200"].Content},
		Responses:   answers[api.Receipt](r, mediaJSON),
	}, r.addWeatherTo)
	r.raw(huma.Operation{
		OperationID: "get-weather", Method: http.MethodGet, Path: weatherPath, Summary: "Get a region's latest weather",
		Parameters: []*huma.Param{param("path", "name", "")}, Responses: described,
	}, r.weather)
}

func (s *Server) addWeatherTo(w http.ResponseWriter, r *http.Request) error {
	if !s.uploads.enter() {
		return refusal(http.StatusTooManyRequests, "the server has as many uploads in hand as it can take")
	}
	defer s.uploads.leave()
	body, err := readBody(w, r, min(maxWeatherBytes, s.options.MaxBodyBytes))
	if err != nil {
		return err
	}
	sent, err := parseWeather(body)
	if err != nil {
		return refusal(http.StatusBadRequest, `the body must be {"observations": [{"start", "end", "rain_mm", "temp_c", "snow_cm"}]}: `+err.Error())
	}
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	receipt, err := s.live.Logs.AddWeather(ctx, r.PathValue("name"), sent.Observations)
	if err == nil {
		writeJSON(w, receipt)
	}
	return err
}

// parseWeather refuses other fields, since rain under another name or unit would pass for unknown.
func parseWeather(body []byte) (sent api.Weather, err error) {
	strict := json.NewDecoder(bytes.NewReader(body))
	strict.DisallowUnknownFields()
	if err := strict.Decode(new(struct{ Observations []observation })); err != nil {
		return sent, err
	}
	err = json.Unmarshal(body, &sent)
	return sent, err
}

func (s *Server) weather(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	series, err := s.live.Logs.Weather(ctx, r.PathValue("name"))
	if err == nil {
		writeJSON(w, api.Weather{Observations: series})
	}
	return err
}
