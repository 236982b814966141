package webhook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
)

// The secret of the Standard Webhooks reference libraries' test vector.
const exampleSecret = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"

// load reads one hook, whose later fields replace those of a valid one.
func load(t *testing.T, fields string) (*Hook, error) {
	path := filepath.Join(t.TempDir(), "webhooks.json")
	content := fmt.Appendf(nil, `[{"name": "desk", "url": "http://127.0.0.1:1/hush", "secret": %q, %s}]`, secretPrefix+exampleSecret, fields)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	hooks, err := Load(path)
	if err != nil {
		return nil, err
	}
	return hooks[0], nil
}

func hookWith(t *testing.T, fields string) *Hook {
	hook, err := load(t, fields)
	if err != nil {
		t.Fatal(err)
	}
	return hook
}

func surge() api.Alert {
	start := time.Date(2025, 2, 3, 18, 0, 0, 0, time.UTC)
	return api.Alert{Key: "k1", Region: "berlin", Change: event.Change{Stage: event.Opened, Event: &event.Event{
		ID: "e1", Kind: event.Surge, Scope: event.Local, Start: start, End: start.Add(time.Hour), Lat: 52.5, Lon: 13.4,
		Place: "near Mitte", Observed: 171, Expected: 4.2, Unit: "people", RecurrenceDays: 45, Tags: []string{"fair"},
	}}}
}

func wants(hook *Hook, alert api.Alert) bool { return len(hook.Due(alert)) > 0 }

func TestSignatureMatchesTheReference(t *testing.T) {
	got := sign(hookWith(t, `"format": "plain"`).key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if want := "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLoadRefuses(t *testing.T) {
	for fields, want := range map[string]string{
		`"name": "a.b"`: "name must be", `"url": "ftp://127.0.0.1/hush"`: "must begin with http", `"format": "xml"`: "plain or slack",
		`"secret": ""`: "secret must be", `"secret": "hush"`: "secret must be", `"kinds": ["riot"]`: "riot", `"stages": ["open"]`: "stage must be",
		`"regions": ["Berlin"]`: "cannot be a region", `"min_recurrence_days": 1e6`: "36500", `"area": "nowhere"`: "nowhere", `"region": "x"`: "unknown field",
		`"format": ""}, {"name": "desk"`: "two webhooks", `"novelty": ["new"]`: "choose from surprise, continuing",
	} {
		if _, err := load(t, fields); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q and no secret", fields, err, want)
		}
	}
}

func TestWants(t *testing.T) {
	triangle := filepath.Join(t.TempDir(), "area.geojson") // its bounds hold the surge, but it does not
	if err := os.WriteFile(triangle, []byte(`{"type": "Polygon", "coordinates": [[[13,52],[13.5,52],[13,52.6],[13,52]]]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	citywide, gap := surge(), api.Alert{Region: "berlin", Change: event.Change{Stage: event.Opened, Gap: &event.Gap{}}}
	citywide.Event.Scope = event.Citywide
	for fields, want := range map[string][3]bool{
		`"regions": ["berlin"]`: {true, true, true}, `"regions": ["paris"]`: {},
		`"kinds": ["surge"]`: {true, true, false}, `"kinds": ["gap", "lull"]`: {false, false, true}, `"stages": ["closed"]`: {},
		`"min_recurrence_days": 45`: {true, true, true}, `"min_recurrence_days": 46`: {false, false, true},
		`"area": "52.5,13.4,1km"`: {true, true, true}, fmt.Sprintf(`"area": %q`, triangle): {false, true, true},
	} {
		hook := hookWith(t, fields)
		if got := [3]bool{wants(hook, surge()), wants(hook, citywide), wants(hook, gap)}; got != want {
			t.Errorf("%s: a local event, a citywide one and a gap give %v, want %v", fields, got, want)
		}
	}
}

func TestSend(t *testing.T) {
	var hook *Hook
	statuses := make(chan int, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		signature := sign(hook.key, "k1", r.Header.Get("Webhook-Timestamp"), body)
		if r.URL.Path != "/hush" || r.Header.Get("Webhook-Id") != "k1" || r.Header.Get("Webhook-Signature") != signature || !json.Valid(body) {
			t.Errorf("got %s with %v and %s", r.URL, r.Header, body)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(<-statuses)
	}))
	hook = hookWith(t, fmt.Sprintf(`"url": "%s/hush"`, receiver.URL))
	for status, want := range map[int][2]bool{204: {false, false}, 307: {true, false}, 400: {true, true}, 404: {true, false}, 500: {true, false}} {
		statuses <- status
		if err := hook.Send(t.Context(), surge()); [2]bool{err != nil, errors.Is(err, ErrRejected)} != want {
			t.Errorf("status %d: got %v", status, err)
		}
	}
	receiver.Close()
	if err := hook.Send(t.Context(), surge()); err == nil || strings.Contains(err.Error(), "hush") {
		t.Errorf("with no receiver: got %v", err)
	}
}

func TestSlackTextStaysText(t *testing.T) {
	alert := surge()
	alert.Event.Tags = []string{"<!channel>&", "@here\n"}
	got := slackMessageOf(alert).Text
	if !strings.HasPrefix(got, "berlin, opened: surge near Mitte (52.5000, 13.4000)") || !strings.Contains(got, "171 people where 4.2 are usual") ||
		!strings.Contains(got, "#&lt;!channel&gt;&amp;") || strings.Contains(got, "@here") || strings.Contains(got, "\n") {
		t.Errorf("got %q", got)
	}
}

func TestWhatAReceiverSaysIsHeeded(t *testing.T) {
	t.Parallel()
	var arrivals []time.Time
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrivals = append(arrivals, time.Now())
		w.Header().Set("Retry-After", "30")
		w.WriteHeader([]int{429, 410}[len(arrivals)-1])
		fmt.Fprint(w, "channel_is_archived\nat ", r.URL)
	}))
	defer receiver.Close()
	hook := hookWith(t, fmt.Sprintf(`"url": "%s/hush?key=hushhush", "format": "slack"`, receiver.URL))
	busy, gone := hook.Send(t.Context(), surge()), hook.Send(t.Context(), surge())
	if pause := (retry.Policy{}).Pause(busy, 1); pause != 30*time.Second || errors.Is(busy, ErrGone) {
		t.Errorf("%v asks for a pause of %v", busy, pause)
	}
	if !errors.Is(gone, ErrGone) || !strings.Contains(gone.Error(), "channel_is_archived at") || strings.Contains(gone.Error(), "hush") {
		t.Errorf("got %v", gone)
	}
	if apart := arrivals[1].Sub(arrivals[0]); apart < time.Second {
		t.Errorf("two messages came %v apart", apart)
	}
}

func TestOverIsAStageOfItsOwn(t *testing.T) {
	update, hook := surge(), hookWith(t, `"stages": ["opened", "over"]`)
	update.Stage = event.Updated
	over := update
	over.Over = true
	if wants(hook, update) || !wants(hook, over) || !strings.HasPrefix(slackMessageOf(over).Text, "berlin, over: ") {
		t.Errorf("wants an update: %v; its end: %v, as %q", wants(hook, update), wants(hook, over), slackMessageOf(over).Text)
	}
}

func TestNoveltyIsAFilterBeforeTheStage(t *testing.T) {
	hook := hookWith(t, `"novelty": ["surprise"], "stages": ["opened", "over"]`)
	routine, grown, gap := surge(), surge(), api.Alert{Change: event.Change{Stage: event.Opened, Gap: &event.Gap{}}}
	routine.Event.Novelty, routine.AlertedAs = event.Routine, []event.Novelty{event.Routine}
	grown.Stage, grown.Event.Novelty = event.Updated, event.Surprise
	grown.AlertedAs, grown.Reclassified = []event.Novelty{event.Routine, event.Surprise}, true
	ended := grown
	ended.Over = true
	for name, c := range map[string]struct {
		alert api.Alert
		want  string
	}{
		"routine": {routine, ""}, "grown": {grown, "k1 opened;"}, "grown as it ends": {ended, "k1-opened opened;k1 updated;"},
		"a gap": {gap, " opened;"}, "of an older release": {surge(), "k1 opened;"},
	} {
		got := ""
		for _, due := range hook.Due(c.alert) {
			got += fmt.Sprint(due.Key, " ", due.Stage, ";")
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if due := hookWith(t, `"format": "plain"`).Due(routine); len(due) != 1 {
		t.Errorf("with no filter, a routine event gives %d alerts", len(due))
	}
}

func TestSlackTextSaysWhetherItIsNews(t *testing.T) {
	alert := surge()
	alert.Event.Novelty, alert.Event.Because = event.Routine, "like 5 others here, on <May Day>"
	if got := slackMessageOf(alert).Text; !strings.Contains(got, " Routine: like 5 others here, on &lt;May Day&gt;. ") {
		t.Errorf("got %q", got)
	}
}

func TestAnEventOpensWhenItFirstPassesAndIsToldToItsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		fields string
		change func(*event.Event)
	}{
		"strength": {`"min_recurrence_days": 40`, func(e *event.Event) { e.RecurrenceDays = 39 }},
		"kind":     {`"kinds": ["surge"]`, func(e *event.Event) { e.Kind = event.Topic }},
		"area":     {`"area": "52.5,13.4,1km"`, func(e *event.Event) { e.Lat++ }},
	} {
		hook, got := hookWith(t, c.fields+`, "stages": ["opened", "over"]`), ""
		var earlier []api.Traits
		for i, step := range strings.Fields("out out in in out in again over") {
			alert := surge()
			if step == "out" || step == "over" {
				c.change(alert.Event)
			}
			alert.Earlier, alert.Over, alert.Again = earlier, step == "over", map[string]string{"again": api.Grown}[step]
			if i > 0 {
				alert.Stage = event.Updated
			}
			for _, due := range hook.Due(alert) {
				got += fmt.Sprint(i, " ", due.Stage, ";")
			}
			earlier = api.TraitsOf(alert.Event).Join(earlier)
		}
		if want := "2 opened;6 opened;7 updated;"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSlackTextSaysWhatHasChangedAndWhere(t *testing.T) {
	back, unknown := surge(), surge()
	back.Again, unknown.Event.Ongoing, unknown.Event.Unknown = api.Returned, true, true
	ended := api.Alert{Region: "berlin", Change: event.Change{Stage: event.Closed, Gap: &event.Gap{}}}
	for want, alert := range map[string]api.Alert{
		"berlin, returned: ": back, "whether it goes on is unknown": unknown,
		" https://desk.example/#region=berlin&amp;event=e1": back, "The gap has ended. https://desk.example/#region=berlin&amp;tab=health": ended,
	} {
		if got := slackMessageOf(alert.Linked("https://desk.example")).Text; !strings.Contains(got, want) || strings.Contains(got, "Going on") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
