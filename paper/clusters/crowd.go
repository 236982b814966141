package clusters

import (
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/dbscan"
	"github.com/throng/throng/stat/sphere"
)

// crowd sums up the posts of a cluster.
type crowd struct {
	sum    sphere.Sum
	box    sphere.Box
	people post.Quorum
	// shown has one post of each of its people, so that nobody who posts much draws the centre to their door.
	shown sphere.Sum
}

func newCrowd() crowd { return crowd{box: sphere.EmptyBox()} }

func (c *crowd) add(p dbscan.Point) {
	c.sum.Add(p.Vector, p.Weight)
	c.box.Extend(p.Vector)
}

// disc returns where the crowd is, or nil if too few people are in it to say.
func (c *crowd) disc(frame *sphere.Frame) *Disc {
	if !c.people.Met() {
		return nil
	}
	lat, lon := frame.LatLon(c.shown.Mean())
	across := max(c.box.Max.X-c.box.Min.X, c.box.Max.Y-c.box.Min.Y)
	return &Disc{Point: round.Point(geo.Point{Lat: lat, Lon: lon}), RadiusM: round.To(metres(across)/2, 0)}
}

// members lists the points of each cluster, reusing its memory.
type members struct {
	indexes []int32
	ends    []int32
}

func (m *members) group(result dbscan.Result) {
	m.ends = append(m.ends[:0], make([]int32, result.Clusters+1)...)
	for _, label := range result.Labels {
		m.ends[label+1]++
	}
	next := int32(0)
	for i, count := range m.ends {
		m.ends[i], next = next, next+count
	}
	m.indexes = append(m.indexes[:0], result.Labels...)
	for i, label := range result.Labels {
		m.indexes[m.ends[label+1]] = int32(i)
		m.ends[label+1]++
	}
}

// of returns the indexes of a cluster's points. Noise comes before the first cluster.
func (m *members) of(cluster int) []int32 { return m.indexes[m.ends[cluster]:m.ends[cluster+1]] }
