package live

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/retry"
)

const (
	// deliveryLife is how soon another process takes over an alert whose sender has died.
	deliveryLife = 5 * time.Second
)

var redelivery = retry.Policy{First: time.Second, Longest: 5 * time.Minute}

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
	old, _, err := load[api.Webhook](ctx, b.news.store, stateStream, webhookPrefix+b.name)
	var health api.Webhook
	if failure != nil {
		health = api.Webhook{FailingSince: cmp.Or(old.FailingSince, time.Now().UTC().Truncate(time.Second)), Reason: failure.Error(), Gone: gone}
	}
	if err != nil || health == old {
		return err
	}
	return b.news.store.putJSON(ctx, webhookPrefix+b.name, health)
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
			err = deliver(ctx, message, send)
			if err != nil {
				b.news.log.Warn("an alert will be sent again", "queue", b.config.Durable, "error", err)
			}
		}
	}
}

func deliver(ctx context.Context, message jetstream.Msg, send Sender) error {
	if err := checkFormat(message.Headers().Get(formatKey)); err != nil {
		return err
	}
	var item newsItem
	if err := json.Unmarshal(message.Data(), &item); err != nil {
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
				return message.NakWithDelay(redelivery.Pause(err, int(metadata.NumDelivered)))
			}
			return message.Ack()
		}
	}
}
