package throng_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/towntest"
)

func TestAnOrdinaryKindOfCallThatBunchesIsAnEvent(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(56, 3000)
		for i := range town.Posts {
			town.Posts[i].Tags = []string{fmt.Sprint("kind", town.IntN(30))}
		}
		for range 24 {
			town.Posts = append(town.Posts, towntest.Post{Hour: at(44, 9+6*town.Float64()), At: town.Around(centre, 120), Tags: []string{"kind7"}})
		}
		there := r.detect(town).near(centre, 300).during(at(44, 9), 6)
		return errors.Join(there.one("the cluster"), there.about("kind7").one("its kind"))
	})
}

func TestAWordInADistrictIsPlacedThere(t *testing.T) {
	try(t, func(r trial) error {
		town, district := r.town(42, 3000).WithAuthors(90_000).WithChatter(), geo.XY{X: 1000, Y: 500}
		for i, p := range town.Posts {
			dark := p.Hour >= at(37, 16) && p.Hour < at(37, 20) && p.At.To(district) < 1800
			if chance := town.Float64(); dark && chance < 0.4 || chance < 0.0005 {
				town.Posts[i].Text = "Stromausfall! " + p.Text
			}
		}
		talk := r.detect(town).about("stromausfall")
		return errors.Join(talk.one("the power cut"), talk.near(district, 1200).one("its district"))
	})
}

func TestAGatheringOutranksAHashtagGame(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 3000).WithAuthors(90_000).WithChatter()
		for i, p := range town.Posts {
			if p.Day() >= 33 && p.Day() <= 35 && int(p.Hour)%24 >= 19 && town.Float64() < 0.3 {
				town.Posts[i].Tags = append(town.Posts[i].Tags, "ruinafilm")
			}
		}
		town.Gather(towntest.Crowd{From: at(38, 15), Hours: 2, People: 60, At: field, Spread: 60, Tag: "rally"})
		found := r.detect(town)
		if stories := throng.Stories(found.about("ruinafilm")); len(stories) != 1 {
			return fmt.Errorf("the game is %d stories", len(stories))
		}
		return found[:1].about("rally").one("the first place")
	})
}

func TestABotWithNoAuthorIsNoCrowd(t *testing.T) {
	try(t, func(r trial) error {
		town, office := r.town(42, 1500).WithChatter(), geo.XY{X: 6000, Y: 7000}
		for minute := range 60 {
			text := fmt.Sprintf("We are hiring! Apply for job %d as %s #jobs", town.IntN(1e5), []string{"nurse", "driver", "cook"}[minute%3])
			town.Posts = append(town.Posts, towntest.Post{Hour: at(30, 10+float64(minute)/60), At: office, Text: text, Tags: []string{"jobs"}})
		}
		town.Gather(towntest.Crowd{From: at(37, 19), Hours: 1, People: 60, At: field, Tag: "gig"})
		found := r.detect(town)
		return errors.Join(found.near(office, 300).none("the bot"), found.about("jobs").none("its tag"), found.near(field, 300).one("the venue"))
	})
}

func TestTheRowsOfOneIncidentCountOnce(t *testing.T) {
	for name, numbered := range map[string]bool{"by number": true, "by point and minutes": false} {
		t.Run(name, func(t *testing.T) {
			try(t, func(r trial) error {
				town := r.town(56, 400)
				town.Gather(towntest.Crowd{From: at(45, 20), Hours: 1.25, People: 10, At: field, Spread: 60})
				for i := range town.Posts {
					if numbered {
						town.Posts[i].Author, town.Posts[i].Incident = strconv.Itoa(i), true
					}
					rows := []int{0, 0, 0, 1, 2}[town.IntN(5)]
					if i%2500 == 0 {
						rows = 14
					}
					for range rows {
						town.Posts = append(town.Posts, town.Posts[i])
						town.Posts[len(town.Posts)-1].Hour += town.Float64() / 20
					}
				}
				found := r.detect(town)
				ten := found.near(field, 300).where(func(e throng.Event) bool { return e.Observed <= 10 && e.Unit == event.Incidents })
				return errors.Join(ten.one("the ten incidents"), found.rare().number(0, 1, "the whole record"))
			})
		})
	}
}

func TestFiftyCampersAreFiftyPeople(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 1000).WithAuthors(30_000)
		for range 1500 {
			town.Posts = append(town.Posts, towntest.Post{Hour: at(35, 12+48*town.Float64()), At: town.Around(field, 60), Author: fmt.Sprint("camper", town.IntN(50))})
		}
		camp := r.detect(town).near(field, 300)
		fifty := camp.where(func(e throng.Event) bool {
			return e.Unit == event.People && e.Observed >= 45 && e.Observed <= 55 && e.Curve.Unit == event.Visits
		})
		return errors.Join(camp.one("the camp"), fifty.one("fifty people"))
	})
}

func TestAStormShowsInAPanelOfRegulars(t *testing.T) {
	try(t, func(r trial) error {
		town, homes := r.town(42, 3000), make([]geo.XY, 400)
		for i := range homes {
			homes[i] = town.Around(centre, 4000)
		}
		town.Gather(towntest.Crowd{From: at(35, 18), Hours: 4, People: 1200})
		for i := range town.Posts {
			person := town.IntN(len(homes))
			town.Posts[i].Author, town.Posts[i].At = strconv.Itoa(person), homes[person]
		}
		return r.detect(town).citywide().of(event.Surge).rare().where(func(e throng.Event) bool {
			onTime := e.Start.Sub(towntest.Time(at(35, 18))).Abs() <= time.Hour && e.End.Sub(towntest.Time(at(35, 22))).Abs() <= time.Hour
			return onTime && e.Observed <= len(homes)
		}).one("the storm")
	})
}

func TestOnePersonDecidesNoPointThatIsShown(t *testing.T) {
	shown := regexp.MustCompile(`"lat":([-\d.]+),"lon":([-\d.]+)`)
	try(t, func(r trial) error {
		town := r.town(35, 1000).WithAuthors(30_000).WithChatter()
		for i := range 900 {
			hour := at(35, 0) * town.Float64()
			if i%3 == 0 {
				hour = at(30, 19+2*town.Float64())
			}
			town.Posts = append(town.Posts, towntest.Post{Hour: hour, At: field, Author: "heavy"})
		}
		town.Gather(towntest.Crowd{From: at(30, 19), Hours: 2, People: 14, At: geo.XY{X: field.X + 35, Y: field.Y + 35}, Spread: 15})
		data, ctx := scenario{posts: town.Table(), zone: time.UTC}.data(r.t), r.t.Context()
		for name, result := range map[string]any{
			"detect":   must(throng.Detect(ctx, data, r.options)),
			"clusters": must(throng.Clusters(ctx, data, throng.DefaultClustersOptions())),
			"entropy":  must(throng.Entropy(ctx, data, throng.DefaultEntropyOptions())),
			"moran":    must(throng.Moran(ctx, data, throng.DefaultMoranOptions())),
		} {
			for _, match := range shown.FindAllStringSubmatch(string(must(json.Marshal(result))), -1) {
				point := geo.Point{Lat: must(strconv.ParseFloat(match[1], 64)), Lon: must(strconv.ParseFloat(match[2], 64))}
				if metres := towntest.Plane.Project(point).To(field); metres <= 12 {
					return fmt.Errorf("%s shows a point %.0f m from the home", name, metres)
				}
			}
		}
		return nil
	})
}

func TestRank(t *testing.T) {
	list := []throng.Event{
		{ID: "chatter", Kind: event.Topic, Scope: event.Citywide, Observed: 900, Score: 900},
		{ID: "doubtful", Kind: event.Surge, Scope: event.Local, Observed: 160, Expected: 100, Score: 4},
		{ID: "handful", Kind: event.Surge, Scope: event.Local, Observed: 30, Score: 200},
		{ID: "holiday", Kind: event.Lull, Scope: event.Citywide, Observed: 1000, Expected: 3000, Score: 10},
	}
	throng.Rank(list)
	if got := fmt.Sprintln(list[0].ID, list[1].ID, list[2].ID, list[3].ID); got != "holiday handful doubtful chatter\n" {
		t.Error(got)
	}
}
