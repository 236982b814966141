package collect

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/weatherfile"
	"github.com/throng/throng/weather"
)

// Open-Meteo's addresses, and what its terms ask to be said.
const (
	ForecastURL   = "https://api.open-meteo.com/v1/forecast"
	ArchiveURL    = "https://archive-api.open-meteo.com/v1/archive"
	WeatherCredit = "Weather data by Open-Meteo.com under CC BY 4.0. Its free service is for non-commercial use only."
)

// WeatherOptions chooses a place's weather.
type WeatherOptions struct {
	ForecastURL, ArchiveURL string
	Key                     string // optional
	At                      geo.Point
	Zone                    *time.Location
	// To may be zero, for as far as the forecast goes.
	From, To time.Time
}

// Check returns what is wrong with the addresses, if anything.
func (o WeatherOptions) Check() error {
	_, forecastErr := parseAddress(o.ForecastURL)
	_, archiveErr := parseAddress(o.ArchiveURL)
	return cmp.Or(forecastErr, archiveErr)
}

// Weather returns each hour's weather: from the archive as far as that goes, and then from the forecast.
func Weather(ctx context.Context, o WeatherOptions) (weather.Series, error) {
	return o.fetch(ctx, newCaller(0, o.Key))
}

func (o WeatherOptions) fetch(ctx context.Context, c *caller) (series weather.Series, err error) {
	// The archive is five days behind. The forecast's past overlaps it, in case it is further.
	const archiveLag, pastDays, forecastDays = 6, 14, 16
	now := c.now()
	if o.To.IsZero() {
		o.To = now.AddDate(0, 0, forecastDays)
	}
	if o.To.After(now.AddDate(0, 0, 1-pastDays)) {
		series, err = o.ask(ctx, c, o.ForecastURL, url.Values{"past_days": {fmt.Sprint(pastDays)}, "forecast_days": {fmt.Sprint(forecastDays)}})
		if err != nil {
			return nil, err
		}
	}
	if archived := now.AddDate(0, 0, -archiveLag); o.From.Before(archived) {
		date := func(t time.Time) string { return t.UTC().Format(time.DateOnly) }
		past, err := o.ask(ctx, c, o.ArchiveURL, url.Values{"start_date": {date(o.From)}, "end_date": {min(date(o.To.Add(time.Hour)), date(archived))}})
		if err != nil {
			return nil, err
		}
		series = series.With(past)
	}
	series = series.Within(o.From, o.To)
	if len(series) == 0 {
		return nil, fmt.Errorf("there is no weather for that span; the forecast goes %d days ahead", forecastDays)
	}
	return series, nil
}

func (o WeatherOptions) ask(ctx context.Context, c *caller, base string, parameters url.Values) (series weather.Series, err error) {
	address, err := parseAddress(base)
	if err != nil {
		return nil, err
	}
	parameters.Set("latitude", fmt.Sprintf("%.3f", o.At.Lat))
	parameters.Set("longitude", fmt.Sprintf("%.3f", o.At.Lon))
	parameters.Set("hourly", "precipitation,temperature_2m,snowfall")
	if o.Key != "" {
		parameters.Set("apikey", o.Key)
	}
	address.RawQuery = parameters.Encode()
	err = c.call(ctx, request{url: address.String(), decode: func(body []byte) (err error) {
		series, _, err = weatherfile.Read(bytes.NewReader(body), weatherfile.City{Zone: o.Zone, Area: geo.Circle{Centre: o.At, RadiusM: 1}})
		return err
	}})
	return series, err
}
