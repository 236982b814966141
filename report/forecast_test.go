package report

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/weather"
)

// september returns a time of 2017 in Houston.
func september(day, hour int) time.Time {
	return time.Date(2017, 9, day, hour, 0, 0, 0, time.FixedZone("CDT", -5*3600))
}

func weatherOn(day int, rainMM, tempC float64) *weather.Observation {
	return &weather.Observation{Start: september(day, 0), Length: 24 * time.Hour, RainMM: rainMM, TempC: tempC, SnowCM: math.NaN()}
}

// entryOn lasts from 18:00 to midnight in Houston. It is written in UTC, as a calendar's may be.
func entryOn(day int, name string, brings float64) event.Entry {
	known := event.Known{Name: name, Start: september(day, 18).UTC(), End: september(day, 24).UTC()}
	return event.Entry{Known: known, Brings: brings, Low: int(brings / 2), High: int(2 * brings), Precedents: 9}
}

// arena is a forecast of 10 an hour from 15 September. The 16th is wet, and the 17th has a derby that brings 300.
func arena(days int, step time.Duration) event.Forecast {
	f := event.Forecast{
		Place: "Arena", Region: "houston", RadiusM: 300, Unit: "posts", Planned: []event.Entry{entryOn(10, "Opener", 280), entryOn(17, "Derby", 300)},
		Recent: &event.Curve{Start: september(8, 0), StepMinutes: int(step.Minutes()), Observed: slices.Repeat([]int{int(9 * step.Hours())}, int(7*24/step.Hours()))},
	}
	stepOf := func(start time.Time, length time.Duration) event.Step {
		s := event.Step{Start: start, End: start.Add(length)}
		if derby := september(17, 20); !derby.Before(s.Start) && derby.Before(s.End) {
			s.Planned = 300
		}
		s.Expected = 10*length.Hours() + s.Planned
		s.Low, s.High = int(s.Expected/2), int(2*s.Expected)
		return s
	}
	for start := september(15, 0); start.Before(september(15+days, 0)); start = start.Add(step) {
		f.Steps = append(f.Steps, stepOf(start, step))
	}
	for day := range days {
		f.Days = append(f.Days, stepOf(september(15+day, 0), 24*time.Hour))
	}
	f.Days[0].Weather, f.Days[1].Weather = weatherOn(15, 0, 28), weatherOn(16, 32, 21.4)
	return f
}

var rainCuts = []event.WeatherEffect{{Cause: "10 mm of rain", Change: -0.35, Low: -0.41, High: -0.28}}

func forecastOf(t *testing.T, forecasts ...event.Forecast) *throng.ForecastResult {
	t.Helper()
	return &throng.ForecastResult{Regions: houston(t).Regions, Forecasts: forecasts}
}

// hasRow waits for a row of a table that reads as the text, with a space between its cells and lines.
func (b *browser) hasRow(text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll("tr")].some(row => row.innerText.trim().replace(/\s+/g, " ") === %q)`, text))
}

// hover moves the pointer to a share of the width of a chart's plot.
func (b *browser) hover(chart string, across float64) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.querySelector(%q)`, chart+" .u-over"))
	b.run(fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "center"})`, chart))
	at := b.pointIn(chart+" .u-over", across, 0.5)
	b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
}

// plannedIn returns where a figure is shaded for entries, on an x axis that runs from 0 to length.
func plannedIn(elements []xml.StartElement, length float64) (spans []string) {
	var left, width float64
	for i, e := range elements {
		var x, wide float64
		_, _ = fmt.Sscan(attribute(e, "x")+" "+attribute(e, "width"), &x, &wide)
		if i > 0 && elements[i-1].Name.Local == "clipPath" {
			left, width = x, wide
		} else if attribute(e, "fill-opacity") == "0.16" {
			spans = append(spans, fmt.Sprintf("%.2f-%.2f", length*(x-left)/width, length*(x+wide-left)/width))
		}
	}
	return spans
}

func TestTheForecastPageShowsTheScheduleTheWeatherAndTheCheck(t *testing.T) {
	f := arena(7, time.Hour)
	gig, debut := entryOn(19, markup, 40), entryOn(20, "Debut", 0)
	gig.Precedents, gig.Borrowed, gig.OpenEnded, debut.Precedents = 1, true, true, 0
	f.Planned = append(f.Planned, gig, debut)
	f.Check = &event.Check{Weeks: 4, Forecast: event.Errors{Day: 12, Step: 2.5}, Seasonal: event.Errors{Day: 48, Step: 3}, Outside: 0.04, Daily: 260}
	result := forecastOf(t, f)
	result.Regions[0].Weather, result.Notes = rainCuts, []string{"10 mm of rain cuts a day's count by 35%", "the weather of Sun 17 Sep is not known"}
	b := newBrowser(t, withoutWebGL())
	b.open(Forecast(result), "")
	b.hasRow("Sat 16 Sep 240 120 to 480 10 at 00:00 32 mm of rain, 21 °C")
	b.hasRow("Sun 17 Sep 540 270 to 1,080 +300 310 at 20:00 Not known")
	b.hasRow("Derby Sun 17 Sep, 18:00 to 00:00 +300 150 to 600 9 earlier ones there")
	b.hasRow(markup + " Tue 19 Sep, from 18:00 +40 20 to 80 1 earlier one there, and other venues")
	b.hasRow("Debut Wed 20 Sep, 18:00 to 00:00 Unknown No earlier one")
	b.hasRow("10 mm of rain −35% −41% to −28%")
	b.hasRow("This forecast 12 2.5")
	b.hasRow("The mean of the weeks before 48 3.0")
	b.sees(".sheet", "the schedule and the weather.", "75% less than the mean's", "4% of the counts", "Sun 17 Sep is not known")
	b.await(`!/Opener|cuts a day/.test(document.body.innerText) && !window.ran`)

	b.hover(".chart", (9+20.5/24)/14)
	b.sees(".tip", "Sun 17 Sep, 20:00", "310 expected, 155 to 620; +300 planned", "Derby")
	b.hover(".chart", 8.5/14)
	b.sees(".tip", "32 mm of rain")
	b.catchFiles()
	text, elements := readFigure(t, b.saves(".chart [name=SVG]"))
	wantAll(t, text, "Arena, within 300 m: forecast", "Houston · 15 Sep to 21 Sep 2017", "Posts per hour", "Local time (America/Chicago)",
		"With nothing planned\nPlanned\nA wet day\n", "\ndry\n32 mm\n")
	if got := plannedIn(elements, 14); !slices.Equal(slices.Sorted(slices.Values(got)), []string{"11.75-12.00", "12.75-13.00", "2.75-3.00", "9.75-10.00"}) {
		t.Errorf("the days %v are shaded", got)
	}

	b.do(chromedp.EmulateViewport(380, 700))
	b.hasRow("Sat 16 Sep 32 mm, 21 °C peak 10 at 00:00 240 120 to 480")
	b.await(`[...document.querySelectorAll(".table")].every(table => table.scrollWidth <= table.clientWidth)`)
}

func TestTheForecastPageKeepsItsPlaceInTheAddress(t *testing.T) {
	hall, twin := arena(7, time.Hour), arena(7, time.Hour)
	hall.Place, twin.RadiusM = "Town Hall", 900
	b := newBrowser(t, withoutWebGL())
	b.open(Forecast(forecastOf(t, arena(7, time.Hour), hall, twin)), "")
	b.hasRow("Town Hall 1,980 +300 Sun 17 Sep 270 to 1,080")
	b.do(chromedp.SetValue(chromedp.CSS(`[aria-label=Place]`), "1"))
	b.await(`location.hash === "#place=Town+Hall"`)
	b.click(`.link[name="Arena (2)"]`)
	b.do(chromedp.Reload())
	b.sees(".card h2", "Arena (2), within 900 m")
	b.run(`history.back()`)
	b.sees(".card h2", "Town Hall")
	b.await(`document.querySelector("[aria-label=Place]").value === "1"`)
	b.run(`location.hash = "place=Pier"`)
	b.sees(".sheet", "no forecast for “Pier”", "Arena, within 300 m")
}

func TestDailyCountsAndLongForecastsAreDrawnByTheDay(t *testing.T) {
	daily, long := arena(7, 24*time.Hour), arena(28, time.Hour)
	daily.Place, daily.RadiusM, long.Unit = "houston", 0, event.People
	daily.Check = &event.Check{Weeks: 1, Forecast: event.Errors{Day: 30, Step: 30}, Seasonal: event.Errors{Day: 20, Step: 20}}
	b := newBrowser(t, withoutWebGL())
	b.open(Forecast(forecastOf(t, daily, long)), "")
	b.hasRow("Sun 17 Sep 540 270 to 1,080 +300 Not known")
	b.hasRow("This forecast 30")
	b.sees(".sheet", "Houston, as a whole", "the mean did better")
	b.hover(".chart", 9.5/14)
	b.sees(".tip", "Sun 17 Sep\n540 expected", "Derby")
	b.run(`location.hash = "place=Arena"`)
	b.sees(".card h2", "Arena")
	b.hover(".chart", 1.5/35)
	b.sees(".tip", "Sat 9 Sep\n216 visits counted")
}

func TestAHugeScheduleFitsThePageAndKeepsItsLargestEntries(t *testing.T) {
	f, quiet := arena(7, time.Hour), arena(7, time.Hour)
	quiet.Place, f.Planned = "Park", nil
	const entries = 60_000
	for i := range entries {
		e := entryOn(8, fmt.Sprint("Show ", i), float64(1+i%1000))
		e.Start = september(8, i*14*24/entries)
		e.End = e.Start.Add(time.Hour)
		f.Planned = append(f.Planned, e)
	}
	f.Planned[0].Brings, f.Planned[entries-7].Brings = 9000, 5000
	document := Forecast(forecastOf(t, f, quiet))
	if page := render(t, document, Options{Format: FormatHTML}); len(page) > 10_000_000 || strings.Contains(page, `"Show 0"`) {
		t.Errorf("the page has %d bytes, and may have kept a past entry in place of a coming one", len(page))
	}
	b := newBrowser(t, withoutWebGL())
	b.open(document, "")
	b.sees(".entries + p", "the first 200 of 9,998", "no room for 50,002 more")
	b.do(chromedp.SetValue(chromedp.CSS(`[aria-label=Order]`), "size"))
	b.sees(".entries tbody tr", fmt.Sprint("Show ", entries-7), "+5,000")
	b.types(`[aria-label="Find an entry"]`, "16 sep, 14")
	b.sees(".entries tbody tr", "Sat 16 Sep, 14:00")
	b.run(`location.hash = "place=Park"`)
	b.sees(".entries", "Derby")
}
