package throng_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/testkit/towntest"
)

// ask runs a detection at an hour, on the posts before another.
func ask(t *testing.T, town *towntest.Town, postsUntil, now float64, s throng.Selection, previous *throng.Result) *throng.Result {
	options := throng.DefaultDetectOptions()
	s.Now = towntest.Time(now)
	options.Selection, options.Previous, options.Methods = s, previous, []string{"scan"}
	return scenario{posts: town.Table().Between(0, towntest.Time(postsUntil).Unix()), zone: time.UTC}.detect(t, options)
}

func TestAFeedThatHasStoppedIsNoQuietDay(t *testing.T) {
	t.Parallel()
	town, day := towntest.New(1, 20, 400), throng.Selection{Since: "24h"}
	yesterday, afterExport := ask(t, town, at(15, 7), at(15, 7), day, nil), ask(t, town, at(15, 0), at(15, 7), day, nil)
	weeksLater := ask(t, town, at(15, 7), at(70, 7), day, yesterday)
	for name, c := range map[string]struct {
		postsUntil, now float64
		selection       throng.Selection
		previous        *throng.Result
		age             string // if it has stopped
	}{
		"alive":                      {at(16, 7), at(16, 7), day, yesterday, ""},
		"an export at each midnight": {at(16, 0), at(16, 7), day, afterExport, ""},
		"stopped days ago":           {at(13, 12), at(16, 12), day, nil, "3 days ago"},
		"stopped last evening":       {at(15, 20), at(16, 7), day, yesterday, "11 hours ago"},
		"a week asked for each day":  {at(15, 12), at(16, 7), throng.Selection{Since: "7d"}, yesterday, "19 hours ago"},
		"since a date":               {at(13, 12), at(16, 12), throng.Selection{Since: "2024-04-21"}, nil, "3 days ago"},
		"still dead months later":    {at(15, 12), at(100, 12), day, weeksLater, "85 days ago"},
		"an archive":                 {at(15, 12), at(900, 0), day, yesterday, ""},
		"its last day on purpose":    {at(13, 12), at(16, 12), throng.Selection{Since: "24h", Until: throng.UntilEnd}, nil, ""},
	} {
		result := ask(t, town, c.postsUntil, c.now, c.selection, c.previous)
		if stopped := c.age != ""; result.JudgedEnough() == stopped || result.Regions[0].Period.Stale != stopped || !strings.Contains(strings.Join(result.Notes, ""), c.age) {
			t.Errorf("%s: %+v, %q", name, result.Regions[0].Period, result.Notes)
		}
	}
}

func TestARowFromTheFutureMovesNeitherThePeriodNorAForecast(t *testing.T) {
	t.Parallel()
	for _, perDay := range []int{30, 1000} {
		town := towntest.New(1, 21, perDay)
		town.Gather(towntest.Crowd{From: at(20, 22), Hours: 2, People: 60, At: field})
		town.Gather(towntest.Crowd{From: at(41, 0), Hours: 1, People: 1})
		data, options := scenario{posts: town.Table(), zone: time.UTC}.data(t), throng.DefaultDetectOptions()
		options.Selection.Since = "24h"
		for _, options.AsLive = range []bool{false, true} {
			result := must(throng.Detect(t.Context(), data, options))
			check(t, events(result.Events).near(field, 100).one("the last evening's crowd"))
			if timeline := result.Regions[0].Timeline; !result.JudgedEnough() || len(timeline.Observed) != 24 || total(timeline.Observed[22:]) < 60 {
				t.Errorf("the period is %+v, and the timeline %v", result.Regions[0].Period, timeline)
			}
		}
		if first := must(throng.Forecast(t.Context(), data, throng.DefaultForecastOptions())).Forecasts[0].Steps[0]; !first.Start.Equal(towntest.Time(at(21, 0))) {
			t.Errorf("the forecast starts with %+v", first)
		}
	}
}

func TestAnEventThatDroppedOutIsNotNewAgain(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, 20, 400)
	town.Gather(towntest.Crowd{From: at(16, 15), Hours: 2, People: 60, At: field})
	week := throng.Selection{Since: "7d"}
	first := ask(t, town, at(17, 7), at(17, 7), week, nil)
	without := ask(t, town, at(18, 7), at(18, 7), throng.Selection{Since: "24h"}, first)
	again := events(ask(t, town, at(19, 7), at(19, 7), week, without).Events).near(field, 100)
	check(t, events(without.Events).near(field, 100).none("the day without it"), again.one("the crowd"))
	if !slices.ContainsFunc(again, func(e throng.Event) bool { return e.Status == event.Same && e.ID == first.Events[0].ID }) {
		t.Errorf("got %+v", again)
	}
}

func TestSilenceIsNoLullWhereTheFeedIsOftenOut(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, 28, 600)
	out := []int{1, 2, 4, 7, 9, 10, 15, 18, 19, 21, 24}
	town.Thin(0, func(p towntest.Post) bool { return slices.Contains(out, p.Day()) && int(p.Hour)%24/8 == 1 })
	data, options := scenario{posts: town.Table(), zone: time.UTC}.data(t), throng.DefaultDetectOptions()
	for _, options.AsLive = range []bool{false, true} {
		result := must(throng.Detect(t.Context(), data, options))
		check(t, events(result.Events).of(event.Lull).rare().none("the outages"))
		if !options.AsLive && len(result.Gaps) < len(out)-3 {
			t.Errorf("%d gaps", len(result.Gaps))
		}
	}
}
