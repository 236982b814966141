package topics

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/progress"
	"github.com/throng/throng/stat/word2vec"
)

// Corpus says what word2vec is trained on. Each row is one sentence.
type Corpus string

// The corpora.
const (
	TextCorpus Corpus = "text" // a post's words, then any of its tags that the text lacks
	TagCorpus  Corpus = "tags" // its tags alone
)

// SimilarityOptions say how word2vec is trained. Epochs and Threads may be 0, which
// gives a small corpus more epochs and one thread, so that its result repeats exactly.
type SimilarityOptions struct {
	Corpus Corpus
	word2vec.Options
}

// DefaultSimilarityOptions returns the customary settings of word2vec, on the posts' texts.
func DefaultSimilarityOptions() SimilarityOptions {
	options := word2vec.DefaultOptions()
	options.Epochs, options.Threads = 0, 0
	return SimilarityOptions{Corpus: TextCorpus, Options: options}
}

// Validate reports a setting that makes no sense.
func (o SimilarityOptions) Validate() error {
	if o.Corpus != TextCorpus && o.Corpus != TagCorpus {
		return errors.New("the corpus must be text or tags")
	}
	return o.suitedTo(0).Validate()
}

func (o SimilarityOptions) suitedTo(words int) word2vec.Options {
	const enoughWords, fewestEpochs, mostEpochs = 10_000_000, 5, 50
	options := o.Options
	if options.Epochs == 0 {
		options.Epochs = min(max(enoughWords/max(words, 1), fewestEpochs), mostEpochs)
	}
	if options.Threads == 0 {
		options.Threads = 1
		if words*options.Epochs > enoughWords {
			options.Threads = parallel.Workers()
		}
	}
	options.Threads = min(options.Threads, parallel.Workers())
	return options
}

// Similarity is the community semantic similarity (CSS) of the largest topics:
// the mean cosine between the vectors of the tags of two topics.
type Similarity struct {
	Words      int `json:"words"`
	Vocabulary int `json:"vocabulary"`
	Epochs     int `json:"epochs"`
	// Topics leaves out any topic with fewer than two vectors, whose intra-CSS would be 1.
	Topics []TopicSimilarity `json:"topics"`
	// MeanIntra and MeanInter are over Topics. They are nil if there are too few.
	MeanIntra *float64 `json:"mean_intra"`
	MeanInter *float64 `json:"mean_inter"`
}

// TopicSimilarity is a row of the paper's Table 4. The inter-CSS is nil if no other topic has a row.
type TopicSimilarity struct {
	Topic     int       `json:"topic"`
	Label     string    `json:"label"`
	Vectors   int       `json:"vectors"` // how many of its tags have one
	Intra     float64   `json:"intra"`
	MaxInter  *float64  `json:"max_inter"`
	MinInter  *float64  `json:"min_inter"`
	MeanInter *float64  `json:"mean_inter"`
	CSS       []float64 `json:"css"` // with each topic of the table, in order
}

// Similarity trains word2vec on the posts and compares the largest topics.
func (m *Model) Similarity(ctx context.Context, options SimilarityOptions, report progress.Func) (*Similarity, error) {
	report.Report("Gathering words", 0, 0)
	corpus, err := m.corpus(ctx, options.Corpus)
	if err != nil {
		return nil, err
	}
	training := options.suitedTo(corpus.Words())
	training.Progress = func(done, total int64) { report.Report("Training word2vec", done, total) }
	vectors, err := word2vec.Train(ctx, corpus, training)
	if err != nil {
		return nil, err
	}
	table := &Similarity{Words: corpus.Words(), Vocabulary: vectors.Len(), Epochs: training.Epochs, Topics: []TopicSimilarity{}}
	var groups []word2vec.Group
	for i, topic := range m.Largest() {
		if group := vectors.Group(m.topics[i].nodes...); group.Words >= 2 {
			groups = append(groups, group)
			table.Topics = append(table.Topics, TopicSimilarity{Topic: topic.Number, Label: topic.Label, Vectors: group.Words})
		}
	}
	table.compare(groups)
	return table, nil
}

func (s *Similarity) compare(groups []word2vec.Group) {
	var intra, inter []float64
	for i := range s.Topics {
		row := &s.Topics[i]
		for _, other := range groups {
			row.CSS = append(row.CSS, round.To(word2vec.Similarity(groups[i], other), 6))
		}
		row.Intra = row.CSS[i]
		others := slices.Concat(row.CSS[:i], row.CSS[i+1:])
		if len(others) > 0 {
			row.MaxInter, row.MinInter, row.MeanInter = new(slices.Max(others)), new(slices.Min(others)), mean(others)
		}
		intra, inter = append(intra, row.Intra), append(inter, others...)
	}
	s.MeanIntra, s.MeanInter = mean(intra), mean(inter)
}

func mean(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	return new(round.To(stat.Mean(values, nil), 6))
}
