package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/live"
	"github.com/throng/throng/internal/webhook"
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
		queue, err := s.live.Outbox(ctx, hook.Name)
		if err != nil {
			return fmt.Errorf("webhook %q: %w", hook.Name, err)
		}
		s.outboxes = append(s.outboxes, outbox{hook, queue})
	}
	return nil
}

func (s *Server) sender(hook *webhook.Hook) live.Sender {
	return func(ctx context.Context, alert api.Alert, attempt int) error {
		if !hook.Wants(alert) {
			return nil
		}
		err := hook.Send(ctx, alert)
		log, outcome := s.log.With("webhook", hook.Name, "key", alert.Key, "attempt", attempt), "delivered"
		if errors.Is(err, webhook.ErrRejected) && attempt >= attemptsIfRejected {
			log.Error("giving up on an alert", "error", err)
			outcome, err = "abandoned", nil
		} else if err != nil {
			log.Warn("an alert was not delivered, and will be sent again", "error", err)
			outcome = "failed"
		}
		s.metrics.deliveries.WithLabelValues(hook.Name, outcome).Inc()
		return err
	}
}
