package story_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/story"
)

var params = new(story.DefaultParams())

// events reads lines such as "a surge 10-12 500 derby": an id, a kind, hours, metres north or "city", and tags.
// A last word such as "@Arena" names the venue.
func events(t *testing.T, lines []string) (list []event.Event) {
	t.Helper()
	for _, line := range lines {
		fields, e := strings.Fields(line), event.Event{Scope: event.Citywide}
		var from, to int64
		if _, err := fmt.Sscanf(line, "%s %s %d-%d", &e.ID, &e.Kind, &from, &to); err != nil {
			t.Fatal(err)
		}
		if _, err := fmt.Sscan(fields[3], &e.Lat); err == nil {
			e.Scope, e.Lat, e.RadiusM = event.Local, e.Lat/111_195, 150
		}
		if venue, named := strings.CutPrefix(fields[len(fields)-1], "@"); named {
			e.Venue, fields = venue, fields[:len(fields)-1]
		}
		e.Start, e.End, e.Tags = time.Unix(3600*from, 0), time.Unix(3600*to, 0), fields[4:]
		list = append(list, e)
	}
	return list
}

func TestStoriesAndTimesHere(t *testing.T) {
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a festival's days":        {[]string{"a surge 10-20 0", "b surge 34-44 100", "c surge 58-68 0"}, "a1 a2 a3"},
		"games a week apart":       {[]string{"a surge 19-22 0", "b surge 187-190 0"}, "a1 b2"},
		"two shows at one hall":    {[]string{"a surge 19-22 0 opera", "b surge 43-46 0 boxing"}, "a1 b2"},
		"two crashes far apart":    {[]string{"a surge 8-9 0 crash", "b surge 8-9 5000 crash"}, "a1 b1"},
		"a storm and its shelter":  {[]string{"a surge 0-60 city storm", "b surge 30-40 0 shelter storm", "c surge 31-33 3000 derby"}, "a0 a1 c1"},
		"a game's tags and nights": {[]string{"a topic 19-23 city pun film", "b topic 20-22 city film", "c topic 43-47 city pun"}, "a0 a0 a0"},
		"a holiday's empty places": {[]string{"a lull 6-20 city", "b lull 8-18 0", "c surge 12-14 0"}, "a0 a1 c1"},

		"crowds at an arena's gates": {[]string{"a surge 19-22 0 @Arena", "b surge 67-70 600 @Arena", "c surge 115-118 -500 @Arena"}, "a1 b2 c3"},
		"the same with no name":      {[]string{"a surge 19-22 0", "b surge 67-70 600", "c surge 115-118 -500"}, "a1 b1 c1"},
		"a first crowd at the edge":  {[]string{"a surge 19-22 0", "b surge 67-70 350", "c surge 115-118 350", "d surge 163-166 550"}, "a1 b2 c3 d4"},
		"a chain's branches":         {[]string{"a surge 19-22 0 @Diner", "b surge 67-70 8000 @Diner"}, "a1 b1"},
		"two venues side by side":    {[]string{"a surge 19-22 0 @Arena", "b surge 67-70 50 @Opera", "c surge 115-118 50 @Arena"}, "a1 b1 c2"},
		"a closure is no crowd":      {[]string{"a surge 19-22 0", "b lull 67-70 0", "c surge 115-118 0"}, "a1 b1 c2"},
	} {
		archive, stream := events(t, c.lines), events(t, c.lines)
		story.Tell(archive, params)
		var chronicle story.Chronicle
		for range 2 { // an update changes nothing
			for i := range stream {
				chronicle.Update(&stream[i], params)
			}
		}
		for _, list := range [][]event.Event{archive, stream} {
			var got []string
			for _, e := range list {
				got = append(got, fmt.Sprint(e.Story, e.TimesHere))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s: got %v, want %s", name, got, c.want)
			}
		}
	}
}

func TestAnEventThatTiesTwoStoriesGivesBothTheOlderID(t *testing.T) {
	lines := []string{"a topic 10-12 city quake", "b topic 11-13 city tsunami", "c topic 12-14 city quake tsunami"}
	archive, stream := events(t, lines), events(t, lines)
	story.Tell(archive, params)
	var chronicle story.Chronicle
	var moved []string
	for i := range stream {
		moved = chronicle.Update(&stream[i], params)
	}
	if !slices.Equal(moved, []string{"b"}) {
		t.Errorf("%v moved, want b", moved)
	}
	for _, e := range archive {
		if e.Story != "a" || chronicle.StoryOf(e.ID) != "a" {
			t.Errorf("%s is of story %s in an archive and of %s in a stream", e.ID, e.Story, chronicle.StoryOf(e.ID))
		}
	}
}

func TestAMergedEventDoesNotCountAtItsPlace(t *testing.T) {
	list := events(t, []string{"a surge 19-22 0", "b surge 20-22 100", "c surge 187-190 0"})
	var chronicle story.Chronicle
	chronicle.Update(&list[0], params)
	chronicle.Update(&list[1], params)
	chronicle.Drop("b")
	chronicle.Update(&list[2], params)
	if got := list[2]; got.TimesHere != 2 || got.Site != "a" {
		t.Errorf("time %d at site %s, want 2 at a", got.TimesHere, got.Site)
	}
}

func TestAnEventCountsAtTheVenueThatItTurnsOutToBeAt(t *testing.T) {
	list := events(t, []string{"a surge 19-22 0 @Arena", "b surge 187-188 600", "b surge 187-190 600 @Arena", "c surge 355-358 600"})
	var chronicle story.Chronicle
	var got []int
	for i := range list {
		chronicle.Update(&list[i], params)
		got = append(got, list[i].TimesHere)
	}
	if want := []int{1, 1, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestByPlaceGroupsCrowdsAndLullsAlike(t *testing.T) {
	var got []string
	for _, group := range story.ByPlace(events(t, []string{"a surge 19-22 0", "b surge 19-22 5000", "c lull 187-190 50", "d surge 355-358 5000"})) {
		ids := ""
		for _, e := range group {
			ids += e.ID
		}
		got = append(got, ids)
	}
	if want := []string{"ac", "bd"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
