package live

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/api"
)

// Selection says which news to follow.
type Selection struct {
	Region string // empty for all
	Muted  bool   // also the changes that raise no alert
	// After is the number of the last item that the reader has. If nil, only what is yet to come is given.
	After *uint64
}

// Follower reads news as it comes.
type Follower struct {
	// Position is the number of the last item read, from which a later Follower can go on.
	Position uint64
	store    *store
	subject  string
	bell     <-chan struct{}
}

// Follow returns a Follower that lasts as long as ctx.
func (s *Service) Follow(ctx context.Context, selection Selection) (*Follower, error) {
	region, kind := "*", ".alert"
	if selection.Region != "" {
		if _, err := s.definition(ctx, selection.Region); err != nil {
			return nil, err
		}
		region = selection.Region
	}
	if selection.Muted {
		kind = ".*"
	}
	state, err := s.store.state(ctx, newsStream, "")
	if err != nil {
		return nil, err
	}
	f := &Follower{Position: state.LastSeq, store: s.store, subject: newsPrefix + region + kind}
	if selection.After != nil {
		f.Position = min(f.Position, *selection.After) // a number from before a restore must not hide what comes
	}
	f.bell = s.store.bell(ctx, f.subject)
	return f, nil
}

// Next waits for the next item.
func (f *Follower) Next(ctx context.Context) (api.Alert, error) {
	for {
		item, sequence, err := f.store.nextNews(ctx, f.subject, f.Position)
		if err != nil {
			return api.Alert{}, err
		}
		if sequence != 0 {
			f.Position = sequence
			return item.Alert, nil
		}
		if !sleep(ctx, pollEvery, f.bell) {
			return api.Alert{}, ctx.Err()
		}
	}
}

func (s *store) nextNews(ctx context.Context, subject string, after uint64) (item newsItem, sequence uint64, err error) {
	found, err := s.next(ctx, newsStream, subject, after)
	if found == nil || err != nil {
		return item, 0, err
	}
	err = json.Unmarshal(found.Data, &item)
	return item, found.Sequence, err
}

const (
	// deliveryLife is how soon another process takes over an alert whose sender has died.
	deliveryLife   = 5 * time.Second
	longestRedelay = 5 * time.Minute
)

// Outbox is a durable queue of alerts for one receiver. All processes that open
// the same name share it, and only one alert is out at a time, so order is kept.
type Outbox struct {
	service *Service
	config  jetstream.ConsumerConfig
}

// Outbox opens a queue. A new one begins with the next alert.
func (s *Service) Outbox(ctx context.Context, name string) (*Outbox, error) {
	box := &Outbox{s, jetstream.ConsumerConfig{
		Durable: "webhook_" + name, FilterSubject: newsPrefix + "*.alert",
		DeliverPolicy: jetstream.DeliverNewPolicy, MaxAckPending: 1, AckWait: deliveryLife,
	}}
	_, err := s.store.consumer(ctx, newsStream, box.config)
	return box, err
}

// Pending returns how many alerts are still to be delivered.
func (b *Outbox) Pending(ctx context.Context) (int, error) {
	consumer, err := b.service.store.js.Consumer(ctx, newsStream, b.config.Durable)
	if err != nil {
		return 0, err
	}
	return int(consumer.CachedInfo().NumPending) + consumer.CachedInfo().NumAckPending, nil
}

// Sender delivers an alert. Attempts count from 1.
type Sender func(ctx context.Context, alert api.Alert, attempt int) error

// Deliver hands each alert to send until that returns nil, for as long as ctx lasts.
func (b *Outbox) Deliver(ctx context.Context, send Sender) {
	for ; ctx.Err() == nil; sleep(ctx, retryPause, nil) {
		consumer, err := b.service.store.consumer(ctx, newsStream, b.config)
		for err == nil {
			var message jetstream.Msg
			if message, err = pull(ctx, consumer); message != nil {
				if err = deliver(ctx, message, send); err != nil {
					b.service.options.Log.Warn("an alert will be sent again", "queue", b.config.Durable, "error", err)
				}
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
				return message.NakWithDelay(min(time.Second<<min(metadata.NumDelivered-1, 10), longestRedelay))
			}
			return message.Ack()
		}
	}
}
