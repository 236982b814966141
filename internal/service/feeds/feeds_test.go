package feeds

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/weather"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var noon = time.Date(2025, time.March, 10, 12, 0, 0, 0, time.UTC)

// handClock stands still until a test moves it, and never keeps a collector waiting.
type handClock struct{ passed atomic.Int64 }

func (c *handClock) Now() time.Time { return noon.Add(time.Duration(c.passed.Load())) }

func (*handClock) Sleep(ctx context.Context, _ time.Duration) error {
	return retry.Sleep(ctx, 20*time.Millisecond)
}

// ticker is a feed with a row every ten minutes, whose ids change with each run, so that only its cursor prevents repeats.
type ticker struct {
	query string
	run   int64
	fault *atomic.Pointer[string]
}

func (f ticker) Query() string { return f.query }

func (f ticker) Fetch(_ context.Context, from, to time.Time, take func(collect.Page) error) error {
	if fault := f.fault.Load(); fault != nil && *fault == "panic" {
		panic("out of range")
	} else if fault != nil {
		return errors.New(*fault)
	}
	page := collect.Page{Through: to}
	for at := from; at.Before(to); at = at.Add(10 * time.Minute) {
		row := collect.Post{ID: fmt.Sprint("r", f.run, at.Unix()), Time: at.Format(time.RFC3339), Lat: 5.6, Lon: -0.19, Source: f.query}
		page.Items = append(page.Items, collect.Item{Post: row, At: at})
	}
	return take(page)
}

type bench struct {
	*live.Service
	t      *testing.T
	dir    string
	clock  handClock
	runs   atomic.Int64
	runner *Runner
	stop   func()
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	return &bench{t: t, dir: t.TempDir()}
}

// feed has an hour of history.
func (b *bench) feed(name string) (Feed, *atomic.Pointer[string]) {
	fault := new(atomic.Pointer[string])
	return Feed{
		Region: "town", Name: name, Zone: time.UTC, From: "2025-03-10 11:00", Options: collect.Options{Every: time.Second, Clock: &b.clock},
		Source: func() (collect.Source, error) { return ticker{name, b.runs.Add(1), fault}, nil },
		Adapt:  func(collect.Timing) collect.Timing { return collect.Timing{} },
	}, fault
}

func (b *bench) start(feeds ...Feed) {
	options := live.DefaultOptions()
	options.Dir, options.Reserve = b.dir, 0
	b.Service = must(live.Open(b.t.Context(), options))
	b.runner = New(b.Service, feeds, slog.New(slog.DiscardHandler))
	b.Worker.Beside = b.runner.Collect
	ctx, cancel := context.WithCancel(b.t.Context())
	var group sync.WaitGroup
	service, runner := b.Service, b.runner
	group.Go(func() { service.Worker.Run(ctx) })
	group.Go(func() { runner.MakeRegions(ctx) })
	b.stop = sync.OnceFunc(func() {
		cancel()
		group.Wait()
		service.Close()
	})
	b.t.Cleanup(b.stop)
}

// reaches waits until the region and its collectors stand as described.
func (b *bench) reaches(want string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		region, _ := b.Reports.Region(b.t.Context(), "town") // it may not exist yet
		got := fmt.Sprint(region.Posts, " posts")
		if region.JudgedUntil != nil {
			got += region.JudgedUntil.Format(" until 15:04")
		}
		for _, health := range must(b.runner.Health(b.t.Context())) {
			got += strings.TrimSuffix(fmt.Sprintf("; %s: %s", health.State, health.Reason), ": ")
		}
		if strings.HasPrefix(got, want) {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestACollectionGoesOnFromItsStoredCursor(t *testing.T) {
	b := newBench(t)
	calls, _ := b.feed("calls")
	b.start(calls)
	b.reaches("6 posts until 12:00; collecting")
	b.stop()
	b.clock.passed.Add(int64(time.Hour))
	b.start(calls)
	b.reaches("12 posts until 13:00; collecting")
	if health := must(b.runner.Health(t.Context()))[0]; !health.HistoryUntil.Equal(noon) {
		t.Errorf("the history ends at %v", health.HistoryUntil)
	}

	b.stop()
	other, _ := b.feed("other")
	other.Name = calls.Name
	b.start(other)
	b.reaches("12 posts until 13:00; failing: its address or its choice of rows has changed")
	must(0, b.Regions.Delete(t.Context(), "town"))
	b.reaches("12 posts until 13:00; collecting")
}

func TestAFeedThatFailsHoldsTheOthersBackOnlyForAWhile(t *testing.T) {
	b := newBench(t)
	calls, _ := b.feed("calls")
	bikes, fault := b.feed("bikes")
	b.start(calls, bikes)
	b.reaches("12 posts until 12:00; collecting; collecting")
	fault.Store(new("panic"))
	b.clock.passed.Add(int64(10 * time.Minute))
	b.reaches("13 posts until 12:00; collecting; failing: internal error: out of range")
	b.clock.passed.Add(int64(10 * time.Minute))
	fault.Store(new("the key is wrong"))
	b.reaches("14 posts until 12:00; collecting; failing: the key is wrong")
	b.clock.passed.Add(int64(40 * time.Minute))
	b.reaches("18 posts until 13:00; collecting; failing")
	fault.Store(nil)
	b.reaches("24 posts until 13:00; collecting; collecting")
}

func TestARegionKeepsItsZone(t *testing.T) {
	b := newBench(t)
	b.start()
	must(0, b.Regions.Put(t.Context(), "town", []byte(`{"tz": "Europe/Paris"}`)))
	b.stop()
	calls, _ := b.feed("calls")
	b.start(calls)
	b.reaches("0 posts; failing: the region keeps Europe/Paris time, but the feed's times are in UTC")
}

func TestAFeedThatNoOnePollsIsStalled(t *testing.T) {
	b := newBench(t)
	b.start()
	must(0, b.Regions.Put(t.Context(), "town", []byte(`{"tz": "UTC"}`)))
	calls, _ := b.feed("calls")
	b.runner = New(b.Service, []Feed{calls}, nil) // as of another process
	b.reaches("0 posts; starting")
	b.runner.started = noon
	b.reaches("0 posts; stalled")
}

func TestWeatherIsAskedForFromWhereItIsMissing(t *testing.T) {
	const day = 24 * time.Hour
	some := weather.Series{weather.Unknown(noon, time.Hour)}
	for _, c := range []struct {
		held       weather.Series
		away, want time.Duration
	}{{nil, 0, api.MinRetention}, {some, 0, 3 * day}, {some, 20 * day, 23 * day}, {some, 200 * day, api.MinRetention}} {
		if got := noon.Sub(firstWanted(c.held, noon.Add(-c.away), noon)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnTheWallClockAFeedWritesNoWatermark(t *testing.T) {
	b := newBench(t)
	b.start()
	must(0, b.Regions.Put(t.Context(), "town", []byte(`{"tz": "UTC", "clock": "wall"}`)))
	write := b.runner.watermarks("town")
	must(0, write(t.Context(), api.Watermark{Time: noon.Add(time.Hour)}))
	must(0, b.Regions.Put(t.Context(), "town", []byte(`{"clock": "manual"}`)))
	if region := must(b.Reports.Region(t.Context(), "town")); region.JudgedUntil != nil {
		t.Errorf("it has judged until %v", region.JudgedUntil)
	}
	must(0, write(t.Context(), api.Watermark{Time: noon.Add(2 * time.Hour)}))
	b.reaches("0 posts until 14:00")
}
