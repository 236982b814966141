package live

import (
	"maps"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/post"
)

// maxFeeds bounds the sources whose health is followed. Later ones count only in the totals.
const maxFeeds = 100

// recentGaps is how many closed gaps a region's status gives.
const recentGaps = 5

// ledger is what an owner knows from the log, apart from what its detector does.
type ledger struct {
	Applied uint64     `json:"applied"` // the last record taken in
	Region  definition `json:"region"`

	Posts   int   `json:"posts"`
	Repeats int   `json:"repeats"`
	Late    int   `json:"late"`
	First   int64 `json:"first"`
	Last    int64 `json:"last"`
	// Waiting counts the posts of each slot that is still to be judged.
	Waiting map[int64]int `json:"waiting"`
	// Feeds and Silent, the starts of the open gaps, are by source.
	Feeds      map[string]*api.Feed `json:"feeds"`
	Silent     map[string]time.Time `json:"silent"`
	RecentGaps []throng.Gap         `json:"recent_gaps"`
	// Replayed is when the last watermark was stored, if it was one of a replay.
	Replayed time.Time `json:"replayed"`
	Alerter  alerter   `json:"alerter"`
	// Weather is the last record that brought any.
	Weather uint64 `json:"weather,omitempty"`
	// Inherited is set from a handover on.
	Inherited *inheritance `json:"inherited,omitempty"`
}

func newLedger(region definition) ledger {
	return ledger{Region: region, Waiting: map[int64]int{}, Feeds: map[string]*api.Feed{}, Silent: map[string]time.Time{}}
}

const slotSeconds = int64(throng.Slot / time.Second)

func (l *ledger) count(posts *post.Posts, received, judgedUntil time.Time) {
	if l.Posts == 0 {
		l.First = posts.Time[0]
	}
	l.Posts += posts.Len()
	l.First, l.Last = min(l.First, slices.Min(posts.Time)), max(l.Last, slices.Max(posts.Time))
	feeds := make([]*api.Feed, max(1, len(posts.SourceNames)))
	for i, unix := range posts.Time {
		source, name := 0, ""
		if len(posts.Source) > 0 {
			source, name = int(posts.Source[i]), posts.SourceNames[posts.Source[i]]
		}
		if feeds[source] == nil {
			feeds[source] = l.feed(name)
			feeds[source].LastReceived = received
		}
		feed := feeds[source]
		feed.Posts++
		if unix > feed.LastPost.Unix() {
			feed.LastPost = time.Unix(unix, 0)
		}
		if unix < judgedUntil.Unix() {
			l.Late++
			feed.Late++
		} else {
			l.Waiting[unix/slotSeconds]++
		}
	}
}

func (l *ledger) feed(source string) *api.Feed {
	feed := l.Feeds[source]
	if feed == nil {
		feed = &api.Feed{Source: source}
		if len(l.Feeds) < maxFeeds {
			l.Feeds[source] = feed
		}
	}
	return feed
}

func (l *ledger) judged(until time.Time, changes []throng.Change) {
	maps.DeleteFunc(l.Waiting, func(slot int64, _ int) bool { return slot < until.Unix()/slotSeconds })
	for _, change := range changes {
		if change.Gap != nil && change.Stage == event.Closed {
			delete(l.Silent, change.Gap.Source)
			l.RecentGaps = append(l.RecentGaps[max(0, len(l.RecentGaps)-recentGaps+1):], *change.Gap)
		} else if change.Gap != nil {
			l.Silent[change.Gap.Source] = change.Gap.Start
		}
	}
}

// carryOver keeps the totals of a replay from falling short by the records that have expired.
func (l *ledger) carryOver(before api.Tally) {
	if before.Posts > l.Posts {
		l.Posts, l.Repeats, l.Late, l.First, l.Last = before.Posts, before.Repeats, before.Late, before.First.Unix(), before.Last.Unix()
	}
}

func (l *ledger) tally(zone *time.Location) api.Tally {
	tally := api.Tally{Posts: l.Posts, Repeats: l.Repeats, Late: l.Late}
	if l.Posts > 0 {
		tally.First, tally.Last = time.Unix(l.First, 0).In(zone), time.Unix(l.Last, 0).In(zone)
	}
	for _, posts := range l.Waiting {
		tally.Waiting += posts
	}
	for _, source := range slices.Sorted(maps.Keys(l.Feeds)) {
		feed := *l.Feeds[source]
		feed.LastPost, feed.LastReceived = feed.LastPost.In(zone), feed.LastReceived.Truncate(time.Second).In(zone)
		feed.SilentSince = l.Silent[source]
		if feed.SilentSince.IsZero() {
			feed.SilentSince = l.Silent[""] // every source is silent
		}
		tally.Feeds = append(tally.Feeds, feed)
	}
	return tally
}
