package brief

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/weather"
)

// busyTown has nine weeks. The last, from Monday 3 June, has a match, a wet day, a night at the club and a protest that outlasts it.
func busyTown() (*towntest.Town, throng.DetectOptions) {
	town, options := towntest.New(1, 63, 1200), throng.DefaultDetectOptions()
	spots := map[string]geo.XY{"Ground": towntest.Field, "Club": {X: 7000, Y: 7000}, "Square": {X: 7000, Y: -7000}}
	for _, name := range []string{"Ground", "Club", "Square"} {
		options.Places = append(options.Places, throng.Place{Name: name, Centre: towntest.Plane.Unproject(spots[name]), RadiusM: 250})
	}
	options.Places = append(options.Places, throng.Place{Name: "South-east", Centre: options.Places[2].Centre, RadiusM: 2000, District: true})
	for day := range 70 {
		rain := weather.Unknown(towntest.Time(towntest.At(day, 0)), 24*time.Hour)
		rain.RainMM = map[bool]float64{true: 20}[day%8 == 2]
		options.Weather = append(options.Weather, rain)
		town.Thin(1-rain.RainMM/40, func(p towntest.Post) bool { return p.Day() == day })
		if from := towntest.At(day, 19); day%9 == 3 {
			town.Gather(towntest.Crowd{From: from, Hours: 3, People: 80, At: spots["Ground"], Spread: 40})
			options.Planned = append(options.Planned, throng.Known{Name: "Rovers", Start: towntest.Time(from), End: towntest.Time(from + 3), Centre: &options.Places[0].Centre, RadiusM: 250})
		} else if day%6 == 1 {
			town.Gather(towntest.Crowd{From: from, Hours: 2, People: 50, At: spots["Club"], Spread: 40})
		}
	}
	town.Gather(towntest.Crowd{From: towntest.At(62, 21), Hours: 4, People: 400, At: spots["Square"], Spread: 40})
	town.Thin(0, func(p towntest.Post) bool { return p.Day() >= 63 })
	options.Holidays = "none"
	return town, options
}

func briefOf(t *testing.T, town *towntest.Town, options throng.DetectOptions, chosen throng.Selection) *throng.BriefResult {
	t.Helper()
	reading := throng.DefaultReadOptions()
	reading.Zone, options.Selection = time.UTC, chosen
	return must(throng.Brief(t.Context(), must(throng.NewData(town.Table(), reading)), options))
}

func textOf(t *testing.T, result *throng.BriefResult) string {
	t.Helper()
	var text strings.Builder
	must(0, New(result, "trips", "Town").WriteText(&text))
	return text.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantInOrder(t *testing.T, text string, patterns ...string) {
	t.Helper()
	rest := text
	for _, pattern := range patterns {
		found := regexp.MustCompile(pattern).FindStringIndex(rest)
		if found == nil {
			t.Fatalf("no %q where it is due in:\n%s", pattern, text)
		}
		rest = rest[found[1]:]
	}
}

func TestABriefTellsAWeekInOrderWithTheRowsOwnFigures(t *testing.T) {
	t.Parallel()
	town, options := busyTown()
	rows := func(from, to float64, holds func(geo.XY) bool) string {
		return words.Count(len(slices.DeleteFunc(slices.Clone(town.Posts), func(p towntest.Post) bool { return p.Hour < from || p.Hour >= to || !holds(p.At) })))
	}
	anywhere, atGround := func(geo.XY) bool { return true }, func(at geo.XY) bool { return at.To(towntest.Field) < 500 }
	inSquare := rows(towntest.At(56, 0), towntest.At(63, 0), func(at geo.XY) bool { return at.To(geo.XY{X: 7000, Y: -7000}) <= 2000 })
	wantInOrder(t, textOf(t, briefOf(t, town, options, throng.Selection{Since: "7d", Until: throng.UntilEnd})),
		"^Town, Mon 3 Jun to Sun 9 Jun 2024", "THE DATA\nThe data is whole, and ends on Sun 9 Jun 2024",
		"THE TOTAL\n- There were "+rows(towntest.At(56, 0), towntest.At(63, 0), anywhere)+" trips", `in the week before \(`+rows(towntest.At(49, 0), towntest.At(56, 0), anywhere),
		`Wed 5 Jun was furthest below its usual \(`+rows(towntest.At(58, 0), towntest.At(59, 0), anywhere),
		`SURPRISES\nSquare: a crowd, Sun 9 Jun 21:00 to 00:00, with \d+ trips where there are usually none`,
		"STILL GOING ON\nSquare: the crowd that began on Sun 9 Jun 21:00 had not ended",
		"PLANNED EVENTS\nRovers: the event of Tue 4 Jun 19:00 to 22:00 had "+rows(towntest.At(57, 19), towntest.At(57, 22), atGround)+" trips",
		"WEATHER AND HOLIDAYS\n- 20 mm of rain: citywide, a lull, Wed 5 Jun", "As a rule, 10 mm of rain cuts",
		"THE ROUTINE\nClub: a crowd, Sat 8 Jun 19:00", `Districts above: South-east \(`+inSquare+" against",
		"THE WEEK AHEAD\n- The week to Sun 16 Jun should bring about", "Thu 13 Jun has 20 mm of rain", `Rovers: on Thu 13 Jun 19:00 it should bring about \d+ more`)
}

func TestAQuietDayIsThreeLinesAndADeadFeedIsNotQuiet(t *testing.T) {
	t.Parallel()
	town, options := busyTown()
	town.Thin(0, func(p towntest.Post) bool { return p.Hour >= towntest.At(60, 0) })
	asked := throng.Selection{Since: "24h", Now: towntest.Time(towntest.At(60, 7))}
	wantInOrder(t, textOf(t, briefOf(t, town, options, asked)),
		`^Town, .*: all quiet\nThe data is whole, and runs up to 7 hours ago\. There were .*\nThere were no surprises\. The week to .*\n$`)
	asked.Now = asked.Now.AddDate(0, 0, 3)
	wantInOrder(t, textOf(t, briefOf(t, town, options, asked)), "THE DATA\nThe data is out of date", "SURPRISES\nToo much of the data is missing to say")
	town.Thin(0, func(p towntest.Post) bool { return p.Hour >= towntest.At(59, 9) && p.Hour < towntest.At(59, 15) })
	wantInOrder(t, textOf(t, briefOf(t, town, options, throng.Selection{Since: "2024-06-06", Until: "2024-06-07"})),
		`Nothing came in for \d hours, from Thu 6 Jun 0[89]`, "of the hours that have data")
}

func TestABriefSaysNoMoreThanItsTimeAllows(t *testing.T) {
	t.Parallel()
	town, options := busyTown()
	text := textOf(t, briefOf(t, town, options, throng.Selection{Since: "7d", Until: "2024-06-06T03:00"}))
	if !strings.Contains(text, "The week to Thu 13 Jun") || strings.Contains(text, "Thu 13 Jun has") {
		t.Errorf("the first hours of a wet day pass for all of it:\n%s", text)
	}
	wantInOrder(t, textOf(t, briefOf(t, town, options, throng.Selection{Since: "2030-01-01"})), "^Town, from Tue 1 Jan 2030", "None of the period could be judged")
}

func TestABriefLeadsWithWhatIsNewSinceTheLast(t *testing.T) {
	t.Parallel()
	town, options := busyTown()
	town.Gather(towntest.Crowd{From: towntest.At(59, 12), Hours: 2, People: 90, At: geo.XY{X: -7000, Y: -7000}, Spread: 40})
	earlier := string(must(json.Marshal(New(briefOf(t, town, options, throng.Selection{Since: "7d", Until: "2024-06-08"}), "", ""))))
	var written struct{ Briefs []struct{ Title string } }
	must(0, json.Unmarshal([]byte(earlier), &written))
	if len(written.Briefs) != 1 {
		t.Errorf("the JSON has %d briefs", len(written.Briefs))
	}
	options.Previous = must(throng.ReadResult(strings.NewReader(earlier)))
	wantInOrder(t, textOf(t, briefOf(t, town, options, throng.Selection{Since: "7d", Until: throng.UntilEnd})),
		"^Town.*\n\nNEW SINCE THE LAST BRIEF\nSquare: a crowd.*\n\nTHE DATA", "SURPRISES TOLD BEFORE\n.*Thu 6 Jun 12:00")
}
