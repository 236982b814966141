package brief

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"

	"github.com/mattn/go-runewidth"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/locale/place"
)

//go:embed sheet.html
var sheetText string

var sheetTemplate = template.Must(template.New("").Funcs(template.FuncMap{"harmless": words.Harmless}).Parse(sheetText))

type sheet struct {
	Page
	Zone, Credit string
	Chart        *dayChart
	Points       float64 // the size of its type in print
}

// dayChart is a bar for each day, and a line of what was usual, in a box of chartWidth by chartHeight.
type dayChart struct {
	Bars                   []dayBar
	Usual, Top, From, Till string
}

type dayBar struct{ X, Y, Width, Height float64 }

const chartWidth, chartHeight = 600, 44

// WriteHTML writes a sheet for each page, with no script and no request.
func (b Brief) WriteHTML(w io.Writer) error {
	sheets := make([]sheet, len(b.Pages))
	for i, page := range b.Pages {
		sheets[i] = sheet{Page: page, Zone: b.Regions[i].Zone, Credit: place.Credit, Points: fittingPoints(page)}
		if days := wholeDays(b.BriefResult, b.Regions[i]); len(days) > 2 && !page.Quiet {
			sheets[i].Chart = chartOf(days)
		}
	}
	return sheetTemplate.Execute(w, sheets)
}

// fittingPoints returns the largest type in which a page fits both A4 and Letter, even in a wide face.
func fittingPoints(page Page) float64 {
	const largest, width, height = 10.5, 530, 670              // in points, less the margins and the chart
	const letter, headings, leading, rest = 0.58, 9.2, 1.25, 6 // in ems
	for points := largest; ; points -= 0.25 {
		ems, perLine := float64(rest), (width/points-headings)/letter
		for _, section := range page.Sections {
			lines := 0.0
			for _, line := range section.Lines {
				lines += math.Ceil(float64(runewidth.StringWidth(line.String())) / perLine)
			}
			ems += max(lines, 2)*leading + 1 + 0.15*float64(len(section.Lines))
		}
		if ems*points <= height {
			return points
		}
	}
}

func chartOf(days []throng.Day) *dayChart {
	first, last, top := days[0].Date, days[len(days)-1].Date, 0.0
	for _, day := range days {
		top = max(top, float64(*day.Observed), *day.Expected)
	}
	chart, width := &dayChart{Top: words.Count(int(top)), From: first.String(), Till: last.String()}, chartWidth/float64(last-first+1)
	for _, day := range days {
		x, height := float64(day.Date-first)*width, chartHeight*float64(*day.Observed)/top
		chart.Bars = append(chart.Bars, dayBar{x + width/10, chartHeight - height, width * 0.8, height})
		chart.Usual += fmt.Sprintf("M%.1f %.1fh%.1f", x, chartHeight*(1-*day.Expected/top), width)
	}
	return chart
}
