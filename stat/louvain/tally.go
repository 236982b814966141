package louvain

import "math"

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
