package engine

import (
	"slices"

	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/clusters"
	"github.com/throng/throng/paper/entropy"
	"github.com/throng/throng/paper/moran"
)

// proposer is a published method at work, under the names that it proposes by.
type proposer struct {
	names []string
	paper.Proposer
}

// proposers returns a new proposer for each published method that the options use, slowest first.
func proposers(options Options) []proposer {
	all := []proposer{
		{[]string{"moran", "topics"}, moran.NewProposer()},
		{[]string{clusters.Name}, clusters.NewProposer()},
		{[]string{entropy.Name}, entropy.NewProposer()},
	}
	return slices.DeleteFunc(all, func(p proposer) bool { return !slices.ContainsFunc(p.names, options.uses) })
}
