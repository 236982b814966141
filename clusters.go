package throng

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/throng/throng/paper/clusters"
)

type (
	// ClustersOptions holds the settings of [Clusters]. Start from [DefaultClustersOptions].
	ClustersOptions = clusters.Options
	// ClustersAnalysis is every series of [Clusters] for one region.
	ClustersAnalysis = clusters.Analysis
	// ReferenceCluster is a usual crowd of one weekday and time of day.
	ReferenceCluster = clusters.Reference
	// DifferenceCluster is a cluster of one slot, compared with its reference.
	DifferenceCluster = clusters.Difference
)

// DefaultClustersOptions returns the paper's half hours and fences, and finds the density from the data.
func DefaultClustersOptions() ClustersOptions { return clusters.DefaultOptions() }

// ClustersResult is what [Clusters] found. Its events are each day's strongest
// runs of outliers. An event's score is its posts beyond the fences, and a day's its Degree of Anomaly.
type ClustersResult struct {
	Result
	Clusters []ClustersAnalysis `json:"clusters"` // one for each region
}

// Clusters compares each slot's DBSCAN clusters with the usual ones of that
// weekday and time, and ranks days by their Degree of Anomaly. A region with too
// few weeks gets no scores, and a note. It uses no column but the authors.
func Clusters(ctx context.Context, data *Data, options ClustersOptions) (*ClustersResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	result := &ClustersResult{Result: newResult(data), Clusters: []ClustersAnalysis{}}
	for i, region := range data.Regions {
		in := region.counted()
		analysis, err := clusters.Analyse(ctx, in, options)
		if err != nil {
			return nil, err
		}
		analysis.Region = region.Name
		result.Clusters = append(result.Clusters, analysis)
		for _, day := range analysis.Days {
			result.Days = append(result.Days, Day{Region: region.Name, Date: day.Date, Score: day.Score})
		}
		result.addFindings(region, analysis.Findings(in, options))
		result.explain(region, analysis, options)
		maps.Copy(result.Regions[i].Settings, clustersSettings(analysis, options))
	}
	return result, nil
}

func clustersSettings(analysis ClustersAnalysis, options ClustersOptions) map[string]any {
	settings := map[string]any{
		"slot_minutes": options.Slot.Minutes(), "eps_m": analysis.EpsM, "min_points": analysis.MinPoints,
		"min_weeks": options.MinWeeks, "moderate": options.Moderate, "extreme": options.Extreme,
		"all_clusters": options.AllClusters, "events_per_day": options.EventsPerDay,
	}
	if !options.TestFrom.IsZero() {
		settings["test_from"] = options.TestFrom.Format(time.DateOnly)
	}
	return settings
}

// explain notes what the data lacks, if the method has little to say of it.
func (r *ClustersResult) explain(region Region, analysis ClustersAnalysis, options ClustersOptions) {
	if r.noteVague(region, options.Slot) {
		return
	}
	switch scored := slices.ContainsFunc(analysis.Days, func(day RankedDay) bool { return day.Score != nil }); {
	case !scored && !options.TestFrom.IsZero():
		r.notef(region, "No day has a score: that needs %d weeks of posts before %s and some after, and they run from %s to %s.",
			options.MinWeeks, options.TestFrom.Format(time.DateOnly), analysis.Days[0].Date, analysis.Days[len(analysis.Days)-1].Date)
	case !scored:
		r.notef(region, "No day has a score: the references need %d weeks of each weekday, and the posts have %d days. Ask for fewer weeks, and give the date to test from.",
			options.MinWeeks, len(analysis.Days))
	case len(analysis.References) == 0:
		r.notef(region, "No place has a usual crowd of %d posts within %.0f m, so every cluster is an outlier. Try a longer slot.",
			analysis.MinPoints, analysis.EpsM)
	case analysis.Threshold == nil:
		r.notef(region, "No day is marked anomalous: the scores are too few or too even for a trend.")
	}
}
