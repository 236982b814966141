package story

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/event"
)

// events reads lines such as "a surge 10-12 500 derby": an id, a kind, hours, metres north or "city", and tags.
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
	} {
		archive, stream := events(t, c.lines), events(t, c.lines)
		Tell(archive)
		var chronicle Chronicle
		for range 2 { // an update changes nothing
			for i := range stream {
				chronicle.Update(&stream[i])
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
