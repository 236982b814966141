package clusters

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/dbscan"
	"github.com/throng/throng/stat/quantile"
)

const (
	sampledSlots, sampledPosts = 32, 24
	// A phone's position is no better than this, so a smaller radius would split one venue.
	smallestDefaultEpsM = 25
)

// withDensity fills in whichever of EpsM and MinPoints is 0, from the slots in
// which a sample of the posts were made.
func withDensity(options Options, in paper.Input, slots []paper.Slot) Options {
	if options.EpsM > 0 && options.MinPoints > 0 {
		return options
	}
	s := newSites(in, options)
	sample := sampleSlots(slots)
	s.load(sample)
	clouds, sizes := make([][]dbscan.Point, len(sample)), []float64{}
	for n := range sample {
		clouds[n] = s.pointsOf(n, nil)
		if len(clouds[n]) > 0 {
			sizes = append(sizes, float64(weightOf(clouds[n])))
		}
	}
	if options.MinPoints == 0 {
		options.MinPoints = max(post.MinAuthors, int(math.Round(math.Log(max(1, quantile.Median(sizes))))))
	}
	if options.EpsM == 0 {
		var distances []float64
		for _, cloud := range clouds {
			distances = append(distances, kDistances(cloud, options.MinPoints)...)
		}
		options.EpsM = min(max(math.Ceil(quantile.Median(distances)), smallestDefaultEpsM), greatestEpsM)
	}
	return options
}

// sampleSlots returns the slots of evenly spaced rows, so that busy slots count for more.
func sampleSlots(slots []paper.Slot) []paper.Slot {
	if len(slots) == 0 {
		return nil
	}
	var sample []paper.Slot
	first, rows := slots[0].From, slots[len(slots)-1].To-slots[0].From
	for i := range sampledSlots {
		// Steps of the golden ratio cannot fall in step with the days.
		_, share := math.Modf((float64(i) + 0.5) * math.Phi)
		row := first + int(share*float64(rows))
		sample = append(sample, slots[sort.Search(len(slots)-1, func(n int) bool { return slots[n].To > row })])
	}
	return sample
}

// kDistances returns the k-distances, in metres, of a sample of a slot's posts.
// It leaves out 0 and infinity, which are the same for every eps.
func kDistances(cloud []dbscan.Point, k int) (distances []float64) {
	// An order that looks random, but is the same whatever the order of the rows.
	scrambled := func(p dbscan.Point) uint64 { return bits.Reverse64(math.Float64bits(p.X) + 3*math.Float64bits(p.Y)) }
	slices.SortFunc(cloud, func(a, b dbscan.Point) int {
		if order := cmp.Compare(scrambled(a), scrambled(b)); order != 0 {
			return order
		}
		return cmp.Compare(a.X, b.X)
	})
	total, before, taken := weightOf(cloud), 0, 0
	for _, p := range cloud {
		before += p.Weight
		due := (2*before*sampledPosts + total) / (2 * total)
		if due == taken {
			continue
		}
		if d := dbscan.KDistance(cloud, p.Vector, k); d > 0 && !math.IsInf(d, 0) {
			distances = append(distances, slices.Repeat([]float64{metres(d)}, due-taken)...)
		}
		taken = due
	}
	return distances
}

func weightOf(points []dbscan.Point) (total int) {
	for _, p := range points {
		total += p.Weight
	}
	return total
}
