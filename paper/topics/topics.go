// Package topics finds what posts are about, as the communities of the network
// in which two hashtags are joined by the posts that they share.
package topics

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/post"
	"github.com/throng/throng/progress"
	"github.com/throng/throng/stat/louvain"
)

// Options say how topics are found.
type Options struct {
	// Authors more than Sigmas standard deviations above the mean of posts per
	// author are dropped, unless KeepHeavyPosters is set.
	Sigmas           float64
	KeepHeavyPosters bool

	MinTagUses int // a tag in fewer posts stays out of the network
	MaxTags    int // if above 0, only so many of the most used tags enter it

	Resolution float64 // above 1 gives smaller topics, below 1 larger ones
	Runs       int     // of Louvain, of which the best is kept; 0 chooses by the network's size
	Seed       uint64

	Topics  int // how many of the largest topics to describe
	TopTags int // how many tags to list for each
}

// DefaultOptions returns the paper's settings, and ours where it has none.
func DefaultOptions() Options {
	return Options{Sigmas: 3, MinTagUses: 3, Resolution: 1, Seed: 1, Topics: 30, TopTags: 30}
}

// Validate reports a setting that makes no sense.
func (o Options) Validate() error {
	switch {
	case !(o.Sigmas > 0 && o.Sigmas <= 1000):
		return errors.New("sigmas must be above 0 and at most 1000")
	case !(o.Resolution > 0 && o.Resolution <= 1000):
		return errors.New("the resolution must be above 0 and at most 1000")
	case o.MinTagUses < 1:
		return errors.New("the minimum of uses of a tag must be at least 1")
	case o.MaxTags < 0 || o.Runs < 0:
		return errors.New("the most tags and the number of runs cannot be negative")
	case o.Topics < 1 || o.TopTags < 1:
		return errors.New("the number of topics and of top tags must be at least 1")
	}
	return nil
}

// Summary describes a hashtag network and its communities.
type Summary struct {
	HeavyPosters *HeavyPosters `json:"heavy_posters,omitempty"` // nil if the filter was not applied
	Posts        int           `json:"posts"`                   // after the filter
	TaggedPosts  int           `json:"tagged_posts"`            // those with a tag in the network
	Tags         int           `json:"tags"`
	Edges        int           `json:"edges"`
	Communities  int           `json:"communities"`
	Modularity   float64       `json:"modularity"`
	Runs         int           `json:"runs"`
}

// Model is the topics of a set of posts. A topic is a community with a tag that
// may be shown. Topics are numbered from 1, the one with most posts first.
type Model struct {
	Summary
	Dropped    Dropped
	Assignment Assignment

	posts    *post.Posts
	options  Options
	nodes    []node
	nodeOf   []int32 // by tag
	graph    louvain.Graph
	affinity []float64 // by node
	topics   []community
}

type community struct {
	nodes []int32 // rising, so the most used comes first
	posts int
}

// Assignment gives the topic of each tag, or 0 for none.
type Assignment []int32

// Topics appends to list the topics of a post with these tags, each once.
func (a Assignment) Topics(list, tags []int32) []int32 {
	for _, tag := range tags {
		if topic := a[tag]; topic != 0 && !slices.Contains(list, topic) {
			list = append(list, topic)
		}
	}
	return list
}

// Fit finds the topics. Posts without tags give a model without topics.
func Fit(ctx context.Context, posts *post.Posts, options Options, report progress.Func) (*Model, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	m := &Model{posts: posts, options: options}
	report.Report("Counting tags", 0, 0)
	if !options.KeepHeavyPosters {
		m.Dropped, m.HeavyPosters = FindHeavyPosters(posts, options.Sigmas)
	}
	m.nodes, m.nodeOf = chooseNodes(posts, m.Dropped, options)
	var err error
	m.graph, m.Edges, err = m.indexPosts().connect(ctx, report)
	if err != nil {
		return nil, err
	}
	report.Report("Finding topics", 0, 0)
	partition, err := louvain.Find(ctx, m.graph,
		louvain.Options{Resolution: options.Resolution, Runs: options.Runs, Seed: options.Seed})
	if err != nil {
		return nil, err
	}
	m.Tags, m.Communities, m.Runs = len(m.nodes), partition.Communities, partition.Runs
	m.Modularity = round.To(partition.Modularity, 9)
	var group sync.WaitGroup
	group.Go(func() { m.affinity = affinities(m.graph, partition.Community) })
	m.numberTopics(partition)
	group.Wait()
	return m, nil
}

// affinities returns the share of each node's edge weight that stays inside its community.
func affinities(graph louvain.Graph, community []int32) []float64 {
	shares := make([]float64, len(graph))
	for n, links := range graph {
		var inside, total int64
		for _, link := range links {
			weight := int64(link.Weight)
			total += weight
			if community[link.To] != community[n] {
				weight = 0
			}
			inside += weight
		}
		shares[n] = 1
		if total > 0 {
			shares[n] = float64(inside) / float64(total)
		}
	}
	return shares
}

func (m *Model) numberTopics(partition louvain.Partition) {
	m.topics = make([]community, partition.Communities)
	for n, c := range partition.Community {
		m.topics[c].nodes = append(m.topics[c].nodes, int32(n))
	}
	m.assign()
	m.countPosts()
	m.topics = slices.DeleteFunc(m.topics, func(c community) bool {
		return !slices.ContainsFunc(c.nodes, func(n int32) bool { return m.nodes[n].shown })
	})
	slices.SortFunc(m.topics, func(a, b community) int {
		return cmp.Or(cmp.Compare(b.posts, a.posts), cmp.Compare(a.nodes[0], b.nodes[0]))
	})
	m.assign()
}

func (m *Model) assign() {
	m.Assignment = make(Assignment, len(m.nodeOf))
	for i, topic := range m.topics {
		for _, n := range topic.nodes {
			m.Assignment[m.nodes[n].tag] = int32(i + 1)
		}
	}
}

func (m *Model) countPosts() {
	type tally struct {
		posts, tagged int
		byTopic       []int
	}
	for _, part := range parallel.Parts(m.posts.Len(), func(from, to int) tally {
		part := tally{byTopic: make([]int, len(m.topics))}
		var topics []int32
		for row := from; row < to; row++ {
			if m.Dropped.Has(row) {
				continue
			}
			weight := m.posts.WeightOf(row)
			topics = m.Assignment.Topics(topics[:0], m.posts.Tags.At(row))
			part.posts, part.tagged = part.posts+weight, part.tagged+weight*min(len(topics), 1)
			for _, topic := range topics {
				part.byTopic[topic-1] += weight
			}
		}
		return part
	}) {
		m.Posts, m.TaggedPosts = m.Posts+part.posts, m.TaggedPosts+part.tagged
		for topic, posts := range part.byTopic {
			m.topics[topic].posts += posts
		}
	}
}
