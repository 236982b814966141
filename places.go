package throng

import (
	"context"
	"maps"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/detect/sites"
)

// PlacesOptions are the settings of [Places].
type PlacesOptions struct {
	DetectOptions
	// Profiles is how many of the busiest places, and as many squares of the map, get their hours measured.
	Profiles int
	// Spreads is how many citywide events, topics among them, get a map of where their excess was.
	Spreads int
}

// DefaultPlacesOptions returns the options of [DefaultDetectOptions], with the totals of categories and districts. Only a page needs profiles and spreads.
func DefaultPlacesOptions() PlacesOptions {
	options := PlacesOptions{DetectOptions: DefaultDetectOptions()}
	options.Totals = true
	return options
}

// PlacesResult is a detection, with its events gathered by place.
type PlacesResult struct {
	Result
	// Places are those that have events or a trend, or were given: the districts last, and those with most events first.
	Places []event.Site `json:"places"`
	// Profiles leave out any place where no crowd posts.
	Profiles []event.Profile `json:"profiles,omitempty"`
	// Spreads are by the ids of their events.
	Spreads map[string]event.Spread `json:"spreads,omitempty"`
}

// maxWeeks is for how many places the ordinary week is measured. A map extract may name thousands.
const maxWeeks = 1000

// Places detects as [Detect] does, and says of each place how many events it has had, what they are
// like, what its ordinary week is, and whether it is slowly rising or falling.
func Places(ctx context.Context, data *Data, options PlacesOptions) (*PlacesResult, error) {
	detected, reports, err := detectAll(ctx, data, options.DetectOptions, true)
	if err != nil {
		return nil, err
	}
	result := &PlacesResult{Result: *detected, Places: []event.Site{}, Spreads: map[string]event.Spread{}}
	given := byNearestRegion(data, options.Places)
	for i, region := range data.Regions {
		found, err := result.sitesOf(ctx, i, reports[i].Forecaster, given[i])
		if err != nil {
			return nil, err
		}
		if err := result.measure(ctx, reports[i].Forecaster, found, options.Profiles/len(data.Regions)); err != nil {
			return nil, err
		}
		if err := result.spread(ctx, reports[i].Forecaster, region, options.Spreads/len(data.Regions)); err != nil {
			return nil, err
		}
		if len(found) > maxWeeks {
			result.notef(region, "only the first %d of %d places have their ordinary week", maxWeeks, len(found))
		}
	}
	sites.Sort(result.Places)
	return result, nil
}

// sitesOf returns the places of one of the regions, with their events and their trends.
func (r *Result) sitesOf(ctx context.Context, region int, forecaster *detect.Forecaster, given []Place) ([]sites.Found, error) {
	info := r.Regions[region]
	events := slices.DeleteFunc(slices.Clone(r.Events), func(e Event) bool { return e.Region != info.Name })
	return forecaster.WithTrends(ctx, sites.Gather(info.Name, events, given), info.Period.Start, info.Period.End)
}

func byNearestRegion(data *Data, places []Place) [][]Place {
	given := make([][]Place, len(data.Regions))
	for _, place := range places {
		nearest, _ := regionOf(data.Regions, place.Circle())
		given[nearest] = append(given[nearest], place)
	}
	return given
}

// spread adds where the first so many of a region's citywide events were.
func (r *PlacesResult) spread(ctx context.Context, forecaster *detect.Forecaster, region Region, most int) error {
	citywide := slices.DeleteFunc(slices.Clone(r.Events), func(e Event) bool { return e.Region != region.Name || e.Scope != event.Citywide })
	spreads, err := forecaster.Spreads(ctx, citywide[:min(len(citywide), most)], region.Posts)
	maps.Copy(r.Spreads, spreads)
	return err
}

// measure adds a region's places with their weeks, and up to so many of their profiles.
func (r *PlacesResult) measure(ctx context.Context, forecaster *detect.Forecaster, found []sites.Found, profiles int) error {
	measured := make([]event.Profile, len(found))
	err := parallel.For(ctx, min(len(found), maxWeeks), func(_, i int) error {
		if i < profiles {
			measured[i], _ = forecaster.Profile(found[i].Place)
		}
		found[i].Site.Unit, found[i].Site.Week = forecaster.Unit(), measured[i].Week
		if measured[i].Week == nil {
			found[i].Site.Week = forecaster.Week(found[i].Place)
		}
		return nil
	})
	for _, f := range found {
		r.Places = append(r.Places, f.Site)
	}
	if err != nil || profiles == 0 {
		return err
	}
	tiles, err := forecaster.Tiles(ctx, profiles)
	r.Profiles = slices.Concat(r.Profiles, slices.DeleteFunc(measured, func(p event.Profile) bool { return p.Week == nil }), tiles)
	return err
}
