package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/service/webhook"
	"github.com/throng/throng/simulate"
)

// receiver is the far end of a webhook. It drops repeats by their key.
type receiver struct {
	config string // the path of a file that points to it

	mu         sync.Mutex
	down       bool
	status     int // when it is down; 503 by default
	retryAfter string
	refusedAt  []time.Time
	alerts     []api.Alert
}

func newReceiver(t testing.TB) *receiver {
	r := &receiver{config: filepath.Join(t.TempDir(), "webhooks.json")}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	must(0, os.WriteFile(r.config, fmt.Appendf(nil, `[{"name": "desk", "url": %q, "secret": %q}]`, server.URL, strings.Repeat("k", 32)), 0o600))
	return r
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var alert api.Alert
	if err := json.NewDecoder(request.Body).Decode(&alert); err != nil || r.down {
		w.Header().Set("Retry-After", r.retryAfter)
		http.Error(w, "out to lunch", cmp.Or(r.status, http.StatusServiceUnavailable))
		r.refusedAt = append(r.refusedAt, time.Now())
	} else if !slices.ContainsFunc(r.alerts, func(seen api.Alert) bool { return seen.Key == alert.Key }) {
		r.alerts = append(r.alerts, alert)
	}
}

func (r *receiver) locked(do func() bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return do()
}

func (r *receiver) gets(t testing.TB, region string, want []throng.Change) {
	t.Helper()
	var got []api.Alert
	eventually(t, "the webhook has the alerts of "+region, func() bool {
		return r.locked(func() bool {
			got = slices.DeleteFunc(slices.Clone(r.alerts), func(alert api.Alert) bool { return alert.Region != region })
			return len(got) >= len(want)
		})
	})
	sameJSON(t, "the webhook's alerts of "+region, changesIn(got), want)
}

func TestAlertsOutliveARestart(t *testing.T) {
	t.Parallel()
	desk, options := newReceiver(t), testOptions(t.TempDir())
	desk.down, options.Webhooks = true, must(webhook.Load(desk.config))
	city := smallCity(t, "town", 1)
	want := changesOf(t, city)

	s, stop := serve(t, options)
	s.makeTown()
	news := s.stream(town + "/events")
	s.push(city, push.Options{})
	got := news.take(2)
	eventually(t, "a delivery has failed", func() bool { return desk.locked(func() bool { return len(desk.refusedAt) > 0 }) })
	stop()

	desk.locked(func() bool { desk.down = false; return true })
	s, _ = serve(t, options)
	resumed := s.stream(town+"/events", "Last-Event-ID", news.lastID)
	sameJSON(t, "the streamed changes", changesIn(append(got, resumed.take(len(want)-2)...)), want)
	desk.gets(t, "town", want)
}

func TestHistoryAlertsNoOne(t *testing.T) {
	s := serveTown(t, nil)
	city := smallCity(t, "town", 1)
	past := upTo(city, 4, 5)
	all, muted := changesOf(t, city), len(changesOf(t, past))
	if muted == len(all) {
		t.Fatal("nothing happens after the history")
	}
	s.push(past, push.Options{History: true})
	if summary := s.push(city, push.Options{}); summary.Held != past.Posts.Len() {
		t.Errorf("the second push passed over %d posts, want %d", summary.Held, past.Posts.Len())
	}
	sameJSON(t, "the alerts", changesIn(s.stream("/v1/alerts", "Last-Event-ID", "0").take(len(all)-muted)), all[muted:])
	s.hasExactly(city, all)
}

func TestPlannedEventAlertsNoOne(t *testing.T) {
	s := serveTown(t, nil)
	city := smallCity(t, "town", 1)
	first := changesOf(t, city)[0].Event
	fair := throng.Known{Name: "fair", Start: first.Start, End: first.End.Add(3 * time.Hour), Centre: &throng.Point{Lat: first.Lat, Lon: first.Lon}, RadiusM: 1000}
	must(s.PutRegion(t.Context(), "town", map[string]any{"planned": []throng.Known{fair}}))
	s.push(city, push.Options{})
	if got := s.stream("/v1/alerts?all=true", "Last-Event-ID", "0").take(1)[0]; got.Muted != api.MutedPlanned || got.Event.Planned != "fair" {
		t.Errorf("the planned event is recorded as %+v", got)
	}
	if got := s.stream("/v1/alerts", "Last-Event-ID", "0").take(1)[0]; got.Event.ID == first.ID {
		t.Error("the planned event raised an alert")
	}
}

func TestSilenceOnTheWallClockIsAGap(t *testing.T) {
	t.Parallel()
	s, _ := serve(t, testOptions(t.TempDir()))
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = 12, 2000, 3
	options.Start = clock.Date(time.Now().Unix()/clock.SecondsPerDay) - 13
	city := simulated(t, "town", options)
	must(s.PutRegion(t.Context(), "town", map[string]any{"tz": city.Zone.String(), "clock": "manual", "lateness": "0s"}))
	news := s.stream("/v1/alerts?all=true")
	must(s.SendPosts(t.Context(), "town", "", city.Posts))
	must(s.PutRegion(t.Context(), "town", map[string]any{"clock": "wall"}))

	var gap api.Alert
	for gap.Gap == nil {
		gap = news.take(1)[0]
		if gap.Muted != api.MutedHistory {
			t.Errorf("the history raised the alert %s", must(json.Marshal(gap)))
		}
	}
	region := s.settled("town")
	if gap.Stage != event.Opened || gap.Gap.Start.Sub(endOf(city)).Abs() > 6*time.Hour || region.Feeds[0].SilentSince.IsZero() {
		t.Errorf("the gap is %s, and the feeds are %+v", must(json.Marshal(gap)), region.Feeds)
	}
	if region.State != api.Stale || !strings.Contains(region.Reason, "no posts have come since") {
		t.Errorf("it is %s: %s", region.State, region.Reason)
	}
	if gaps := get[api.Report](s, town+"/report").Gaps; len(gaps) != 1 || gaps[0].End.Before(*region.JudgedUntil) {
		t.Errorf("the open gap is %+v at %v", gaps, region.JudgedUntil)
	}
	events := must(s.Events(t.Context(), "town"))
	if len(events) == 0 || slices.ContainsFunc(events, func(found api.EventState) bool { return found.Kind == event.Lull && found.End.After(endOf(city)) }) {
		t.Errorf("want the past's events and no lull after it, got %s", must(json.Marshal(events)))
	}
}

func TestAFailingWebhookIsHeededAndShown(t *testing.T) {
	t.Parallel()
	desk, options := newReceiver(t), testOptions(t.TempDir())
	desk.down, desk.retryAfter, options.Webhooks = true, "3", must(webhook.Load(desk.config))
	city := smallCity(t, "town", 1)
	s, stop := serve(t, options)
	s.push(city, push.Options{})
	health := func() api.Webhook { return get[status](s, "/v1/status").Webhooks[0] }
	eventually(t, "the failure shows", func() bool { return strings.Contains(health().Reason, `503, "out to lunch"`) })
	desk.locked(func() bool { desk.status, desk.retryAfter = http.StatusGone, ""; return true })
	eventually(t, "the receiver is gone", func() bool { return health().Gone })
	time.Sleep(2500 * time.Millisecond) // another attempt would be due
	desk.locked(func() bool {
		if at := desk.refusedAt; len(at) != 2 || at[1].Sub(at[0]) < 3*time.Second || health().Pending == 0 {
			t.Errorf("the attempts were at %v, and the health is %+v", at, health())
		}
		desk.down = false
		return true
	})
	stop()
	s, _ = serve(t, options)
	desk.gets(t, "town", changesOf(t, city))
	eventually(t, "it is well again", func() bool { return health() == api.Webhook{Name: "desk"} })
}
