// Package louvain finds communities in a weighted graph by maximising
// modularity (Blondel, Guillaume, Lambiotte and Lefebvre, 2008).
//
// It adds three things to the original. Only nodes whose neighbourhood has
// changed are visited again (Ozaki, Tezuka and Inaba, 2016). Nodes may move
// again as each level is unfolded (Rotta and Noack, 2011). And a community that
// has fallen apart is split, so none is disconnected.
package louvain

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Options steer the search.
type Options struct {
	// Resolution above 1 favours smaller communities, and below 1 larger ones.
	Resolution float64
	// Runs is how many orders of the nodes to try; the best result is kept. With
	// 0 it falls from 32 on a small graph to 1 on one of half a million edges.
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
	base, total, links := level{Graph: g, strength: make([]float64, len(g))}, 0.0, 0
	for node := range g {
		sum := 0.0
		for _, link := range g[node] {
			sum += float64(link.Weight)
		}
		base.strength[node] = sum
		total += sum
		links += len(g[node])
	}
	runs := options.Runs
	if runs < 1 {
		const linkBudget, mostRuns = 2_000_000, 32
		runs = min(max(linkBudget/(links+len(g)+1), 1), mostRuns)
	}
	s := search{random: rand.New(rand.NewPCG(options.Seed, 0)), tally: newTally(len(g))}
	if total > 0 {
		s.penalty = options.Resolution / total
	}
	var best Partition
	for run := range runs {
		found := Partition{Runs: runs}
		found.Community, found.Communities = connectedParts(g, s.partition(ctx, base))
		if err := ctx.Err(); err != nil {
			return Partition{}, err
		}
		found.Modularity = modularity(g, found.Community, options.Resolution)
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
	random  *rand.Rand
	penalty float64 // resolution / 2m
	tally   tally
}

// partition groups the nodes, partitions the graph of those groups, and then
// lets single nodes reconsider.
func (s *search) partition(ctx context.Context, l level) []int32 {
	community := make([]int32, len(l.Graph))
	for node := range community {
		community[node] = int32(node)
	}
	s.moveNodes(ctx, l, community)
	groups := groupsOf(community)
	if len(groups) == len(community) || ctx.Err() != nil {
		return community
	}
	merged := s.partition(ctx, s.fold(l, community, groups))
	for node, group := range community {
		community[node] = merged[group]
	}
	s.moveNodes(ctx, l, community)
	return community
}

// moveNodes moves nodes to better communities until none is waiting for a visit.
func (s *search) moveNodes(ctx context.Context, l level, community []int32) {
	totals := make([]float64, len(community))
	waiting := make([]bool, len(community))
	var round, next []int32
	for node, own := range community {
		totals[own] += l.strength[node]
		if len(l.Graph[node]) > 0 {
			waiting[node], round = true, append(round, int32(node))
		}
	}
	for ; len(round) > 0; round, next = next, round[:0] {
		s.random.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		for visit, node := range round {
			if visit%1024 == 0 && ctx.Err() != nil {
				return
			}
			waiting[node] = false
			own := community[node]
			totals[own] -= l.strength[node]
			best := s.bestCommunity(l, node, community, totals)
			totals[best] += l.strength[node]
			if best == own {
				continue
			}
			community[node] = best
			for _, link := range l.Graph[node] {
				if !waiting[link.To] && community[link.To] != best {
					waiting[link.To], next = true, append(next, link.To)
				}
			}
		}
		slices.Sort(next) // forget the order of the links
	}
}

// bestCommunity returns where a node, taken out of totals, adds most to
// modularity. It stays put on a tie, or else takes the lowest number.
func (s *search) bestCommunity(l level, node int32, community []int32, totals []float64) int32 {
	const rounding = 1e-12 // without a margin, two equal choices could alternate for ever
	s.tally.add(l.Graph[node], node, community)
	own, cost := community[node], s.penalty*l.strength[node]
	// The conversions forbid fused arithmetic, which would differ between processors.
	best, bestGain := own, s.tally.weight[own]-float64(cost*totals[own])+float64(rounding*l.strength[node])
	for _, other := range s.tally.drain() {
		gain := s.tally.take(other) - float64(cost*totals[other])
		if gain > bestGain || gain == bestGain && best != own && other < best {
			best, bestGain = other, gain
		}
	}
	return best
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
func (s *search) fold(l level, community []int32, groups [][]int32) level {
	above := level{Graph: make(Graph, len(groups)), strength: make([]float64, len(groups))}
	for group, nodes := range groups {
		for _, node := range nodes {
			above.strength[group] += l.strength[node]
			s.tally.add(l.Graph[node], node, community)
		}
		touched := s.tally.drain()
		links := make([]Link, 0, len(touched))
		for _, other := range touched {
			if weight := s.tally.take(other); int(other) != group {
				links = append(links, Link{other, float32(weight)})
			}
		}
		above.Graph[group] = links
	}
	return above
}

// tally sums the weights of links by the community that they lead to.
type tally struct {
	weight  []float64
	touched []int32
	count   int
}

func newTally(communities int) tally {
	return tally{weight: make([]float64, communities), touched: make([]int32, communities+1)}
}

func (t *tally) add(links []Link, from int32, community []int32) {
	weight, touched, count := t.weight, t.touched, t.count
	for _, link := range links {
		if link.To == from || link.Weight <= 0 {
			continue
		}
		// Writing first and counting after spares a branch that cannot be predicted.
		to := community[link.To]
		touched[count] = to
		if math.Float64bits(weight[to]) == 0 {
			count++
		}
		weight[to] += float64(link.Weight)
	}
	t.count = count
}

// drain returns the communities that have weight. The caller must take each.
func (t *tally) drain() []int32 {
	touched := t.touched[:t.count]
	t.count = 0
	return touched
}

func (t *tally) take(community int32) float64 {
	weight := t.weight[community]
	t.weight[community] = 0
	return weight
}
