package throng_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

// checkRates runs event-free cities and checks that recurrence means what it says: from 0.5 to
// 1.3 times the stated rate, give or take what so few alarms leave to chance.
func checkRates(t *testing.T, cities uint64, city func(seed uint64) scenario) {
	t.Helper()
	options := throng.DefaultDetectOptions()
	options.FalseAlarmDays = 3
	days, alarms := 0.0, map[float64]float64{3: 0, 7: 0, 30: 0}
	for seed := range cities {
		result := city(seed).detect(t, options)
		days += float64(len(result.Days))
		for _, e := range result.Events {
			for stated := range alarms {
				if e.Score >= math.Log(stated) {
					alarms[stated]++
				}
			}
		}
	}
	for stated, seen := range alarms {
		due := days / stated
		t.Logf("1/%vd: %v false alarms in %v days, %.2f times the stated rate", stated, seen, days, seen/due)
		if seen < 0.5*due-math.Sqrt(due) || seen > 1.3*due+math.Sqrt(due) {
			t.Fail()
		}
	}
}

func TestFalseAlarmRateInSimulatedCities(t *testing.T) {
	datasets.Long(t)
	for _, c := range []struct {
		perDay, days int
		cities       uint64
	}{{300, 120, 10}, {3000, 70, 10}, {150_000, 49, 2}} {
		t.Run(strconv.Itoa(c.perDay), func(t *testing.T) {
			t.Parallel()
			checkRates(t, c.cities, func(seed uint64) scenario {
				options := simulate.DefaultOptions()
				options.Seed, options.Days, options.PostsPerDay, options.Events = 100+seed, c.days, c.perDay, 0
				city := must(simulate.City(t.Context(), options))
				return scenario{posts: city.Posts, zone: city.Zone}
			})
		})
	}
}

const week, uberWeeks = 7 * 24 * 3600, 13

// shuffledUber returns cities with New York's real texture and no events: each
// pickup keeps its place and its time of the week, and moves to a random week.
func shuffledUber(t *testing.T) func(seed uint64) scenario {
	t.Helper()
	data, err := throng.Read(t.Context(), datasets.Posts(t, "uber-nyc-2014"), throng.DefaultReadOptions())
	if err != nil {
		t.Fatal(err)
	}
	region := data.Regions[0]
	return func(seed uint64) scenario {
		posts, random, first := post.Concat(region.Posts), rand.New(rand.NewPCG(seed, 1)), region.Posts.Time[0]
		for i, unix := range posts.Time {
			posts.Time[i] = first + (unix-first)%week + week*random.Int64N(uberWeeks)
		}
		posts.Sort()
		return scenario{posts: posts, zone: region.Zone, first: time.Unix(first, 0)}
	}
}

func TestFalseAlarmRateOnRealTexture(t *testing.T) { checkRates(t, 6, shuffledUber(t)) }

// planted adds 60 crowds from the fifth week on, each where and when a random post was.
func (s scenario) planted(seed uint64, strength float64) (scenario, []throng.Known) {
	random := rand.New(rand.NewPCG(seed, 7))
	var crowds []simulate.Gathering
	var list []throng.Known
	for len(crowds) < 60 {
		i := random.IntN(s.posts.Len())
		crowd := simulate.Gathering{Centre: s.posts.Point(i), Start: time.Unix(s.posts.Time[i], 0), Duration: time.Duration(60+random.IntN(121)) * time.Minute}
		if since := crowd.Start.Add(crowd.Duration).Unix() - s.first.Unix(); since < 4*week || since > uberWeeks*week {
			continue
		}
		usual, other := 0.0, crowd
		for w := range int64(uberWeeks) {
			other.Start = time.Unix(s.first.Unix()+(s.posts.Time[i]-s.first.Unix())%week+w*week, 0)
			usual += float64(other.Present(s.posts)) / uberWeeks
		}
		crowd.People = simulate.CrowdSize(usual, strength)
		crowds, list = append(crowds, crowd), append(list, crowd.Known())
	}
	return s.with(crowds...), list
}

func TestPlantedCrowdsOnRealTexture(t *testing.T) {
	t.Parallel()
	shuffled := shuffledUber(t)
	for _, c := range []struct {
		strength                    float64
		asLive                      bool
		seeds                       uint64
		found, others, delayMinutes float64
	}{{25, false, 4, 55, 4, 0}, {25, true, 4, 53, 4, 100}, {100, true, 1, 59, 7, 35}} {
		options := throng.DefaultDetectOptions()
		options.AsLive = c.asLive
		var found, others, delay float64
		for seed := range c.seeds {
			city, list := shuffled(42+seed).planted(seed, c.strength)
			score := evaluate.ScoreResult(city.detect(t, options), list, evaluate.DefaultPerDay)
			found, others = found+float64(score.PlacesFound)/float64(c.seeds), others+float64(score.OtherEvents)/float64(c.seeds)
			if c.asLive {
				delay += *score.MedianDelayMinutes / float64(c.seeds)
			}
		}
		t.Logf("%+v: found %v, with %v others and a median delay of %v minutes", c, found, others, delay)
		if found < c.found || others > c.others || delay > c.delayMinutes {
			t.Fail()
		}
	}
}
