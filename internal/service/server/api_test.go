package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
)

const (
	town     = "/v1/regions/town"
	twoPosts = "time,lat,lon,user\n2025-01-06 10:00,52.5,13.4,alice\n2025-01-06 10:01,52.5,13.4,bob\n2025-01-06 10:02,,,carol\n"
)

func serveTown(t *testing.T, change func(*Options)) site {
	t.Parallel()
	options := testOptions(t.TempDir())
	if change != nil {
		change(&options)
	}
	s, _ := serve(t, options)
	s.makeTown()
	return s
}

func TestTokens(t *testing.T) {
	s := serveTown(t, nil)
	for _, route := range []struct {
		method, path      string
		stranger, viewing int
	}{
		{"GET", "/", 200, 200},
		{"GET", "/healthz", 200, 200},
		{"GET", "/openapi.json", 200, 200},
		{"GET", "/metrics", 401, 200},
		{"GET", "/v1/regions", 401, 200},
		{"GET", town, 401, 200},
		{"GET", town + "/events", 401, 200},
		{"GET", town + "/report", 401, 200},
		{"GET", "/v1/alerts", 401, 200},
		{"GET", "/nowhere", 401, 404},
		{"GET", town + "/posts", 401, 403},
		{"HEAD", town + "/posts", 401, 403},
		{"POST", town + "/posts", 401, 403},
		{"GET", town + "/packs", 401, 403},
		{"POST", "/v1/hashes", 401, 403},
		{"POST", town + "/watermark", 401, 403},
		{"PUT", town, 401, 403},
		{"DELETE", town, 401, 403},
		{"GET", "/v1/status", 401, 200},
		{"GET", "/v1/changes", 401, 200},
		{"GET", "/v1/shift", 401, 200},
		{"DELETE", "/v1/webhooks/desk/given-up", 401, 403},
		{"GET", town + "/places", 401, 200},
		{"GET", town + "/events/x", 401, 404},
		{"PUT", town + "/events/x/review", 401, 403},
		{"DELETE", town + "/events/x/review", 401, 403},
		{"POST", town + "/mutes", 401, 403},
		{"DELETE", town + "/mutes/x", 401, 403},
	} {
		for token, want := range map[string]int{"": route.stranger, "Bearer ": route.stranger, "Bearer wrong": route.stranger, "bearer " + viewerToken: route.viewing} {
			response := s.open(route.method, route.path, nil, "Authorization", token)
			response.Body.Close()
			if response.StatusCode != want {
				t.Errorf("%s %s with %q: got %d, want %d", route.method, route.path, token, response.StatusCode, want)
			}
		}
	}
}

func TestSettings(t *testing.T) {
	s := serveTown(t, func(o *Options) { o.Live.MaxRegions = 2 })
	s.expect(200, `"lateness":"1h"`, "PUT", town, `{"lateness": "1h", "pile_ups": [{"lat": 1, "lon": 2}]}`)
	s.expect(200, `"clock":"manual","lateness":"1h"`, "PUT", town, `{"false_alarm_days": 7}`)
	s.expect(200, `"pile_ups":[{"lat":3,"lon":0}]`, "PUT", town, `{"pile_ups": [{"lat": 3}]}`)
	for body, text := range map[string]string{
		`{"tz": "Mars/Olympus"}`: "tz must be", `{"clock": "sundial"}`: "clock must be", `{"lateness": "-1m"}`: "lateness must be",
		`{"retention_days": 7}`: "outlasts the baseline", `{"webhook": "x"}`: "unknown field", `[1]`: "JSON object", `null`: "tz must be",
		`{"methods": ["tarot"]}`: "tarot",
	} {
		s.expect(400, text, "PUT", town, body)
	}
	s.expect(409, "cannot change", "PUT", town, `{"tz": "UTC"}`)
	s.expect(400, "tz must be", "PUT", "/v1/regions/other", `{}`)
	for _, name := range []string{"a.b", "a*", "%3E", "..%2F..%2Fx", "a%20b", "Town", "-a", strings.Repeat("a", 64)} {
		s.expect(400, "name must be", "PUT", "/v1/regions/"+name, `{"tz": "UTC"}`)
		s.expect(400, "name must be", "GET", "/v1/alerts?region="+name, "")
	}
	s.expect(200, `"clock":"wall"`, "PUT", "/v1/regions/second", `{"tz": "UTC"}`)
	s.expect(409, "limit of 2 regions", "PUT", "/v1/regions/third", `{"tz": "UTC"}`)
	s.expect(404, "no region", "POST", "/v1/regions/third/posts", twoPosts)
}

func TestEachPostCountsOnce(t *testing.T) {
	s := serveTown(t, nil)
	for _, step := range []struct {
		body, key      string
		posts, repeats int
	}{
		{twoPosts, "a", 2, 0},
		{twoPosts, "a", 2, 2},
		{twoPosts, "", 4, 2}, // equal rows with neither id nor key are new posts
		{twoPosts + "2025-01-06 10:03,52.5,13.4,dan\n", "a", 7, 2},
		{`{"id": "x", "time": "2025-01-06T10:00:00Z", "lat": 52.5, "lon": 13.4}`, "b", 8, 2},
		{"id,time,lat,lon\nx,2025-01-06 11:00:20,52.5002,13.4\ny,2025-01-06 12:00,52.5,13.4\n", "c", 9, 3},
		{"id,time,lat,lon\nx,2025-01-06 11:00,52.6,13.4\nx,2025-01-13 11:00,52.5,13.4\n", "d", 11, 3}, // other posts, with an id that is used again
	} {
		s.expect(200, "accepted", "POST", town+"/posts", step.body, "Idempotency-Key", step.key)
		if got := s.settled("town"); got.Posts != step.posts || got.Repeats != step.repeats {
			t.Fatalf("after %q: %d posts and %d repeats, want %d and %d", step.body, got.Posts, got.Repeats, step.posts, step.repeats)
		}
	}
	if _, exported := s.do("GET", town+"/posts", ""); strings.Count(exported, "\n") != 11 || !strings.Contains(exported, `"2025-01-06T10:00:00+01:00"`) {
		t.Errorf("the export is not the eleven posts in local time:\n%s", exported)
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	w.Close()
	return out.String()
}

func TestBodies(t *testing.T) {
	s := serveTown(t, func(o *Options) { o.MaxBodyBytes = 10_000 })
	posts, large := town+"/posts", twoPosts+strings.Repeat("2025-01-06 10:00,52.5,13.4,alice\n", 1000)
	s.expect(200, `{"accepted":2,"skipped":{"no coordinates":1}}`, "POST", posts, gzipped(twoPosts), "Content-Encoding", "gzip")
	s.expect(200, `{"accepted":0,"skipped":{}}`, "POST", posts, "")
	s.expect(413, "10000 bytes", "POST", posts, large)
	s.expect(413, "10000 bytes", "POST", posts, gzipped(large), "Content-Encoding", "gzip")
	s.expect(400, "", "POST", posts, gzipped(large))
	s.expect(400, "reading the body", "POST", posts, gzipped(twoPosts)[:40], "Content-Encoding", "gzip")
	s.expect(415, "gzip", "POST", posts, twoPosts, "Content-Encoding", "br")
	s.expect(400, "", "POST", posts, "name,colour\nrose,red\n")
	s.expect(400, "newer Throng", "POST", posts, "\x09", "Content-Type", api.Packed)
	if got := s.settled("town").Posts; got != 2 {
		t.Errorf("refused bodies left posts behind: there are %d", got)
	}
}

func TestOverload(t *testing.T) {
	s := serveTown(t, func(o *Options) { o.MaxUploads, o.MaxStreams, o.Live.MaxWaiting = 1, 1, 2 })
	refused := func(method, path string) bool {
		response := s.open(method, path, nil)
		defer response.Body.Close()
		return response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") != ""
	}
	defer s.stream("/v1/alerts").Close()
	if !refused("GET", "/v1/alerts") {
		t.Error("a stream beyond the limit was not refused")
	}

	slow, rest := io.Pipe()
	answered := make(chan error)
	go func() { answered <- s.open("POST", town+"/posts", slow).Body.Close() }()
	eventually(t, "a slow upload keeps others out", func() bool { return refused("POST", town+"/posts") })
	must(io.WriteString(rest, twoPosts))
	rest.Close()
	<-answered

	s.settled("town")
	s.expect(429, "waiting for a watermark", "POST", town+"/posts", twoPosts)
	s.expect(200, "time", "POST", town+"/watermark", `{"time": "2025-01-07T00:00:00Z"}`)
	s.settled("town")
	s.expect(200, `"accepted":2`, "POST", town+"/posts", twoPosts)
	if got := s.settled("town"); got.Late != 2 || got.Waiting != 0 {
		t.Errorf("got %d late and %d waiting, want 2 and 0", got.Late, got.Waiting)
	}
}

func TestTheFutureCannotMoveTheClock(t *testing.T) {
	s := serveTown(t, nil)
	s.expect(200, "wall", "PUT", town, `{"clock": "wall", "lateness": "0s"}`)
	row := func(at time.Time) string { return fmt.Sprintf("%s,52.5,13.4\n", at.Format(time.RFC3339)) }
	now := time.Now()
	s.expect(200, `{"accepted":2,"skipped":{"in the future":1}}`, "POST", town+"/posts", "time,lat,lon\n"+row(now)+row(now.Add(20*time.Hour))+row(now.AddDate(1, 0, 0)))
	s.expect(400, "a day from now", "POST", town+"/watermark", `{"time": "3020-01-01T00:00:00Z"}`)
	eventually(t, "the clock starts", func() bool { return s.settled("town").JudgedUntil != nil })
	must(0, s.Watermark(t.Context(), "town", api.Watermark{Time: now.Add(21 * time.Hour)}))
	if until := *s.settled("town").JudgedUntil; until.After(time.Now()) || until.Before(now.Add(-throng.Slot)) {
		t.Errorf("judged until %v at %v", until, now)
	}
}

func TestEventsArePaged(t *testing.T) {
	s := serveTown(t, nil)
	s.expect(200, `{"events":[],"total":0,`, "GET", town+"/events", "")
	s.push(smallCity(t, "town", 1), push.Options{})
	all := must(s.Events(t.Context(), "town"))
	var paged []api.EventState
	for page := (api.EventPage{Next: "0"}); page.Next != ""; paged = append(paged, page.Events...) {
		_, answer := s.do("GET", town+"/events?limit=1&cursor="+page.Next, "")
		page = api.EventPage{}
		must(0, json.Unmarshal([]byte(answer), &page))
	}
	if len(all) < 2 {
		t.Fatalf("only %d events", len(all))
	}
	sameJSON(t, "the pages and the whole", paged, all)
	s.expect(200, all[0].ID, "GET", town+"/report", "")
	eventually(t, "the report has a timeline", func() bool {
		_, answer := s.do("GET", town+"/report", "")
		return strings.Contains(answer, `"timeline"`)
	})
	s.expect(200, `throng_region_posts{region="town"}`, "GET", "/metrics", "")
	s.expect(200, `code="200",route="POST /v1/regions/{name}/posts"`, "GET", "/metrics", "")
}

func TestDeletedRegionStartsAfresh(t *testing.T) {
	s := serveTown(t, nil)
	s.push(smallCity(t, "town", 1), push.Options{})
	s.expect(204, "", "DELETE", town, "")
	s.expect(404, "no region", "GET", town+"/events", "")
	other := smallCity(t, "town", 2)
	s.push(other, push.Options{})
	s.hasExactly(other, changesOf(t, other))
}

func TestExportReadsBackWithoutAuthors(t *testing.T) {
	s := serveTown(t, nil)
	city := smallCity(t, "town", 1)
	s.push(city, push.Options{})
	_, exported := s.do("GET", town+"/posts", "")
	if strings.Contains(exported, fmt.Sprintf("%016x", city.Posts.Author[0])) {
		t.Error("an author's hash is stored without a key")
	}
	path := filepath.Join(t.TempDir(), "posts.jsonl")
	must(0, os.WriteFile(path, []byte(exported), 0o600))
	back := must(throng.Read(t.Context(), []string{path}, throng.ReadOptions{Zone: city.Zone, Load: throng.LoadAll})).Regions[0]
	back.Name = city.Name
	sameJSON(t, "the changes of the export and of the city", changesOf(t, back), changesOf(t, city))
}
