package collect

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/geo"
	_ "github.com/throng/throng/internal/locale/clock" // for the zones
)

var noon = time.Date(2025, time.March, 10, 12, 0, 0, 0, time.UTC)

// trial is a collection into a file, run against a stand-in.
type trial struct {
	t       *testing.T
	service *standIn
	feed    Source
	zone    *time.Location
	sink    Sink // the file, if nil
	path    string
	Options
	polls []Poll
}

func newTrial(t *testing.T, service *standIn, feed Source, c *caller) *trial {
	t.Helper()
	c.now, c.sleep = service.now, service.sleep
	return &trial{t: t, service: service, feed: feed, path: filepath.Join(t.TempDir(), "posts.jsonl"), Options: Options{Overlap: 6 * time.Hour}}
}

// socrataTrial has 100 calls, ten to a minute, up to the present, and pages of seven.
func socrataTrial(t *testing.T, change func(*SocrataOptions)) (*trial, *portal) {
	t.Helper()
	p := newPortal(t, noon)
	zone, _ := time.LoadLocation("America/Los_Angeles")
	for i := range 100 {
		p.calls = append(p.calls, call{number: i, time: noon.Add(time.Duration(i/10-10) * time.Minute).In(zone).Format(floatingTime), lat: "47.6", lon: "-122.3"})
	}
	o := SocrataOptions{
		URL: p.URL + "/city-data/Fire-Calls/abcd-1234/about_data", Token: testKey, API: 2, Zone: zone,
		Time: "at", Lat: "latitude", Lon: "longitude", Tags: []string{"type"},
	}
	if change != nil {
		change(&o)
	}
	feed, err := NewSocrata(o)
	if err != nil {
		t.Fatal(err)
	}
	feed.pageSize = 7
	return newTrial(t, p.standIn, feed, feed.caller), p
}

func flickrTrial(t *testing.T, key string) (*trial, *album) {
	t.Helper()
	a := newAlbum(t, noon)
	feed, err := NewFlickr(FlickrOptions{URL: a.URL, Key: key, Box: geo.Box{West: 13, South: 52, East: 14, North: 53}})
	if err != nil {
		t.Fatal(err)
	}
	return newTrial(t, a.standIn, feed, feed.caller), a
}

// run is one run of the command: it starts from the files alone.
func (tr *trial) run() error {
	cursor, err := OpenCursor(tr.path+".cursor", tr.feed)
	if err != nil {
		return err
	}
	defer cursor.Close()
	feed, zone, err := Start(tr.t.Context(), tr.feed, cursor, tr.zone)
	if err != nil {
		return err
	}
	tr.zone = zone
	sink := tr.sink
	if sink == nil {
		sink, err = NewFile(tr.path, cursor)
		if err != nil {
			return err
		}
	}
	tr.Report = func(p Poll) { tr.polls = append(tr.polls, p) }
	c := collector{Options: tr.Options, feed: feed, sink: sink, cursor: cursor, now: tr.service.now, sleep: tr.service.sleep}
	return c.run(tr.t.Context())
}

// posts returns those in the file.
func (tr *trial) posts() (posts []Post) {
	tr.t.Helper()
	data, _ := os.ReadFile(tr.path)
	for line := range bytes.Lines(data) {
		var p Post
		if err := json.Unmarshal(line, &p); err != nil {
			tr.t.Fatalf("%v in %s", err, line)
		}
		posts = append(posts, p)
	}
	return posts
}

// want runs the collection, and checks that the file then has so many posts, each once.
func (tr *trial) want(count int) []Post {
	tr.t.Helper()
	if err := tr.run(); err != nil {
		tr.t.Fatal(err)
	}
	posts, ids := tr.posts(), map[string]bool{}
	for _, p := range posts {
		ids[p.ID] = true
	}
	if len(posts) != count || len(ids) != count {
		tr.t.Fatalf("%d posts with %d ids, want %d", len(posts), len(ids), count)
	}
	return posts
}

func (tr *trial) wantError(text string) {
	tr.t.Helper()
	if err := tr.run(); err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "s3cret") {
		tr.t.Fatalf("got %v, want an error with %q and no key", err, text)
	}
}

func TestSocrataPagesThroughTies(t *testing.T) {
	for name, change := range map[string]func(*SocrataOptions){
		"version 2":    func(*SocrataOptions) {},
		"version 3":    func(o *SocrataOptions) { o.API = 3 },
		"point column": func(o *SocrataOptions) { o.Point = "where" },
	} {
		t.Run(name, func(t *testing.T) {
			tr, _ := socrataTrial(t, func(o *SocrataOptions) { o.ID = "number"; change(o) })
			want := Post{ID: "abcd-1234:0", Time: "2025-03-10T04:50:00.000", Lat: 47.6, Lon: -122.3, Tags: []string{"noise_street"}, Source: "abcd-1234"}
			if got := tr.want(100)[0]; !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v", got)
			}
			if info, _ := os.Stat(tr.path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("the file's mode is %v", info.Mode())
			}
		})
	}
}

func TestLateAndMendedRowsComeOnce(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	tr.Area = geo.Circle{Centre: geo.Point{Lat: 47.6, Lon: -122.3}, RadiusM: 5000}
	p.calls[3].published = noon.Add(72 * time.Hour) // the cursor follows the rows, not the wall clock
	p.calls[4].lat, p.calls[5].lat = "", "10"
	tr.want(97)
	tr.want(97)
	if first := tr.polls[0].Skipped; !maps.Equal(first, map[string]int{faultNoPlace: 1, faultOutside: 1}) || len(tr.polls[1].Skipped) > 0 {
		t.Errorf("each skipped row must be counted once: %+v", tr.polls)
	}
	p.time, p.calls[4].lat = noon.Add(73*time.Hour), "47.6"
	tr.want(99)
	tr.Overlap *= 100 // ids that old are forgotten, so it must not look there
	tr.want(99)
}

func TestRowsTooLateForTheOverlapAreFetchedOnce(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	tr.Overlap = 2 * time.Minute
	for _, i := range []int{3, 4, 95} {
		p.calls[i].published = noon.Add(time.Hour)
	}
	for i := range 50 { // so that their ids are no longer among the recent ones
		p.calls[i].time = "2025-03-01" + p.calls[i].time[10:]
	}
	tr.want(97)
	p.time = noon.Add(2 * time.Hour)
	tr.want(100)
	asked := len(p.requests)
	tr.want(100)
	if len(p.requests) > asked+8 || slices.ContainsFunc(tr.polls, func(p Poll) bool { return len(p.Gaps) > 0 }) {
		t.Errorf("the last poll made %d requests; polls: %+v", len(p.requests)-asked, tr.polls)
	}

	// When the rows all get new ids, the late one cannot be found, and the rest must not come twice.
	for i := range 50 {
		p.calls[i].number += 1000
	}
	p.calls = slices.DeleteFunc(p.calls, func(c call) bool { return c.number >= 50 && c.number < 60 })
	tr.want(100)
}

// The cursor is as the first release wrote it after the first poll of this test's portal.
func TestACursorOfTheFirstReleaseGoesOn(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	tr.Overlap = 2 * time.Minute
	p.calls[3].published, p.calls[95].published = noon.Add(time.Hour), noon.Add(time.Hour)
	old, err := os.ReadFile("testdata/format1.cursor")
	if err == nil {
		err = os.WriteFile(tr.path+".cursor", bytes.ReplaceAll(old, []byte("PORTAL"), []byte(p.URL)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	tr.want(0)
	p.time = noon.Add(2 * time.Hour)
	tr.want(1)
	if gaps := tr.polls[1].Gaps; len(gaps) != 1 || !strings.HasSuffix(gaps[0].Reason, "collected: 1") {
		t.Errorf("polls: %+v", tr.polls)
	}
}

func TestPassingFaultsAreRetried(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	p.faults = map[int]http.HandlerFunc{
		1: answer(429, "", "Retry-After", "120"), 2: answer(503, "", "Retry-After", noon.Add(time.Hour).Format(http.TimeFormat)),
		3: answer(202, "{}"), 5: answer(200, `[{":id": "row-`), 6: answer(200, "<html>"), 9: hangUp, 10: hangUp,
	}
	tr.want(100)
	if !p.requests[1].Equal(noon.Add(2*time.Minute)) || !p.requests[2].Equal(noon.Add(time.Hour)) {
		t.Errorf("Retry-After was not honoured: %v", p.requests[:3])
	}
}

func TestResumesAfterAnOutageAndATornLine(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	for n := range attempts {
		p.faults[4+n] = answer(500, `{"message": "down"}`)
	}
	tr.wantError("unavailable: 500 Internal Server Error: down")
	data, _ := os.ReadFile(tr.path)
	if err := os.WriteFile(tr.path, append(data, `{"id": "`+strings.Repeat("x", 9000)...), 0o600); err != nil {
		t.Fatal(err)
	}
	tr.want(100)
}

func TestPollingOutlastsAnOutage(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	tr.Every, tr.To = 10*time.Minute, noon.Add(25*time.Minute)
	for n := range attempts {
		p.faults[1+n] = answer(502, "")
	}
	tr.want(100)
	if len(tr.polls) != 4 || !errors.Is(tr.polls[0].Outage, errUnavailable) || tr.polls[1].Stored != 100 {
		t.Errorf("polls: %+v", tr.polls)
	}
}

func TestLastingFaultsStopAtOnce(t *testing.T) {
	elsewhere := newStandIn(t, noon, answer(200, "[]"))
	for want, fault := range map[string]http.HandlerFunc{
		"403 Forbidden: Bad token [key]": answer(403, `{"error": true, "message": "Bad token `+testKey+`"}`),
		"has moved to " + elsewhere.URL:  answer(301, "", "Location", elsewhere.URL+"/resource"),
		"not a list of rows":             answer(200, "{}"),
		"not a local date and time":      answer(200, `[{":id": "row-1", "at": "Monday"}]`),
	} {
		tr, p := socrataTrial(t, nil)
		p.faults[1] = fault
		tr.wantError(want)
		if len(p.requests) != 1 || len(elsewhere.requests) != 0 {
			t.Errorf("%s: %d requests, and %d to another host", want, len(p.requests), len(elsewhere.requests))
		}
	}
}

func TestCursorGuardsItsCollection(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	tr.want(100)

	held, _ := OpenCursor(tr.path+".cursor", tr.feed)
	tr.wantError("another collector")
	held.Close()

	tr.From = noon.AddDate(-1, 0, 0)
	tr.wantError("only moves forward")

	tr.From, p.time = noon.Add(time.Hour), noon.Add(2*time.Hour)
	tr.want(100)
	if len(tr.polls[1].Gaps) != 1 || !tr.polls[1].Gaps[0].End.Equal(tr.From) {
		t.Errorf("a later start must leave a gap: %+v", tr.polls[1])
	}

	other, _ := flickrTrial(t, testKey)
	other.path = tr.path
	other.wantError("belongs to another collection")

	os.Remove(tr.path + ".cursor")
	tr.wantError("exists but has no cursor")
}

func TestFlickrHalvesBusySpansWithinItsQuota(t *testing.T) {
	tr, a := flickrTrial(t, testKey)
	for i := range 9000 {
		a.add(noon.Add(time.Duration(i/3-3000) * time.Second))
	}
	a.faults[2] = answer(200, `{"stat": "fail", "code": 105, "message": "Service currently unavailable"}`)
	tr.want(9000)
	for i := 1; i < len(a.requests); i++ {
		if a.requests[i].Sub(a.requests[i-1]) <= time.Second {
			t.Fatalf("requests %d and %d are within a second", i, i+1)
		}
	}
	if len(tr.polls[0].Gaps) > 0 {
		t.Errorf("gaps: %v", tr.polls[0].Gaps)
	}
}

func TestFlickrRecordsWhatItCannotList(t *testing.T) {
	tr, a := flickrTrial(t, testKey)
	burst := noon.Add(-time.Minute)
	for range 4100 {
		a.add(burst)
	}
	tr.want(4000)
	tr.want(4000)
	gaps := tr.polls[0].Gaps
	if len(gaps) != 1 || !gaps[0].Start.Equal(burst) || gaps[0].Reason != "Flickr listed 4000 of 4100 photos" || len(tr.polls[1].Gaps) > 0 {
		t.Errorf("polls: %+v", tr.polls)
	}
}

func TestFlickrPhotos(t *testing.T) {
	tr, a := flickrTrial(t, testKey)
	at := noon.Add(-time.Hour)
	a.faults = map[int]http.HandlerFunc{1: answer(200, `{"stat": "fail", "code": 0}`), 2: answer(200, `{"stat": "fail", "code": 201}`)}
	a.add(at)["accuracy"] = 12
	a.add(at)["datetakenunknown"] = 1
	a.add(at)["datetakengranularity"] = "4"
	maps.Copy(a.add(at), map[string]any{"latitude": 0, "longitude": "0"})
	want := Post{
		ID: "flickr:1", Time: "2025-03-01 20:15:00", Lat: 52.5, Lon: 13.4, User: "1@N01",
		Text: "Gate", Tags: []string{"berlin", "night"}, Source: "flickr", Coarse: true,
	}
	if got := tr.want(1)[0]; !reflect.DeepEqual(got, want) || !maps.Equal(tr.polls[0].Skipped, map[string]int{faultNoTime: 2, faultNoPlace: 1}) {
		t.Errorf("got %+v, skipped %v", got, tr.polls[0].Skipped)
	}
}

func TestFlickrKeepsItsKeyOutOfErrors(t *testing.T) {
	tr, _ := flickrTrial(t, "s3cret-but-wrong")
	tr.wantError("error 100: Invalid API Key ([key])")

	tr, a := flickrTrial(t, testKey)
	for n := range attempts {
		a.faults[1+n] = hangUp
	}
	tr.wantError("unavailable")
}

func FuzzAnswers(f *testing.F) {
	f.Add(`{"stat": "ok", "photos": {"total": "1", "photo": [{"id": 1, "latitude": "1e999", "longitude": null}]}}`)
	f.Add(`[{":id": "row-1", "at": "2025-01-01T00:00:00.000", "where": {"coordinates": ["NaN", 2]}}]`)
	f.Fuzz(func(t *testing.T, body string) {
		results, _ := decodeFlickr([]byte(body))
		var rows []socrataRow
		_ = json.Unmarshal([]byte(body), &rows)
		page, _ := (&Socrata{SocrataOptions: SocrataOptions{Time: "at", Point: "where", Zone: time.UTC}}).page(rows, noon)
		for _, photo := range results.Photo {
			page.Items = append(page.Items, photo.item(noon))
		}
		for _, item := range page.Items {
			if _, err := jsonLines([]Post{item.Post}); err != nil && new(collector).faultOf(item) == "" {
				t.Errorf("a usable row cannot be written: %v", err)
			}
		}
	})
}
