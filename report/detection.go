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
	"github.com/throng/throng/internal/base/words"
)

// DetectionSeries names the CSV series of Detection.
func DetectionSeries() []string {
	return append([]string{"events", "days", "gaps", "timeline", "planned", "stations"}, TotalsSeries()...)
}

// TotalsSeries names those that are empty without [throng.DetectOptions.Totals].
func TotalsSeries() []string { return []string{"categories", "districts"} }

// Detection is the document of a detection. Its table shows the top stories, or
// all if top is 0; the other forms hold all.
func Detection(result *throng.Result, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			text.Events(result, top)
			text.unusualDays(result)
			text.planned(result.Planned)
			text.gaps(result)
			text.unjudged(result)
		},
		json: result,
		series: []tidyTable{
			eventSeries(result.Events), daySeries(result.Days), gapSeries(result.Gaps), timelineSeries(result.Regions), plannedSeries(result.Planned),
			stationSeries(result.Regions), categorySeries(result.Categories), districtSeries(result.Districts),
		},
		features: func() []feature { return eventFeatures(result.Events) },
		page:     &webPage{Data: data, Detection: result},
	}
}

// maxBecause is the width of the column BECAUSE, which has room for a holiday's name at its end.
const maxBecause = 72

// Events writes a headline, the top stories that have a surprise, and the top places of the other events.
// If top is 0 it lists every event.
func (t *terminal) Events(result *throng.Result, top int) {
	t.headline(result)
	if len(result.Events) == 0 {
		return
	}
	t.Linef("")
	surprises, folds := throng.Fold(result.Events)
	switch {
	case t.unfolded:
		t.stories(result, throng.Stories(result.Events), top)
	case top == 0:
		others := slices.Concat(folds...)
		throng.Rank(others)
		t.stories(result, append(surprises, throng.Stories(others)...), top)
	case len(surprises) == 0:
		t.Linef("No surprises.")
		t.folds(result, folds, top)
	default:
		if surprises[0][0].Novelty != "" { // a published method does not say what is news
			t.Linef("Surprises:")
		}
		t.stories(result, surprises, top)
		t.folds(result, folds, top)
	}
}

// inOneYear reports whether the headline gives the year of every event.
func inOneYear(result *throng.Result) bool {
	return len(result.Regions) == 1 && result.Regions[0].First.Year() == result.Regions[0].Last.Year()
}

// stories writes a row for each of the top stories. If top is 0 it has them all, opened.
func (t *terminal) stories(result *throng.Result, stories [][]throng.Event, top int) {
	var shown []throng.Event
	var numbers, more []string
	ranks := map[[2]string]int{} // an event has one number in the table, the page and the CSV
	for i, e := range result.Events {
		ranks[[2]string{e.Region, e.ID}] = i + 1
	}
	for i, story := range stories {
		if top > 0 && i == top {
			break
		}
		shown, numbers, more = append(shown, story[0]), append(numbers, words.Count(ranks[[2]string{story[0].Region, story[0].ID}])), append(more, "")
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
			numbers[i], string(e.Status), when(e, inOneYear(result)), where(e, len(result.Regions) > 1), string(e.Kind),
			words.Count(e.Observed), words.About(e.Expected), change(e.Observed, e.Expected), words.Rarity(e.RecurrenceDays),
			ordinal(e.TimesHere), more[i], detectedAfter(e), subject(e), "", e.Because,
		}
		if t.unfolded || top == 0 { // otherwise the heading says it
			rows[i][13] = string(e.Novelty)
		}
		if allRare {
			rows[i][8] = ""
		}
	}
	t.Table([]tableColumn{
		{Title: "#", Right: true},
		{Title: "STATUS"},
		{Title: "WHEN"},
		{Title: "WHERE", Max: 44},
		{Title: "KIND"},
		{Title: strings.ToUpper(unit(shown)), Right: true},
		{Title: "USUAL", Right: true},
		{Title: "", Right: true},
		{Title: "ONCE IN", Right: true},
		{Title: "HERE", Right: true},
		{Title: "STORY"},
		{Title: "SEEN AFTER", Right: true},
		{Title: "ABOUT", Max: 36},
		{Title: "NOVELTY"},
		{Title: "BECAUSE", Max: maxBecause},
	}, rows)
	if allRare {
		t.Linef("Chance alone gives each of these less than once in 100 years.")
	}
	if rest := len(slices.Concat(stories...)) - len(shown); rest > 0 {
		t.Linef("... and %s more;%s the other formats hold them all.", words.Count(rest), t.hint(" %s opens every story, and", "top", "0"))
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
	return fmt.Sprintf("+%d in %s", len(story)-1, words.Plural(int(math.Ceil(last.End.Sub(first.Start).Hours()/24)), "day"))
}

// headline says what was found, after any feed that has stopped.
func (t *terminal) headline(result *throng.Result) {
	for _, r := range result.Regions {
		if p := r.Period; p != nil && p.Stale {
			t.Linef("No posts have come from %s for %s, so nothing is known of that time.", r.Name, words.Duration(p.AsOf.Sub(p.End)))
		}
	}
	t.Linef("%s", headline(result))
}

func headline(result *throng.Result) string {
	found, judged, chosen := "No events", 0.0, false
	for _, r := range result.Regions {
		if r.Period != nil {
			judged, chosen = max(judged, r.Period.Judged), chosen || !r.Period.Start.Equal(r.First) || r.Period.End.Sub(r.Last).Abs() > 24*time.Hour
		}
	}
	switch {
	case len(result.Events) > 0:
		found = words.Plural(len(result.Events), "event")
	case !result.JudgedEnough() && judged == 0:
		found = "Nothing could be judged"
	case !result.JudgedEnough():
		found = "Too little could be judged"
	case len(result.Unjudged) > 0:
		found = "No events, where they could be judged,"
	}
	if chosen && len(result.Regions) == 1 {
		r := result.Regions[0]
		return fmt.Sprintf("%s in %s, %s (%s time)", found, r.Name, shortSpan(r.Period.Start, r.Period.End), r.Zone)
	}
	line := found + " in " + words.Plural(result.Input.Posts, "post")
	if !slices.ContainsFunc(result.Regions, func(r throng.RegionInfo) bool { return len(r.Stations) == 0 }) {
		line = found + " in " + words.Plural(result.Input.Posts, "reading")
	}
	if len(result.Regions) != 1 {
		return line + " from " + words.Plural(len(result.Regions), "region")
	}
	const date = "2 Jan 2006"
	r := result.Regions[0]
	return fmt.Sprintf("%s: %s, %s to %s (%s time)", line, r.Name, r.First.Format(date), r.Last.Format(date), r.Zone)
}

// when keeps the column narrow: a long event has its length in place of its end.
func when(e throng.Event, withoutYear bool) string {
	text := words.Span(e.Start, e.End)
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
	return words.Count(int(e.DetectedAt.Sub(e.Start).Minutes())) + " min"
}

func subject(e throng.Event) string {
	const most = 3
	about := cmp.Or(words.Hashtags(e.Tags[:min(most, len(e.Tags))]), strings.Join(e.Words[:min(most, len(e.Words))], ", "))
	if len(e.Tags) > 0 && len(e.Words) > 0 && e.Kind == event.Topic {
		about = e.Words[0] + " " + about
	}
	if e.Planned != "" {
		return strings.TrimSpace("[planned: " + e.Planned + "] " + about)
	}
	return about
}
