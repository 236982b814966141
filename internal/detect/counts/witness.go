package counts

import (
	"math"
	"math/bits"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Witness is who or what a post stands for. It has no ID if it stands only for itself.
type Witness struct {
	ID uint64
	// Incident says that it is no person.
	Incident          bool
	memory, tagMemory clock.Slot
}

// WitnessOf returns the witness of a post: its author, its numbered incident or, in a feed with repeats, its point.
func (h *History) WitnessOf(posts *post.Posts, i int) Witness {
	switch author := posts.AuthorOf(i); {
	case author != 0 && posts.Is(i, post.Incident):
		return Witness{author, true, incidentMemory, incidentMemory}
	case author != 0:
		return Witness{author, false, visitMemory, tagMemory}
	case h.Repeats && posts.WeightOf(i) == 1 && posts.FlagsOf(i) == 0:
		return Witness{PointOf(posts, i), true, repeatMemory, repeatMemory}
	}
	return Witness{}
}

// Repeats reports whether a post in one slot is of the same incident, or by the same person, as the witness's in an earlier one.
func (w Witness) Repeats(earlier, later clock.Slot) bool {
	return w.memory != repeatMemory || later-earlier < repeatMemory
}

// PointOf returns a number, never 0, for a post's exact place.
func PointOf(posts *post.Posts, i int) uint64 {
	return (uint64(uint32(posts.Lat[i]))<<32 | uint64(uint32(posts.Lon[i]))) ^ 1<<63
}

// LotOf returns a number for a post that looks random, and does not depend on the order of the input.
func LotOf(posts *post.Posts, i int) uint64 {
	return mix(mix(PointOf(posts, i)) + uint64(posts.Time[i]))
}

func mix(key uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(key, golden)
	return (high ^ low) * golden
}

// HasRepeats reports whether a feed logs one incident several times, as a dispatch centre does for
// each service that it sends. Its posts then follow each other on one point within minutes far more
// often than half an hour later. At a station or a venue, people keep coming. Texts and authors say
// more than times do, so a feed that has them is left to those.
func HasRepeats(parts []*post.Posts) bool {
	const minutes, lag, leastShare, leastRatio, deviations = 10 * 60, 30 * 60, 0.02, 4, 4
	var all, soon, later float64
	pairsSoon, pairsLater := 1.0, 1.0 // on any points: where crowds come in bursts, chance alone bunches the posts of one
	times := map[uint64][]int64{}
	for _, posts := range parts {
		for i, now := range posts.Time {
			all++
			pairsSoon += float64(i - posts.Search(now-minutes))
			pairsLater += float64(posts.Search(now-lag+1)-posts.Search(now-lag-minutes)) + 0.5
			if posts.AuthorOf(i) != 0 || posts.FlagsOf(i) != 0 || len(posts.Text.At(i)) > 0 {
				continue
			}
			before := times[PointOf(posts, i)]
			for len(before) > 0 && now-before[0] > lag+minutes {
				before = before[1:]
			}
			if len(before) > 0 && now-before[0] >= lag {
				later++
			}
			if len(before) > 0 && now-before[len(before)-1] <= minutes {
				soon++
			}
			before = append(before, now)
			times[PointOf(posts, i)] = before
		}
	}
	// A stream asks every few days, and a yes stands for good, so chance must not give one.
	mostLater := math.Pow(math.Sqrt(later)+deviations/2, 2)
	return soon >= max(leastShare*all, leastRatio*mostLater*max(1, pairsSoon/pairsLater))
}

// Unit returns what the history counts.
func (h *History) Unit() string {
	switch {
	case h.Authored:
		return event.People
	case h.Collapsed > 0:
		return event.Incidents
	case h.Weighted:
		return event.Counts
	}
	return event.Posts
}
