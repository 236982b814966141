package clusters

import (
	"fmt"
	"slices"

	"github.com/throng/throng/paper"
	"github.com/throng/throng/stat/dbscan"
	"github.com/throng/throng/stat/quantile"
	"github.com/throng/throng/stat/sphere"
)

// pattern is the reference clustering of one weekday and time of day.
type pattern struct {
	references []Reference
	crowds     []crowd
	trees      []sphere.Tree
	labels     []int32         // for each site, its reference or dbscan.Noise
	vectors    []sphere.Vector // backs the trees
}

// learn clusters the first weeks of the loaded slots together.
func (w *worker) learn(slots []paper.Slot, weeks int) error {
	// Sites are numbered as they appear, so those of the training weeks come first.
	trained := 0
	for _, v := range w.sites.visits[:w.sites.starts[weeks]] {
		w.sites.points[v.site].Weight += v.posts
		trained = max(trained, int(v.site)+1)
	}
	result, err := w.clusterer.Cluster(w.sites.points[:trained], w.density(weeks))
	if err != nil {
		return err
	}
	p := &w.pattern
	p.labels = append(p.labels[:0], result.Labels...)
	for range len(w.sites.points) - trained {
		p.labels = append(p.labels, dbscan.Noise)
	}
	w.outline(result)
	w.count(slots[:weeks])
	return nil
}

func (w *worker) density(weeks int) dbscan.Options {
	return dbscan.Options{Eps: chord(w.options.EpsM), MinPoints: w.options.MinPoints * weeks}
}

// outline notes where each reference cluster lies.
func (w *worker) outline(result dbscan.Result) {
	p := &w.pattern
	w.members.group(result)
	p.crowds, p.trees, p.vectors = p.crowds[:0], p.trees[:0], slices.Grow(p.vectors[:0], len(result.Labels))
	for cluster := range result.Clusters {
		c, from := newCrowd(), len(p.vectors)
		for _, site := range w.members.of(cluster) {
			c.add(w.sites.points[site])
			p.vectors = append(p.vectors, w.sites.points[site].Vector)
		}
		p.crowds, p.trees = append(p.crowds, c), append(p.trees, sphere.NewTree(p.vectors[from:]))
	}
}

// count gives each reference cluster its posts in each week, and the fences that follow.
func (w *worker) count(weeks []paper.Slot) {
	p := &w.pattern
	counts := make([]int, len(p.crowds)*len(weeks))
	w.census.begin(len(w.sites.siteOf))
	for week, slot := range weeks {
		for i, site := range w.sites.sitesOf(week) {
			if site < 0 || p.labels[site] == dbscan.Noise {
				continue
			}
			label := int(p.labels[site])
			counts[label*len(weeks)+week] += w.sites.posts.WeightOf(slot.From + i)
			w.census.count(&w.sites, slot.From+i, site, label, &p.crowds[label])
		}
	}
	w.census.end(&w.sites, func(label int32) *crowd { return &p.crowds[label] })
	weekday, clock := weeks[0].Date.Weekday().String(), fmt.Sprintf("%02d:%02d", weeks[0].Second/3600, weeks[0].Second/60%60)
	values := make([]float64, len(weeks))
	p.references = make([]Reference, len(p.crowds))
	for label := range p.references {
		r := Reference{Weekday: weekday, Time: clock, Disc: p.crowds[label].disc(&w.sites.frame)}
		r.Counts = slices.Clip(counts[label*len(weeks):][:len(weeks)])
		for week, count := range r.Counts {
			values[week] = float64(count)
		}
		r.Quartiles = quantile.QuartilesOf(values)
		r.Fences = fencesOf(r.Quartiles, w.options)
		p.references[label] = r
	}
}

func fencesOf(q quantile.Quartiles, options Options) Fences {
	lmo, umo := q.Fences(options.Moderate)
	leo, ueo := q.Fences(options.Extreme)
	return Fences{LEO: max(leo, 0), LMO: min(max(lmo, float64(options.MinPoints)), q.Q1), UMO: umo, UEO: ueo}
}

// compare classes the count of the clusters that fit a reference, and says how
// far beyond the moderate fence it lies. A count on a fence is inside it.
func (f Fences) compare(posts int) (class Class, beyond float64) {
	switch count := float64(posts); {
	case count > f.UEO:
		return ExtremeHigh, count - f.UMO
	case count > f.UMO:
		return ModerateHigh, count - f.UMO
	case count >= f.LMO:
		return Normal, 0
	case posts == 0:
		return Missing, f.LMO
	case count < f.LEO:
		return ExtremeLow, f.LMO - count
	default:
		return ModerateLow, f.LMO - count
	}
}
