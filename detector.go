package throng

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/detect/sites"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/weather"
)

// Slot is the step in which time is judged.
const Slot = clock.SlotSeconds * time.Second

// ErrSnapshotVersion says that a snapshot is from another version of Throng.
// Snapshots are a cache: feed the posts to a new Detector instead.
var ErrSnapshotVersion = detect.ErrSnapshotVersion

// Detector finds the events of one region in a stream of posts, judging each slot
// against earlier days only. It is not safe for concurrent use.
//
// As long as no post is late, its news depends only on the posts: not on how they
// were batched, how the watermarks were spaced, or whether it was restored in between.
type Detector struct{ live *detect.Live }

// NewDetector returns a detector for a region whose clocks keep the given zone. It tells of every event, so it refuses a Selection or a Previous.
func NewDetector(region string, zone *time.Location, options DetectOptions) (*Detector, error) {
	if zone == nil {
		return nil, errors.New("a detector needs the region's time zone")
	}
	if err := options.validateLive(); err != nil {
		return nil, err
	}
	return &Detector{detect.NewLive(region, zone, options.core())}, nil
}

func (o DetectOptions) validateLive() error {
	if s := o.Selection; o.Previous != nil || s.Since+s.Until+string(s.Scope) != "" || len(s.Kinds)+len(s.Novelties)+len(s.IgnoreTags) > 0 {
		return errors.New("a detector tells of every event, so it takes no Selection and no Previous; choose among its changes")
	}
	return o.Validate()
}

// RestoreDetector returns the detector that wrote a snapshot.
func RestoreDetector(r io.Reader) (*Detector, error) {
	live, err := detect.Restore(r)
	if err != nil {
		return nil, err
	}
	return &Detector{live}, nil
}

// Snapshot writes all that the detector knows, which includes recent posts.
func (d *Detector) Snapshot(w io.Writer) error { return d.live.Snapshot(w) }

// SetOptions changes the settings from the next slot on. Pile-ups change at the next midnight.
func (d *Detector) SetOptions(options DetectOptions) error {
	if err := options.validateLive(); err != nil {
		return err
	}
	d.live.SetOptions(options.core())
	return nil
}

// AddWeather takes observations or forecasts, which replace those that they overlap. It keeps the last ten weeks, and all that lie ahead.
func (d *Detector) AddWeather(series weather.Series) error {
	err := series.Check()
	if err == nil {
		d.live.AddWeather(series)
	}
	return err
}

// WeatherEffects returns what the weather has been seen to do in the last ten weeks.
func (d *Detector) WeatherEffects() []event.WeatherEffect {
	return d.live.Forecaster().WeatherEffects()
}

// Add takes posts in any order, and keeps them: do not change them afterwards.
// Posts before JudgedUntil are late, and reach only the baseline. But if a day or more of
// history comes before the detector is judging, Advance starts again from that, and gives its news too.
func (d *Detector) Add(posts *Posts) { d.live.Add(posts) }

// Advance says that all posts before the watermark have been added, judges every
// slot that ends by then, and returns the news in order. If ctx ends it returns
// the news so far with the error, and can be called again.
func (d *Detector) Advance(ctx context.Context, watermark time.Time) ([]Change, error) {
	return d.live.Advance(ctx, watermark)
}

// HasChores reports whether a day has ended that the detector has yet to learn from.
func (d *Detector) HasChores() bool { return d.live.DayEnded }

// DoChores learns from it now. The next call that needs it would, so this only keeps that call quick.
func (d *Detector) DoChores() { d.live.Learn() }

// Shelve moves what the detector seldom reads, about half of its memory, to files with no name in a folder.
// Call it once a day. After an error, that stays in memory.
func (d *Detector) Shelve(dir string) error { return d.live.Shelve(dir) }

// Judging reports whether the detector has seen enough days to find events.
func (d *Detector) Judging() bool { return d.live.Judging() }

// Forecast returns what a place should count in the days ahead. A place with no radius is the whole region.
func (d *Detector) Forecast(place Place, days int) (PlaceForecast, error) {
	options := ForecastOptions{Days: days}
	if place.RadiusM != 0 {
		options.Places = []Place{place}
	}
	if err := options.Validate(); err != nil {
		return PlaceForecast{}, err
	}
	return d.live.Forecaster().Forecast(place, days)
}

// Places gathers the events that the detector has given by place, as [Places] does. Of the result,
// only the places and their profiles are filled in.
func (d *Detector) Places(ctx context.Context, events []Event, profiles int) (*PlacesResult, error) {
	defer d.live.Rest()
	result := &PlacesResult{Places: []event.Site{}}
	forecaster := d.live.Forecaster()
	found, err := forecaster.WithTrends(ctx, sites.Gather(d.live.Name, events, d.live.Options.Places), time.Unix(0, 0), d.JudgedUntil())
	if err != nil {
		return nil, err
	}
	err = result.measure(ctx, forecaster, found, profiles)
	sites.Sort(result.Places)
	return result, err
}

// JudgedUntil returns the end of the last slot judged, or the zero time before the first watermark.
func (d *Detector) JudgedUntil() time.Time { return d.live.JudgedUntil() }

// Open returns the events that have not closed, in rank order.
func (d *Detector) Open() []Event {
	events := d.live.Open()
	Rank(events)
	return events
}

// Days returns the scores of the last year's days that have ended.
func (d *Detector) Days() []Day { return d.live.ScoredDays() }

// Timeline returns the region's count in the last ten weeks, or nil before its first midnight.
func (d *Detector) Timeline() *Curve { return d.live.Timeline() }

// Stations returns when each station has reported in the history, or nil if the feed has none.
func (d *Detector) Stations() []Station { return d.live.Stations() }

// FormChanges returns the changes in how the feed is written, oldest first.
func (d *Detector) FormChanges() []FormChange { return d.live.FormChanges() }

// Density returns the map cells that crowds have posted from in the last ten weeks. It changes at each midnight.
func (d *Detector) Density() []event.DensityCell { return d.live.Density() }
