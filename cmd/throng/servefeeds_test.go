//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/throng/throng/internal/api"
)

func feedsFile(t *testing.T, text, address string) string {
	path := filepath.Join(t.TempDir(), "feeds.json")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "FEED", address)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// No request is made here.
func TestMistakesInTheFeedsFileAreNamed(t *testing.T) {
	t.Setenv(flickrKeyVariable, "")
	for text, want := range map[string]string{
		`{"region": "a"}`:                                                                                        `feeds.json is not a JSON list of feeds`,
		`[{"region": "a", "url": "FEED"}]`:                                                                       `feed 1: the kind must be socrata, arcgis`,
		`[{"region": "A b", "kind": "url", "url": "FEED"}]`:                                                      `the region and the name must be 1 to 63`,
		`[{"region": "a", "kind": "url"}]`:                                                                       `the feed's address must start with https://`,
		`[{"region": "a", "kind": "url", "url": "FEED", "every": 5}]`:                                            `every must be a duration`,
		`[{"region": "a", "kind": "url", "url": "FEED", "output": "x"}]`:                                         `url takes no "output"`,
		`[{"region": "a", "kind": "url", "url": "FEED", "colour": "x"}]`:                                         `url takes no "colour"`,
		`[{"region": "a", "kind": "url", "url": "FEED", "time": ["a", "b"]}]`:                                    `time takes one value`,
		`[{"region": "a", "kind": "url", "url": "FEED", "time": null}]`:                                          `time must be a text`,
		`[{"region": "a", "kind": "url", "url": "FEED", "patience": "-1h"}]`:                                     `: overlap, lateness and patience cannot be negative`,
		`[{"region": "a", "kind": "url", "url": "FEED", "from": "soon"}]`:                                        `feed 1: from: `,
		`[{"region": "a", "kind": "url", "url": "FEED", "input_tz": "Mars"}]`:                                    `feed 1: input-tz`,
		`[{"region": "a", "kind": "gbfs", "url": "FEED", "from": "2025-01-01"}]`:                                 `so from has no meaning`,
		`[{"region": "a", "kind": "socrata", "url": "FEED/resource/abcd-1234", "tz": "UTC"}]`:                    `"time" not set`,
		`[{"region": "a", "kind": "flickr", "url": "FEED", "area": "52.5,13.4,5km"}]`:                            `set FLICKR_API_KEY`,
		`[{"region": "a", "kind": "weather", "url": "FEED", "archive_url": "FEED"}]`:                             `weather needs an area`,
		`[{"region": "a", "kind": "weather", "url": "FEED", "archive_url": "nowhere", "area": "52.5,13.4,5km"}]`: `must start with https://`,
		`[{"region": "a", "kind": "url", "url": "FEED"}, {"region": "a", "kind": "url", "url": "FEED/b"}]`:       `feed 2: the region a has a feed named url already`,
	} {
		if _, err := loadFeeds(feedsFile(t, text, "http://feed.example/s3cret")); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// openFeeds stands in for a file of calls with some days of history, a bike system, a file that is gone and the weather, all in Berlin.
func openFeeds(t *testing.T) *httptest.Server {
	now := time.Now().UTC()
	var archived atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const weather = `{"latitude": 52.5, "longitude": 13.4, "hourly_units": {"precipitation": "mm"}, "hourly": {"time": [%q], "precipitation": [2.5]}}`
		switch r.URL.Path {
		case "/calls.csv":
			fmt.Fprintln(w, "when,lat,lon,sort")
			for i := range 1000 {
				fmt.Fprintf(w, "%s,52.5%d,13.4%d,%s\n", now.Add(-time.Duration(i+1)*7*time.Minute).Format(time.RFC3339), i%7, i%9, []string{"fire", "drill"}[i%2])
			}
		case "/gbfs.json":
			fmt.Fprintf(w, `{"last_updated": %d, "data": {"feeds": [{"name": "station_information", "url": "/gbfs.json"}, {"name": "station_status", "url": "/gbfs.json"}],
				"stations": [{"station_id": "a", "name": "Gate", "lat": 52.5, "lon": 13.4, "num_bikes_available": 3}]}}`, time.Now().Unix())
		case "/forecast":
			fmt.Fprintf(w, weather, now.Format("2006-01-02T15:00"))
		case "/archive":
			if archived.Add(1) > 1 {
				t.Error("the archive is asked at every poll")
			}
			fmt.Fprintf(w, weather, now.AddDate(0, 0, -20).Format("2006-01-02T15:00"))
		default:
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprintf(w, `{"message": "no such key: %s"}`, r.FormValue("key"))
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAServerWatchesFromAFileOfFeeds(t *testing.T) {
	t.Parallel()
	dir, feed := t.TempDir(), openFeeds(t)
	url := startServer(t, dir, "--feeds", feedsFile(t, `[
		{"region": "berlin", "kind": "url", "url": "FEED/calls.csv", "time": "when", "where": ["sort!=drill"], "every": "1s", "lateness": "1h", "patience": "2h"},
		{"region": "berlin", "kind": "weather", "url": "FEED/forecast", "archive_url": "FEED/archive", "area": "52.5,13.4,5km", "every": "1s"},
		{"region": "bikes", "kind": "gbfs", "url": "FEED/gbfs.json"},
		{"region": "lost", "name": "calls", "kind": "url", "url": "FEED/gone.csv?key=s3cret"}
	]`, feed.URL))
	token := privateFile(t, filepath.Join(dir, "viewer-token"))
	get := func(path string) []byte {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url+path, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return body
	}
	const want = "berlin watching 500 3h0m0s; bikes learning 0 2h0m0s; url collecting 0; weather collecting 0; gbfs collecting 0; calls failing 0; "
	var status struct {
		Regions    []api.Region
		Collectors []api.Collector
	}
	for deadline, got := time.Now().Add(time.Minute), ""; got != want; time.Sleep(100 * time.Millisecond) {
		body := get("/v1/status")
		if err := json.Unmarshal(body, &status); err != nil || time.Now().After(deadline) || strings.Contains(string(body), "s3cret") {
			t.Fatalf("%v: got %q from %s", err, got, body)
		}
		got = ""
		for _, region := range status.Regions {
			got += fmt.Sprintf("%s %s %d %s; ", region.Name, region.State, region.Posts, region.Lateness)
		}
		for _, c := range status.Collectors {
			got += fmt.Sprintf("%s %s %d; ", c.Name, c.State, c.LastPoll.Accepted)
		}
	}
	for path, text := range map[string]string{
		"/v1/regions/bikes": "it should be watching by ", "/v1/status": "404 Not Found: no such key: [key]",
		"/metrics": `throng_collector_up{feed="calls",region="lost"} 0`,
	} {
		if body := string(get(path)); !strings.Contains(body, text) {
			t.Errorf("%s has no %q in %.2000s", path, text, body)
		}
	}
	if body := string(get("/v1/regions/berlin/weather")); strings.Count(body, `"rain_mm":2.5`) != 2 {
		t.Errorf("the weather is %s", body)
	}
}
