package throng

import (
	"fmt"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/locale/clock"
)

type (
	// Station is a fixed place that counts are read at, with when it reported. Its fields are those of [event.Station].
	Station = event.Station
	// FormChange says that a feed has been written in another way since some time.
	FormChange = event.FormChange
)

// feedNotes says what the user should know of how a region's posts come in.
func feedNotes(feed *detect.Feed) (notes []string) {
	const mostChanges = 5
	for _, change := range feed.Changes[:min(len(feed.Changes), mostChanges)] {
		notes = append(notes, fmt.Sprintf("from %s, %s; that is no event, and each form is judged by its own days", change.At.Format("Mon 2 Jan 2006 15:04"), change.What))
	}
	if more := len(feed.Changes) - mostChanges; more > 0 {
		notes = append(notes, fmt.Sprintf("the feed changes its form %s more; the JSON lists them", words.Plural(more, "time")))
	}
	switch {
	case feed.Step == clock.SlotsPerDay:
		notes = append(notes, "the posts have dates but no times, so events are whole days")
	case feed.Step > 1 && len(feed.Changes) == 0 && len(feed.Stations) == 0:
		notes = append(notes, fmt.Sprintf("the times are %s, so events begin and end on those", form.StepName(feed.Step)))
	}
	if feed.Untimed > 0 {
		notes = append(notes, fmt.Sprintf("%s on %s are stamped midnight, as if their time were unknown, so those days are judged by the rest",
			words.Plural(feed.Untimed, "row"), words.Plural(feed.UntimedDays, "day")))
	}
	return notes
}
