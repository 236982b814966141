package known

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/throng/throng/internal/clock"
)

var (
	datePattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}`) })
	clockPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?:\d\d`) })
)

func looksLikeTime(cell string) bool { return datePattern().MatchString(cell) }
func isTimeOfDay(cell string) bool   { return clockPattern().MatchString(cell) }

type timeReader struct{ zone *time.Location }

func newTimeReader(_ []row, zone *time.Location) (timeReader, error) { return timeReader{zone}, nil }

func (r timeReader) parse(text string) (t time.Time, dateOnly bool, err error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02 15:04", time.DateTime} {
		if t, err = time.ParseInLocation(layout, text, r.zone); err == nil {
			return t.In(r.zone), layout == time.DateOnly, nil
		}
	}
	return t, false, fmt.Errorf("%q is not a time such as 2016-01-23 14:05", text)
}

// moment puts a time of day on its date. Any other text stands by itself.
func moment(date, text string) string {
	if text == "" || isTimeOfDay(text) {
		return strings.TrimSpace(date + " " + text)
	}
	return text
}

func (r row) span(times timeReader) (start, end time.Time, err error) {
	startText := moment(r.cells[fieldStartDate], r.cells[fieldStart])
	if startText == "" {
		return start, end, errors.New("there is no start")
	}
	start, dateOnly, err := times.parse(startText)
	if err != nil {
		return start, end, err
	}
	endText := moment(r.cells[fieldEndDate], r.cells[fieldEnd])
	switch {
	case endText == "" && dateOnly:
		return start, dayAfter(start), nil
	case endText == "":
		return start, end, fmt.Errorf("%q has a time of day but no end; give an end, or only the date", startText)
	case isTimeOfDay(endText):
		if end, _, err = times.parse(moment(start.Format(time.DateOnly), endText)); err == nil && !end.After(start) {
			end = end.AddDate(0, 0, 1) // it runs past midnight
		}
		return start, end, err
	}
	if end, dateOnly, err = times.parse(endText); dateOnly {
		end = dayAfter(end)
	}
	if err == nil && !end.After(start) {
		err = fmt.Errorf("the end %q is not after the start %q", endText, startText)
	}
	return start, end, err
}

// dayAfter returns the next local midnight.
func dayAfter(t time.Time) time.Time {
	local := clock.New(t.Location())
	return local.Time(local.Midnight(local.Date(t.Unix()) + 1))
}
