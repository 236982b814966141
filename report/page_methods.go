package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper/clusters"
	"github.com/throng/throng/paper/entropy"
	"github.com/throng/throng/paper/moran"
)

// The methods' results run to many megabytes. A page holds at most so much of
// each, the highest-ranked days and maps first.
const (
	maxEntropyPoints = 12_000
	maxCentroids     = 24_000
	maxDifferences   = 8_000
	maxGEIPoints     = 40_000
	maxLEICells      = 8_000
)

// The types below are those of web/src/methods/model.ts.
type (
	pageMethods struct {
		Entropy  *pageEntropy       `json:"entropy,omitempty"`
		Clusters *pageClusters      `json:"clusters,omitempty"`
		Topics   *throng.TagNetwork `json:"topics,omitempty"`
		Moran    *pageMoran         `json:"moran,omitempty"`
	}

	pageEntropy struct {
		Grid      entropy.Grid                `json:"grid"`
		Threshold *throng.Threshold           `json:"threshold"`
		Days      []throng.EntropyDay         `json:"days"`
		Curves    map[event.Date]entropyCurve `json:"curves"`
		Tracks    map[event.Date][][4]float64 `json:"tracks"` // minute, group, longitude, latitude
	}
	entropyCurve struct {
		Windowed   []float64 `json:"windowed"`
		Cumulative []float64 `json:"cumulative"`
	}

	pageClusters struct {
		EpsM      float64                       `json:"eps_m"`
		MinPoints int                           `json:"min_points"`
		Threshold *throng.Threshold             `json:"threshold"`
		Days      []throng.RankedDay            `json:"days"`
		Details   map[event.Date]clusterDetails `json:"details"`
	}
	clusterDetails struct {
		Slots       [][2]float64     `json:"slots"` // minute, DoA
		Differences []pageDifference `json:"differences"`
		Omitted     int              `json:"omitted"`
	}
	pageDifference struct {
		clusters.Disc
		Minute float64        `json:"minute"`
		Class  clusters.Class `json:"class"`
		Posts  int            `json:"posts"`
		Usual  float64        `json:"usual"`
		DoA    float64        `json:"doa"`
	}

	pageMoran struct {
		CellM    float64         `json:"cell_m"`
		Segments []moran.Segment `json:"segments"`
		Series   []pageGEI       `json:"series"`
		Maps     []throng.LEIMap `json:"maps"`
	}
	pageGEI struct {
		Topic    int        `json:"topic"`
		Label    string     `json:"label"`
		Posts    []int      `json:"posts"`
		GEI      []*float64 `json:"gei"`
		Outliers []int      `json:"outliers"`
	}
)

// methods returns the methods' parts by region, with each limit divided by thrift.
func (p *webPage) methods(thrift int) map[string]*pageMethods {
	all := map[string]*pageMethods{}
	of := func(region string) *pageMethods {
		all[region] = cmp.Or(all[region], &pageMethods{})
		return all[region]
	}
	if p.Entropy != nil {
		for _, analysis := range p.Entropy.Entropy {
			of(analysis.Region).Entropy = entropyForPage(analysis, thrift)
		}
	}
	if p.Clusters != nil {
		for _, analysis := range p.Clusters.Clusters {
			of(analysis.Region).Clusters = clustersForPage(analysis, thrift)
		}
	}
	if p.Topics != nil {
		for _, network := range p.Topics.Networks {
			of(network.Region).Topics = &network
		}
	}
	if p.Moran != nil {
		for _, analysis := range p.Moran.Moran {
			of(analysis.Region).Moran = moranForPage(analysis, thrift)
		}
	}
	return all
}

// methodNotes returns what each method notes, besides what is noted of the data.
func (p *webPage) methodNotes() map[string][]string {
	notes := map[string][]string{}
	add := func(tab string, result *throng.Result) {
		notes[tab] = slices.DeleteFunc(append([]string{}, result.Notes...), func(note string) bool { return p.Data != nil && slices.Contains(p.Data.Notes, note) })
	}
	if p.Entropy != nil {
		add("entropy", &p.Entropy.Result)
	}
	if p.Clusters != nil {
		add("clusters", &p.Clusters.Result)
	}
	if p.Topics != nil {
		add("topics", &p.Topics.Result)
	}
	if p.Moran != nil {
		add("moran", &p.Moran.Result)
	}
	return notes
}

func entropyForPage(analysis throng.EntropyAnalysis, thrift int) *pageEntropy {
	page := &pageEntropy{
		Grid: analysis.Grid, Threshold: analysis.Threshold, Days: analysis.Days,
		Curves: map[event.Date]entropyCurve{}, Tracks: map[event.Date][][4]float64{},
	}
	slots := byDate(analysis.Slots, func(slot throng.EntropySlot) time.Time { return slot.Start })
	for date, ofDay := range slots {
		var curve entropyCurve
		points := min(len(ofDay), max(maxEntropyPoints/thrift/len(slots), 1))
		for i := range points {
			slot := ofDay[(i+1)*len(ofDay)/points-1]
			curve.Windowed = append(curve.Windowed, round.To(slot.Windowed, 4))
			curve.Cumulative = append(curve.Cumulative, round.To(slot.Cumulative, 4))
		}
		page.Curves[date] = curve
	}
	days := make([]throng.RankedDay, len(analysis.Days))
	for i, day := range analysis.Days {
		days[i] = day.RankedDay
	}
	room := maxCentroids / thrift
	for _, date := range datesByRank(days) {
		for _, slot := range slots[date] {
			for group, c := range slot.Centroids {
				point := [4]float64{minuteOf(slot.Start), float64(group), round.To(c.Lon, 5), round.To(c.Lat, 5)}
				page.Tracks[date] = append(page.Tracks[date], point)
			}
		}
		room -= len(page.Tracks[date])
		if room <= 0 {
			break
		}
	}
	return page
}

func clustersForPage(analysis throng.ClustersAnalysis, thrift int) *pageClusters {
	page := &pageClusters{
		EpsM: analysis.EpsM, MinPoints: analysis.MinPoints, Threshold: analysis.Threshold, Days: analysis.Days,
		Details: map[event.Date]clusterDetails{},
	}
	slots := byDate(analysis.Slots, func(slot clusters.Slot) time.Time { return slot.Start })
	differences := byDate(analysis.Differences, func(d throng.DifferenceCluster) time.Time { return d.Start })
	room := maxDifferences / thrift
	for _, date := range datesByRank(analysis.Days) {
		if room <= 0 || slots[date] == nil {
			break
		}
		details := clusterDetails{Differences: strongest(differences[date], analysis.References, maxDifferences/10)}
		details.Omitted = len(differences[date]) - len(details.Differences)
		for _, slot := range slots[date] {
			details.Slots = append(details.Slots, [2]float64{minuteOf(slot.Start), slot.DoA})
		}
		page.Details[date] = details
		room -= len(details.Differences) + len(details.Slots)/8
	}
	return page
}

// strongest returns at most limit of the differences that may be shown, the highest DoA first.
func strongest(differences []throng.DifferenceCluster, references []throng.ReferenceCluster, limit int) []pageDifference {
	shown := []pageDifference{}
	for _, d := range differences {
		if d.Disc == nil {
			continue
		}
		usual := 0.0
		if d.Reference > 0 {
			usual = references[d.Reference-1].Median
		}
		shown = append(shown, pageDifference{*d.Disc, minuteOf(d.Start), d.Class, d.Posts, usual, d.DoA})
	}
	slices.SortStableFunc(shown, func(a, b pageDifference) int { return cmp.Compare(b.DoA, a.DoA) })
	return shown[:min(len(shown), limit)]
}

func moranForPage(analysis throng.MoranAnalysis, thrift int) *pageMoran {
	page := &pageMoran{CellM: analysis.Fishnet.CellM, Segments: analysis.Segments, Series: []pageGEI{}, Maps: []throng.LEIMap{}}
	mapped := map[int]bool{}
	for _, m := range analysis.Maps {
		kept := min(len(m.Cells), maxLEICells/thrift/len(analysis.Maps)+1)
		m.Cells, m.Hidden = m.Cells[:kept], m.Hidden+len(m.Cells)-kept
		page.Maps, mapped[m.Topic] = append(page.Maps, m), true
	}
	for i, series := range analysis.Series {
		if mapped[series.Topic.Number] || i*len(analysis.Segments) <= maxGEIPoints/thrift {
			page.Series = append(page.Series, pageGEI{series.Topic.Number, series.Topic.Label, series.Posts, series.GEI, series.Outliers})
		}
	}
	return page
}

// datesByRank returns the dates that have a score, the highest first, and then the others.
func datesByRank(days []throng.RankedDay) []event.Date {
	dates := make([]event.Date, len(days))
	order := func(day throng.RankedDay) int { return cmp.Or(day.Rank, len(days)+1) }
	for i, day := range slices.SortedStableFunc(slices.Values(days), func(a, b throng.RankedDay) int { return order(a) - order(b) }) {
		dates[i] = day.Date
	}
	return dates
}

func byDate[T any](items []T, when func(T) time.Time) map[event.Date][]T {
	groups := map[event.Date][]T{}
	for _, item := range items {
		t := when(item)
		date := clock.New(t.Location()).Date(t.Unix())
		groups[date] = append(groups[date], item)
	}
	return groups
}

func minuteOf(t time.Time) float64 { return float64(60*t.Hour() + t.Minute()) }
