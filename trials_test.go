package throng_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/internal/testkit/towntest"
)

var at, field, centre = towntest.At, towntest.Field, towntest.Centre

// trial is one seed of an awkward town, as an archive or as a stream.
type trial struct {
	t       *testing.T
	seed    uint64
	options throng.DetectOptions
}

// try runs a trial both ways, at the default cut. That cut lets chance raise an
// alarm now and then, so the trial must hold on most of the seeds and not on all. A quick run has one seed, as an archive.
func try(t *testing.T, run func(trial) error) {
	t.Helper()
	t.Parallel()
	seeds := 1
	if datasets.HasTime() {
		seeds = 3
	}
	eachWay(t, func(t *testing.T, asLive bool) {
		options := throng.DefaultDetectOptions()
		options.AsLive = asLive
		var faults []error
		for seed := uint64(0); int(seed)-len(faults) <= seeds/2; seed++ {
			if err := run(trial{t, seed, options}); err != nil {
				faults = append(faults, fmt.Errorf("seed %d: %w", seed, err))
			}
			if len(faults) > seeds/2 {
				t.Fatal(errors.Join(faults...))
			}
		}
	})
}

func (r trial) town(days, perDay int) *towntest.Town { return towntest.New(r.seed, days, perDay) }

func (r trial) detect(town *towntest.Town) events {
	found := scenario{posts: town.Table(), zone: time.UTC}.detect(r.t, r.options).Events
	for _, e := range found {
		if e.Kind.Sign()*(float64(e.Observed)-e.Expected) <= 0 {
			r.t.Errorf("a %s of %d against %v", e.Kind, e.Observed, e.Expected)
		}
	}
	return found
}

type events []throng.Event

func (list events) where(holds func(throng.Event) bool) events {
	return slices.DeleteFunc(slices.Clone(list), func(e throng.Event) bool { return !holds(e) })
}

func (list events) during(from, hours float64) events {
	return list.where(func(e throng.Event) bool { return towntest.Hours(e.Start) < from+hours && towntest.Hours(e.End) > from })
}

func (list events) near(place geo.XY, metres float64) events {
	return list.where(func(e throng.Event) bool {
		return e.Scope == event.Local && towntest.Plane.Project(geo.Point{Lat: e.Lat, Lon: e.Lon}).To(place) <= metres
	})
}

func (list events) of(kind event.Kind) events {
	return list.where(func(e throng.Event) bool { return e.Kind == kind })
}

func (list events) citywide() events {
	return list.where(func(e throng.Event) bool { return e.Scope == event.Citywide })
}

// rare returns the events that chance gives once in ten years or less.
func (list events) rare() events {
	return list.where(func(e throng.Event) bool { return e.RecurrenceDays >= 3650 })
}

func (list events) about(term string) events {
	return list.where(func(e throng.Event) bool {
		return slices.Contains(e.Tags[:min(3, len(e.Tags))], term) || slices.Contains(e.Words[:min(3, len(e.Words))], term)
	})
}

// number returns an error unless there are from least to most events.
func (list events) number(least, most int, what string) error {
	if len(list) >= least && len(list) <= most {
		return nil
	}
	text := fmt.Sprintf("%d events for %s, want %d to %d", len(list), what, least, most)
	for _, e := range list {
		text += fmt.Sprintf("\n  %s %s from %v for %v: %d against %v, score %v, %v %v", e.Scope, e.Kind, e.Start, e.End.Sub(e.Start), e.Observed, e.Expected, e.Score, e.Tags, e.Words)
	}
	return errors.New(text)
}

func (list events) one(what string) error  { return list.number(1, 1, what) }
func (list events) none(what string) error { return list.number(0, 0, what) }

func TestExcludingASpotChangesNothingElsewhere(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 1000)
		town.Gather(towntest.Crowd{From: at(35, 14), Hours: 2, People: 80, At: centre, Spread: 60})
		plain := r.detect(town).near(centre, 300).during(at(35, 14), 2)
		r.options.Exclude = []throng.Known{{Start: towntest.Start, End: towntest.Time(at(60, 0)), Centre: new(towntest.Plane.Unproject(field)), RadiusM: 200}}
		same := r.detect(town).where(func(e throng.Event) bool {
			return len(plain) > 0 && e.ID == plain[0].ID && e.Expected == plain[0].Expected
		})
		return errors.Join(plain.one("the crowd"), same.one("the same crowd, with a spot excluded"))
	})
}

func TestStrayOldRowsRaiseNoAlarms(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(28, 400)
		clean := len(r.detect(town))
		for i := range 400 {
			town.Gather(towntest.Crowd{From: at(-9*(i+1), 12), People: 1, At: centre, Spread: 2000})
		}
		return r.detect(town).number(0, clean+1, "the town with old rows")
	})
}

func TestAThinStartIsNewsOnce(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(84, 700)
		town.Posts = slices.DeleteFunc(town.Posts, func(p towntest.Post) bool {
			return p.Day() < 68 && town.Float64() > 0.004+0.03*math.Pow(p.Hour/at(68, 0), 4)
		})
		return r.detect(town).rare().number(0, 1, "the start of the full record")
	})
}

func TestAFeedThatReturnsIsNoSurge(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(35, 8000).WithAuthors(200_000)
		for i := range town.Posts {
			town.Posts[i].Source = []string{"app", "app", "app", "web", "web"}[town.IntN(5)]
		}
		town.Thin(0, func(p towntest.Post) bool { return p.Source == "app" && p.Day() >= 28 && int(p.Hour)%24/4 == 4 })
		return r.detect(town).citywide().during(at(28, 0), at(7, 0)).none("a week of outages")
	})
}

func TestACrowdJustAfterAnOutageIsSeen(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(35, 4000).WithAuthors(100_000)
		town.Thin(0, func(p towntest.Post) bool { return math.Floor(p.Hour) == at(31, 13) })
		town.Gather(towntest.Crowd{From: at(31, 14), Hours: 0.25, People: 200, At: field, Spread: 60})
		return r.detect(town).near(field, 300).during(at(31, 14), 1).one("the crowd")
	})
}

func TestALastingDropIsNewsOnce(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(84, 1500).WithAuthors(40_000)
		town.Thin(0.3, func(p towntest.Post) bool { return p.Day() >= 45 })
		citywide := r.detect(town).citywide()
		drop := citywide.of(event.Lull).during(at(45, 0), 48)
		return errors.Join(drop.surprises().one("the drop"), citywide.rare().surprises().one("the whole record"), citywide.rare().from(45+24).none("its fourth week"))
	})
}

func TestAnOrdinaryDayAmongQuietOnesIsNoSurge(t *testing.T) {
	try(t, func(r trial) error {
		town, quiet := r.town(63, 1500), []int{31, 32, 38, 44, 45, 58, 59, 60} // mostly Thursdays
		town.Thin(0.15, func(p towntest.Post) bool { return slices.Contains(quiet, p.Day()) })
		citywide := r.detect(town).citywide()
		err := citywide.of(event.Surge).rare().none("ordinary days")
		for _, day := range quiet {
			err = errors.Join(err, citywide.of(event.Lull).during(at(day, 8), 12).one(fmt.Sprint("day ", day)))
		}
		return err
	})
}

func TestAQuietDayIsToldOnceAndInTime(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(84, 1500).WithAuthors(40_000).WithChatter()
		town.Thin(0.3, func(p towntest.Post) bool { return p.Day() == 50 })
		found := r.detect(town)
		late := found.where(func(e throng.Event) bool { return e.DetectedAt.After(e.End.Add(25 * time.Hour)) })
		return errors.Join(found.citywide().of(event.Lull).during(at(50, 0), 24).one("the quiet day"), late.none("late alerts"))
	})
}

func TestAHugeCrowdIsMeasuredAndHasNoEcho(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(56, 600).WithAuthors(20_000)
		town.Gather(towntest.Crowd{From: at(33, 14), Hours: 3, People: 20_000, At: field, Spread: 120})
		rare := r.detect(town).rare()
		exact := rare.near(field, 100).where(func(e throng.Event) bool {
			return e.Observed > 19_000 && e.Start.Sub(towntest.Time(at(33, 14))).Abs() <= throng.Slot && e.End.Sub(towntest.Time(at(33, 17))).Abs() <= throng.Slot
		})
		return errors.Join(rare.one("the whole record"), exact.one("the festival as it was"))
	})
}

func TestACrowdOnOnePointIsACrowd(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 600).WithAuthors(20_000).WithChatter()
		town.Gather(towntest.Crowd{From: at(33, 19), Hours: 3, People: 2000, At: field})
		return r.detect(town).near(field, 100).rare().where(func(e throng.Event) bool { return e.Observed >= 1900 }).one("the crowd")
	})
}

func TestNeighbouringCrowdsStayApart(t *testing.T) {
	try(t, func(r trial) (err error) {
		town := r.town(42, 1500).WithAuthors(40_000).WithChatter()
		tags, places := []string{"derby", "opera", "rally"}, []geo.XY{{X: 3000}, {X: 3600}, {X: 3000, Y: 1400}}
		for i, tag := range tags {
			town.Gather(towntest.Crowd{From: at(36, 18), Hours: 2, People: 200, At: places[i], Spread: 60, Tag: tag})
		}
		found := r.detect(town)
		for i, tag := range tags {
			err = errors.Join(err, found.about(tag).one(tag), found.about(tag).near(places[i], 120).one(tag+" in its place"))
		}
		return err
	})
}

func TestHugeCrowdsAtOneTimeHideNeitherEachOtherNorASmallOne(t *testing.T) {
	try(t, func(r trial) (err error) {
		for _, people := range []int{300, 3000} {
			town, places := r.town(21, 1500), []geo.XY{{X: 2000, Y: -1500}, field, {X: 7000, Y: -7000}, {X: -7000, Y: -7000}}
			for i, place := range places {
				town.Gather(towntest.Crowd{From: at(18, 20), Hours: 1, People: max(40, min(i, 1)*people), At: place, Spread: 30})
			}
			found := r.detect(town).during(at(18, 19), 3)
			for _, place := range places {
				err = errors.Join(err, found.near(place, 100).one(fmt.Sprint("the crowd at ", place, " beside those of ", people)))
			}
		}
		return err
	})
}

func TestAMarchIsOneEvent(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 1500).WithAuthors(40_000).WithChatter()
		for step := 0.0; step < 30; step++ {
			town.Gather(towntest.Crowd{From: at(36, 12+step/10), Hours: 0.2, People: 12, At: geo.XY{X: 1000 + 100*step, Y: 500}, Spread: 60, Tag: "march"})
		}
		return r.detect(town).during(at(36, 12), 3).one("the march")
	})
}

func TestEachGameAtAStadiumIsAnEvent(t *testing.T) {
	try(t, func(r trial) error {
		town, playing := r.town(91, 3000), false
		var games []int
		for day := range 91 {
			playing = playing != (town.Float64() < 0.22)
			town.Gather(towntest.Crowd{From: at(day, 8), Hours: 16, People: town.IntN(5), At: field, Spread: 150})
			if playing {
				games = append(games, day)
				town.Gather(towntest.Crowd{From: at(day, 21.2+town.Float64()), Hours: 1.5, People: 8 + town.IntN(18), At: field, Spread: 120})
			}
		}
		there, share := r.detect(town).near(field, 400).of(event.Surge), 0.85
		idle := there.where(func(e throng.Event) bool {
			return e.End.Sub(e.Start) > 18*time.Hour || !slices.ContainsFunc(games, func(day int) bool { return len(events{e}.during(at(day, 21), 3)) > 0 })
		})
		if r.options.AsLive {
			games, share = slices.DeleteFunc(games, func(day int) bool { return day < 21 }), 0.75
		}
		missed := slices.DeleteFunc(slices.Clone(games), func(day int) bool { return len(there.during(at(day, 21), 3)) > 0 })
		if float64(len(missed)) > (1-share)*float64(len(games)) {
			return fmt.Errorf("%d of %d games were missed", len(missed), len(games))
		}
		return idle.number(0, 2, "days with no game")
	})
}
