package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/testkit/towntest"
)

// night is a town of two weeks that a server is told of hour by hour. Hours count from the midnight that begins its last day but one.
type night struct {
	site
	*towntest.Town
}

const nightsDay = 14

func hourOfNight(hour float64) time.Time { return towntest.Time(towntest.At(nightsDay, hour)) }

func newNight(t *testing.T, options Options) night {
	t.Parallel()
	s, _ := serve(t, options)
	must(s.PutRegion(t.Context(), "town", map[string]any{"tz": "UTC", "clock": "manual"}))
	return night{s, towntest.New(1, nightsDay+2, 1500).WithAuthors(50_000)}
}

// crowd gathers people so many metres east of the empty field.
func (n night) crowd(from, hours float64, people int, east float64, tag string) {
	at := geo.XY{X: towntest.Field.X + east, Y: towntest.Field.Y}
	n.Gather(towntest.Crowd{From: towntest.At(nightsDay, from), Hours: hours, People: people, At: at, Spread: 15, Tag: tag})
}

func (n night) region() throng.Region {
	return throng.Region{Name: "town", Zone: time.UTC, Posts: n.Table()}
}

// until sends the posts up to an hour, and has it judged even if they stop before.
func (n night) until(hour float64) {
	n.push(until(n.region(), hourOfNight(hour)), push.Options{})
	must(0, n.Watermark(n.t.Context(), "town", api.Watermark{Time: hourOfNight(hour)}))
	n.settled("town")
}

// alerts returns all that the server has raised. It may be called once, since it makes another region's alert its last.
func (n night) alerts() (alerts []api.Alert) {
	news := n.stream("/v1/alerts", "Last-Event-ID", "0")
	defer news.Close()
	n.push(smallCity(n.t, "last", 1), push.Options{})
	for alert := news.take(1)[0]; alert.Region != "last"; alert = news.take(1)[0] {
		alerts = append(alerts, alert)
	}
	return alerts
}

// inField returns the one event that is in the field.
func (n night) inField() api.EventState {
	n.t.Helper()
	events := slices.DeleteFunc(must(n.Events(n.t.Context(), "town")), func(e api.EventState) bool {
		return e.Scope != event.Local || towntest.Plane.Project(geo.Point{Lat: e.Lat, Lon: e.Lon}).To(towntest.Field) > 200
	})
	if len(events) != 1 {
		n.t.Fatalf("the field has %d events", len(events))
	}
	return events[0]
}

func TestCrowdsElsewhereDoNotStretchOneThatHasLeft(t *testing.T) {
	for name, c := range map[string]struct {
		tag    string
		every  float64
		crowds []int
	}{
		"they share its tag":       {"fair", 0.6, []int{400, 80, 400, 80, 400}},
		"they lift the whole town": {"", 0, slices.Repeat([]int{150}, 8)},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t, testOptions(t.TempDir()))
			n.crowd(21.5, 0.97, 80, 0, c.tag)
			for i, people := range c.crowds {
				n.crowd(22+c.every*float64(i), 1, people, 2500*float64(i+1), c.tag)
			}
			n.until(22.5 + 3.5)
			e := n.inField()
			if got := fmt.Sprint(e.Kind, " until ", e.End.Format("15:04"), ", open: ", e.Open); got != "surge until 22:30, open: false" || e.Observed > 80 {
				t.Errorf("got a %s, with %d people", got, e.Observed)
			}
		})
	}
}

// story writes the stages that some alerts tell of an event, without repeats.
func story(alerts []api.Alert, id string) string {
	var stages []string
	for _, alert := range alerts {
		switch e := alert.Event; {
		case e == nil || e.ID != id:
		case alert.Over:
			stages = append(stages, "over")
		case alert.Again != "":
			stages = append(stages, string(alert.Stage)+"-"+alert.Again)
		case e.Unknown:
			stages = append(stages, string(alert.Stage)+"-unknown")
		default:
			stages = append(stages, string(alert.Stage))
		}
	}
	return strings.Join(slices.Compact(stages), " ")
}

func TestADeadFeedLeavesACrowdUnknown(t *testing.T) {
	for name, c := range map[string]struct {
		leaves, dies, returns float64
		source, want          string
	}{
		"it has gone by the feed's return": {19, 18, 23, "", "opened updated updated-unknown over closed"},
		"it is still there":                {24, 18, 23, "", "opened updated updated-unknown updated over closed"},
		"the feed dies within a slot":      {19, 18.02, 23, "", "opened updated updated-unknown over closed"},
		"the feed never returns":           {19, 18, 99, "", "opened updated updated-unknown closed-unknown"},
		"only its own source dies":         {19, 18, 23, "photos", "opened updated updated-unknown over closed"},
		"only another source dies":         {19, 18, 23, "calls", "opened updated over closed"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t, testOptions(t.TempDir()))
			residents := len(n.Posts)
			n.crowd(17, c.leaves-17, int(100*(c.leaves-17)), 0, "")
			for i := range n.Posts {
				n.Posts[i].Source = map[bool]string{true: "calls", false: "photos"}[i < residents && i%3 > 0]
			}
			n.Thin(0, func(p towntest.Post) bool {
				hour := p.Hour - towntest.At(nightsDay, 0)
				return hour >= c.dies && hour < c.returns && (c.source == "" || c.source == p.Source)
			})
			n.until(22)
			if alerts, want := n.settled("town").Alerts, strings.Contains(c.want, "unknown"); len(alerts) == 0 || alerts[0].Unknown != want || alerts[0].Ongoing != want {
				t.Errorf("four hours into the silence, the open alerts are %+v", alerts)
			}
			n.until(47)
			if got := story(n.alerts(), n.inField().ID); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAHistoryMayFollowTheFirstLivePosts(t *testing.T) {
	for name, liveFrom := range map[string]float64{"on the same day": 16, "after a midnight": -2} {
		t.Run(name, func(t *testing.T) {
			n := newNight(t, testOptions(t.TempDir()))
			n.crowd(-54, 2, 200, 5000, "past")
			n.crowd(19, 1, 200, 0, "gig")
			whole := until(n.region(), hourOfNight(18))
			first := whole
			first.Posts = whole.Posts.Between(hourOfNight(liveFrom).Unix(), hourOfNight(18).Unix())
			n.push(first, push.Options{})
			n.push(until(whole, hourOfNight(liveFrom)), push.Options{History: true})
			if past := n.eventOf("past"); past.Observed < 190 {
				t.Errorf("the history's crowd is %+v", past)
			}
			n.until(24)
			alerts := n.alerts()
			if got := story(alerts, n.inField().ID); got != "opened updated over closed" || story(alerts, n.eventOf("past").ID) != "" {
				t.Errorf("the crowd went through %q, in %d alerts", got, len(alerts))
			}
		})
	}
}
