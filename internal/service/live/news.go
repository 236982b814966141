package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/zeebo/xxh3"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
)

// newsItem is a change as it is stored.
type newsItem struct {
	Origin  origin       `json:"origin"`
	Alert   api.Alert    `json:"alert"`
	Earlier []api.Traits `json:"earlier,omitempty"`
	stored  time.Time
}

func decodeNews(data []byte) (item newsItem, err error) {
	err = json.Unmarshal(data, &item)
	item.Alert.Earlier = item.Earlier
	return item, err
}

// origin names a change by the watermark that brought it and its place among that one's changes.
type origin struct {
	Born   int64  `json:"born"`
	Record uint64 `json:"record"`
	Index  int    `json:"index"`
}

func (o origin) reaches(other origin) bool {
	return o.Born == other.Born && (o.Record > other.Record || (o.Record == other.Record && o.Index >= other.Index))
}

// subjectOf names the event or the gap that has changed.
func subjectOf(change throng.Change) string {
	if change.Event != nil {
		return change.Event.ID
	}
	return fmt.Sprint("gap ", change.Gap.Start.Unix(), " ", change.Gap.Source)
}

// newsWriter records each of a region's changes exactly once and in order, even
// while a former owner is still at work: both find the same changes, and each
// write succeeds only on top of the one before.
type newsWriter struct {
	store    *store
	region   definition
	last     origin
	sequence uint64
}

func newNewsWriter(ctx context.Context, store *store, region definition) (*newsWriter, error) {
	w := &newsWriter{store: store, region: region}
	return w, w.refresh(ctx)
}

func (w *newsWriter) refresh(ctx context.Context) error {
	item, sequence, err := load[newsItem](ctx, w.store, newsStream, newsOf(w.region.Name))
	if err != nil {
		return err
	}
	if sequence < w.sequence || item.Origin.Born > w.region.Born { // the region was deleted
		return errReplaced
	}
	w.last, w.sequence = item.Origin, sequence
	return nil
}

func (w *newsWriter) write(ctx context.Context, record uint64, alerts []api.Alert) error {
	for index, alert := range alerts {
		item := newsItem{Origin: origin{w.region.Born, record, index}, Alert: alert, Earlier: alert.Earlier}
		for !w.last.reaches(item.Origin) {
			if err := w.try(ctx, item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *newsWriter) try(ctx context.Context, item newsItem) error {
	message, err := item.message()
	if err != nil {
		return err
	}
	sequence, err := w.store.putAfter(ctx, message, newsOf(w.region.Name), w.sequence)
	if errors.Is(err, errOvertaken) {
		return w.refresh(ctx)
	} else if err == nil {
		w.last, w.sequence = item.Origin, sequence
	}
	return err
}

func (item newsItem) message() (*nats.Msg, error) {
	alert, from := &item.Alert, item.Origin
	alert.Key = fmt.Sprintf("%016x", xxh3.HashString(fmt.Sprintln(alert.Region, from.Born, from.Record, from.Index)))
	subject := newsPrefix + alert.Region + ".alert"
	if alert.Muted != "" {
		subject = newsPrefix + alert.Region + ".muted"
	}
	message, err := jsonMessage(subject, item)
	if err == nil && len(message.Data) > pack.MaxBytes && alert.Event != nil {
		bare := *alert.Event // giant texts must not hold up the region's news
		bare.Tags, bare.Words, bare.Samples, bare.Evidence = []string{}, nil, nil, []event.Evidence{}
		alert.Event = &bare
		return jsonMessage(subject, item)
	}
	return message, err
}
