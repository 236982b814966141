package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/internal/base/words"
)

// Evaluation is the document of an evaluation. Its table shows each method's top
// days and the top settings of a sweep, or all if top is 0.
func Evaluation(r *evaluate.Report, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			text.regionLine(r.Regions[0])
			if len(r.Methods) > 0 {
				text.scores(r)
				text.outcomes(r)
				text.sideBySide(r, top)
			}
			if r.GapShare != nil {
				text.section("Reported as gaps: %.1f%% of the listed hours.", 100**r.GapShare)
			}
			if len(r.Sweep) > 0 {
				text.sweep(r.Sweep, top)
			}
			if r.Sensitivity != nil {
				text.sensitivity(r.Sensitivity)
			}
		},
		json:   r,
		series: evaluationSeries(r),
		page:   &webPage{Data: data, Evaluation: r},
	}
}

func (t *terminal) section(format string, args ...any) {
	t.Linef("")
	t.Linef(format, args...)
}

func (t *terminal) scores(r *evaluate.Report) {
	var rows [][]string
	for _, m := range r.Methods {
		rows = append(rows, []string{
			m.Name, outOf(m.PlacesFound, m.Places), outOf(m.DaysInTop10, m.SpecialDays), outOf(m.DaysInTop20, m.SpecialDays),
			outOf(m.TaggedNamed, m.Tagged), words.Count(m.Events), words.Count(m.OtherEvents), minutes(m.MedianDelayMinutes),
		})
	}
	t.section("Against %s, reading %g events for each day of data:", words.Plural(len(r.Known), "known event"), r.PerDay)
	t.Table(append([]tableColumn{{Title: "METHOD"}},
		numberColumns("PLACES FOUND", "DAYS IN TOP 10%", "IN TOP 20%", "NAMED", "EVENTS", "OTHERS", "MEDIAN DELAY")...), rows)
}

func (t *terminal) outcomes(r *evaluate.Report) {
	if len(r.Known) == 0 {
		return
	}
	var rows [][]string
	for i, k := range r.Known {
		row := []string{k.Name, words.Span(k.Start, k.End)}
		for _, m := range r.Methods {
			row = append(row, outcomeCell(m.Outcomes[i], k))
		}
		rows = append(rows, row)
	}
	t.section("The rank of each known event's match, in brackets if beyond those read; * named by its tags:")
	t.Table(append([]tableColumn{{Title: "KNOWN", Max: 36}, {Title: "WHEN"}}, methodColumns(r)...), rows)
}

func outcomeCell(o evaluate.Outcome, k throng.Known) string {
	cell := "-"
	switch {
	case k.Centre == nil && o.DayRank > 0:
		cell = "day " + words.Count(o.DayRank)
	case o.Found:
		cell = "#" + words.Count(o.EventRank)
	case o.EventRank > 0:
		cell = "(#" + words.Count(o.EventRank) + ")"
	}
	if o.Named {
		cell = "*" + cell
	}
	if o.DelayMinutes != nil {
		cell += ", " + minutes(o.DelayMinutes)
	}
	return cell
}

func (t *terminal) sideBySide(r *evaluate.Report, top int) {
	var rows [][]string
	for _, day := range r.Days {
		if !slices.ContainsFunc(day.Ranks, func(rank int) bool { return rank > 0 && (top == 0 || rank <= top) }) {
			continue
		}
		row := []string{fmt.Sprintf("%.3s %s", day.Date.Weekday(), day.Date)}
		for _, rank := range day.Ranks {
			row = append(row, countOrDash(rank))
		}
		rows = append(rows, append(row, strings.Join(day.Known, "; ")))
	}
	if len(rows) > 0 {
		t.section("Each method's top days, with the others' ranks of them:")
		t.Table(slices.Concat([]tableColumn{{Title: "DAY"}}, methodColumns(r), []tableColumn{{Title: "KNOWN", Max: 48}}), rows)
	}
}

func (t *terminal) sweep(settings []evaluate.Setting, top int) {
	var rows [][]string
	for _, s := range leading(settings, top) {
		window := words.Plural(s.Weeks, "week")
		if s.Cumulative {
			window = "cumulative"
		}
		rows = append(rows, []string{
			minutes(&s.SlotMinutes), fmt.Sprintf("%[1]d x %[1]d", s.Side), window,
			words.Count(len(s.Curve) - 1), outOf(s.DaysInTop10, s.SpecialDays), outOf(s.DaysInTop20, s.SpecialDays),
		})
	}
	t.section("The entropy method's best settings on these days, which may not be best on others:")
	t.Table(numberColumns("T", "S", "W", "DAYS SCORED", "DAYS IN TOP 10%", "IN TOP 20%"), rows)
	t.andMore(len(settings) - len(rows))
}

func (t *terminal) sensitivity(s *evaluate.Sensitivity) {
	titles := []string{"PEOPLE", "CAUGHT", "MEDIAN DELAY"}
	groups := s.Sites
	if len(groups) == 1 {
		groups = nil
	}
	for _, sites := range groups {
		titles = append(titles, fmt.Sprintf("%s (%s)", strings.ToUpper(sites.Name), words.Count(sites.MedianPresent)))
	}
	var rows [][]string
	for i, size := range s.Sizes {
		row := []string{words.Count(size.People), outOf(size.Caught, s.Trials), minutes(size.MedianDelayMinutes)}
		for _, sites := range groups {
			row = append(row, outOf(sites.Caught[i], sites.Trials))
		}
		rows = append(rows, row)
	}
	t.section("Crowds of %s planted at %s, and detected as if live:", minutes(&s.Minutes), words.Plural(s.Trials, "site"))
	t.Table(numberColumns(titles...), rows)
	if groups != nil {
		t.Linef("In brackets: the median number of real posts at those sites during a crowd.")
	}
	t.section("Smallest crowd caught half the time: %s.", crowdOf(s, s.Half))
	t.Linef("Smallest crowd caught nine times in ten: %s.", crowdOf(s, s.Most))
}

func crowdOf(s *evaluate.Sensitivity, people int) string {
	for _, size := range s.Sizes {
		if size.People == people {
			return fmt.Sprintf("%s people, a median of %s after it starts", words.Count(people), minutes(size.MedianDelayMinutes))
		}
	}
	return "none of the sizes tried"
}

func methodColumns(r *evaluate.Report) (columns []tableColumn) {
	for _, m := range r.Methods {
		columns = append(columns, numberColumns(strings.ToUpper(m.Name))...)
	}
	return columns
}

func numberColumns(titles ...string) (columns []tableColumn) {
	for _, title := range titles {
		columns = append(columns, tableColumn{Title: title, Right: true})
	}
	return columns
}

// outOf is empty where there was nothing to find.
func outOf(found, all int) string {
	if all == 0 {
		return ""
	}
	return words.Count(found) + " of " + words.Count(all)
}

func minutes(value *float64) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf("%.0f min", *value)
}

func countOrDash(n int) string {
	if n == 0 {
		return "-"
	}
	return words.Count(n)
}
