package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
)

// A region's detector lives in its owner alone, so other processes put their questions to it.
const (
	askPrefix = "throng.ask."
	faultKey  = "Throng-Fault"
	// askedProfiles keeps an answer about places within one message.
	askedProfiles = 80
)

// What a question may be about.
const (
	aboutOverview = "overview"
	aboutForecast = "forecast"
	aboutPlaces   = "places"
	aboutForm     = "form"
	aboutBrief    = "brief"
)

type question struct {
	About string       `json:"about"`
	Days  int          `json:"days"`
	Place throng.Place `json:"place"`
	Since string       `json:"since,omitempty"`
	Until string       `json:"until,omitempty"`
}

// Forecast returns what a place, or with no radius the whole region, should count in the days ahead.
func (r *Reports) Forecast(ctx context.Context, name string, place throng.Place, days int) (throng.PlaceForecast, error) {
	return ask[throng.PlaceForecast](ctx, r, name, question{About: aboutForecast, Days: days, Place: place})
}

// Places returns a region's events by place, with the hours of the busiest places.
func (r *Reports) Places(ctx context.Context, name string) (api.Places, error) {
	return ask[api.Places](ctx, r, name, question{About: aboutPlaces})
}

// Brief returns the figures of a brief on some time, which is given as in a [throng.Selection].
func (r *Reports) Brief(ctx context.Context, name, since, until string) (throng.BriefResult, error) {
	options := throng.DefaultDetectOptions()
	options.Selection = throng.Selection{Since: since, Until: until}
	if err := options.Validate(); err != nil {
		return throng.BriefResult{}, refuse(ErrInvalid, "%.200s", err)
	}
	return ask[throng.BriefResult](ctx, r, name, question{About: aboutBrief, Since: since, Until: until})
}

// Form returns a region's stations, and the changes in the form of its feed.
func (r *Reports) Form(ctx context.Context, name string) (api.Form, error) {
	return ask[api.Form](ctx, r, name, question{About: aboutForm})
}

func ask[Answer any](ctx context.Context, r *Reports, name string, q question) (answer Answer, err error) {
	if _, err := r.regions.definition(ctx, name); err != nil {
		return answer, err
	}
	message, err := jsonMessage(askPrefix+name, q)
	if err != nil {
		return answer, err
	}
	var reply *nats.Msg
	err = persist(ctx, func(ctx context.Context) (err error) {
		reply, err = r.store.conn.RequestMsgWithContext(ctx, message)
		return err
	})
	if err != nil {
		return answer, fmt.Errorf("asking the region's worker: %w", err)
	}
	if reply.Header.Get(faultKey) != "" {
		return answer, refuse(ErrConflict, "%s", reply.Data)
	}
	err = inflateJSON(reply.Data, &answer)
	return answer, err
}

// questions returns those put to a region until ctx ends. One that finds no room is asked again.
func (s *store) questions(ctx context.Context, region string) <-chan *nats.Msg {
	const room = 4
	questions := make(chan *nats.Msg, room)
	if subscription, err := s.conn.ChanSubscribe(askPrefix+region, questions); err == nil {
		context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
	}
	return questions
}

// answer fails only if the owner cannot go on.
func (o *owner) answer(ctx context.Context, asked *nats.Msg) error {
	if o.parked {
		if err := o.wake(ctx); err != nil {
			return err
		}
		if err := o.catchUp(ctx); err != nil {
			return err
		}
	}
	reply := &nats.Msg{Header: nats.Header{}}
	answer, err := o.consider(ctx, asked.Data)
	if err == nil {
		reply.Data, err = json.Marshal(answer)
	}
	reply.Data = pack.Deflate(reply.Data)
	if len(reply.Data) > pack.MaxBytes {
		err = errors.New("the answer is too large")
	}
	if err != nil {
		reply.Header.Set(faultKey, "1")
		reply.Data = []byte(err.Error())
	}
	_ = asked.RespondMsg(reply) // the asker tries again
	return nil
}

func (o *owner) consider(ctx context.Context, asked []byte) (any, error) {
	var q question
	if err := json.Unmarshal(asked, &q); err != nil {
		return nil, err
	}
	switch q.About {
	case aboutOverview:
		return o.overview(), nil
	case aboutForm:
		return o.form(), nil
	case aboutForecast:
		return o.detector.Forecast(q.Place, q.Days)
	}
	states, gaps, err := o.worker.events.happenings(ctx, o.ledger.Region, o.judgedUntil)
	if err != nil {
		return nil, err
	}
	events := make([]throng.Event, len(states))
	for i, state := range states {
		events[i] = state.Event
		events[i].Curve, events[i].Footprint, events[i].Samples = nil, nil, nil // an answer must fit one message
	}
	if q.About == aboutBrief {
		return o.detector.Brief(ctx, events, gaps, throng.Selection{Since: q.Since, Until: q.Until})
	}
	result, err := o.detector.Places(ctx, events, askedProfiles)
	if err != nil {
		return nil, err
	}
	return api.Places{Places: result.Places, Profiles: append([]event.Profile{}, result.Profiles...)}, nil
}
