package report

import (
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/event"
)

// withoutWebGL also makes a test much cheaper.
func withoutWebGL() chromedp.ExecAllocatorOption { return chromedp.Flag("disable-3d-apis", true) }

func TestChoosingAnEventInOneViewChoosesItInAll(t *testing.T) {
	b := newBrowser(t)
	b.open(houstonPage(t), "")
	b.sees("h1", "3 events in Houston")
	b.sees(".event", "Near Bellaire", "Sun 10 Sep, 10:00 to 15:30", "171 posts where 4.2 are usual", "#texans")
	b.mapIsDrawn()

	b.clickAt(".pin", 0.5, 0.5)
	b.sees(".detail", "Near Bellaire", "100+ years", "a full stadium", "Usual range")
	b.await(`document.querySelector(".event[aria-pressed=true]").dataset.id === "game"`)
	b.await(`document.querySelector(".month .current").dataset.date === "2017-09-10"`)

	b.click(`.event[data-id=fair]`)
	b.sees(".pin.chosen", "3")

	const middleOfStorm = (5 + 9.0/24) / 14
	b.clickAt(".timeline .u-over", middleOfStorm, 0.05)
	b.sees(".detail", "Citywide", "Tue 5 Sep 2017, 06:00 to Thu 7 Sep, 12:00", "−60%")
}

func TestFiltersKeysAndTheAddress(t *testing.T) {
	b := newBrowser(t, withoutWebGL())
	b.open(houstonPage(t), "")
	b.sees(".map", "needs WebGL")

	b.click(".chip.surge")
	b.lists("game fair")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=find]"), "#TEX"))
	b.lists("game")
	b.click(".status button")
	b.click(`[data-date="2017-09-06"]`)
	b.lists("storm")
	b.click(`[data-date="2017-09-13"]`) // the fair ends as this day begins
	b.sees(".list", "No event passes")
	b.click(".status button")
	chart := b.pointIn(".timeline .u-over", 0.6, 0.5)
	b.do(chromedp.DragAndDropXY(chart[0], chart[1], b.pointIn(".timeline .u-over", 0.75, 0.5)[0], chart[1]))
	b.sees(".status", "1 of 3 events, 9 Sep to 11 Sep 2017")
	b.click(".status button")
	b.click(".controls .button")
	b.do(chromedp.SetValue(chromedp.CSS(`[aria-label=Strength]`), "365"))
	b.lists("game storm")

	b.do(chromedp.Focus(chromedp.CSS(".event")), chromedp.KeyEvent(kb.ArrowDown))
	b.await(`location.hash === "#event=storm&rarity=365"`)
	b.do(chromedp.Reload())
	b.lists("game storm")
	b.sees(".detail", "Citywide")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.await(`!document.querySelector(".detail")`)

	b.do(chromedp.EmulateViewport(360, 740))
	b.await(`innerWidth === 360 && document.documentElement.scrollWidth <= 360`)
}

func TestMarkupInPostsRunsNothing(t *testing.T) {
	result := houston(t)
	e := &result.Events[0]
	e.Place, e.Planned, e.Tags, e.Samples, e.Evidence = markup, markup, []string{markup}, []string{markup}, []event.Evidence{{Method: markup, Detail: markup}}
	result.Notes, result.Gaps[0].Source = []string{markup}, markup
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.click(".event")
	b.sees(".detail h2", markup)
	b.sees(".samples", markup)
	b.await(`!document.querySelector("img")`)
	b.click("nav [name=data]")
	b.sees(".sheet", markup, "Skipped: no coordinates")
	b.await(`!document.querySelector("img") && !window.ran`)
}

func TestRegionsAndAReportWithNoEvents(t *testing.T) {
	result := houston(t)
	quiet := result.Regions[0]
	quiet.Name, quiet.Zone = "el-paso", "Local" // a zone that no browser knows
	result.Regions = append(result.Regions, quiet)
	result.Days = append(result.Days, throng.Day{Region: quiet.Name, Date: result.Days[0].Date, Score: new(0.5)})
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.lists("game storm fair")
	b.do(chromedp.SetValue(chromedp.CSS(`[aria-label=Region]`), "el-paso"))
	b.sees(".summary", "No events in El Paso", "3 more in 1 other region")
	b.await(`document.querySelector(".timeline canvas")`)
	b.sees(".list", "--false-alarms", "throng inspect")
}

func TestThePapersPictures(t *testing.T) {
	b := newBrowser(t)
	ctx := t.Context()
	data, known := city()
	topics := throng.DefaultTopicsOptions()
	topics.Similarity, topics.Word2Vec.Epochs = true, 1
	page := &webPage{
		Data:     data,
		Entropy:  must(throng.Entropy(ctx, data, throng.DefaultEntropyOptions())),
		Clusters: must(throng.Clusters(ctx, data, throng.DefaultClustersOptions())),
		Topics:   must(throng.Topics(ctx, data, topics)),
		Moran:    must(throng.Moran(ctx, data, throng.DefaultMoranOptions())),
		Evaluation: must(evaluate.Run(ctx, data, evaluate.Options{
			Known: known, Methods: []string{"entropy", "clusters"}, PerDay: evaluate.DefaultPerDay, Detect: throng.DefaultDetectOptions(),
		})),
	}
	b.open(Document{page: page}, "")
	b.sees(".sheet", fmt.Sprintf("%d day", page.Entropy.Entropy[0].Threshold.Days), "Mondays", "Sundays")
	b.await(`document.querySelectorAll(".uplot").length === 8`)
	b.mapIsDrawn()

	b.click("nav [name=clusters]")
	b.sees(".sheet", "Difference clusters", "Power-law trend")
	b.mapIsDrawn()

	b.click("nav [name=topics]")
	first := page.Topics.Networks[0].Topics[0]
	b.sees(".sheet", "Intra-CSS", first.Label)
	b.await(fmt.Sprintf(`document.querySelector(".multiples .cloud text").firstChild.data === %q`, first.Tags[0].Name))

	b.click("nav [name=moran]")
	b.sees(".sheet", "ESD outlier", page.Moran.Moran[0].Series[0].Topic.Label)
	b.mapIsDrawn()
	b.click(`[aria-label^="Switch between"]`)
	b.mapIsDrawn()
	b.clickAt(".u-over", 0.05, 0.5)
	b.sees(".sheet code", "throng moran")
	b.await(`location.hash.includes("segment=") && !location.hash.includes("slot=")`)

	b.click("nav [name=evaluation]")
	b.sees(".sheet", "Places found", known[0].Name)

	b.click("nav [name=events]")
	b.click(".event")
	b.sees(".detail", "Unlike other days", "not been tested against chance")
	b.await(`!/usual|new/.test(document.querySelector(".facts").innerText + document.querySelector(".event").innerText)`)
}

func TestABasemapBringsStreetsWithTheirCredit(t *testing.T) {
	b := newBrowser(t)
	tiles := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch {
		case r.URL.Path == "/style.json":
			fmt.Fprintf(w, `{"version": 8, "layers": [{"id": "roads", "type": "raster", "source": "roads"}], "sources": {"roads":
				{"type": "raster", "tiles": ["http://%s/tiles/{z}/{x}/{y}.png"], "attribution": "The Surveyors"}}}`, r.Host)
		case strings.HasPrefix(r.URL.Path, "/tiles/"):
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 1, 1)))
		default:
			http.NotFound(w, r)
		}
	}))
	defer tiles.Close()

	for path, credit := range map[string]string{"/style.json": "The Surveyors", "/tiles/{z}/{x}/{y}.png": "Tiles from 127.0.0.1"} {
		b.open(houstonPage(t), tiles.URL+path)
		b.sees(".maplibregl-ctrl-attrib", credit, "GeoNames")
		b.mapIsDrawn()
		b.click(".map-tools [aria-pressed=true]")
		b.await(fmt.Sprintf(`!document.querySelector(".map").innerText.includes(%q)`, credit))
		b.click(".map-tools [aria-pressed=false]")
		b.sees(".maplibregl-ctrl-attrib", credit)
		b.mapIsDrawn()
		errors, requests := b.take()
		isTile := func(url string) bool { return strings.HasPrefix(url, tiles.URL+"/tiles/") }
		isForeign := func(url string) bool { return !strings.HasPrefix(url, tiles.URL) }
		if len(errors) > 0 || !slices.ContainsFunc(requests, isTile) || slices.ContainsFunc(requests, isForeign) {
			t.Errorf("%s: errors %q, requests %q", path, errors, requests)
		}
	}

	b.open(houstonPage(t), tiles.URL+"/missing.json")
	b.sees(".map", "Streets could not be loaded", "GeoNames")
	b.mapIsDrawn()
	b.take()
}

func TestAStoryOpens(t *testing.T) {
	result := houston(t)
	result.Events[0].Story, result.Events[2].Story, result.Events[2].TimesHere = "game", "game", 2
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.lists("game storm")
	b.click(".story")
	b.lists("game fair storm")
	b.sees(".sequel", "2nd event here")
	b.click(".event[data-id=fair]")
	b.click(".story")
	b.lists("game storm")
}

func TestTheForecastPageShowsEachPlace(t *testing.T) {
	data, _ := city()
	options, centre := throng.DefaultForecastOptions(), data.Regions[0].Extent.Plane.Origin
	options.Places = []throng.Place{{Name: "<b>Hall</b>", Centre: centre, RadiusM: 500}, {Name: "Old town", Centre: centre, RadiusM: 2000}}
	result, err := throng.Forecast(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	b := newBrowser(t, withoutWebGL())
	b.open(Forecast(result), "")
	b.sees(".cards", "<b>Hall</b>, within 500 m", "Busiest hour")
	b.do(chromedp.SetValue(chromedp.CSS(`[aria-label=Place]`), "1"))
	b.sees(".card h2", "Old town, within 2 km")
	b.await(`document.querySelectorAll(".chart canvas").length === 1`)
}
