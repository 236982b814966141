package known

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read"
)

var (
	datePattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}`) })
	clockPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?:\d\d`) })
)

func isTimeOfDay(cell string) bool { return clockPattern().MatchString(cell) }

// looksLikeTime tells a date from a name, which may be a bare number.
func looksLikeTime(cell string) bool {
	if datePattern().MatchString(cell) {
		return true
	}
	_, _, err := read.ParseTime(cell, time.UTC)
	return err == nil && strings.ContainsFunc(cell, unicode.IsLetter)
}

// moments holds every dated text of a file. They are read together, since one can settle whether another's day is first.
type moments map[string]read.Moment

func readMoments(rows []row, zone *time.Location) (moments, error) {
	var texts []string
	for _, r := range rows {
		start, end := r.texts()
		if start == "" || isTimeOfDay(start) {
			return nil, fmt.Errorf("line %d: there is no date on which it starts", r.line)
		}
		texts = append(texts, start)
		if end != "" && !isTimeOfDay(end) {
			texts = append(texts, end)
		}
	}
	byText := moments{}
	if len(texts) == 0 {
		return byText, nil
	}
	parsed, err := read.ParseTimes(texts, zone)
	for i, m := range parsed {
		byText[texts[i]] = m
	}
	return byText, err
}

func (r row) texts() (start, end string) {
	return onDate(r.cells[fieldStartDate], r.cells[fieldStart]), onDate(r.cells[fieldEndDate], r.cells[fieldEnd])
}

// onDate puts a time of day on its date. Any other text stands by itself.
func onDate(date, text string) string {
	if text == "" || isTimeOfDay(text) {
		return strings.TrimSpace(date + " " + text)
	}
	return text
}

// span returns an event with only its times.
func (r row) span(times moments) (k event.Known, err error) {
	startText, endText := r.texts()
	k.Start, k.End = times[startText].Time, times[endText].Time
	switch {
	case endText == "" && times[startText].DateOnly:
		k.End = dayAfter(k.Start)
	case endText == "":
		k.End, k.OpenEnded = k.Start.Add(event.OpenEndedLength), true
	case isTimeOfDay(endText):
		k.End, err = next(endText, k.Start)
	case times[endText].DateOnly:
		k.End = dayAfter(k.End)
	}
	if err == nil && !k.End.After(k.Start) {
		err = fmt.Errorf("the end %q is not after the start %q", endText, startText)
	}
	return k, err
}

// next returns when the clock first shows the time of day after start, which may be past midnight.
func next(timeOfDay string, start time.Time) (time.Time, error) {
	t, _, err := read.ParseTime(onDate(start.Format(time.DateOnly), timeOfDay), start.Location())
	if !t.After(start) {
		t = t.AddDate(0, 0, 1)
	}
	return t, err
}

// dayAfter returns the next local midnight.
func dayAfter(t time.Time) time.Time {
	local := clock.New(t.Location())
	return local.Time(local.Midnight(local.Date(t.Unix()) + 1))
}
