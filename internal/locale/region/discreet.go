package region

import (
	"math"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// discreet returns an extent that gives no one away. Results show its origin and
// corners, and with few people about those are one person's own places; then it
// is rounded outwards to about a kilometre.
func discreet(extent geo.Extent, posts *post.Posts) geo.Extent {
	const nearMetres, stepsPerDegree = 500, 100
	var people post.Quorum
	for i := 0; i < posts.Len() && !people.Met(); i++ {
		if extent.Plane.Project(posts.Point(i)).To(geo.XY{}) <= nearMetres {
			people.Add(posts, i)
		}
	}
	if people.Met() {
		return extent
	}
	rect, plane := extent.Rect, extent.Plane
	down := func(degrees float64) float64 { return math.Floor(degrees*stepsPerDegree) / stepsPerDegree }
	return geo.ExtentOf(geo.Box{
		West: down(plane.Unproject(geo.XY{X: rect.Min.X}).Lon), South: max(-90, down(plane.Unproject(rect.Min).Lat)),
		East: -down(-plane.Unproject(geo.XY{X: rect.Max.X}).Lon), North: min(90, -down(-plane.Unproject(rect.Max).Lat)),
	})
}
