package brief

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

const (
	dayForm    = "Mon 2 Jan"
	minuteForm = "Mon 2 Jan 15:04"
)

var plural, capital = words.Plural, words.Capital

func townName(region string) string {
	return cases.Title(language.Und).String(strings.NewReplacer("-", " ", "_", " ").Replace(region))
}

// short keeps one long name from taking the page.
func short(name string) string { return runewidth.Truncate(name, 44, "…") }

// list writes "a, b and c".
func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

func isMidnight(t time.Time) bool { return t.Hour() == 0 && t.Minute() == 0 }

// span writes a time within the period, whose year the title gives.
func span(start, end time.Time) string {
	last := end.Add(-time.Second)
	switch oneDay, wholeDays := start.YearDay() == last.YearDay(), isMidnight(start) && isMidnight(end); {
	case wholeDays && oneDay:
		return start.Format(dayForm)
	case wholeDays:
		return start.Format(dayForm) + " to " + last.Format(dayForm)
	case oneDay || end.Sub(start) < 12*time.Hour:
		return start.Format(minuteForm) + " to " + end.Format("15:04")
	}
	return start.Format(minuteForm) + " to " + end.Format(minuteForm)
}

// dates writes the period in the slots that were counted.
func (w *writer) dates() string {
	start, end := w.period.Start.Truncate(throng.Slot), w.period.End.Add(throng.Slot-time.Second).Truncate(throng.Slot)
	last := end.Add(-time.Second)
	if !end.After(start) { // the data ends before it
		return "from " + start.Format("Mon 2 Jan 2006 15:04")
	}
	if start.Year() != last.Year() {
		return start.Format("2 Jan 2006") + " to " + last.Format("2 Jan 2006")
	}
	if text := span(start, end); isMidnight(start) && isMidnight(end) {
		return fmt.Sprintf("%s %d", text, last.Year())
	}
	return start.Format("Mon 2 Jan 2006 15:04") + " to " + end.Format(minuteForm)
}

// amount writes a count with what it is of.
func (w *writer) amount(count int, unit string) string {
	unit = cmp.Or(w.noun, unit)
	if unit == event.Counts {
		return words.Count(count)
	}
	if count == 1 {
		unit = strings.Replace(strings.TrimSuffix(unit, "s"), "people", "person", 1)
	}
	return words.Count(count) + " " + short(unit)
}

// against writes "where 12 would be usual".
func against(expected float64) string {
	if expected < 0.5 {
		return "where there are usually none"
	}
	return "where " + words.Count(int(math.Round(expected))) + " would be usual"
}

// beside writes "12% more than" or "2.4 times".
func beside(count, other float64) string {
	switch ratio := count / other; {
	case ratio >= 2:
		return words.About(ratio) + " times"
	case ratio >= 1.005:
		return fmt.Sprintf("%.0f%% more than", 100*(ratio-1))
	case ratio <= 0.995:
		return fmt.Sprintf("%.0f%% fewer than", 100*(1-ratio))
	}
	return "as many as"
}

// roughly writes a forecast to three figures.
func roughly(count float64) string {
	step := math.Pow(10, max(0, math.Floor(math.Log10(max(count, 1)))-2))
	return words.Count(int(math.Round(count/step) * step))
}

// category writes a tag as people would: "light wire down" for a kind of call, and "#derby" for a hashtag.
func category(tag, unit string) string {
	if unit != event.Incidents && !strings.Contains(tag, "_") {
		return short("#" + tag)
	}
	return short(strings.ReplaceAll(tag, "_", " "))
}

func placeOf(e throng.Event) string {
	if e.Scope == event.Citywide {
		return "Citywide"
	}
	return short(capital(cmp.Or(e.Venue, e.Place, fmt.Sprintf("%.4f, %.4f", e.Lat, e.Lon))))
}

func nounOf(e throng.Event) string {
	switch {
	case e.Kind == event.Topic:
		return "burst"
	case e.Kind == event.Lull:
		return "lull"
	case e.Scope == event.Local && e.Unit != event.Incidents:
		return "crowd"
	}
	return "rise"
}

// subject writes what an event's posts were of, if that is known.
func subjectOf(e throng.Event) string {
	var terms []string
	for _, tag := range e.Tags[:min(len(e.Tags), 2)] {
		terms = append(terms, category(tag, e.Unit))
	}
	if len(e.Words) > 0 && (len(terms) == 0 || e.Kind == event.Topic) {
		terms = append([]string{fmt.Sprintf("“%s”", short(e.Words[0]))}, terms[:min(len(terms), 1)]...)
	}
	return list(terms)
}

// happening writes "a crowd, Sat 7 Jun 21:00 to 01:30, with 412 people where 12 would be usual".
func (w *writer) happening(e throng.Event) string {
	what := "a " + nounOf(e)
	if subject := subjectOf(e); subject != "" && e.Kind != event.Lull {
		what += map[bool]string{true: " of " + subject, false: " (" + subject + ")"}[e.Kind == event.Topic]
	}
	return fmt.Sprintf("%s, %s, with %s %s", what, span(e.Start, e.End), w.amount(e.Observed, e.Unit), against(e.Expected))
}
