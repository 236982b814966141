package throng_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

var background = context.Background()

// busyCity has an event of every kind, and its times are rounded so that many posts tie.
var busyCity = sync.OnceValues(func() (scenario, []throng.Known) {
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = 36, 2500, 5
	city, err := simulate.City(background, options)
	if err != nil {
		panic(err)
	}
	for i := range city.Posts.Time {
		city.Posts.Time[i] -= city.Posts.Time[i] % 300
	}
	return scenario{city.Posts, city.Zone, options.Centre, time.Unix(city.Posts.Time[0], 0).In(city.Zone)}, city.Known
})

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// reordered returns the same posts in another order, with other numbers for their tags and authors.
func (s scenario) reordered(seed uint64) scenario {
	var rows []int32
	for _, row := range rand.New(rand.NewPCG(seed, 0)).Perm(s.posts.Len()) {
		rows = append(rows, int32(row))
	}
	s.posts = post.Concat(s.posts.Select(rows))
	for i := range s.posts.Author {
		s.posts.Author[i] *= 2*seed + 0x9e3779b97f4a7c15
	}
	return s
}

func TestDetectFindsEveryKindOfEvent(t *testing.T) {
	city, planted := busyCity()
	city.bothWays(t, throng.DefaultDetectOptions(), func(t *testing.T, result *throng.Result) {
		for _, k := range planted {
			if !found(result, k) {
				t.Errorf("missed %s", k.Name)
			}
		}
		if others := len(result.Events) - len(planted); others > 4 {
			t.Errorf("%d other events in 36 days", others)
		}
	})
}

func TestEveryMethodCanProposeAlone(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	city := quietCity()
	crowd := city.gathering(45, 12, 1500)
	crowd.Duration, crowd.Tags = 8*time.Hour, []string{"concert", "music"}
	crowd.Centre.Lat -= 0.03 // far enough out to move the centroid
	city = city.with(crowd)
	for _, method := range throng.Methods() {
		options := throng.DefaultDetectOptions()
		options.Methods = []string{method}
		result := city.detect(t, options)
		if len(events(result.Events).between(crowd.Start, crowd.Start.Add(crowd.Duration)).rare()) == 0 {
			t.Errorf("%s alone missed the crowd", method)
		}
		for _, e := range result.Events {
			stray := e.End.Before(crowd.Start) || e.Start.After(crowd.Start.Add(crowd.Duration))
			if stray && e.RecurrenceDays >= 3650 || len(e.Evidence) != 1 || e.Evidence[0].Method != method {
				t.Errorf("%s alone gave an event at %v with evidence %v", method, e.Start, e.Evidence)
			}
		}
	}
}

func TestResultDependsOnlyOnThePosts(t *testing.T) {
	city, _ := busyCity()
	eachWay(t, func(t *testing.T, asLive bool) {
		options := throng.DefaultDetectOptions()
		options.AsLive, options.FalseAlarmDays, options.Samples = asLive, 1, 2
		want := asJSON(t, city.detect(t, options))
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		if asJSON(t, city.reordered(1).detect(t, options)) != want {
			t.Error("shuffled rows on one core gave another result")
		}
	})
}

// stream feeds the posts up to a time, in batches and watermarks of random sizes, and returns the news.
func (s scenario) stream(t *testing.T, until time.Time, seed uint64, restore bool) []throng.Change {
	t.Helper()
	options := throng.DefaultDetectOptions()
	options.FalseAlarmDays = 2
	detector, err := throng.NewDetector("city", s.zone, options)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var changes []throng.Change
	for from := s.first; from.Before(until); {
		to := from.Add(min(time.Duration(1+random.IntN(4000))*time.Minute, until.Sub(from)))
		batch := s
		batch.posts = s.posts.Between(from.Unix(), to.Unix())
		batch.posts = batch.reordered(seed).posts
		half := random.IntN(batch.posts.Len() + 1)
		detector.Add(batch.posts.Slice(half, batch.posts.Len()))
		detector.Add(batch.posts.Slice(0, half))
		news, err := detector.Advance(t.Context(), to)
		if err != nil {
			t.Fatal(err)
		}
		changes, from = append(changes, news...), to
		if restore {
			var snapshot bytes.Buffer
			if err := detector.Snapshot(&snapshot); err != nil {
				t.Fatal(err)
			}
			detector, err = throng.RestoreDetector(&snapshot)
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return changes
}

func TestNewsDependsOnNeitherBatchesNorRestartsNorTheFuture(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	city, _ := busyCity()
	want := city.stream(t, city.at(36, 0), 1, false)
	if got := city.stream(t, city.at(36, 0), 2, true); asJSON(t, got) != asJSON(t, want) {
		t.Error("other batches, with a restart after each, gave other news")
	}
	cut := city.at(27, 14).Add(20 * time.Minute)
	earlier := slices.DeleteFunc(want, func(c throng.Change) bool { return c.At.After(cut) })
	if got := city.stream(t, cut, 3, false); len(got) == 0 || asJSON(t, got) != asJSON(t, earlier) {
		t.Errorf("cutting the stream short gave %d changes, want the same first %d", len(got), len(earlier))
	}
}

// A young city gains cells all day, which what the judge has kept must not miss.
func TestNewsDoesNotDependOnHowOftenTheDetectorRests(t *testing.T) {
	t.Parallel()
	options := simulate.DefaultOptions()
	options.Seed, options.Days, options.PostsPerDay, options.Events = 6, 12, 600, 3
	city := must(simulate.City(t.Context(), options))
	news := func(every time.Duration) (changes []throng.Change) {
		detector, start := must(throng.NewDetector("city", city.Zone, throng.DefaultDetectOptions())), time.Unix(city.Posts.Time[0], 0).Truncate(time.Hour)
		detector.Add(city.Posts)
		for passed := every; passed <= 7*24*time.Hour; passed += every {
			changes = append(changes, must(detector.Advance(t.Context(), start.Add(passed)))...)
		}
		return changes
	}
	if hourly, weekly := news(time.Hour), news(7*24*time.Hour); len(weekly) == 0 || asJSON(t, hourly) != asJSON(t, weekly) {
		t.Errorf("%d changes with a watermark each hour, and %d with one", len(hourly), len(weekly))
	}
}

func TestAnEventOpensOnceAndClosesOnce(t *testing.T) {
	t.Parallel()
	city, _ := busyCity()
	stages := map[string]string{}
	for _, change := range city.stream(t, city.at(37, 0), 1, false) {
		if change.Event != nil {
			stages[change.Event.ID] += string(change.Stage[0])
		}
	}
	if len(stages) < 5 {
		t.Fatalf("only %d events", len(stages))
	}
	for id, life := range stages {
		if strings.ReplaceAll(life, "u", "") != "oc" || life[0] != 'o' || life[len(life)-1] != 'c' {
			t.Errorf("event %s went through %q", id, life)
		}
	}
}

func TestLatePostsReachOnlyTheBaseline(t *testing.T) {
	t.Parallel()
	city := quietCity()
	detector, err := throng.NewDetector("city", city.zone, throng.DefaultDetectOptions())
	if err != nil {
		t.Fatal(err)
	}
	detector.Add(city.posts.Between(0, city.at(30, 0).Unix()))
	if _, err := detector.Advance(t.Context(), city.at(30, 0)); err != nil {
		t.Fatal(err)
	}
	total := func() (sum int) {
		for _, n := range detector.Timeline().Observed {
			sum += n
		}
		return sum
	}
	before, late := total(), city.gathering(29, 12, 300)
	posts := make([]throng.Post, late.People)
	for i := range posts {
		posts[i] = throng.Post{Time: late.Start, Lat: late.Centre.Lat, Lon: late.Centre.Lon}
	}
	detector.Add(throng.NewPosts(posts))
	if got := total() - before; got != late.People {
		t.Errorf("the timeline gained %d, want %d", got, late.People)
	}
	detector.Add(city.posts.Between(city.at(30, 0).Unix(), city.at(31, 0).Unix()))
	if news, err := detector.Advance(t.Context(), city.at(31, 0)); err != nil || len(news) > 0 {
		t.Errorf("got %v, %v; want no news", news, err)
	}
}

func TestRestoreRefusesAnotherVersion(t *testing.T) {
	if _, err := throng.RestoreDetector(strings.NewReader("throng detector 999\n")); !errors.Is(err, throng.ErrSnapshotVersion) {
		t.Errorf("got %v", err)
	}
}

func TestDetectStopsWhenCancelled(t *testing.T) {
	for _, asLive := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		options := throng.DefaultDetectOptions()
		options.AsLive, options.Progress = asLive, func(_ string, done, _ int64) {
			if done == 3 {
				cancel()
			}
		}
		if _, err := throng.Detect(ctx, quietCity().data(t), options); !errors.Is(err, context.Canceled) {
			t.Errorf("as live %v: got %v", asLive, err)
		}
		cancel()
	}
}

func TestTinyInputsGiveNoEventsAndSayWhy(t *testing.T) {
	city := quietCity()
	for _, n := range []int{1, 2, 30, 900} {
		few := city
		few.posts = city.posts.Slice(0, n)
		for _, asLive := range []bool{false, true} {
			options := throng.DefaultDetectOptions()
			options.AsLive = asLive
			result := few.detect(t, options)
			if len(result.Events) > 0 || len(result.Unjudged) == 0 || !strings.Contains(asJSON(t, result), "at least 2 days") {
				t.Errorf("%d posts: %d events, unjudged %v, notes %q", n, len(result.Events), result.Unjudged, result.Notes)
			}
		}
	}
}

func TestWordsExplainAnEventWithNoTags(t *testing.T) {
	t.Parallel()
	city := quietCity()
	crowd := city.gathering(40, 12, 60)
	posts := make([]throng.Post, crowd.People)
	for i := range posts {
		posts[i] = throng.Post{Time: crowd.Start.Add(time.Duration(i) * time.Minute), Lat: crowd.Centre.Lat, Lon: crowd.Centre.Lon + float64(i)/1e5, Text: "Smoke! @someone ＠another https://example.com/x"}
	}
	posts[0].Text, posts[1].Text = "secret", "secret"
	city.posts = post.Concat(city.posts, throng.NewPosts(posts))
	result := city.detect(t, throng.DefaultDetectOptions())
	if e := wantOnly(t, result, crowd.Known())[0]; !slices.Equal(e.Words, []string{"smoke"}) || e.Samples != nil {
		t.Errorf("words = %q, samples = %q", e.Words, e.Samples)
	}
}

func TestParseFalseAlarms(t *testing.T) {
	for text, want := range map[string]float64{"1/30d": 30, "2/w": 3.5, "1/y": 365, "1 / 7 Days": 7, "0.5/d": 2} {
		if got, err := throng.ParseFalseAlarms(text); got != want || err != nil {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "30", "1/30", "0/d", "-1/d", "5/d", "1/30m", "nan/d", "1/1000y"} {
		if got, err := throng.ParseFalseAlarms(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func BenchmarkDetect(b *testing.B) {
	options := simulate.DefaultOptions()
	options.PostsPerDay = 20_000
	city, err := simulate.City(b.Context(), options)
	if err != nil {
		b.Fatal(err)
	}
	data := scenario{posts: city.Posts, zone: city.Zone}.data(b)
	for name, asLive := range map[string]bool{"archive": false, "live": true} {
		b.Run(name, func(b *testing.B) {
			options := throng.DefaultDetectOptions()
			options.AsLive = asLive
			for b.Loop() {
				if _, err := throng.Detect(b.Context(), data, options); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*city.Posts.Len())/b.Elapsed().Seconds(), "posts/s")
		})
	}
}

func TestOnePersonsPlaceIsNotTheOrigin(t *testing.T) {
	home := throng.Post{Time: time.Unix(1_700_000_000, 0), Lat: 52.51234, Lon: 13.41234, Author: "ada"}
	result := scenario{posts: throng.NewPosts([]throng.Post{home, home, home}), zone: time.UTC}.detect(t, throng.DefaultDetectOptions())
	if text := asJSON(t, result); strings.Contains(text, "52.512") || strings.Contains(text, "13.412") {
		t.Errorf("the result gives the place away: %s", text)
	}
}

func TestASilenceOfDecadesIsOneGap(t *testing.T) {
	t.Parallel()
	city := quietCity()
	detector, err := throng.NewDetector("city", city.zone, throng.DefaultDetectOptions())
	if err != nil {
		t.Fatal(err)
	}
	const decades = 1500 * 7 * 24 * time.Hour
	fortnight := city.posts.Between(0, city.at(14, 0).Unix())
	later := post.Concat(fortnight)
	for i := range later.Time {
		later.Time[i] += int64(decades.Seconds())
	}
	detector.Add(post.Concat(fortnight, later))
	news, err := detector.Advance(t.Context(), city.at(14, 0).Add(decades))
	if err != nil || len(news) != 2 || news[1].Gap == nil || !news[1].Gap.Start.Equal(news[0].Gap.Start) || news[1].Gap.End.Sub(city.first.Add(decades)).Abs() > time.Hour {
		t.Errorf("got %s, %v; want one gap, opened and closed", asJSON(t, news), err)
	}
}

func TestDetectRefusesAnEmptyRegion(t *testing.T) {
	data := &throng.Data{Regions: []throng.Region{{Name: "nowhere", Zone: time.UTC, Posts: &throng.Posts{}}}}
	if _, err := throng.Detect(t.Context(), data, throng.DefaultDetectOptions()); err == nil || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("got %v", err)
	}
}

func TestExcludingEverythingIsNotNoEvents(t *testing.T) {
	city, options := quietCity(), throng.DefaultDetectOptions()
	city.posts, options.Exclude = city.posts.Between(0, city.at(14, 0).Unix()), []throng.Known{{Start: city.first, End: city.at(14, 0)}}
	city.bothWays(t, options, func(t *testing.T, result *throng.Result) {
		last := len(result.Unjudged) - 1
		if last < 0 || result.Unjudged[last].Reason != event.Excluded || result.Unjudged[last].End.Before(city.at(13, 22)) {
			t.Errorf("unjudged: %v", result.Unjudged)
		}
	})
}

func TestASnapshotKeepsAFixedZone(t *testing.T) {
	zone, mark := time.FixedZone("somewhere", 5*3600+1800), time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)
	detector := must(throng.NewDetector("city", zone, throng.DefaultDetectOptions()))
	must(detector.Advance(t.Context(), mark))
	var snapshot bytes.Buffer
	must(0, detector.Snapshot(&snapshot))
	if got := must(throng.RestoreDetector(&snapshot)).JudgedUntil().String(); got != mark.In(zone).String() {
		t.Errorf("judged until %s", got)
	}
}

func TestAPileUpCanBeDeniedLater(t *testing.T) {
	t.Parallel()
	town, options := towntest.New(1, 30, 1000), throng.DefaultDetectOptions()
	for i := 0; i < len(town.Posts); i += 4 {
		town.Posts[i].At = field
	}
	for _, day := range []int{24, 28} {
		town.Gather(towntest.Crowd{From: at(day, 15), Hours: 1, People: 150, At: field})
	}
	detector := must(throng.NewDetector("town", time.UTC, options))
	detector.Add(town.Table())
	crowdsUntil := func(day int) (opened events) {
		for _, change := range must(detector.Advance(t.Context(), towntest.Time(at(day, 0)))) {
			if change.Stage == event.Opened && change.Event != nil {
				opened = append(opened, *change.Event)
			}
		}
		return opened.near(field, 200)
	}
	check(t, crowdsUntil(26).none("a crowd on the pile-up"))
	options.NotPileUps = []throng.Point{towntest.Plane.Unproject(field)}
	must(0, detector.SetOptions(options))
	check(t, crowdsUntil(30).one("a crowd at what is now a place"))
}

func TestADetectorRefusesASelectionThatItWouldIgnore(t *testing.T) {
	options := throng.DefaultDetectOptions()
	detector := must(throng.NewDetector("city", time.UTC, options))
	options.Selection.Kinds = []event.Kind{event.Lull}
	if _, err := throng.NewDetector("city", time.UTC, options); err == nil || detector.SetOptions(options) == nil {
		t.Error("it took one")
	}
	if _, err := detector.Forecast(throng.Place{}, 7); !errors.Is(err, throng.ErrTooFewDays) {
		t.Errorf("a forecast from no posts: %v", err)
	}
}
