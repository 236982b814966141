package report

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

const (
	dayChart  = ".chosen-place > :nth-child(2)"
	weekChart = ".chosen-place > :nth-child(3)"
)

// plannedPlace returns Houston's places, of which the first has the arena's week ahead, and a fete on 3 September.
func plannedPlace(t *testing.T, step time.Duration) *throng.PlacesResult {
	t.Helper()
	result, f := manyPlaces(t), arena(7, step)
	profile := &result.Profiles[0]
	profile.Lat, profile.Lon, profile.RadiusM, profile.Days, profile.Planned = 29.68, -95.41, 150, f.Days, f.Planned
	for i, s := range f.Steps {
		profile.Ahead[i*int(step.Hours())] = s.Expected
	}
	near, far := entryOn(3, "Fete", 0).Known, entryOn(3, "Regatta", 0).Known
	near.Centre, far.Centre = &geo.Point{Lat: 29.6805, Lon: -95.41}, &geo.Point{Lat: 29.75, Lon: -95.41}
	result.Planned = []event.Effect{{Known: near, Region: "houston"}, {Known: far, Region: "houston"}}
	result.Days[9].Weather = weatherOn(10, 4.25, 19)
	return result
}

func TestAPlaceShowsItsEntriesItsWeatherAndItsDailyTotals(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(Places(plannedPlace(t, time.Hour), nil, 0), "")
	b.hasRow("Sun 17 Sep 540 270 to 1,080 +300 310 at 20:00 Not known")
	b.hasRow("Derby Sun 17 Sep, 18:00 to 00:00 +300 150 to 600 9 earlier ones there")
	b.sees(".setting", "4.3 mm of rain, 19 °C. Planned: Opener, Sun 10 Sep, 18:00 to 00:00.")
	b.catchFiles()
	text, elements := readFigure(t, b.saves(weekChart+" [name=SVG]"))
	wantAll(t, text, "Planned\nA wet day\n", "32 mm")
	if got := plannedIn(elements, 7); !slices.Equal(got, []string{"2.75-3.00"}) {
		t.Errorf("the days %v are shaded", got)
	}
	_, elements = readFigure(t, b.saves(dayChart+" [name=SVG]"))
	if got := plannedIn(elements, 24); !slices.Equal(got, []string{"18.00-24.00"}) {
		t.Errorf("the hours %v are shaded", got)
	}
	b.run(`location.hash = "day=2017-09-03"`)
	b.await(`document.querySelector(".setting").innerText === "Planned: Fete, Sun 3 Sep, 18:00 to 00:00."`)
}

func TestAPlaceWithDailyCountsHasNoHours(t *testing.T) {
	result := plannedPlace(t, 24*time.Hour)
	observed := result.Profiles[0].Observed
	observed[9*24], observed[9*24+12] = 90, 0
	b := newBrowser(t, withoutWebGL())
	b.open(Places(result, nil, 0), "")
	b.hasRow("Sun 17 Sep 540 270 to 1,080 +300 Not known")
	b.hover(weekChart, 2.5/7)
	b.sees(weekChart+" .tip", "Sun 17 Sep\n540 expected", "Derby")
	b.hover(dayChart, 7.5/12)
	b.sees(dayChart+" .tip", "Sun 10 Sep\n90 where", "Opener", "4.3 mm of rain")
}

func TestAFullScheduleShadesOnlyItsLargestEntries(t *testing.T) {
	f := arena(7, time.Hour)
	f.Planned = nil
	for day := 8; day < 22; day++ {
		e := entryOn(day, "Fair", float64(day))
		e.Start = september(day, 0)
		f.Planned = append(f.Planned, e)
	}
	b := newBrowser(t, withoutWebGL())
	b.open(Forecast(forecastOf(t, f)), "")
	b.catchFiles()
	text, elements := readFigure(t, b.saves(".chart [name=SVG]"))
	wantAll(t, text, "Planned: the largest 7 of 14")
	if got := plannedIn(elements, 14); !slices.Equal(got, []string{"7.00-14.00"}) {
		t.Errorf("the days %v are shaded", got)
	}
}

func TestAReportFitsHoweverManyEntriesItsPlacesHave(t *testing.T) {
	result := plannedPlace(t, time.Hour)
	result.Planned = slices.Repeat(result.Planned, 40_000)
	result.Profiles[0].Planned = slices.Repeat(result.Profiles[0].Planned, 15_000)
	document := Places(result, nil, 0)
	if page := render(t, document, Options{Format: FormatHTML}); len(page) > 10_000_000 || !strings.Contains(page, "the latest 10,000 of 80,000 planned entries") {
		t.Errorf("the page has %d bytes, and should say what it leaves out", len(page))
	}
	if held := pageProfiles(result.Profiles, 1)[0]; held.LeftOut != 20_000 || held.Planned[0].Name != "Derby" {
		t.Errorf("%d are left out, and the first is %q", held.LeftOut, held.Planned[0].Name)
	}
}

func TestDaysHaveTheirWeatherAndAnAbsenceItsOwnWords(t *testing.T) {
	result := houston(t)
	result.Regions[0].Weather = rainCuts
	wet, cold := &result.Days[6], &result.Days[7]
	wet.Why, wet.Weather, wet.Observed, wet.Expected = "far fewer", weatherOn(7, 32, 21), new(600), new(1500.0)
	cold.Why, cold.Weather = "quiet", weatherOn(8, 3, -2)
	cold.Weather.SnowCM = 4
	absence := &result.Events[2]
	absence.Kind, absence.Observed, absence.Expected, absence.Evidence = event.Lull, 12, 340, []event.Evidence{{Method: "schedule"}}
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.sees(".event[data-id=fair]", "12 posts where 340 were expected")
	b.click(".event[data-id=fair]")
	b.sees(".detail", "A planned crowd did not come", "Planned for 24 h · counted around 29.7500")
	b.await(`!/usual|80%/.test(document.querySelector(".detail").innerText)`)
	b.click("nav [name=days]")
	b.hasRow("Fri 8 Sep 2017 Quiet 4 cm of snow, −2 °C 7")
	b.hasRow("Thu 7 Sep 2017 32 mm of rain, 21 °C −60%")
	b.hasRow("10 mm of rain −35% −41% to −28%")
}

func TestTheStationsThatMissedMostComeFirst(t *testing.T) {
	result := houston(t)
	sound := event.Station{Name: "Bridge", First: september(1, 0), Last: september(15, 0), Count: 5200, Reported: 1}
	faulty := sound
	faulty.Name, faulty.Reported = "Library", 0.9997
	for day := 2; day < 12; day += 2 {
		faulty.Breaks = append(faulty.Breaks, event.Break{Start: september(day, 0), End: september(day+1, 0)})
	}
	result.Regions[0].Stations = []event.Station{sound, faulty}
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.sees("main", "25,871 readings")
	b.click("nav [name=data]")
	b.sees(".sheet", "2 stations", "Used as readings")
	b.sees("tbody tr", "Library")
	b.hasRow("Library 5,200 99.9% 1 Sep to 14 Sep 2017 2 Sep 2017; 4 Sep 2017; 6 Sep 2017; and 2 more")
	b.hasRow("Bridge 5,200 100% 1 Sep to 14 Sep 2017")
}
