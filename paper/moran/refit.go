package moran

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/post"
)

// refit finds the topics in the samples. A topic that is mostly the same as an
// old one goes on with its history; any other starts afresh.
func (m *memory) refit(ctx context.Context) error {
	posts, options := samplePosts(m.Samples), proposerTopics()
	options.TopTags = math.MaxInt
	model, err := topics.Fit(ctx, posts, options, nil)
	if err != nil {
		return err
	}
	oldPosts, shared := overlap(posts, m.subjects(posts), model.Assignment)
	var tracks []track
	for _, topic := range model.Largest() {
		t := track{}
		for _, tag := range topic.Tags {
			t.Tags = append(t.Tags, tag.Name)
		}
		for old, was := range m.Topics {
			// The posts of both must be half the posts of either.
			if both := shared[[2]int32{int32(old + 1), int32(topic.Number)}]; 2*both >= topic.Posts+oldPosts[old+1]-both {
				t.GEI, t.Share = slices.Clone(was.GEI), slices.Clone(was.Share)
				// A topic that gains tags has a larger share, which is no news.
				floats.Scale(float64(topic.Posts)/float64(oldPosts[old+1]), t.Share)
				break
			}
		}
		tracks = append(tracks, t)
	}
	m.Topics, m.SinceFit = tracks, 0
	return nil
}

// overlap counts the posts of each old topic, and of each pair of an old and a new one.
func overlap(posts *post.Posts, old subjects, fresh topics.Assignment) (oldPosts []int, shared map[[2]int32]int) {
	oldPosts, shared = make([]int, old.topics+1), map[[2]int32]int{}
	var before, after []int32
	for row := range posts.Len() {
		tags := posts.Tags.At(row)
		before, after = old.ofTag.Topics(before[:0], tags), fresh.Topics(after[:0], tags)
		for _, was := range before {
			oldPosts[was]++
			for _, is := range after {
				shared[[2]int32{was, is}]++
			}
		}
	}
	return oldPosts, shared
}
