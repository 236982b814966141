package about_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/throng/throng/internal/detect/about"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/testkit/towntest"
)

var (
	at, field = towntest.At, towntest.Field
	evening   = towntest.Span(at(12, 18), 2)
)

const people = 200

// crowd adds a crowd at the field in the evening, and returns its posts for a test to change.
func crowd(town *towntest.Town) []towntest.Post {
	before := len(town.Posts)
	town.Gather(towntest.Crowd{From: at(12, 18), Hours: 2, People: people, At: field, Spread: 30})
	return town.Posts[before:]
}

// subjectOf returns the posts at the field in the evening.
func subjectOf(town *towntest.Town) *about.Subject {
	posts := stagetest.Posts(town)
	rows := slices.Collect(posts.In(evening, counts.Around(field, 300)))
	return &about.Subject{Posts: posts, Params: new(about.DefaultParams()), Rows: rows, Span: evening, Excess: people}
}

func chattyTown() *towntest.Town { return towntest.New(1, 14, 300).WithAuthors(5000).WithChatter() }

func TestATopicIsWhatMuchOfACrowdSays(t *testing.T) {
	for name, c := range map[string]struct {
		posts, authors int
		named          bool
	}{
		"half of it":         {people / 2, people, true},
		"a minority":         {8, people, false},
		"two people, loudly": {people - 4, 2, false},
	} {
		town := chattyTown()
		added := crowd(town)
		for i := range added[:c.posts] {
			p := &added[i]
			p.Text, p.Tags, p.Author = "Fireworks "+p.Text, append(p.Tags, "derby"), fmt.Sprint("fan", i%c.authors)
		}
		s := subjectOf(town)
		tags, words := s.Tags(), s.Words()
		if c.named && (slices.Index(tags, "derby") != 0 || slices.Index(words, "fireworks") != 0) || !c.named && len(tags)+len(words) > 0 {
			t.Errorf("%s: tags %v and words %v", name, tags, words)
		}
	}
}

func TestFillerIsNoTopic(t *testing.T) {
	town := chattyTown()
	for i := 0; i < len(town.Posts); i += 5 {
		town.Posts[i].Text += " really"
	}
	added := crowd(town)
	for i := range added {
		added[i].Text = "wow really fireworks"
	}
	if got := subjectOf(town).Words(); !slices.Equal(got, []string{"fireworks"}) {
		t.Errorf("got %v", got)
	}
}

func TestTheTagThatBurstLeads(t *testing.T) {
	town := chattyTown()
	added := crowd(town)
	for i := range added {
		added[i].Tags = []string{"derby", "goal"}
	}
	if got := subjectOf(town).Tags("goal"); !slices.Equal(got, []string{"goal", "derby"}) {
		t.Errorf("got %v", got)
	}
}

func TestSamplesAreDifferentTextsWhateverTheirOrder(t *testing.T) {
	town := chattyTown()
	added := crowd(town)
	for i := range added {
		added[i].Text = []string{"", "one", "two", "three", "four"}[i%5]
	}
	s := subjectOf(town)
	first := s.Samples(3)
	slices.Reverse(s.Rows)
	if again := s.Samples(3); !slices.Equal(first, again) || len(slices.Compact(slices.Clone(first))) != 3 || slices.Contains(first, "") {
		t.Errorf("got %q, and %q in reverse", first, again)
	}
}

func TestATagNamesAPlaceOnlyIfItMarksIt(t *testing.T) {
	for name, c := range map[string]struct {
		tag string
		// The rest of the town uses so many other tags. This one is also used on so many earlier days, so widely spread.
		others, days int
		spread       float64
		want         string
	}{
		"a hall's name":            {"radio_city", 3000, 12, 30, "Radio City"},
		"one with an apostrophe":   {"st_mary_s_hall", 3000, 12, 30, "St Mary's Hall"},
		"one of a single word":     {"msg", 3000, 12, 30, "#msg"},
		"a happening's tag":        {"radio_city", 3000, 0, 30, ""},
		"a tag used all over town": {"radio_city", 3000, 12, 5000, ""},
		"a category":               {"loud_music", 10, 12, 30, ""},
	} {
		town := towntest.New(1, 14, 300)
		for i := range town.Posts {
			town.Posts[i].Tags = []string{fmt.Sprint("other", i%c.others)}
		}
		before := len(town.Posts)
		town.Gather(towntest.Crowd{Hours: at(c.days, 0), People: 50 * c.days, At: field, Spread: c.spread})
		crowd(town)
		for i := before; i < len(town.Posts); i++ {
			town.Posts[i].Tags = []string{c.tag}
		}
		if got := subjectOf(town).Venue(field, 100); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAVenueIsWhatAGoodPartOfACrowdCallsIt(t *testing.T) {
	town := towntest.New(1, 14, 100)
	crowd(town)
	s := subjectOf(town)
	table := s.Rows[0].Posts
	for want, naming := range map[string][2]int{"Arena": {120, 70}, "Kiosk": {70, 120}, "": {6, 6}} {
		table.VenueNames, table.Venue = []string{"", "Arena", "Kiosk"}, make([]int32, table.Len())
		for i, r := range s.Rows[:naming[0]+naming[1]] {
			table.Venue[r.I] = 1
			if i >= naming[0] {
				table.Venue[r.I] = 2
			}
		}
		if got := s.Venue(field, 100); got != want {
			t.Errorf("with %d at the arena and %d at the kiosk: got %q, want %q", naming[0], naming[1], got, want)
		}
	}
}
