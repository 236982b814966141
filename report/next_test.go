package report

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/testkit/towntest"
)

func TestBackReturnsToTheLastView(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(houstonPage(t), "")
	b.click(".event")
	b.click("nav [name=data]")
	b.run(`history.back()`)
	b.sees(".detail", "Near Bellaire", "80% of it within 220 m")
	b.run(`history.back()`)
	b.await(`!document.querySelector(".detail") && document.querySelector(".event")`)
}

func TestTheCardFollowsFiltersAndGivesBackTheFocus(t *testing.T) {
	result := houston(t)
	result.Events[0].Place, result.Events[2].Place = "Hell's Kitchen", "near Schöneberg"
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.click(".event[data-id=fair]")
	b.do(chromedp.Focus(chromedp.CSS(".detail .close")), chromedp.KeyEvent(kb.Enter))
	b.await(`document.activeElement.dataset.id === "fair"`)
	b.click(".event[data-id=storm]")
	for typed, ids := range map[string]string{"schoneberg": "fair", "hells+kitchen": "game", "texans+kitchen": "game"} {
		b.run(fmt.Sprintf(`location.hash = "event=storm&find=%s"`, typed))
		b.lists(ids)
		b.await(`!document.querySelector(".detail")`)
	}
	b.click(`[data-date="2017-09-06"]`)
	b.await(`getComputedStyle(document.querySelector(".month [aria-pressed=true]")).boxShadow !== "none"`)
	b.sees(".calendar", "M\nT\nW", "unusual")

	b.do(chromedp.EmulateViewport(320, 640))
	b.await(`[...document.querySelectorAll("nav button")].every(tab => tab.getBoundingClientRect().right <= 320)`)
}

func TestTagsHaveContrast(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(houston(t), nil, 0), "")
	b.sees(".event", "#texans")
	b.await(`["light", "dark"].every(theme => {
		document.documentElement.dataset.theme = theme;
		const channels = name => getComputedStyle(document.body).getPropertyValue(name).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3").match(/\w\w/g).map(hex => parseInt(hex, 16) / 255);
		const light = rgb => 0.05 + rgb.map((c, i) => [0.2126, 0.7152, 0.0722][i] * (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)).reduce((a, b) => a + b);
		return ["--surge", "--lull", "--topic"].every(kind => {
			const tinted = channels("--panel").map((c, i) => 0.86 * c + 0.14 * channels(kind)[i]);
			const ratio = light(tinted) / light(channels(kind));
			return Math.max(ratio, 1 / ratio) >= 4.5;
		});
	})`)
}

func TestTheMapTakesAPositionFiltersAndSaves(t *testing.T) {
	hung := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(hung.Close)
	result := houston(t)
	result.Events[0].Place = "=cmd"
	data, _ := city()
	b := newBrowser(t)
	b.open(Detection(result, data, 0), hung.URL+"/style.json")
	b.mapIsDrawn()
	b.catchFiles()
	b.run(`location.hash = "map=15_29.6847_-95.4107"`)
	b.await(`document.querySelectorAll(".pin").length === 1`)
	b.click("[name=area]")
	b.lists("game")
	b.click(".controls .button")
	for i, button := range []string{"[name=CSV]", "[name=GeoJSON]", ".timeline [name=PNG]", ".save-map"} {
		b.click(button)
		b.await(fmt.Sprintf(`saved.length === %d`, i+1))
	}
	b.await(`saved.map(blob => blob.type).join() === "text/csv,application/geo+json,image/png,image/png" && saved[3].size > 10000`)
	b.run(`Promise.all([saved[0].text(), saved[1].text()]).then(texts => window.texts = texts)`)
	b.await(`window.texts?.[0].includes(",-95.4107,220,'=cmd,171,") && JSON.parse(texts[1]).features.length === 1`)
	b.take()
}

func TestThePlacesView(t *testing.T) {
	data, known := city()
	options := throng.PlacesOptions{DetectOptions: throng.DefaultDetectOptions(), Profiles: 30}
	options.Planned = known[:1]
	options.Places = []throng.Place{
		{Name: markup, Centre: *known[0].Centre, RadiusM: 100},
		{Name: "Old Town", Centre: data.Regions[0].Extent.Plane.Origin, RadiusM: 9000, District: true},
	}
	b := newBrowser(t)
	b.open(Places(must(throng.Places(t.Context(), data, options)), data, 0), "")
	b.sees(".sheet", "Totals by district", "Old Town")
	b.mapIsDrawn()
	b.click(`.link[name^="<"]`)
	b.sees(".chosen-place", markup, "A day against the usual", known[0].Start.Format("Mon 2 Jan")+": ", "The week ahead")
	centre := data.Regions[0].Extent.Plane.Origin
	b.run(fmt.Sprintf(`location.hash = "place=@%f,%f&day=2025-01-08"`, centre.Lat, centre.Lon))
	b.sees(".chosen-place", "square at", "Wed 8 Jan: ")
	b.clickAt(".map", 0.97, 0.5)
	b.await(`location.hash.includes("place=%40") && !location.hash.includes("` + fmt.Sprintf("%f", centre.Lat) + `") && !window.ran`)
	b.click("nav [name=days]")
	b.sees(".sheet", "Martin Luther King", known[0].Name, "More, ")
}

func TestAPlacesDayIsSetAgainstOnlyTheHoursWithData(t *testing.T) {
	town := towntest.New(1, 22, 1500)
	town.Thin(0, func(p towntest.Post) bool { return p.Day() == 15 || p.Hour >= towntest.At(21, 9) })
	data := must(throng.NewData(town.Table(), throng.ReadOptions{Zone: time.UTC}))
	options := throng.PlacesOptions{DetectOptions: throng.DefaultDetectOptions(), Profiles: 4}
	options.Places = []throng.Place{{Name: "Centre", Centre: towntest.Plane.Origin, RadiusM: 900}}
	b := newBrowser(t, withoutWebGL())
	b.open(Places(must(throng.Places(t.Context(), data, options)), data, 0), "")
	b.run(`location.hash = "place=Centre&day=2024-04-23"`)
	b.sees(".chosen-place", "Tue 23 Apr: there is no data for this day")
	b.run(`location.hash = "place=Centre&day=2024-04-29"`)
	b.sees(".chosen-place", "in the 9 hours with data")
	b.await(`!/[-−][5-9]\d%/.test(document.querySelector(".chosen-place").textContent)`)
}

func TestACitywideEventIsExportedWithNoPlace(t *testing.T) {
	result := houston(t)
	at := slices.IndexFunc(result.Events, func(e throng.Event) bool { return e.Scope == event.Citywide })
	result.Events = result.Events[at : at+1]
	for _, options := range []Options{{Format: FormatGeoJSON}, {Format: FormatGeoJSON, Geometry: "polygons"}, {Format: FormatGeoJSON, Geometry: "points"}, {Format: FormatCSV}} {
		var out bytes.Buffer
		err := Detection(result, nil, 0).Write(&out, options)
		if text := out.String(); err != nil || strings.Contains(text, "-95.") || !strings.Contains(text, "citywide") {
			t.Errorf("%+v: %v\n%s", options, err, text)
		}
	}
}

func TestRowsStayText(t *testing.T) {
	var out bytes.Buffer
	err := WriteRows(&out, []string{"=a", "b", "c", "d"}, slices.Values([][]string{{"-74.01", "-1+1", " @x", "two\nlines"}}))
	if want := "'=a,b,c,d\n-74.01,'-1+1,' @x,\"two\nlines\"\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestThePageWorksAsTheTextOfANotebooksFrame(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	page := render(t, houstonPage(t), Options{Format: FormatHTML})
	b.open(Document{prose: map[Format]func(io.Writer) error{FormatHTML: func(w io.Writer) error {
		_, err := io.WriteString(w, `<meta charset="utf-8"><iframe width="1200" height="700" srcdoc="`+html.EscapeString(page)+`"></iframe>`)
		return err
	}}}, "")
	const lastTab = `frames[0].document.querySelector("nav")?.lastElementChild`
	b.await("!!" + lastTab)
	b.run(lastTab + ".click()")
	b.await(`!!frames[0].document.querySelector(".sheet")`)
}
