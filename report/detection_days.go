package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

func (t *terminal) unusualDays(result *throng.Result) {
	days := slices.DeleteFunc(slices.Clone(result.Days), func(d throng.Day) bool { return !d.Unusual })
	if len(days) == 0 {
		return
	}
	slices.SortStableFunc(days, func(a, b throng.Day) int { return cmp.Compare(*b.Score, *a.Score) })
	t.section("Most unusual days:")
	for _, day := range days[:min(3, len(days))] {
		t.Linef("%s", strings.TrimSuffix(fmt.Sprintf("  %.3s %s%s: %s", day.Date.Weekday(), day.Date, inRegion(result, day.Region), day.Why), ": "))
	}
}

func (t *terminal) planned(effects []event.Effect) {
	if len(effects) == 0 {
		return
	}
	var rows [][]string
	for _, e := range effects {
		row := []string{e.Name, words.Span(e.Start, e.End), words.Count(e.Observed), words.About(e.Expected), string(e.Verdict)}
		switch e.Verdict {
		case event.NotJudged:
			row[2], row[3] = "", ""
		case event.More, event.Fewer:
			row[4] += ", " + change(e.Observed, e.Expected)
		}
		rows = append(rows, row)
	}
	t.section("What was planned:")
	t.Table(slices.Concat([]tableColumn{{Title: "NAME", Max: 36}, {Title: "WHEN"}}, numberColumns("SEEN", "USUAL"), []tableColumn{{Title: "EFFECT"}}), rows)
}

// shortSpan is Span for a sentence, with no padding.
func shortSpan(start, end time.Time) string {
	return strings.Join(strings.Fields(words.Span(start, end)), " ")
}

func (t *terminal) gaps(result *throng.Result) {
	if len(result.Gaps) == 0 {
		return
	}
	longest := slices.MaxFunc(result.Gaps, func(a, b throng.Gap) int {
		return cmp.Compare(a.End.Sub(a.Start), b.End.Sub(b.Start))
	})
	span := shortSpan(longest.Start, longest.End) + inRegion(result, longest.Region)
	if len(result.Gaps) > 1 {
		span = "the longest is " + span
	}
	t.Linef("%s in the data, not judged: %s", words.Plural(len(result.Gaps), "gap"), span)
}

var unjudgedReasons = map[event.Reason]string{
	event.TooFewDays:  "too few days to compare it with",
	event.TooFewPosts: "only stray rows",
	event.Excluded:    "the days to compare it with are all excluded",
}

func (t *terminal) unjudged(result *throng.Result) {
	const most = 3
	for _, u := range result.Unjudged[:min(most, len(result.Unjudged))] {
		span := shortSpan(u.Start, u.End)
		t.Linef("Not judged: %s%s (%s)", span, inRegion(result, u.Region), unjudgedReasons[u.Reason])
	}
	if rest := len(result.Unjudged) - most; rest > 0 {
		t.Linef("... and %s that JSON lists.", words.Plural(rest, "more span"))
	}
}

func inRegion(result *throng.Result, name string) string {
	if len(result.Regions) > 1 {
		return " in " + name
	}
	return ""
}
