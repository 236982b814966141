package server

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/service/webhook"
	"github.com/throng/throng/internal/testkit/towntest"
)

const openedAndOver = `"stages": ["opened", "over"]`

// withReceiver returns a server's options with one webhook, which has the given filters.
func withReceiver(t *testing.T, filters string) (Options, *receiver) {
	desk, options := newReceiver(t), testOptions(t.TempDir())
	must(0, os.WriteFile(desk.config, []byte(strings.Replace(string(must(os.ReadFile(desk.config))), "{", "{"+filters+", ", 1)), 0o600))
	options.Webhooks = must(webhook.Load(desk.config))
	return options, desk
}

// delivered returns what the receiver has once nothing waits for it.
func (s site) delivered(desk *receiver) (alerts []api.Alert) {
	eventually(s.t, "nothing waits for the webhook", func() bool { return get[status](s, "/v1/status").Webhooks[0].Pending == 0 })
	desk.locked(func() bool { alerts = slices.Clone(desk.alerts); return true })
	return alerts
}

func (n night) review(body string) {
	n.t.Helper()
	n.expect(http.StatusOK, "reviewed_at", "PUT", town+"/events/"+n.inField().ID+"/review", body)
}

func TestACrowdAlertsAgainIfItReturnsOrOutgrowsItsReview(t *testing.T) {
	for name, c := range map[string]struct {
		from        float64
		people      int
		again, want string
	}{
		"400 come hours later": {20, 400, api.Returned, "opened over opened-returned over"},
		"as many come back":    {20, 60, api.Returned, "opened over opened-returned over"},
		"400 join it":          {17.5, 400, api.Grown, "opened opened-grown over"},
		"as many join it":      {17.5, 60, "", "opened over"},
	} {
		t.Run(name, func(t *testing.T) {
			options, desk := withReceiver(t, openedAndOver)
			n := newNight(t, options)
			n.crowd(17, 0.5, 60, 0, "")
			n.crowd(c.from, 0.5, c.people, 0, "")
			n.until(17.5)
			n.review(`{"verdict": "not_real", "note": "A coach"}`)
			n.until(c.from + 0.5)
			e, holds := n.inField(), c.again == ""
			if e.Again != c.again || e.Handled() != holds || e.Note != "A coach" || !holds && (e.Lapsed.Verdict != api.NotReal || e.Lapsed.Observed != 60) {
				t.Errorf("it is handled as %+v", e.Handling)
			}
			if open, shift := n.settled("town").Alerts[0], get[api.Shift](n.site, "/v1/shift"); open.Acknowledged != holds || shift.GoingOn[0].Unhandled == holds {
				t.Errorf("the region has it as %+v, and the shift as %+v", open, shift.GoingOn[0])
			}
			n.review(`{"acknowledged": true}`)
			n.until(30)
			if e := n.inField(); !e.Acknowledged || (e.Verdict == api.NotReal) != holds {
				t.Errorf("acknowledged anew, it ends as %+v", e.Handling)
			}
			if got := story(n.delivered(desk), e.ID); got != c.want {
				t.Errorf("the webhook heard %q, want %q", got, c.want)
			}
		})
	}
}

func TestACrowdThatReturnsUnderAMuteAlertsWhenThatEnds(t *testing.T) {
	options, desk := withReceiver(t, openedAndOver)
	n := newNight(t, options)
	n.crowd(17, 0.5, 60, 0, "gig")
	n.crowd(20, 2, 400, 0, "gig")
	n.until(19)
	n.review(`{"acknowledged": true}`)
	n.expect(http.StatusOK, "until", "POST", town+"/mutes", `{"tag": "gig", "for": "1h"}`)
	for _, c := range []struct {
		hour    float64
		waiting int
		want    string
	}{{21, 0, "opened over"}, {21.25, 1, "opened over opened-returned"}} {
		n.until(c.hour)
		if got, shift := story(n.delivered(desk), n.inField().ID), get[api.Shift](n.site, "/v1/shift"); got != c.want || shift.Waiting != c.waiting {
			t.Errorf("at hour %v the webhook has heard %q, and %d alerts wait", c.hour, got, shift.Waiting)
		}
		for _, mute := range n.settled("town").Mutes {
			n.expect(http.StatusNoContent, "", "DELETE", town+"/mutes/"+mute.ID, "")
		}
	}
}

func TestTheShiftHasEveryUnhandledAlertOfEveryRegion(t *testing.T) {
	n := newNight(t, testOptions(t.TempDir()))
	n.crowd(-54, 1, 100, 0, "history")
	for i := range 9 {
		n.crowd(18+1.5*float64(i), 1, 100, 1500*float64(i), fmt.Sprint("crowd", i))
	}
	n.Thin(0, func(p towntest.Post) bool {
		return p.Hour >= towntest.At(nightsDay, 10) && p.Hour < towntest.At(nightsDay, 14)
	})
	n.push(until(n.region(), hourOfNight(0)), push.Options{History: true})
	n.until(30.5)
	summary := func() string {
		shift := get[api.Shift](n.site, "/v1/shift")
		var lists []string
		for _, list := range [][]api.Entry{shift.GoingOn, shift.Unhandled, shift.Past} {
			var names []string
			for _, entry := range list {
				if entry.Gap != nil {
					names = append(names, "gap")
				} else if entry.Region == "town" {
					names = append(names, strings.TrimPrefix(entry.Event.Tags[0], "crowd"))
				}
			}
			lists = append(lists, strings.Join(names, " "))
		}
		return fmt.Sprint(shift.Waiting, " waiting: ", strings.Join(lists, " | "))
	}
	sameJSON(t, "the shift", summary(), "9 waiting: 8 | 7 6 5 4 3 2 1 0 | gap")
	n.expect(http.StatusOK, "real", "PUT", town+"/events/"+n.eventOf("crowd1").ID+"/review", `{"verdict": "real"}`)
	n.expect(http.StatusOK, "note", "PUT", town+"/events/"+n.eventOf("crowd2").ID+"/review", `{"note": "Who was this?"}`)
	other := n.push(smallCity(t, "other", 1), push.Options{}).Region
	sameJSON(t, "with a verdict, and another region", summary(), fmt.Sprint(8+len(must(n.Events(t.Context(), other.Name))), " waiting: 8 | 7 6 5 4 3 2 0 | 1 gap"))
	n.expect(http.StatusNoContent, "", "DELETE", "/v1/regions/other", "")
	sameJSON(t, "without that region", summary(), "8 waiting: 8 | 7 6 5 4 3 2 0 | 1 gap")
}

func TestAWebhookHearsAnEventOpenWhenItGrowsStrongEnoughAndAGapEnd(t *testing.T) {
	options, desk := withReceiver(t, openedAndOver+`, "min_recurrence_days": 30000`)
	options.PublicURL = "https://desk.example/throng/"
	n := newNight(t, options)
	n.crowd(17, 1, 9, 0, "")
	n.crowd(18, 1, 400, 0, "")
	n.Thin(0, func(p towntest.Post) bool {
		return p.Hour >= towntest.At(nightsDay, 34) && p.Hour < towntest.At(nightsDay, 38)
	})
	n.until(18)
	weak := n.inField()
	if weak.RecurrenceDays >= 30000 {
		t.Fatalf("it is strong from the start: %+v", weak)
	}
	n.until(40)
	var got []string
	for _, alert := range n.delivered(desk) {
		got = append(got, fmt.Sprint(alert.Stage, " ", alert.Over, " ", strings.TrimPrefix(alert.URL, "https://desk.example/throng/#region=town&")))
	}
	sameJSON(t, "the alerts", got, []string{"opened false event=" + weak.ID, "updated true event=" + weak.ID, "opened false tab=health", "closed false tab=health"})
	if first := n.stream("/v1/alerts", "Last-Event-ID", "0").take(1)[0]; first.Stage != event.Opened || !strings.HasSuffix(first.URL, weak.ID) {
		t.Errorf("the stream begins with %+v", first)
	}
}

func TestAlertsThatWereGivenUpStayInTheHealth(t *testing.T) {
	options, desk := withReceiver(t, openedAndOver)
	options.Live.Redelivery = retry.Policy{First: time.Millisecond, Longest: time.Millisecond}
	desk.down, desk.status = true, http.StatusBadRequest
	n := newNight(t, options)
	n.crowd(17, 1, 100, 0, "")
	n.until(18)
	n.delivered(desk)
	desk.locked(func() bool { desk.down = false; return true })
	n.until(20)
	health := func() api.Webhook { return get[status](n.site, "/v1/status").Webhooks[0] }
	if heard, got := story(n.delivered(desk), n.inField().ID), health(); heard != "over" || got.Reason != "" || got.GivenUp.Alerts != 1 || got.GivenUp.Event != n.inField().ID {
		t.Errorf("it heard %q, and its health is %+v", heard, got)
	}
	n.expect(http.StatusOK, `throng_webhook_given_up{webhook="desk"} 1`, "GET", "/metrics", "")
	n.expect(http.StatusNotFound, "no webhook", "DELETE", "/v1/webhooks/none/given-up", "")
	n.expect(http.StatusNoContent, "", "DELETE", "/v1/webhooks/desk/given-up", "")
	sameJSON(t, "the health once cleared", health(), api.Webhook{Name: "desk"})
}

func TestRequestsThatCrossLoseNoNoteAndMakeOneMute(t *testing.T) {
	n := newNight(t, testOptions(t.TempDir()))
	n.crowd(17, 1, 100, 0, "gig")
	n.until(18)
	id, names := n.inField().ID, []string{"Ada", "Ben", "Cem", "Dee"}
	var operators sync.WaitGroup
	for i, name := range names {
		operators.Go(func() {
			n.expect(http.StatusOK, name, "PUT", town+"/events/"+id+"/review", fmt.Sprintf(`{"note": %q, "note_was": ""}`, name))
			n.expect(http.StatusOK, "until", "POST", town+"/mutes", fmt.Sprintf(`{"tag": "gig", "for": "%dh"}`, i+1))
		})
	}
	operators.Wait()
	sameJSON(t, "the note's parts", slices.Sorted(strings.SplitSeq(n.inField().Note, " / ")), names)
	n.expect(http.StatusConflict, "someone else", "PUT", town+"/events/"+id+"/review", fmt.Sprintf(`{"note": %q, "note_was": ""}`, strings.Repeat("x", api.MaxNote)))
	mutes := n.settled("town").Mutes
	if len(mutes) != 1 || time.Until(mutes[0].Until) < 3*time.Hour {
		t.Errorf("the mutes are %+v", mutes)
	}
	sameJSON(t, "the event's mutes", get[api.Report](n.site, town+"/report").Mutes[id], mutes)
}
