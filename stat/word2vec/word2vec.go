// Package word2vec learns a vector for each word from the company that it
// keeps, by negative sampling (Mikolov, Sutskever, Chen, Corrado and Dean, 2013).
package word2vec

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
)

// Model says what predicts what.
type Model string

// The two models.
const (
	CBOW     Model = "cbow"     // the mean of the surrounding words predicts a word
	SkipGram Model = "skipgram" // each surrounding word predicts it alone
)

// Options steer the training.
type Options struct {
	Model      Model
	Dimensions int
	Window     int // how far the surrounding words reach on each side, at most
	Negatives  int // how many random words each true one is set against
	MinCount   int // a rarer word is left out and has no vector
	Epochs     int
	Rate       float64 // the learning rate at the start; it falls evenly to nearly 0
	Sample     float64 // words with a larger share of the corpus are thinned out; 0 keeps all
	Seed       uint64
	// Threads above 1 share the vectors without locks, as in the original program.
	// That is a deliberate data race, and the result then varies a little.
	Threads int
	// Progress, if set, is told how many sentences have been read, by any thread.
	Progress func(done, total int64)
}

// DefaultOptions returns the customary settings, on one thread.
func DefaultOptions() Options {
	return Options{
		Model: CBOW, Dimensions: 100, Window: 5, Negatives: 5, MinCount: 5, Epochs: 5,
		Rate: 0.05, Sample: 0.001, Seed: 1, Threads: 1,
	}
}

// Validate reports a setting that cannot be trained with.
func (o Options) Validate() error {
	switch {
	case o.Model != CBOW && o.Model != SkipGram:
		return errors.New("the word2vec model must be cbow or skipgram")
	case min(o.Dimensions, o.Window, o.Negatives) < 1 || max(o.Dimensions, o.Window, o.Negatives) > 1000:
		return errors.New("dimensions, window and negatives must be from 1 to 1000")
	case min(o.MinCount, o.Epochs, o.Threads) < 1:
		return errors.New("the minimum count, epochs and threads must be at least 1")
	case !(o.Rate > 0 && o.Rate <= 1):
		return errors.New("the learning rate must be above 0 and at most 1")
	case !(o.Sample >= 0 && o.Sample <= 1):
		return errors.New("the sampling threshold must be from 0 to 1")
	}
	return nil
}

// Corpus is sentences of words numbered from 0, stored end to end.
type Corpus struct {
	words []int32
	ends  []int
}

// Grow makes room for so many more sentences and words.
func (c *Corpus) Grow(sentences, words int) {
	c.ends, c.words = slices.Grow(c.ends, sentences), slices.Grow(c.words, words)
}

// Add appends a sentence.
func (c *Corpus) Add(sentence ...int32) {
	c.words = append(c.words, sentence...)
	c.ends = append(c.ends, len(c.words))
}

// Words returns the length of all sentences together.
func (c *Corpus) Words() int { return len(c.words) }

func (c *Corpus) sentence(i int) []int32 {
	if i == 0 {
		return c.words[:c.ends[0]]
	}
	return c.words[c.ends[i-1]:c.ends[i]]
}

// Train learns the vectors. On one thread, the same corpus and options give the same result.
func Train(ctx context.Context, corpus *Corpus, options Options) (*Vectors, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(corpus.words, func(word int32) bool { return word < 0 }) {
		return nil, errors.New("a word has a negative number")
	}
	n := newNetwork(corpus, options)
	const batch = 1024
	sentences := int64(len(corpus.ends))
	total := sentences * int64(options.Epochs)
	var claimed atomic.Int64
	var threads sync.WaitGroup
	for thread := range options.Threads {
		threads.Go(func() {
			t := newTrainer(n, rand.NewPCG(options.Seed, uint64(thread)+1))
			for from := claimed.Add(batch) - batch; from < total && ctx.Err() == nil; from = claimed.Add(batch) - batch {
				to := min(from+batch, total)
				for i := from; i < to; i++ {
					t.learn(corpus.sentence(int(i%sentences)), float32(options.Rate*(1-0.996*float64(i)/float64(total))))
				}
				if options.Progress != nil {
					options.Progress(to, total)
				}
			}
		})
	}
	threads.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(n.input.values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }) {
		return nil, errors.New("training diverged: lower the learning rate")
	}
	return &Vectors{rowOf: n.rowOf, matrix: n.input}, nil
}
