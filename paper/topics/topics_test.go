package topics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/intern"
	"github.com/throng/throng/post"
)

type row struct {
	author uint64
	weight uint32
	tags   string
}

func postsOf(rows []row) *post.Posts {
	posts := &post.Posts{Time: make([]int64, len(rows)), Lat: make([]geo.E7, len(rows)), Lon: make([]geo.E7, len(rows))}
	var names intern.Names
	for _, r := range rows {
		var tags []int32
		for name := range strings.FieldsSeq(r.tags) {
			if tag := names.ID(name); !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
		posts.Tags.Add(tags...)
		posts.Text.Add([]byte(strings.ToUpper(r.tags))...)
		posts.Author, posts.Weight = append(posts.Author, r.author), append(posts.Weight, max(r.weight, 1))
	}
	posts.TagNames = names.List
	return posts
}

// themedRows gives most posts the tags of one theme, such as "t3x17".
func themedRows(count, themes, size int) []row {
	rows, random := make([]row, count), rand.New(rand.NewPCG(1, 1))
	for i := range rows {
		rows[i] = row{author: random.Uint64N(uint64(count)), weight: 1 + random.Uint32N(2)}
		theme := random.IntN(themes)
		for range random.IntN(7) {
			if random.IntN(20) == 0 {
				theme = random.IntN(themes)
			}
			rows[i].tags += fmt.Sprintf(" t%dx%d", theme, random.IntN(1+random.IntN(size)))
		}
	}
	return rows
}

func fit(tb testing.TB, posts *post.Posts, options Options) *Model {
	tb.Helper()
	model, err := Fit(tb.Context(), posts, options, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return model
}

func TestEdgesAgreeWithCountingEveryPair(t *testing.T) {
	posts := postsOf(themedRows(3000, 4, 60))
	model := fit(t, posts, DefaultOptions())
	nodes := map[string]int{}
	for node := range model.Nodes() {
		nodes[node.Name] = node.ID
	}
	want, got := map[[2]int]int{}, map[[2]int]int{}
	for i := range posts.Len() {
		for _, a := range posts.Tags.At(i) {
			for _, b := range posts.Tags.At(i) {
				source, hasSource := nodes[posts.TagNames[a]]
				if target := nodes[posts.TagNames[b]]; hasSource && source < target && !model.Dropped.Has(i) {
					want[[2]int{source, target}] += posts.WeightOf(i)
				}
			}
		}
	}
	for edge := range model.Links() {
		got[[2]int{edge.Source, edge.Target}] += edge.Weight
	}
	if len(want) < 1000 || !reflect.DeepEqual(got, want) {
		t.Errorf("the %d edges differ from the %d counted", len(got), len(want))
	}
}

func TestThemesBecomeTopicsWhateverTheOrder(t *testing.T) {
	rows := themedRows(2000, 4, 20)
	describe := func() (*Model, *Similarity) {
		model, options := fit(t, postsOf(rows), DefaultOptions()), DefaultSimilarityOptions()
		options.Epochs, options.Sample = 10, 0
		similarity, err := model.Similarity(t.Context(), options, nil)
		if err != nil {
			t.Fatal(err)
		}
		return model, similarity
	}
	model, similarity := describe()
	if model.Len() != 4 || len(similarity.Topics) != 4 || similarity.Vocabulary > 80 {
		t.Fatalf("%d topics and %+v", model.Len(), similarity)
	}
	for i, topic := range model.Largest() {
		if slices.ContainsFunc(topic.Tags, func(tag Tag) bool { return tag.Name[:2] != topic.Tags[0].Name[:2] }) {
			t.Errorf("themes are mixed in %v", topic)
		}
		if css := similarity.Topics[i]; css.Intra < *css.MaxInter+0.3 {
			t.Errorf("topic %d has intra-CSS %v and inter-CSS up to %v", topic.Number, css.Intra, *css.MaxInter)
		}
	}
	slices.Reverse(rows) // which renumbers the tags too
	again, similarityAgain := describe()
	if !reflect.DeepEqual(again.Summary, model.Summary) || !reflect.DeepEqual(again.Largest(), model.Largest()) ||
		!reflect.DeepEqual(similarityAgain, similarity) {
		t.Error("the order of the rows changed the result")
	}
}

func TestPostCountsOnceInEachOfItsTopics(t *testing.T) {
	rows := append(slices.Repeat([]row{{tags: "rain flood"}, {tags: "goal match"}}, 5), row{tags: "rain flood goal", weight: 2}, row{})
	model := fit(t, postsOf(rows), DefaultOptions())
	if found := model.Largest(); len(found) != 2 || found[0].Posts != 7 || found[1].Posts != 7 || model.TaggedPosts != 12 || model.Posts != 13 {
		t.Errorf("topics %+v in %+v", found, model.Summary)
	}
	sizes := map[int]int{}
	for _, topics := range model.PostTopics() {
		sizes[len(topics)]++
	}
	if !reflect.DeepEqual(sizes, map[int]int{1: 10, 2: 1}) {
		t.Errorf("rows by their number of topics: %v", sizes)
	}
}

func TestHeavyPosterIsDropped(t *testing.T) {
	rows := slices.Repeat([]row{{author: 99, tags: "sale"}}, 21)
	for author := range uint64(19) {
		rows = append(rows, row{author: author + 1, tags: "sale"})
	}
	// Nineteen ones and a 21 have a mean of 2 and a variance of 380/19.
	model := fit(t, postsOf(rows), DefaultOptions())
	if h := model.HeavyPosters; math.Abs(h.Limit-2-3*math.Sqrt(20)) > 1e-9 || h.DroppedAuthors != 1 || h.DroppedPosts != 21 || model.Topic(1).Posts != 19 {
		t.Errorf("%+v left %+v", h, model.Topic(1))
	}
	options := DefaultOptions()
	options.KeepHeavyPosters = true
	if got := fit(t, postsOf(rows), options).Topic(1).Posts; got != 40 {
		t.Errorf("%d posts with heavy posters kept", got)
	}
}

func TestTagsOfTwoPeopleAreNotShown(t *testing.T) {
	rows := slices.Repeat([]row{{author: 1, tags: "park ourflat"}, {author: 2, tags: "park ourflat"}, {author: 3, tags: "park"}, {author: 4, tags: "mine myown"}}, 5)
	model := fit(t, postsOf(rows), DefaultOptions())
	shown := fmt.Sprint(model.Largest(), slices.Collect(model.Nodes()))
	if model.Tags != 4 || model.Len() != 1 || strings.Contains(shown, "ourflat") || !strings.Contains(shown, "park") ||
		model.TopicOf("ourflat") != 0 || len(slices.Collect(model.Links())) != 0 {
		t.Errorf("%d topics show %s", model.Len(), shown)
	}
}

func BenchmarkFit(b *testing.B) {
	posts := postsOf(themedRows(500_000, 30, 2000))
	for b.Loop() {
		fit(b, posts, DefaultOptions())
	}
}
