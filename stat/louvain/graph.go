package louvain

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
func Modularity(g Graph, community []int32) float64 { return modularity(g, community, 1) }

func modularity(g Graph, community []int32, resolution float64) float64 {
	var inside, total, expected float64
	strength := make([]float64, len(g))
	for node, links := range g {
		own, sum := community[node], 0.0
		for _, link := range links {
			sum += float64(link.Weight)
			if community[link.To] == own {
				inside += float64(link.Weight)
			}
		}
		strength[own] += sum
		total += sum
	}
	if total == 0 {
		return 0
	}
	for _, s := range strength {
		expected += float64(s * s)
	}
	return (inside - resolution*expected/total) / total
}

// connectedParts splits each community into its connected parts, which never
// lowers modularity, and numbers them in the order of their first nodes.
func connectedParts(g Graph, community []int32) (part []int32, parts int) {
	const taken = -1
	waiting := append([]int32(nil), community...)
	part = make([]int32, len(g))
	var stack []int32
	for first, own := range waiting {
		if own == taken {
			continue
		}
		waiting[first] = taken
		for stack = append(stack, int32(first)); len(stack) > 0; {
			node := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			part[node] = int32(parts)
			for _, link := range g[node] {
				if waiting[link.To] == own {
					waiting[link.To] = taken
					stack = append(stack, link.To)
				}
			}
		}
		parts++
	}
	return part, parts
}
