package collect

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
)

// regionStandIn is the part of a server's API that the sink uses.
type regionStandIn struct {
	settings *api.Settings
	posts    int
	marks    []api.Watermark
}

func (s *regionStandIn) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.Method == http.MethodPut:
		_ = json.Unmarshal(body, &s.settings)
	case s.settings == nil:
		w.WriteHeader(http.StatusNotFound)
	case strings.HasSuffix(r.URL.Path, "/posts"):
		s.posts += bytes.Count(body, []byte("\n"))
	case strings.HasSuffix(r.URL.Path, "/watermark"):
		var mark api.Watermark
		_ = json.Unmarshal(body, &mark)
		s.marks = append(s.marks, mark)
	}
	_ = json.NewEncoder(w).Encode(s.settings)
}

func (s *regionStandIn) sink(t *testing.T) (*Server, error) {
	t.Helper()
	c, err := client.New(client.Options{Server: newStandIn(t, noon, s.serve).URL, Token: "token"})
	if err != nil {
		t.Fatal(err)
	}
	zone, _ := time.LoadLocation("America/Los_Angeles")
	return NewServer(t.Context(), c, ServerOptions{Region: "seattle", Zone: zone, Lateness: 15 * time.Minute})
}

func (s *regionStandIn) collect(t *testing.T, tr *trial) {
	t.Helper()
	var err error
	tr.sink, err = s.sink(t)
	if err == nil {
		err = tr.run()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestHistoryIsSilentAndTheWatermarkTrailsTheFeed(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	var region regionStandIn
	region.collect(t, tr)
	history := len(region.marks)
	p.time, p.calls = noon.Add(time.Hour), append(p.calls, call{number: 100, time: "2025-03-10T05:30:00.000", lat: "47.6", lon: "-122.3"})
	region.collect(t, tr)
	for i, mark := range region.marks {
		if mark.History != (i < history) || i > 0 && mark.Time.Before(region.marks[i-1].Time) {
			t.Errorf("watermark %d of %d in history: %+v", i, history, mark)
		}
	}
	if last := region.marks[len(region.marks)-1].Time; region.posts != 101 || !last.Equal(noon.Add(15*time.Minute)) {
		t.Errorf("%d posts, and a watermark at %v", region.posts, last)
	}
}

func TestTheWatermarkGoesOnWithoutADeadFeed(t *testing.T) {
	tr, p := socrataTrial(t, nil)
	tr.Patience = time.Hour
	var region regionStandIn
	stopped := noon.Add(-16 * time.Minute) // the last row, less the lateness
	for _, step := range []struct{ silence, passed time.Duration }{{0, 0}, {time.Hour, 0}, {3 * time.Hour, 2 * time.Hour}} {
		p.time = noon.Add(step.silence)
		region.collect(t, tr)
		if last := region.marks[len(region.marks)-1]; last.Time.Sub(stopped) != step.passed || last.History != (step.silence == 0) {
			t.Errorf("after %v of silence the watermark is %+v", step.silence, last)
		}
	}
}

func TestAnExistingRegionKeepsItsClockAndZone(t *testing.T) {
	tr, _ := socrataTrial(t, nil)
	region := regionStandIn{settings: &api.Settings{TZ: "America/Los_Angeles", Clock: api.WallClock}}
	region.collect(t, tr)
	if region.posts != 100 || len(region.marks) > 0 {
		t.Errorf("%d posts and %d watermarks", region.posts, len(region.marks))
	}
	region.settings.TZ = "UTC"
	if _, err := region.sink(t); err == nil || !strings.Contains(err.Error(), "keeps UTC time") {
		t.Errorf("got %v", err)
	}
}
