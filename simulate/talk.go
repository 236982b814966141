package simulate

import (
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/intern"
	"github.com/throng/throng/post"
)

// tagBurst has people all over the city take up a new tag for three hours.
func (s *stage) tagBurst() event.Known {
	start := s.at(12*60 + s.rng.IntN(6*60))
	known := event.Known{Name: "citywide talk", Start: start, End: start.Add(3 * time.Hour), Tags: []string{"firstsnow"}}
	s.talk(known, 0.15, "look outside")
	return known
}

// hashtagGame is an evening's chatter, under several tags. It is large, and nothing is going on.
func (s *stage) hashtagGame() event.Known {
	start := s.at(19 * 60)
	known := event.Known{Name: "hashtag game", Start: start, End: start.Add(4 * time.Hour), Tags: []string{"ruinafilm", "addaword", "gamenight"}}
	s.talk(known, 0.3, "")
	return known
}

// powerCut has a district talk of one thing, with no tag.
func (s *stage) powerCut() event.Known {
	start, centre := s.at(16*60+s.rng.IntN(2*60)), s.point(favourite(s.rng, s.venues).at)
	known := event.Known{Name: "power cut", Start: start, End: start.Add(4 * time.Hour), Centre: &centre, RadiusM: 2000}
	s.talk(known, 0.5, "blackout")
	return known
}

// talk has a share of the posts of a time, and perhaps a place, also say something and use some of its tags. Nobody posts more.
func (s *stage) talk(about event.Known, share float64, words string) {
	old, names := *s.posts, intern.Names{List: slices.Clone(s.posts.TagNames)}
	s.posts.Tags, s.posts.Text = post.Lists[int32]{}, post.Lists[byte]{}
	for i, unix := range old.Time {
		tags, text := old.Tags.At(i), old.Text.At(i)
		there := about.Centre == nil || geo.Distance(old.Point(i), *about.Centre) <= about.RadiusM
		if during(about, unix) && there && s.rng.Float64() < share {
			var added []int32
			for n, tag := range about.Tags {
				if n == 0 || s.rng.Float64() < tagChance {
					added = append(added, names.ID(tag))
				}
			}
			tags, text = slices.Concat(tags, added), appendHashtags([]byte(strings.TrimSpace(words+" "+string(text))), added, names.List)
		}
		s.posts.Tags.Add(tags...)
		s.posts.Text.Add(text...)
	}
	s.posts.TagNames = names.List
}
