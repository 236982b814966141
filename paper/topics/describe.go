package topics

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"strings"

	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/stat/louvain"
)

// Topic is a community of hashtags.
type Topic struct {
	Number int    `json:"number"` // from 1, by posts; 0 stands for all posts together
	Label  string `json:"label"`  // its most distinctive tags, as "#a #b #c"
	Posts  int    `json:"posts"`
	Size   int    `json:"size"` // how many tags it has
	Tags   []Tag  `json:"tags"` // the most used of them
}

// Tag is a hashtag in the network.
type Tag struct {
	Name string `json:"name"`
	Uses int    `json:"uses"`
	// Affinity is the share of its edge weight that stays inside its topic; 1 if it has no edges.
	Affinity float64 `json:"affinity"`
}

// Len returns how many topics there are.
func (m *Model) Len() int { return len(m.topics) }

// Largest describes as many of the largest topics as the options ask for.
func (m *Model) Largest() []Topic {
	largest := make([]Topic, min(m.Len(), m.options.Topics))
	for i := range largest {
		largest[i] = m.Topic(i + 1)
	}
	return largest
}

// Topic describes the topic with a number from 1 to Len.
func (m *Model) Topic(number int) Topic {
	c := m.topics[number-1]
	var tags []Tag
	for _, n := range c.nodes {
		if m.nodes[n].shown {
			tags = append(tags, m.tag(int(n)))
		}
	}
	top := slices.Clone(tags[:min(len(tags), m.options.TopTags)])
	return Topic{Number: number, Label: label(tags), Posts: c.posts, Size: len(c.nodes), Tags: top}
}

// label names the tags that are both much used and seldom met outside the topic. It reorders them.
func label(tags []Tag) string {
	const length = 3
	distinction := func(t Tag) float64 { return float64(t.Uses) * t.Affinity * t.Affinity }
	slices.SortStableFunc(tags, func(a, b Tag) int { return cmp.Compare(distinction(b), distinction(a)) })
	var names []string
	for _, tag := range tags[:min(length, len(tags))] {
		names = append(names, "#"+tag.Name)
	}
	return strings.Join(names, " ")
}

func (m *Model) tag(n int) Tag {
	return Tag{Name: m.posts.TagNames[m.nodes[n].tag], Uses: m.nodes[n].uses, Affinity: round.To(m.affinity[n], 4)}
}

// TopicOf returns the number of a tag's topic, or 0 if it has none or may not be shown.
func (m *Model) TopicOf(name string) int {
	tag := slices.Index(m.posts.TagNames, name)
	if tag < 0 || m.nodeOf[tag] == pruned || !m.nodes[m.nodeOf[tag]].shown {
		return 0
	}
	return int(m.Assignment[tag])
}

// Node is a tag with its place in the network.
type Node struct {
	ID int
	Tag
	Topic int
}

// Edge joins two nodes, the lower id first, by the number of posts that have both tags.
type Edge struct{ Source, Target, Weight int }

// Nodes yields the tags that enough people are behind, the most used first.
func (m *Model) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for id, n := range m.nodes {
			if n.shown && !yield(Node{ID: id, Tag: m.tag(id), Topic: int(m.Assignment[n.tag])}) {
				return
			}
		}
	}
}

// Links yields the edges between those tags, in order.
func (m *Model) Links() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		var later []louvain.Link
		for source, links := range m.graph {
			later = later[:0]
			for _, link := range links {
				if int(link.To) > source && m.nodes[source].shown && m.nodes[link.To].shown {
					later = append(later, link)
				}
			}
			slices.SortFunc(later, func(a, b louvain.Link) int { return cmp.Compare(a.To, b.To) })
			for _, link := range later {
				if !yield(Edge{source, int(link.To), int(link.Weight)}) {
					return
				}
			}
		}
	}
}

// ForgetLinks frees the edges, which are most of the model's memory.
func (m *Model) ForgetLinks() {
	const many = 2_000_000
	m.graph = nil
	if m.Edges > many {
		runtime.GC() // or the next stage would allocate on top of them
	}
}

// PostTopics yields the row and the rising topics of each post that has any. Posts of
// the same second are ordered by what is told of them, and so not by the file.
func (m *Model) PostTopics() iter.Seq2[int, []int32] {
	type labelled struct {
		row    int
		topics []int32
	}
	posts := m.posts
	compare := func(a, b labelled) int {
		return cmp.Or(cmp.Compare(posts.Lat[a.row], posts.Lat[b.row]), cmp.Compare(posts.Lon[a.row], posts.Lon[b.row]),
			slices.Compare(a.topics, b.topics), cmp.Compare(posts.WeightOf(a.row), posts.WeightOf(b.row)))
	}
	return func(yield func(int, []int32) bool) {
		var second []labelled
		for row, time := range posts.Time {
			if topics := m.Assignment.Topics(nil, posts.Tags.At(row)); len(topics) > 0 && !m.Dropped.Has(row) {
				slices.Sort(topics)
				second = append(second, labelled{row, topics})
			}
			if row+1 < posts.Len() && posts.Time[row+1] == time {
				continue
			}
			slices.SortFunc(second, compare)
			for _, p := range second {
				if !yield(p.row, p.topics) {
					return
				}
			}
			second = second[:0]
		}
	}
}
