package track_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/stat/negbin"
)

// witness finds every crowd in the middle of its square, and nothing besides.
type witness struct{ named int }

func (*witness) Site(f *judge.Finding) track.Site {
	square := f.Subject.Square
	return track.Site{Square: square, Centre: square.Centre(), Radius: square.Metres() / 3, Witnesses: f.Observed}
}

func (*witness) Split(*judge.Finding, func(judge.Finding) bool) []judge.Finding { return nil }

func (*witness) Within(f *judge.Finding, _ clock.Span) judge.Finding {
	return judge.Finding{Claim: f.Claim}
}

func (w *witness) Name(*judge.Finding) string {
	w.named++
	return string(rune('a' + w.named - 1))
}

// story plays findings such as "10-12 at 500: 60 against 1", in hours and metres, or
// "10-12 at city: ...". It returns the news: an id, with a dot once closed or an arrow once merged.
func story(t *testing.T, lines ...string) string {
	t.Helper()
	bySlot := map[clock.Slot][]judge.Finding{}
	for _, line := range lines {
		var from, to clock.Slot
		var place string
		var east, mean float64
		f := judge.Finding{Claim: judge.Claim{Kind: event.Surge}}
		if _, err := fmt.Sscanf(line, "%d-%d at %s %g against %g", &from, &to, &place, &f.Observed, &mean); err != nil {
			t.Fatal(line, err)
		}
		if _, err := fmt.Sscanf(place, "%g:", &east); err == nil {
			f.Subject.Square = counts.Around(geo.XY{X: east}, 150)
		}
		if f.Observed < mean {
			f.Kind = event.Lull
		}
		f.Span = clock.Span{From: from * clock.SlotsPerHour, To: to * clock.SlotsPerHour}
		f.Forecast = negbin.Mixture{{Dist: negbin.Dist{Mean: mean, Shape: 1000}, Weight: 1}}
		f.Strength = judge.Strength(f.Kind, f.Observed, f.Forecast)
		bySlot[f.Span.To] = append(bySlot[f.Span.To], f)
	}
	var tracker track.Tracker
	var news []string
	scale, w := judge.Calibrate(nil, 3000, 30, judge.DefaultParams()), &witness{}
	for now := range clock.Slot(3 * clock.SlotsPerDay) {
		for _, changed := range tracker.Step(now, bySlot[now], scale, w) {
			switch {
			case changed.MergedInto != "":
				news = append(news, changed.ID+">"+changed.MergedInto)
			case changed.Closed:
				news = append(news, changed.ID+".")
			default:
				news = append(news, changed.ID)
			}
		}
	}
	return strings.Join(news, " ")
}

func TestStories(t *testing.T) {
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"chance":                      {[]string{"10-11 at 0: 5 against 1"}, ""},
		"too few people":              {[]string{"10-11 at 0: 4 against 0.0001"}, ""},
		"a crowd that grows":          {[]string{"10-11 at 0: 30 against 1", "10-12 at 0: 90 against 2"}, "a a a."},
		"the next day's is another":   {[]string{"10-12 at 0: 60 against 1", "34-36 at 0: 60 against 1"}, "a a. b b."},
		"two crowds apart":            {[]string{"10-12 at 0: 60 against 1", "10-12 at 700: 50 against 1"}, "a b a. b."},
		"a parade":                    {[]string{"10-11 at 0: 60 against 1", "11-12 at 200: 60 against 1", "12-13 at 400: 60 against 1"}, "a a a a."},
		"two that grow together":      {[]string{"10-11 at 0: 60 against 1", "10-11 at 400: 50 against 1", "10-12 at 200: 200 against 1"}, "a b a b>a a."},
		"a crowd that lifts the city": {[]string{"10-12 at 0: 500 against 1", "10-12 at city: 720 against 200"}, "a a."},
		"a crowd on a busy day":       {[]string{"10-12 at 0: 60 against 1", "10-12 at city: 900 against 200"}, "a b a. b."},
		"a holiday's two rush hours":  {[]string{"7-10 at city: 100 against 400", "16-19 at city: 100 against 400"}, "a a a."},
		"a place emptied by it":       {[]string{"7-10 at city: 100 against 400", "7-11 at 0: 0 against 60"}, "a a a."},
	} {
		if got := story(t, c.lines...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
