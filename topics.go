package throng

import (
	"context"
	"iter"
	"maps"
	"time"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/paper/topics"
)

type (
	// TopicModelOptions say how topics are found.
	TopicModelOptions = topics.Options
	// SimilarityOptions say how word2vec is trained.
	SimilarityOptions = topics.SimilarityOptions
	// Topic is a community of hashtags.
	Topic = topics.Topic
	// Tag is a hashtag of a topic.
	Tag = topics.Tag
	// TagNode is a node of the hashtag network.
	TagNode = topics.Node
	// TagEdge is an edge of the hashtag network.
	TagEdge = topics.Edge
	// NetworkSummary describes a hashtag network and its communities.
	NetworkSummary = topics.Summary
	// Similarity says how alike in meaning the tags of topics are.
	Similarity = topics.Similarity
)

// TopicsOptions are the settings of [Topics]. Start from [DefaultTopicsOptions].
type TopicsOptions struct {
	Model TopicModelOptions
	// KeepEdges keeps the edges for [TagNetwork.Links]. They can take much memory.
	KeepEdges bool
	// Similarity asks for word2vec to be trained as Word2Vec says, and the topics compared.
	Similarity bool
	Word2Vec   SimilarityOptions
	Progress   Progress
}

// DefaultTopicsOptions returns the paper's settings, without word2vec.
func DefaultTopicsOptions() TopicsOptions {
	return TopicsOptions{Model: topics.DefaultOptions(), Word2Vec: topics.DefaultSimilarityOptions()}
}

// Validate reports a setting that makes no sense.
func (o TopicsOptions) Validate() error {
	if err := o.Model.Validate(); err != nil || !o.Similarity {
		return err
	}
	return o.Word2Vec.Validate()
}

// Load returns the columns that [Topics] needs.
func (o TopicsOptions) Load() Load {
	if o.Similarity && o.Word2Vec.Corpus == topics.TextCorpus {
		return LoadAuthors | LoadTags | LoadText
	}
	return LoadAuthors | LoadTags
}

// TopicsResult is what [Topics] found. It has no events and no days.
type TopicsResult struct {
	Result
	Networks []TagNetwork `json:"networks"` // one for each region
}

// TagNetwork is the hashtag network of a region, with its largest topics.
type TagNetwork struct {
	Region string `json:"region"`
	NetworkSummary
	Topics     []Topic     `json:"topics"`
	Similarity *Similarity `json:"similarity,omitempty"`

	region  Region
	options TopicModelOptions
	model   *topics.Model
}

// Topics finds what the posts are about: the Louvain communities of the network in
// which hashtags are joined by the posts that they share. A region without
// hashtags has no topics, and a note says so.
func Topics(ctx context.Context, data *Data, options TopicsOptions) (*TopicsResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	result := &TopicsResult{Result: newResult(data), Networks: make([]TagNetwork, len(data.Regions))}
	err := parallel.For(ctx, len(data.Regions), func(_, i int) (err error) {
		result.Networks[i], err = findTopics(ctx, data.Regions[i], options)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, network := range result.Networks {
		maps.Copy(result.Regions[i].Settings, options.settings(network))
		result.noteOnTopics(network.region, network.model)
	}
	return result, nil
}

func findTopics(ctx context.Context, region Region, options TopicsOptions) (TagNetwork, error) {
	model, err := topics.Fit(ctx, region.Posts, options.Model, options.Progress)
	if err != nil {
		return TagNetwork{}, err
	}
	if !options.KeepEdges {
		model.ForgetLinks()
	}
	network := TagNetwork{Region: region.Name, NetworkSummary: model.Summary, Topics: model.Largest(), region: region, options: options.Model, model: model}
	if options.Similarity && model.Len() > 0 {
		network.Similarity, err = model.Similarity(ctx, options.Word2Vec, options.Progress)
	}
	return network, err
}

// Nodes yields the tags that three people or more are behind, the most used first.
func (n TagNetwork) Nodes() iter.Seq[TagNode] { return n.model.Nodes() }

// Links yields the edges between those tags, if [TopicsOptions.KeepEdges] was set.
func (n TagNetwork) Links() iter.Seq[TagEdge] { return n.model.Links() }

// PostTopics is a post and the numbers of its topics.
type PostTopics struct {
	Row    int // in the region's Posts
	Time   time.Time
	Point  Point
	Count  int     // how many posts the row stands for
	Topics []int32 // rising
}

// PostTopics yields each post that has a topic, ordered by time and then place.
// Unlike the rest of a result, this tells of single posts.
func (n TagNetwork) PostTopics() iter.Seq[PostTopics] {
	return func(yield func(PostTopics) bool) {
		posts := n.region.Posts
		for row, list := range n.model.PostTopics() {
			at := time.Unix(posts.Time[row], 0).In(n.region.Zone)
			if !yield(PostTopics{Row: row, Time: at, Point: posts.Point(row), Count: posts.WeightOf(row), Topics: list}) {
				return
			}
		}
	}
}

func (o TopicsOptions) settings(network TagNetwork) map[string]any {
	settings := topicSettings(o.Model, network.Runs)
	if w := o.Word2Vec; network.Similarity != nil {
		settings["word2vec"] = map[string]any{
			"corpus": w.Corpus, "model": w.Model, "dimensions": w.Dimensions, "window": w.Window, "negatives": w.Negatives,
			"min_count": w.MinCount, "epochs": network.Similarity.Epochs, "rate": w.Rate, "sample": w.Sample,
			"seed": w.Seed, "threads": w.Threads,
		}
	}
	return settings
}

func topicSettings(o TopicModelOptions, runs int) map[string]any {
	return map[string]any{
		"keep_heavy_posters": o.KeepHeavyPosters, "sigmas": o.Sigmas, "min_tag_uses": o.MinTagUses, "max_tags": o.MaxTags,
		"resolution": o.Resolution, "runs": runs, "seed": o.Seed, "topics": o.Topics, "top_tags": o.TopTags,
	}
}

// noteOnTopics says what was left out of a region's topics, and what it lacks for them.
func (r *Result) noteOnTopics(region Region, model *topics.Model) {
	if heavy := model.HeavyPosters; heavy != nil && heavy.DroppedPosts > 0 {
		r.notef(region, "%d posts are left out, since their authors have over %d each. There is an option to keep heavy posters.",
			heavy.DroppedPosts, int(heavy.Limit))
	}
	switch {
	case len(region.Posts.Tags.All()) == 0:
		r.notef(region, "The posts have no hashtags, so there are no topics. If a column holds some, name it as the text or the tags.")
	case model.Len() == 0:
		r.notef(region, "No hashtag has enough uses and three people behind it, so there are no topics.")
	case model.Edges == 0:
		r.notef(region, "No two hashtags share a post, so each is a topic of its own.")
	}
}
