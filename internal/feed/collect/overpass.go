package collect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known"
)

// The public Overpass service, and the credit that its data needs.
const (
	OverpassURL  = "https://overpass-api.de/api/interpreter"
	PlacesCredit = "© OpenStreetMap contributors, under the Open Database License: https://www.openstreetmap.org/copyright"
)

const (
	// overpassPause is left between tries, since volunteers run the service.
	overpassPause = 30 * time.Second
	// widestAreaM holds any city. Overpass asks that more be taken from an extract.
	widestAreaM = 150_000
)

// Places returns an area's named stadiums, halls, parks and stations, with one query to an Overpass service.
func Places(ctx context.Context, address string, area geo.Area) ([]geo.Place, error) {
	return fetchPlaces(ctx, newCaller(overpassPause), address, area)
}

func fetchPlaces(ctx context.Context, c *caller, address string, area geo.Area) (places []geo.Place, err error) {
	box := area.Bounds()
	centre := box.Centre()
	across := max(geo.Distance(geo.Point{Lat: centre.Lat, Lon: box.West}, centre), geo.Distance(geo.Point{Lat: box.South, Lon: centre.Lon}, centre)) * 2
	if _, err := parseAddress(address); err != nil {
		return nil, err
	} else if across > widestAreaM {
		return nil, fmt.Errorf("the area is over %d km across, the limit; give --places an OpenStreetMap extract (.pbf) instead", widestAreaM/1000)
	}
	err = c.call(ctx, request{
		url: address, header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		body: []byte(url.Values{"data": {known.OverpassQuery(box)}}.Encode()),
		decode: func(body []byte) (err error) {
			places, err = known.ReadOverpass(body)
			return err
		},
	})
	places = slices.DeleteFunc(places, func(p geo.Place) bool { return !area.Contains(p.Centre) })
	if err == nil && len(places) == 0 {
		err = errors.New("OpenStreetMap has no named stadium, hall, park or station in the area")
	}
	return places, err
}
