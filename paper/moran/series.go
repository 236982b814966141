package moran

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/stat/esd"
	"github.com/throng/throng/stat/quantile"
)

// Series is the measurements of one topic. Its lists have a value for each segment.
type Series struct {
	Topic topics.Topic `json:"topic"`
	Posts []int        `json:"posts"` // those on the fishnet
	// I and Z are nil where every cell has the same count, as when there are no posts.
	I []*float64 `json:"i"`
	Z []*float64 `json:"z"` // under randomisation
	// GEI is 0 where I is nil, and nil where the whole region had no posts.
	GEI []*float64 `json:"gei"`

	MedianGEI float64   `json:"median_gei"`
	MaxLocalI float64   `json:"max_local_i"` // the largest |local I| of any cell with posts, in any segment
	ESD       []ESDStep `json:"esd"`
	// Outliers are the segments, in order, that the test found high and that have enough posts.
	Outliers []int `json:"outliers"`

	slot   int        // its number among the subjects
	peaks  []float64  // the largest |local I| of each segment
	shares []*float64 // of the region's posts, placed or not
	counts []int      // the posts behind the shares
}

// ESDStep is one step of the generalized ESD test.
type ESDStep struct {
	Segment int     `json:"segment"`
	R       float64 `json:"r"`
	Lambda  float64 `json:"lambda"`
	High    bool    `json:"high"`
	Outlier bool    `json:"outlier"` // by the test alone: on either side, with any number of posts
}

// counts reports whether the step removed a high outlier with enough posts behind it.
func (s ESDStep) counts(posts []int, minPosts int) bool {
	return s.Outlier && s.High && posts[s.Segment] >= minPosts
}

func newSeries(topic topics.Topic, segments int) *Series {
	return &Series{
		Topic: topic, Posts: make([]int, segments),
		I: make([]*float64, segments), Z: make([]*float64, segments), GEI: make([]*float64, segments),
		peaks: make([]float64, segments), shares: make([]*float64, segments), counts: make([]int, segments),
	}
}

// eventIndex returns -scale ln(1 - |i|). Moran's I can pass 1, so |i| is held just below.
func eventIndex(i, scale float64) float64 {
	const almostOne = 1 - 1e-9
	return round.To(-scale*math.Log1p(-min(math.Abs(i), almostOne)), 9)
}

func (s *Series) measure(segment int, f *field, scale float64) {
	s.Posts[segment], s.GEI[segment] = f.count, new(0.0)
	s.counts[segment], s.shares[segment] = f.counts[f.series], new(f.share())
	if f.pattern == nil {
		return
	}
	global := f.pattern.Global()
	s.I[segment], s.GEI[segment] = new(round.To(global.I, 11)), new(eventIndex(global.I, scale))
	if global.Variance > 0 {
		s.Z[segment] = new(round.To(global.Z, 4))
	}
	peak := 0.0
	for cell := range f.cells {
		peak = max(peak, math.Abs(f.pattern.Local(cell).I))
	}
	s.peaks[segment] = peak
}

func (s *Series) test(options Options) {
	s.MaxLocalI, s.MedianGEI = slices.Max(s.peaks), medianOfKnown(s.GEI)
	s.ESD, s.Outliers = testESD(s.GEI, options), []int{}
	for _, step := range s.ESD {
		if step.counts(s.Posts, options.MinPosts) {
			s.Outliers = append(s.Outliers, step.Segment)
		}
	}
	slices.Sort(s.Outliers)
}

// excess returns how far a segment's GEI is above the topic's usual one.
func (s *Series) excess(segment int) float64 { return round.To(*s.GEI[segment]-s.MedianGEI, 6) }

// known returns the values that are not nil, and their positions.
func known(series []*float64) (values []float64, positions []int) {
	for i, value := range series {
		if value != nil {
			values, positions = append(values, *value), append(positions, i)
		}
	}
	return values, positions
}

func medianOfKnown(series []*float64) float64 {
	values, _ := known(series)
	return quantile.Median(values)
}

func testESD(series []*float64, options Options) []ESDStep {
	values, positions := known(series)
	// The values are finite and alpha has been checked, so this cannot fail.
	result, _ := esd.Test(values, int(options.MaxOutliers*float64(len(values))+1e-9), options.Alpha)
	steps := make([]ESDStep, len(result.Steps))
	for i, step := range result.Steps {
		steps[i] = ESDStep{
			Segment: positions[step.Index], R: round.To(step.R, 6), Lambda: round.To(step.Lambda, 6),
			High: step.High, Outlier: i < len(result.Outliers),
		}
	}
	return steps
}
