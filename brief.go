package throng

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect"
)

const daysAhead = 7

// BriefResult holds the figures that a brief is written from. It serves as [DetectOptions.Previous] too.
type BriefResult struct {
	Result
	// Compared says that there was a previous result, so that each event has a status.
	Compared bool `json:"compared,omitempty"`
	// Totals have each region's count in its period, unless none of that was judged.
	Totals []event.Total `json:"totals"`
	// TotalsBefore have it in the same time of the weeks before, where the data of both is whole.
	TotalsBefore []event.Total `json:"totals_before,omitempty"`
	// Places are those that have events or a trend, without their weeks.
	Places []event.Site `json:"places"`
	// Forecasts are of the week after each region's period, from the posts up to its end.
	Forecasts []PlaceForecast `json:"forecasts"`
}

// Brief detects as [Detect] does, and adds the totals, the trends and the week ahead.
// The period is that of the options' Selection. report.Brief puts it in words.
func Brief(ctx context.Context, data *Data, options DetectOptions) (*BriefResult, error) {
	if err := errors.Join(options.Validate(), data.check()); err != nil {
		return nil, err
	}
	result, ahead := newBriefResult(), make([][]PlaceForecast, len(data.Regions))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		for i := 0; i < len(ahead) && err == nil; i++ {
			ahead[i], err = weekAfter(ctx, data.Regions[i], forRegion(options.core(), data.Regions, i), options.Selection)
		}
		return err
	})
	group.Go(func() error { return result.detect(ctx, data, options) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	result.Forecasts = append(result.Forecasts, slices.Concat(ahead...)...)
	return result, nil
}

func newBriefResult() *BriefResult {
	return &BriefResult{Totals: []event.Total{}, Places: []event.Site{}, Forecasts: []PlaceForecast{}}
}

func (r *BriefResult) detect(ctx context.Context, data *Data, options DetectOptions) error {
	options.Totals = true
	detected, reports, err := detectAll(ctx, data, options, true)
	if err != nil {
		return err
	}
	r.Result, r.Compared = *detected, options.Previous != nil
	for i, given := range byNearestRegion(data, options.Places) {
		if err := r.addRegion(ctx, i, reports[i].Forecaster, given); err != nil {
			return err
		}
	}
	return nil
}

// addRegion adds a region's totals and places.
func (r *BriefResult) addRegion(ctx context.Context, region int, forecaster *detect.Forecaster, given []Place) error {
	period := r.Regions[region].Period
	if total, whole := forecaster.CityTotal(period.Start, period.End); total != nil {
		r.Totals = append(r.Totals, *total)
		back := -daysAhead * int(math.Ceil((total.End.Sub(total.Start)-time.Hour).Hours()/24/daysAhead)) // an hour may be that of daylight saving
		back = min(back, -daysAhead)
		if before, alsoWhole := forecaster.CityTotal(total.Start.AddDate(0, 0, back), total.End.AddDate(0, 0, back)); whole && alsoWhole {
			r.TotalsBefore = append(r.TotalsBefore, *before)
		}
	}
	found, err := r.sitesOf(ctx, region, forecaster, given)
	for _, one := range found {
		if one.Site.Events > 0 || one.Site.Trend != nil {
			one.Site.Outline, one.Site.Unit = nil, forecaster.Unit()
			r.Places = append(r.Places, one.Site)
		}
	}
	return err
}

// weekAfter returns the forecast that could have been made at the end of the chosen time, if any could.
func weekAfter(ctx context.Context, region Region, options detect.Options, chosen Selection) ([]PlaceForecast, error) {
	in, horizon := region.input(), detect.Horizon{From: region.Until, Days: daysAhead}
	first, last := time.Unix(in.Posts.Time[0], 0).In(region.Zone), time.Unix(in.Posts.Time[in.Posts.Len()-1], 0).In(region.Zone)
	if period, _ := chosen.period(first, last); period.End.Before(last) { // it has been validated
		in.Posts, horizon.From = in.Posts.Between(first.Unix(), period.End.Unix()), period.End
	}
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	made, _, err := detect.Forecast(ctx, region.Name, in, options, horizon)
	if errors.Is(err, ErrTooFewDays) || errors.Is(err, detect.ErrTooFarAhead) {
		return nil, ctx.Err()
	}
	return made, err
}

// Brief is [Brief] for the detector's last ten weeks, given the events, in rank order, and the gaps that it has told of.
// It has the week ahead only if the chosen time reaches the present.
func (d *Detector) Brief(ctx context.Context, events []Event, gaps []Gap, chosen Selection) (*BriefResult, error) {
	defer d.live.Rest()
	if err := chosen.validate(); err != nil {
		return nil, err
	}
	timeline := d.Timeline()
	if timeline == nil || !d.Judging() {
		return nil, fmt.Errorf("it is still learning, and %w", ErrTooFewDays)
	}
	report, result := d.live.Report(timeline), newBriefResult()
	report.Events, report.Gaps = slices.Clone(events), slices.Clone(gaps)
	info := RegionInfo{Name: d.live.Name, Zone: timeline.Start.Location().String(), First: timeline.Start, Last: report.End}
	result.Result = Result{Schema: Schema, Input: Input{Skipped: map[string]int{}}, Regions: []RegionInfo{info}, Events: []Event{}, Days: []Day{}, Gaps: []Gap{}}
	result.addReport(&result.Regions[0], report, d.live.Options, true)
	result.conclude([]*detect.Report{report}, DetectOptions{Selection: chosen})
	if err := result.addTotals(ctx, 0, report.Forecaster, d.live.CommonestTags(), d.live.Options.Places); err != nil {
		return nil, err
	}
	if err := result.addRegion(ctx, 0, report.Forecaster, d.live.Options.Places); err != nil {
		return nil, err
	}
	if result.Regions[0].Period.End.Before(report.End) {
		return result, nil
	}
	forecast, err := report.Forecaster.Forecast(Place{}, daysAhead)
	result.Forecasts = append(result.Forecasts, forecast)
	return result, err
}
