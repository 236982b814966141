package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/post"
)

func (b *browser) types(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (b *browser) hasFocusOn(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.activeElement.matches(%q)`, selector))
}

func TestBackUndoesOneFilterAtATime(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(houstonPage(t), "")
	b.click(".chip.surge")
	b.types("[name=find]", "texans")
	b.lists("game")
	b.await(`location.hash === "#kind=surge&find=texans"`)
	for _, ids := range []string{"game fair", "game storm fair"} {
		b.run(`history.back()`)
		b.lists(ids)
	}
	b.run(`history.forward()`)
	b.lists("game fair")
}

func TestALeftoverFilterHidesNothingThatALinkOpens(t *testing.T) {
	result := houston(t)
	result.Days[9].Why = "a game"
	site := event.Site{Name: "Stadium", Region: "houston", Lat: 29.68, Lon: -95.41, RadiusM: 200, Events: 1, EventIDs: []string{"game"}}
	b := newBrowser(t, withoutWebGL())
	b.open(Places(&throng.PlacesResult{Result: *result, Places: []event.Site{site}}, nil, 0), "")
	b.run(`location.hash = "tab=days&find=candy&kind=lull"`)
	b.click(".table .link")
	b.lists("game")
	b.run(`location.hash = "tab=places&find=candy&from=2017-09-12"`)
	b.click(".chosen-place .link")
	b.sees(".detail", "Near Bellaire")
}

func TestAYearOfTwoDigitsIsRefused(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(houstonPage(t), "")
	b.click(".controls .button")
	b.types("[name=from]", "091217")
	b.sees(".more", "four digits")
	b.lists("game storm fair")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.await(`document.querySelector("[name=from]").value === ""`)
	b.run(`document.activeElement.blur()`)
	b.types("[name=from]", "09122017")
	b.lists("fair")
	b.run(`history.replaceState(null, "", "#from=0017-09-12")`)
	b.do(chromedp.Reload())
	b.lists("game storm fair")
	b.await(`document.querySelector(".timeline canvas")`)
}

func TestTheFocusOutlivesEscapeAndClear(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(houstonPage(t), "")
	b.click(".event[data-id=game]")
	b.types(".detail [name=SVG]", kb.Escape)
	b.hasFocusOn("[data-id=game]")
	b.run(`document.activeElement.blur(); location.hash = "event=fair"`)
	b.sees(".detail", "Midtown")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.hasFocusOn("[data-id=fair]")
	b.click(".chip.lull")
	b.types(".status button", kb.Enter)
	b.lists("game storm fair")
	b.hasFocusOn(".event")
}

func TestAnEventHasOneNumberInTheTableAndThePage(t *testing.T) {
	result := houston(t)
	result.Events[0].Novelty, result.Events[1].Region = event.Routine, "dallas"
	result.Regions = append(result.Regions, result.Regions[0])
	result.Regions[1].Name = "dallas"
	if table := render(t, Detection(result, nil, 20), Options{Format: FormatTable}); !regexp.MustCompile(`(?m)^ *3 .*near Midtown`).MatchString(table) {
		t.Errorf("the third event has another number:\n%s", table)
	}
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 20), "")
	b.sees("[data-id=fair] .rank", "3")
}

func TestATooltipAndACardSayWhatIsCounted(t *testing.T) {
	result := houston(t)
	result.Regions[0].Timeline.Unit = event.Incidents
	result.Events[0].Categories = []event.Category{{Name: "vehicle_accident", Observed: 120}, {Name: markup, Observed: 9}}
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.clickAt(".timeline .u-over", 0.5, 0.5)
	b.sees(".timeline .tip", " incidents, usually 60")
	b.click(".event")
	b.sees(".categories", "vehicle accident\n120", markup)
}

// newYork returns a page with an event at each of some points, named as the detector would.
func newYork(t *testing.T, events map[string]geo.Point, order string) Document {
	t.Helper()
	result, posts := houston(t), &post.Posts{}
	model := result.Events[2]
	result.Events = nil
	for id := range strings.FieldsSeq(order) {
		at := events[id]
		model.ID, model.Lat, model.Lon, model.Place = id, at.Lat, at.Lon, place.Near(at)
		if airport := place.Airport(at); airport != "" {
			model.Place = airport
		}
		result.Events = append(result.Events, model)
		for range 5 {
			posts.Time, posts.Lat, posts.Lon = append(posts.Time, model.Start.Unix()), append(posts.Lat, geo.ToE7(at.Lat)), append(posts.Lon, geo.ToE7(at.Lon))
		}
	}
	data := &throng.Data{Regions: []throng.Region{{Name: "houston", Zone: model.Start.Location(), Posts: posts, Extent: geo.DefaultExtent(posts.Lat, posts.Lon)}}}
	return Detection(result, data, 0)
}

func TestASearchFindsNeighbourhoodsAndBoroughsAndTheMapFollows(t *testing.T) {
	b := newBrowser(t)
	b.open(newYork(t, map[string]geo.Point{
		"west": {Lat: 40.7385, Lon: -74.0025}, "east": {Lat: 40.7250, Lon: -73.9860}, "river": {Lat: 40.7485, Lon: -73.9725},
		"mets": {Lat: 40.7571, Lon: -73.8458}, "flight": {Lat: 40.6448, Lon: -73.7822},
	}, "west east river mets flight"), "")
	b.mapIsDrawn()
	b.sees("[data-id=west]", "north-east of West Village")
	for _, c := range [][2]string{{"East Village", "east"}, {"queens", "mets flight"}, {"Manhattan", "west east river"}, {"jfk", "flight"}} {
		b.run(`document.querySelector("[name=find]").select()`)
		b.types("[name=find]", c[0])
		b.lists(c[1])
	}
	b.await(`/map=1[3-5][.\d]*_40\.644\d*_-73\.782/.test(location.hash)`)
	b.run(`location.hash = "event=mets"`)
	b.await(`/map=[.\d]*_40\.75/.test(location.hash)`)
}
