// Package simulate makes up cities whose events are known, and plants crowds in real ones.
package simulate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/progress"
)

// The largest city that City makes. It is held in memory.
const (
	MaxDays   = 3660
	MaxPosts  = 50_000_000
	MaxEvents = 1000
)

// Options describes a city. The same options give the same posts.
type Options struct {
	Seed        uint64
	Days        int
	PostsPerDay int // on average, before events
	// Events is how many happenings to plant, after the first half of the days
	// or four weeks, whichever is shorter. Ten include one of each kind.
	Events int
	// Strength sizes the planted crowds: see CrowdSize.
	Strength float64
	Centre   geo.Point
	Zone     *time.Location
	Start    event.Date
	Progress progress.Func
}

// DefaultOptions returns six weeks of a city laid over Berlin, from a Monday in winter.
func DefaultOptions() Options {
	zone, _ := time.LoadLocation("Europe/Berlin") // package clock embeds the zones
	return Options{
		Seed: 1, Days: 42, PostsPerDay: 10000, Events: 10, Strength: 150,
		Centre: geo.Point{Lat: 52.52, Lon: 13.405}, Zone: zone,
		Start: event.Date(time.Date(2025, time.January, 6, 0, 0, 0, 0, time.UTC).Unix() / clock.SecondsPerDay),
	}
}

// Validate says what is wrong with the options, if anything.
func (o Options) Validate() error {
	switch {
	case o.Days < 1 || o.Days > MaxDays:
		return fmt.Errorf("the number of days must be from 1 to %d", MaxDays)
	case o.PostsPerDay < 10 || o.PostsPerDay > MaxPosts/o.Days:
		return fmt.Errorf("there must be at least 10 posts a day, and at most %d in all", MaxPosts)
	case o.Events < 0 || o.Events > MaxEvents:
		return fmt.Errorf("the number of events must be from 0 to %d", MaxEvents)
	case !(o.Strength > 0 && o.Strength <= 10000):
		return errors.New("the strength must be above 0 and at most 10000")
	case !(math.Abs(o.Centre.Lat) <= 85 && math.Abs(o.Centre.Lon) <= 180):
		return errors.New("the centre must be within 85 degrees of latitude and 180 of longitude")
	case o.Zone == nil:
		return errors.New("a time zone is needed")
	}
	return nil
}

// Simulation is a made-up city and the truth about it.
type Simulation struct {
	Posts *post.Posts   // in time order, with authors, sources, tags and text
	Known []event.Known // in time order
	Zone  *time.Location
}

// Each use of a seed draws from a stream of its own, so that planting events
// changes nothing else, and days can be made in any order.
const (
	townStream = iota
	eventStream
	plantStream
	firstDayStream
)

func newRand(seed, stream uint64) *rand.Rand {
	mixer := rand.NewPCG(seed, stream)
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}

// City simulates a city.
func City(ctx context.Context, o Options) (*Simulation, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	town, days := newTown(o), make([]*post.Posts, o.Days)
	var done atomic.Int64
	err := parallel.For(ctx, o.Days, func(_, n int) error {
		days[n] = town.day(n)
		o.Progress.Report("simulating", done.Add(1), int64(o.Days))
		return nil
	})
	if err != nil {
		return nil, err
	}
	known := town.stageEvents(days)
	slices.SortStableFunc(known, func(a, b event.Known) int { return a.Start.Compare(b.Start) })
	return &Simulation{Posts: post.Concat(days...), Known: known, Zone: o.Zone}, nil
}
