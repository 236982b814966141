package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/internal/service/webhook"
)

// attemptsIfRejected, about four minutes' worth, keeps one alert that a receiver will never take from holding up the rest.
const attemptsIfRejected = 9

type outbox struct {
	hook  *webhook.Hook
	queue *live.Outbox
}

// openOutboxes comes before any region is judged, so that a new webhook misses nothing.
func (s *Server) openOutboxes(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	for _, hook := range s.options.Webhooks {
		queue, err := s.live.News.Outbox(ctx, hook.Name)
		if err != nil {
			return fmt.Errorf("webhook %q: %w", hook.Name, err)
		}
		s.outboxes = append(s.outboxes, outbox{hook, queue})
	}
	return nil
}

// deliver sends a webhook its alerts until ctx ends or the receiver is gone. They then wait in its queue.
func (s *Server) deliver(ctx context.Context, box outbox) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	send := func(ctx context.Context, alert api.Alert, attempt int) error {
		err := box.hook.Send(ctx, alert)
		log, outcome, gone := s.log.With("webhook", box.hook.Name, "key", alert.Key, "attempt", attempt), "failed", errors.Is(err, webhook.ErrGone)
		if noteErr := box.queue.Note(ctx, err, gone); noteErr != nil && ctx.Err() == nil {
			log.Warn("the webhook's health was not stored", "error", noteErr)
		}
		switch {
		case err == nil:
			outcome = "delivered"
		case gone:
			log.Error("sending nothing more until the server restarts", "error", err)
			stop()
		case errors.Is(err, webhook.ErrRejected) && attempt >= attemptsIfRejected:
			log.Error("giving up on an alert", "error", err)
			outcome, err = "abandoned", box.queue.GiveUp(ctx, alert, err) // unless that is on record, it is tried again
		default:
			log.Warn("an alert was not delivered, and will be sent again", "error", err)
		}
		s.metrics.deliveries.WithLabelValues(box.hook.Name, outcome).Inc()
		return err
	}
	box.queue.Deliver(ctx, func(ctx context.Context, alert api.Alert, attempt int) error {
		for _, due := range box.hook.Due(alert.Linked(s.publicURL())) {
			if err := send(ctx, due, attempt); err != nil {
				return err
			}
		}
		return nil
	})
}

// OfWebhook is the part of a request that names a webhook.
type OfWebhook struct {
	Name string `path:"webhook"`
}

func (s *Server) clearGivenUp(ctx context.Context, in *OfWebhook) (*struct{}, error) {
	for _, box := range s.outboxes {
		if box.hook.Name == in.Name {
			return &struct{}{}, box.queue.Clear(ctx)
		}
	}
	return nil, refusal(http.StatusNotFound, fmt.Sprintf("there is no webhook %.80q", in.Name))
}

func (s *Server) webhookHealth(ctx context.Context) ([]api.Webhook, error) {
	all := []api.Webhook{}
	for _, box := range s.outboxes {
		health, err := box.queue.Health(ctx)
		if err != nil {
			return all, err
		}
		all = append(all, health)
	}
	return all, nil
}
