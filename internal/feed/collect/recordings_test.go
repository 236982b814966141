//go:build unix

package collect

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/testkit/datasets"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// recording returns a file's rows without the header.
func recording(t *testing.T, name string) [][]string {
	t.Helper()
	file := must(os.Open(filepath.Join(datasets.Folder(t, "feeds"), name)))
	defer file.Close()
	return must(csv.NewReader(must(gzip.NewReader(file))).ReadAll())[1:]
}

// keptInMemory spares thousands of polls the disk.
type keptInMemory struct{ data []byte }

func (k *keptInMemory) Load() ([]byte, error)  { return k.data, nil }
func (k *keptInMemory) Save(data []byte) error { k.data = data; return nil }
func (*keptInMemory) Close() error             { return nil }
func (*keptInMemory) String() string           { return "memory" }

// replay polls at each of some times, after a call of before, into the file and perhaps a server. It starts anew from its cursor every day or so.
func (tr *trial) replay(times []time.Time, server *client.Client, before func(poll int)) {
	tr.t.Helper()
	store, poll, errStop := new(keptInMemory), 0, errors.New("stop")
	next := func(context.Context, time.Duration) error {
		if outage := tr.polls[poll].Outage; outage != nil && len(tr.service.faults) == 0 {
			return outage
		}
		clear(tr.service.faults)
		poll++
		if poll == len(times) {
			return errStop
		}
		tr.service.time = times[poll]
		before(poll)
		if poll%100 == 0 {
			return errStop
		}
		return nil
	}
	for before(0); poll < len(times); {
		c := collector{cursor: must(NewCursor(store, tr.feed)), sink: &File{path: tr.path}, now: tr.service.now, sleep: next}
		var err error
		c.feed, tr.zone, err = Start(tr.t.Context(), tr.feed, c.cursor, nil)
		if err != nil {
			tr.t.Fatal(err)
		}
		timing := TimingOf(c.feed)
		if server != nil {
			c.sink = both{c.sink, must(NewServer(tr.t.Context(), server, ServerOptions{Region: "city", Zone: tr.zone, Lateness: timing.Lateness, Patience: timing.Patience}))}
		}
		c.Options = Options{Every: time.Minute, Overlap: timing.Overlap, Patience: timing.Patience, Report: func(p Poll) { tr.polls = append(tr.polls, p) }}
		if err := c.run(tr.t.Context()); !errors.Is(err, errStop) {
			tr.t.Fatalf("the poll of %v: %v", times[poll], err)
		}
	}
}

// both sends posts to a file and to a server.
type both struct{ file, server Sink }

func (b both) Store(ctx context.Context, batch Batch) (map[string]int, error) {
	_, fileErr := b.file.Store(ctx, batch)
	refused, err := b.server.Store(ctx, batch)
	return refused, cmp.Or(fileErr, err)
}

// ServingVariable holds the Serving of a copy of the test binary.
const ServingVariable = "THRONG_TEST_SERVING"

// Serving is a server in a process of its own. With a layer, it collects that, at the times that the player tells.
type Serving struct {
	Listen, Dir, Player string
	Layer               ArcGISOptions
	process             *exec.Cmd
}

func (s *Serving) begin(t *testing.T) *client.Client {
	s.Listen, s.Dir = "127.0.0.1:0", t.TempDir()
	s.start()
	t.Cleanup(s.kill)
	return must(client.New(client.Options{Server: "http://" + s.Listen, Token: "token"}))
}

func (s *Serving) start() {
	s.process = exec.Command(must(os.Executable()))
	s.process.Env, s.process.Stderr = []string{ServingVariable + "=" + string(must(json.Marshal(s)))}, os.Stderr
	must(s.process.StdinPipe())
	out := must(s.process.StdoutPipe())
	must(0, s.process.Start())
	s.Listen = strings.TrimSpace(strings.TrimPrefix(must(bufio.NewReader(out).ReadString('\n')), "http://"))
}

func (s *Serving) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

// crash strikes after a delay, which lets posts get on their way.
func (s *Serving) crash(delay time.Duration) {
	time.Sleep(delay)
	s.kill()
	s.start()
}

// settled returns a region once all that was sent has been judged.
func settled(t *testing.T, c *client.Client, until time.Time) api.Region {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		region := must(c.Region(t.Context(), "city"))
		if region.Backlog == 0 && region.JudgedUntil != nil && !region.JudgedUntil.Before(until.Truncate(15*time.Minute)) {
			return region
		} else if time.Now().After(deadline) {
			t.Fatalf("the region is stuck at %+v", region)
		}
	}
}

// houston returns the times of the polls, whether each failed, and the calls.
func houston(t *testing.T) (times []time.Time, failed []bool, calls []incident) {
	t.Helper()
	for _, poll := range recording(t, "houston-polls.csv.gz") {
		times, failed = append(times, must(time.Parse(time.RFC3339, poll[1]))), append(failed, poll[2] != "ok")
	}
	for i, row := range recording(t, "houston-calls.csv.gz") {
		calls = append(calls, incident{
			at: must(time.Parse(time.RFC3339, row[0])), lat: must(strconv.ParseFloat(row[1], 64)), lon: must(strconv.ParseFloat(row[2], 64)),
			kind: row[3], address: fmt.Sprint(i, " Main St"), shown: times[must(strconv.Atoi(row[4]))], dropped: times[must(strconv.Atoi(row[5]))].Add(time.Second),
		})
	}
	slices.SortStableFunc(calls, func(a, b incident) int { return a.shown.Compare(b.shown) })
	return times[1:], failed[1:], calls // the first failed, a day before the others
}

// playHouston returns a layer, the times of its polls, and what makes it show each.
func playHouston(t *testing.T) (m *mapServer, times []time.Time, show func(poll int), calls int) {
	datasets.Long(t)
	t.Parallel()
	times, failed, all := houston(t)
	m = newMapServer(t, times[0])
	m.limit = 200
	return m, times, func(poll int) {
		m.mu.Lock()
		defer m.mu.Unlock()
		for m.time = times[poll]; len(all) > 0 && !all[0].shown.After(m.time); all = all[1:] {
			m.incidents = append(m.incidents, all[0])
		}
		m.incidents = slices.DeleteFunc(m.incidents, func(call incident) bool { return call.dropped.Before(m.time) })
		clear(m.faults)
		for try := 1; failed[poll] && try <= attempts; try++ {
			m.faults[len(m.requests)+try] = answer(http.StatusOK, `{"error": {"code": 500, "message": "Error performing query operation"}}`)
		}
	}, len(all)
}

var houstonsID = []string{"CALL_TIME", "Address"}

func hasNoLull(t *testing.T, e throng.Event) {
	t.Helper()
	if e.Kind == event.Lull {
		t.Errorf("a lull from %v to %v", e.Start, e.End)
	}
}

// This is the longest, and comes first so that the others run beside it.
func TestHoustonsRecordingAsAServersOwnFeed(t *testing.T) {
	m, times, show, calls := playHouston(t)
	// The server's collector asks for the next poll when it is done with one, and waits for the answer.
	done := make(chan chan time.Time)
	player := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		at, next := m.now(), make(chan time.Time, 1)
		if r.URL.Path == "/next" {
			select {
			case done <- next:
				at = <-next
			case <-r.Context().Done():
			}
		}
		_ = json.NewEncoder(w).Encode(at)
	}))
	t.Cleanup(player.Close)
	show(0)
	process := &Serving{Player: player.URL, Layer: ArcGISOptions{URL: m.URL + layerAddress, ID: houstonsID}}
	c, derecho := process.begin(t), must(time.Parse(time.RFC3339, "2024-05-16T19:54:14-05:00"))
	for poll := 1; poll < len(times); poll++ {
		func() {
			next := <-done
			defer func() { next <- times[poll] }()
			if times[poll-1].Equal(derecho) {
				alerts := settled(t, c, derecho.Add(-15*time.Minute)).Alerts
				if !slices.ContainsFunc(alerts, func(a api.OpenAlert) bool { return a.Kind != event.Lull && derecho.Sub(a.Start) < 3*time.Hour }) {
					t.Errorf("the derecho is not among the alerts: %+v", alerts)
				}
			}
			show(poll)
		}()
		if poll == len(times)/2 {
			process.crash(2 * time.Millisecond)
		}
	}
	defer close(<-done)
	region := settled(t, c, times[len(times)-1].Add(-15*time.Minute))
	if region.Posts != calls {
		t.Errorf("of %d calls the server has %+v", calls, region.Tally)
	}
	for _, state := range must(c.Events(t.Context(), "city")) {
		hasNoLull(t, state.Event)
	}
}

func TestHoustonsRecordingIntoAFile(t *testing.T) {
	m, times, show, calls := playHouston(t)
	tr := m.trial(t, ArcGISOptions{ID: houstonsID})
	tr.replay(times, nil, show)
	if got := len(tr.posts()); got != calls {
		t.Errorf("of %d calls the file has %d", calls, got)
	}
	for _, e := range must(throng.Detect(t.Context(), must(throng.Read(t.Context(), []string{tr.path}, throng.DefaultReadOptions())), throng.DefaultDetectOptions())).Events {
		hasNoLull(t, e)
	}
}

func TestTheBikeRecordingsDeparturesAreAllAccountedFor(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	var times []time.Time
	changes := map[int64][][]string{}
	for _, row := range recording(t, "baywheels-status.csv.gz") {
		at := must(time.Parse(time.RFC3339, row[0]))
		if changes[at.Unix()] == nil {
			times = append(times, at)
		}
		changes[at.Unix()] = append(changes[at.Unix()], row)
	}
	times = append(times, times[len(times)-1].Add(15*time.Minute)) // to end the last quarter hour
	b, tr := newBikeSystem(t, times[0], 2)
	byName, falls := map[string]*bikeStation{}, map[string]int{}
	process := new(Serving)
	c := process.begin(t)
	var crash sync.WaitGroup
	defer crash.Wait()
	tr.replay(times, c, func(poll int) {
		if poll == len(times)/2 {
			crash.Go(func() { process.crash(20 * time.Millisecond) })
		}
		for _, row := range changes[times[poll].Unix()] {
			name, bikes := row[3], must(strconv.Atoi(row[4]))
			if byName[name] == nil {
				byName[name] = b.add(name, bikes)
				byName[name].lat, byName[name].lon = must(strconv.ParseFloat(row[1], 64)), must(strconv.ParseFloat(row[2], 64))
			}
			falls[name] += max(0, byName[name].bikes-bikes)
			byName[name].bikes = bikes
		}
	})
	data := must(throng.Read(t.Context(), []string{tr.path}, throng.DefaultReadOptions()))
	posts, all := data.Regions[0].Posts, 0
	for i := range posts.Len() {
		falls[posts.VenueOf(i)] -= posts.WeightOf(i)
		all += posts.WeightOf(i)
	}
	t.Logf("%d departures from %d stations in %+v", all, len(falls), data.Input)
	if region := settled(t, c, times[len(times)-1]); region.Posts != posts.Len() || region.Late > 0 {
		t.Errorf("of %d readings the server has %+v", posts.Len(), region.Tally)
	}
	for name, missing := range falls {
		if missing != 0 {
			t.Errorf("%s lacks %d departures", name, missing)
		}
	}
}
