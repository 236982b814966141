package word2vec

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/gonum"
)

const tooRare = -1

type matrix struct {
	values []float32
	width  int
}

func (m matrix) row(i int32) []float32 { return m.values[int(i)*m.width:][:m.width] }

func dot(x, y []float32) float32 { return gonum.Implementation{}.Sdot(len(x), x, 1, y, 1) }

func addScaled(to []float32, scale float32, x []float32) {
	gonum.Implementation{}.Saxpy(len(x), scale, x, 1, to, 1)
}

// network is what the threads share. It has a row for each word that is common enough.
type network struct {
	Options
	rowOf         []int32
	input, output matrix
	keep          []float32 // the chance that a use of the word survives thinning
	noise         aliasTable
	sigmoid       [sigmoidSteps]float32
}

// The logistic function is tabulated over ±sigmoidReach, and flat beyond.
const sigmoidSteps, sigmoidReach = 1024, 6

func newNetwork(corpus *Corpus, options Options) *network {
	n := &network{Options: options}
	counts, total := n.chooseWords(corpus)
	n.keep = make([]float32, len(counts))
	for row, count := range counts {
		n.keep[row] = 1
		if ratio := options.Sample * total / count; ratio > 0 {
			n.keep[row] = float32(math.Sqrt(ratio) + ratio)
		}
		counts[row] = math.Pow(count, 0.75)
	}
	n.noise = newAliasTable(counts)

	size := len(counts) * options.Dimensions
	n.input, n.output = matrix{make([]float32, size), options.Dimensions}, matrix{make([]float32, size), options.Dimensions}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	for i := range n.input.values {
		n.input.values[i] = (2*random.Float32() - 1) / float32(options.Dimensions)
	}
	for i := range n.sigmoid {
		n.sigmoid[i] = float32(1 / (1 + math.Exp(sigmoidReach*(1-2*(float64(i)+0.5)/sigmoidSteps))))
	}
	return n
}

// chooseWords fills rowOf, and returns the count of each row and their sum.
func (n *network) chooseWords(corpus *Corpus) (counts []float64, total float64) {
	var uses []int
	for _, word := range corpus.words {
		if missing := int(word) + 1 - len(uses); missing > 0 {
			uses = append(uses, make([]int, missing)...)
		}
		uses[word]++
	}
	n.rowOf = make([]int32, len(uses))
	for word, count := range uses {
		n.rowOf[word] = tooRare
		if count >= n.MinCount {
			n.rowOf[word], counts = int32(len(counts)), append(counts, float64(count))
			total += float64(count)
		}
	}
	return counts, total
}

func (n *network) logistic(x float32) float32 {
	switch {
	case x >= sigmoidReach:
		return 1
	case x > -sigmoidReach:
		return n.sigmoid[min(int((x+sigmoidReach)*(sigmoidSteps/2.0/sigmoidReach)), sigmoidSteps-1)]
	}
	return 0
}

// trainer is one thread's scratch space.
type trainer struct {
	*network
	random           rand.PCG
	rows, targets    []int32
	products         []float32
	hidden, gradient []float32
}

func newTrainer(n *network, random *rand.PCG) *trainer {
	return &trainer{
		network: n, random: *random, targets: make([]int32, n.Negatives+1), products: make([]float32, n.Negatives+1),
		hidden: make([]float32, n.Dimensions), gradient: make([]float32, n.Dimensions),
	}
}

func (t *trainer) learn(sentence []int32, rate float32) {
	rows := t.rows[:0]
	for _, word := range sentence {
		if row := t.rowOf[word]; row != tooRare && float32(t.random.Uint64()>>40) < t.keep[row]*(1<<24) {
			rows = append(rows, row)
		}
	}
	t.rows = rows
	if len(rows) < 2 {
		return
	}
	for i, row := range rows {
		reach := 1 + int(t.random.Uint64()>>32*uint64(t.Window)>>32)
		sides := [2][]int32{rows[max(i-reach, 0):i], rows[i+1 : min(i+1+reach, len(rows))]}
		if t.Model == CBOW {
			t.learnFromMean(row, sides, rate)
		} else {
			t.learnFromEach(row, sides, rate)
		}
	}
}

func (t *trainer) learnFromMean(row int32, sides [2][]int32, rate float32) {
	clear(t.hidden)
	share := 1 / float32(len(sides[0])+len(sides[1]))
	for _, side := range sides {
		for _, other := range side {
			addScaled(t.hidden, share, t.input.row(other))
		}
	}
	t.predict(row, t.hidden, rate)
	for _, side := range sides {
		for _, other := range side {
			addScaled(t.input.row(other), 1, t.gradient)
		}
	}
}

func (t *trainer) learnFromEach(row int32, sides [2][]int32, rate float32) {
	for _, side := range sides {
		for _, other := range side {
			t.predict(row, t.input.row(other), rate)
			addScaled(t.input.row(other), 1, t.gradient)
		}
	}
}

// predict teaches the output vectors to tell the true word from random ones,
// given hidden, and leaves in t.gradient how hidden should change.
func (t *trainer) predict(row int32, hidden []float32, rate float32) {
	targets := t.targets[:1]
	targets[0] = row
	for range t.Negatives {
		if other := t.noise.draw(t.random.Uint64()); other != row {
			targets = append(targets, other)
		}
	}
	// All products come before any update, so that the rows load from memory side by side.
	for i, target := range targets {
		t.products[i] = dot(hidden, t.output.row(target))
	}
	clear(t.gradient)
	truth := float32(1)
	for i, target := range targets {
		step := rate * (truth - t.logistic(t.products[i]))
		addScaled(t.gradient, step, t.output.row(target))
		addScaled(t.output.row(target), step, hidden)
		truth = 0
	}
}
