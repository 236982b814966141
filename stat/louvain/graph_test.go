package louvain

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// The expected parts are gonum's connected components.
func TestAnyCommunitiesAreSplitIntoTheirConnectedParts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		nodes := 2 + random.IntN(100)
		g, community, within := make(Graph, nodes), make([]int32, nodes), simple.NewUndirectedGraph()
		for node := range g {
			community[node] = random.Int32N(2)
			within.AddNode(simple.Node(node))
		}
		for range random.IntN(3 * nodes) {
			a, b := random.IntN(nodes), random.IntN(nodes)
			g.Connect(a, b, 1)
			if a != b && community[a] == community[b] {
				within.SetEdge(simple.Edge{F: simple.Node(a), T: simple.Node(b)})
			}
		}
		want := topo.ConnectedComponents(within)
		part, parts := connectedParts(g, community)
		if parts != len(want) {
			t.Fatalf("%d parts, want %d", parts, len(want))
		}
		for _, component := range want {
			for _, node := range component {
				if part[node.ID()] != part[component[0].ID()] {
					t.Fatalf("nodes %d and %d are connected, but in different parts", node.ID(), component[0].ID())
				}
			}
		}
	}
}
