package detect

import (
	"reflect"
	"testing"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

func TestPackedPostsComeBackAsTheyWere(t *testing.T) {
	town := towntest.New(1, 3, 500).WithAuthors(1000).WithChatter()
	live := NewLive("town", towntest.Start.Location(), Options{FalseAlarmDays: 30})
	live.Add(town.Table())
	if _, err := live.advance(t.Context(), towntest.Time(72)); err != nil {
		t.Fatal(err)
	}
	columns := func() (all []any) {
		for _, span := range []clock.Span{clock.Always, {From: live.Now - 101, To: live.Now - 50}} {
			var posts []post.Posts
			for _, p := range live.posts(span) {
				for i := range p.Len() {
					posts = append(posts, post.Posts{Time: p.Time[i : i+1], Lat: p.Lat[i : i+1], Lon: p.Lon[i : i+1], Author: p.Author[i : i+1]})
					all = append(all, append([]int32{}, p.Tags.At(i)...), string(p.Text.At(i)))
				}
			}
			all = append(all, posts)
		}
		return all
	}
	before := columns()
	live.Rest()
	if live.Intake.Recent.Parts[0].Posts != nil {
		t.Error("the oldest slot was not packed")
	}
	if !reflect.DeepEqual(columns(), before) {
		t.Error("the posts changed")
	}
}
