package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/testkit/towntest"
)

// stadiumTown has four games of a size in one field, and then one of six times that, which at first looks like them.
func stadiumTown() throng.Region {
	town := towntest.New(1, 25, 600)
	crowd := func(from, hours float64, people int) {
		for range people {
			town.Posts = append(town.Posts, towntest.Post{Hour: from + hours*town.Float64(), At: town.Around(towntest.Field, 40)})
		}
	}
	for _, day := range []int{8, 11, 14, 17} {
		crowd(towntest.At(day, 18), 2, 60)
	}
	crowd(towntest.At(23, 17), 4, 360)
	return throng.Region{Name: "town", Zone: time.UTC, Posts: town.Table()}
}

func TestAGameThatOutgrowsTheOthersOpensForThoseWhoWantSurprises(t *testing.T) {
	t.Parallel()
	options, desk := withReceiver(t, `"novelty": ["surprise"]`)
	s, _ := serve(t, options)
	must(s.PutRegion(t.Context(), "town", map[string]any{"tz": "UTC", "clock": "manual"}))
	s.push(stadiumTown(), push.Options{})
	s.settled("town")

	all := get[api.EventPage](s, town+"/events?order=time").Events
	if len(all) != 5 {
		t.Fatalf("got %d events, want the five games", len(all))
	}
	final, fourth := all[0], all[1]
	if final.Novelty != event.Surprise || fourth.Novelty != event.Routine || !strings.Contains(fourth.Because, "others here") {
		t.Fatalf("the last two games are %s (%s) and %s (%s)", fourth.Novelty, fourth.Because, final.Novelty, final.Because)
	}
	for query, wanted := range map[string][]event.Novelty{
		"routine": {event.Routine}, "surprise": {event.Surprise}, "planned": {event.Planned},
		"planned,routine": {event.Routine}, "routine&novelty=surprise": {event.Routine, event.Surprise},
	} {
		want := slices.DeleteFunc(slices.Clone(all), func(e api.EventState) bool { return !slices.Contains(wanted, e.Novelty) })
		sameJSON(t, query, get[api.EventPage](s, town+"/events?order=time&novelty="+query), api.EventPage{Events: want, Total: len(want)})
	}

	untilTheEnd := func(path string) (alerts []api.Alert) {
		news := s.stream(path, "Last-Event-ID", "0")
		defer news.Close()
		for over := false; !over; {
			alert := news.take(1)[0]
			alerts, over = append(alerts, alert), alert.Event.ID == final.ID && alert.Stage == event.Closed
		}
		return alerts
	}
	firstOf := func(alerts []api.Alert, id string) string {
		if at := slices.IndexFunc(alerts, func(a api.Alert) bool { return a.Event.ID == id }); at >= 0 {
			return fmt.Sprint(alerts[at].Stage, " as ", alerts[at].Event.Novelty)
		}
		return "nothing"
	}
	everything, surprises := untilTheEnd("/v1/alerts"), untilTheEnd("/v1/alerts?novelty=surprise")
	got := []string{firstOf(everything, fourth.ID), firstOf(everything, final.ID), firstOf(surprises, fourth.ID), firstOf(surprises, final.ID)}
	if want := []string{"opened as routine", "opened as routine", "nothing", "opened as surprise"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	sameJSON(t, "the region's own stream", untilTheEnd(town+"/events?novelty=surprise"), surprises)
	desk.gets(t, "town", changesIn(surprises))
}

func TestAnUnknownNoveltyIsRefused(t *testing.T) {
	s := serveTown(t, nil)
	for _, path := range []string{town + "/events", "/v1/alerts"} {
		s.expect(http.StatusBadRequest, "choose from surprise, continuing, explained, planned, routine", "GET", path+"?novelty=routine,odd", "")
	}
	s.expect(http.StatusOK, `"enum":["`+strings.Join(event.NoveltyNames(), `","`)+`"]`, "GET", "/openapi.json", "")
}
