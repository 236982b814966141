package throng_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/datasets"
	"github.com/throng/throng/internal/evaluate"
	"github.com/throng/throng/internal/simulate"
	"github.com/throng/throng/post"
)

// checkRates runs ten event-free cities and checks that recurrence means what it says.
func checkRates(t *testing.T, city func(seed uint64) scenario) {
	t.Helper()
	options := throng.DefaultDetectOptions()
	options.FalseAlarmDays = 7
	days, alarms := 0, map[float64]float64{7: 0, 30: 0}
	for seed := range uint64(10) {
		result := city(seed).detect(t, options)
		days += len(result.Days)
		for _, e := range result.Events {
			for stated := range alarms {
				if e.RecurrenceDays >= stated {
					alarms[stated]++
				}
			}
		}
	}
	for stated, seen := range alarms {
		ratio := seen * stated / float64(days)
		if t.Logf("1/%vd: %v false alarms in %d days, %.2f times the stated rate", stated, seen, days, ratio); ratio < 1.0/3 || ratio > 1.5 {
			t.Fail()
		}
	}
}

func TestFalseAlarmRateInSimulatedCities(t *testing.T) {
	t.Parallel()
	checkRates(t, func(seed uint64) scenario {
		options := simulate.DefaultOptions()
		options.Seed, options.Days, options.PostsPerDay, options.Events = 100+seed, 70, 3000, 0
		city, err := simulate.City(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		return scenario{posts: city.Posts, zone: city.Zone}
	})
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

func TestFalseAlarmRateOnRealTexture(t *testing.T) { checkRates(t, shuffledUber(t)) }

// planted adds 60 crowds from the fifth week on, each where and when a random post was.
func (s scenario) planted(strength float64) (scenario, []throng.Known) {
	random := rand.New(rand.NewPCG(7, 7))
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
	city := shuffledUber(t)(42)
	for _, c := range []struct {
		strength      float64
		asLive        bool
		found, others int
		delayMinutes  float64
	}{{25, false, 54, 5, 0}, {25, true, 48, 6, 120}, {100, true, 58, 6, 45}} {
		options := throng.DefaultDetectOptions()
		options.AsLive = c.asLive
		withCrowds, list := city.planted(c.strength)
		score := evaluate.ScoreResult(withCrowds.detect(t, options), list, evaluate.DefaultPerDay)
		if score.PlacesFound < c.found || score.OtherEvents > c.others {
			t.Errorf("%+v: found %d, with %d others", c, score.PlacesFound, score.OtherEvents)
		} else if c.asLive && *score.MedianDelayMinutes > c.delayMinutes {
			t.Errorf("%+v: a median delay of %v minutes", c, *score.MedianDelayMinutes)
		}
	}
}

// Where counts are in the hundreds, squares that one venue fills vary far more than the rest.
func TestFalseAlarmsInAVeryBusyCity(t *testing.T) {
	t.Parallel()
	options := simulate.DefaultOptions()
	options.Seed, options.Days, options.PostsPerDay, options.Events = 3, 49, 100_000, 0
	city, err := simulate.City(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	strict := strictOptions()
	strict.Methods = []string{"scan"}
	noEvents(t, scenario{posts: city.Posts, zone: city.Zone}.detect(t, strict))
}
