package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/base/retry"
	"github.com/throng/throng/internal/pack"
)

const (
	// A request to a leader that has just died is never answered, so the first
	// try is short. Later ones are longer, in case the disk is merely slow.
	firstTry, longestTry = 2 * time.Second, 8 * time.Second
	retryPause           = 100 * time.Millisecond
	// pollEvery bounds the delay when a bell is lost.
	pollEvery  = 2 * time.Second
	bellPrefix = "throng.bell."
)

// errOvertaken says that someone else has written since the expected sequence.
var errOvertaken = errors.New("another process wrote first")

// record is a stored message.
type record = jetstream.RawStreamMsg

// store is the few JetStream calls that the service needs, each retried until its
// context ends. Reads go to a stream's leader, so they see every acknowledged write.
type store struct {
	conn     *nats.Conn
	js       jetstream.JetStream
	replicas int
	quota    quota
	embedded *embedded // nil in a cluster
	streams  sync.Map  // by name
}

// persist repeats a call until it succeeds, fails for good, or ctx ends.
func persist(ctx context.Context, try func(context.Context) error) error {
	limit := firstTry
	policy := retry.Policy{First: retryPause, Longest: retryPause, Again: func(err error, _ int) bool { return !lasting(err) }}
	return policy.Do(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		err := try(ctx)
		if errors.Is(err, context.DeadlineExceeded) {
			limit = min(limit+limit/4, longestTry)
		}
		return err
	})
}

// lasting reports whether trying again is of no use.
func lasting(err error) bool {
	const tooFewPeers, notACluster, storeFailed = 10005, 10074, 10077
	if refused, ok := errors.AsType[*jetstream.APIError](err); ok {
		switch refused.ErrorCode {
		case notACluster, storeFailed:
			return true
		case tooFewPeers, jetstream.JSErrCodeStreamWrongLastSequenceConstant: // the latter: another write is in flight
			return false
		}
		return refused.Code < 500
	}
	return errors.Is(err, ErrDiskFull) || errors.Is(err, pack.ErrNewer) || errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, nats.ErrConnectionClosed)
}

// create makes a stream unless it exists, and returns its configuration.
func (s *store) create(ctx context.Context, config jetstream.StreamConfig) (found jetstream.StreamConfig, err error) {
	// Direct reads are spared their JSON. A cluster does without, since any replica may answer them.
	config.Replicas, config.AllowDirect = s.replicas, s.embedded != nil
	s.quota.limit(&config)
	config.Metadata = map[string]string{formatKey: strconv.Itoa(format)}
	err = persist(ctx, func(ctx context.Context) error {
		stream, err := s.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = s.js.CreateStream(ctx, config)
			err = explainQuota(err, config.Name)
		}
		if err != nil {
			return err
		}
		found = stream.CachedInfo().Config
		return checkFormat(found.Metadata[formatKey])
	})
	return found, err
}

// on retries a call on a stream.
func (s *store) on(ctx context.Context, name string, call func(context.Context, jetstream.Stream) error) error {
	return persist(ctx, func(ctx context.Context) error {
		if known, ok := s.streams.Load(name); ok {
			return call(ctx, known.(jetstream.Stream))
		}
		stream, err := s.js.Stream(ctx, name)
		if err != nil {
			return err
		}
		s.streams.Store(name, stream)
		return call(ctx, stream)
	})
}

// state describes a stream, with those of its subjects that match the filter, if one is given.
func (s *store) state(ctx context.Context, name, filter string) (state jetstream.StreamState, err error) {
	err = persist(ctx, func(ctx context.Context) error {
		stream, err := s.js.Stream(ctx, name) // a handle of its own, since Info writes to it
		if err != nil {
			return err
		}
		info := stream.CachedInfo()
		if filter != "" {
			info, err = stream.Info(ctx, jetstream.WithSubjectFilter(filter))
			if err != nil {
				return err
			}
		}
		state = info.State
		return nil
	})
	return state, err
}

// next returns the first record on the subject after a sequence, or nil.
func (s *store) next(ctx context.Context, stream, subject string, after uint64) (*record, error) {
	return s.get(ctx, stream, func(ctx context.Context, stream jetstream.Stream) (*record, error) {
		return stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(subject))
	})
}

// last returns the last record on the subject, or nil.
func (s *store) last(ctx context.Context, stream, subject string) (*record, error) {
	return s.get(ctx, stream, func(ctx context.Context, stream jetstream.Stream) (*record, error) {
		return stream.GetLastMsgForSubject(ctx, subject)
	})
}

func (s *store) get(ctx context.Context, stream string, get func(context.Context, jetstream.Stream) (*record, error)) (found *record, err error) {
	err = s.on(ctx, stream, func(ctx context.Context, stream jetstream.Stream) (err error) {
		found, err = get(ctx, stream)
		return err
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", stream, err)
	}
	return found, checkFormat(found.Header.Get(formatKey))
}

// load decodes the last record on the subject. The sequence is 0 if there is none.
func load[T any](ctx context.Context, s *store, stream, subject string) (value T, sequence uint64, err error) {
	found, err := s.last(ctx, stream, subject)
	if found == nil || err != nil {
		return value, 0, err
	}
	err = json.Unmarshal(found.Data, &value)
	return value, found.Sequence, err
}

// put returns once the message is durable. A retry may store it twice.
func (s *store) put(ctx context.Context, message *nats.Msg, options ...jetstream.PublishOpt) (sequence uint64, err error) {
	err = persist(ctx, func(ctx context.Context) error {
		ack, err := s.js.PublishMsg(ctx, message, options...)
		if err == nil {
			sequence = ack.Sequence
		}
		return err
	})
	if refused, ok := errors.AsType[*jetstream.APIError](err); ok && refused.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence {
		return 0, errOvertaken
	} else if err != nil {
		return 0, fmt.Errorf("writing to JetStream: %w", explainQuota(err, message.Subject))
	}
	_ = s.conn.Publish(bellPrefix+message.Subject, nil) // readers also poll
	return sequence, nil
}

func (s *store) putJSON(ctx context.Context, subject string, value any) error {
	message, err := jsonMessage(subject, value)
	if err == nil {
		_, err = s.put(ctx, message)
	}
	return err
}

// putAfter stores the message only if the last on the given subjects has that
// sequence. It also fails with errOvertaken if its own first try got through unanswered.
func (s *store) putAfter(ctx context.Context, message *nats.Msg, subjects string, sequence uint64) (uint64, error) {
	return s.put(ctx, message, jetstream.WithExpectLastSequenceForSubject(sequence, subjects))
}

// putFirst stores the message unless its subject has one.
func (s *store) putFirst(ctx context.Context, stream string, message *nats.Msg) error {
	if found, err := s.last(ctx, stream, message.Subject); found != nil || err != nil {
		return err
	}
	if _, err := s.putAfter(ctx, message, message.Subject, 0); !errors.Is(err, errOvertaken) {
		return err
	}
	return nil
}

// purge removes the subject's records before a sequence, or all of them if that is 0.
func (s *store) purge(ctx context.Context, stream, subject string, before uint64) error {
	if before == 1 {
		return nil
	}
	return s.on(ctx, stream, func(ctx context.Context, stream jetstream.Stream) error {
		return stream.Purge(ctx, jetstream.WithPurgeSubject(subject), jetstream.WithPurgeSequence(before))
	})
}

// erase removes the subject's records, and overwrites them on the disk, which a purge does not.
func (s *store) erase(ctx context.Context, stream, subject string) error {
	for {
		found, err := s.next(ctx, stream, subject, 0)
		if found == nil || err != nil {
			return err
		}
		err = s.on(ctx, stream, func(ctx context.Context, stream jetstream.Stream) error {
			err := stream.SecureDeleteMsg(ctx, found.Sequence)
			if _, getErr := stream.GetMsg(ctx, found.Sequence); errors.Is(getErr, jetstream.ErrMsgNotFound) {
				return nil // perhaps by an earlier try
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// delete removes a stream, if there is one.
func (s *store) delete(ctx context.Context, stream string) error {
	err := persist(ctx, func(ctx context.Context) error { return s.js.DeleteStream(ctx, stream) })
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil
	}
	return err
}

// bell returns a channel that is signalled after a write to one of the subjects, until ctx ends.
func (s *store) bell(ctx context.Context, subjects ...string) <-chan struct{} {
	bell := make(chan struct{}, 1)
	ring := func(*nats.Msg) {
		select {
		case bell <- struct{}{}:
		default:
		}
	}
	for _, subject := range subjects {
		if subscription, err := s.conn.Subscribe(bellPrefix+subject, ring); err == nil { // without a bell the reader still polls
			context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
		}
	}
	return bell
}

// consumer makes or updates a durable consumer.
func (s *store) consumer(ctx context.Context, stream string, config jetstream.ConsumerConfig) (consumer jetstream.Consumer, err error) {
	err = persist(ctx, func(ctx context.Context) error {
		consumer, err = s.js.CreateOrUpdateConsumer(ctx, stream, config)
		return err
	})
	return consumer, err
}

// pull waits up to pollEvery for a consumer's next message, and returns nil if none comes.
func pull(ctx context.Context, consumer jetstream.Consumer, options ...jetstream.FetchOpt) (jetstream.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, pollEvery)
	defer cancel()
	batch, err := consumer.Fetch(1, append(options, jetstream.FetchContext(ctx))...)
	if err != nil {
		return nil, err
	}
	message := <-batch.Messages()
	return message, batch.Error()
}
