package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

const (
	// More planted crowds than this would become part of what is usual.
	trialsPerDay = 2
	// A crowd is planted no nearer to another on the same or the next day.
	apartM = 1000
	// drawsPerTrial bounds the search for a free site.
	drawsPerTrial = 50
)

// PlantOptions says what crowds to plant.
type PlantOptions struct {
	Sizes    []int // numbers of people, rising
	Trials   int   // the most crowds of each size
	Duration time.Duration
	Seed     uint64
}

// DefaultPlantOptions returns forty crowds of two hours, from 5 people to 2,000.
func DefaultPlantOptions() PlantOptions {
	return PlantOptions{
		Sizes:  []int{5, 7, 10, 15, 20, 30, 50, 80, 120, 200, 400, 1000, 2000},
		Trials: 40, Duration: 2 * time.Hour, Seed: 1,
	}
}

// Validate says what is wrong with the options, if anything.
func (o PlantOptions) Validate() error {
	switch {
	case len(o.Sizes) == 0 || !slices.IsSorted(o.Sizes) || o.Sizes[0] < 1 || slices.Max(o.Sizes) > 100000:
		return errors.New("the sizes of planted crowds must rise, from 1 to at most 100000")
	case o.Trials < 1 || o.Trials > 1000:
		return errors.New("the number of planted crowds must be from 1 to 1000")
	case o.Duration < time.Minute || o.Duration > 8*time.Hour:
		return errors.New("a planted crowd must last from 1m to 8h")
	}
	return nil
}

// Sensitivity is how large a crowd must be for the live detector to catch it in one region.
type Sensitivity struct {
	Region  string  `json:"region"`
	Minutes float64 `json:"minutes"` // that each crowd lasts
	Trials  int     `json:"trials"`
	// Sizes ends once nine crowds in ten are caught, and half in each group of sites.
	Sizes []Size `json:"sizes"`
	// Half and Most are the smallest sizes caught half the time, and nine times in ten. 0 is none of those tried.
	Half int `json:"half"`
	Most int `json:"most"`
	// Sites splits the trials by how busy their place and time already were, the quietest first.
	Sites []Sites `json:"sites"`
}

// Size is what became of the crowds of one size.
type Size struct {
	People int `json:"people"`
	Caught int `json:"caught"`
	// MedianDelayMinutes runs from the start of a crowd to its alert, over those that were caught.
	MedianDelayMinutes *float64 `json:"median_delay_minutes"`
}

// Sites is a group of trials. It says nothing of where they were, since each is the spot of someone's post.
type Sites struct {
	Name   string `json:"name"`
	Trials int    `json:"trials"`
	// MedianPresent is the number of real posts within 200 m during a trial.
	MedianPresent int   `json:"median_present"`
	Caught        []int `json:"caught"` // for each of Sizes
	Half          int   `json:"half"`
}

type trial struct {
	simulate.Gathering
	present int
}

// measureSensitivity plants crowds of each size at the same sites, and replays the region as if live.
func (r *Report) measureSensitivity(ctx context.Context, region throng.Region, o PlantOptions, detect throng.DetectOptions) error {
	progress := detect.Progress
	detect.AsLive = true
	replay := func(stage string, posts *post.Posts) (*throng.Result, error) {
		detect.Progress = func(_ string, done, total int64) { progress.Report(stage, done, total) }
		planted := region
		planted.Posts = posts
		return throng.Detect(ctx, &throng.Data{Regions: []throng.Region{planted}}, detect)
	}
	untouched, err := replay("choosing sites", region.Posts)
	if err != nil {
		return err
	}
	r.describe(Detect, untouched.Regions, untouched.Notes)
	trials := drawTrials(region, untouched, o)
	if len(trials) == 0 {
		return errors.New("there is nowhere to plant a crowd: that needs a few days of posts with exact places and times")
	}
	s := &Sensitivity{Region: region.Name, Minutes: o.Duration.Minutes(), Trials: len(trials), Sites: groupSites(trials)}
	for _, people := range o.Sizes {
		crowds, list := make([]simulate.Gathering, len(trials)), make([]throng.Known, len(trials))
		for i, t := range trials {
			t.People = people
			crowds[i], list[i] = t.Gathering, t.Known()
		}
		result, err := replay(fmt.Sprintf("crowds of %d", people), simulate.Plant(region.Posts, o.Seed, crowds...))
		if err != nil {
			return err
		}
		if s.add(people, ScoreResult(result, list, math.MaxInt32).Outcomes) {
			break
		}
	}
	r.Sensitivity = s
	return nil
}

// add records the outcomes of one size, and reports whether larger ones would tell little more.
func (s *Sensitivity) add(people int, outcomes []Outcome) (enough bool) {
	var delays []float64
	enough = true
	for i := range s.Sites {
		sites, before := &s.Sites[i], len(delays)
		for _, o := range outcomes[:sites.Trials] {
			if o.DelayMinutes != nil {
				delays = append(delays, *o.DelayMinutes)
			}
		}
		outcomes = outcomes[sites.Trials:]
		caught := len(delays) - before
		sites.Caught = append(sites.Caught, caught)
		sites.Half = cmp.Or(sites.Half, people*one(2*caught >= sites.Trials))
		enough = enough && sites.Half > 0
	}
	s.Sizes = append(s.Sizes, Size{People: people, Caught: len(delays), MedianDelayMinutes: medianDelay(delays)})
	s.Half = cmp.Or(s.Half, people*one(2*len(delays) >= s.Trials))
	s.Most = cmp.Or(s.Most, people*one(10*len(delays) >= 9*s.Trials))
	return enough && s.Most > 0
}

// groupSites cuts the sorted trials into thirds, if there are enough and they differ.
func groupSites(trials []trial) (groups []Sites) {
	names := []string{"quiet", "middling", "busy"}
	if n := len(trials); n < 3*len(names) || trials[n/6].present == trials[n*5/6].present {
		names = []string{"all"}
	}
	for i, name := range names {
		group := trials[i*len(trials)/len(names) : (i+1)*len(trials)/len(names)]
		groups = append(groups, Sites{Name: name, Trials: len(group), MedianPresent: group[len(group)/2].present})
	}
	return groups
}

// drawTrials puts each trial where and when a random post was made, after the
// detector has had four weeks or half the data to learn. The quietest come first.
func drawTrials(region throng.Region, untouched *throng.Result, o PlantOptions) (trials []trial) {
	all := region.Posts
	first, last := all.Time[0], all.Time[all.Len()-1]
	from, to := first+min((last-first)/2, 28*clock.SecondsPerDay), last-int64((o.Duration+time.Hour).Seconds())
	if to <= from {
		return nil
	}
	posts, rng := all.Between(from, to), rand.New(rand.NewPCG(o.Seed, 0))
	wanted := min(o.Trials, int((to-from)*trialsPerDay/clock.SecondsPerDay), posts.Len())
	for draws := 0; len(trials) < wanted && draws < wanted*drawsPerTrial; draws++ {
		row := canonicalRow(posts, rng.IntN(posts.Len()))
		g := simulate.Gathering{Centre: posts.Point(row), Start: time.Unix(posts.Time[row], 0).In(region.Zone), Duration: o.Duration}
		if !posts.Is(row, post.Coarse|post.DateOnly) && isFree(g.Known(), untouched, trials) {
			g.Spots = simulate.Spots(all, g.Centre)
			trials = append(trials, trial{g, g.Present(all)})
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return a.present - b.present })
	return trials
}

// canonicalRow returns the post that would be at the row if those of each second were in a fixed order.
func canonicalRow(posts *post.Posts, row int) int {
	first := posts.Search(posts.Time[row])
	rows := make([]int, posts.Search(posts.Time[row]+1)-first)
	for i := range rows {
		rows[i] = first + i
	}
	slices.SortFunc(rows, posts.Compare)
	return rows[row-first]
}

// isFree reports whether an event at the site could only be the planted one, and could be seen at all.
func isFree(site throng.Known, untouched *throng.Result, trials []trial) bool {
	near := func(p geo.Point, metres float64) bool { return geo.Distance(p, *site.Centre) < metres }
	site.LongestHours = math.Inf(1)
	return !slices.ContainsFunc(untouched.Events, site.Matches) &&
		!slices.ContainsFunc(untouched.Gaps, func(g throng.Gap) bool { return g.Start.Before(site.End) && site.Start.Before(g.End) }) &&
		!slices.ContainsFunc(untouched.Regions[0].PileUps, func(p geo.Point) bool { return near(p, simulate.CrowdRadiusM) }) &&
		!slices.ContainsFunc(trials, func(t trial) bool { return near(t.Centre, apartM) && t.Start.Sub(site.Start).Abs() < 24*time.Hour })
}
