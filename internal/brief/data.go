package brief

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

// data says whether the posts are fresh and whole.
func (w *writer) data(faults []string) Line {
	var claims []string
	if len(faults) == 0 {
		claims = append(claims, "is whole")
	}
	switch p := w.period; {
	case p.Stale: // which is the first fault
	case !p.AsOf.IsZero():
		claims = append(claims, "runs up to "+words.Duration(max(0, p.AsOf.Sub(p.End)))+" ago")
	case !w.info.Last.After(p.End):
		claims = append(claims, "ends on "+w.info.Last.Format("Mon 2 Jan 2006 at 15:04"))
	}
	if len(claims) > 0 {
		faults = append([]string{"The data " + strings.Join(claims, ", and ") + "."}, faults...)
	}
	return Line{Text: strings.Join(faults, " ")}
}

// faults has a sentence for each way in which the data falls short.
func (w *writer) faults() (faults []string) {
	p := w.period
	if p.Stale {
		faults = append(faults, fmt.Sprintf("The data is out of date: it ends on %s, %s ago, and nothing is known of the time since.",
			p.End.Format(minuteForm), words.Duration(p.AsOf.Sub(p.End))))
	}
	var gaps, partial []event.Break
	for _, gap := range where(w.all.Gaps, func(g throng.Gap) bool { return g.Region == w.info.Name }) {
		if gap.Source == "" {
			gaps = append(gaps, event.Break{Start: gap.Start, End: gap.End})
		} else {
			partial = append(partial, event.Break{Start: gap.Start, End: gap.End})
		}
	}
	if len(gaps) > 0 {
		longest := largestFirst(gaps, func(b event.Break) float64 { return b.End.Sub(b.Start).Hours() })[0]
		which := map[bool]string{true: ", the longest from ", false: ", from "}[len(gaps) > 1]
		faults = append(faults, fmt.Sprintf("Nothing came in for %s%s%s.", words.Duration(w.length(gaps)), which, span(longest.Start, longest.End)))
	}
	if length := w.length(partial); length > 0 && len(gaps) == 0 {
		faults = append(faults, fmt.Sprintf("A source was silent for %s.", words.Duration(length)))
	}
	if length := w.length(w.info.Undercounted); length > 0 {
		faults = append(faults, fmt.Sprintf("The feed was polled late for %s, so the counts are somewhat low.", words.Duration(length)))
	}
	if silent := where(w.info.Stations, func(s throng.Station) bool { return w.length(s.Breaks) > 0 }); len(silent) > 0 {
		faults = append(faults, fmt.Sprintf("Of %s, %d gave no readings for a day or more.", plural(len(w.info.Stations), "station"), len(silent)))
	}
	if changes := where(w.info.FormChanges, func(c throng.FormChange) bool { return !c.At.Before(p.Start) && c.At.Before(p.End) }); len(changes) > 0 {
		faults = append(faults, fmt.Sprintf("From %s, %s.", changes[0].At.Format(minuteForm), changes[0].What))
	}
	if p.Judged == 0 {
		faults = append(faults, "None of the period could be judged.")
	} else if p.Judged < 0.95 {
		faults = append(faults, fmt.Sprintf("Only %.0f%% of the period could be judged.", 100*p.Judged))
	}
	return faults
}

// length returns how much of some times lies in the period.
func (w *writer) length(times []event.Break) (length time.Duration) {
	for _, b := range times {
		length += time.Duration(max(0, min(b.End.Unix(), w.period.End.Unix())-max(b.Start.Unix(), w.period.Start.Unix()))) * time.Second
	}
	return length
}

// departure is how far a count is from the usual, in deviations of a Poisson count.
func departure(t event.Total) float64 {
	const anscombe = 3.0 / 8
	return 2 * (math.Sqrt(float64(t.Observed)+anscombe) - math.Sqrt(t.Expected+anscombe))
}

// isOrdinary reports whether the total is within a tenth of the usual, or within chance.
func (w *writer) isOrdinary() bool {
	return w.total != nil && (math.Abs(float64(w.total.Observed)-w.total.Expected) <= w.total.Expected/10 || math.Abs(departure(*w.total)) < 3)
}

func (w *writer) totals() []Line {
	t := w.total
	if t == nil || t.Expected == 0 {
		return []Line{{Text: "There is too little data to say."}}
	}
	text := fmt.Sprintf("There were %s, %s the usual %s", w.amount(t.Observed, t.Unit), beside(float64(t.Observed), t.Expected), roughly(t.Expected))
	if t.Unit == event.Counts && w.noun == "" {
		text = strings.Replace(text, "There were", "The counts came to", 1)
	}
	switch before := w.own(w.all.TotalsBefore); {
	case t.Start.Sub(w.period.Start) > throng.Slot || w.period.End.Sub(t.End) > throng.Slot:
		text += ", from " + span(t.Start, t.End)
	case w.period.Judged < 0.99:
		text += " of the hours that have data"
	case before != nil && before.Observed > 0:
		earlier := "the week before"
		if weeks := int(math.Round(t.Start.Sub(before.Start).Hours() / 24 / 7)); weeks > 1 {
			earlier = fmt.Sprintf("the %d weeks before", weeks)
		}
		if t.Start.Sub(before.End) > 12*time.Hour {
			earlier = "in the same days of " + earlier
			if t.End.Sub(t.Start) <= 25*time.Hour {
				earlier = "a week before"
			}
		} else {
			earlier = "in " + earlier
		}
		text += fmt.Sprintf(", and %s %s (%s)", beside(float64(t.Observed), float64(before.Observed)), earlier, words.Count(before.Observed))
	}
	if t.Unit == event.Incidents {
		text += ". The rows of one incident count once"
	}
	lines := []Line{{Text: text + "."}}
	if days := w.oddDays(); days != "" {
		lines = append(lines, Line{Text: days})
	}
	return lines
}

// wholeDays returns a region's days that lie in its period, but for an hour, and have a usual count.
func wholeDays(result *throng.BriefResult, info throng.RegionInfo) []throng.Day {
	return where(result.Days, func(d throng.Day) bool {
		start, _ := time.ParseInLocation(time.DateOnly, d.Date.String(), info.Period.Start.Location()) // a date writes itself so
		return d.Region == info.Name && d.Expected != nil && *d.Expected > 0 &&
			info.Period.Start.Sub(start) < time.Hour && start.AddDate(0, 0, 1).Sub(info.Period.End) < time.Hour
	})
}

func dayName(d throng.Day) string {
	date, _ := time.Parse(time.DateOnly, d.Date.String())
	return date.Format(dayForm)
}

// oddDays names the days that were furthest above and below their usual, if they were unusual.
func (w *writer) oddDays() string {
	const notable = 2 // robust deviations
	days := wholeDays(w.all, w.info)
	if len(days) < 2 {
		return ""
	}
	ratio := func(d throng.Day) float64 { return float64(*d.Observed) / *d.Expected }
	days = largestFirst(where(days, func(d throng.Day) bool { return math.Abs(d.Parts["volume"]) >= notable }), ratio)
	var parts []string
	for _, side := range []string{"above", "below"} {
		if len(days) > 0 && (ratio(days[0]) > 1) == (side == "above") {
			parts = append(parts, fmt.Sprintf("%s was furthest %s its usual (%s against %s)", dayName(days[0]), side, words.Count(*days[0].Observed), roughly(*days[0].Expected)))
		}
		slices.Reverse(days)
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "; ") + "."
}
