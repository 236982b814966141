package brief

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

// family is the categories or the districts of the region, under the names that a reader knows.
type family struct {
	name   string
	totals []event.Total
}

func (w *writer) families() []family {
	own := func(t event.Total) bool { return t.Region == w.info.Name }
	categories, districts := where(w.all.Categories, own), where(w.all.Districts, own)
	for i, t := range categories {
		categories[i].Name = category(t.Name, t.Unit)
	}
	return []family{{"Categories", categories}, {"Districts", districts}}
}

// standouts names the totals that are a tenth or more from their usual, and further than chance takes the furthest of so many.
func (w *writer) standouts() (lines []Line) {
	for _, f := range w.families() {
		beyondChance := 1 + math.Sqrt(2*math.Log(float64(max(len(f.totals), 8))))
		for side, sign := range []float64{1, -1} {
			far := largestFirst(where(f.totals, func(t event.Total) bool {
				return sign*departure(t) > beyondChance && sign*(float64(t.Observed)-t.Expected) >= t.Expected/10
			}), func(t event.Total) float64 { return sign * departure(t) })
			var named []string
			for _, t := range far[:min(len(far), mostOthers)] {
				named = append(named, fmt.Sprintf("%s (%s against %s)", short(t.Name), words.Count(t.Observed), roughly(t.Expected)))
			}
			if len(named) > 0 {
				lines = append(lines, Line{f.name + []string{" above", " below"}[side], list(named) + "."})
			}
		}
	}
	return lines
}

// trends names the surest slow changes, which are those whose range lies furthest from none.
func (w *writer) trends() []Line {
	var changing []event.Total
	for _, f := range w.families() {
		changing = append(changing, f.totals...)
	}
	for _, site := range w.all.Places {
		if site.Region == w.info.Name && !site.District {
			changing = append(changing, event.Total{Name: site.Name, Trend: site.Trend})
		}
	}
	changing = largestFirst(where(changing, func(t event.Total) bool { return t.Trend != nil }), func(t event.Total) float64 {
		return min(math.Abs(math.Log1p(t.Trend.Low/100)), math.Abs(math.Log1p(t.Trend.High/100)))
	})
	return capped(changing, mostOthers, func(t event.Total) Line {
		return linef(short(capital(t.Name)), "%s, against the rest of the city.", t.Trend)
	}, func(rest []event.Total) string {
		rising := len(where(rest, func(t event.Total) bool { return t.Trend.Direction == event.Rising }))
		return fmt.Sprintf("Of %s others, %d rose and %d fell.", words.Count(len(rest)), rising, len(rest)-rising)
	})
}

// ahead begins with the total, in one sentence.
func (w *writer) ahead() []Line {
	at := slices.IndexFunc(w.all.Forecasts, func(f event.Forecast) bool { return f.Region == w.info.Name })
	if at < 0 {
		return nil
	}
	f, total := w.all.Forecasts[at], 0.0
	var notable []string
	for _, day := range f.Days {
		total += day.Expected
		whole := day.End.Sub(day.Start) >= 23*time.Hour // the count of a part would pass for the day's
		if reason := specialty(day); reason != "" && whole {
			notable = append(notable, fmt.Sprintf("%s %s (about %s)", day.Start.Format(dayForm), reason, roughly(day.Expected)))
		}
	}
	busiest := largestFirst(slices.Clone(f.Days), func(day event.Step) float64 { return day.Expected })[0]
	start, end := f.Days[0].Start, f.Days[len(f.Days)-1].End
	unit := strings.TrimPrefix(w.amount(2, event.StepUnit(f.Unit, 24*60, len(f.Steps) == len(f.Days))), "2")
	lines := []Line{linef("", "The week to %s should bring about %s%s, the most on %s (%s to %s).",
		end.Add(-1).Format(dayForm), roughly(total), unit, busiest.Start.Format(dayForm), roughly(float64(busiest.Low)), roughly(float64(busiest.High)))}
	if len(notable) > 0 {
		lines = append(lines, Line{Text: strings.Join(notable[:min(len(notable), mostOthers)], "; ") + "."})
	}
	entries := where(f.Planned, func(e event.Entry) bool { return !e.Start.Before(start) && e.Start.Before(end) })
	venues := grouped(largestFirst(entries, func(e event.Entry) float64 { return e.Brings }), func(e event.Entry) string { return fmt.Sprint(e.Centre) })
	return append(lines, capped(venues, mostOthers-1, coming, func(rest [][]event.Entry) string {
		return fmt.Sprintf("%s more are planned at other places.", words.Count(len(slices.Concat(rest...))))
	})...)
}

// specialty says why a day ahead will not be an ordinary one, if it will not.
func specialty(day event.Step) string {
	const wetMM = 5
	switch {
	case day.Holiday != "":
		return "is " + short(day.Holiday)
	case day.Weather != nil && day.Weather.SnowCM >= 1:
		return fmt.Sprintf("has %.0f cm of snow", day.Weather.SnowCM)
	case day.Weather != nil && day.Weather.RainMM >= wetMM:
		return fmt.Sprintf("has %.0f mm of rain", day.Weather.RainMM)
	}
	return ""
}

// coming writes the entries of one venue, of which the largest is first.
func coming(entries []event.Entry) Line {
	e := entries[0]
	name, which := e.Name, "on "+e.Start.Format(minuteForm)+" it"
	if len(entries) > 1 {
		name, which = venueOf(e.Known), fmt.Sprintf("%s. The largest, on %s,", plural(len(entries), "event"), e.Start.Format(dayForm))
	}
	switch {
	case e.Brings < 1 && e.Precedents == 0:
		return linef(short(name), "%s has no past ones to go by.", which)
	case e.Brings < 1:
		return linef(short(name), "%s should bring no clear crowd.", which)
	}
	return linef(short(name), "%s should bring about %s more (%s to %s).", which, roughly(e.Brings), roughly(float64(e.Low)), roughly(float64(e.High)))
}
