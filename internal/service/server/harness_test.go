package server

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/simulate"
)

const (
	operatorToken, viewerToken = "operator-token", "viewer-token"
	// patience is far beyond what anything takes, so that a loaded machine fails no test.
	patience = time.Minute
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// site is a server as its clients see it.
type site struct {
	*client.Client
	t   testing.TB
	url string
}

func siteAt(t testing.TB, url string) site {
	return site{must(client.New(client.Options{Server: url, Token: operatorToken, Patience: patience})), t, url}
}

// hasty returns a client that does not try again.
func (s site) hasty() *client.Client {
	return must(client.New(client.Options{Server: s.url, Token: operatorToken, Patience: time.Nanosecond}))
}

func testOptions(dir string) Options {
	options := DefaultOptions()
	options.Listen, options.Tokens = "127.0.0.1:0", Tokens{operatorToken, viewerToken}
	options.Live.Dir, options.Live.Reserve = dir, 0
	return options
}

// serve runs a server in this process until stop is called or the test ends.
func serve(t testing.TB, options Options) (_ site, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	s, served := must(Open(ctx, options)), make(chan error)
	go func() { served <- s.Serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return siteAt(t, s.URL()), stop
}

// open sends a request once, with the operator's token unless the header pairs give another.
func (s site) open(method, path string, body io.Reader, header ...string) *http.Response {
	request := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, body))
	request.Header.Set("Authorization", "Bearer "+operatorToken)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	return must(http.DefaultClient.Do(request))
}

func (s site) do(method, path, body string, header ...string) (status int, answer string) {
	response := s.open(method, path, strings.NewReader(body), header...)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (s site) expect(status int, text, method, path, body string, header ...string) {
	s.t.Helper()
	if got, answer := s.do(method, path, body, header...); got != status || !strings.Contains(answer, text) {
		s.t.Errorf("%s %s: got %d %.300s; want %d with %q", method, path, got, answer, status, text)
	}
}

func (s site) makeTown() {
	must(s.PutRegion(s.t.Context(), "town", map[string]any{"tz": "Europe/Berlin", "clock": "manual"}))
}

// settled returns the region once nothing is left for its owner to do.
func (s site) settled(name string) (region api.Region) {
	s.t.Helper()
	eventually(s.t, name+" has no backlog", func() bool {
		region = must(s.Region(s.t.Context(), name))
		return region.Backlog == 0
	})
	return region
}

// push sends posts that end with a whole slot.
func (s site) push(region throng.Region, options push.Options) push.Summary {
	options.Complete = true
	return s.pushAsIs(region, options)
}

func (s site) pushAsIs(region throng.Region, options push.Options) push.Summary {
	summary, err := push.Region(s.t.Context(), s.Client, region, options)
	if err != nil {
		s.t.Errorf("pushing %s: %v", region.Name, err)
	}
	return summary
}

// stream is an open stream of server-sent events.
type stream struct {
	io.Closer
	lines  *bufio.Scanner
	lastID string
}

func (s site) stream(path string, header ...string) *stream {
	response := s.open(http.MethodGet, path, nil, append(header, "Accept", eventStream)...)
	if got := response.Header.Get("Content-Type"); got != eventStream {
		s.t.Fatalf("%s: got %s, %s", path, response.Status, got)
	}
	giveUp := time.AfterFunc(patience, func() { response.Body.Close() })
	s.t.Cleanup(func() { giveUp.Stop() })
	return &stream{Closer: response.Body, lines: bufio.NewScanner(response.Body)}
}

// take returns the next alerts, or fewer if the stream ends.
func (s *stream) take(count int) (alerts []api.Alert) {
	for len(alerts) < count && s.lines.Scan() {
		if id, ok := strings.CutPrefix(s.lines.Text(), "id: "); ok {
			s.lastID = id
		} else if data, ok := strings.CutPrefix(s.lines.Text(), "data: "); ok {
			var alert api.Alert
			must(0, json.Unmarshal([]byte(data), &alert))
			alerts = append(alerts, alert)
		}
	}
	return alerts
}

// smallCity has a few events in its second week, and is quick to judge.
func smallCity(t testing.TB, name string, seed uint64) throng.Region {
	options := simulate.DefaultOptions()
	options.Seed, options.Days, options.PostsPerDay, options.Events = seed, 12, 600, 3
	return simulated(t, name, options)
}

func simulated(t testing.TB, name string, options simulate.Options) throng.Region {
	city := must(simulate.City(t.Context(), options))
	return throng.Region{Name: name, Zone: city.Zone, Posts: city.Posts}
}

// upTo returns the first of so many parts of a region's time, ending with a whole slot.
func upTo(region throng.Region, part, parts int) throng.Region {
	times := region.Posts.Time
	end := time.Unix(times[0]+(times[len(times)-1]-times[0])*int64(part)/int64(parts), 0).Truncate(throng.Slot).Add(throng.Slot)
	region.Posts = region.Posts.Between(0, end.Unix())
	return region
}

func endOf(region throng.Region) time.Time {
	return time.Unix(region.Posts.Time[region.Posts.Len()-1], 0).Truncate(throng.Slot).Add(throng.Slot)
}

// changesOf returns what a detector finds with no server around it.
func changesOf(t testing.TB, region throng.Region) []throng.Change {
	detector := must(throng.NewDetector(region.Name, region.Zone, throng.DefaultDetectOptions()))
	detector.Add(region.Posts)
	changes := must(detector.Advance(t.Context(), endOf(region)))
	if len(changes) == 0 {
		t.Fatalf("nothing happens in %s", region.Name)
	}
	return changes
}

func sameJSON(t testing.TB, what string, got, want any) {
	t.Helper()
	g, w := string(must(json.Marshal(got))), string(must(json.Marshal(want)))
	if g == w {
		return
	}
	at := 0
	for at < min(len(g), len(w)) && g[at] == w[at] {
		at++
	}
	t.Errorf("%s differ at byte %d:\n got %.400s\nwant %.400s", what, at, g[max(0, at-200):], w[max(0, at-200):])
}

func changesIn(alerts []api.Alert) (changes []throng.Change) {
	for _, alert := range alerts {
		changes = append(changes, alert.Change)
	}
	return changes
}

// hasExactly checks that the region holds each post once, and has recorded each change once and in order.
func (s site) hasExactly(region throng.Region, want []throng.Change) {
	s.t.Helper()
	if got := s.settled(region.Name); got.Posts != region.Posts.Len() || got.Late != 0 {
		s.t.Errorf("%s has %d posts, %d of them late; want %d and none", region.Name, got.Posts, got.Late, region.Posts.Len())
	}
	var exported lineCounter
	if err := s.Export(s.t.Context(), region.Name, &exported); err != nil || int(exported) != region.Posts.Len() {
		s.t.Errorf("%s exports %d posts, %v; want %d", region.Name, exported, err, region.Posts.Len())
	}
	news := s.stream("/v1/alerts?all=true&region="+region.Name, "Last-Event-ID", "0")
	defer news.Close()
	sameJSON(s.t, "the changes of "+region.Name, changesIn(news.take(len(want))), want)
}

type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(strings.Count(string(p), "\n"))
	return len(p), nil
}

func get[T any](s site, path string) (answer T) {
	s.t.Helper()
	status, body := s.do("GET", path, "")
	if err := json.Unmarshal([]byte(body), &answer); err != nil || status != http.StatusOK {
		s.t.Fatalf("%s: got %d %.300s", path, status, body)
	}
	return answer
}
