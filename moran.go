package throng

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/moran"
	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/post"
)

type (
	// PatternOptions say how spatial patterns are measured and tested.
	PatternOptions = moran.Options
	// GEISeries is the measurements of one topic, segment by segment.
	GEISeries = moran.Series
	// LEIMap is the local event index of one topic in one segment.
	LEIMap = moran.Map
)

// MoranOptions are the settings of [Moran]. Start from [DefaultMoranOptions].
type MoranOptions struct {
	Model   TopicModelOptions
	Pattern PatternOptions
	// Topic, if set, is the only one to measure: its number, or one of its tags.
	// Topic "0" is all posts together. A tag of digits needs its '#'.
	Topic string
	// Date, such as "2017-09-10", asks for the LEI maps of that date. If it is
	// empty, the maps are those of a region's best-ranked events, at most Maps of them.
	Date string
	Maps int
	// Fitted, if set, is what [Topics] found in the same data with the same Model. It saves finding the topics again.
	Fitted   *TopicsResult
	Progress Progress
}

// DefaultMoranOptions returns the paper's settings.
func DefaultMoranOptions() MoranOptions {
	options := MoranOptions{Model: topics.DefaultOptions(), Pattern: moran.DefaultOptions(), Maps: 20}
	options.Model.Topics = 100 // an event's own tags often make a small topic
	return options
}

// Validate reports a setting that makes no sense.
func (o MoranOptions) Validate() error {
	if o.Maps < 0 {
		return errors.New("the number of maps cannot be negative")
	}
	_, err := o.date()
	return cmp.Or(o.Model.Validate(), o.Pattern.Validate(), err)
}

func (o MoranOptions) date() (date event.Date, err error) {
	if o.Date != "" && date.UnmarshalText([]byte(o.Date)) != nil {
		return 0, fmt.Errorf("%q is not a date such as 2017-09-10", o.Date)
	}
	return date, nil
}

// MoranResult is what [Moran] found. The score of an event is how far its GEI is
// above the median of its topic, and that of a day is the largest such excess.
// The method knows no expected count and no recurrence, so those are 0.
type MoranResult struct {
	Result
	Moran []MoranAnalysis `json:"moran"` // one for each region
}

// MoranAnalysis is every step of the method in one region.
type MoranAnalysis struct {
	Region  string         `json:"region"`
	Network NetworkSummary `json:"network"`
	*moran.Analysis
	Findings []MoranFinding `json:"findings"` // in rank order
	Maps     []LEIMap       `json:"maps"`

	model *topics.Model
	found []paper.Finding
}

// MoranFinding ties an event to the topic and segment that it is an outlier of.
type MoranFinding struct {
	Event     string  `json:"event"` // its id
	Topic     int     `json:"topic"`
	Label     string  `json:"label"`
	Segment   int     `json:"segment"`
	GEI       float64 `json:"gei"`
	MedianGEI float64 `json:"median_gei"`
}

// Moran finds when and where the posts of each topic gathered unusually. It needs
// [LoadAuthors] and [LoadTags]. If no two tags share a post, all posts together
// are a topic too.
func Moran(ctx context.Context, data *Data, options MoranOptions) (*MoranResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if !options.fits(data) {
		return nil, errors.New("the fitted topics are those of other posts or settings")
	}
	result := &MoranResult{Result: newResult(data), Moran: make([]MoranAnalysis, len(data.Regions))}
	err := parallel.For(ctx, len(data.Regions), func(_, i int) error {
		model, err := options.topicsOf(ctx, data, i)
		if err != nil {
			return err
		}
		return result.Moran[i].run(ctx, data.Regions[i], model, options)
	})
	if err != nil {
		return nil, err
	}
	if err := result.checkChoice(options); err != nil {
		return nil, err
	}
	for i, region := range data.Regions {
		analysis := &result.Moran[i]
		maps.Copy(result.Regions[i].Settings, options.settings(analysis.Network.Runs))
		result.addFindings(region, analysis.found)
		for date, last := region.input().Dates(); date <= last; date++ {
			result.Days = append(result.Days, Day{Region: region.Name, Date: date, Score: analysis.Score(date)})
		}
		result.noteOnTopics(region, analysis.model)
		result.noteOnSeries(region, analysis.Analysis, options.Pattern)
		analysis.model = nil
	}
	return result, nil
}

func (o MoranOptions) fits(data *Data) bool {
	return o.Fitted == nil || slices.EqualFunc(o.Fitted.Networks, data.Regions, func(n TagNetwork, region Region) bool {
		return n.region.Posts == region.Posts && n.options == o.Model
	})
}

func (o MoranOptions) topicsOf(ctx context.Context, data *Data, region int) (*topics.Model, error) {
	if o.Fitted != nil {
		return o.Fitted.Networks[region].model, nil
	}
	network, err := findTopics(ctx, data.Regions[region], TopicsOptions{Model: o.Model, Progress: o.Progress})
	return network.model, err
}

func (m *MoranAnalysis) run(ctx context.Context, region Region, model *topics.Model, options MoranOptions) (err error) {
	m.model = model
	m.Region, m.Network, m.Findings = region.Name, m.model.Summary, []MoranFinding{}
	m.Analysis, err = moran.Analyse(ctx, region.input(), m.model, options.choose(m.model), options.Pattern, options.Progress)
	if err != nil {
		return err
	}
	findings, err := m.Locate(ctx)
	if err != nil {
		return err
	}
	var mapped []moran.Reading
	for _, finding := range findings {
		m.add(finding)
		mapped = append(mapped, finding.Reading)
	}
	mapped = mapped[:min(len(mapped), options.Maps)]
	if date, _ := options.date(); options.Date != "" {
		mapped = slices.DeleteFunc(m.On(date), func(r moran.Reading) bool { return r.Series.Posts[r.Segment] == 0 })
	}
	m.Maps, err = m.Draw(ctx, mapped)
	return err
}

// choose returns the topics to measure; none, if the one asked for is not in this model.
func (o MoranOptions) choose(model *topics.Model) []Topic {
	number, err := strconv.Atoi(o.Topic)
	switch {
	case err == nil && number == 0:
		return []Topic{moran.AllPosts(model)}
	case o.Topic == "" && model.Edges == 0: // lone tags are often venues, which never span two cells
		return append(model.Largest(), moran.AllPosts(model))
	case o.Topic == "":
		return model.Largest()
	case err != nil:
		number = model.TopicOf(post.NormalTag(o.Topic))
	}
	if number < 1 || number > model.Len() {
		return nil
	}
	return []Topic{model.Topic(number)}
}

// checkChoice fails if no region has the topic or the date that was asked for.
func (r *MoranResult) checkChoice(options MoranOptions) error {
	if options.Topic != "" && !slices.ContainsFunc(r.Moran, func(m MoranAnalysis) bool { return len(m.Series) > 0 }) {
		return fmt.Errorf("no topic has the number or the tag %q; 'throng topics' lists them", options.Topic)
	}
	if options.Date != "" && !slices.ContainsFunc(r.Moran, func(m MoranAnalysis) bool { return len(m.Maps) > 0 }) {
		return fmt.Errorf("there is no post to map on %s", options.Date)
	}
	return nil
}

func (m *MoranAnalysis) add(found moran.Located) {
	finding, topic := m.Finding(found), found.Series.Topic
	m.found = append(m.found, finding)
	m.Findings = append(m.Findings, MoranFinding{
		Event: findingID(finding), Topic: topic.Number, Label: topic.Label, Segment: found.Segment,
		GEI: *found.Series.GEI[found.Segment], MedianGEI: found.Series.MedianGEI,
	})
}

func (r *Result) noteOnSeries(region Region, a *moran.Analysis, options PatternOptions) {
	if a.Unplaced > 0 {
		r.notef(region, "Posts left out for lying outside the fishnet, or for a vague place or time: %d.", a.Unplaced)
	}
	tested := slices.ContainsFunc(a.Series, func(s *GEISeries) bool { return len(s.ESD) > 0 })
	defined := slices.ContainsFunc(a.Series, func(s *GEISeries) bool {
		return slices.ContainsFunc(s.I, func(i *float64) bool { return i != nil })
	})
	switch {
	case len(a.Series) == 0:
		r.notef(region, "The chosen topic is not found here.")
	case !defined:
		r.notef(region, "Moran's I is undefined, since every cell of the %d by %d fishnet has the same count.", a.Fishnet.Rows, a.Fishnet.Cols)
	case !tested:
		r.notef(region, "The outlier test needs a GEI that varies over at least %d segments with posts. Try a shorter segment or another cell size.",
			options.FewestSegments())
	}
}

func (o MoranOptions) settings(runs int) map[string]any {
	settings, p := topicSettings(o.Model, runs), o.Pattern
	maps.Copy(settings, map[string]any{
		"cell_m": p.CellM, "segment_minutes": p.Segment.Minutes(), "neighbours": p.Contiguity, "weights": p.Weights,
		"scale": p.Scale, "alpha": p.Alpha, "max_outliers": p.MaxOutliers, "min_posts": p.MinPosts,
		"lei_peak": p.LEIPeak, "spot_share": p.SpotShare, "topic": o.Topic, "date": o.Date, "maps": o.Maps,
	})
	return settings
}
