package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// readFigure returns the lines of text of an SVG, and its elements. It fails the test if that is not well-formed.
func readFigure(t *testing.T, file []byte) (text string, elements []xml.StartElement) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, elements
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements = append(elements, token.Copy())
		case xml.CharData:
			if elements[len(elements)-1].Name.Local == "text" {
				text += string(token) + "\n"
			}
		}
	}
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	if at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); at >= 0 {
		return element.Attr[at].Value
	}
	return ""
}

func TestASavedChartStandsAlone(t *testing.T) {
	result := houston(t)
	result.Events[0].Place = "<script>\x01&"
	b := newBrowser(t, withoutWebGL())
	b.open(Detection(result, nil, 0), "")
	b.catchFiles()
	b.click(".event")
	text, elements := readFigure(t, b.saves(".detail [name=SVG]"))
	wantAll(t, text, "<script>�&: 171 posts where 4.2 are usual", "Houston · Sun 10 Sep 2017, 10:00 to 15:30", "Posts per 2 h", "Local time (America/Chicago)",
		"Observed\nUsual\nUsual range\nThe event\n", "Made with Throng from 25,871 posts", "GeoNames", "\n12:00\n")
	if slices.ContainsFunc(elements, func(e xml.StartElement) bool { return e.Name.Local == "script" || e.Name.Local == "image" }) {
		t.Error("the figure holds a script or pixels")
	}
	// The observed line is drawn last. Its counts are 3, 90, 80 and 2.
	var x, y [4]float64
	_, err := fmt.Sscanf(attribute(elements[len(elements)-1], "d"), "M%g %gL%g %gL%g %gL%g %g", &x[0], &y[0], &x[1], &y[1], &x[2], &y[2], &x[3], &y[3])
	if share := (y[0] - y[2]) / (y[0] - y[1]); err != nil || y[1] > y[0] || fmt.Sprintf("%.2f", share) != fmt.Sprintf("%.2f", 77.0/87) {
		t.Errorf("the line has the heights %v: %v", y, err)
	}
	if size, err := png.DecodeConfig(bytes.NewReader(b.saves(".detail [name=PNG]"))); err != nil || size.Width != 2880 || size.Height != 1620 {
		t.Errorf("got %+v, %v", size, err)
	}

	b.run(`location.hash = "from=2017-09-02&to=2017-09-11&kind=surge"`)
	b.lists("game")
	text, _ = readFigure(t, b.saves(".timeline [name=SVG]"))
	wantAll(t, text, "Houston · 2 Sep to 11 Sep 2017 · marked events: surges only", "Posts per hour\n", "Above usual\nBelow usual\nNo data\nA surge\n")
	if strings.Contains(text, "A lull") {
		t.Error("the legend has a key for what is not drawn")
	}
}

func TestEveryChartOfTheMethodsHasTitlesAndKeysThatDiffer(t *testing.T) {
	data, _ := city()
	_, document, err := Full(t.Context(), data, throng.DefaultDetectOptions(), 0)
	if err != nil {
		t.Fatal(err)
	}
	b := newBrowser(t, withoutWebGL())
	b.open(document, "")
	b.catchFiles()
	for _, c := range [][]string{
		{"places", ".chosen-place", "Hour of the day", " per hour", "That day"},
		{"places", ".chosen-place .card + .card", "Day (local time)", " per hour", "To expect"},
		{"entropy", ".card", "Rank of the day", "Change in entropy (bits)"},
		{"entropy", ".multiples", "Mondays, end to end", "Entropy (bits)", "Windowed"},
		{"clusters", ".card", "Rank of the day", "Degree of Anomaly (DoA)", "Threshold"},
		{"clusters", ".wide", "Start of the slot", "Degree of Anomaly (DoA)"},
		{"moran", ".card", "Local time", "Global event index (GEI)", "ESD outlier"},
		{"topics", ".multiples", "The tags of topic 1"},
	} {
		b.click("nav [name=" + c[0] + "]")
		text, _ := readFigure(t, b.saves(c[1]+" [name=SVG]"))
		wantAll(t, text, append(c[2:], "Houston · ", " 2025", "Made with Throng")...)
		b.await(`[...document.querySelectorAll(".legend")].every(legend =>
			new Set([...legend.querySelectorAll("i")].map(key => key.outerHTML)).size === legend.children.length)`)
	}
}

// savesMap returns the text of the map's figure, which is drawn as SVG before it is saved as pixels.
func (b *browser) savesMap() string {
	b.t.Helper()
	b.mapIsDrawn()
	b.run(`XMLSerializer.prototype.serializeToString = function(root) { window.drawn = root.outerHTML; return serialize.call(this, root) }`)
	if _, err := png.DecodeConfig(bytes.NewReader(b.saves(".save-map"))); err != nil {
		b.t.Fatal(err)
	}
	text, _ := readFigure(b.t, []byte(must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("drawn")))))
	return text
}

func TestASavedMapExplainsItsNumbersAndItsSquares(t *testing.T) {
	result := &throng.PlacesResult{Result: *houston(t), Spreads: map[string]event.Spread{"storm": {Unit: "posts", SideM: 800, Squares: []event.Square{
		{Lat: 29.9, Lon: -95.2, Observed: 10, Expected: 400}, {Lat: 29.9, Lon: -95.19, Observed: 90, Expected: 60},
	}}}}
	b := newBrowser(t)
	b.open(Places(result, nil, 0), "")
	b.catchFiles()
	b.run(`window.serialize = XMLSerializer.prototype.serializeToString`)
	b.click("nav [name=events]")
	b.sees(".pin", "1")
	wantAll(t, b.savesMap(), "Where 2 local events took place", "Houston · 1 Sep to 14 Sep 2017", "A surge", "3\nNear Midtown\nTue 12 Sep · 30 posts", " km\n", "GeoNames")
	b.click(".event[data-id=storm]")
	b.sees(".detail", "200+ fewer", "20–49 more", "squares of 800 m")
	b.await(`/map=[.\d]*_29\.9/.test(location.hash)`)
	b.clickAt(".map", 0.25, 0.5)
	b.sees(".map .tip", "10 posts, usually 400")
	wantAll(t, b.savesMap(), "Citywide: 1,200 posts where 3,000 are usual", "Tue 5 Sep 2017", "200+ fewer", "m\n")
}
