package server

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/throng/throng/internal/api"
)

const eventPath = regionPath + "/events/{id}"

func (r routes) addDesk() {
	asJSON := huma.Middlewares{assumeJSON}
	typed(r, huma.Operation{OperationID: "get-status", Method: http.MethodGet, Path: "/v1/status", Summary: "Get every region's, webhook's and collector's health"}, r.status)
	typed(r, huma.Operation{OperationID: "get-shift", Method: http.MethodGet, Path: "/v1/shift", Summary: "Get what is going on, unhandled or lately past in all regions"}, r.shift)
	typed(r, huma.Operation{
		OperationID: "clear-given-up", Method: http.MethodDelete, Path: "/v1/webhooks/{webhook}/given-up",
		Summary: "Clear a webhook's count of the alerts that were given up",
	}, r.clearGivenUp)
	r.raw(huma.Operation{
		OperationID: "follow-changes", Method: http.MethodGet, Path: "/v1/changes", Responses: answers[struct{}](r, eventStream),
		Summary: "Get an empty server-sent event whenever an event, a review, a mute or a setting changes",
	}, r.followChanges)
	typed(r, huma.Operation{OperationID: "get-event", Method: http.MethodGet, Path: eventPath, Summary: "Get one event"}, r.getEvent)
	typed(r, huma.Operation{
		OperationID: "review-event", Method: http.MethodPut, Path: eventPath + "/review", Middlewares: asJSON,
		Summary: "Acknowledge an event, or mark it real or not",
	}, r.review)
	typed(r, huma.Operation{OperationID: "unreview-event", Method: http.MethodDelete, Path: eventPath + "/review", Summary: "Take back all that was said of an event"}, r.unreview)
	typed(r, huma.Operation{OperationID: "mute", Method: http.MethodPost, Path: regionPath + "/mutes", Middlewares: asJSON, Summary: "Mute a place or a tag for a time"}, r.mute)
	typed(r, huma.Operation{OperationID: "unmute", Method: http.MethodDelete, Path: regionPath + "/mutes/{id}", Summary: "End a mute"}, r.unmute)
}

type status struct {
	Operator   bool            `json:"operator" doc:"Whether the token may change things"`
	Regions    []api.Region    `json:"regions" doc:"Without their lists of places and happenings"`
	Webhooks   []api.Webhook   `json:"webhooks"`
	Collectors []api.Collector `json:"collectors" doc:"The feeds that the server polls itself"`
}

type statusRequest struct {
	Authorization string `header:"Authorization" hidden:"true"`
}

func (s *Server) status(ctx context.Context, in *statusRequest) (*reply[status], error) {
	regions, err := s.live.Reports.Regions(ctx)
	if err != nil {
		return nil, err
	}
	for i := range regions {
		regions[i].Places, regions[i].Planned, regions[i].Exclude = nil, nil, nil
	}
	collectors, err := s.feeds.Health(ctx)
	if err != nil {
		return nil, err
	}
	webhooks, err := s.webhookHealth(ctx)
	return replyWith(status{s.options.Tokens.roleOf(in.Authorization) == operator, regions, webhooks, collectors}, err)
}

type shiftRequest struct {
	Hours int `query:"hours" default:"24" minimum:"1" maximum:"8760" doc:"How far back the past goes, by the wall clock"`
}

func (s *Server) shift(ctx context.Context, in *shiftRequest) (*reply[api.Shift], error) {
	return replyWith(s.live.Board.Shift(ctx, time.Now().Add(-time.Duration(in.Hours)*time.Hour)))
}

// OneOfRegion is the part of a request that names an event or a mute.
type OneOfRegion struct {
	InRegion
	ID string `path:"id"`
}

func (s *Server) getEvent(ctx context.Context, in *OneOfRegion) (*reply[api.EventState], error) {
	return replyWith(s.live.Events.Get(ctx, in.Name, in.ID))
}

type reviewRequest struct {
	OneOfRegion
	Body api.Review
}

func (s *Server) review(ctx context.Context, in *reviewRequest) (*reply[api.EventState], error) {
	return replyWith(s.live.Desk.Review(ctx, in.Name, in.ID, in.Body))
}

func (s *Server) unreview(ctx context.Context, in *OneOfRegion) (*reply[api.EventState], error) {
	return replyWith(s.live.Desk.Review(ctx, in.Name, in.ID, api.Review{Acknowledged: new(false), Verdict: new(""), Note: new("")}))
}

type muteRequest struct {
	InRegion
	Body api.MuteRequest
}

func (s *Server) mute(ctx context.Context, in *muteRequest) (*reply[api.Mute], error) {
	return replyWith(s.live.Regions.Mute(ctx, in.Name, in.Body))
}

func (s *Server) unmute(ctx context.Context, in *OneOfRegion) (*struct{}, error) {
	return &struct{}{}, s.live.Regions.Unmute(ctx, in.Name, in.ID)
}
