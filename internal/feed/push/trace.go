package push

import (
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
)

// trace is what a post is known again by. Lists of them are in time order.
type trace struct {
	time     int64
	lat, lon geo.E7
	id       uint64
	// content is a hash of all but the id; spot, of the time, place, weight and source alone.
	content, spot uint64
	madeUpID      bool
	// paired says that the post is both in the file and on the server.
	paired bool
}

func tracesOf(posts *throng.Posts) []*trace {
	block, traces := make([]trace, posts.Len()), make([]*trace, posts.Len())
	var buffer []byte
	for i := range block {
		t := &block[i]
		t.time, t.lat, t.lon = posts.Time[i], posts.Lat[i], posts.Lon[i]
		if hasID(posts, i) {
			t.id = posts.ID[i]
		}
		buffer = contentOf(buffer, posts, i)
		t.content = xxh3.Hash(buffer)
		t.spot = xxh3.Hash(appendSpot(buffer[:0], posts, i, 0))
		traces[i] = t
	}
	return traces
}

func (t *trace) point() geo.Point { return geo.Point{Lat: t.lat.Degrees(), Lon: t.lon.Degrees()} }

// key says what makes two traces equal.
type key func(*trace) uint64

func byContent(t *trace) uint64 { return t.content }
func bySpot(t *trace) uint64    { return t.spot }

func those(traces []*trace, wanted func(*trace) bool) []*trace {
	return slices.DeleteFunc(slices.Clone(traces), func(t *trace) bool { return !wanted(t) })
}

func unpaired(t *trace) bool { return !t.paired }

// firstSecond cuts a list, which must not be empty, after its first second.
func firstSecond(traces []*trace) (first, rest []*trace) {
	end := 1
	for end < len(traces) && traces[end].time == traces[0].time {
		end++
	}
	return traces[:end], traces[end:]
}

// sharedSeconds yields the traces of each second that both lists have.
func sharedSeconds(a, b []*trace) iter.Seq2[[]*trace, []*trace] {
	return func(yield func(a, b []*trace) bool) {
		for len(a) > 0 && len(b) > 0 {
			switch {
			case a[0].time < b[0].time:
				a = a[1:]
			case b[0].time < a[0].time:
				b = b[1:]
			default:
				var ofA, ofB []*trace
				ofA, a = firstSecond(a)
				ofB, b = firstSecond(b)
				if !yield(ofA, ofB) {
					return
				}
			}
		}
	}
}

// twinRate says how often a feed has twins: posts that are equal, because its times and places are coarse.
type twinRate struct {
	ofPosts float64 // the share that equal an earlier one
	ofPairs float64 // the chance that two of one second are equal
}

func twinRateOf(traces []*trace, key key) twinRate {
	var twins, equalPairs, pairs int
	var keys []uint64
	for rest := traces; len(rest) > 0; {
		var second []*trace
		second, rest = firstSecond(rest)
		keys = keys[:0]
		for _, t := range second {
			keys = append(keys, key(t))
		}
		slices.Sort(keys)
		firstEqual := 0
		for i := range keys {
			if keys[i] != keys[firstEqual] {
				firstEqual = i
			}
			twins += min(1, i-firstEqual)
			equalPairs += i - firstEqual
			pairs += i
		}
	}
	return twinRate{float64(twins) / float64(max(1, len(traces))), float64(equalPairs) / float64(max(1, pairs))}
}

func (r twinRate) max(other twinRate) twinRate {
	return twinRate{max(r.ofPosts, other.ofPosts), max(r.ofPairs, other.ofPairs)}
}
