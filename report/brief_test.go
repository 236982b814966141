package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// overfull has more of everything than a page holds, under the longest of names.
func overfull(t *testing.T, name string) *throng.BriefResult {
	t.Helper()
	data, _ := city()
	options := throng.DefaultDetectOptions()
	options.Selection = throng.Selection{Since: "28d", Until: throng.UntilEnd}
	result := must(throng.Brief(t.Context(), data, options))
	region, forecast, happening := &result.Regions[0], &result.Forecasts[0], result.Events[0]
	forecast.Days[1].Holiday, forecast.Days[2].Holiday, region.Weather = name, name, []event.WeatherEffect{{Cause: "10 mm of rain"}}
	result.Compared, region.Undercounted = true, []event.Break{{Start: region.First, End: region.Last}}
	result.Gaps = []throng.Gap{{Region: region.Name, Start: region.Period.Start, End: region.Period.Start.Add(time.Hour)}}
	for i := range 20 {
		name, centre := fmt.Sprint(name, i, strings.Repeat(" of the long name", 5)), &geo.Point{Lat: float64(i)}
		for _, novelty := range event.Novelties() {
			e, id := happening, name+string(novelty)
			e.Novelty, e.Scope, e.End = novelty, event.Local, region.Period.End
			e.ID, e.Story, e.Venue, e.Tags, e.Status = id, id, name, []string{name, name}, []event.Status{event.Changed, event.Same}[i%2]
			e.Because, e.Observed, e.Expected = name, 1e6, 1e5
			result.Events = append([]throng.Event{e}, result.Events...)
		}
		effect := event.Effect{Known: event.Known{Name: name, Centre: centre, Start: happening.Start}, Region: region.Name, Observed: 1e6, Expected: 1e5, Unit: "incidents", Verdict: event.More}
		entry := event.Entry{Known: event.Known{Name: name, Centre: centre, Start: forecast.Days[1].Start}, Brings: 1e5, Low: 1e4, High: 1e6}
		result.Planned, forecast.Planned = append(result.Planned, effect, effect), append(forecast.Planned, entry, entry)
		total := event.Total{Region: region.Name, Name: name, Observed: 1e6 * (i % 2), Expected: 1e5, Trend: &event.Trend{Direction: event.Rising, Percent: 90}}
		result.Categories, result.Districts = append(result.Categories, total), append(result.Districts, total)
	}
	return result
}

func TestTheFullestBriefPrintsOnOneSheetAndItsNamesStayText(t *testing.T) {
	const name = "<img src=x onerror=alert(1)> [a](http://b) *c*\x1b"
	document := Brief(overfull(t, name), BriefOptions{})
	markdown := render(t, document, Options{Format: FormatMarkdown})
	if !strings.Contains(markdown, `\<img src=x onerror=alert(1)\> \[a\](http:\//b`) || strings.Contains(markdown+render(t, document, Options{}), "\x1b") {
		t.Errorf("got %s", markdown)
	}
	b := newBrowser(t)
	b.open(document, "")
	b.sees("article", "<img src=x onerror=alert(1)>", "New since the last brief", "Slow change")
	b.await(`document.images.length === 0 && document.querySelectorAll("svg rect").length === 28`)
	for paper, inches := range map[string][2]float64{"A4": {8.27, 11.69}, "Letter": {8.5, 11}} {
		pdf := must(chromedp.Run(b.ctx, chromedp.PrintToPDF(func(p *page.PrintToPDFParams) { p.PaperWidth, p.PaperHeight = inches[0], inches[1] })))
		if sheets := bytes.Count(pdf, []byte("/Type /Page\n")); sheets != 1 {
			t.Errorf("it takes %d sheets of %s", sheets, paper)
		}
	}
}
