package read

import (
	"fmt"
	"time"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/hashtag"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// Hashtags returns the normalised tags in a text, each once.
func Hashtags(text string) []string { return hashtag.Normal(hashtag.AppendFromText(nil, []byte(text))) }

// SplitTags returns the normalised tags in a cell of a tags column, each once.
func SplitTags(cell string) []string { return hashtag.Normal(hashtag.AppendListed(nil, []byte(cell))) }

// Moment is a time as it was written.
type Moment struct {
	Time     time.Time
	DateOnly bool
}

// ParseTime reads one time in any layout that leaves no doubt. One with no offset is in the zone.
func ParseTime(text string, zone *time.Location) (t time.Time, dateOnly bool, err error) {
	moments, err := ParseTimes([]string{text}, zone)
	if err != nil {
		return t, false, err
	}
	return moments[0].Time, moments[0].DateOnly, nil
}

// ParseTimes is ParseTime for a column, all of whose values settle whether the day or the month is first.
func ParseTimes(texts []string, zone *time.Location) ([]Moment, error) {
	var parser timeparse.Parser
	stamps := make([]timeparse.Stamp, len(texts))
	for i, text := range texts {
		var fault post.Reason
		stamps[i], fault = parser.Parse([]byte(text))
		if fault != 0 && fault != post.StrayYear {
			return nil, fmt.Errorf("%s is not a time such as 2016-01-23 or 2016-01-23 14:05", scalar.Quote(text))
		}
	}
	order, open := parser.Seen.Order(&parser.Seen)
	if open != nil {
		return nil, fmt.Errorf("in dates such as %s the day and the month could be each other; write them as 2016-01-23", scalar.Quote(texts[0]))
	}
	moments, local := make([]Moment, len(texts)), clock.New(zone)
	for i, s := range stamps {
		if order.DayFirst {
			s.Unix += int64(s.Swap)
		}
		if s.Flags&post.WallClock != 0 {
			s.Unix, _ = local.Instants(s.Unix)
		}
		moments[i] = Moment{Time: local.Time(s.Unix), DateOnly: s.Flags&post.DateOnly != 0}
	}
	return moments, nil
}

// LikeliestColumns returns, going by the names alone, those that fit best for the time and for a category.
func LikeliestColumns(names []string) (times, categories []string) {
	return columns.ByName(names, columns.Time), columns.ByName(names, columns.Category)
}
