package weatherfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/known/sheet"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read"
	"github.com/throng/throng/weather"
)

// timeColumns returns one column of times; a date and a time of day; or a year, a month, a day and perhaps an hour.
func (t *table) timeColumns() []int {
	plain := table{header: make([]string, len(t.header))}
	for i, title := range t.header {
		plain.header[i] = strings.Join(slices.DeleteFunc(titleWords(title), func(word string) bool { return word == "utc" || word == "local" }), "")
	}
	present := func(columns ...int) []int { return slices.DeleteFunc(columns, func(c int) bool { return c < 0 }) }
	switch {
	case plain.has("datetime", "timestamp"):
		return []int{plain.column("datetime", "timestamp")}
	case plain.has("date"):
		return present(plain.column("date"), plain.column("time", "hour"))
	case plain.has("year") && plain.has("month") && plain.has("day"):
		return present(plain.column("year"), plain.column("month"), plain.column("day"), plain.column("hour", "time"))
	case plain.has("time", "day", "start"):
		return []int{plain.column("time", "day", "start")}
	}
	return nil
}

// timeTitled reports whether a column of the time has a word in its title.
func (t *table) timeTitled(word string) bool {
	return slices.ContainsFunc(t.timeColumns(), func(c int) bool { return slices.Contains(titleWords(t.header[c]), word) })
}

func timeText(row sheet.Line, columns []int) string {
	date, rest := row.Cell(columns[0]), columns[1:]
	if len(columns) >= 3 {
		date, rest = fmt.Sprintf("%s-%02s-%02s", date, row.Cell(columns[1]), row.Cell(columns[2])), columns[3:]
	}
	if len(rest) == 0 {
		return date
	}
	switch hour := row.Cell(rest[0]); {
	case hour == "":
		return date
	case len(hour) <= 2:
		return fmt.Sprintf("%s %02s:00", date, hour)
	case len(hour) > len("12:00:00 PM"): // a whole time
		return hour
	default:
		return date + " " + hour
	}
}

// spans returns the hour or the day of each row, with its weather still unknown.
func (t *table) spans(city *time.Location) ([]numbered, error) {
	if t.timeTitled("utc") {
		t.zone = time.UTC
	}
	columns, texts := t.timeColumns(), make([]string, len(t.rows))
	for i, row := range t.rows {
		texts[i] = timeText(row, columns)
	}
	moments, err := read.ParseTimes(texts, t.zone)
	if err != nil {
		return nil, err
	}
	daily := areDays(moments)
	if daily {
		t.noteShiftedDays(moments[0].Time, city)
	}
	list, local := make([]numbered, len(moments)), clock.New(city)
	for i, m := range moments {
		start, length := m.Time.In(city), time.Hour
		switch {
		case daily:
			date := dateOf(m)
			start, length = local.Time(local.Midnight(date)), time.Duration(local.Midnight(date+1)-local.Midnight(date))*time.Second
		case t.hourBefore:
			start = start.Add(-time.Hour)
		case i > 0 && texts[i] == texts[i-1] && local.Wall(start.Unix()+3600) == local.Wall(start.Unix()): // the clocks went back
			start = start.Add(time.Hour)
		}
		list[i] = numbered{weather.Unknown(start, length), t.rows[i].Number}
	}
	return list, checkStep(list)
}

// areDays reports whether all are dates, or all at one time of day, be it local or in UTC.
func areDays(moments []read.Moment) bool {
	all := func(test func(read.Moment) bool) bool {
		return !slices.ContainsFunc(moments, func(m read.Moment) bool { return !test(m) })
	}
	first := moments[0].Time
	if all(func(m read.Moment) bool { return m.Time.Equal(first) }) {
		return moments[0].DateOnly
	}
	return all(func(m read.Moment) bool { return m.DateOnly }) ||
		all(func(m read.Moment) bool { return m.Time.Format(time.TimeOnly) == first.Format(time.TimeOnly) }) ||
		all(func(m read.Moment) bool { return m.Time.Sub(first)%(24*time.Hour) == 0 })
}

// dateOf knows that programs write a day as its midnight in UTC, or as a local midnight with summer's offset all year.
func dateOf(m read.Moment) clock.Date {
	switch {
	case m.DateOnly:
	case m.Time.Unix()%clock.SecondsPerDay == 0:
		m.Time = m.Time.UTC()
	case m.Time.Format(time.TimeOnly) == "23:00:00":
		m.Time = m.Time.Add(time.Hour)
	}
	return clock.New(m.Time.Location()).Date(m.Time.Unix())
}

func (t *table) noteShiftedDays(at time.Time, city *time.Location) {
	_, own := at.In(t.zone).Zone()
	_, local := at.In(city).Zone()
	if apart := (time.Duration(own-local) * time.Second).Abs(); apart >= 3*time.Hour {
		t.notef("its days are %s off the city's, and are taken as the city's; a file by the hour or in local days fits better", words.Duration(apart))
	}
}

// checkStep refuses rows of another length, whose sums would be taken for an hour's or a day's.
func checkStep(list []numbered) error {
	const enoughToTell = 4
	starts := make([]int64, len(list))
	for i, o := range list {
		starts[i] = o.Start.Unix()
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	var steps []time.Duration
	for i := 1; i < len(starts); i++ {
		steps = append(steps, time.Duration(starts[i]-starts[i-1])*time.Second)
	}
	if len(steps) == 0 {
		return nil
	}
	slices.Sort(steps)
	least, usual := steps[0], steps[len(steps)/2]
	// Hours or days may be missing, so only a steady longer step is another length.
	if least < time.Hour || len(steps) >= enoughToTell && least > 3*list[0].Length/2 && usual < 5*least/4 {
		return fmt.Errorf("the rows are %s apart, but each must be of an hour or of a day", words.Duration(least))
	}
	return nil
}
