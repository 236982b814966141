//go:build unix

package collect

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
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
	"github.com/throng/throng/internal/client"
	"github.com/throng/throng/internal/datasets"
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

// replay polls into the file and a server at each of some times, after a call of before. It starts anew from its cursor every day or so.
func (tr *trial) replay(times []time.Time, server *client.Client, before func(poll int)) {
	tr.t.Helper()
	store, c := new(keptInMemory), collector{}
	for i, at := range times {
		tr.service.time = at
		before(i)
		if i%100 == 0 {
			c = collector{cursor: must(NewCursor(store, tr.feed)), now: tr.service.now, sleep: tr.service.sleep}
			var err error
			c.feed, tr.zone, err = Start(tr.t.Context(), tr.feed, c.cursor, nil)
			if err != nil {
				tr.t.Fatal(err)
			}
			timing := TimingOf(c.feed)
			c.sink = both{&File{path: tr.path}, must(NewServer(tr.t.Context(), server, ServerOptions{Region: "city", Zone: tr.zone, Lateness: timing.Lateness, Patience: timing.Patience}))}
			c.Options = Options{Overlap: timing.Overlap, Patience: timing.Patience, Report: func(p Poll) { tr.polls = append(tr.polls, p) }}
		}
		c.poll = Poll{}
		if err := c.run(tr.t.Context()); err != nil && len(tr.service.faults) == 0 {
			tr.t.Fatalf("the poll of %v: %v", at, err)
		}
		clear(tr.service.faults)
	}
}

// both sends posts to a file and to a server.
type both struct{ file, server Sink }

func (b both) Store(ctx context.Context, batch Batch) (map[string]int, error) {
	_, fileErr := b.file.Store(ctx, batch)
	refused, err := b.server.Store(ctx, batch)
	return refused, cmp.Or(fileErr, err)
}

// serverProcess is the real command.
type serverProcess struct {
	binary, data, listen string
	process              *exec.Cmd
}

func newServerProcess(t *testing.T) (*serverProcess, *client.Client) {
	t.Helper()
	s := &serverProcess{binary: filepath.Join(t.TempDir(), "throng"), data: t.TempDir(), listen: "127.0.0.1:0"}
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", s.binary, "../../cmd/throng").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s.start()
	t.Cleanup(s.kill)
	token := strings.TrimSpace(string(must(os.ReadFile(filepath.Join(s.data, "token")))))
	return s, must(client.New(client.Options{Server: "http://" + s.listen, Token: token}))
}

func (s *serverProcess) start() {
	s.process = exec.Command(s.binary, "serve", "--listen", s.listen, "--data", s.data, "--log-format", "json", "--reserve", "0")
	s.process.Env = []string{}
	log := must(s.process.StderrPipe())
	if err := s.process.Start(); err != nil {
		panic(err)
	}
	var line struct{ URL string }
	for lines := json.NewDecoder(log); line.URL == ""; {
		if err := lines.Decode(&line); err != nil {
			panic(fmt.Errorf("reading the server's log: %w", err))
		}
	}
	s.listen = strings.TrimPrefix(line.URL, "http://")
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
}

func (s *serverProcess) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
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

func TestHoustonsRecordingThroughAServer(t *testing.T) {
	datasets.Long(t)
	times, failed, calls := houston(t)
	process, c := newServerProcess(t)
	m := newMapServer(t, times[0])
	m.limit = 200
	tr := m.trial(t, ArcGISOptions{ID: []string{"CALL_TIME", "Address"}})
	var crash sync.WaitGroup
	defer crash.Wait()
	derecho, shown := must(time.Parse(time.RFC3339, "2024-05-16T19:54:14-05:00")), 0
	tr.replay(times, c, func(poll int) {
		for ; shown < len(calls) && !calls[shown].shown.After(m.time); shown++ {
			m.incidents = append(m.incidents, calls[shown])
		}
		m.incidents = slices.DeleteFunc(m.incidents, func(call incident) bool { return call.dropped.Before(m.time) })
		for try := 1; failed[poll] && try <= attempts; try++ {
			m.faults[len(m.requests)+try] = answer(http.StatusOK, `{"error": {"code": 500, "message": "Error performing query operation"}}`)
		}
		if poll == len(times)/2 {
			crash.Go(func() { // while posts are on their way
				time.Sleep(20 * time.Millisecond)
				process.kill()
				process.start()
			})
		}
		if poll > 0 && times[poll-1].Equal(derecho) {
			alerts := settled(t, c, derecho.Add(-15*time.Minute)).Alerts
			if !slices.ContainsFunc(alerts, func(a api.OpenAlert) bool { return a.Kind != event.Lull && derecho.Sub(a.Start) < 3*time.Hour }) {
				t.Errorf("the derecho is not among the alerts: %+v", alerts)
			}
		}
	})
	region := settled(t, c, times[len(times)-1].Add(-15*time.Minute))
	if region.Posts != len(calls) || len(tr.posts()) != len(calls) {
		t.Errorf("of %d calls the file has %d, and the server %+v", len(calls), len(tr.posts()), region.Tally)
	}
	var live []throng.Event
	for _, state := range must(c.Events(t.Context(), "city")) {
		live = append(live, state.Event)
	}
	archive := must(throng.Detect(t.Context(), must(throng.Read(t.Context(), []string{tr.path}, throng.DefaultReadOptions())), throng.DefaultDetectOptions()))
	t.Logf("%d events live and %d from the file; %d calls came after their slot was judged", len(live), len(archive.Events), region.Late)
	for _, e := range slices.Concat(live, archive.Events) {
		if e.Kind == event.Lull {
			t.Errorf("a lull from %v to %v", e.Start, e.End)
		}
	}
}

func TestTheBikeRecordingsDeparturesAreAllAccountedFor(t *testing.T) {
	datasets.Long(t)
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
	_, c := newServerProcess(t)
	tr.replay(times, c, func(poll int) {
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
