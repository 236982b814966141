package judge_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/stat/negbin"
)

var at, field = towntest.At, towntest.Field

func poisson(mean float64) negbin.Mixture {
	return negbin.Mixture{{Dist: negbin.Dist{Mean: mean, Shape: negbin.PoissonShape}, Weight: 1}}
}

func TestStrength(t *testing.T) {
	unweighted := judge.DefaultParams()
	unweighted.SizeWeight = 0
	for _, c := range []struct {
		kind                 event.Kind
		observed, mean, want float64
	}{
		{event.Surge, 10, 2, 9.9761}, // -scipy.stats.poisson.logsf(9, 2)
		{event.Lull, 0, 12, 12},
		{event.Lull, 0, 4, 0}, // too few were due
		{event.Surge, 10, 11, 0},
		{event.Lull, 12, 11, 0},
	} {
		if got := unweighted.Strength(c.kind, c.observed, poisson(c.mean)); math.Abs(got-c.want) > 1e-3 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// days returns a hundred days with so many chance peaks each, and so many real ones.
func days(byChance, happenings int, p judge.Params) []judge.Day {
	random, list := rand.New(rand.NewPCG(1, 1)), make([]judge.Day, 100)
	for i := range list {
		list[i] = judge.Day{Usual: 3000, Watched: 3000}
		for n := range byChance + happenings {
			over := random.ExpFloat64() / p.Slope
			if n >= byChance {
				over = 40 * random.Float64()
			}
			list[i].Peaks = append(list[i].Peaks, judge.Peak{Strength: p.NotableOn(3000) + over})
		}
	}
	return list
}

func TestTheCutFollowsChanceAndNotEvents(t *testing.T) {
	p := judge.DefaultParams()
	for _, c := range []struct{ byChance, happenings int }{{5, 0}, {100, 0}, {20, 3}} {
		tail := judge.Calibrate(days(c.byChance, c.happenings, p), 3000, 30, p).Tails[judge.LocalSurges]
		alarms := 30 * float64(c.byChance) * math.Exp(-p.Slope*(tail.Needed-p.NotableOn(3000)))
		if share := p.Shares[judge.LocalSurges] + p.Shares[judge.TagBursts] + p.Shares[judge.TagsInPlaces] + p.Shares[judge.WordBursts]; alarms < 0.7*share || alarms > 1.3*share {
			t.Errorf("%+v: %.2f false alarms in 30 days, want %.2f", c, alarms, share)
		}
	}
}

func TestWithinFindsTheCrowdInADay(t *testing.T) {
	town := towntest.New(1, 21, 1000)
	var centre geo.XY // where nobody ever is, a crowd is as unlikely in a day as in two hours
	town.Gather(towntest.Crowd{From: at(15, 14), Hours: 2, People: 80, At: centre, Spread: 40})
	j := stagetest.Judge(town)
	day := j.Test(stagetest.Surge(centre, 300, towntest.Span(at(15, 0), 24)))
	if crowd := j.Within(&day, day.Span); crowd.Span != towntest.Span(at(15, 14), 2) || crowd.Observed < 80 || crowd.Strength <= day.Strength {
		t.Errorf("got %+v", crowd)
	}
	if peaks := judge.Peaks([]judge.Finding{day, j.Within(&day, day.Span)}, j.Params.NotableOn(1000)); len(peaks) != 1 || peaks[0].Span.Len() != 8 {
		t.Errorf("peaks: %v", peaks)
	}
}

func TestACrowdOutweighsAHandfulThatIsRarer(t *testing.T) {
	p, handful, crowd := judge.DefaultParams(), poisson(0.05), poisson(25.5)
	if handful.LogAtLeast(5) >= crowd.LogAtLeast(60) {
		t.Fatal("the handful is not the rarer")
	}
	if few, many := p.Strength(event.Surge, 5, handful), p.Strength(event.Surge, 60, crowd); few >= many {
		t.Errorf("5 people have a strength of %.1f, and 60 of %.1f", few, many)
	}
}

func TestAVenueNeedsLessEvidence(t *testing.T) {
	p, arena, list := judge.DefaultParams(), counts.Around(field, 150), days(20, 0, judge.DefaultParams())
	for day := 0; day < len(list); day += 5 {
		game := judge.Peak{Square: arena, Span: towntest.Span(at(day, 19), 2), Strength: 60, Ratio: 50}
		game.BusyDays, game.Chances = 19, 19
		list[day].Peaks = append(list[day].Peaks, game)
	}
	scale := judge.Calibrate(list, 3000, 30, p)
	for name, c := range map[string]struct {
		place geo.XY
		from  float64
		event bool
	}{
		"at the venue": {field, at(52, 19), true}, "at an hour with no games": {field, at(52, 9), false},
		"out of season": {field, at(180, 19), false}, "elsewhere": {towntest.Centre, at(52, 19), false},
	} {
		f := judge.Finding{Claim: stagetest.Surge(c.place, 150, towntest.Span(c.from, 2)), Observed: 10, Forecast: poisson(0.5)}
		f.Strength = scale.Tails[judge.LocalSurges].Needed - 2
		if score, needed := scale.Score(&f); score >= scale.Cut != c.event || f.Strength >= needed != c.event {
			t.Errorf("a faint crowd %s: a score of %.1f against %.1f, and a strength of %.1f against %.1f", name, score, scale.Cut, f.Strength, needed)
		}
	}
}

// plain is a strength that is an event in any town, and faint one that is none.
const plain, faint = 25, 8

func TestAProtestIsAsPlainOnItsTenthNight(t *testing.T) {
	town := towntest.New(1, 38, 400)
	for day := 28; day < 38; day++ {
		town.Gather(towntest.Crowd{From: at(day, 19), Hours: 2, People: 80, At: field, Spread: 40})
	}
	j := stagetest.Judge(town)
	for day := 28; day < 38; day++ {
		if f := j.Test(stagetest.Surge(field, 200, towntest.Span(at(day, 19), 2))); f.Strength < plain {
			t.Errorf("night %d: %v against %.1f has a strength of %.1f", day-27, f.Observed, f.Forecast.Mean(), f.Strength)
		}
	}
}

func TestASilentFeedIsNoLull(t *testing.T) {
	for share, isLull := range map[float64]bool{0: false, 0.3: true} {
		town := towntest.New(1, 21, 2000)
		town.Thin(share, func(p towntest.Post) bool { return p.Hour >= at(15, 10) && p.Hour < at(15, 16) })
		f := stagetest.Judge(town).Test(judge.Claim{Kind: event.Lull, Span: towntest.Span(at(15, 10), 6)})
		if isLull && f.Strength < plain || !isLull && f.Strength > faint {
			t.Errorf("with %v of the posts, the strength is %.1f", share, f.Strength)
		}
	}
}

func TestATagInAPlaceIsSetAgainstItsUseElsewhere(t *testing.T) {
	for name, c := range map[string]struct {
		metres float64
		local  bool
	}{"used only there": {300, true}, "used all over town": {math.Inf(1), false}} {
		town, span := towntest.New(1, 21, 2000), towntest.Span(at(15, 10), 6)
		for i := range town.Posts {
			p := &town.Posts[i]
			if bursts := p.Hour >= at(15, 10) && p.Hour < at(15, 16) && p.At.To(towntest.Centre) < c.metres; bursts || i%20 == 0 {
				p.Tags = []string{"noise"}
			}
		}
		claim := stagetest.Topic("noise", span)
		claim.Subject.Square = counts.Around(towntest.Centre, 300)
		if f := stagetest.Judge(town).Test(claim); c.local && f.Strength < plain || !c.local && f.Strength > faint {
			t.Errorf("%s: %v against %.1f has a strength of %.1f", name, f.Observed, f.Forecast.Mean(), f.Strength)
		}
	}
}
