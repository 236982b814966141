package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/intern"
)

// town is what stays the same from day to day.
type town struct {
	Options
	plane  geo.Plane
	venues []venue

	vocabulary intern.Names // every tag of an ordinary day
	anywhere   []int32      // tags of no topic
	weather    []int32      // the weather bot's tags
	jobs       []int32      // the job bot's tags
}

type venue struct {
	at      geo.XY
	spreadM float64
	rates   [hoursPerWeek]float64 // mean sittings in each hour from Sunday 00:00
	ownTag  int32
	tags    []int32
	words   []string
}

func newTown(o Options) *town {
	rng := newRand(o.Seed, townStream)
	t := &town{Options: o, plane: geo.NewPlane(o.Centre)}
	t.anywhere = t.tagIDs(strings.Fields("love photooftheday city happy friends travel selfie mood"))
	t.weather = t.tagIDs([]string{"weather", "forecast"})
	t.jobs = t.tagIDs([]string{"jobs", "hiring"})

	districts := make([]geo.XY, 12) // the first is the centre
	for i := 1; i < len(districts); i++ {
		districts[i] = scatter(rng, geo.XY{}, 3000)
	}
	count := max(40, 4*math.Sqrt(float64(o.PostsPerDay)))
	for _, trade := range trades() {
		for range int(trade.share * count) {
			t.addVenue(rng, trade, scatter(rng, favourite(rng, districts), 800))
		}
	}
	t.scaleRates()
	return t
}

func (t *town) tagIDs(names []string) []int32 {
	ids := make([]int32, len(names))
	for i, name := range names {
		ids[i] = t.vocabulary.ID(name)
	}
	return ids
}

func (t *town) addVenue(rng *rand.Rand, trade trade, at geo.XY) {
	v := venue{
		at: at, spreadM: trade.spreadM, rates: trade.week(rng.NormFloat64() * 0.6),
		ownTag: t.vocabulary.ID(fmt.Sprintf("%sspot%d", trade.tags[0], len(t.venues))),
		tags:   t.tagIDs(trade.tags), words: trade.words,
	}
	// One venue in eight has a weekly fixture, such as a market or a quiz night. It is no event.
	if rng.IntN(8) == 0 {
		start := rng.IntN(7)*24 + 9 + rng.IntN(12)
		for hour := range 2 + rng.IntN(2) {
			v.rates[start+hour] += 6
		}
	}
	popularity := math.Exp(rng.NormFloat64())
	for hour := range v.rates {
		v.rates[hour] *= popularity
	}
	t.venues = append(t.venues, v)
}

// scaleRates makes the venues give PostsPerDay between them.
func (t *town) scaleRates() {
	total := 0.0
	for i := range t.venues {
		for _, rate := range t.venues[i].rates {
			total += rate
		}
	}
	scale := 7 * float64(t.PostsPerDay) * (1 - repeatChance) / total
	for i := range t.venues {
		for hour := range hoursPerWeek {
			t.venues[i].rates[hour] *= scale
		}
	}
}

// scatter returns a point from a round normal distribution.
func scatter(rng *rand.Rand, centre geo.XY, spreadM float64) geo.XY {
	return geo.XY{X: centre.X + rng.NormFloat64()*spreadM, Y: centre.Y + rng.NormFloat64()*spreadM}
}

// favourite picks an item, the earlier ones more often.
func favourite[T any](rng *rand.Rand, items []T) T { return items[skewed(rng, len(items))] }

func skewed(rng *rand.Rand, n int) int {
	u := rng.Float64()
	return int(u * math.Sqrt(u) * float64(n))
}
