package baseline

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/throng/throng/internal/clock"
)

const (
	// gapDue is how many posts must have been due, on even the quieter kind of
	// day, for silence to be a gap. A holiday morning can lose a few dozen.
	gapDue = 35
	// doubtDue is where a silence begins to look as if it might become a gap.
	doubtDue = 3
	// dueDays is how far on each side the days that say what is due may lie.
	dueDays = 14
	// minFeedShare is the least share of the posts that a source needs for its silence to matter.
	minFeedShare = 0.03
	// MaxFeeds is how many sources are watched. Later ones count only towards the whole.
	MaxFeeds = 256
)

// Outage is a gap in a feed.
type Outage struct {
	Span clock.Span
	// Share is the part of the region's posts that the feed usually brings.
	Share float64
	Open  bool
}

// Feed is one source of posts, or all of them together.
type Feed struct {
	Name    string
	Posts   Series
	Outages []Outage // in time order
	// Silence is the run of empty slots up to now, and Due what it would have
	// held on a working day and at a weekend.
	Silence clock.Span
	Due     [2]float64

	earlier []Outage // what FindOutages found the first time through
}

// FeedID returns the number of a named source, adding it if there is room.
func (h *History) FeedID(name string) (id int32, ok bool) {
	at := slices.IndexFunc(h.Feeds, func(f Feed) bool { return f.Name == name })
	if at < 0 && len(h.Feeds) <= MaxFeeds {
		at, h.Feeds = len(h.Feeds), append(h.Feeds, Feed{Name: name})
	}
	return int32(at), at > 0
}

func (f *Feed) forget(before clock.Slot) {
	f.Posts.forget(before)
	f.Outages = slices.DeleteFunc(f.Outages, func(o Outage) bool { return !o.Open && o.Span.To < before })
}

// lost returns how many slots of the span lie in the outages, with their partial
// slots, and the same weighted by their shares.
func lost(outages []Outage, span clock.Span, edge clock.Slot) (slots int, weighted float64) {
	if len(outages) == 0 {
		return 0, 0
	}
	first := sort.Search(len(outages), func(i int) bool { return outages[i].Span.To+edge > span.From })
	for _, outage := range outages[first:] {
		shared := outage.Span.Widen(edge).Overlap(span)
		if shared == 0 {
			break
		}
		slots, weighted = slots+shared, weighted+float64(shared)*outage.Share
	}
	return min(slots, span.Len()), weighted
}

func (f *Feed) out(span clock.Span) bool {
	now, _ := lost(f.Outages, span, 0)
	earlier, _ := lost(f.earlier, span, 0)
	return now+earlier > 0
}

// Coverage returns the part of a span's usual posts that could have come in: 1
// with no gap, 0 inside a gap of every source or outside the data.
func (h *History) Coverage(span clock.Span) float64 {
	dead, _ := lost(h.Feeds[0].Outages, span, h.edge())
	return float64(max(0, span.Overlap(h.Known)-dead)) / float64(max(span.Len(), 1)) * h.sourcesUp(span)
}

// sourcesUp returns the share of the usual posts whose named sources were not out.
func (h *History) sourcesUp(span clock.Span) float64 {
	out := 0.0
	for i := 1; i < len(h.Feeds); i++ {
		_, weighted := lost(h.Feeds[i].Outages, span, h.edge())
		out += weighted
	}
	return max(0, 1-out/float64(max(span.Len(), 1)))
}

// Unsettled reports whether counts just before the slot may be short for want of
// data: a feed has just stopped or started, or is silent and may prove to have stopped.
func (h *History) Unsettled(slot clock.Slot) bool {
	for i := range h.Feeds {
		feed := &h.Feeds[i]
		out, _ := lost(feed.Outages, slot.Span(), 0)
		if out == 0 && feed.Silence.To == slot+1 && min(feed.Due[0], feed.Due[1]) >= doubtDue {
			return true
		}
	}
	return h.Broken(slot.Span().Widen(clock.SlotsPerHour).Within(h.Known))
}

// FeedNews says that an outage of a feed has opened or closed.
type FeedNews struct {
	Source string
	Outage Outage
}

// Watch looks at every feed in a slot. Call it for each slot in turn.
func (m *Model) Watch(slot clock.Slot) []FeedNews {
	var news []FeedNews
	for i := range m.Feeds {
		feed := &m.Feeds[i]
		// While the whole is silent, nothing can be said of one source.
		paused := i > 0 && m.Feeds[0].Silence.To == slot+1
		if outage := m.watch(feed, slot, paused); outage != nil {
			news = append(news, FeedNews{Source: feed.Name, Outage: *outage})
		}
	}
	slices.SortFunc(news, func(a, b FeedNews) int { return strings.Compare(a.Source, b.Source) })
	return news
}

// FindOutages watches every slot of an archive. Outages that are not yet known
// make less seem due, so it goes through twice, the second time knowing the first's.
func (m *Model) FindOutages() {
	for range 2 {
		for i := range m.Feeds {
			feed := &m.Feeds[i]
			feed.earlier, feed.Outages, feed.Silence, feed.Due = feed.Outages, nil, clock.Span{}, [2]float64{}
		}
		for slot := m.Known.From; slot < m.Known.To; slot++ {
			m.Watch(slot)
		}
	}
	for i := range m.Feeds {
		m.Feeds[i].earlier, m.Feeds[i].Silence = nil, clock.Span{}
	}
}

func (m *Model) watch(feed *Feed, slot clock.Slot, paused bool) (changed *Outage) {
	var open *Outage
	if last := len(feed.Outages) - 1; last >= 0 && feed.Outages[last].Open {
		open = &feed.Outages[last]
	}
	if feed.Posts.Sum(slot.Span()) > 0 {
		feed.Silence, feed.Due = clock.Span{}, [2]float64{}
		if open != nil {
			open.Open = false
		}
		return open
	}
	if feed.Silence.Len() == 0 {
		feed.Silence.From = slot
	}
	feed.Silence.To = slot + 1
	if open != nil {
		open.Span.To = slot + 1
		return nil
	}
	if paused || m.Calendar.Repeated(slot) {
		return nil
	}
	due := m.due(feed, slot)
	feed.Due[0], feed.Due[1] = feed.Due[0]+due[0], feed.Due[1]+due[1]
	if min(feed.Due[0], feed.Due[1]) < gapDue {
		return nil
	}
	share := m.share(feed, feed.Silence.From)
	if share < minFeedShare || min(feed.Due[0], feed.Due[1])*m.pace(feed) < gapDue {
		return nil
	}
	feed.Outages = append(feed.Outages, Outage{Span: feed.Silence, Share: share, Open: true})
	return &feed.Outages[len(feed.Outages)-1]
}

// due returns a feed's usual count at the slot's time of day, on working days
// and at weekends. A kind of day that has not been seen borrows from the other.
func (m *Model) due(feed *Feed, slot clock.Slot) [2]float64 {
	var posts, days [2]float64
	for offset := -dueDays; offset <= dueDays; offset++ {
		other := m.Calendar.Shift(slot.Span(), offset)
		if offset == 0 || other.Overlap(m.Known) == 0 {
			continue
		}
		if feed.out(other) || m.Feeds[0].out(other) {
			continue
		}
		kind := 0
		if m.Calendar.Weekend(other.From) {
			kind = 1
		}
		posts[kind] += feed.Posts.Sum(other)
		days[kind]++
	}
	var due [2]float64
	for kind := range due {
		if days[kind] > 0 {
			due[kind] = posts[kind] / days[kind]
		} else {
			due[kind] = posts[1-kind] / (days[1-kind] + 1) / 2
		}
	}
	return due
}

// pace returns what part of its due a feed brought in the hours before it fell
// silent. On a stormy evening that part is small, and silence says less.
func (m *Model) pace(feed *Feed) float64 {
	const hours, least = 8, 0.2
	posts, due := 1.0, [2]float64{1, 1}
	for slot := max(feed.Silence.From-hours*clock.SlotsPerHour, m.Known.From); slot < feed.Silence.From; slot++ {
		if !feed.out(slot.Span()) {
			more := m.due(feed, slot)
			posts, due[0], due[1] = posts+feed.Posts.Sum(slot.Span()), due[0]+more[0], due[1]+more[1]
		}
	}
	return max(least, posts/min(due[0], due[1]))
}

// share returns the feed's part of all posts in the week before a slot or, if it
// had not begun, in the first week that it ran.
func (m *Model) share(feed *Feed, before clock.Slot) float64 {
	const week = 7 * clock.SlotsPerDay
	span := clock.Span{From: before - week, To: before}
	if feed.Posts.Sum(span) == 0 {
		for slot := range feed.Posts.All(clock.Span{From: before, To: m.Known.To}) {
			span = clock.Span{From: slot, To: slot + week}
			break
		}
	}
	// Sixty-fourths add up exactly, so the order of the feeds cannot matter.
	return math.Round(64*feed.Posts.Sum(span)/max(m.Feeds[0].Posts.Sum(span), 1)) / 64
}

// Broken reports whether any feed stopped or started within the span, or all were out.
func (h *History) Broken(span clock.Span) bool {
	for i := range h.Feeds {
		if out, _ := lost(h.Feeds[i].Outages, span, h.edge()); out > 0 && (i == 0 || out < span.Len()) {
			return true
		}
	}
	return false
}
