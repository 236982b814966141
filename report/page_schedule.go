package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

const (
	maxForecastSteps = 50_000
	// maxEntries is shared by the forecasts, and again by the profiles, but each has room for fewestEntries.
	maxEntries    = 10_000
	fewestEntries = 20
	maxEffects    = 10_000
)

// pageForecast and pageProfile say how many of their entries the page has no room for.
type (
	pageForecast struct {
		event.Forecast
		LeftOut int `json:"planned_left_out,omitempty"`
	}
	pageProfile struct {
		event.Profile
		LeftOut int `json:"planned_left_out,omitempty"`
	}
)

func (r *pageReport) addForecasts(all []event.Forecast, thrift int) {
	held := all[:min(len(all), max(1, maxForecastSteps/thrift/len(all[0].Steps)))]
	if len(held) < len(all) {
		r.Notes = append(r.Notes, fmt.Sprintf("This page holds the first %s of %s places; JSON and CSV hold them all.",
			words.Count(len(held)), words.Count(len(all))))
	}
	room := roomForEntries(held, func(f event.Forecast) int { return len(f.Planned) }, thrift)
	for _, f := range held {
		entries := len(f.Planned)
		f.Planned = largestEntries(f.Planned, f.Days, room)
		r.Forecasts = append(r.Forecasts, pageForecast{f, entries - len(f.Planned)})
	}
}

func pageProfiles(profiles []event.Profile, thrift int) []pageProfile {
	held := []pageProfile{}
	room := roomForEntries(profiles, func(p event.Profile) int { return len(p.Planned) }, thrift)
	for _, p := range profiles {
		entries := len(p.Planned)
		p.Planned = largestEntries(p.Planned, p.Days, room)
		held = append(held, pageProfile{p, entries - len(p.Planned)})
	}
	return held
}

// roomForEntries returns how many each place may have. What a place does not need goes to the others.
func roomForEntries[P any](places []P, entries func(P) int, thrift int) int {
	needs := make([]int, len(places))
	for i, place := range places {
		needs[i] = entries(place)
	}
	slices.Sort(needs)
	left := maxEntries / thrift
	for i, need := range needs {
		if share := left / (len(needs) - i); need > share {
			return max(share, fewestEntries)
		}
		left -= need
	}
	return math.MaxInt
}

// largestEntries returns, in time order, those that bring most. The entries of the days ahead go before any past one.
func largestEntries(entries []event.Entry, ahead []event.Step, limit int) []event.Entry {
	if len(entries) <= limit {
		return entries
	}
	var now time.Time
	if len(ahead) > 0 {
		now = ahead[0].Start
	}
	past := func(e event.Entry) int {
		if e.End.After(now) {
			return 0
		}
		return 1
	}
	kept := slices.SortedStableFunc(slices.Values(entries), func(a, b event.Entry) int {
		return cmp.Or(past(a)-past(b), cmp.Compare(math.Abs(b.Brings), math.Abs(a.Brings)))
	})[:limit]
	slices.SortStableFunc(kept, func(a, b event.Entry) int { return a.Start.Compare(b.Start) })
	return kept
}

// trimEffects keeps the latest of the entries that were measured.
func (r *pageReport) trimEffects(thrift int) {
	all, limit := len(r.Planned), maxEffects/thrift
	if all <= limit {
		return
	}
	r.Planned = slices.SortedStableFunc(slices.Values(r.Planned), func(a, b event.Effect) int { return a.Start.Compare(b.Start) })[all-limit:]
	r.Notes = append(r.Notes, fmt.Sprintf("This page holds the latest %s of %s planned entries; JSON and CSV hold them all.",
		words.Count(limit), words.Count(all)))
}
