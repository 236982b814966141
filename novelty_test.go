package throng_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/towntest"
)

// The trials here draw their sizes and lengths from the seed, so that no rule can be cut to fit one.

func (list events) surprises() events { return list.where(throng.Event.IsSurprise) }

func (list events) from(day int) events { return list.during(at(day, 0), math.Inf(1)) }

func (list events) oneStory() error {
	return list.where(func(e throng.Event) bool { return e.Story != list[0].Story }).none("other stories")
}

// visit brings about so many people to the field.
func visit(town *towntest.Town, day int, hour, hours float64, people int) {
	drawn := float64(people) + math.Sqrt(float64(people))*town.NormFloat64()
	town.Gather(towntest.Crowd{From: at(day, hour), Hours: hours, People: int(drawn), At: field, Spread: 70})
}

func TestEachNightOfAProtestIsAnEventAndOnlyTheFirstIsNews(t *testing.T) {
	try(t, func(r trial) (err error) {
		nights := 5 + 4*int(r.seed)
		town := r.town(35+nights, 600).WithAuthors(20_000)
		people := 40 + town.IntN(300)
		for day := 35; day < 35+nights; day++ {
			visit(town, day, 18, 3, people)
		}
		there := r.detect(town).near(field, 400)
		for day := 35; day < 35+nights; day++ {
			err = errors.Join(err, there.of(event.Surge).during(at(day, 18), 3).one(fmt.Sprint("day ", day)))
		}
		return errors.Join(err, there.oneStory(), there.surprises().one("the news"))
	})
}

func TestANewStationIsNewsOnceAndThenUsual(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(77, 600)
		people := 15 + town.IntN(40)
		for day := 35; day < 77; day++ {
			visit(town, day, 9, 9, people)
			if day%7 < 5 {
				visit(town, day, 7.5, 1.5, people)
			}
		}
		there := r.detect(town).near(field, 600)
		return errors.Join(there.surprises().number(1, 2, "the opening"), there.from(65).number(0, 1, "its fifth week"))
	})
}

func TestOnlyAHugeNightIsNewsAtABusyHall(t *testing.T) {
	try(t, func(r trial) error {
		const huge = 58
		town, share := r.town(63, 600), []float64{0.85, 0.3, 0.6}[r.seed]
		for day := range 63 {
			if day == huge {
				visit(town, day, 20, 3, 300)
			} else if town.Float64() < share {
				visit(town, day, 20, 3, 50)
			}
		}
		news := r.detect(town).near(field, 400).from(28).surprises()
		return errors.Join(news.during(at(huge, 20), 3).one("the huge night"), news.number(1, 2, "all the nights"))
	})
}

func TestAWeeklyMarketIsSoonRoutineAndThenUsual(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(98, 500)
		first, people := 28+town.IntN(7), 40+town.IntN(80)
		for day := first; day < 98; day += 7 {
			visit(town, day, 9, 4, people)
		}
		there := r.detect(town).near(field, 600)
		return errors.Join(there.surprises().during(at(first, 9), 4).one("the first market"),
			there.surprises().from(first+21).none("the fourth and later"), there.from(first+55).number(0, 1, "the ninth and later"))
	})
}

func TestASchoolIsUsualAsSoonAsItIsBack(t *testing.T) {
	try(t, func(r trial) error {
		const shut = 42
		back := shut + 7*(2+int(r.seed))
		town := r.town(back+14, 600)
		pupils := 35 + town.IntN(40)
		for day := range back + 14 {
			if day%7 < 5 && (day < shut || day >= back) {
				visit(town, day, 7.5, 1, pupils)
				visit(town, day, 15, 1, pupils)
			}
		}
		there := r.detect(town).near(field, 600)
		return errors.Join(there.of(event.Lull).during(at(shut, 0), 48).number(1, 4, "the closing"), there.of(event.Surge).from(back).number(0, 1, "the new term"))
	})
}

func TestAMonthOfLaterHoursIsOneThingAndHidesNoCrowd(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(70, 1200).WithAuthors(40_000)
		days, later := 12+town.IntN(16), 2+3*town.Float64()
		for i, p := range town.Posts {
			if p.Day() >= 40 && p.Day() < 40+days {
				town.Posts[i].Hour += later
			}
		}
		visit(town, 48, 15, 2, 60)
		news := r.detect(town).surprises()
		return errors.Join(news.near(field, 300).during(at(48, 15), 2).one("the crowd"), news.rare().number(1, 5, "the month"))
	})
}

func TestARaceRoundTheTownHasAPlace(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(35, 1500).WithAuthors(40_000).WithChatter()
		radius := 1500 + 2500*town.Float64()
		for step := 0.0; step < 100; step++ {
			passing := geo.XY{X: radius * math.Sin(step/20), Y: radius * math.Cos(step/20)}
			town.Gather(towntest.Crowd{From: at(30, 9+step/30), Hours: 0.4, People: 10, At: passing, Spread: 30, Tag: "race"})
		}
		race := r.detect(town).rare().during(at(30, 9), 4)
		return errors.Join(race.number(1, 20, "the race"), race.citywide().none("the race, with no place"), race.oneStory())
	})
}

func TestAccountsThatRelayOneMessageAreNoCrowd(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(35, 1000).WithAuthors(40_000).WithChatter()
		for account := range 8 + town.IntN(17) {
			text := fmt.Sprintf("lorry overturned on the coast road, expect long delays https://t.example/%x", town.Uint32())
			town.Posts = append(town.Posts, towntest.Post{Hour: at(30, 14) + town.Float64()/3, At: field, Author: fmt.Sprint("relay", account), Text: text})
		}
		return r.detect(town).during(at(30, 14), 1).none("the message")
	})
}
