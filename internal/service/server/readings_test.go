package server

import (
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/testkit/towntest"
)

func TestReadingsKeepTheirZerosAndTheirStations(t *testing.T) {
	t.Parallel()
	network, closed := towntest.NewNetwork(1, 28, 4, 1, 400), towntest.At(24, 9)
	network.Multiply(0, towntest.During(0, closed, 6))
	network.Thin(0, towntest.During(3, towntest.At(21, 0), 48))
	region := throng.Region{Name: "town", Zone: time.UTC, Posts: network.Table()}
	s, _ := serve(t, testOptions(t.TempDir()))
	must(s.PutRegion(t.Context(), "town", map[string]any{"tz": "UTC", "clock": "manual"}))
	s.push(region, push.Options{})
	s.hasExactly(region, changesOf(t, region))

	found := get[api.EventPage](s, town+"/events").Events
	if len(found) != 1 || found[0].Kind != event.Lull || found[0].Unit != event.Counts || found[0].Observed != 0 || !found[0].Start.Equal(towntest.Time(closed)) {
		t.Errorf("got %+v, want the closed gate alone", found)
	}
	stations := get[api.Form](s, town+"/form").Stations
	if len(stations) != 4 || stations[3].Name != towntest.StationName(3) || len(stations[3].Breaks) != 1 || len(stations[0].Breaks) != 0 {
		t.Errorf("got %+v, want four stations, the last with a break", stations)
	}
}
