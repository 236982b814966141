package throng

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/weather"
)

type (
	// Place is an area with a name.
	Place = geo.Place
	// PlaceForecast is what a place, or a whole region, should count in the days ahead.
	PlaceForecast = event.Forecast
)

// The limits of a forecast.
const (
	MaxForecastDays = detect.MaxForecastDays
	// MaxForecastHours bounds the hours of all the places together.
	MaxForecastHours = 2_000_000
)

// ErrTooFewDays says that no region has the history for a forecast or a brief.
var ErrTooFewDays = detect.ErrTooFewDays

// ForecastOptions are the settings of [Forecast].
type ForecastOptions struct {
	// Days is how many days to forecast, from the first whole hour after each region's posts or after its Until.
	Days int
	// Places are what to forecast. With none, each region is forecast as a whole.
	Places []Place
	// Planned is the schedule. Its past entries teach what its future ones bring.
	Planned []Known
	// Weather is that of the days past and, as far as it is known, of those ahead, in the first region.
	Weather weather.Series
	// Check also forecasts each of the last four weeks from those before it, and says how far off that was.
	Check bool
	// Exclude keeps happenings out of what is learned.
	Exclude []Known
	// PileUps, NotPileUps and Holidays are as in [DetectOptions].
	PileUps, NotPileUps []Point
	Holidays            string
}

// DefaultForecastOptions returns a week for each whole region.
func DefaultForecastOptions() ForecastOptions { return ForecastOptions{Days: 7} }

// Validate returns what is wrong with the options, if anything.
func (o ForecastOptions) Validate() error {
	if o.Days < 1 || o.Days > MaxForecastDays {
		return fmt.Errorf("a forecast is for 1 to %d days", MaxForecastDays)
	}
	if hours := 24 * o.Days * len(o.Places); hours > MaxForecastHours {
		return fmt.Errorf("%d places for %d days are %d hours, and the most is %d", len(o.Places), o.Days, hours, MaxForecastHours)
	}
	return o.core().Validate()
}

func (o ForecastOptions) core() detect.Options {
	return detect.Options{FalseAlarmDays: 1, Planned: o.Planned, Weather: o.Weather, Exclude: o.Exclude, Places: o.Places, PileUps: o.PileUps, NotPileUps: o.NotPileUps, Holidays: o.Holidays}
}

// ForecastResult is the result of [Forecast].
type ForecastResult struct {
	Schema  int          `json:"schema"`
	Input   Input        `json:"input"`
	Regions []RegionInfo `json:"regions"`
	// Forecasts are by region, and then in the order of the places.
	Forecasts []PlaceForecast `json:"forecasts"`
	Notes     []string        `json:"notes,omitempty"`
}

// Forecast gives the count to expect in each hour after the data, with a range that
// holds 95%. It uses the model that [Detect] judges by, fitted to the last 14 weeks.
// A region with under two days of posts gets a note in place of its forecasts, unless all do.
func Forecast(ctx context.Context, data *Data, options ForecastOptions) (*ForecastResult, error) {
	if err := errors.Join(options.Validate(), data.check()); err != nil {
		return nil, err
	}
	places, err := placesByRegion(data.Regions, options.Places)
	if err != nil {
		return nil, err
	}
	result, forecasts := newResult(data), []PlaceForecast{}
	for i, region := range data.Regions {
		if len(options.Places) > 0 && len(places[i]) == 0 {
			continue
		}
		horizon := detect.Horizon{From: region.Until, Days: options.Days, Places: places[i], Check: options.Check}
		made, effects, err := detect.Forecast(ctx, region.Name, region.input(), forRegion(options.core(), data.Regions, i), horizon)
		switch {
		case errors.Is(err, detect.ErrTooFewDays) && ctx.Err() == nil:
			result.notef(region, "%v", detect.ErrTooFewDays)
		case err != nil:
			return nil, err
		}
		forecasts, result.Regions[i].Weather = append(forecasts, made...), effects
		for _, note := range slices.Concat(weatherNotes(effects, i == 0 && len(options.Weather) > 0), options.notes(made, i == 0)) {
			result.notef(region, "%s", note)
		}
	}
	if len(forecasts) == 0 {
		return nil, detect.ErrTooFewDays
	}
	return &ForecastResult{Schema: Schema, Input: result.Input, Regions: result.Regions, Forecasts: forecasts, Notes: result.Notes}, nil
}

// notes says what the user should know of a region's forecasts.
func (o ForecastOptions) notes(made []PlaceForecast, hasWeather bool) (notes []string) {
	if len(made) == 0 {
		return nil
	}
	if at := slices.IndexFunc(made[0].Days, func(day event.Step) bool { return day.Weather == nil }); at >= 0 && hasWeather && len(o.Weather) > 0 {
		notes = append(notes, fmt.Sprintf("the weather of %s is not known, so such days are forecast with that of an average one", made[0].Days[at].Start.Format("Mon 2 Jan")))
	}
	if o.Check && made[0].Check == nil {
		notes = append(notes, "a check needs two weeks of posts")
	}
	if empty := slices.DeleteFunc(slices.Clone(made), func(f PlaceForecast) bool { return !f.TooFew }); len(empty) > 0 {
		notes = append(notes, fmt.Sprintf("%s, such as %q, where no crowd posts: such a place is forecast as empty", words.Plural(len(empty), "place"), empty[0].Place))
	}
	return notes
}

// placesByRegion gives each place to the region that it is nearest to.
func placesByRegion(regions []Region, places []Place) ([][]Place, error) {
	byRegion := make([][]Place, len(regions))
	for _, place := range places {
		nearest, found := regionOf(regions, place.Circle())
		if !found {
			return nil, fmt.Errorf("the place %q, at %g, %g, is far from all the posts; a latitude comes before its longitude",
				place.Name, place.Centre.Lat, place.Centre.Lon)
		}
		byRegion[nearest] = append(byRegion[nearest], place)
	}
	return byRegion, nil
}

// regionOf returns the region that a circle is nearest to, and whether that is near.
func regionOf(regions []Region, circle geo.Circle) (nearest int, near bool) {
	const farthestMetres = 50_000 // beyond a region's extent
	distances := make([]float64, len(regions))
	for i, region := range regions {
		rect := region.Extent.Rect
		distances[i] = geo.Distance(circle.Centre, region.Extent.Plane.Origin) - rect.Min.To(rect.Max) - circle.RadiusM
	}
	nearest = slices.Index(distances, slices.Min(distances))
	return nearest, distances[nearest] <= farthestMetres
}
