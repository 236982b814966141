package throng

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known"
	"github.com/throng/throng/internal/known/weatherfile"
	"github.com/throng/throng/weather"
)

// ReadWeather reads a region's weather, hourly or daily, from a file or a folder in any of the forms of
// docs/weather.md. It fails if that is of another place, or of none of the time from the first post to the
// day after the last. A region with no posts needs only its zone. The notes are for the user.
func ReadWeather(ctx context.Context, path string, region Region) (series weather.Series, notes []string, err error) {
	if region.Zone == nil {
		return nil, nil, fmt.Errorf("the region %q has no time zone", region.Name)
	}
	paths, err := filesIn(path)
	if err != nil {
		return nil, nil, err
	}
	rect := region.Extent.Rect
	city := weatherfile.City{Zone: region.Zone, Area: geo.Circle{Centre: region.Extent.Plane.Origin}}
	if region.Extent != (geo.Extent{}) {
		city.Area.RadiusM = max(1, rect.Min.To(rect.Max)/2)
	}
	for _, file := range paths {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		more, err := known.ReadFile(file, func(r io.ReadSeeker) ([]weather.Observation, error) {
			found, said, err := weatherfile.Read(r, city)
			notes = append(notes, aboutFile(file, said)...)
			return found, err
		})
		if err != nil {
			return nil, nil, err
		}
		series = series.With(more)
	}
	if region.Posts == nil || region.Posts.Len() == 0 {
		return series, notes, nil
	}
	said, err := coverage(series, region)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return series, append(notes, aboutFile(path, said)...), nil
}

// filesIn returns a file, or those of a folder in the order of their names.
func filesIn(path string) (paths []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no file", path)
	}
	return paths, err
}

// coverage says for how much of the posts' time the rain is unknown.
func coverage(series weather.Series, region Region) (notes []string, err error) {
	from, to := region.days()
	if len(series.Within(from, to.AddDate(0, 0, 1))) == 0 {
		span := func(from, to time.Time) string {
			return from.Format(time.DateOnly) + " to " + to.Add(-time.Second).Format(time.DateOnly)
		}
		return nil, fmt.Errorf("this is the weather of another time: it has none of the posts' days, %s, and runs from %s",
			span(from, to), span(series[0].Start, series[len(series)-1].End()))
	}
	unknown := 1.0
	for _, o := range series.Within(from, to) {
		if !math.IsNaN(o.RainMM) {
			unknown -= o.Length.Hours() / to.Sub(from).Hours()
		}
	}
	if unknown >= 0.05 {
		notes = append(notes, fmt.Sprintf("the rain is unknown for %.0f%% of the posts' time", 100*unknown))
	}
	return notes, nil
}

// weatherNotes says what has been learned of a region's weather, if any was given.
func weatherNotes(effects []event.WeatherEffect, given bool) (notes []string) {
	for _, effect := range effects {
		notes = append(notes, effect.String())
	}
	if given && len(effects) == 0 {
		return []string{"the weather has had no clear effect"}
	}
	return notes
}
