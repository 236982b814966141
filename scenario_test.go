package throng_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
	"github.com/throng/throng/stat/negbin"
)

// quietCity has no events. Its ten weeks begin on Monday 3 February 2025 in
// Berlin, whose clocks go forward on day 55.
var quietCity = sync.OnceValue(func() scenario { return newScenario("2025-02-03", 70) })

type scenario struct {
	posts  *post.Posts
	zone   *time.Location
	centre geo.Point
	first  time.Time
}

func newScenario(start string, days int) scenario {
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = days, 1500, 0
	if err := options.Start.UnmarshalText([]byte(start)); err != nil {
		panic(err)
	}
	city, err := simulate.City(background, options)
	if err != nil {
		panic(err)
	}
	first, _ := time.ParseInLocation(time.DateOnly, start, city.Zone)
	return scenario{city.Posts, city.Zone, options.Centre, first}
}

func (s scenario) at(day, hour int) time.Time {
	return time.Date(s.first.Year(), s.first.Month(), s.first.Day()+day, hour, 0, 0, 0, s.zone)
}

// gathering is a crowd of two hours, a kilometre or so from the centre.
func (s scenario) gathering(day, hour, people int) simulate.Gathering {
	centre := geo.NewPlane(s.centre).Unproject(geo.XY{X: 930, Y: -740})
	return simulate.Gathering{Name: "crowd", Centre: centre, Start: s.at(day, hour), Duration: 2 * time.Hour, People: people}
}

func (s scenario) with(gatherings ...simulate.Gathering) scenario {
	s.posts = simulate.Plant(s.posts, 1, gatherings...)
	return s
}

func (s scenario) without(drop func(i int, at time.Time) bool) scenario {
	var rows []int32
	for i, unix := range s.posts.Time {
		if !drop(i, time.Unix(unix, 0)) {
			rows = append(rows, int32(i))
		}
	}
	s.posts = s.posts.Select(rows)
	return s
}

func (s scenario) data(t testing.TB) *throng.Data {
	t.Helper()
	options := throng.DefaultReadOptions()
	options.Zone = s.zone
	data, err := throng.NewData(s.posts, options)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (s scenario) detect(t testing.TB, options throng.DetectOptions) *throng.Result {
	t.Helper()
	result, err := throng.Detect(t.Context(), s.data(t), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// bothWays checks the scenario as an archive and as a stream.
func (s scenario) bothWays(t *testing.T, options throng.DetectOptions, check func(*testing.T, *throng.Result)) {
	t.Helper()
	datasets.Long(t)
	t.Parallel()
	eachWay(t, func(t *testing.T, asLive bool) {
		options.AsLive = asLive
		check(t, s.detect(t, options))
	})
}

func eachWay(t *testing.T, run func(t *testing.T, asLive bool)) {
	t.Helper()
	t.Run("archive", func(t *testing.T) { run(t, false) })
	t.Run("live", func(t *testing.T) {
		datasets.Long(t) // a stream fits a model for every day
		run(t, true)
	})
}

// wantOnly checks that each happening is exactly one event, which it returns, and that the rest are no more than chance gives.
func wantOnly(t *testing.T, result *throng.Result, happenings ...throng.Known) (matches events) {
	t.Helper()
	others := events(result.Events)
	for _, k := range happenings {
		matching := events(result.Events).where(k.Matches)
		if err := matching.one(k.Name); err != nil {
			t.Fatal(err)
		}
		matches, others = append(matches, matching...), others.where(func(e throng.Event) bool { return !k.Matches(e) })
	}
	due := float64(len(result.Days)) / throng.DefaultDetectOptions().FalseAlarmDays
	most := negbin.Mixture{{Dist: negbin.Dist{Mean: due, Shape: negbin.PoissonShape}, Weight: 1}}.Quantile(0.99)
	check(t, others.number(0, most, "chance"), others.rare().none("chance"))
	return matches
}

func check(t *testing.T, faults ...error) {
	t.Helper()
	if err := errors.Join(faults...); err != nil {
		t.Error(err)
	}
}

func (list events) between(from, to time.Time) events {
	return list.during(towntest.Hours(from), to.Sub(from).Hours())
}

// nothingOn checks that a day has no event or gap, and the others no more than chance gives.
func (s scenario) nothingOn(day int) func(*testing.T, *throng.Result) {
	return func(t *testing.T, result *throng.Result) {
		t.Helper()
		wantOnly(t, result)
		check(t, events(result.Events).between(s.at(day, 0), s.at(day+1, 0)).none("the day"))
		if len(result.Gaps) > 0 {
			t.Errorf("gaps: %v", result.Gaps)
		}
	}
}

func onlyChance(t *testing.T, result *throng.Result) {
	t.Helper()
	wantOnly(t, result)
}

func found(result *throng.Result, k throng.Known) bool {
	return slices.ContainsFunc(result.Events, k.Matches)
}

func TestClocksGoingForwardAreNothing(t *testing.T) {
	quietCity().bothWays(t, throng.DefaultDetectOptions(), quietCity().nothingOn(55))
}

func TestClocksGoingBackAreNothing(t *testing.T) {
	city := newScenario("2025-09-22", 42)
	city.bothWays(t, throng.DefaultDetectOptions(), city.nothingOn(34))
}

func TestARepeatedHourThatHoldsDoubleIsNothing(t *testing.T) {
	t.Parallel()
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events, options.Start = 35, 20_000, 0, 20360 // from 29 September 2025
	city, err := simulate.City(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	back := time.Date(2025, time.October, 26, 1, 0, 0, 0, time.UTC).Unix()
	for i, unix := range city.Posts.Time {
		if unix >= back && unix < back+3600 {
			city.Posts.Time[i] -= 3600
		}
	}
	s := scenario{posts: city.Posts, zone: city.Zone, first: time.Date(2025, time.September, 29, 0, 0, 0, 0, city.Zone)}
	s.nothingOn(27)(t, s.detect(t, throng.DefaultDetectOptions()))
}

func TestSlowDoublingIsNothing(t *testing.T) {
	city, random := quietCity(), rand.New(rand.NewPCG(1, 1))
	city.without(func(_ int, at time.Time) bool {
		return random.Float64() > 0.5+0.5*at.Sub(city.first).Hours()/(70*24)
	}).bothWays(t, throng.DefaultDetectOptions(), onlyChance)
}

func TestSilenceIsAGapAndNoLull(t *testing.T) {
	city := quietCity()
	from, to := city.at(40, 9).Add(7*time.Minute), city.at(41, 15).Add(7*time.Minute)
	city.without(func(_ int, at time.Time) bool { return at.After(from) && at.Before(to) }).
		bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
			wantOnly(t, result)
			check(t, events(result.Events).between(from, to.Add(time.Hour)).none("the silence"))
			if len(result.Gaps) != 1 || result.Gaps[0].Start.Sub(from).Abs() > throng.Slot || result.Gaps[0].End.Sub(to).Abs() > throng.Slot {
				t.Errorf("gaps = %v, want one from %v to %v", result.Gaps, from, to)
			}
			if day := result.Days[40]; day.Score != nil {
				t.Errorf("a day that is mostly a gap scored %v", *day.Score)
			}
		})
}

func TestOneSourceOfTwoFallingSilent(t *testing.T) {
	city := quietCity()
	crowd := city.gathering(50, 18, 120)
	city = city.with(crowd)
	city.without(func(i int, at time.Time) bool { return city.posts.Source[i] == 0 && at.After(city.at(40, 13)) }).
		bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
			wantOnly(t, result, crowd.Known())
			if len(result.Gaps) != 1 || result.Gaps[0].Source != city.posts.SourceNames[0] {
				t.Errorf("gaps = %v, want one of the silent source", result.Gaps)
			}
		})
}

func TestOneAccountIsNoCrowd(t *testing.T) {
	city := quietCity()
	still, roaming := city.gathering(40, 12, 500), city.gathering(45, 12, 500)
	still.Tags, roaming.Tags, roaming.Route = []string{"buynow"}, []string{"buynow"}, geo.XY{X: 6000}
	city = city.with(still, roaming)
	for i := range city.posts.Len() {
		near := geo.Distance(city.posts.Point(i), still.Centre) < 400 && city.posts.Time[i] >= still.Start.Unix() && city.posts.Time[i] < city.at(40, 14).Unix()
		along := city.posts.Time[i] >= roaming.Start.Unix() && city.posts.Time[i] < city.at(45, 14).Unix() &&
			geo.Distance(geo.Point{Lat: city.posts.Point(i).Lat}, geo.Point{Lat: still.Centre.Lat}) < 400
		if near || along {
			city.posts.Author[i] = 12345
		}
	}
	city.bothWays(t, throng.DefaultDetectOptions(), onlyChance)
}

func TestAnEventNeitherEchoesNorHidesItsRepeats(t *testing.T) {
	city := quietCity()
	crowds := []simulate.Gathering{city.gathering(35, 18, 400), city.gathering(36, 18, 60), city.gathering(42, 18, 60)}
	city.with(crowds...).bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
		wantOnly(t, result, crowds[0].Known(), crowds[1].Known(), crowds[2].Known())
	})
}

func TestANewVenueAlertsThenBecomesNormal(t *testing.T) {
	city := quietCity()
	var evenings []simulate.Gathering
	for day := 30; day < 70; day++ {
		evenings = append(evenings, city.gathering(day, 19, 50))
	}
	city.with(evenings...).bothWays(t, throng.DefaultDetectOptions(), becomesNormal(city, 30, event.Surge))
}

func TestAClosedStreetAlertsThenBecomesNormal(t *testing.T) {
	city := quietCity()
	var days []simulate.Gathering
	for day := range 35 {
		busy := city.gathering(day, 9, 150)
		busy.Duration = 10 * time.Hour
		days = append(days, busy)
	}
	city.with(days...).bothWays(t, throng.DefaultDetectOptions(), becomesNormal(city, 35, event.Lull))
}

func becomesNormal(city scenario, changeDay int, kind event.Kind) func(*testing.T, *throng.Result) {
	return func(t *testing.T, result *throng.Result) {
		t.Helper()
		there := events(result.Events).where(func(e throng.Event) bool {
			return e.Scope == event.Local && geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, city.gathering(0, 0, 0).Centre) <= 500
		})
		check(t, there.between(city.first, city.at(changeDay, 0).Add(-6*time.Hour)).none("the weeks before"),
			there.of(kind).between(city.at(changeDay, 0), city.at(changeDay+2, 0)).number(1, 2, "the change"),
			there.between(city.at(changeDay+21, 0), city.at(len(result.Days), 0)).none("the weeks after"))
	}
}

func TestAFairOfThreeDaysIsOneEvent(t *testing.T) {
	city := quietCity()
	fair := city.gathering(40, 10, 1500)
	fair.Duration, fair.Tags = 80*time.Hour, []string{"fair"}
	city.with(fair).bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
		known := fair.Known()
		known.LongestHours = 90
		e := wantOnly(t, result, known)[0]
		if geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, fair.Centre) > 50 || e.End.Sub(e.Start) < 70*time.Hour || e.Kind != event.Surge || e.Tags[0] != "fair" {
			t.Errorf("got a %s from %v to %v, tagged %v", e.Kind, e.Start, e.End, e.Tags)
		}
	})
}

func TestAParadeIsOneLongThinEvent(t *testing.T) {
	city := quietCity()
	parade := city.gathering(40, 12, 600)
	parade.Duration, parade.Route = 3*time.Hour, geo.XY{X: 3000}
	city.with(parade).bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
		if e := wantOnly(t, result, parade.Known())[0]; e.RadiusM < 800 || e.Observed < 450 {
			t.Errorf("got %d people within %v m, want most of the route", e.Observed, e.RadiusM)
		}
	})
}

func TestPlannedEventsAreLabelled(t *testing.T) {
	city := quietCity()
	planned, other := city.gathering(40, 18, 80), city.gathering(44, 12, 80)
	options := throng.DefaultDetectOptions()
	options.Planned = []throng.Known{planned.Known()}
	city.with(planned, other).bothWays(t, options, func(t *testing.T, result *throng.Result) {
		wantOnly(t, result, planned.Known(), other.Known())
		for _, e := range result.Events {
			if (e.Planned == "crowd") != planned.Known().Matches(e) {
				t.Errorf("the event at %v is labelled %q", e.Start, e.Planned)
			}
		}
	})
}

func TestExcludedSpansStayOutOfTheBaseline(t *testing.T) {
	t.Parallel()
	city := quietCity()
	var evenings []simulate.Gathering
	for day := 28; day <= 56; day++ {
		evenings = append(evenings, city.gathering(day, 19, 50))
	}
	city, last := city.with(evenings...), evenings[len(evenings)-1].Known()
	options := throng.DefaultDetectOptions()
	if found(city.detect(t, options), last) {
		t.Fatal("four weeks of evenings did not become normal")
	}
	options.Exclude = []throng.Known{{Start: city.at(28, 0), End: city.at(57, 0), Centre: last.Centre, RadiusM: 200}}
	if !found(city.detect(t, options), last) {
		t.Error("the excluded evenings still count as normal")
	}
}

func TestPileUpsCountOnlyCitywide(t *testing.T) {
	t.Parallel()
	city := quietCity()
	burst := city.gathering(40, 15, 45)
	burst.Spots = []geo.Point{burst.Centre}
	city = city.with(burst)
	city.posts.Author = nil
	for i := 0; i < city.posts.Len(); i += 4 {
		city.posts.Lat[i], city.posts.Lon[i] = geo.ToE7(burst.Centre.Lat), geo.ToE7(burst.Centre.Lon)
	}
	options := throng.DefaultDetectOptions()
	result := city.detect(t, options)
	if pileUps := result.Regions[0].PileUps; len(pileUps) == 0 || geo.Distance(pileUps[0], burst.Centre) > 10 || found(result, burst.Known()) {
		t.Errorf("pile-ups = %v, want %v and no event there", pileUps, burst.Centre)
	}
	options.NotPileUps = []geo.Point{burst.Centre}
	if pileUps := city.detect(t, options).Regions[0].PileUps; slices.ContainsFunc(pileUps, func(p geo.Point) bool { return geo.Distance(p, burst.Centre) < 100 }) {
		t.Errorf("the user's word was not taken: %v", pileUps)
	}
}

func TestDatesWithNoTimesGiveWholeDays(t *testing.T) {
	city := quietCity()
	crowd := city.gathering(57, 18, 150)
	city = city.with(crowd)
	city.posts.Flags = slices.Repeat([]post.Flag{post.DateOnly}, city.posts.Len())
	for i, unix := range city.posts.Time {
		year, month, day := time.Unix(unix, 0).In(city.zone).Date()
		city.posts.Time[i] = time.Date(year, month, day, 0, 0, 0, 0, city.zone).Unix()
	}
	city.bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
		known := crowd.Known()
		known.LongestHours = 24
		if e := wantOnly(t, result, known)[0]; !e.Start.Equal(city.at(57, 0)) || !e.End.Equal(city.at(58, 0)) || len(result.Gaps) > 0 {
			t.Errorf("got an event from %v to %v and gaps %v, want day 57 alone", e.Start, e.End, result.Gaps)
		}
	})
}

func TestRowsThatStandForThousandsAreNotThousandsOfChances(t *testing.T) {
	t.Parallel()
	city, random := quietCity(), rand.New(rand.NewPCG(1, 1))
	city = city.without(func(_ int, at time.Time) bool { return at.After(city.at(28, 0)) })
	city.posts.Author, city.posts.Weight = nil, make([]uint32, city.posts.Len())
	options := throng.DefaultDetectOptions()
	for i := range city.posts.Weight {
		city.posts.Weight[i] = 1
	}
	plain := len(city.detect(t, options).Events)
	for i := range city.posts.Weight {
		city.posts.Weight[i] = uint32(1000 + random.IntN(8000))
	}
	if weighted := len(city.detect(t, options).Events); weighted > plain+2 {
		t.Errorf("%d events, against %d with the same rows unweighted", weighted, plain)
	}
}

func TestOneKeenPosterDoesNotPlaceATopicAtHome(t *testing.T) {
	t.Parallel()
	city := quietCity()
	home := city.gathering(40, 12, 0).Centre
	var posts []throng.Post
	for i := range 200 {
		p := throng.Post{Time: city.at(40, 12).Add(time.Duration(i) * 20 * time.Second), Lat: home.Lat, Lon: home.Lon, Author: "keen", Text: "#eclipse"}
		if i%5 == 0 {
			p.Author, p.Lat = strconv.Itoa(i), city.centre.Lat+float64(i-100)/2000
		}
		posts = append(posts, p)
	}
	city.posts = post.Concat(city.posts, throng.NewPosts(posts))
	result := city.detect(t, throng.DefaultDetectOptions())
	if !slices.ContainsFunc(result.Events, func(e throng.Event) bool { return e.Kind == event.Topic && e.Scope == event.Citywide }) {
		t.Errorf("got %s, want a citywide topic", asJSON(t, result.Events))
	}
}
