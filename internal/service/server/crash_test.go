//go:build unix

package server

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/simulate"
)

// insist sends a request until it is acknowledged, without the client's growing pauses.
func insist(t testing.TB, send func() error) {
	for deadline := time.Now().Add(patience); t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
		if err := send(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Error(err)
			return
		}
	}
}

// The posts have no ids, so only the requests' keys keep a retry from counting twice.
func TestTwentyKillsLoseNothing(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	const kills, stepsBetween = 20, 14
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = 14, 5000, 5
	city, desk := simulated(t, "town", options), newReceiver(t)
	city.Posts.ID = nil
	server, s := alone(t)
	server.Webhooks = desk.config
	running := server.start(t)
	s.makeTown()

	// The sender may be one round ahead of the kills, so each finds it at work.
	steps, hasty := make(chan struct{}, stepsBetween), s.hasty()
	var sender sync.WaitGroup
	sender.Go(func() {
		for hour := time.Unix(city.Posts.Time[0], 0).Truncate(time.Hour); hour.Before(endOf(city)); hour = hour.Add(time.Hour) {
			posts, mark := city.Posts.Between(hour.Unix(), hour.Unix()+3600), time.Unix(min(hour.Unix()+3600, endOf(city).Unix()), 0)
			insist(t, func() error { _, err := hasty.SendPosts(t.Context(), "town", hour.String(), posts); return err })
			insist(t, func() error { return hasty.Watermark(t.Context(), "town", api.Watermark{Time: mark}) })
			steps <- struct{}{}
		}
		close(steps)
	})
	random := rand.New(rand.NewPCG(1, 1))
	for range kills {
		for range stepsBetween {
			<-steps
		}
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		running.end(syscall.SIGKILL)
		running = server.start(t)
	}
	for range steps { // lets the sender finish
	}
	sender.Wait()

	want := changesOf(t, city)
	s.hasExactly(city, want)
	desk.gets(t, "town", want)
	t.Logf("%d posts were stored twice and counted once", s.settled("town").Repeats)
}

func TestUberAsLive(t *testing.T) {
	files := datasets.Posts(t, "uber-nyc-2014")
	t.Parallel()
	data := must(throng.Read(t.Context(), files, throng.ReadOptions{Load: throng.LoadAll}))
	data.Regions = data.Regions[:1]
	data.Regions[0].Name = "uber"
	pushWithRestarts(t, data)
}

func TestSimulatedAsLive(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay = 24, 4000
	data := must(throng.NewData(simulated(t, "", options).Posts, throng.ReadOptions{Zone: options.Zone}))
	data.Regions[0].Name = "town"
	pushWithRestarts(t, data)
}

// pushWithRestarts stops the server three times while a push runs, and a fourth time after it.
func pushWithRestarts(t *testing.T, data *throng.Data) {
	region := data.Regions[0]
	server, s := alone(t)
	running := server.start(t)
	signals := []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL}
	sent, restarts := 0, 0
	s.push(region, push.Options{Sent: func(posts int) {
		sent += posts
		if restarts < len(signals) && sent > region.Posts.Len()*(restarts+1)/4 {
			s.settled(region.Name)
			running.end(signals[restarts])
			running, restarts = server.start(t), restarts+1
		}
	}})
	running.end(syscall.SIGKILL)
	server.start(t)

	options := throng.DefaultDetectOptions()
	options.AsLive = true
	want := must(throng.Detect(t.Context(), data, options)).Events
	var got []throng.Event
	for _, found := range must(s.Events(t.Context(), region.Name)) {
		got = append(got, found.Event)
	}
	if len(want) == 0 || restarts != len(signals) {
		t.Fatalf("%d events and %d restarts", len(want), restarts)
	}
	sameJSON(t, fmt.Sprintf("the %d events of the server and the %d of detect", len(got), len(want)), got, want)
}
