package main

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

type topicsCommand struct {
	methodFlags
	options                throng.TopicsOptions
	networkPath, postsPath string
}

func newTopicsCommand() *cobra.Command {
	c := &topicsCommand{options: throng.DefaultTopicsOptions()}
	c.out = outputFlags{
		series:  report.TopicsSeries(),
		formats: []report.Format{report.FormatTable, report.FormatJSON, report.FormatCSV, report.FormatHTML},
	}
	cmd := &cobra.Command{
		Use:   "topics FILE...",
		Short: "Find what the posts are about, as communities of hashtags",
		Long: `Join hashtags by the posts that they share, split that network into communities with
the Louvain method, and label each as a topic. With --similarity, train word2vec on
the posts and measure how alike in meaning the tags of each topic are.`,
		Example: `  throng topics posts.csv
  throng topics posts.csv --similarity
  throng topics posts.csv --network tags.graphml --posts post-topics.csv`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.networkPath, "network", "", "also write the hashtag network to a GraphML `FILE`, for Gephi")
	flags.StringVar(&c.postsPath, "posts", "", "also write each post's time, place and topics to a CSV `FILE` that only you can read")
	flags.BoolVar(&c.options.Similarity, "similarity", false, "train word2vec and compare the topics")
	registerTopicModel(cmd, &c.options.Model)
	registerWord2Vec(cmd, &c.options.Word2Vec)
	c.register(cmd)
	return cmd
}

func registerTopicModel(cmd *cobra.Command, o *throng.TopicModelOptions) {
	flags := cmd.Flags()
	flags.Float64Var(&o.Sigmas, "sigmas", o.Sigmas, "drop authors over `N` standard deviations above the mean of posts per author")
	flags.BoolVar(&o.KeepHeavyPosters, "keep-heavy-posters", false, "drop no author")
	flags.IntVar(&o.MinTagUses, "min-tag-uses", o.MinTagUses, "leave out tags used in under `N` posts")
	flags.IntVar(&o.MaxTags, "max-tags", o.MaxTags, "keep only the `N` most used tags (default: all)")
	flags.Float64Var(&o.Resolution, "resolution", o.Resolution, "a `NUMBER` above 1 gives smaller topics, below 1 larger ones")
	flags.IntVar(&o.Runs, "runs", o.Runs, "keep the best of `N` runs of Louvain (default: from 32 on a small network to 1 on a large one)")
	flags.Uint64Var(&o.Seed, "seed", o.Seed, "the `SEED` of all random choices")
	flags.IntVar(&o.Topics, "topics", o.Topics, "take the `N` topics with most posts")
	flags.IntVar(&o.TopTags, "top-tags", o.TopTags, "list `N` tags of each topic")
}

func registerWord2Vec(cmd *cobra.Command, o *throng.SimilarityOptions) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.Corpus), "corpus", string(o.Corpus), "word2vec: the `CORPUS` to train on, text or tags")
	flags.StringVar((*string)(&o.Model), "model", string(o.Model), "word2vec: the `MODEL`, cbow or skipgram")
	flags.IntVar(&o.Dimensions, "dimensions", o.Dimensions, "word2vec: the `LENGTH` of a vector")
	flags.IntVar(&o.Window, "window", o.Window, "word2vec: look at up to `N` words on each side")
	flags.IntVar(&o.Negatives, "negatives", o.Negatives, "word2vec: set each word against `N` random ones")
	flags.IntVar(&o.MinCount, "min-count", o.MinCount, "word2vec: leave out words used under `N` times")
	flags.IntVar(&o.Epochs, "epochs", o.Epochs, "word2vec: read the corpus `N` times (default: from 50 on a small corpus to 5 on a large one)")
	flags.Float64Var(&o.Rate, "learning-rate", o.Rate, "word2vec: the learning `RATE` at the start")
	flags.Float64Var(&o.Sample, "sample", o.Sample, "word2vec: thin out words with over this `SHARE` of the corpus; 0 keeps all")
	flags.IntVar(&o.Threads, "threads", o.Threads, "word2vec: train on `N` cores; only 1 repeats exactly (default: 1 on a small corpus, else all)")
	complete(cmd, "corpus", []string{"text", "tags"})
	complete(cmd, "model", []string{"cbow", "skipgram"})
}

func (c *topicsCommand) run(cmd *cobra.Command, paths []string) error {
	series, options := c.out.options.Series, c.options
	options.Word2Vec.Seed = options.Model.Seed
	options.KeepEdges = c.networkPath != "" || series == "edges" || bundleFolder(cmd) != ""
	options.Similarity = options.Similarity || series == "similarity" || series == "css"
	cmd.Flags().Visit(func(flag *pflag.Flag) { // a setting of word2vec asks for word2vec
		options.Similarity = options.Similarity || strings.HasPrefix(flag.Usage, "word2vec:")
	})
	if err := options.Validate(); err != nil {
		return usageError{err}
	}
	if err := c.checkExtraFiles(paths); err != nil {
		return err
	}
	return c.methodFlags.run(cmd, paths, options.Load(), func(data *throng.Data, progress throng.Progress) (*throng.Result, report.Document, error) {
		options.Progress = progress
		result, err := throng.Topics(cmd.Context(), data, options)
		if err != nil {
			return nil, report.Document{}, err
		}
		write := func(path string, mode fs.FileMode, form func(io.Writer, *throng.TopicsResult) error) error {
			if path == "" {
				return nil
			}
			return writeWhole(cmd.Context(), path, mode, func(w io.Writer) error { return form(w, result) })
		}
		err = cmp.Or(write(c.networkPath, 0o666, report.WriteGraphML), write(c.postsPath, 0o600, report.WritePostTopics))
		return &result.Result, report.Topics(result, data, int(c.top)), err
	})
}

// checkExtraFiles finds, before any long work, whether --network and --posts
// can be written without replacing an input or another output.
func (c *topicsCommand) checkExtraFiles(inputs []string) error {
	if strings.EqualFold(filepath.Ext(c.networkPath), ".gexf") {
		return usagef("--network writes GraphML, which Gephi opens too: name the file .graphml")
	}
	taken := slices.Concat(c.out.paths, []string{c.in.rejects}, inputs)
	for _, path := range []string{c.networkPath, c.postsPath} {
		if path == "" {
			continue
		}
		if slices.ContainsFunc(taken, func(other string) bool { return sameFile(path, other) }) {
			return usagef("%s is already an input or an output of this command", path)
		}
		if err := checkWritable(path); err != nil {
			return err
		}
		taken = append(taken, path)
	}
	return nil
}

// sameFile reports whether two paths name one file, which need not exist yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errors.Join(errA, errB) == nil {
		return os.SameFile(infoA, infoB)
	}
	fullA, errA := filepath.Abs(a)
	fullB, errB := filepath.Abs(b)
	return errors.Join(errA, errB) == nil && fullA == fullB
}
