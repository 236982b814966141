package live

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/weather"
)

func (o *owner) apply(ctx context.Context, entry *record) error {
	switch kind := entry.Header.Get(kindKey); kind {
	case kindPosts:
		return o.applyPosts(entry)
	case kindWatermark:
		return o.applyWatermark(ctx, entry)
	case kindSettings:
		return o.applySettings(entry)
	case kindWeather:
		var series weather.Series
		if err := inflateJSON(entry.Data, &series); err != nil {
			return err
		}
		return o.applyWeather(entry.Sequence, series)
	case kindReview:
		var item deskItem
		err := json.Unmarshal(entry.Data, &item)
		o.ledger.Alerter.review(item)
		return err
	default:
		return fmt.Errorf("its kind, %q, is unknown", kind)
	}
}

func (o *owner) applyPosts(entry *record) error {
	defer o.snapshots.worked(time.Now())
	posts, dropped, err := o.repeats.fresh(entry)
	if err != nil {
		return err
	}
	o.ledger.Repeats += dropped
	if posts.Len() > 0 {
		o.clock.hear(time.Now(), o.ledger.Region.Settings.Delay(), time.Unix(slices.Max(posts.Time), 0))
		o.ledger.count(posts, entry.Time, o.judgedUntil)
	}
	if !o.parked {
		o.detector.Add(posts)
	}
	return nil
}

func (o *owner) applyWatermark(ctx context.Context, entry *record) error {
	var mark api.Watermark
	if err := json.Unmarshal(entry.Data, &mark); err != nil {
		return err
	}
	if err := o.inherit(ctx, entry.Sequence-1); err != nil { // the handover's own record may be lost
		return err
	}
	changes, err := o.advance(ctx, mark.Time)
	if err != nil {
		return err
	}
	o.repeats.pass(mark.Time)
	since := o.judgedUntil
	o.judgedUntil = o.detector.JudgedUntil()
	o.ledger.judged(o.judgedUntil, changes)
	o.ledger.Replayed = time.Time{}
	if mark.Replay {
		o.ledger.Replayed = entry.Time
	}
	if entry.Sequence <= o.claim.Handover {
		return nil
	}
	if o.ledger.Inherited != nil {
		changes = o.ledger.Inherited.reconcile(changes, o.judgedUntil)
	}
	return o.news.write(ctx, entry.Sequence, o.ledger.Alerter.alerts(occasion{o.ledger.Region, mark, entry.Time, since, o.judgedUntil}, changes))
}

func (o *owner) advance(ctx context.Context, watermark time.Time) ([]throng.Change, error) {
	leave, err := o.worker.pace.judging.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	o.worker.pace.lastJudged.Store(time.Now().UnixNano())
	defer o.snapshots.worked(time.Now())
	return o.detector.Advance(ctx, watermark)
}

func (o *owner) applySettings(entry *record) error {
	var region definition
	if err := json.Unmarshal(entry.Data, &region); err != nil {
		return err
	}
	if region.Revision <= o.ledger.Region.Revision { // two changes crossed on their way to the log
		return nil
	}
	unchanged := reflect.DeepEqual(region.Settings, o.ledger.Region.Settings) && o.ledger.Region.Revision > 0
	o.ledger.Region = region
	if o.parked || unchanged {
		return nil
	}
	return o.detector.SetOptions(region.Settings.DetectOptions)
}

func (o *owner) applyWeather(record uint64, series weather.Series) error {
	if len(series) == 0 {
		return nil
	}
	o.ledger.Weather = record
	if o.parked {
		return nil
	}
	defer o.snapshots.worked(time.Now())
	o.detector.DoChores() // or the result would depend on whether the owner had found time for them
	return o.detector.AddWeather(inZone(series, o.zone))
}
