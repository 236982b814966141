package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// DetectionSeries names the CSV series of Detection.
func DetectionSeries() []string { return []string{"events", "days", "gaps", "timeline"} }

// Detection is the document of a detection. Its table shows the top stories, or
// all if top is 0; the other forms hold all.
func Detection(result *throng.Result, data *throng.Data, top int) Document {
	return Document{
		Table: func(text *Text) {
			text.Events(result, top)
			text.unusualDays(result)
			text.gaps(result)
			text.unjudged(result)
		},
		JSON: result,
		Series: []Series{
			EventSeries(result.Events), DaySeries(result.Days), gapSeries(result.Gaps), timelineSeries(result.Regions),
		},
		Features: func() []Feature { return EventFeatures(result.Events) },
		Page:     &Page{Data: data, Detection: result},
	}
}

// Events writes a headline and a table with a row for each of the top stories. If top is 0 it has them all, opened.
func (t *Text) Events(result *throng.Result, top int) {
	t.Linef("%s", headline(result))
	stories := throng.Stories(result.Events)
	if len(stories) == 0 {
		return
	}
	oneYear := !slices.ContainsFunc(result.Regions, func(r throng.RegionInfo) bool { return r.First.Year() != r.Last.Year() })
	oneYear = oneYear && len(result.Regions) == 1 // the headline then gives it
	var shown []throng.Event
	var numbers, more []string
	for i, story := range stories {
		if top > 0 && i == top {
			break
		}
		shown, numbers, more = append(shown, story[0]), append(numbers, Count(i+1)), append(more, "")
		if top == 0 {
			shown = append(shown, story[1:]...)
			numbers, more = append(numbers, slices.Repeat([]string{"+"}, len(story)-1)...), append(more, make([]string, len(story)-1)...)
		} else if len(story) > 1 {
			more[len(more)-1] = storyLength(story)
		}
	}
	// A rarity that is beyond measure in every row tells none from another.
	allRare := !slices.ContainsFunc(shown, func(e throng.Event) bool { return e.RecurrenceDays < event.MaxRecurrenceDays })
	rows := make([][]string, len(shown))
	for i, e := range shown {
		rows[i] = []string{
			numbers[i], when(e, oneYear), where(e, len(result.Regions) > 1), string(e.Kind),
			Count(e.Observed), About(e.Expected), change(e.Observed, e.Expected), Rarity(e.RecurrenceDays),
			ordinal(e.TimesHere), more[i], detectedAfter(e), subject(e),
		}
		if allRare {
			rows[i][7] = ""
		}
	}
	t.Linef("")
	t.Table([]Column{
		{Title: "#", Right: true},
		{Title: "WHEN"},
		{Title: "WHERE", Max: 36},
		{Title: "KIND"},
		{Title: strings.ToUpper(unit(shown)), Right: true},
		{Title: "USUAL", Right: true},
		{Title: "", Right: true},
		{Title: "ONCE IN", Right: true},
		{Title: "HERE", Right: true},
		{Title: "STORY"},
		{Title: "SEEN AFTER", Right: true},
		{Title: "ABOUT", Max: 36},
	}, rows)
	if allRare {
		t.Linef("Chance alone gives each of these less than once in 100 years.")
	}
	if rest := len(result.Events) - len(shown); rest > 0 {
		t.Linef("... and %s more; --top 0 opens every story, and the other formats hold them all.", Count(rest))
	}
	for i, e := range shown {
		for _, sample := range e.Samples {
			t.Linef("%4s> %s", numbers[i], sample)
		}
	}
}

// storyLength writes how much there is to a story besides its leading event: "+6 in 4 days".
func storyLength(story []throng.Event) string {
	first := slices.MinFunc(story, func(a, b throng.Event) int { return a.Start.Compare(b.Start) })
	last := slices.MaxFunc(story, func(a, b throng.Event) int { return a.End.Compare(b.End) })
	return fmt.Sprintf("+%d in %s", len(story)-1, Plural(int(math.Ceil(last.End.Sub(first.Start).Hours()/24)), "day"))
}

func headline(result *throng.Result) string {
	found := "No events"
	switch {
	case len(result.Events) > 0:
		found = Plural(len(result.Events), "event")
	case len(result.Unjudged) > 0 && !judgedAny(result):
		found = "Nothing could be judged"
	case len(result.Unjudged) > 0:
		found = "No events, where they could be judged,"
	}
	line := found + " in " + Plural(result.Input.Posts, "post")
	if len(result.Regions) != 1 {
		return line + " from " + Plural(len(result.Regions), "region")
	}
	const date = "2 Jan 2006"
	r := result.Regions[0]
	return fmt.Sprintf("%s: %s, %s to %s (%s time)", line, r.Name, r.First.Format(date), r.Last.Format(date), r.Zone)
}

// when keeps the column narrow: a long event has its length in place of its end.
func when(e throng.Event, withoutYear bool) string {
	text := Span(e.Start, e.End)
	if start, _, long := strings.Cut(text, " to "); long {
		text = fmt.Sprintf("%s, %.0f h", start, e.End.Sub(e.Start).Hours())
	}
	if withoutYear {
		return strings.Replace(text, e.Start.Format(" 2006"), "", 1)
	}
	return text
}

func where(e throng.Event, nameRegion bool) string {
	at := cmp.Or(e.Place, fmt.Sprintf("%.4f, %.4f", e.Lat, e.Lon))
	if e.Scope == event.Citywide {
		at = "citywide"
	}
	if nameRegion {
		return e.Region + ": " + at
	}
	return at
}

// unit returns what the events count, if they agree.
func unit(events []throng.Event) string {
	if slices.ContainsFunc(events, func(e throng.Event) bool { return e.Unit != events[0].Unit }) {
		return "seen"
	}
	return cmp.Or(events[0].Unit, "seen")
}

func detectedAfter(e throng.Event) string {
	if e.DetectedAt.IsZero() {
		return ""
	}
	return Count(int(e.DetectedAt.Sub(e.Start).Minutes())) + " min"
}

func subject(e throng.Event) string {
	const most = 3
	about := cmp.Or(Hashtags(e.Tags[:min(most, len(e.Tags))]), strings.Join(e.Words[:min(most, len(e.Words))], ", "))
	if len(e.Tags) > 0 && len(e.Words) > 0 && e.Kind == event.Topic {
		about = e.Words[0] + " " + about
	}
	if e.Planned != "" {
		return strings.TrimSpace("[planned: " + e.Planned + "] " + about)
	}
	return about
}

func (t *Text) unusualDays(result *throng.Result) {
	days := slices.DeleteFunc(slices.Clone(result.Days), func(d throng.Day) bool { return d.Score == nil })
	if len(days) == 0 {
		return
	}
	slices.SortStableFunc(days, func(a, b throng.Day) int { return cmp.Compare(*b.Score, *a.Score) })
	var names []string
	for _, day := range days[:min(3, len(days))] {
		names = append(names, fmt.Sprintf("%.3s %s%s", day.Date.Weekday(), day.Date, inRegion(result, day.Region)))
	}
	t.Linef("")
	t.Linef("Most unusual days: %s", strings.Join(names, ", "))
}

func (t *Text) gaps(result *throng.Result) {
	if len(result.Gaps) == 0 {
		return
	}
	longest := slices.MaxFunc(result.Gaps, func(a, b throng.Gap) int {
		return cmp.Compare(a.End.Sub(a.Start), b.End.Sub(b.Start))
	})
	span := strings.Join(strings.Fields(Span(longest.Start, longest.End)), " ") + inRegion(result, longest.Region)
	if len(result.Gaps) > 1 {
		span = "the longest is " + span
	}
	t.Linef("%s in the data, not judged: %s", Plural(len(result.Gaps), "gap"), span)
}

// judgedAny reports whether any of the regions' time lies outside the spans that could not be judged.
func judgedAny(result *throng.Result) bool {
	var judged time.Duration
	for _, r := range result.Regions {
		judged += r.Last.Sub(r.First)
	}
	for _, u := range result.Unjudged {
		judged -= u.End.Sub(u.Start)
	}
	return judged > 0
}

var unjudgedReasons = map[event.Reason]string{
	event.TooFewDays:  "too few days to compare it with",
	event.TooFewPosts: "only stray rows",
	event.Excluded:    "the days to compare it with are all excluded",
}

func (t *Text) unjudged(result *throng.Result) {
	const most = 3
	for _, u := range result.Unjudged[:min(most, len(result.Unjudged))] {
		span := strings.Join(strings.Fields(Span(u.Start, u.End)), " ")
		t.Linef("Not judged: %s%s (%s)", span, inRegion(result, u.Region), unjudgedReasons[u.Reason])
	}
	if rest := len(result.Unjudged) - most; rest > 0 {
		t.Linef("... and %s that JSON lists.", Plural(rest, "more span"))
	}
}

func inRegion(result *throng.Result, name string) string {
	if len(result.Regions) > 1 {
		return " in " + name
	}
	return ""
}
