package paper

import (
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/sphere"
)

const day = clock.SecondsPerDay * time.Second

// Slot is a stretch of one local date, and the rows of the posts made in it.
type Slot struct {
	Date       event.Date
	Second     int   // what the clock showed at its start, in seconds since midnight
	Start, End int64 // Unix seconds; End is exclusive
	From, To   int
}

// ValidateSlot says whether days can be cut into slots of this length.
func ValidateSlot(length time.Duration) error {
	if length < time.Minute || length%time.Minute != 0 || day%length != 0 {
		return fmt.Errorf("a slot must be whole minutes that divide a day, such as 15m or 1h, not %v", length)
	}
	return nil
}

// Dates returns the local dates of the first and the last post. There must be one.
func (in Input) Dates() (first, last event.Date) {
	local := clock.New(in.Zone)
	return local.Date(in.Posts.Time[0]), local.Date(in.Posts.Time[in.Posts.Len()-1])
}

// Slots cuts each date that has posts into slots of the local clock, empty ones
// included. An hour that the clocks repeat gives its slots twice.
func (in Input) Slots(length time.Duration) []Slot {
	var slots []Slot
	local, step := clock.New(in.Zone), int64(length/time.Second)
	for row := 0; row < in.Posts.Len(); {
		date := local.Date(in.Posts.Time[row])
		if len(slots) > 0 { // clocks that go back over midnight show a date twice
			date = max(date, slots[len(slots)-1].Date+1)
		}
		dayEnd := local.Midnight(date + 1)
		times := in.Posts.Time[:in.Posts.Search(dayEnd)]
		for start := local.Midnight(date); start < dayEnd; {
			second := max(local.Wall(start)-int64(date)*clock.SecondsPerDay, 0)
			second -= second % step
			end := min(nextReading(local, start, int64(date)*clock.SecondsPerDay+second+step, step), dayEnd)
			count, _ := slices.BinarySearch(times[row:], end)
			to := row + count
			slots = append(slots, Slot{Date: date, Second: int(second), Start: start, End: end, From: row, To: to})
			start, row = end, to
		}
	}
	return slots
}

// nextReading returns when a slot that starts at a Unix time ends: when the clock
// next shows the given reading, or sooner if it goes back to the start of a slot.
func nextReading(local *clock.Clock, start, reading, step int64) int64 {
	end := start + reading - local.Wall(start)
	if local.Wall(end)%step == 0 {
		return end
	}
	first, second := local.Instants(reading)
	if first > start {
		return first
	}
	return max(second, end)
}

// Frame returns the frame in which the region's places are unit vectors.
func (in Input) Frame() sphere.Frame {
	return sphere.NewFrame(in.Extent.Plane.Origin.Lat, in.Extent.Plane.Origin.Lon)
}

// Vague returns the flags of posts that cannot be put at a place in slots of this length.
func Vague(length time.Duration) post.Flag {
	if length == day {
		return post.Coarse
	}
	return post.Coarse | post.DateOnly
}

// On returns the posts of one local date.
func (in Input) On(date event.Date) Input {
	local := clock.New(in.Zone)
	in.Posts = in.Posts.Between(local.Midnight(date), local.Midnight(date+1))
	return in
}
