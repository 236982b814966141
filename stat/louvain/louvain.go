// Package louvain finds communities in a weighted graph by maximising
// modularity (Blondel, Guillaume, Lambiotte and Lefebvre, 2008).
//
// It adds three things to the original. Only nodes whose neighbourhood has
// changed enough are visited again (after Ozaki, Tezuka and Inaba, 2016). Nodes may move
// again as each level is unfolded (Rotta and Noack, 2011). And a community that
// has fallen apart is split, so none is disconnected.
package louvain

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/base/parallel"
)

// Options steer the search.
type Options struct {
	// Resolution above 1 favours smaller communities, and below 1 larger ones.
	Resolution float64
	// Runs is how many orders of the nodes to try: first the heaviest first, then
	// random ones. The best result is kept. With 0 it falls from 32 on a small graph
	// to 1 on one of half a million edges.
	Runs int
	Seed uint64
}

// DefaultOptions returns the settings that maximise ordinary modularity.
func DefaultOptions() Options { return Options{Resolution: 1, Seed: 1} }

// Partition gives each node a community.
type Partition struct {
	Community   []int32 // numbered from 0 in the order of their first nodes
	Communities int
	Modularity  float64 // at the resolution that was asked for
	Runs        int     // how many were tried
}

// Find partitions the graph. A node without edges is a community of its own.
// The same graph and options give the same result and, if weights are whole
// numbers, the order of a node's links does not matter. It fails only if ctx ends.
func Find(ctx context.Context, g Graph, options Options) (Partition, error) {
	base, links := level{Graph: g, strength: weightsOf(g, nil)}, 0
	for node := range g {
		links += len(g[node])
	}
	total := floats.Sum(base.strength)
	runs := options.Runs
	if runs < 1 {
		const linkBudget, mostRuns = 2_000_000, 32
		runs = min(max(linkBudget/(links+len(g)+1), 1), mostRuns)
	}
	s := search{tally: newTally(len(g)), spare: make([]tally, parallel.Workers())}
	if total > 0 {
		s.penalty = options.Resolution / total
	}
	var best Partition
	for run := range runs {
		if run == 1 {
			s.random = rand.New(rand.NewPCG(options.Seed, 0))
		}
		found := Partition{Runs: runs}
		found.Community, found.Communities = connectedParts(g, s.partition(ctx, base))
		if err := ctx.Err(); err != nil {
			return Partition{}, err
		}
		found.Modularity = modularity(base, found.Community, options.Resolution)
		if run == 0 || found.Modularity > best.Modularity {
			best = found
		}
	}
	return best, nil
}

// level is a graph whose nodes stand for groups of the nodes below. The edges
// inside a group count in its strength only.
type level struct {
	Graph
	strength []float64
}

type search struct {
	random  *rand.Rand // nil takes the heaviest nodes first, which settles in fewest rounds
	penalty float64    // resolution / 2m
	tally   tally
	spare   []tally // of each worker
}

// partition groups the nodes, partitions the graph of those groups, and then
// lets single nodes reconsider.
func (s *search) partition(ctx context.Context, l level) []int32 {
	community, order := identity(len(l.Graph)), s.order(l)
	s.moveNodes(ctx, l, order, community, false)
	groups := groupsOf(community)
	if len(groups) == len(community) || ctx.Err() != nil {
		return community
	}
	merged := s.partition(ctx, fold(ctx, l, community, groups))
	for node, group := range community {
		community[node] = merged[group]
	}
	s.moveNodes(ctx, l, order, community, true)
	return community
}

// order returns the nodes in the order in which to visit them.
func (s *search) order(l level) []int32 {
	order := identity(len(l.Graph))
	if s.random == nil {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(l.strength[b], l.strength[a]), cmp.Compare(a, b)) })
	} else {
		s.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	return order
}

func identity(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(i)
	}
	return list
}

// moveNodes moves nodes to better communities until none wants to go. A node is
// visited again only once its neighbours' moves could have worn away the lead of
// its community over the next best.
func (s *search) moveNodes(ctx context.Context, l level, order, community []int32, settled bool) {
	totals, leads := make([]float64, len(community)), make([]float64, len(community))
	for node, own := range community {
		totals[own] += l.strength[node]
	}
	for moved := true; moved && ctx.Err() == nil; settled = true {
		moved = false
		if settled && len(order) >= manyNodes {
			s.findStayers(ctx, l, community, totals, leads)
		}
		for _, node := range order {
			if leads[node] > 0 {
				continue
			}
			own := community[node]
			community[node], leads[node] = s.bestCommunity(&s.tally, l, node, community, totals)
			totals[own] -= l.strength[node]
			totals[community[node]] += l.strength[node]
			if community[node] != own {
				moved = true
				wearLeads(l.Graph[node], community[node], community, leads)
			}
		}
	}
}

// manyNodes is from where a level is worth all the cores.
const manyNodes = 1 << 14

// findStayers gives their leads to the nodes that are due a visit and would stay, as most would after
// the first round. Nothing moves meanwhile, so the result does not depend on the number of cores.
func (s *search) findStayers(ctx context.Context, l level, community []int32, totals, leads []float64) {
	_ = inBatches(ctx, len(community), func(worker, from, to int) { // the caller looks at ctx
		t := s.spare[worker]
		if t.weight == nil {
			t = newTally(len(s.tally.weight))
		}
		for node := from; node < to; node++ {
			if leads[node] > 0 {
				continue
			}
			if best, lead := s.bestCommunity(&t, l, int32(node), community, totals); best == community[node] {
				leads[node] = lead
			}
		}
		s.spare[worker] = t
	})
}

// wearLeads tells the neighbours outside a community that a node has joined it.
func wearLeads(links []Link, joined int32, community []int32, leads []float64) {
	for _, link := range links {
		if community[link.To] != joined {
			leads[link.To] -= float64(link.Weight)
		}
	}
}

// bestCommunity returns where a node adds most to modularity,
// and by how much that leads. On a tie the node stays, or else takes the lowest number.
func (s *search) bestCommunity(t *tally, l level, node int32, community []int32, totals []float64) (best int32, lead float64) {
	const rounding = 1e-12 // without a margin, two equal choices could alternate for ever
	t.add(l.Graph[node], node, community)
	own, cost := community[node], s.penalty*l.strength[node]
	// The conversions forbid fused arithmetic, which would differ between processors.
	best, bestGain := own, t.weight[own]-float64(cost*(totals[own]-l.strength[node]))+float64(rounding*l.strength[node])
	secondGain := min(bestGain, 0)
	for _, other := range t.drain() {
		switch gain := t.take(other) - float64(cost*totals[other]); {
		case gain < secondGain || other == own:
		case gain > bestGain || gain == bestGain && best != own && other < best:
			best, bestGain, secondGain = other, gain, bestGain
		default:
			secondGain = gain
		}
	}
	return best, bestGain - secondGain
}

// groupsOf renumbers the communities without gaps, and lists the nodes of each.
func groupsOf(community []int32) (groups [][]int32) {
	number := make([]int32, len(community)) // from 1
	for node, old := range community {
		if number[old] == 0 {
			groups = append(groups, nil)
			number[old] = int32(len(groups))
		}
		group := number[old] - 1
		community[node], groups[group] = group, append(groups[group], int32(node))
	}
	return groups
}

// fold returns the level above, with a node for each group.
func fold(ctx context.Context, l level, community []int32, groups [][]int32) level {
	const batches = 64
	above := level{Graph: make(Graph, len(groups)), strength: make([]float64, len(groups))}
	tallies := make([]tally, parallel.Workers())
	// If ctx ends, the level is left without links, and Find gives up.
	_ = parallel.For(ctx, min(batches, len(groups)), func(worker, batch int) error {
		t := tallies[worker]
		if t.weight == nil {
			t = newTally(len(groups))
		}
		for group := batch; group < len(groups); group += batches {
			strength := 0.0
			for _, node := range groups[group] {
				strength += l.strength[node]
				t.add(l.Graph[node], node, community)
			}
			touched := t.drain()
			links := make([]Link, 0, len(touched))
			for _, other := range touched {
				if weight := t.take(other); int(other) != group {
					links = append(links, Link{other, float32(weight)})
				}
			}
			above.Graph[group], above.strength[group] = links, strength
		}
		tallies[worker] = t
		return nil
	})
	return above
}
