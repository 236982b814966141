package throng_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/towntest"
)

func dataOfTown(t *testing.T, town *towntest.Town) *throng.Data {
	t.Helper()
	data, err := throng.NewData(town.Table(), throng.ReadOptions{Zone: time.UTC})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func countPosts(town *towntest.Town, chosen func(towntest.Post) bool) int {
	return len(slices.DeleteFunc(slices.Clone(town.Posts), func(p towntest.Post) bool { return !chosen(p) }))
}

// Days 21 to 23 are asked about. They have 300 more fires in the centre, and the feed is out for half of day 22.
func TestTotalsAreTheRowsOfThePeriodAgainstWhatWasDue(t *testing.T) {
	town := towntest.New(1, 28, 1500)
	for i := range town.Posts {
		town.Posts[i].Tags = []string{[]string{"fire", "theft", "theft"}[town.IntN(3)]}
	}
	town.Posts[0].Tags = []string{"rare"}
	for range 300 {
		town.Posts = append(town.Posts, towntest.Post{Hour: towntest.At(21, 12+6*town.Float64()), At: town.Around(towntest.Centre, 100), Tags: []string{"fire"}})
	}
	town.Thin(0, func(p towntest.Post) bool { return p.Hour >= towntest.At(22, 8) && p.Hour < towntest.At(22, 20) })
	options := throng.DefaultDetectOptions()
	options.Totals, options.Selection = true, throng.Selection{Since: "2024-04-29", Until: "2024-05-02"}
	centre := throng.Place{Name: "Centre", ID: "01", Centre: towntest.Plane.Origin, RadiusM: 1500, District: true}
	options.Places = []throng.Place{centre, {Name: "Hall", Centre: towntest.Plane.Unproject(towntest.Field), RadiusM: 100}}
	result, err := throng.Detect(t.Context(), dataOfTown(t, town), options)
	if err != nil || len(result.Categories) != 2 || len(result.Districts) != 1 || len(result.Days) != 3 {
		t.Fatalf("got %+v and %+v, %v", result.Categories, result.Districts, err)
	}
	check := func(name string, observed int, expected float64, extra int, chosen func(towntest.Post) bool) {
		rows := countPosts(town, func(p towntest.Post) bool { return p.Day() >= 21 && p.Day() < 24 && chosen(p) })
		if usual := float64(rows - extra); observed != rows || math.Abs(expected-usual) > 4*math.Sqrt(usual) {
			t.Errorf("%s: %d against %.0f, but the rows are %d, of which %d extra", name, observed, expected, rows, extra)
		}
	}
	for _, c := range result.Categories {
		check(c.Name, c.Observed, c.Expected, map[string]int{"fire": 300}[c.Name], func(p towntest.Post) bool { return p.Tags[0] == c.Name })
	}
	d := result.Districts[0]
	check(d.Name, d.Observed, d.Expected, 300, func(p towntest.Post) bool { return centre.Contains(towntest.Plane.Unproject(p.At)) })
	for i, day := range result.Days {
		check(day.Date.String(), *day.Observed, *day.Expected, []int{300, 0, 0}[i], func(p towntest.Post) bool { return p.Day() == 21+i })
	}
	if d.ID != "01" || result.Events[0].DistrictID != "01" {
		t.Errorf("the identifier is %q, and the event's %q", d.ID, result.Events[0].DistrictID)
	}
}

func TestADetectorsBriefCountsWhatTheFilesDoes(t *testing.T) {
	t.Parallel()
	tagged := func(town *towntest.Town) *towntest.Town {
		for i := range town.Posts {
			town.Posts[i].Tags = []string{[]string{"fire", "theft", "theft"}[town.IntN(3)]}
		}
		town.Posts[len(town.Posts)-1].Tags = []string{"rare"}
		return town
	}
	for name, c := range map[string]struct {
		town    *towntest.Town
		figures int
	}{
		"categories":       {tagged(towntest.New(1, 21, 600)), 3},
		"authors and tags": {tagged(towntest.New(1, 21, 600).WithAuthors(5000)), 3},
		"stations":         {towntest.NewNetwork(1, 21, 6, 1, 20), 1},
	} {
		options := throng.DefaultDetectOptions()
		options.Selection = throng.Selection{Since: "2024-04-22", Until: "2024-04-27"}
		counted := func(brief *throng.BriefResult) map[string]int {
			figures := map[string]int{"all": brief.Totals[0].Observed}
			for _, total := range brief.Categories {
				figures[total.Name] = total.Observed
			}
			return figures
		}
		want := counted(must(throng.Brief(t.Context(), dataOfTown(t, c.town), options)))
		got := counted(must(detectorOf(t, c.town, 21).Brief(t.Context(), nil, nil, options.Selection)))
		if len(want) != c.figures || !maps.Equal(got, want) {
			t.Errorf("%s: live it has %v, and from the file %v", name, got, want)
		}
	}
}

// spreadOf returns the spread of a town's first citywide event of a kind.
func spreadOf(t *testing.T, town *towntest.Town, kind event.Kind) event.Spread {
	t.Helper()
	options := throng.PlacesOptions{DetectOptions: throng.DefaultDetectOptions(), Spreads: 1}
	options.Methods, options.Selection = []string{"scan"}, throng.Selection{Kinds: []event.Kind{kind}, Scope: event.Citywide}
	result, err := throng.Places(t.Context(), dataOfTown(t, town), options)
	if err != nil || len(result.Events) == 0 {
		t.Fatalf("no citywide %s: %v", kind, err)
	}
	return result.Spreads[result.Events[0].ID]
}

func middleOf(s event.Square) geo.XY {
	return towntest.Plane.Project(geo.Point{Lat: s.Lat, Lon: s.Lon})
}

func TestTheSpreadOfALullShowsTheSideThatEmptied(t *testing.T) {
	town := towntest.New(1, 21, 4000)
	town.Thin(0.1, func(p towntest.Post) bool { return p.Day() == 15 && p.At.X > -800 })
	spread := spreadOf(t, town, event.Lull)
	var observed, expected [2]float64
	for _, s := range spread.Squares {
		if from := middleOf(s).X + 800; math.Abs(from) > spread.SideM/2 {
			side := int(math.Copysign(0.5, from) + 0.5)
			observed[side], expected[side] = observed[side]+float64(s.Observed), expected[side]+s.Expected
		}
	}
	if west, east := observed[0]/expected[0], observed[1]/expected[1]; !(math.Abs(west-1) < 0.2 && math.Abs(east-0.1) < 0.05) {
		t.Errorf("the west has %.2f of its usual, and the east %.2f", west, east)
	}
}

func TestTheSpreadOfATopicShowsCrowdsAndNoHome(t *testing.T) {
	for term, say := range map[string]func(*towntest.Post){
		"#quake": func(p *towntest.Post) { p.Tags, p.Text = []string{"quake"}, "#quake" },
		"tremor": func(p *towntest.Post) { p.Text += " tremor" },
	} {
		town := towntest.New(1, 21, 2000).WithAuthors(50_000).WithChatter()
		for i := range 20 {
			town.Posts = append(town.Posts, towntest.Post{Hour: towntest.At(15, 11+float64(i)/5), At: towntest.Field, Author: fmt.Sprint("lodger", i%2)})
		}
		said := 0
		for i, p := range town.Posts {
			if p.Hour >= towntest.At(15, 11) && p.Hour < towntest.At(15, 15) && (p.At == towntest.Field || town.IntN(2) == 0) {
				say(&town.Posts[i])
				said++
			}
		}
		spread, mapped := spreadOf(t, town, event.Topic), 0
		for _, s := range spread.Squares {
			mapped += s.Observed
			if middleOf(s).To(towntest.Field) < 2000 {
				t.Errorf("%s: a home shows: %+v", term, s)
			}
		}
		if spread.Term != term || mapped < said/2 || mapped > said {
			t.Errorf("%s: %d of %d are mapped, as %q", term, mapped, said, spread.Term)
		}
	}
}
