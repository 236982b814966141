package live

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/api"
)

// deliveryLife is how soon another process takes over an alert whose sender has died.
const deliveryLife = 5 * time.Second

// Outbox is a durable queue of alerts for one receiver. All processes that open
// the same name share it, and only one alert is out at a time, so order is kept.
type Outbox struct {
	news   *News
	name   string
	config jetstream.ConsumerConfig
}

// Outbox opens a queue. A new one begins with the next alert.
func (n *News) Outbox(ctx context.Context, name string) (*Outbox, error) {
	box := &Outbox{n, name, jetstream.ConsumerConfig{
		Durable: "webhook_" + name, FilterSubject: newsPrefix + "*.alert",
		DeliverPolicy: jetstream.DeliverNewPolicy, MaxAckPending: 1, AckWait: deliveryLife,
	}}
	_, err := n.store.consumer(ctx, newsStream, box.config)
	return box, err
}

// Health returns how many alerts are still to be delivered, and what was last noted of the deliveries.
func (b *Outbox) Health(ctx context.Context) (api.Webhook, error) {
	health, _, err := load[api.Webhook](ctx, b.news.store, stateStream, webhookPrefix+b.name)
	if err != nil {
		return health, err
	}
	consumer, err := b.news.store.js.Consumer(ctx, newsStream, b.config.Durable)
	if err != nil {
		return health, err
	}
	health.Name, health.Pending = b.name, int(consumer.CachedInfo().NumPending)+consumer.CachedInfo().NumAckPending
	return health, nil
}

// Note records the outcome of an attempt, for every process to show.
func (b *Outbox) Note(ctx context.Context, failure error, gone bool) error {
	return b.update(ctx, func(health *api.Webhook) {
		since := cmp.Or(health.FailingSince, time.Now().UTC().Truncate(time.Second))
		*health = api.Webhook{GivenUp: health.GivenUp}
		if failure != nil {
			health.FailingSince, health.Reason, health.Gone = since, failure.Error(), gone
		}
	})
}

// GiveUp records that an alert will not be delivered. That stays in the health until Clear is called.
func (b *Outbox) GiveUp(ctx context.Context, alert api.Alert, failure error) error {
	return b.update(ctx, func(health *api.Webhook) {
		health.GivenUp = api.GivenUp{Alerts: health.GivenUp.Alerts + 1, At: time.Now().UTC().Truncate(time.Second), Region: alert.Region, Reason: failure.Error()}
		if alert.Event != nil {
			health.GivenUp.Event = alert.Event.ID
		}
	})
}

// Clear forgets the alerts that were given up.
func (b *Outbox) Clear(ctx context.Context) error {
	return b.update(ctx, func(health *api.Webhook) { health.GivenUp = api.GivenUp{} })
}

func (b *Outbox) update(ctx context.Context, change func(*api.Webhook)) error {
	for {
		old, sequence, err := load[api.Webhook](ctx, b.news.store, stateStream, webhookPrefix+b.name)
		health := old
		change(&health)
		if err != nil || health == old {
			return err
		}
		message, err := jsonMessage(webhookPrefix+b.name, health)
		if err == nil {
			_, err = b.news.store.putAfter(ctx, message, message.Subject, sequence)
		}
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

// Sender delivers an alert. Attempts count from 1.
type Sender func(ctx context.Context, alert api.Alert, attempt int) error

// Deliver hands each alert to send until that returns nil, for as long as ctx lasts.
func (b *Outbox) Deliver(ctx context.Context, send Sender) {
	for ; ctx.Err() == nil; sleep(ctx, retryPause, nil) {
		consumer, err := b.news.store.consumer(ctx, newsStream, b.config)
		for err == nil {
			var message jetstream.Msg
			message, err = pull(ctx, consumer)
			if message == nil {
				continue
			}
			err = b.deliver(ctx, message, send)
			if err != nil {
				b.news.log.Warn("an alert will be sent again", "queue", b.config.Durable, "error", err)
			}
		}
	}
}

func (b *Outbox) deliver(ctx context.Context, message jetstream.Msg, send Sender) error {
	if err := checkFormat(message.Headers().Get(formatKey)); err != nil {
		return err
	}
	item, err := decodeNews(message.Data())
	if err != nil {
		return err
	}
	metadata, err := message.Metadata()
	if err != nil {
		return err
	}
	sent := make(chan error, 1)
	go func() { sent <- send(ctx, item.Alert, int(metadata.NumDelivered)) }()
	for {
		select {
		case <-time.After(deliveryLife / 3):
			_ = message.InProgress() // at worst the alert goes out twice
		case err := <-sent:
			if err != nil {
				return message.NakWithDelay(b.news.redelivery.Pause(err, int(metadata.NumDelivered)))
			}
			return message.Ack()
		}
	}
}
