// Package sites gathers events by place, and says what those of each are like.
package sites

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/stat/quantile"
)

// Found is a site and the area that it stands for.
type Found struct {
	Site  event.Site
	Place geo.Place
}

// Gather returns a site for each of the user's places, and for each other place that has events.
// Districts come first, and then those with most events. No two have one name.
func Gather(region string, events []event.Event, given []geo.Place) (found []Found) {
	held, elsewhere := make([][]event.Event, len(given)), []event.Event{}
	for _, e := range events {
		if e.Scope != event.Local {
			continue
		}
		centre := geo.Point{Lat: e.Lat, Lon: e.Lon}
		venue, _ := place.Match(given, centre, e.RadiusM)
		if venue >= 0 {
			held[venue] = append(held[venue], e)
		} else {
			elsewhere = append(elsewhere, e)
		}
		for i := range given {
			if given[i].District && given[i].Contains(centre) {
				held[i] = append(held[i], e)
			}
		}
	}
	for i, place := range given {
		found = append(found, Found{summary(region, place, held[i]), place})
	}
	for _, group := range byPlace(elsewhere) {
		place := placeOf(group)
		found = append(found, Found{summary(region, place, group), place})
	}
	slices.SortStableFunc(found, func(a, b Found) int { return cmp.Or(rank(b.Site)-rank(a.Site), byEvents(a.Site, b.Site)) })
	uses := map[string]int{}
	for i := range found {
		found[i].number(uses)
	}
	return found
}

// number sets a site apart from the others of its name.
func (f *Found) number(uses map[string]int) {
	name := f.Site.Name
	for uses[f.Site.Name] > 0 {
		uses[name]++
		f.Site.Name = fmt.Sprintf("%s (%d)", name, uses[name])
	}
	uses[f.Site.Name], f.Place.Name = 1, f.Site.Name
}

// AddSpots adds a site for each spot that has a trend, under the nearest name if it has none. Those with a trend then lead all but the districts.
func AddSpots(region string, found, spots []Found) []Found {
	uses := map[string]int{}
	for _, f := range found {
		uses[f.Site.Name] = 1
	}
	for _, spot := range spots {
		if trend := spot.Site.Trend; trend != nil {
			spot.Place.Name = cmp.Or(spot.Place.Name, place.Airport(spot.Place.Centre), place.Near(spot.Place.Centre))
			spot.Site = summary(region, spot.Place, nil)
			spot.Site.Trend = trend
			spot.number(uses)
			found = append(found, spot)
		}
	}
	slices.SortStableFunc(found, func(a, b Found) int {
		return cmp.Or(rank(b.Site)-rank(a.Site), cmp.Compare(b.Site.Trend.Size(), a.Site.Trend.Size()))
	})
	return found
}

// byPlace keeps an airport whole, though its terminals may be further apart than the events of any other place.
func byPlace(events []event.Event) [][]event.Event {
	atAirports := map[string][]event.Event{}
	var others []event.Event
	for _, e := range events {
		if e.Venue != "" && e.Venue == place.Airport(geo.Point{Lat: e.Lat, Lon: e.Lon}) {
			atAirports[e.Venue] = append(atAirports[e.Venue], e)
		} else {
			others = append(others, e)
		}
	}
	groups := story.ByPlace(others)
	for _, name := range slices.Sorted(maps.Keys(atAirports)) {
		groups = append(groups, atAirports[name])
	}
	return groups
}

// Sort puts the districts last, and those with most events first.
func Sort(sites []event.Site) {
	slices.SortStableFunc(sites, func(a, b event.Site) int { return cmp.Or(rank(a)-rank(b), byEvents(a, b)) })
}

func rank(site event.Site) int {
	if site.District {
		return 1
	}
	return 0
}

func byEvents(a, b event.Site) int { return cmp.Or(b.Events-a.Events, b.Excess-a.Excess) }

// placeOf returns the circle of a typical one of some events, under their commonest name. A district's
// name would not tell it from the district.
func placeOf(events []event.Event) geo.Place {
	const leastRadiusM = 150
	uses := map[string]int{}
	for _, e := range events {
		uses[e.Place]++
	}
	named := slices.MaxFunc(events, func(a, b event.Event) int { return uses[a.Place] - uses[b.Place] })
	p := geo.Place{
		Name:    named.Place,
		Centre:  geo.Point{Lat: medianOf(events, func(e event.Event) float64 { return e.Lat }), Lon: named.Lon},
		RadiusM: max(leastRadiusM, medianOf(events, func(e event.Event) float64 { return e.RadiusM })),
	}
	p.Centre.Lon = geo.WrapLon(named.Lon + medianOf(events, func(e event.Event) float64 { return geo.WrapLon(e.Lon - named.Lon) }))
	if named.Venue != "" { // an airport's crowds are at its different terminals
		for _, e := range events {
			p.RadiusM = max(p.RadiusM, 10*math.Round(geo.Distance(p.Centre, geo.Point{Lat: e.Lat, Lon: e.Lon})/10)+leastRadiusM)
		}
	}
	if named.Place == named.District {
		p.Name = named.District + ", " + place.Near(p.Centre)
	}
	return p
}

// simplified returns a place's outline to within a two-hundredth of its width. A city's districts in full would not fit in a page.
func simplified(place geo.Place) orb.MultiPolygon {
	if place.Outline == nil {
		return nil
	}
	outline := simplify.DouglasPeucker(place.RadiusM / 100 / geo.MetresPerDegree).MultiPolygon(place.Outline.Clone())
	return orb.Round(outline, 1e5).(orb.MultiPolygon)
}

func summary(region string, place geo.Place, events []event.Event) event.Site {
	centre := round.Point(place.Centre)
	site := event.Site{
		Name: place.Name, ID: place.ID, Region: region, Lat: centre.Lat, Lon: centre.Lon, RadiusM: place.RadiusM, District: place.District,
		Outline: simplified(place), Events: len(events), EventIDs: []string{},
	}
	if len(events) == 0 {
		return site
	}
	site.Typical = &event.Typical{
		Observed: int(math.Round(medianOf(events, func(e event.Event) float64 { return float64(e.Observed) }))),
		Expected: round.To(medianOf(events, func(e event.Event) float64 { return e.Expected }), 2),
		Start:    typicalStart(events),
		Hours:    round.To(medianOf(events, func(e event.Event) float64 { return e.End.Sub(e.Start).Hours() }), 2),
	}
	for _, e := range events {
		site.EventIDs = append(site.EventIDs, e.ID)
		site.Excess += max(0, int(math.Round(float64(e.Observed)-e.Expected)))
		site.Typical.Weekdays[(e.Start.Weekday()+6)%7]++
	}
	return site
}

// typicalStart returns the start that is nearest to all the others on the clock's face, so that
// 23:00 and 01:00 do not make noon.
func typicalStart(events []event.Event) string {
	const day = 24 * 60
	minutes := map[int]int{}
	for _, e := range events {
		minutes[e.Start.Hour()*60+e.Start.Minute()]++
	}
	apart := func(from int) (sum int) {
		for minute, events := range minutes {
			forwards := (minute - from + day) % day
			sum += events * min(forwards, day-forwards)
		}
		return sum
	}
	best := slices.MinFunc(slices.Sorted(maps.Keys(minutes)), func(a, b int) int { return apart(a) - apart(b) })
	return fmt.Sprintf("%02d:%02d", best/60, best%60)
}

func medianOf(events []event.Event, value func(event.Event) float64) float64 {
	values := make([]float64, len(events))
	for i, e := range events {
		values[i] = value(e)
	}
	return quantile.Median(values)
}
