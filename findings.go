package throng

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

type (
	// RankedDay is a date's place among the scores of a published method.
	RankedDay = paper.RankedDay
	// Threshold parts a method's anomalous days from the rest.
	Threshold = paper.Threshold
)

// addFindings adds what a published method flags in a region, and keeps the events
// in rank order. No judge has seen them: their scores are the method's own, and
// they have no recurrence.
func (r *Result) addFindings(region Region, findings []paper.Finding) {
	for _, f := range findings {
		centre := round.Point(f.Centre)
		e := Event{
			ID: findingID(f), Footprint: f.Footprint,
			Region: region.Name, Kind: f.Kind, Scope: event.Citywide,
			Start: time.Unix(f.Start, 0).In(region.Zone), End: time.Unix(f.End, 0).In(region.Zone),
			Lat: centre.Lat, Lon: centre.Lon, RadiusM: f.RadiusM, Place: region.Name,
			Observed: f.Posts, Expected: f.Expected, Unit: "posts", Score: f.Score,
			Tags: append([]string{}, f.Tags...), Evidence: []event.Evidence{f.Evidence},
		}
		if f.RadiusM > 0 {
			e.Scope, e.Place = event.Local, place.Near(centre)
		}
		r.Events = append(r.Events, e)
	}
	slices.SortStableFunc(r.Events, func(a, b Event) int { return cmp.Compare(b.Score, a.Score) })
}

func findingID(f paper.Finding) string {
	return fmt.Sprintf("%016x", xxh3.Hash(fmt.Append(nil, f.Evidence.Method, f.Kind, f.Start, f.End, round.Point(f.Centre), f.Tags)))
}

// notef adds a note about one region, naming it if there are several.
func (r *Result) notef(region Region, format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if len(r.Regions) > 1 {
		note = region.Name + ": " + note
	}
	r.Notes = append(r.Notes, note)
}

// noteVague says how many posts a spatial method with slots of this length leaves out,
// and reports whether that is all of them.
func (r *Result) noteVague(region Region, slot time.Duration) (all bool) {
	coarse, untimed := 0, 0
	for i := range region.Posts.Flags {
		if region.Posts.Is(i, post.Coarse) {
			coarse++
		} else if region.Posts.Is(i, paper.Vague(slot)) {
			untimed++
		}
	}
	if coarse > 0 {
		r.notef(region, "%d posts are left out, since their place is a whole district or city.", coarse)
	}
	if untimed > 0 {
		r.notef(region, "%d posts are left out, since they have no time of day. A slot of 24h would take them.", untimed)
	}
	return coarse+untimed == region.Posts.Len()
}
