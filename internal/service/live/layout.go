package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/pack"
)

// format is the version of the streams' layout and of every record in them.
// Each stream and each record carries it under formatKey.
const (
	format    = 1
	formatKey = "Throng-Format"
)

// The streams that all regions share. A region's name completes each prefix.
const (
	stateStream     = "THRONG_STATE" // keeps the last record of each subject
	keySubject      = "throng.state.key"
	regionPrefix    = "throng.state.region."
	progressPrefix  = "throng.state.progress."
	holesPrefix     = "throng.state.holes."
	weatherPrefix   = "throng.state.weather."
	collectorPrefix = "throng.state.collector." // the region, then the feed
	webhookPrefix   = "throng.state.webhook."

	newsStream = "THRONG_NEWS"
	newsPrefix = "throng.news." // the region, then "alert" or "muted"

	deskStream = "THRONG_DESK"
	deskPrefix = "throng.desk."

	leaseStream  = "THRONG_LEASES"
	batonSubject = "throng.lease.baton"
	rollSubject  = "throng.lease.roll"
)

// Each region's log is a stream of its own, so that a cluster spreads them over its nodes.
func logStream(region string) string  { return "THRONG_LOG_" + region }
func logSubject(region string) string { return "throng.log." + region }

// So are its snapshots, since only deleting a stream takes all its bytes off the disk.
func snapshotStream(region string) string  { return "THRONG_SNAPSHOT_" + region }
func snapshotSubject(region string) string { return "throng.saved." + region }

// And so are the cursors of its feeds, which hold the ids of recent rows.
func cursorStream(region string) string        { return "THRONG_CURSORS_" + region }
func cursorSubject(region, feed string) string { return "throng.cursor." + region + "." + feed }

// smallBlocks, as a limit that is never reached, has JetStream keep a stream in files of 4 MB and
// not 8. It holds the last file in memory for ten seconds after each write.
const smallBlocks = math.MaxInt32 << 16

func newsOf(region string) string { return newsPrefix + region + ".*" }

// The headers of a record in a region's log, and its kinds.
const (
	kindKey  = "Throng-Kind"
	batchKey = "Throng-Batch"

	kindPosts     = "posts"
	kindWatermark = "watermark"
	kindSettings  = "settings"
	kindReview    = "review"
	kindWeather   = "weather"
	kindLost      = "lost" // stands in the place of a record that the disk has lost
)

func (s *store) createShared(ctx context.Context) error {
	for _, config := range []jetstream.StreamConfig{
		{Name: stateStream, Subjects: []string{"throng.state.>"}, MaxMsgsPerSubject: 1},
		{Name: newsStream, Subjects: []string{newsPrefix + ">"}},
		{Name: deskStream, Subjects: []string{deskPrefix + "*"}},
		{Name: leaseStream, Subjects: []string{batonSubject, rollSubject}},
	} {
		if _, err := s.create(ctx, config); err != nil {
			return fmt.Errorf("opening the JetStream stream %s: %w", config.Name, err)
		}
	}
	// The first release kept all regions' snapshots together, where a deleted region's stayed on the disk.
	if err := errors.Join(s.delete(ctx, "THRONG_SNAPSHOTS"), s.purge(ctx, stateStream, "throng.state.overview.*", 0)); err != nil {
		return err
	}
	return s.putFirst(ctx, leaseStream, newMessage(batonSubject, nil))
}

func (s *store) createSnapshots(ctx context.Context, region string) error {
	_, err := s.create(ctx, jetstream.StreamConfig{Name: snapshotStream(region), Subjects: []string{snapshotSubject(region)}, MaxMsgsPerSubject: smallBlocks})
	return err
}

// createLog makes a region's log, or brings its retention up to date.
func (s *store) createLog(ctx context.Context, region string, retention time.Duration) error {
	config, err := s.create(ctx, jetstream.StreamConfig{Name: logStream(region), Subjects: []string{logSubject(region)}, MaxAge: retention, MaxMsgsPerSubject: smallBlocks})
	if err != nil || config.MaxAge == retention {
		return err
	}
	config.MaxAge = retention
	return persist(ctx, func(ctx context.Context) error {
		_, err := s.js.UpdateStream(ctx, config)
		return err
	})
}

// appendJSON adds a record to a region's log.
func (s *store) appendJSON(ctx context.Context, region, kind string, value any) error {
	message, err := jsonMessage(logSubject(region), value)
	if err != nil {
		return err
	}
	message.Header.Set(kindKey, kind)
	_, err = s.put(ctx, message)
	return err
}

func newMessage(subject string, data []byte) *nats.Msg {
	return &nats.Msg{Subject: subject, Data: data, Header: nats.Header{formatKey: {strconv.Itoa(format)}}}
}

func jsonMessage(subject string, value any) (*nats.Msg, error) {
	data, err := json.Marshal(value)
	return newMessage(subject, data), err
}

func checkFormat(version string) error {
	if number, _ := strconv.Atoi(version); number > format {
		return fmt.Errorf("data in format %d was %w; this one reads up to format %d", number, pack.ErrNewer, format)
	}
	return nil
}
