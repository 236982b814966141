package word2vec

import (
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
)

// Vectors holds what was learned.
type Vectors struct {
	rowOf  []int32
	matrix matrix
}

// Len returns how many words have a vector.
func (v *Vectors) Len() int { return len(v.matrix.values) / v.matrix.width }

// Of returns the vector of a word, or nil if the word was too rare.
func (v *Vectors) Of(word int32) []float32 {
	if word < 0 || int(word) >= len(v.rowOf) || v.rowOf[word] == tooRare {
		return nil
	}
	return v.matrix.row(v.rowOf[word])
}

// Group stands for a set of words by the mean of their unit vectors.
type Group struct {
	Words int // how many of them have a vector
	mean  []float64
}

// Group gathers the words that have a vector.
func (v *Vectors) Group(words ...int32) Group {
	group := Group{mean: make([]float64, v.matrix.width)}
	for _, word := range words {
		vector := v.Of(word)
		length := float64(blas32.Nrm2(blas32.Vector{N: len(vector), Inc: 1, Data: vector}))
		if length == 0 {
			continue
		}
		for i, value := range vector {
			group.mean[i] += float64(value) / length
		}
		group.Words++
	}
	floats.Scale(1/float64(max(group.Words, 1)), group.mean)
	return group
}

// Similarity returns the mean cosine over all pairs of a word from each group,
// which equals the dot product of their means. It is 0 if either is empty.
func Similarity(a, b Group) float64 { return floats.Dot(a.mean, b.mean) }
