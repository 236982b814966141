package louvain

import (
	"context"
	"slices"

	"github.com/throng/throng/internal/base/parallel"
)

// Link is one end of an undirected edge. Its weight must be positive.
type Link struct {
	To     int32
	Weight float32
}

// Graph lists the links of each node, in any order. An edge appears at both of
// its ends, so a loop appears twice at its node.
type Graph [][]Link

// Connect adds an edge.
func (g Graph) Connect(a, b int, weight float32) {
	g[a] = append(g[a], Link{int32(b), weight})
	g[b] = append(g[b], Link{int32(a), weight})
}

// Modularity returns Newman's Q of a partition whose communities are numbered
// below len(g). With m the total edge weight and k a node's weighted degree,
//
//	Q = 1/2m · Σij (Aij - ki kj / 2m) δ(ci, cj)
//
// It is 0 for a graph without edges.
func Modularity(g Graph, community []int32) float64 {
	return modularity(level{g, weightsOf(g, nil)}, community, 1)
}

func modularity(l level, community []int32, resolution float64) float64 {
	var inside, total, expected float64
	strength := make([]float64, len(l.Graph))
	for node, within := range weightsOf(l.Graph, community) {
		strength[community[node]] += l.strength[node]
		inside, total = inside+within, total+l.strength[node]
	}
	if total == 0 {
		return 0
	}
	for _, s := range strength {
		expected += float64(s * s)
	}
	return (inside - resolution*expected/total) / total
}

// inBatches spreads the nodes over the cores, a few at a time, since some have most of the links.
func inBatches(ctx context.Context, nodes int, do func(worker, from, to int)) error {
	const batch = 256
	if nodes < manyNodes {
		do(0, 0, nodes)
		return nil
	}
	return parallel.For(ctx, (nodes+batch-1)/batch, func(worker, i int) error {
		do(worker, i*batch, min((i+1)*batch, nodes))
		return nil
	})
}

// weightsOf returns the weight of each node's links or, given communities, of those within its own.
func weightsOf(g Graph, community []int32) []float64 {
	weights := make([]float64, len(g))
	_ = inBatches(context.Background(), len(g), func(_, from, to int) { // nothing ends it
		for node := from; node < to; node++ {
			sum := 0.0
			for _, link := range g[node] {
				if community == nil || community[link.To] == community[node] {
					sum += float64(link.Weight)
				}
			}
			weights[node] = sum
		}
	})
	return weights
}

// connectedParts splits each community into its connected parts, which never
// lowers modularity, and numbers them in the order of their first nodes.
func connectedParts(g Graph, community []int32) (part []int32, parts int) {
	part = slices.Repeat([]int32{-1}, len(g))
	groups := groupsOf(community)
	parallel.Each(len(groups), func(group int) {
		nodes := groups[group]
		// Most nodes have a link into the first part among their own first few. Those that join it
		// in a second pass are the only ones that can lead to more.
		part[nodes[0]] = nodes[0]
		var stack []int32
		for range 2 {
			stack = stack[:0]
			for _, node := range nodes {
				if part[node] < 0 && slices.ContainsFunc(g[node], func(l Link) bool { return int(community[l.To]) == group && part[l.To] == nodes[0] }) {
					part[node], stack = nodes[0], append(stack, node)
				}
			}
		}
		for _, first := range nodes {
			if part[first] < 0 {
				part[first], stack = first, append(stack, first)
			}
			for len(stack) > 0 {
				node := stack[len(stack)-1]
				stack = stack[:len(stack)-1]
				for _, link := range g[node] {
					if int(community[link.To]) == group && part[link.To] < 0 {
						part[link.To], stack = part[node], append(stack, link.To)
					}
				}
			}
		}
	})
	return part, len(groupsOf(part))
}
