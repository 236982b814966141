package louvain_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"

	"github.com/throng/throng/stat/louvain"
)

func find(tb testing.TB, g louvain.Graph, options louvain.Options) louvain.Partition {
	tb.Helper()
	found, err := louvain.Find(tb.Context(), g, options)
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

// The expected values were computed by igraph; the file names the version.
func TestAgainstIgraph(t *testing.T) {
	var oracle struct {
		Cases []struct {
			Name       string
			Nodes      int
			Edges      [][3]int
			Partition  []int32
			Modularity float64
			Louvain    struct{ Median float64 }
		}
	}
	text, err := os.ReadFile("testdata/modularity.json")
	err = errors.Join(err, json.Unmarshal(text, &oracle))
	if err != nil || len(oracle.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range oracle.Cases {
		t.Run(c.Name, func(t *testing.T) {
			g := make(louvain.Graph, c.Nodes)
			for _, edge := range c.Edges {
				g.Connect(edge[0], edge[1], float32(edge[2]))
			}
			if got := louvain.Modularity(g, c.Partition); math.Abs(got-c.Modularity) > 1e-12 {
				t.Errorf("modularity of the given partition is %v, want %v", got, c.Modularity)
			}
			for seed := range uint64(3) {
				found := find(t, g, louvain.Options{Resolution: 1, Seed: seed})
				if found.Modularity < c.Louvain.Median-1e-12 || found.Modularity != louvain.Modularity(g, found.Community) {
					t.Errorf("seed %d found modularity %v; igraph's median is %v", seed, found.Modularity, c.Louvain.Median)
				}
			}
		})
	}
}

func plantedGraph(random *rand.Rand, nodes, edges, groups int) louvain.Graph {
	g := make(louvain.Graph, nodes)
	for range edges {
		a, b := random.IntN(nodes), random.IntN(nodes)
		if random.IntN(3) > 0 {
			b = (b/groups*groups + a%groups) % nodes
		}
		g.Connect(a, b, float32(1+random.IntN(3)))
	}
	return g
}

// parts counts the connected parts of the communities.
func parts(g louvain.Graph, community []int32) (count int) {
	seen := make([]bool, len(g))
	var visit func(node int32)
	visit = func(node int32) {
		seen[node] = true
		for _, link := range g[node] {
			if !seen[link.To] && community[link.To] == community[node] {
				visit(link.To)
			}
		}
	}
	for node := range g {
		if !seen[node] {
			count++
			visit(int32(node))
		}
	}
	return count
}

func TestCommunitiesAreConnectedAndRepeatable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		nodes := 1 + random.IntN(300)
		g, options := plantedGraph(random, nodes, random.IntN(3*nodes), 5), louvain.Options{Resolution: 1, Runs: 1}
		found := find(t, g, options)
		if got := parts(g, found.Community); got != found.Communities {
			t.Fatalf("%d communities are in %d parts", found.Communities, got)
		}
		for _, links := range g {
			random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
		}
		if again := find(t, g, options); !reflect.DeepEqual(again, found) {
			t.Fatalf("reordering the links changed %v to %v", found, again)
		}
	}
}

func TestResolutionSetsTheSize(t *testing.T) {
	g := plantedGraph(rand.New(rand.NewPCG(1, 1)), 200, 3000, 5)
	count := func(resolution float64) int { return find(t, g, louvain.Options{Resolution: resolution}).Communities }
	if low, plain, high := count(0.05), count(1), count(8); low != 1 || plain != 5 || high <= 5 {
		t.Errorf("%d, %d and %d communities, want 1, 5 and more", low, plain, high)
	}
}

func TestEmptyGraphAndEndedContext(t *testing.T) {
	if found := find(t, nil, louvain.DefaultOptions()); found.Communities != 0 || found.Modularity != 0 {
		t.Errorf("an empty graph gave %+v", found)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := louvain.Find(ctx, make(louvain.Graph, 3), louvain.DefaultOptions()); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func ExampleFind() {
	twoTriangles := make(louvain.Graph, 6)
	for _, edge := range [][2]int{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 3}} {
		twoTriangles.Connect(edge[0], edge[1], 1)
	}
	found, _ := louvain.Find(context.Background(), twoTriangles, louvain.DefaultOptions())
	fmt.Printf("%v %.3f\n", found.Community, found.Modularity)
	// Output: [0 0 0 1 1 1] 0.357
}

func BenchmarkFind(b *testing.B) {
	g := plantedGraph(rand.New(rand.NewPCG(1, 1)), 50_000, 2_000_000, 30)
	for b.Loop() {
		find(b, g, louvain.DefaultOptions())
	}
}
