package moran

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/progress"
)

// AllPosts is the topic that every post has.
func AllPosts(model *topics.Model) topics.Topic {
	return topics.Topic{Label: "all posts", Posts: model.Posts, Tags: []topics.Tag{}}
}

// Segment is a span of time. End is exclusive.
type Segment struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	Posts int       `json:"posts"` // of the whole region
}

// Analysis is the measured and tested series of some topics.
type Analysis struct {
	Fishnet  *Fishnet  `json:"fishnet"`
	Segments []Segment `json:"segments"`
	Series   []*Series `json:"series"`
	// Unplaced counts the posts of those topics that lie outside the fishnet or are too vague in place or time.
	Unplaced int `json:"unplaced_posts"`

	in       paper.Input
	options  Options
	subjects subjects
}

// Reading names one segment of one series.
type Reading struct {
	Series  *Series
	Segment int
}

// Excess returns how far the reading's GEI is above the median of its topic.
func (r Reading) Excess() float64 { return r.Series.excess(r.Segment) }

// Analyse measures and tests the chosen topics of the model, which may include AllPosts.
func Analyse(ctx context.Context, in paper.Input, model *topics.Model, chosen []topics.Topic, options Options, report progress.Func) (*Analysis, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	net, err := newFishnet(in, options)
	if err != nil {
		return nil, err
	}
	bounds, err := segmentBounds(in, options.Segment, len(chosen))
	if err != nil {
		return nil, err
	}
	a := &Analysis{Fishnet: net, Series: []*Series{}, in: in, options: options}
	for i := range len(bounds) - 1 {
		a.Segments = append(a.Segments, Segment{Start: time.Unix(bounds[i], 0).In(in.Zone), End: time.Unix(bounds[i+1], 0).In(in.Zone)})
	}
	a.follow(model, chosen)
	if err := a.measure(ctx, report); err != nil {
		return nil, err
	}
	return a, parallel.For(ctx, len(a.Series), func(_, i int) error {
		a.Series[i].test(options)
		return nil
	})
}

// follow starts a series for each chosen topic.
func (a *Analysis) follow(model *topics.Model, chosen []topics.Topic) {
	a.subjects = subjects{
		ofTag: make(topics.Assignment, len(model.Assignment)), dropped: model.Dropped, vague: paper.Vague(min(a.options.Segment, 24*time.Hour)),
	}
	slots := make([]int32, model.Len()+1)
	for _, topic := range chosen {
		series := newSeries(topic, len(a.Segments))
		if topic.Number == 0 {
			a.subjects.all = true
		} else {
			a.subjects.topics++
			series.slot, slots[topic.Number] = a.subjects.topics, int32(a.subjects.topics)
		}
		a.Series = append(a.Series, series)
	}
	for tag, topic := range model.Assignment {
		a.subjects.ofTag[tag] = slots[topic]
	}
}

func (a *Analysis) measure(ctx context.Context, report progress.Func) error {
	var done, unplaced atomic.Int64
	err := a.eachSegment(ctx, func(int) bool { return true }, func(segment int, s *sheet) {
		report.Report("Measuring Moran's I", done.Add(1), int64(len(a.Segments)))
		unplaced.Add(int64(s.unplaced))
		a.Segments[segment].Posts = s.total
		if s.total == 0 {
			return
		}
		for _, series := range a.Series {
			series.measure(segment, s.field(series.slot), a.options.Scale)
		}
	})
	a.Unplaced = int(unplaced.Load())
	return err
}

// eachSegment visits the wanted segments in parallel, each with its posts sorted onto a sheet.
func (a *Analysis) eachSegment(ctx context.Context, wanted func(segment int) bool, visit func(segment int, s *sheet)) error {
	sheets := make([]*sheet, parallel.Workers())
	return parallel.For(ctx, len(a.Segments), func(worker, segment int) error {
		if !wanted(segment) {
			return nil
		}
		if sheets[worker] == nil {
			sheets[worker] = newSheet(a.Fishnet, a.in.Posts, a.subjects)
		}
		sheets[worker].fill(a.Segments[segment].Start.Unix(), a.Segments[segment].End.Unix())
		visit(segment, sheets[worker])
		return nil
	})
}

// revisit counts the cells of each reading again, since keeping them all would take too much memory.
func (a *Analysis) revisit(ctx context.Context, readings []Reading, visit func(i int, f *field)) error {
	bySegment := map[int][]int{}
	for i, r := range readings {
		bySegment[r.Segment] = append(bySegment[r.Segment], i)
	}
	return a.eachSegment(ctx, func(segment int) bool { return bySegment[segment] != nil }, func(segment int, s *sheet) {
		for _, i := range bySegment[segment] {
			visit(i, s.field(readings[i].Series.slot))
		}
	})
}

// Located is an outlier with a crowd at its place.
type Located struct {
	Reading
	*Spot
}

// Locate places the outliers, and ranks by their excess those that have a place.
func (a *Analysis) Locate(ctx context.Context) ([]Located, error) {
	var readings []Reading
	for _, series := range a.Series {
		for _, segment := range series.Outliers {
			readings = append(readings, Reading{series, segment})
		}
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.Excess(), a.Excess()) })
	located := make([]Located, len(readings))
	err := a.revisit(ctx, readings, func(i int, f *field) { located[i] = Located{readings[i], f.spot(a.options.SpotShare)} })
	return slices.DeleteFunc(located, func(f Located) bool { return f.Spot == nil }), err
}

// Finding returns the outlier as an event, scored by its excess.
func (a *Analysis) Finding(l Located) paper.Finding {
	segment := a.Segments[l.Segment]
	proposal := l.proposal(*l.Series.GEI[l.Segment], l.Series.MedianGEI, segment.Start.Unix(), segment.End.Unix())
	if tags := l.Series.Topic.Tags; len(proposal.Tags) == 0 && len(tags) > 0 {
		proposal.Tags = []string{tags[0].Name}
	}
	var ring [][2]float64
	for _, corner := range append(l.Outline, l.Outline[0]) {
		ring = append(ring, [2]float64{corner.Lon, corner.Lat})
	}
	return paper.Finding{
		Proposal: proposal, Posts: l.Posts, Score: l.Excess(),
		Footprint: &event.Polygon{Type: "Polygon", Coordinates: [][][2]float64{ring}},
	}
}

// Draw returns the LEI map of each reading.
func (a *Analysis) Draw(ctx context.Context, readings []Reading) ([]Map, error) {
	maps := make([]Map, len(readings))
	return maps, a.revisit(ctx, readings, func(i int, f *field) {
		series, segment := readings[i].Series, a.Segments[readings[i].Segment]
		maps[i] = Map{Topic: series.Topic.Number, Label: series.Topic.Label, Segment: readings[i].Segment, Start: segment.Start, End: segment.End}
		maps[i].draw(f, series.MaxLocalI, a.options)
	})
}

// On returns the readings of every series in the segments that overlap a date.
func (a *Analysis) On(date event.Date) (readings []Reading) {
	local := clock.New(a.in.Zone)
	from, to := local.Midnight(date), local.Midnight(date+1)
	segment, _ := slices.BinarySearchFunc(a.Segments, from+1, func(s Segment, t int64) int { return cmp.Compare(s.End.Unix(), t) })
	for ; segment < len(a.Segments) && a.Segments[segment].Start.Unix() < to; segment++ {
		for _, series := range a.Series {
			readings = append(readings, Reading{series, segment})
		}
	}
	return readings
}

// Score returns the largest excess on a date, or nil if no topic has enough posts then.
func (a *Analysis) Score(date event.Date) (score *float64) {
	for _, r := range a.On(date) {
		if r.Series.Posts[r.Segment] >= a.options.MinPosts && r.Series.I[r.Segment] != nil && (score == nil || r.Excess() > *score) {
			score = new(r.Excess())
		}
	}
	return score
}
