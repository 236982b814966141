package track_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// examiner finds every crowd in the middle of its square, and nothing besides.
type examiner struct {
	named int
	// company has the tags that go with a claim's own, and echoes the claims whose posts are all one source's.
	company map[judge.Claim][]string
	echoes  map[judge.Claim]bool
}

func (x *examiner) Hear(f *judge.Finding) judge.Testimony {
	heard := judge.Testimony{Independent: *f}
	if x.echoes[f.Claim] {
		heard.Independent.Observed, heard.Independent.Strength = 1, 0
	}
	return heard
}

func (x *examiner) Site(f *judge.Finding, _ *judge.Testimony) locate.Site {
	square := f.Subject.Square
	return locate.Site{Square: square, Centre: square.Centre(), Radius: square.Metres() / 3, Company: x.company[f.Claim]}
}

func (*examiner) Split(*judge.Finding, func(judge.Finding) bool) []judge.Finding { return nil }

func (*examiner) Within(f *judge.Finding, _ clock.Span) judge.Finding {
	return judge.Finding{Claim: f.Claim}
}

func (x *examiner) Name(*judge.Finding) string {
	x.named++
	return string(rune('a' + x.named - 1))
}

// story plays findings such as "10-12 at 500: 60 against 1", in hours and metres, or
// "10-12 at city: ...". A burst ends with its tag and any that go with it, as in "#quake #shaking".
// It returns the news: an id, with a dot once closed or an arrow once merged.
func story(t *testing.T, lines ...string) string {
	t.Helper()
	bySlot := map[clock.Slot][]judge.Finding{}
	p, x := judge.DefaultParams(), &examiner{company: map[judge.Claim][]string{}, echoes: map[judge.Claim]bool{}}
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
		if tags := strings.Split(line, " #")[1:]; len(tags) > 0 {
			f.Kind, f.Subject.Tag = event.Topic, tags[0]
			x.company[f.Claim] = tags[1:]
		}
		x.echoes[f.Claim] = strings.Contains(line, "from one source")
		f.Strength = p.Strength(f.Kind, f.Observed, f.Forecast)
		bySlot[f.Span.To] = append(bySlot[f.Span.To], f)
	}
	var tracker track.Tracker
	var news []string
	scale, rules := judge.Calibrate(nil, 3000, 30, p), track.DefaultParams()
	for now := range clock.Slot(3 * clock.SlotsPerDay) {
		for _, changed := range tracker.Step(now, bySlot[now], scale, x, &rules) {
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
		"one source, however loud":    {[]string{"10-12 at 0: 600 against 1 from one source"}, ""},
		"a place emptied by it":       {[]string{"7-10 at city: 100 against 400", "7-11 at 0: 0 against 60"}, "a a a."},
	} {
		if got := story(t, c.lines...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTalk(t *testing.T) {
	const quake = "10-12 at city: 90 against 1 #quake"
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"tags on the same posts":              {[]string{quake + " #shaking", "10-12 at city: 60 against 1 #shaking #quake"}, "a a."},
		"a rare tag beside a common":          {[]string{quake, "10-12 at city: 40 against 1 #shaking #quake"}, "a a."},
		"a common tag after a rare":           {[]string{"10-11 at city: 40 against 1 #shaking #quake", quake}, "a a a."},
		"tags that only share a time":         {[]string{quake, "10-12 at city: 60 against 1 #oscars"}, "a b a. b."},
		"tags that go together, a day apart":  {[]string{quake + " #shaking", "34-36 at city: 60 against 1 #shaking #quake"}, "a a. b b."},
		"a crowd and its tag":                 {[]string{"10-12 at 0: 90 against 1", "10-12 at 0: 40 against 1 #derby"}, "a a."},
		"a crowd's tag is taken up elsewhere": {[]string{"10-11 at 0: 60 against 1", "10-11 at 0: 60 against 1 #fair", "10-13 at city: 400 against 1 #fair"}, "a b a. b."},
		"one tag in two far places":           {[]string{"10-12 at 0: 60 against 1 #fire", "10-12 at 9000: 50 against 1 #fire"}, "a b a. b."},
	} {
		if got := story(t, c.lines...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACrowdsQuietCountsFromItsEnd(t *testing.T) {
	const now, hour = 20 * clock.SlotsPerHour, clock.SlotsPerHour
	crowd := track.Part{Finding: judge.Finding{Claim: judge.Claim{Kind: event.Surge, Span: clock.Span{To: now}}}, Site: locate.Site{Square: counts.Around(geo.XY{}, 150)}}
	city := track.Part{Finding: crowd.Finding}
	for name, c := range map[string]struct {
		track  track.Track
		end    clock.Slot
		closed bool
	}{
		"it left two hours ago":  {track.Track{Parts: []track.Part{crowd}}, now - 2*hour, false},
		"it left long ago":       {track.Track{Parts: []track.Part{crowd}}, now - 12*hour, true},
		"it was found only now":  {track.Track{Parts: []track.Part{crowd}, Opened: now}, now - 12*hour, false},
		"the city is still busy": {track.Track{Parts: []track.Part{crowd, city}}, now - 12*hour, false},
	} {
		c.track.Touched = now
		new(track.Tracker).Settle(&c.track, c.end, now, new(track.DefaultParams()))
		if c.track.Closed != c.closed {
			t.Errorf("%s: closed is %v", name, c.track.Closed)
		}
	}
}

func TestAnOutageIsNoQuiet(t *testing.T) {
	rules := track.DefaultParams()
	for outage, want := range map[clock.Span]clock.Slot{
		{From: 1, To: 21}: rules.Quiet + 20, {From: 1, To: 500}: track.LongestQuiet, {From: 8, To: 500}: rules.Quiet, // the last begins after it has ended
	} {
		lull := track.Part{Finding: judge.Finding{Claim: judge.Claim{Kind: event.Lull, Subject: counts.Subject{Square: counts.Around(geo.XY{}, 150)}}}}
		tracker, now := track.Tracker{Tracks: []*track.Track{{Parts: []track.Part{lull}}}}, clock.Slot(0)
		for ; len(tracker.Step(now+1, nil, nil, nil, &rules)) == 0; now++ {
			if outage.Overlap(now.Span()) > 0 {
				tracker.Miss(outage.From)
			}
		}
		if now != want {
			t.Errorf("with the outage %v it stays open for %d, want %d", outage, now, want)
		}
	}
}
