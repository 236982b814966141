package witness_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/testkit/towntest"
)

var (
	at, field = towntest.At, towntest.Field
	evening   = towntest.Span(at(2, 18), 2)
	ground    = counts.Around(field, 400)
)

// crowd adds forty people at the field in the evening, and returns their posts for a test to change.
func crowd(town *towntest.Town) []towntest.Post {
	before := len(town.Posts)
	town.Gather(towntest.Crowd{From: at(2, 18), Hours: 2, People: 40, At: field, Spread: 40})
	return town.Posts[before:]
}

type witnessCase struct {
	change      func(i int, p *towntest.Post)
	least, most float64
}

func checkWitnesses(t *testing.T, newTown func() *towntest.Town, cases map[string]witnessCase) {
	t.Helper()
	for name, c := range cases {
		town := newTown()
		added := crowd(town)
		for i := range added {
			c.change(i, &added[i])
		}
		posts := stagetest.Posts(town)
		if got := posts.Independent(posts.In(evening, ground), evening); got < c.least || got > c.most {
			t.Errorf("%s: %v witnesses, want %v to %v", name, got, c.least, c.most)
		}
	}
}

func TestWitnessesAmongPostsWithAuthors(t *testing.T) {
	const message = "breaking: the harbour bridge is closed until further notice"
	checkWitnesses(t, func() *towntest.Town { return towntest.New(1, 3, 500).WithAuthors(5000).WithChatter() }, map[string]witnessCase{
		"people with their own words":     {func(int, *towntest.Post) {}, 39, 40},
		"people who all cheer":            {func(_ int, p *towntest.Post) { p.Text, p.Tags = "goal!", nil }, 40, 40},
		"a bot":                           {func(_ int, p *towntest.Post) { p.Author = "bot" }, 1, 1},
		"a family that posts a lot":       {func(i int, p *towntest.Post) { p.Author = fmt.Sprint("cousin", i%4) }, 4, 4},
		"ten who each post four times":    {func(i int, p *towntest.Post) { p.Author = fmt.Sprint("fan", i%10) }, 11, 30},
		"accounts that relay one message": {func(_ int, p *towntest.Post) { p.Text, p.Tags = message, nil }, 1, 1},
		"relays that add a mention and a link": {func(i int, p *towntest.Post) {
			p.Text, p.Tags = fmt.Sprintf("@friend%c%c %s https://example.org/%d", 'a'+i%26, 'a'+i/26, message, i), nil
		}, 1, 1},
	})
}

func TestWitnessesAmongPostsWithNoAuthors(t *testing.T) {
	report := func(i int) string {
		return fmt.Sprintf("wind gusts pressure humidity rising station%c%c", 'a'+i%26, 'a'+i/26)
	}
	checkWitnesses(t, func() *towntest.Town { return towntest.New(1, 3, 500).WithChatter() }, map[string]witnessCase{
		"people who check in at one point": {func(_ int, p *towntest.Post) { p.At = field }, 39, 40},
		"a bot that fills in a template":   {func(i int, p *towntest.Post) { p.At, p.Text, p.Tags = field, report(i), nil }, 1, 1},
		"a relay's batch from many places": {func(i int, p *towntest.Post) { p.Hour, p.Text, p.Tags = at(2, 19)+float64(i)/500, report(i), nil }, 1, 15},
		"people who all post at the goal":  {func(i int, p *towntest.Post) { p.Hour = at(2, 19) + float64(i)/500 }, 39, 40},
		"a bot amid a crowd": {func(i int, p *towntest.Post) {
			if i < 30 {
				p.At, p.Text, p.Tags = field, report(i), nil
			}
		}, 11, 11},
	})
}

// complaints returns a town whose posts each have an address of their own and one of ten categories.
func complaints() *towntest.Town {
	town := towntest.New(1, 3, 500)
	for i := range town.Posts {
		town.Posts[i].Tags = []string{fmt.Sprint("category", i%10)}
	}
	return town
}

func TestAnAddressThatComplainsAgainAndAgainIsOneWitness(t *testing.T) {
	noise := []string{"category0"}
	checkWitnesses(t, complaints, map[string]witnessCase{
		"one address": {func(_ int, p *towntest.Post) { p.At, p.Tags = field, noise }, 1, 1},
		"two addresses": {func(i int, p *towntest.Post) {
			p.At, p.Tags = geo.XY{X: field.X + float64(20*(i%2)), Y: field.Y}, noise
		}, 2, 2},
		"a whole street": {func(_ int, p *towntest.Post) { p.Tags = noise }, 40, 40},
	})
}

func TestEqualTextsAreNoRelayWhereAllTextsAreStock(t *testing.T) {
	stock := func(authors int, texts ...string) func() *towntest.Town {
		return func() *towntest.Town {
			town := towntest.New(1, 3, 500)
			for i := range town.Posts {
				town.Posts[i].Text = texts[i%len(texts)]
			}
			if authors > 0 {
				town.WithAuthors(authors)
			}
			return town
		}
	}
	const arena, party = "I'm at Harbour Road Arena", "Noise from a loud party"
	checkWitnesses(t, stock(5000, arena, "I'm at North Gate Station"), map[string]witnessCase{
		"forty people check in": {func(_ int, p *towntest.Post) { p.Text = arena }, 40, 40},
	})
	checkWitnesses(t, stock(0, party, "A street light is out"), map[string]witnessCase{
		"forty addresses complain": {func(_ int, p *towntest.Post) { p.Text = party }, 40, 40},
	})
}

func TestTripsFromOneStationAreEachAWitness(t *testing.T) {
	stations := func() *towntest.Town {
		town := towntest.New(1, 3, 500)
		for i := range town.Posts {
			town.Posts[i].At, town.Posts[i].Tags = geo.XY{X: float64(500 * (i % 20))}, []string{fmt.Sprint("bike", town.IntN(10))}
		}
		return town
	}
	checkWitnesses(t, stations, map[string]witnessCase{"a rush": {func(_ int, p *towntest.Post) { p.At, p.Tags = field, []string{"bike0"} }, 40, 40}})
}

func TestPeopleArriveOnceHoweverOftenTheyPost(t *testing.T) {
	town := towntest.New(1, 3, 100).WithAuthors(5000)
	for i := range 40 { // five people in each quarter hour, and the same again in the second hour
		town.Posts = append(town.Posts, towntest.Post{Hour: at(2, 18+(float64(i)+0.5)/20), At: field, Author: fmt.Sprint("fan", i%20)})
	}
	posts := stagetest.Posts(town)
	arrivals := counts.Selection{Plus: []*counts.Series{posts.Arrivals(posts.In(evening, ground))}}.BySlot(evening)
	if people := posts.Distinct(posts.In(evening, ground)); people != 20 || !slices.Equal(arrivals, []float64{5, 5, 5, 5, 0, 0, 0, 0}) {
		t.Errorf("%v people, who arrive as %v", people, arrivals)
	}
}

// The obvious twin of Using looks at every post.
func TestUsingFindsThePostsThatHaveATag(t *testing.T) {
	town := towntest.New(1, 3, 1000).WithChatter()
	town.Gather(towntest.Crowd{From: at(2, 17), Hours: 4, People: 300, At: field, Spread: 500, Tag: "derby"})
	posts := stagetest.Posts(town)
	for _, tags := range [][]string{{"derby"}, {"derby", "dabo"}} {
		var got, want []int64
		for _, p := range town.Posts {
			has := slices.ContainsFunc(p.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
			if has && p.Hour >= at(2, 18) && p.Hour < at(2, 20) && ground.Holds(counts.CellAt(p.At, 0)) {
				want = append(want, towntest.Time(p.Hour).Unix())
			}
		}
		slices.Sort(want)
		for _, r := range witness.InOrder(posts.Using(evening, []counts.Square{ground}, tags...)) {
			got = append(got, r.Time[r.I])
		}
		if !slices.Equal(got, want) || len(want) == 0 {
			t.Errorf("%v: got %d posts, want %d", tags, len(got), len(want))
		}
	}
}
