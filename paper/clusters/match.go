package clusters

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/stat/dbscan"
	"github.com/throng/throng/stat/sphere"
)

// noFit stands for the reference of a cluster that fits none.
const noFit = -1

// merger is the clusters of a slot that fit one reference, or a cluster that fits none.
type merger struct {
	crowd
	clusters    int
	millimetres float64 // the posts' distances from the reference, added up in whole numbers
}

// judge clusters the nth loaded slot and compares it with the pattern. The
// references of its differences count from 1 within the pattern.
func (w *worker) judge(n int, slot paper.Slot) (verdict, error) {
	w.points = w.sites.pointsOf(n, w.points[:0])
	result, err := w.clusterer.Cluster(w.points, w.density(1))
	if err != nil {
		return verdict{}, err
	}
	w.merge(n, result)
	w.countPeople(n, slot)

	v := verdict{judged: true, summary: Slot{Start: w.local.Time(slot.Start), Posts: weightOf(w.points), Clusters: result.Clusters}}
	v.summary.Noise = v.summary.Posts
	w.differences = w.differences[:0]
	for i := range w.mergers {
		v.summary.Noise -= w.mergers[i].sum.Weight
		if d, ok := w.difference(i); ok {
			d.Start = v.summary.Start
			w.differences = append(w.differences, d)
		}
	}
	v.summary.DoA = score(w.differences)
	v.summary.span, v.summary.differences, v.differences = slot, len(w.differences), slices.Clone(w.differences)
	return v, nil
}

// merge fills mergers with one entry for each reference, then one for each cluster that fits none.
func (w *worker) merge(n int, result dbscan.Result) {
	w.mergers = w.mergers[:0]
	for range w.pattern.references {
		w.mergers = append(w.mergers, merger{crowd: newCrowd()})
	}
	visits := w.sites.visitsOf(n)
	w.mergerOf = slices.Grow(w.mergerOf[:0], len(w.sites.points))[:len(w.sites.points)]
	for _, v := range visits {
		w.mergerOf[v.site] = noFit
	}
	w.members.group(result)
	for cluster := range result.Clusters {
		members := w.members.of(cluster)
		into, millimetres := w.fit(visits, members)
		if into == noFit {
			into, millimetres = len(w.mergers), 0
			w.mergers = append(w.mergers, merger{crowd: newCrowd()})
		}
		m := &w.mergers[into]
		m.clusters++
		m.millimetres += millimetres
		for _, i := range members {
			m.add(w.points[i])
			w.mergerOf[visits[i].site] = int32(into)
		}
	}
}

// fit returns the reference from which a cluster's posts have the least mean
// distance, if that is at most eps, and the sum of their distances.
func (w *worker) fit(visits []visit, members []int32) (best int, millimetres float64) {
	c := newCrowd()
	for _, i := range members {
		c.add(w.points[i])
	}
	posts, centre := float64(c.sum.Weight), c.sum.Mean()
	best, millimetres = noFit, posts*math.Round(w.options.EpsM*1000)
	// The mean distance from a box is no less than the distance of the mean. That
	// lies below the centre, by less than the square of the cluster's size.
	reach := chord(w.options.EpsM+1) + sphere.SquaredChord(c.box.Min, c.box.Max)
	for reference := range w.pattern.crowds {
		if w.pattern.crowds[reference].box.SquaredChord(centre) > reach*reach {
			continue
		}
		if sum := w.distance(visits, members, reference, millimetres); sum < millimetres || sum == millimetres && best == noFit {
			best, millimetres = reference, sum
		}
	}
	return best, millimetres
}

// distance adds up how far each post is from the nearest point of a reference, or stops once past the limit.
func (w *worker) distance(visits []visit, members []int32, reference int, limit float64) (millimetres float64) {
	for _, i := range members {
		if int(w.pattern.labels[visits[i].site]) == reference {
			continue
		}
		away := metres(w.pattern.trees[reference].Nearest(w.points[i].Vector))
		millimetres += float64(w.points[i].Weight) * math.Round(away*1000)
		if millimetres > limit {
			break
		}
	}
	return millimetres
}

func (w *worker) countPeople(n int, slot paper.Slot) {
	w.census.begin(slot.To - slot.From)
	for i, site := range w.sites.sitesOf(n) {
		if site >= 0 && w.mergerOf[site] != noFit {
			w.census.count(&w.sites, slot.From+i, site, int(w.mergerOf[site]), &w.mergers[w.mergerOf[site]].crowd)
		}
	}
	w.census.end(&w.sites, func(merger int32) *crowd { return &w.mergers[merger].crowd })
}

// difference describes a merger, with its own excess as its DoA, unless it is not wanted.
func (w *worker) difference(i int) (d Difference, wanted bool) {
	m := &w.mergers[i]
	d = Difference{Class: Unexpected, Posts: m.sum.Weight, DoA: float64(m.sum.Weight)}
	if i < len(w.pattern.references) {
		reference := &w.pattern.references[i]
		d.Reference, d.Merged = i+1, m.clusters
		d.Class, d.DoA = reference.compare(d.Posts)
		if d.Class == Normal && !w.options.AllClusters {
			return d, false
		}
		if d.Posts == 0 {
			d.Disc = reference.Disc
			return d, true
		}
		d.DistanceM = round.To(m.millimetres/1000/float64(d.Posts), 1)
	}
	d.Disc = m.disc(&w.sites.frame)
	return d, true
}

// score adds the largest DoA of the other clusters to each position outlier's, and returns the sum of all.
func score(differences []Difference) (total float64) {
	largest := 0.0
	for _, d := range differences {
		if !d.Class.Position() {
			largest = max(largest, d.DoA)
		}
	}
	for i := range differences {
		d := &differences[i]
		d.excess = d.DoA
		if d.Class.Position() {
			d.DoA += largest
		}
		d.DoA = round.To(d.DoA, decimals)
		total += d.DoA
	}
	return round.To(total, decimals)
}
