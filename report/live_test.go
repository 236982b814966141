package report

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/page"
)

const viewerToken = "se+cret"

// fakeServer has two regions. Houston's event "fair" opens, and a feed falls silent, only once
// the page listens to its stream and news is sent.
type fakeServer struct {
	*httptest.Server
	news chan struct{}

	mu          sync.Mutex
	later, down bool
	shift       api.Shift
	handling    api.Handling
	mutes       []api.Mute
}

const operatorToken = "operator"

func (f *fakeServer) change(change func()) {
	f.mu.Lock()
	change()
	f.mu.Unlock()
	f.news <- struct{}{}
}

func newFakeServer(t *testing.T) *fakeServer {
	t.Helper()
	f, result, v1 := &fakeServer{news: make(chan struct{}, 20)}, houston(t), http.NewServeMux()
	handle := func(pattern string, answer func(r *http.Request) any) {
		v1.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			f.mu.Lock()
			defer f.mu.Unlock()
			if f.down {
				http.Error(w, `{"detail": "restarting"}`, http.StatusServiceUnavailable)
				return
			}
			_ = json.NewEncoder(w).Encode(answer(r))
			if r.Method != http.MethodGet {
				f.news <- struct{}{}
			}
		})
	}
	handle("/v1/status", func(r *http.Request) any {
		last := result.Regions[0].Last
		region := api.Region{Name: "houston", JudgedUntil: &last, State: api.Watching, Mutes: f.mutes}
		region.TZ, region.Feeds = "America/Chicago", []api.Feed{{Source: "photos", LastPost: last, LastReceived: last}}
		other := region
		other.Name, other.Feeds, other.Mutes = "austin", nil, nil
		webhooks := []api.Webhook{}
		if f.later {
			region.Feeds[0].SilentSince, region.RecentGaps = last, result.Gaps
			webhooks = append(webhooks, api.Webhook{Name: "pager", Reason: "status 500", FailingSince: time.Now()})
		}
		return map[string]any{"regions": []api.Region{region, other}, "webhooks": webhooks, "collectors": []api.Collector{}, "operator": strings.HasSuffix(r.Header.Get("Authorization"), operatorToken)}
	})
	f.shift = api.Shift{GoingOn: []api.Entry{}, Unhandled: []api.Entry{}, Past: []api.Entry{}}
	handle("/v1/shift", func(*http.Request) any { return f.shift })
	handle("/v1/regions/houston/report", func(*http.Request) any {
		report := api.Report{Result: *result, Total: 700, Handling: map[string]api.Handling{"game": f.handling}}
		report.Mutes = map[string][]api.Mute{"game": f.mutes}
		report.Verdicts = api.VerdictsOn([]api.EventState{{Handling: f.handling}})
		report.Events = slices.Clone(result.Events)
		report.Events[2].Ongoing, report.Events[0].End = true, report.Events[0].Start.Add(16*time.Hour)
		if !f.later {
			report.Events = report.Events[:2]
		}
		return report
	})
	handle("PUT /v1/regions/houston/events/game/review", func(r *http.Request) any {
		var review api.Review
		_ = json.NewDecoder(r.Body).Decode(&review)
		f.handling = f.handling.With(review, time.Now())
		return f.handling
	})
	handle("POST /v1/regions/houston/mutes", func(r *http.Request) any {
		var asked api.MuteRequest
		_ = json.NewDecoder(r.Body).Decode(&asked)
		mute, _ := asked.Mute(time.Now())
		f.mutes = append(f.mutes, mute)
		return mute
	})
	handle("DELETE /v1/regions/houston/mutes/{id}", func(r *http.Request) any {
		f.mutes = slices.DeleteFunc(f.mutes, func(m api.Mute) bool { return m.ID == r.PathValue("id") })
		return nil
	})
	v1.HandleFunc("/v1/changes", func(w http.ResponseWriter, r *http.Request) {
		for {
			select {
			case <-f.news:
				fmt.Fprint(w, "data: {}\n\n")
				_ = http.NewResponseController(w).Flush()
			case <-r.Context().Done():
				return
			}
		}
	})
	page := page.Live("")
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
		case r.URL.Path == "/":
			page.ServeHTTP(w, r)
		case token != viewerToken && token != operatorToken:
			http.Error(w, `{"detail": "wrong token"}`, http.StatusUnauthorized)
		default:
			v1.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(f.Close)
	return f
}

func TestTheServersPage(t *testing.T) {
	server := newFakeServer(t)
	b := newBrowser(t, withoutWebGL())
	b.do(chromedp.Navigate(server.URL), chromedp.SendKeys(chromedp.CSS("[name=token]"), "wrong"+kb.Enter))
	b.sees(".gate", "does not accept")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=token]"), viewerToken+kb.Enter))
	b.lists("game storm")
	b.sees(".bar", "Watching", "Thu 14 Sep, 23:59")
	b.sees(".summary", "700 events", "2 strongest and latest")
	b.sees(".list", "10:00 to Mon 11 Sep, 02:00")
	b.take() // the refusals

	b.click(".event")
	server.change(func() { server.later = true })
	b.lists("fair game storm")
	b.sees("h1", "1 going on")
	b.sees(".detail", "Near Bellaire")
	b.await(`!document.querySelector(".desk")`)
	b.sees(".bar", "Houston: feed silent since Thu 14 Sep, 23:59 +1")
	b.click(".status-light")
	b.sees(".sheet", "photos", "Silent since Thu 14 Sep, 23:59", "Sun 3 Sep, 02:00 to 09:00", "pager", "status 500")

	b.click(".sign-out")
	b.await(`sessionStorage.length === 0 && !document.querySelector("main")`)
	b.do(chromedp.Navigate("data:,"), chromedp.Navigate(server.URL+"/#token="+viewerToken))
	b.lists("fair game storm")
	b.await(`!location.href.includes("cret")`)
	b.click(".sign-out")

	errors, requests := b.take()
	for _, url := range requests {
		if !strings.HasPrefix(url, server.URL) || strings.Contains(url, "cret") {
			t.Errorf("asked for %s", url)
		}
	}
	if len(errors) > 0 {
		t.Errorf("console errors: %q", errors)
	}
}

func TestAnOperatorMarksAndMutes(t *testing.T) {
	server, b := newFakeServer(t), newBrowser(t, withoutWebGL())
	b.do(chromedp.Navigate(server.URL + "/#token=" + operatorToken))
	b.click(".event")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=note]"), "<b>Sold"))
	b.click("[name=real]")
	b.sees(".summary", "100% marked real: 1 of the 1")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=note]"), " out"+kb.Enter))
	b.sees(".desk", "The note is saved")
	b.click("[name=real]")
	b.await(`!document.querySelector(".summary").textContent.includes("marked real")`)
	b.click("[name=acknowledge]")
	b.sees(".event", "SEEN")
	b.click("[name=mute]")
	b.sees(".desk", "Muted: within")
	b.click(".status-light")
	b.sees(".sheet", "Unmute")
	b.click(".sheet .table .link")
	b.await(`!document.querySelector(".sheet").textContent.includes("Unmute")`)

	b.do(chromedp.Navigate("data:,"), chromedp.Navigate(server.URL+"/#event=game&token="+viewerToken))
	b.sees(".handling", "Acknowledged · <b>Sold out")
	if errors, _ := b.take(); len(errors) > 0 {
		t.Errorf("console errors: %q", errors)
	}
}

func TestOtherRegionsAndOutages(t *testing.T) {
	server, b := newFakeServer(t), newBrowser(t, withoutWebGL())
	server.down = true
	b.do(chromedp.EmulateViewport(360, 740), chromedp.Navigate(server.URL+"/#token="+viewerToken))
	b.sees(".gate", "503 restarting. Retrying")
	server.change(func() {
		gig := &api.Brief{ID: "gig", Kind: "surge", Scope: "local", Place: "Moody Center", Ongoing: true}
		server.down, server.shift.Waiting, server.shift.GoingOn = false, 1, []api.Entry{{Region: "austin", Event: gig, Open: true, Unhandled: true}}
	})
	b.lists("game storm")
	b.sees(".bar", "1 alert in Austin")
	b.await(`document.title.startsWith("(1) Houston")`)
	b.await(`[...document.querySelectorAll(".bar button, .bar select")].map((e) => e.getBoundingClientRect()).every((r) => r.width > 20 && r.right <= 360)`)
	b.click("nav [name=regions]")
	b.sees("tbody tr", "Austin", "Moody Center", "NOW")

	server.change(func() { server.down = true })
	b.sees(".bar", "Out of touch")
	b.click(".alert")
	b.sees("main", "Austin", "Waiting for the server")
	b.await(`!document.querySelector(".event")`)
	b.do(chromedp.Navigate("data:,"))
	b.take() // the refusals
}
