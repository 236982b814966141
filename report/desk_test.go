package report

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/base/retry"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/service/feeds"
	"github.com/throng/throng/internal/service/server"
	"github.com/throng/throng/internal/service/webhook"
	"github.com/throng/throng/internal/testkit/towntest"
)

// desk is a browser at a real server, whose towns are told of up to some hour of their fifteenth day.
type desk struct {
	*browser
	client *client.Client
	url    string
	towns  map[string]*towntest.Town
}

func newDesk(t *testing.T, hooks ...*webhook.Hook) desk {
	options := server.DefaultOptions()
	options.Webhooks = hooks
	return deskWith(t, options)
}

func deskWith(t *testing.T, options server.Options) desk {
	b := newBrowser(t, withoutWebGL())
	options.Listen, options.Tokens = "127.0.0.1:0", server.Tokens{Operator: operatorToken, Viewer: viewerToken}
	options.Live.Dir, options.Live.Reserve, options.Live.Redelivery = t.TempDir(), 0, retry.Policy{First: time.Millisecond, Longest: time.Millisecond}
	ctx, stop := context.WithCancel(context.Background())
	s, served := must(server.Open(ctx, options)), make(chan error)
	go func() { served <- s.Serve(ctx) }()
	t.Cleanup(func() {
		b.do(chromedp.Navigate("data:,"))
		if errors, requests := b.take(); len(errors) > 0 || slices.ContainsFunc(requests, func(url string) bool { return !strings.HasPrefix(url, s.URL()) }) {
			t.Errorf("console errors: %q\nrequests: %q", errors, requests)
		}
		stop()
		must(0, <-served)
	})
	towns := map[string]*towntest.Town{"accra": towntest.New(1, 16, 1500), "tema": towntest.New(2, 16, 1500)}
	return desk{b, must(client.New(client.Options{Server: s.URL(), Token: operatorToken})), s.URL(), towns}
}

// crowd gathers people for half an hour, so many kilometres east of an empty field.
func (d desk) crowd(town string, hour float64, people, east int, tag string) {
	at := geo.XY{X: towntest.Field.X + 1000*float64(east), Y: towntest.Field.Y}
	d.towns[town].Gather(towntest.Crowd{From: towntest.At(14, hour), Hours: 0.5, People: people, At: at, Spread: 15, Tag: tag})
}

func (d desk) silence(town string, from, to float64) {
	d.towns[town].Thin(0, func(p towntest.Post) bool { return p.Hour >= towntest.At(14, from) && p.Hour < towntest.At(14, to) })
}

func (d desk) until(hour float64) {
	end := towntest.Time(towntest.At(14, hour))
	for name, town := range d.towns {
		must(push.Region(d.t.Context(), d.client, throng.Region{Name: name, Zone: time.UTC, Posts: town.Table().Between(0, end.Unix())}, push.Options{}))
		must(0, d.client.Watermark(d.t.Context(), name, api.Watermark{Time: end, Replay: true}))
		must(d.client.Region(d.t.Context(), name))
	}
}

func (d desk) visit(token, fragment string) {
	d.do(chromedp.Navigate("data:,"), chromedp.Navigate(d.url+"/#token="+token+"&"+fragment))
}

func (d desk) event(town, tag string) api.EventState {
	events := must(d.client.Events(d.t.Context(), town))
	return events[slices.IndexFunc(events, func(e api.EventState) bool { return slices.Contains(e.Tags, tag) })]
}

func (d desk) doubleClick(selector string) {
	at := d.pointIn(selector, 0.5, 0.5)
	d.do(chromedp.MouseClickXY(at[0], at[1]), chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

func TestTheIncomingShiftSeesTheWholeNight(t *testing.T) {
	d := newDesk(t)
	for i := range 9 {
		d.crowd([]string{"accra", "tema"}[i%2], 18+1.75*float64(i), 100, 2*i, fmt.Sprint("crowd", i))
	}
	d.silence("tema", 12, 16)
	d.until(32.5)
	d.visit(operatorToken, "region=accra&kind=lull&find=nothing")
	d.sees(".bar", "9 unhandled")
	d.await(`document.title.startsWith("(9) ")`)
	d.click("[name=waiting]")
	d.sees(".card:nth-of-type(1)", "Accra", "NOW", "#crowd8")
	d.sees(".card:nth-of-type(2)", "Tema", "#crowd0", "#crowd7")
	d.sees(".card:nth-of-type(3)", "Gap: no posts from any feed", "12:00 to 16:00")
	for _, width := range []int64{1440, 1024, 870, 360} {
		d.do(chromedp.EmulateViewport(width, 768))
		d.await(fmt.Sprintf(`innerWidth === %d && document.documentElement.scrollWidth <= innerWidth`, width))
		d.await(`[...document.querySelectorAll(".bar button")].every((button) => {
			const box = button.getBoundingClientRect();
			return button.contains(document.elementFromPoint(box.right - 4, box.y + box.height / 2)) })`)
	}
	d.do(chromedp.EmulateViewport(1100, 800))

	d.click(fmt.Sprintf("[name=%q]", d.event("accra", "crowd0").ID))
	d.sees(".detail", "#crowd0")
	d.click("[name=real]")
	d.sees(".bar", "8 unhandled")
	d.click("nav [name=shift]")
	d.sees(".card:nth-of-type(3)", "#crowd0", "REAL")
	d.click("[name=all]")
	d.sees("h1", "1 alert unhandled")
	d.visit(viewerToken, "tab=shift")
	d.sees(".card:nth-of-type(1)", "UNHANDLED")
	d.await(`!document.querySelector(".sheet .button")`)
}

func TestTheCardOfACrowdThatReturnsAndLosesItsFeed(t *testing.T) {
	d := newDesk(t)
	d.crowd("tema", 17, 60, 0, "gig")
	d.crowd("tema", 20, 400, 0, "gig")
	d.silence("tema", 20.5, 48)
	d.until(19)
	id := d.event("tema", "gig").ID
	d.do(chromedp.Navigate(api.Alert{Region: "tema", Change: throng.Change{Event: &throng.Event{ID: id}}}.Linked(d.url).URL))
	d.do(chromedp.SendKeys(chromedp.CSS("[name=token]"), operatorToken+kb.Enter))
	d.click("[name=not-real]")
	d.sees(".event", "NOT REAL")
	d.until(20.5)
	d.sees(".detail", "still going on", "It has come back since it was marked not real, at 60 posts")
	d.sees(".event", "RETURNED")
	d.sees(".bar", "1 unhandled")
	d.await(`document.querySelector("[name=not-real]").ariaPressed === "false"`)
	d.until(24)
	d.sees(".event", "UNKNOWN")
	d.sees(".summary", "1 event may or may not be going on")
	d.click("nav [name=shift]")
	d.sees(".card", "Tema: feed silent since", "UNKNOWN", "Since Mon 22 Apr, 20:30")
}

func TestNothingThatOperatorsDoAtOneCardIsLost(t *testing.T) {
	d := newDesk(t)
	d.crowd("accra", 17, 100, 0, "gig")
	d.crowd("accra", 17, 100, 5, "derby")
	d.until(17.5)
	id := d.event("accra", "gig").ID
	d.visit(operatorToken, "")
	d.do(chromedp.SendKeys(chromedp.CSS("[name=find]"), id))
	d.lists(id)
	d.click(".event")

	d.do(chromedp.SendKeys(chromedp.CSS("[name=note]"), "Sold out."))
	d.doubleClick("[name=real]")
	d.sees(".desk", "The note is saved")
	d.do(chromedp.SendKeys(chromedp.CSS("[name=note]"), " Doors shut."))
	d.run(fmt.Sprintf(`fetch("v1/regions/accra/events/%s/review", {method: "PUT", headers: {Authorization: "Bearer %s"},
		body: '{"acknowledged": true, "note": "Sold out. Police told."}'})`, id, operatorToken)) // a colleague
	d.await(`document.querySelector("[name=acknowledge]").ariaPressed === "true"`)
	d.click("[name=save]")
	d.sees(".desk", "Both notes are kept")
	if e := d.event("accra", "gig"); e.Note != "Sold out. Police told. / Doors shut." || e.Verdict != api.Real {
		t.Errorf("it is handled as %+v", e.Handling)
	}

	d.doubleClick("[name=mute]")
	d.sees(".desk", "Muted: within 250 m")
	d.visit(viewerToken, "event="+id)
	d.sees(".handling", "Muted: within 250 m", "Doors shut")
	d.visit(operatorToken, "event="+id)
	d.click(".mute .link")
	d.await(`!document.querySelector(".mute")`)
	if mutes := must(d.client.Region(t.Context(), "accra")).Mutes; len(mutes) > 0 {
		t.Errorf("these mutes are left: %+v", mutes)
	}
}

func TestHealthTellsOfAlertsThatWereGivenUp(t *testing.T) {
	var mended atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	defer receiver.Close()
	path := filepath.Join(t.TempDir(), "webhooks.json")
	must(0, os.WriteFile(path, fmt.Appendf(nil, `[{"name": "pager", "url": %q, "secret": %q, "stages": ["opened", "over"]}]`, receiver.URL, strings.Repeat("k", 32)), 0o600))
	d := newDesk(t, must(webhook.Load(path))...)
	d.crowd("tema", 17, 100, 0, "gig")
	d.until(17.5)
	d.visit(operatorToken, "tab=health")
	d.sees(".card", "1 alert given up")
	mended.Store(true)
	d.until(19)
	d.sees(".bar", "Webhook pager missed 1 alert")
	d.await(`!document.querySelector(".card").innerText.includes("Well")`)
	d.click(".card .link")
	d.sees(".detail", "#gig")
	d.click(".status-light")
	d.click("[name=clear-pager]")
	d.sees(".card", "Well")
}

func TestHealthTellsOfAFeedThatFailsAndReturns(t *testing.T) {
	var mended atomic.Bool
	calls := "time,lat,lon\n" + time.Now().Add(-time.Minute).Format(time.RFC3339) + ",5.6,-0.19\n"
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			http.Error(w, `{"message": "<b>no entry</b>"}`, http.StatusForbidden)
			return
		}
		fmt.Fprint(w, calls)
	}))
	t.Cleanup(portal.Close)
	options := server.DefaultOptions()
	options.Feeds = []feeds.Feed{{
		Region: "accra", Name: "calls", Options: collect.Options{Every: time.Second},
		Source: func() (collect.Source, error) { return collect.NewDownload(collect.DownloadOptions{URL: portal.URL}) },
	}}
	d := deskWith(t, options)
	d.visit(viewerToken, "tab=health")
	d.sees(".bar", "Accra: calls is failing")
	d.sees(".card:nth-of-type(1)", "Collectors", "Failing for", "403 Forbidden: <b>no entry</b>")
	mended.Store(true)
	d.sees(".card:nth-of-type(1)", "Collecting", "just now")
	d.sees(".card:nth-of-type(2)", "Learning", "it should be watching by")
}
