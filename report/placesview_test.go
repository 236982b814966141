package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/paulmach/orb"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/sites"
)

// manyPlaces returns Houston with 226 places. The first has the game, and hours that hold less than it.
func manyPlaces(t *testing.T) *throng.PlacesResult {
	t.Helper()
	result := &throng.PlacesResult{Result: *houston(t)}
	for i := range 226 {
		result.Places = append(result.Places, event.Site{Name: fmt.Sprint("Stop ", i+1), Region: "houston", Lat: 29.68, Lon: -95.41, RadiusM: 150, EventIDs: []string{}})
	}
	result.Places[0].EventIDs = []string{"game"}
	profile := event.Profile{
		Name: "Stop 1", Region: "houston", First: result.Days[0].Date,
		Observed: make([]int, 14*24), Usual: make([]float64, 14), Week: make([]float64, 7*24), Ahead: make([]float64, 7*24),
	}
	profile.Observed[9*24+12] = 90
	result.Profiles = []event.Profile{profile}
	return result
}

func TestEveryPlaceIsListedAndItsDayIsOneTabAway(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(Places(manyPlaces(t), nil, 0), "")
	b.sees(".card", "226 places", "Stop 226")
	b.do(chromedp.EmulateViewport(360, 640))
	b.types(".card [type=search]", kb.Tab+kb.End)
	b.hasFocusOn(`[name="Stop 226"]`)
	b.await(`[...document.querySelectorAll(".card .link")].filter(link => link.name && link.tabIndex === 0).length === 1`)
	b.do(chromedp.KeyEvent(kb.Home + kb.Enter))
	b.hasFocusOn(".chosen-place h2")
	b.await(`(({top, bottom}) => top > 0 && bottom < innerHeight)(document.querySelector(".chosen-place .chart").getBoundingClientRect())`)
	b.do(chromedp.KeyEvent(kb.Tab))
	b.hasFocusOn("[name=day]")
}

func TestAPlacesDayExplainsItself(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(Places(manyPlaces(t), nil, 0), "")
	b.sees(".chosen-place", "Sun 10 Sep: 90 where", "has more, 171 posts: it is counted over its own area, and this chart only within 150 m")
	b.types("[name=day]", "10")
	b.sees(".chosen-place", "Choose a day from 1 Sep to 14 Sep 2017")
	b.do(chromedp.Focus(chromedp.CSS(".card [type=search]")))
	b.await(`document.querySelector("[name=day]").value === "2017-09-10"`)
	b.run(`location.hash = "day=2017-09-03"`)
	b.sees(".chosen-place", "Sun 3 Sep: 0 where")
	b.await(`!document.querySelector(".chosen-place").innerText.includes("has more")`)
	b.run(`location.hash = "day=2018-01-01"`)
	b.sees(".chosen-place", "no hours for Mon 1 Jan 2018")
}

func TestADistrictIsDrawnAndExportedByItsOutline(t *testing.T) {
	ward := geo.Outlined("Ward", orb.MultiPolygon{{{{-95.4, 29.7}, {-95.3, 29.7}, {-95.4, 29.8}, {-95.4, 29.7}}}})
	ward.District, ward.ID = true, "048"
	document := Places(&throng.PlacesResult{Result: *houston(t), Places: []event.Site{sites.Gather("houston", nil, []geo.Place{ward})[0].Site}}, nil, 0)
	const outline = `[[[[-95.4,29.7],[-95.3,29.7],[-95.4,29.8],[-95.4,29.7]]]]`
	if text := render(t, document, Options{Format: FormatGeoJSON, Geometry: "polygons"}); !strings.Contains(text, outline) || !strings.Contains(text, `"id":"048"`) {
		t.Errorf("got %s", text)
	}
	b := newBrowser(t)
	b.open(document, "")
	b.mapIsDrawn()
	b.run(`const ask = maplibregl.Map.prototype.getSource; maplibregl.Map.prototype.getSource = function(id) { window.map = this; return ask.call(this, id) }`)
	b.click(".link[name=Ward]")
	b.await(`JSON.stringify(window.map?.getStyle().sources.overlay.data)?.includes("` + outline + `")`)
}

func TestEachMethodKeepsItsDayAndShowsItsNotes(t *testing.T) {
	data, _ := city()
	page := &webPage{
		Data: data, Entropy: must(throng.Entropy(t.Context(), data, throng.DefaultEntropyOptions())),
		Clusters: must(throng.Clusters(t.Context(), data, throng.DefaultClustersOptions())),
	}
	page.Clusters.Notes = append(page.Clusters.Notes, "12 posts are left out")
	b := newBrowser(t, withoutWebGL())
	b.open(Document{page: page}, "")
	const menu = `document.querySelector("[aria-label=Day]")`
	pick := func(index int) {
		b.run(fmt.Sprintf(`%[1]s.selectedIndex = %d; %[1]s.dispatchEvent(new Event("change"))`, menu, index))
	}
	b.sees(".sheet", "Mondays")
	b.await(`!document.querySelector(".notes")`)
	pick(2)
	b.click("nav [name=clusters]")
	b.sees(".notes", "12 posts are left out")
	b.await(menu + `.selectedIndex === 0`)
	pick(4)
	b.click("nav [name=entropy]")
	b.sees(".sheet", "Mondays")
	b.await(menu + `.selectedIndex === 2 && !location.hash.includes("day=")`)
}

func TestATrendShowsInEveryFormAndOnTheMap(t *testing.T) {
	result := manyPlaces(t)
	trend := event.Trend{Direction: event.Rising, Percent: 96, Low: 61, High: 138, Start: september(1, 0).AddDate(0, 0, -70), End: september(15, 0)}
	result.Places[0].Trend = &trend
	result.Categories = []event.Total{{Region: "houston", Name: "theft", Trend: &event.Trend{Direction: event.Falling, Percent: -30, Low: -40, High: -20, Start: trend.Start, End: trend.End}}}
	document := Places(result, nil, 5)
	wantAll(t, strings.Join(strings.Fields(render(t, document, Options{})), " "), "theft category falling -30%", "Stop 1 place rising +96% +61% to +138% 12 ")
	wantAll(t, render(t, document, Options{Format: FormatCSV}), ",trend,trend_percent,", ",rising,96,61,138,")
	wantAll(t, render(t, document, Options{Format: FormatGeoJSON}), `"trend":"rising"`)
	b := newBrowser(t)
	b.open(document, "")
	b.sees(".chosen-place", "Rising, +96% (+61% to +138%) against the rest of the city")
	b.sees(".sheet", "Slow change", "#theft", "A place that is rising")
	b.catchFiles()
	b.run(`window.serialize = XMLSerializer.prototype.serializeToString`)
	wantAll(t, b.savesMap(), "and their slow change", "Rising, +96%")
}
