package topics

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/post"
	"github.com/throng/throng/progress"
	"github.com/throng/throng/stat/louvain"
)

// MaxEdges bounds the network, which takes 16 bytes an edge.
const MaxEdges = 200_000_000

const pruned = -1

// node is a tag in the network. Nodes are ordered by uses, then name, so their
// numbers do not depend on how the tags were numbered.
type node struct {
	tag   int32
	shown bool // enough people are behind it
	uses  int
}

// usage is how much a tag is used.
type usage struct {
	uses   int
	people post.Quorum
}

func countUses(posts *post.Posts, dropped Dropped) []usage {
	parts := parallel.Parts(posts.Len(), func(from, to int) []usage {
		counts := make([]usage, len(posts.TagNames))
		for row := from; row < to; row++ {
			if dropped.Has(row) {
				continue
			}
			weight := posts.WeightOf(row)
			for _, tag := range posts.Tags.At(row) {
				count := &counts[tag]
				count.uses += weight
				if !count.people.Met() {
					count.people.Add(posts, row)
				}
			}
		}
		return counts
	})
	for _, part := range parts[1:] {
		for tag, more := range part {
			count := &parts[0][tag]
			count.uses += more.uses
			count.people.Merge(more.people)
		}
	}
	return parts[0]
}

// chooseNodes returns the tags that are used enough, and the node of each tag.
func chooseNodes(posts *post.Posts, dropped Dropped, options Options) (nodes []node, nodeOf []int32) {
	counts := countUses(posts, dropped)
	nodeOf = make([]int32, len(counts))
	for tag, count := range counts {
		nodeOf[tag] = pruned
		if count.uses >= options.MinTagUses {
			nodes = append(nodes, node{tag: int32(tag), shown: count.people.Met(), uses: count.uses})
		}
	}
	slices.SortFunc(nodes, func(a, b node) int {
		if a.uses != b.uses {
			return cmp.Compare(b.uses, a.uses)
		}
		return strings.Compare(posts.TagNames[a.tag], posts.TagNames[b.tag])
	})
	if options.MaxTags > 0 {
		nodes = nodes[:min(len(nodes), options.MaxTags)]
	}
	for i, n := range nodes {
		nodeOf[n.tag] = int32(i)
	}
	return nodes, nodeOf
}

// postIndex finds, for each node, the posts in which it meets another.
type postIndex struct {
	records      []uint32 // for each post: how many nodes it has, its weight, and the nodes
	offsets      []uint32 // into records, grouped by node
	starts, ends []uint32 // of each node's offsets
}

const recordHeader = 2

// postIndexes are of the runs of posts that were indexed side by side.
type postIndexes []*postIndex

func (m *Model) indexPosts() postIndexes { return parallel.Parts(m.posts.Len(), m.indexRun) }

func (m *Model) indexRun(from, to int) *postIndex {
	index, uses := &postIndex{starts: make([]uint32, len(m.nodes))}, 0
	for _, tag := range m.posts.Slice(from, to).Tags.All() {
		if n := m.nodeOf[tag]; n != pruned {
			index.starts[n]++
		}
	}
	for i, rows := range index.starts {
		index.starts[i], uses = uint32(uses), uses+int(rows)
	}
	index.ends, index.offsets = slices.Clone(index.starts), memory.Column[uint32](uses, uses)
	records := memory.Column[uint32](0, uses+recordHeader*(min(uses/2, to-from)+1))
	for row := from; row < to; row++ {
		tags := m.posts.Tags.At(row)
		if len(tags) < 2 || m.Dropped.Has(row) {
			continue
		}
		at := len(records)
		records = append(records, 0, uint32(m.posts.WeightOf(row)))
		for _, tag := range tags {
			if n := m.nodeOf[tag]; n != pruned {
				records = append(records, uint32(n))
			}
		}
		nodes := records[at+recordHeader:]
		if len(nodes) < 2 {
			records = records[:at]
			continue
		}
		records[at] = uint32(len(nodes))
		for _, n := range nodes {
			index.offsets[index.ends[n]] = uint32(at)
			index.ends[n]++
		}
	}
	index.records = records
	return index
}

// connect joins each two tags by the number of posts that they share. It works
// out one node's links at a time, so the pairs are never held in memory.
func (indexes postIndexes) connect(ctx context.Context, report progress.Func) (graph louvain.Graph, edges int, err error) {
	graph = make(louvain.Graph, len(indexes[0].starts))
	batches := min(len(graph), 256)
	counters := make([]*linkCounter, parallel.Workers())
	var links, done atomic.Int64
	err = parallel.For(ctx, batches, func(worker, batch int) error {
		if counters[worker] == nil {
			counters[worker] = &linkCounter{shared: make([]uint64, len(graph)), met: make([]uint32, len(graph)+1)}
		}
		for n := batch; n < len(graph); n += batches {
			graph[n] = counters[worker].linksOf(uint32(n), indexes)
			if links.Add(int64(len(graph[n]))) > 2*MaxEdges {
				return fmt.Errorf("the hashtag network has over %d million edges: ask for more uses of a tag, or set a limit on the tags", MaxEdges/1_000_000)
			}
		}
		report.Report("Linking tags", done.Add(1), int64(batches))
		return nil
	})
	return graph, int(links.Load() / 2), err
}

// linkCounter is one worker's scratch space.
type linkCounter struct {
	shared []uint64 // posts shared with each node
	met    []uint32 // the nodes with which any are
	spare  []louvain.Link
}

func (c *linkCounter) linksOf(from uint32, indexes postIndexes) []louvain.Link {
	const ahead, linksPerBlock = 64, 1 << 15
	var sizes [ahead]uint32
	met := 0
	for _, index := range indexes {
		for offsets := range slices.Chunk(index.offsets[index.starts[from]:index.ends[from]], ahead) {
			// The records lie far apart. Touching both ends of many in a row lets them load side by side.
			for i, at := range offsets {
				sizes[i] = index.records[at]
			}
			var last uint32
			for i, at := range offsets {
				last += index.records[at+recordHeader+sizes[i]-1]
			}
			memory.Loaded(last)
			for i, at := range offsets {
				met = c.add(index.records[at+recordHeader:][:sizes[i]], uint64(index.records[at+1]), met)
			}
		}
	}
	if met > len(c.spare) {
		c.spare = make([]louvain.Link, max(met, min(linksPerBlock, len(indexes[0].offsets))))
	}
	links := c.spare[:0:met]
	for _, to := range c.met[:met] {
		if to != from {
			links = append(links, louvain.Link{To: int32(to), Weight: float32(c.shared[to])})
		}
		c.shared[to] = 0
	}
	c.spare = c.spare[met:]
	return links
}

func (c *linkCounter) add(nodes []uint32, weight uint64, met int) int {
	shared, list := c.shared, c.met
	for _, to := range nodes {
		list[met] = to
		if shared[to] == 0 {
			met++
		}
		shared[to] += weight
	}
	return met
}
