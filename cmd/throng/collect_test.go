package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/throng/throng"
	"github.com/throng/throng/post"
)

// collected runs a collector twice against a stand-in, and reads back what it wrote.
func collected(t *testing.T, standIn http.HandlerFunc, args string) *throng.Posts {
	t.Helper()
	server, path := httptest.NewServer(standIn), filepath.Join(t.TempDir(), "posts.jsonl")
	defer server.Close()
	args = strings.ReplaceAll(args, "URL", server.URL) + " --area 52.52,13.405,15km --from 2025-03-01 --to 2025-03-02"
	for _, want := range []string{"Collected 1 new post,", "Collected 0 new posts,"} {
		var told strings.Builder
		root := newRootCommand()
		root.SetErr(&told)
		root.SetArgs(append(strings.Fields(args), "-o", path))
		if err := root.ExecuteContext(t.Context()); err != nil || !strings.Contains(told.String(), want) {
			t.Fatalf("got %v and %q, want %q", err, told.String(), want)
		}
	}
	data, err := throng.Read(t.Context(), []string{path}, throng.DefaultReadOptions())
	if err != nil {
		t.Fatal(err)
	}
	posts := data.Regions[0].Posts
	const quarterPastEight = 1740856500 // on 1 March 2025 in Berlin
	if data.Input.Rows != 1 || posts.Time[0] != quarterPastEight || posts.Point(0) != (throng.Point{Lat: 52.5, Lon: 13.4}) {
		t.Fatalf("read back %+v", posts)
	}
	return posts
}

func TestCollectedCallsReadBack(t *testing.T) {
	posts := collected(t, func(w http.ResponseWriter, r *http.Request) {
		row := `{":id": "row-a", "at": "2025-03-01T20:15:00.000", "latitude": "52.5", "longitude": "13.4", "type": "Aid Response"}`
		if strings.Contains(r.FormValue("$where"), "row-a") {
			row = ""
		}
		fmt.Fprint(w, "["+row+"]")
	}, "collect socrata URL/resource/abcd-1234.json --time at --tags type")
	if !slices.Equal(posts.TagNames, []string{"aid_response"}) || posts.AuthorOf(0) != 0 || posts.Is(0, post.Coarse) {
		t.Errorf("read back %+v", posts)
	}
}

func TestCollectedPhotosReadBack(t *testing.T) {
	t.Setenv(flickrKeyVariable, "key")
	posts := collected(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"stat": "ok", "photos": {"pages": 1, "total": 1, "photo": [{"id": "7", "owner": "1@N01", "tags": "gate night",
			"latitude": 52.5, "longitude": 13.4, "accuracy": "10", "dateupload": "1740860000", "datetaken": "2025-03-01 20:15:00"}]}}`)
	}, "collect flickr --url URL")
	if !slices.Equal(posts.TagNames, []string{"gate", "night"}) || posts.AuthorOf(0) == 0 || !posts.Is(0, post.Coarse) {
		t.Errorf("read back %+v", posts)
	}
}

func TestThePortalsOwnTimesAreInUTC(t *testing.T) {
	collected(t, func(w http.ResponseWriter, r *http.Request) {
		row := `{":id": "row-a", ":created_at": "2025-03-01T19:15:00.120Z", "latitude": "52.5", "longitude": "13.4"}`
		if where := r.FormValue("$where"); strings.Contains(where, "row-a") || !strings.Contains(where, ":created_at < '2025-03-01T23:00:00.000Z'") {
			row = ""
		}
		fmt.Fprint(w, "["+row+"]")
	}, "collect socrata URL/resource/abcd-1234.json --time :created_at")
}

func TestACollectedLayerReadsBack(t *testing.T) {
	posts := collected(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/query") {
			fmt.Fprint(w, `{"features": [{"attributes": {"At": 1740856500000, "Sort": "Aid Response"}, "geometry": {"x": 13.4, "y": 52.5}}]}`)
			return
		}
		fmt.Fprint(w, `{"geometryType": "esriGeometryPoint", "objectIdField": "FID", "advancedQueryCapabilities": {"supportsPagination": true},
			"fields": [{"name": "At", "type": "esriFieldTypeDate"}, {"name": "Sort", "type": "esriFieldTypeString"}]}`)
	}, "collect arcgis URL/rest/services/Calls/FeatureServer/0 --active --tags sort")
	// The first poll of such a layer sees only the long calls of earlier hours.
	if !slices.Equal(posts.TagNames, []string{"aid_response"}) || !posts.Is(0, post.Undercounted) {
		t.Errorf("read back %+v", posts)
	}
}

func TestACollectedFileReadsBack(t *testing.T) {
	posts := collected(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "when,lat,lon,station,riders\n01.03.2025 19:15,52.5,13.4,Gate,7\n")
	}, "collect url URL/latest.csv --time when --time-format day-first --input-tz UTC --count riders")
	if posts.WeightOf(0) != 7 || posts.VenueOf(0) != "Gate" {
		t.Errorf("read back %+v", posts)
	}
}

// runCollector runs a command against a stand-in, and returns what it said.
func runCollector(t *testing.T, address, args, path string) string {
	t.Helper()
	var told strings.Builder
	root := newRootCommand()
	root.SetErr(&told)
	root.SetArgs(append(strings.Fields(strings.ReplaceAll(args, "URL", address)), "-o", path))
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	return told.String()
}

func TestCollectedDeparturesReadBack(t *testing.T) {
	var polls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/status" {
			polls.Add(1)
		}
		fmt.Fprintf(w, `{"last_updated": %d, "data": {"feeds": [{"name": "station_information", "url": "/stations"}, {"name": "station_status", "url": "/status"}],
			"stations": [{"station_id": "a", "name": "Gate", "lat": 52.5, "lon": 13.4, "num_bikes_available": %d}]}}`, 1740856500+900*polls.Load(), max(0, 8-4*polls.Load()))
	}))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "bikes.jsonl")
	for range 3 {
		runCollector(t, server.URL, "collect gbfs URL/gbfs.json", path)
	}
	data, err := throng.Read(t.Context(), []string{path}, throng.DefaultReadOptions())
	if err != nil || !slices.Equal(data.Regions[0].Posts.Weight, []uint32{4, 0}) || data.Regions[0].Posts.VenueOf(1) != "Gate" {
		t.Fatalf("read back %+v, %v", data, err)
	}
}

func TestCollectedWeatherAndPlacesReadBack(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"latitude": 52.5, "longitude": 13.4, "hourly_units": {"precipitation": "mm"}, "hourly": {"time": ["2025-03-01T12:00"], "precipitation": [2.5]},
			"elements": [{"type": "node", "lat": 52.5, "lon": 13.4, "tags": {"name": "Gate"}}]}`)
	}))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "file")
	told := runCollector(t, server.URL, "collect weather --url URL --archive-url URL --area 52.5,13.4,5km --from 2025-03-01 --to 2025-03-02", path)
	series, _, err := throng.ReadWeather(t.Context(), path, throng.Region{Zone: time.UTC})
	if err != nil || series[0].RainMM != 2.5 || series[0].Start.Hour() != 11 || !strings.Contains(told, "non-commercial") {
		t.Errorf("read back %v, %v, after %q", series, err, told)
	}
	told = runCollector(t, server.URL, "collect places --url URL --area 52.5,13.4,5km", path)
	if places, err := throng.ReadPlaces(path); err != nil || places[0].Name != "Gate" || !strings.Contains(told, "OpenStreetMap contributors") {
		t.Errorf("read back %v, %v, after %q", places, err, told)
	}
}

func TestMistakesAreRefusedBeforeAnyRequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was asked for", r.URL)
		w.WriteHeader(http.StatusNotFound)
	}))
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{Dir: "testdata/feeds", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("FEED", server.URL)
		return nil
	}})
}
