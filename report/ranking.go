package report

import (
	"fmt"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
)

// regionLine opens a published method's summary of one region.
func (t *terminal) regionLine(region throng.RegionInfo) {
	const date = "2 Jan 2006"
	t.Linef("%s: %s, %s to %s (%s time)",
		region.Name, words.Plural(region.Posts, "post"), region.First.Format(date), region.Last.Format(date), region.Zone)
}

// rankedDays writes a method's threshold and its top days, or all if top is 0.
// The cells function gives the further columns of the ith day.
func (t *terminal) rankedDays(days []throng.RankedDay, threshold *throng.Threshold, top int, columns []tableColumn, cells func(i int) []string) {
	var order []int
	for i, day := range days {
		if day.Score != nil {
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		t.Linef("No day has a score.")
		return
	}
	slices.SortFunc(order, func(a, b int) int { return days[a].Rank - days[b].Rank })
	if threshold != nil {
		t.Linef("Anomalous (*): %s of the %s with a score.", words.Count(threshold.Days), words.Plural(len(order), "day"))
	}
	var rows [][]string
	for _, i := range leading(order, top) {
		date := fmt.Sprintf("%.3s %s", days[i].Date.Weekday(), days[i].Date)
		if days[i].Anomalous {
			date += " *"
		}
		rows = append(rows, append([]string{words.Count(days[i].Rank), date}, cells(i)...))
	}
	t.Linef("")
	t.Table(append([]tableColumn{{Title: "#", Right: true}, {Title: "DAY"}}, columns...), rows)
	t.andMore(len(order) - len(rows))
}

func (t *terminal) andMore(rest int) {
	if rest > 0 {
		t.Linef("... and %s more; the other formats hold them all.", words.Count(rest))
	}
}

// leading returns the first top items, or all if top is 0.
func leading[T any](items []T, top int) []T {
	if top > 0 {
		return items[:min(top, len(items))]
	}
	return items
}

func rankedDayColumns(more ...string) []string {
	return append([]string{"region", "date", "weekday", "score", "rank", "trend", "anomalous"}, more...)
}

func rankedDayCells(region string, day throng.RankedDay, more ...any) []any {
	return append([]any{region, day.Date, day.Date.Weekday(), day.Score, unlessZero(day.Rank), unlessZero(day.Trend), day.Anomalous}, more...)
}

// unlessZero returns a cell that is empty where 0 stands for nothing.
func unlessZero[T int | float64](value T) any {
	if value == 0 {
		return nil
	}
	return value
}
