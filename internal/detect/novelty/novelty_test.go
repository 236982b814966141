package novelty_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/novelty"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
)

// holiday is the day of the record that is Labour Day. The King's Birthday is three days later.
const holiday = 60

// parse reads a line such as "3 surge at 500: 120 against 20": an evening's day, a kind, metres north
// or "city", and counts. It may go on with "#tag", "story=name", "lag=hours" or "planned=name".
func parse(t *testing.T, id int, line string) event.Event {
	t.Helper()
	e := event.Event{ID: fmt.Sprint(id), Story: fmt.Sprint(id), Scope: event.Citywide}
	var day int
	var place string
	if _, err := fmt.Sscanf(line, "%d %s at %s %d against %g", &day, &e.Kind, &place, &e.Observed, &e.Expected); err != nil {
		t.Fatal(line, err)
	}
	if _, err := fmt.Sscanf(place, "%g:", &e.Lat); err == nil {
		e.Scope, e.Lat, e.RadiusM = event.Local, e.Lat/geo.MetresPerDegree, 150
	}
	e.Start, e.End = towntest.Time(towntest.At(day, 19)), towntest.Time(towntest.At(day, 22))
	for _, field := range strings.Fields(line) {
		switch key, value, _ := strings.Cut(field, "="); {
		case key == "story":
			e.Story = value
		case key == "lag":
			e.LagHours, _ = strconv.Atoi(value)
		case key == "planned":
			e.Planned = value
		case key[0] == '#':
			e.Tags = append(e.Tags, key[1:])
		}
	}
	return e
}

// classify sets an event against itself and some others.
func classify(e *event.Event, others ...event.Event) {
	date := clock.New(time.UTC).Date(towntest.Time(towntest.At(holiday, 12)).Unix())
	known := novelty.Knowledge{
		Params: new(novelty.DefaultParams()), Story: new(story.DefaultParams()),
		Since: towntest.Start, Until: towntest.Time(towntest.At(91, 0)), Holidays: map[clock.Date]string{date: "Labour Day", date + 3: "King's Birthday"},
	}
	for _, other := range append(others, *e) {
		known.Others = append(known.Others, novelty.PrecedentOf(&other))
	}
	known.Classify(e)
}

// weekly returns a line for the same event in each of five weeks.
func weekly(from int, line string) (lines []string) {
	for week := range 5 {
		lines = append(lines, fmt.Sprint(from+7*week, " ", line))
	}
	return lines
}

type scenario struct {
	line   string
	others []string
	want   string
}

func check(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		var others []event.Event
		for i, line := range s.others {
			others = append(others, parse(t, i, line))
		}
		e := parse(t, len(others), s.line)
		classify(&e, others...)
		if got := strings.TrimSuffix(fmt.Sprint(e.Novelty, ": ", e.Because), ": "); got != s.want {
			t.Errorf("%s: got %q, want %q", name, got, s.want)
		}
	}
}

var games = weekly(2, "surge at 0: 200 against 10")

func TestWhatAPlaceOftenHasIsRoutine(t *testing.T) {
	check(t, map[string]scenario{
		"the first crowd":                   {"40 surge at 0: 200 against 10", nil, "surprise"},
		"another game":                      {"40 surge at 100: 220 against 10", games, "routine: like 5 others here"},
		"a thin game":                       {"40 surge at 0: 40 against 10", games, "routine: like 5 others here"},
		"a far larger one":                  {"40 surge at 0: 900 against 10", games, "surprise: far larger than most of the 5 others here"},
		"one as large as a fair's two days": {"40 surge at 0: 200 against 10", []string{"7 surge at 0: 200 against 10 story=fair", "8 surge at 0: 200 against 10 story=fair"}, "surprise"},
		"the same across town":              {"40 surge at 5000: 200 against 10", games, "surprise"},
		"a lull where crowds are":           {"40 lull at 0: 0 against 60", games, "surprise"},
		"an archive's first game":           {"0 surge at 0: 200 against 10", games, "routine: like 5 others here"},
		"a new venue's first night":         {"50 surge at 0: 200 against 10", weekly(57, "surge at 0: 200 against 10"), "surprise"},
		"a weekly show's tag":               {"40 topic at city: 90 against 2 #quiz", weekly(2, "topic at city: 90 against 2 #quiz"), "routine: like 5 others on this topic"},
		"another tag at that hour":          {"40 topic at city: 90 against 2 #quake", weekly(2, "topic at city: 90 against 2 #quiz"), "surprise"},
		"another slow evening":              {"40 lull at city: 500 against 900", weekly(2, "lull at city: 500 against 900"), "routine: like 5 others in the city"},
		"one of a few storms":               {"40 lull at city: 500 against 900", weekly(2, "lull at city: 500 against 900")[:3], "surprise"},
	})
}

func TestALaterPartOfAStoryIsContinuing(t *testing.T) {
	first := []string{"7 surge at 0: 200 against 10 story=protest"}
	var nights []string
	for day := 7; day < 15; day++ {
		nights = append(nights, fmt.Sprint(day, " surge at 0: 200 against 10 story=protest"))
	}
	check(t, map[string]scenario{
		"the second night":               {"8 surge at 0: 220 against 10 story=protest", first, "continuing: since Mon 15 Apr"},
		"the ninth is not routine":       {"15 surge at 0: 200 against 10 story=protest", nights, "continuing: since Mon 15 Apr"},
		"a night that is far larger":     {"8 surge at 0: 2000 against 10 story=protest", first, "surprise"},
		"the first, with hindsight":      {"6 surge at 0: 200 against 10 story=protest", nights, "surprise"},
		"after a pause":                  {"18 surge at 0: 200 against 10", nights, "continuing: since Mon 15 Apr"},
		"after a longer one than it ran": {"24 surge at 0: 200 against 10", nights, "surprise"},
		"a side of it":                   {"7 surge at 900: 150 against 10 story=protest", first, "continuing: since Mon 15 Apr"},
		"the main part":                  {"7 surge at 900: 250 against 10 story=protest", first, "surprise"},
	})
}

func TestWhatIsOnTheScheduleIsPlanned(t *testing.T) {
	check(t, map[string]scenario{
		"a concert":    {"40 surge at 0: 200 against 10 planned=Concert", nil, "planned: Concert"},
		"a usual game": {"40 surge at 0: 200 against 10 planned=Derby", games, "planned: Derby"},
	})
}

func TestAPlannedGameThatIsFarLargerIsNews(t *testing.T) {
	season := weekly(2, "surge at 0: 200 against 10 planned=Derby")
	check(t, map[string]scenario{
		"a good crowd":    {"40 surge at 0: 350 against 10 planned=Final", season, "planned: Final"},
		"a huge one":      {"40 surge at 0: 900 against 10 planned=Final", season, "surprise: Final, far larger than the 5 others planned here"},
		"one after a few": {"40 surge at 0: 900 against 10 planned=Final", season[:2], "planned: Final"},
	})
}

func TestAHolidayExplainsOnlyWhatHolidaysBring(t *testing.T) {
	check(t, map[string]scenario{
		"an empty city":           {"60 lull at city: 300 against 900", nil, "explained: Labour Day"},
		"empty offices":           {"60 lull at 0: 2 against 90", nil, "explained: Labour Day"},
		"a busier evening":        {"60 surge at city: 1100 against 900", nil, "explained: Labour Day"},
		"talk of the day":         {"60 topic at city: 90 against 2 #happylabourday", nil, "explained: Labour Day"},
		"other talk":              {"60 topic at city: 90 against 2 #quake", nil, "surprise: on Labour Day"},
		"a crowd":                 {"60 surge at 0: 200 against 10", nil, "surprise: on Labour Day"},
		"a city beside itself":    {"60 surge at city: 9000 against 900", nil, "surprise: on Labour Day"},
		"a game":                  {"60 surge at 0: 200 against 10", games, "routine: like 5 others here, on Labour Day"},
		"an empty city, a day on": {"61 lull at city: 300 against 900", nil, "surprise"},
	})
}

func TestAHolidaysTagHasNoPunctuation(t *testing.T) {
	check(t, map[string]scenario{"an apostrophe": {"63 topic at city: 90 against 2 #kingsbirthday", nil, "explained: King's Birthday"}})
}

func TestAHolidayIsNamedByTheLocalDate(t *testing.T) {
	for offset, want := range map[int]string{0: "Labour Day", -2: "Labour Day", +9: ""} {
		e, zone := parse(t, 0, "60 surge at 0: 200 against 10"), time.FixedZone("", 3600*offset)
		e.Start, e.End = e.Start.In(zone), e.End.In(zone)
		classify(&e)
		if e.Holiday != want {
			t.Errorf("at %v: got %q, want %q", e.Start, e.Holiday, want)
		}
	}
}

func TestAPlaceThatKeepsTheCitysOtherHoursIsExplained(t *testing.T) {
	check(t, map[string]scenario{
		"late":  {"30 surge at 0: 60 against 20 lag=3", nil, "explained: the whole city ran about 3 hours late"},
		"early": {"30 lull at 0: 5 against 40 lag=-1", nil, "explained: the whole city ran about 1 hour early"},
	})
}
