package throng

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/throng/throng/paper/entropy"
)

type (
	// EntropyOptions holds the settings of [Entropy]. Start from [DefaultEntropyOptions].
	EntropyOptions = entropy.Options
	// EntropyAnalysis is every series of [Entropy] for one region.
	EntropyAnalysis = entropy.Analysis
	// EntropyDay is a weekday's entropy at the end of one date.
	EntropyDay = entropy.Day
	// EntropySlot is the centroids of one slot, and the entropy after them.
	EntropySlot = entropy.Slot
)

// What the grid of [Entropy] can be laid over.
const (
	SpanArea      = entropy.SpanArea
	SpanCentroids = entropy.SpanCentroids
)

// DefaultEntropyOptions returns the paper's choice: 15 minutes, 5 x 5 cells and 4 weeks.
func DefaultEntropyOptions() EntropyOptions { return entropy.DefaultOptions() }

// EntropyResult is what [Entropy] found. Its events are the anomalous days that are
// no echoes. The score of an event or a day is how many bits the entropy moved.
// They have no kind, since entropy cannot tell more from fewer.
type EntropyResult struct {
	Result
	Entropy []EntropyAnalysis `json:"entropy"` // one for each region
}

// Entropy ranks days by how much they change the entropy of the path of the
// posts' centroid. A region with too few weeks gets no scores, and a note.
// It uses no column but the authors.
func Entropy(ctx context.Context, data *Data, options EntropyOptions) (*EntropyResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	result := &EntropyResult{Result: newResult(data), Entropy: []EntropyAnalysis{}}
	for i, region := range data.Regions {
		in := region.counted()
		track, err := entropy.Follow(ctx, in, options)
		if err != nil {
			return nil, err
		}
		analysis := entropy.Score(track, in, options)
		analysis.Region = region.Name
		result.Entropy = append(result.Entropy, analysis)
		result.Days = appendEntropyDays(result.Days, region, analysis)
		result.addFindings(region, analysis.Findings(region.Extent.Plane.Origin))
		result.explain(region, analysis, options)
		maps.Copy(result.Regions[i].Settings, entropySettings(options))
	}
	return result, nil
}

// EntropySweep returns, for each of the settings, the Days that [Entropy] would.
// Settings that differ only in grid and window share one pass over the posts.
func EntropySweep(ctx context.Context, data *Data, settings []EntropyOptions) ([][]Day, error) {
	days := make([][]Day, len(settings))
	for _, region := range data.Regions {
		in, tracks := region.counted(), map[EntropyOptions]entropy.Track{}
		for i, options := range settings {
			if err := cmp.Or(options.Validate(), ctx.Err()); err != nil {
				return nil, err
			}
			shared := EntropyOptions{Slot: options.Slot, PostsPerSlot: options.PostsPerSlot, Centroids: options.Centroids}
			if _, ok := tracks[shared]; !ok {
				track, err := entropy.Follow(ctx, in, shared)
				if err != nil {
					return nil, err
				}
				tracks[shared] = track
			}
			days[i] = appendEntropyDays(days[i], region, entropy.Score(tracks[shared], in, options))
		}
	}
	return days, nil
}

func appendEntropyDays(days []Day, region Region, analysis EntropyAnalysis) []Day {
	for _, day := range analysis.Days {
		days = append(days, Day{Region: region.Name, Date: day.Date, Score: day.Score})
	}
	return days
}

func entropySettings(options EntropyOptions) map[string]any {
	settings := map[string]any{
		"centroids": options.Centroids, "side": options.Side, "span": options.Span,
		"weeks": options.Weeks, "cumulative": options.Cumulative,
	}
	if options.PostsPerSlot > 0 {
		settings["posts_per_slot"] = options.PostsPerSlot
	} else {
		settings["slot_minutes"] = options.Slot.Minutes()
	}
	return settings
}

// explain notes what the data lacks, if the method has little to say of it.
func (r *EntropyResult) explain(region Region, analysis EntropyAnalysis, options EntropyOptions) {
	if r.noteVague(region, options.Slot) {
		return
	}
	switch {
	case len(analysis.Slots) == 0:
		r.notef(region, "No day has a score: the posts fill no slot.")
	case !slices.ContainsFunc(analysis.Days, func(day EntropyDay) bool { return day.Score != nil }):
		r.notef(region, "No day has a score: the first %d days only fill the window, and the posts span %d. Try fewer weeks.",
			7*options.Weeks, len(analysis.Days))
	case analysis.Grid.Visited == 1:
		r.notef(region, "The centroid never leaves one cell, so every score is 0. Try a larger side, or a grid that spans the centroids.")
	case analysis.Threshold == nil:
		r.notef(region, "No day is marked anomalous: the scores are too few or too even for a trend.")
	}
}
