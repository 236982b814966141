package throng

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/weather"
)

// DetectOptions are the settings of Detect and of a Detector.
type DetectOptions struct {
	// FalseAlarmDays is the cut: chance alone should give at most one event in so many days in a region.
	FalseAlarmDays float64 `json:"false_alarm_days"`
	// Methods names who may propose events, from Methods. None means all.
	Methods []string `json:"methods,omitempty"`
	// Planned happenings label the events that match them, stay out of the baseline, and are news if no crowd comes. See [ReadPlanned].
	Planned []Known `json:"planned,omitempty"`
	// Weather explains the events that it brings. It is that of the first region. See [ReadWeather].
	Weather weather.Series `json:"-"`
	// Exclude only keeps happenings out of the baseline.
	Exclude []Known `json:"exclude,omitempty"`
	// PileUps are points whose posts count only citywide, besides those that are found.
	PileUps []Point `json:"pile_ups,omitempty"`
	// NotPileUps are real places that must not be taken for pile-ups.
	NotPileUps []Point `json:"not_pile_ups,omitempty"`
	// Places name the events that are at them. See [ReadPlaces].
	Places []Place `json:"places,omitempty"`
	// Holidays names a calendar: a country such as "DE", a part of one such as "DE-BY", or "none". If empty, it is found from the place.
	Holidays string `json:"holidays,omitempty"`
	// Samples is how many post texts each event shows.
	Samples int `json:"samples,omitempty"`

	// AsLive makes Detect judge each slot against earlier days only, as a Detector does.
	AsLive bool `json:"-"`
	// Totals has Detect count each category, and each district among the places. That takes a little longer.
	Totals bool `json:"-"`
	// Selection chooses what Detect reports. The model learns from everything.
	Selection Selection `json:"-"`
	// Previous, if not nil, is an earlier result. Events keep the ids that they had there, and gain a status.
	Previous *Result  `json:"-"`
	Progress Progress `json:"-"`
}

// DefaultDetectOptions returns all methods, and one false alarm in 30 days.
func DefaultDetectOptions() DetectOptions { return DetectOptions{FalseAlarmDays: 30} }

// Methods lists every method that can propose events.
func Methods() []string { return detect.Methods() }

// Validate returns what is wrong with the options, if anything.
func (o DetectOptions) Validate() error {
	return errors.Join(o.core().Validate(), o.Selection.validate())
}

func (o DetectOptions) core() detect.Options {
	return detect.Options{
		FalseAlarmDays: o.FalseAlarmDays, Methods: o.Methods, Planned: o.Planned, Weather: o.Weather, Exclude: o.Exclude,
		PileUps: o.PileUps, NotPileUps: o.NotPileUps, Places: o.Places, Holidays: o.Holidays, Samples: o.Samples,
	}
}

// ParseFalseAlarms reads a rate such as 1/30d, 2/w or 1/y, and returns the days to one false alarm.
func ParseFalseAlarms(text string) (days float64, err error) {
	alarms, period, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(text, " ", "")), "/")
	unit := strings.TrimLeft(period, "0123456789.")
	unitDays := map[string]float64{
		"d": 1, "day": 1, "days": 1, "w": 7, "week": 7, "weeks": 7, "month": 30, "months": 30, "y": 365, "year": 365, "years": 365,
	}[unit]
	count, countErr := strconv.ParseFloat(alarms, 64)
	length, lengthErr := strconv.ParseFloat(cmp.Or(strings.TrimSuffix(period, unit), "1"), 64)
	days = length * unitDays / count
	if countErr != nil || lengthErr != nil || unitDays == 0 {
		return 0, fmt.Errorf("%q is not a rate such as 1/30d, 2/w or 1/y", text)
	}
	return days, DetectOptions{FalseAlarmDays: days}.Validate()
}

// Detect finds and ranks the events of every region. The result depends only on
// the posts and the options: not on the order of the rows or the number of cores.
func Detect(ctx context.Context, data *Data, options DetectOptions) (*Result, error) {
	result, _, err := detectAll(ctx, data, options, false)
	return result, err
}

// detectAll also returns the report of each region. A report's forecaster holds all of the region's counts and models, so it is kept only on request.
func detectAll(ctx context.Context, data *Data, options DetectOptions, withForecasters bool) (*Result, []*detect.Report, error) {
	if err := errors.Join(options.Validate(), data.check()); err != nil {
		return nil, nil, err
	}
	run := detect.Archive
	if options.AsLive {
		run = detect.Replay
	}
	var done atomic.Int64
	var days int64
	for _, region := range data.Regions {
		first, last := region.input().Dates()
		days += int64(last - first + 1)
	}
	options.Progress.Report("Detecting", 0, days)
	reports := make([]*detect.Report, len(data.Regions))
	err := parallel.For(ctx, len(reports), func(_, i int) (err error) {
		reports[i], err = run(ctx, data.Regions[i].Name, data.Regions[i].input(), forRegion(options.core(), data.Regions, i), func() {
			options.Progress.Report("Detecting", done.Add(1), days)
		})
		if err == nil && !withForecasters && !options.Totals {
			reports[i].Forecaster = nil
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	options.Progress.Report("Detecting", days, days) // days with only stray rows take no step
	result := newResult(data)
	for i, report := range reports {
		result.addReport(&result.Regions[i], report, options.core(), options.AsLive)
	}
	result.conclude(reports, options)
	if !options.Totals {
		return &result, reports, nil
	}
	for i, given := range byNearestRegion(data, options.Places) {
		posts := data.Regions[i].Posts
		if err := result.addTotals(ctx, i, reports[i].Forecaster, detect.CommonestTags(posts.TagNames, posts), given); err != nil {
			return nil, nil, err
		}
	}
	return &result, reports, nil
}

// conclude ranks the events of the reports that were added, ties them to what was known, and keeps those that are asked for.
func (r *Result) conclude(reports []*detect.Report, options DetectOptions) {
	Rank(r.Events)
	earlier := options.Previous.remembered()
	if options.Previous != nil {
		keepIDs(r.Events, earlier)
	}
	r.addEffects(reports)
	for i, report := range reports {
		r.setPeriod(&r.Regions[i], report, options)
	}
	r.choose(options.Selection)
	r.remember(earlier)
}

// forRegion keeps of some options the weather and the entries that are one region's own.
func forRegion(options detect.Options, regions []Region, i int) detect.Options {
	if i > 0 {
		options.Weather = nil
	}
	options.Planned = PlannedIn(options.Planned, regions, i)
	return options
}

// addEffects ties what was measured of each planned happening to its events.
func (r *Result) addEffects(reports []*detect.Report) {
	for _, report := range reports {
		for _, effect := range report.Effects {
			for _, e := range r.Events {
				if e.Region != effect.Region || !effect.Matches(e) {
					continue
				}
				effect.Events = append(effect.Events, e.ID)
				// An event may be briefer or narrower than the entry. Some talk is always going on, so it must be of the entry's own tags.
				if effect.Verdict == event.NoneSeen && (e.Kind != event.Topic || effect.NamedBy(e)) {
					effect.Observed, effect.Expected, effect.Unit, effect.Verdict = e.Observed, e.Expected, e.Unit, event.More
					if e.Kind == event.Lull {
						effect.Verdict = event.Fewer
					}
				}
			}
			r.Planned = append(r.Planned, effect)
		}
	}
}

// Telling what is usual takes a few days of posts, and telling weekly habits from events takes weeks.
const daysToJudge, daysToKnowWeek = 2, 14

func (r *Result) addReport(info *RegionInfo, report *detect.Report, options detect.Options, asLive bool) {
	info.Timeline, info.PileUps = report.Timeline, report.PileUps
	info.Settings = options.Settings(report.Origin)
	info.Settings["as_live"], info.Settings["whole_days"] = asLive, report.Step == clock.SlotsPerDay
	slices.SortFunc(report.Gaps, func(a, b Gap) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Source, b.Source)) })
	countDays(report)
	r.Events, r.Days, r.Gaps = append(r.Events, report.Events...), append(r.Days, report.Days...), append(r.Gaps, report.Gaps...)
	r.Unjudged = append(r.Unjudged, report.Unjudged...)

	note := func(format string, args ...any) { r.notef(Region{Name: info.Name}, format, args...) }
	info.Stations, info.FormChanges = report.Stations, report.Changes
	info.Weather, info.Undercounted = report.Weather, report.Undercounted
	for _, text := range slices.Concat(feedNotes(&report.Feed), weatherNotes(report.Weather, len(options.Weather) > 0 && info == &r.Regions[0])) {
		note("%s", text)
	}
	if report.Collapsed > 0 {
		note("%d rows repeat an incident, by its number or by its point and minutes, so each incident counts once", report.Collapsed)
	}
	if report.Sources > 0 {
		note("near-identical posts from one point count as one source; points that had such a burst: %d", report.Sources)
	}
	for _, point := range report.PileUps {
		note("posts on %.4f, %.4f seem to name only the town, so they count citywide as a pile-up", point.Lat, point.Lon)
	}
	if slices.ContainsFunc(report.Unjudged, func(u Unjudged) bool { return u.Reason == event.Excluded }) {
		note("the calendar keeps nearly every day out of the baseline, so there is nothing to judge by; give its rows places, or fewer days")
	}
	switch hours := report.End.Sub(info.First).Hours(); {
	case hours < 24*daysToJudge:
		note("telling what is usual takes at least %d days of posts, and these span %.1f", daysToJudge, hours/24)
	case hours < 24*daysToKnowWeek:
		note("with %.0f days of posts, weekly habits can look like events; %d days or more tell them apart", hours/24, daysToKnowWeek)
	}
}
