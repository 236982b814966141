package collect

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const testKey = "s3cret+key"

// standIn is a local service with a clock that moves only when the collector sleeps.
type standIn struct {
	*httptest.Server
	mu       sync.Mutex
	time     time.Time
	requests []time.Time
	faults   map[int]http.HandlerFunc // by the number of the request, from 1
}

func newStandIn(t *testing.T, now time.Time, handler http.HandlerFunc) *standIn {
	t.Helper()
	s := &standIn{time: now, faults: map[int]http.HandlerFunc{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, s.time)
		if fault := s.faults[len(s.requests)]; fault != nil {
			fault(w, r)
		} else {
			handler(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.time
}

func (s *standIn) sleep(ctx context.Context, d time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.time = s.time.Add(max(d, 0))
	return ctx.Err()
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) == 2 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// call is a row of the Socrata stand-in.
type call struct {
	number    int
	time      string
	published time.Time
	lat, lon  string
}

type portal struct {
	*standIn
	calls []call
}

// newPortal serves both versions of the API. Like Socrata it writes numbers as
// strings, leaves out nulls, and has row ids whose text is not in their order.
func newPortal(t *testing.T, now time.Time) *portal {
	t.Helper()
	p := new(portal)
	p.standIn = newStandIn(t, now, p.serve)
	return p
}

var soql = regexp.MustCompile(`^SELECT (.+) WHERE at >= '(.+?)' AND at < '(.+?)'` +
	`(?: AND \(at > '(.+?)' OR \(at = '.+?' AND :id > 'row-(\d+)'\)\))?( ORDER BY at, :id)?$`)

func (p *portal) serve(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Query string
		Page  struct{ PageNumber, PageSize int }
	}
	switch q := r.URL.Query(); r.Method + " " + r.URL.Path {
	case "GET /resource/abcd-1234.json":
		asked.Query = "SELECT " + q.Get("$select") + " WHERE " + q.Get("$where")
		if q.Has("$order") {
			asked.Query += " ORDER BY " + q.Get("$order")
		}
		asked.Page.PageSize, _ = strconv.Atoi(q.Get("$limit"))
	case "POST /api/v3/views/abcd-1234/query.json":
		if r.Header.Get("X-App-Token") != testKey || json.NewDecoder(r.Body).Decode(&asked) != nil || asked.Page.PageNumber != 1 {
			asked.Query = ""
		}
	}
	parts := soql.FindStringSubmatch(asked.Query)
	counting := strings.HasPrefix(asked.Query, "SELECT count(*) AS total ")
	if parts == nil || counting != (parts[6] == "") {
		answer(http.StatusBadRequest, `{"code": "query.compiler.malformed", "error": true, "message": "Could not parse SoQL query"}`)(w, r)
		return
	}
	after, _ := strconv.Atoi(parts[5])
	order := func(a, b call) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.number, b.number)) }
	rows := []map[string]any{}
	for _, c := range slices.SortedFunc(slices.Values(p.calls), order) {
		if c.time >= parts[2] && c.time < parts[3] && order(c, call{time: parts[4], number: after}) > 0 &&
			!c.published.After(p.time) && (counting || len(rows) < asked.Page.PageSize) {
			rows = append(rows, c.row(strings.Split(parts[1], ", ")))
		}
	}
	if counting {
		rows = []map[string]any{{"total": strconv.Itoa(len(rows))}}
	}
	_ = json.NewEncoder(w).Encode(rows)
}

func (c call) row(columns []string) map[string]any {
	all := map[string]any{":id": fmt.Sprint("row-", c.number), "at": c.time, "type": "Noise - Street", "number": strconv.Itoa(c.number)}
	if c.lat != "" {
		all["latitude"], all["longitude"] = c.lat, c.lon
		all["where"] = map[string]any{"type": "Point", "coordinates": []json.Number{json.Number(c.lon), json.Number(c.lat)}}
	}
	row := map[string]any{}
	for _, column := range columns {
		if value, ok := all[column]; ok {
			row[column] = value
		}
	}
	return row
}

type album struct {
	*standIn
	photos []map[string]any // in order of upload
}

// newAlbum serves flickr.photos.search. Like Flickr it gives 250 photos a page,
// repeats pages past 4,000 results, and reports errors with status 200.
func newAlbum(t *testing.T, now time.Time) *album {
	t.Helper()
	a := new(album)
	a.standIn = newStandIn(t, now, a.serve)
	return a
}

func (a *album) add(uploaded time.Time) map[string]any {
	photo := map[string]any{
		"id": strconv.Itoa(len(a.photos) + 1), "owner": "1@N01", "title": "Gate", "tags": "berlin night",
		"latitude": "52.5", "longitude": 13.4, "accuracy": "16", "dateupload": strconv.FormatInt(uploaded.Unix(), 10),
		"datetaken": "2025-03-01 20:15:00", "datetakengranularity": 0, "datetakenunknown": "0",
	}
	a.photos = append(a.photos, photo)
	return photo
}

func (a *album) serve(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	if q.Get("api_key") != testKey || q.Get("nojsoncallback") != "1" || q.Get("bbox") != "13.000000,52.000000,14.000000,53.000000" {
		fmt.Fprintf(w, `{"stat": "fail", "code": 100, "message": "Invalid API Key (%s)"}`, q.Get("api_key"))
		return
	}
	var found []map[string]any
	for _, photo := range a.photos {
		accuracy, _ := strconv.Atoi(fmt.Sprint(photo["accuracy"]))
		if least, _ := strconv.Atoi(cmp.Or(q.Get("accuracy"), "16")); accuracy < least {
			continue
		}
		if at := photo["dateupload"].(string); at >= q.Get("min_upload_date") && at <= q.Get("max_upload_date") {
			found = append(found, photo)
		}
	}
	page, _ := strconv.Atoi(q.Get("page"))
	first := min((min(page, 16)-1)*250, len(found))
	_ = json.NewEncoder(w).Encode(map[string]any{"stat": "ok", "photos": map[string]any{
		"page": page, "pages": (len(found) + 249) / 250, "total": strconv.Itoa(len(found)), "photo": found[first:min(first+250, len(found))],
	}})
}
