package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/page"
)

type eventsRequest struct {
	InRegion
	Limit   int      `query:"limit" default:"100" minimum:"1"`
	Cursor  int      `query:"cursor" minimum:"0" doc:"The \"next\" of the page before"`
	Open    bool     `query:"open" doc:"Only the events that have not closed"`
	Ongoing bool     `query:"ongoing" doc:"Only the events that are going on"`
	Order   string   `query:"order" default:"rank" enum:"rank,time" doc:"The rarest first, or the latest"`
	Novelty []string `query:"novelty,explode" doc:"Only the events with one of these: surprise, continuing, explained, planned, routine. Repeat it, or use commas"`
}

func noveltiesOf(texts []string) ([]event.Novelty, error) {
	novelties, err := event.ParseNovelties(texts...)
	if err != nil {
		return nil, refusal(http.StatusBadRequest, err.Error())
	}
	return novelties, nil
}

// maxPage bounds a page whatever its limit.
const maxPage = 10_000

func (s *Server) listEvents(ctx context.Context, in *eventsRequest) (*reply[api.EventPage], error) {
	novelties, err := noveltiesOf(in.Novelty)
	if err != nil {
		return nil, err
	}
	events, err := s.live.Events.List(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	verdicts := api.VerdictsOn(events)
	events = slices.DeleteFunc(events, func(found api.EventState) bool {
		return in.Open && !found.Open || in.Ongoing && !found.Ongoing || !found.Novelty.Among(novelties)
	})
	if in.Order == "time" {
		slices.SortStableFunc(events, func(a, b api.EventState) int { return b.Start.Compare(a.Start) })
	}
	from := min(in.Cursor, len(events))
	to := min(from+min(in.Limit, maxPage), len(events))
	page := api.EventPage{Events: events[from:to], Total: len(events), Verdicts: verdicts}
	if to < len(events) {
		page.Next = strconv.Itoa(to)
	}
	return replyWith(page, nil)
}

// pageReport is what the page draws a region from.
type pageReport struct {
	api.Report
	Backdrop *page.Backdrop `json:"backdrop,omitempty"`
}

// report has an ETag, since the page asks for it every few seconds.
func (s *Server) report(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), storeTime)
	defer cancel()
	found, err := s.live.Reports.Report(ctx, r.PathValue("name"), r.URL.Query().Get("event"))
	if err != nil {
		return err
	}
	body, err := json.Marshal(pageReport{found, page.BackdropOf(found.Density)})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaJSON)
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, xxh3.Hash(body)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	return nil
}

func (s *Server) places(ctx context.Context, in *InRegion) (*reply[api.Places], error) {
	return replyWith(s.live.Reports.Places(ctx, in.Name))
}

func (s *Server) form(ctx context.Context, in *InRegion) (*reply[api.Form], error) {
	return replyWith(s.live.Reports.Form(ctx, in.Name))
}

type forecastRequest struct {
	InRegion
	Days  int    `query:"days" default:"7" minimum:"1" maximum:"56"`
	At    string `query:"at" doc:"A circle, as LAT,LON,RADIUS. By default the whole region"`
	Place string `query:"place" doc:"The name of one of the region's places"`
}

func (s *Server) forecast(ctx context.Context, in *forecastRequest) (*reply[throng.PlaceForecast], error) {
	var place throng.Place
	switch {
	case in.Place != "":
		region, err := s.live.Reports.RegionNow(ctx, in.Name)
		at := slices.IndexFunc(region.Places, func(p throng.Place) bool { return p.Name == in.Place })
		if at < 0 {
			return nil, cmp.Or(err, refusal(http.StatusNotFound, fmt.Sprintf("the region has no place %.80q", in.Place)))
		}
		place = region.Places[at]
	case in.At != "":
		area, _ := geo.ParseArea(in.At) // anything but a circle is refused alike
		circle, ok := area.(geo.Circle)
		if !ok {
			return nil, refusal(http.StatusBadRequest, "at must be LAT,LON,RADIUS, such as 52.52,13.40,300m")
		}
		place = throng.Place{Name: in.At, Centre: circle.Centre, RadiusM: circle.RadiusM}
	}
	return replyWith(s.live.Reports.Forecast(ctx, in.Name, place, in.Days))
}
