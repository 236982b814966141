package live

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
)

// reportedEvents is how many of the strongest events a Report holds, how many of the strongest surprises, and how many of the latest.
const reportedEvents = 500

// Report returns what the page shows of a region. It has the event with the id given, if there is one, however weak and old.
func (r *Reports) Report(ctx context.Context, name, id string) (api.Report, error) {
	region, err := r.regions.definition(ctx, name)
	if err != nil {
		return api.Report{}, err
	}
	done, progressErr := r.store.progress(ctx, region)
	events, gaps, newsErr := r.events.happenings(ctx, region, done.JudgedUntil)
	view := r.overview(ctx, region, done)
	tally := done.Tally
	info := throng.RegionInfo{Name: name, Zone: region.Settings.TZ, Posts: tally.Posts, First: tally.First, Last: tally.Last, Timeline: view.Timeline}
	info.Stations, info.FormChanges, info.Weather = view.Form.Stations, view.Form.FormChanges, view.Effects
	region.Settings.Places = nil // they may be many, and the page asks often
	settings, settingsErr := json.Marshal(region.Settings)
	if err := errors.Join(progressErr, newsErr, settingsErr, json.Unmarshal(settings, &info.Settings)); err != nil {
		return api.Report{}, err
	}
	report := api.Report{
		Result: throng.Result{
			Schema: throng.Schema, Regions: []throng.RegionInfo{info},
			Input:  throng.Input{Rows: tally.Posts + tally.Repeats, Posts: tally.Posts, Skipped: map[string]int{}},
			Events: []throng.Event{}, Days: append([]throng.Day{}, view.Days...), Gaps: gaps,
		},
		Open: []string{}, Density: view.Density,
		Handling: map[string]api.Handling{}, Total: len(events), Verdicts: api.VerdictsOn(events),
	}
	if tally.Repeats > 0 {
		report.Input.Skipped["sent before"] = tally.Repeats
	}
	wanted := r.events.survivor(region, id)
	if wanted != id {
		report.Merged = map[string]string{id: wanted}
	}
	choose(&report, events, wanted)
	report.Mutes = mutesByEvent(region.mutesAt(time.Now()), report.Events)
	return report, nil
}

// choose puts the open, the strongest and the latest events in a report, and the one that is wanted.
func choose(report *api.Report, events []api.EventState, wanted string) {
	latest := slices.SortedFunc(slices.Values(events), func(a, b api.EventState) int { return b.Start.Compare(a.Start) })
	surprises := 0
	for rank, found := range events {
		if found.IsSurprise() {
			surprises++
		}
		strong := rank < reportedEvents || found.IsSurprise() && surprises <= reportedEvents
		if found.Open {
			report.Open = append(report.Open, found.ID)
		}
		if !found.Open && found.ID != wanted && !strong && !found.Start.After(latest[reportedEvents].Start) {
			continue
		}
		report.Events = append(report.Events, found.Event)
		if found.Handling != (api.Handling{}) {
			report.Handling[found.ID] = found.Handling
		}
	}
}
