package counts_test

import (
	"testing"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

func TestOnlyAPointThatBehavesLikeTheWholeTownIsAPileUp(t *testing.T) {
	point := geo.XY{X: 1250, Y: -850}
	// Each case is a fifth of the town's posts, moved to the point and then changed.
	for name, c := range map[string]struct {
		change func(*towntest.Town, *towntest.Post)
		want   int
	}{
		"posts that name only the town": {func(*towntest.Town, *towntest.Post) {}, 1},
		"a station, with its own hours": {func(town *towntest.Town, p *towntest.Post) { p.Hour = at(p.Day(), 6+3*town.Float64()) }, 0},
		"a stadium, with its own days":  {func(_ *towntest.Town, p *towntest.Post) { p.Hour -= at(p.Day()%7, 0) }, 0},
		"a landmark, with its own tag":  {func(_ *towntest.Town, p *towntest.Post) { p.Tags = []string{"tower"} }, 0},
		"a square, which is no point":   {func(town *towntest.Town, p *towntest.Post) { p.At = town.Around(point, 45) }, 0},
	} {
		town := towntest.New(1, 14, 600)
		for i := 0; i < len(town.Posts); i += 5 {
			town.Posts[i].At = point
			c.change(town, &town.Posts[i])
		}
		view, _ := town.View()
		found := view.FindPileUps(clock.NewCalendar(time.UTC), towntest.Plane, []*post.Posts{town.Table()}, new(counts.DefaultParams().PileUps))
		if len(found) != c.want || c.want > 0 && towntest.Plane.Project(found[0]).To(point) > 1 {
			t.Errorf("%s: found %v", name, found)
		}
	}
}

func TestPostsOnAPileUpHaveNoPlace(t *testing.T) {
	town := towntest.New(1, 1, 0)
	town.Gather(towntest.Crowd{Hours: 1, People: 7, At: field})
	beside := geo.XY{X: field.X, Y: field.Y + 100}
	town.Gather(towntest.Crowd{Hours: 1, People: 3, At: beside})
	view, _ := town.View()
	view.PileUps = []int32{view.Grid.Find(counts.CellAt(field, 0))}
	if view.Placed(field) || !view.Placed(beside) {
		t.Errorf("placed on it: %v; beside it: %v", view.Placed(field), view.Placed(beside))
	}
	if got := view.CountIn(counts.CellAt(field, counts.Levels-1), view.Days); got != 3 {
		t.Errorf("its district holds %v", got)
	}
}
