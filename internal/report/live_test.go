package report

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng/internal/api"
)

const viewerToken = "se+cret"

// fakeServer has one region. It opens the event "fair" and loses a feed only once
// the page listens to its stream and news is sent.
func fakeServer(t *testing.T, news <-chan struct{}) *httptest.Server {
	t.Helper()
	var later atomic.Bool
	result := houston(t)
	v1 := http.NewServeMux()
	v1.HandleFunc("/v1/regions", func(w http.ResponseWriter, _ *http.Request) {
		last := result.Regions[0].Last
		region := api.Region{Name: "houston", JudgedUntil: &last}
		region.TZ, region.Feeds = "America/Chicago", []api.Feed{{Source: "photos", LastPost: last, LastReceived: last}}
		if later.Load() {
			region.Feeds[0].SilentSince = last
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"regions": []api.Region{region}})
	})
	v1.HandleFunc("/v1/regions/houston/report", func(w http.ResponseWriter, _ *http.Request) {
		report := api.Report{Result: *result, Open: []string{"fair"}}
		if !later.Load() {
			report.Events, report.Open = report.Events[:2], []string{}
		}
		_ = json.NewEncoder(w).Encode(report)
	})
	v1.HandleFunc("/v1/alerts", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-news:
			later.Store(true)
			fmt.Fprint(w, "id: 1\ndata: {}\n\n")
		case <-r.Context().Done():
		}
	})
	page := LivePage("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			page.ServeHTTP(w, r)
		case r.Header.Get("Authorization") != "Bearer "+viewerToken:
			http.Error(w, `{"detail": "wrong token"}`, http.StatusUnauthorized)
		default:
			v1.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTheServersPage(t *testing.T) {
	news := make(chan struct{}, 1)
	server := fakeServer(t, news)
	b := newBrowser(t, withoutWebGL())
	b.do(chromedp.Navigate(server.URL), chromedp.SendKeys(chromedp.CSS("[name=token]"), "wrong"+kb.Enter))
	b.sees(".gate", "does not accept")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=token]"), viewerToken+kb.Enter))
	b.lists("game storm")
	b.sees(".bar", "Live", "Thu 14 Sep, 23:59")
	b.take() // the refusals

	b.click(".event")
	news <- struct{}{}
	b.lists("fair game storm")
	b.sees("h1", "1 going on")
	b.sees(".detail", "Near Bellaire")
	b.click(".status-light")
	b.sees(".sheet", "photos", "Silent since Thu 14 Sep, 23:59")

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
