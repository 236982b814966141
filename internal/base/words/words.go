// Package words writes numbers, times and other people's text for a person to read.
package words

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/throng/throng/event"
)

// Count writes a whole number with commas: 25,871.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural writes a count with its noun, which must take a plain s: "1 gap", "2 gaps".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// About writes an expected count no more exactly than a reader needs: 0.4, 4.2, 171.
func About(x float64) string {
	switch {
	case x > 0 && x < 0.05:
		return "<0.1"
	case x < 9.95:
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return Count(int(math.Round(x)))
}

// Span writes a span of local time, whose end is exclusive, as briefly as it allows.
func Span(start, end time.Time) string {
	const date, day, hour = "Mon _2 Jan 2006", "Mon 2 Jan", "15:04"
	last := end.Add(-time.Second)
	oneDay := start.Format(time.DateOnly) == last.Format(time.DateOnly)
	switch wholeDays := start.Format(hour) == "00:00" && end.Format(hour) == "00:00"; {
	case wholeDays && oneDay:
		return start.Format(date) + " all day"
	case wholeDays:
		return start.Format(date) + " to " + last.Format(day)
	case oneDay:
		return start.Format(date+" "+hour) + "-" + end.Format(hour)
	}
	return start.Format(date+" "+hour) + " to " + end.Format(day+" "+hour)
}

// Rarity writes how long chance alone takes to give an event: "45 days", "3 years".
func Rarity(days float64) string {
	switch {
	case days >= event.MaxRecurrenceDays:
		return "100+ years"
	case days >= 730:
		return Plural(int(math.Round(days/365)), "year")
	case days >= 1:
		return Plural(int(math.Round(days)), "day")
	}
	return "under a day"
}

// Duration writes a length of time in the one unit that suits it: "40 minutes", "31 hours", "3 days".
func Duration(length time.Duration) string {
	switch hours := length.Hours(); {
	case hours < 2:
		return Plural(int(length.Minutes()), "minute")
	case hours < 48:
		return Plural(int(hours), "hour")
	case hours < 2*365*24:
		return Plural(int(math.Round(hours/24)), "day")
	}
	return Plural(int(math.Round(length.Hours()/24/365)), "year")
}

// Hashtags writes tags as they appear in posts: "#texans #houstonstrong".
func Hashtags(tags []string) string {
	if len(tags) == 0 {
		return ""
	}
	return "#" + strings.Join(tags, " #")
}

// Harmless returns s on one line and with nothing that steers a terminal: no
// escape, no other control character and no change of writing direction.
func Harmless(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Inert puts an apostrophe before text that a spreadsheet would run.
func Inert(text string) string {
	if start := strings.TrimSpace(text); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + text
	}
	return text
}

// Capital makes a capital of the first letter only, so that "8th St" stays as it is.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToTitle(text[:size]) + text[size:]
}

// Commonest returns the names in a tally, the commonest first.
func Commonest(counts map[string]int) (names []string) {
	type entry struct {
		name  string
		count int
	}
	entries := make([]entry, 0, len(counts)) // a feed's tags are too many to look up at each comparison
	for name, count := range counts {
		entries = append(entries, entry{name, count})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.count, a.count), strings.Compare(a.name, b.name)) })
	for _, e := range entries {
		names = append(names, e.name)
	}
	return names
}

// Tally lists reasons with their counts, as in "no time (12), repeated id (3)".
func Tally(counts map[string]int) string {
	reasons := Commonest(counts)
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%s (%d)", reason, counts[reason])
	}
	return strings.Join(reasons, ", ")
}
