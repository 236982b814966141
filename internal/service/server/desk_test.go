package server

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

// concerts is a town with a crowd at each of two places, for two hours from the given time.
func concerts(t *testing.T, seed uint64, from time.Time) throng.Region {
	options := simulate.DefaultOptions()
	options.Seed, options.Days, options.PostsPerDay, options.Events = seed, 16, 1500, 0
	options.Start = clock.New(options.Zone).Date(from.Unix()) - 14
	city := simulated(t, "town", options)
	var crowd []throng.Post
	for i := range 240 {
		crowd = append(crowd, throng.Post{
			Time: from.Add(time.Duration(i) * 30 * time.Second), Lat: 52.5 + 0.05*float64(i%2) + 1e-5*float64(i%7), Lon: 13.45,
			Author: fmt.Sprint("fan", i), Tags: []string{[]string{"gig", "derby"}[i%2]}, Source: city.Posts.SourceNames[0],
		})
	}
	city.Posts = post.Concat(city.Posts, throng.NewPosts(crowd))
	city.Posts.Sort()
	return city
}

func until(region throng.Region, end time.Time) throng.Region {
	region.Posts = region.Posts.Between(0, end.Unix())
	return region
}

var evening = time.Date(2025, time.February, 11, 17, 0, 0, 0, time.UTC)

func (s site) eventOf(tag string) api.EventState {
	s.t.Helper()
	events := must(s.Events(s.t.Context(), "town"))
	at := slices.IndexFunc(events, func(e api.EventState) bool { return slices.Contains(e.Tags, tag) })
	if at < 0 {
		s.t.Fatalf("no event has the tag %s", tag)
	}
	return events[at]
}

// heard returns the stages in which everyone has been told of an event so far.
func (s site) heard(id string) (stages []string) {
	news := s.stream("/v1/alerts", "Last-Event-ID", "0")
	defer time.AfterFunc(time.Second, func() { news.Close() }).Stop()
	for _, alert := range news.take(math.MaxInt) {
		if alert.Event != nil && alert.Event.ID == id {
			stages = append(stages, map[bool]string{true: "over", false: string(alert.Stage)}[alert.Over])
		}
	}
	return slices.Compact(stages)
}

func TestACrowdThatOutlastsTheHistoryOpensAndIsSoonOver(t *testing.T) {
	s, city := serveTown(t, nil), concerts(t, 1, evening)
	hall := throng.Place{Name: "Canal Hall", Centre: throng.Point{Lat: 52.5, Lon: 13.45}, RadiusM: 100}
	s.push(until(city, evening.Add(time.Hour)), push.Options{History: true, Places: []throng.Place{hall}})
	region := s.push(until(city, evening.Add(2*time.Hour)), push.Options{}).Region
	gig := s.eventOf("gig")
	if !gig.Ongoing || gig.Place != hall.Name || len(region.Alerts) != 2 || region.State != api.Stale {
		t.Errorf("at its end the crowd is %+v, and the region is %s with %+v", gig, region.State, region.Alerts)
	}
	s.push(until(city, evening.Add(2*time.Hour+2*throng.Slot)), push.Options{})
	gig = s.eventOf("gig")
	if gig.Ongoing || !gig.Open || get[api.EventPage](s, town+"/events?ongoing=true").Total != 0 {
		t.Errorf("two slots later it is %+v", gig)
	}
	s.push(city, push.Options{})
	sameJSON(t, "its stages", s.heard(gig.ID), []string{"opened", "updated", "over", "closed"})

	if places := get[api.Places](s, town+"/places"); !slices.ContainsFunc(places.Places, func(p event.Site) bool { return p.Name == hall.Name && p.Events == 1 }) || len(places.Profiles) == 0 {
		t.Errorf("the places are %+v", places.Places)
	}
	whole, local := get[throng.PlaceForecast](s, town+"/forecast?days=2"), get[throng.PlaceForecast](s, town+"/forecast?place=Canal+Hall")
	if day := whole.Days[0].Expected; len(whole.Steps) != 48 || day < 800 || day > 1800 || local.Place != hall.Name || local.Days[0].Expected > day/10 {
		t.Errorf("the town's days are %+v, and the hall's %+v", whole.Days, local.Days)
	}
	s.expect(200, `"radius_m":300`, "GET", town+"/forecast?at=52.5,13.4,300m", "")
	s.expect(400, "at must be", "GET", town+"/forecast?at=here", "")
}

func TestARegionSaysWhetherItIsWatching(t *testing.T) {
	s, now := serveTown(t, nil), time.Now()
	city := concerts(t, 2, now.AddDate(0, 0, -1))
	if got := s.settled("town").State; got != api.Learning {
		t.Errorf("with no posts it is %s", got)
	}
	history := until(city, now)
	region := s.push(history, push.Options{History: true}).Region
	if region.JudgedUntil.After(now) {
		t.Errorf("the running slot was closed: it is judged until %v at %v", region.JudgedUntil, now)
	}
	s.expect(200, "accepted", "POST", town+"/posts", "time,lat,lon\n"+now.Format(time.RFC3339)+",52.5,13.4\n")
	must(0, s.Watermark(t.Context(), "town", api.Watermark{Time: now}))
	if got := s.settled("town"); got.State != api.Watching || got.Late != 0 {
		t.Errorf("it is %s (%s), with %d late posts", got.State, got.Reason, got.Late)
	}

	young := throng.Region{Name: "young", Zone: city.Zone, Posts: city.Posts.Between(now.Add(-20*time.Hour).Unix(), now.Unix())}
	s.push(young, push.Options{History: true})
	must(0, s.Watermark(t.Context(), "young", api.Watermark{Time: now}))
	if got := s.settled("young"); got.State != api.Learning {
		t.Errorf("with under a day it is %s (%s)", got.State, got.Reason)
	}
}

func TestVerdictsLastAndCanBeUndone(t *testing.T) {
	t.Parallel()
	options := testOptions(t.TempDir())
	s, stop := serve(t, options)
	s.push(until(concerts(t, 1, evening), evening.Add(time.Hour)), push.Options{})
	gig, derby := town+"/events/"+s.eventOf("gig").ID+"/review", town+"/events/"+s.eventOf("derby").ID+"/review"
	changes := s.stream("/v1/changes", "Authorization", "Bearer "+viewerToken)
	s.expect(200, `"acknowledged":true`, "PUT", gig, `{"acknowledged": true}`)
	if len(changes.take(1)) != 1 {
		t.Error("a viewer did not hear of it")
	}
	if alerts := s.settled("town").Alerts; alerts[0].Acknowledged == alerts[1].Acknowledged {
		t.Errorf("the alerts are %+v", alerts)
	}
	s.expect(200, `"acknowledged":true,"verdict":"real","note":"Sold out"`, "PUT", gig, `{"verdict": "real", "note": "Sold out"}`)
	s.expect(200, `"verdict":"not_real"`, "PUT", derby, `{"verdict": "not_real"}`)
	s.expect(422, "verdict", "PUT", derby, `{"verdict": "maybe"}`)
	s.expect(404, "no event", "PUT", town+"/events/none/review", `{"verdict": "real"}`)
	stop()

	s, _ = serve(t, options)
	s.expect(200, `"verdicts":{"real":1,"not_real":1}`, "GET", town+"/report", "")
	s.expect(200, "id", "DELETE", gig, "")
	s.expect(200, "id", "PUT", derby, `{"verdict": ""}`)
	if got := get[api.Report](s, town+"/report"); got.Verdicts != (api.Verdicts{}) || s.eventOf("gig").Handling != (api.Handling{}) {
		t.Errorf("after undoing: %+v", got.Handling)
	}
}

func TestAMuteSilencesOnlyWhatItCovers(t *testing.T) {
	t.Parallel()
	options, city := testOptions(t.TempDir()), concerts(t, 1, evening)
	s, stop := serve(t, options)
	s.push(until(city, evening), push.Options{History: true})
	s.expect(400, "needs a tag", "POST", town+"/mutes", `{"for": "1h"}`)
	s.expect(200, `"tag":"gig"`, "POST", town+"/mutes", `{"tag": "#Gig", "for": "1h"}`)
	stop()

	s, _ = serve(t, options)
	s.push(until(city, evening.Add(time.Hour)), push.Options{})
	gig, derby := s.eventOf("gig"), s.eventOf("derby")
	if !gig.Muted || derby.Muted || len(s.heard(gig.ID)) > 0 {
		t.Errorf("muted: the gig %v, the derby %v", gig.Muted, derby.Muted)
	}
	s.expect(204, "", "DELETE", town+"/mutes/"+s.settled("town").Mutes[0].ID, "")
	s.expect(200, "until", "POST", town+"/mutes", `{"centre": {"lat": 52.55, "lon": 13.45}, "radius_m": 300, "for": "1h"}`)
	s.push(city, push.Options{})
	sameJSON(t, "the gig's stages", s.heard(gig.ID), []string{"opened", "updated", "over", "closed"})
	sameJSON(t, "the derby's stages", s.heard(derby.ID), []string{"opened", "updated", "over", "closed"})
}
