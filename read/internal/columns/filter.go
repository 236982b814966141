package columns

import (
	"bytes"
	"slices"
	"strings"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/hashtag"
)

// Condition keeps the rows in which a column has a value or, with Not, any other.
type Condition struct {
	Column, Value string
	Not           bool
}

// Filter is all the conditions on one column.
type Filter struct {
	Column          int
	wanted, refused []string
	// tagsIn, if not nil, finds the tags in a cell, any of which may match.
	tagsIn func(tags [][]byte, cell []byte) [][]byte
}

// Keeps reports whether a row with this cell passes.
func (f *Filter) Keeps(cell []byte) bool {
	cell = bytes.TrimSpace(cell)
	var tags []string
	if f.tagsIn != nil {
		tags = hashtag.Normal(f.tagsIn(nil, cell))
	}
	matches := func(value string) bool {
		return value == string(cell) || len(tags) > 0 && slices.Contains(tags, post.NormalTag(value))
	}
	return (len(f.wanted) == 0 || slices.ContainsFunc(f.wanted, matches)) && !slices.ContainsFunc(f.refused, matches)
}

// tagHolders are the fields that give tags, in the order in which they answer to the name "tags".
var tagHolders = []struct {
	Field
	tagsIn func(tags [][]byte, cell []byte) [][]byte
}{{Tags, hashtag.AppendListed}, {Category, hashtag.AppendCategory}, {Text, hashtag.AppendFromText}}

func (f *finder) findFilters() {
	for _, condition := range f.choices.Where {
		filter := Filter{Column: f.lookUp(condition.Column)}
		for _, holder := range tagHolders {
			byAlias := filter.Column == Absent && strings.EqualFold(condition.Column, "tags")
			if f.Has(holder.Field) && (byAlias || filter.Column == f.Column[holder.Field] && holder.Field != Text) {
				filter = Filter{Column: f.Column[holder.Field], tagsIn: holder.tagsIn}
			}
		}
		if filter.Column == Absent {
			f.require(advice.Where, condition.Column)
			continue
		}
		at := slices.IndexFunc(f.Where, func(known Filter) bool { return known.Column == filter.Column })
		if at < 0 {
			at, f.Where = len(f.Where), append(f.Where, filter)
		}
		if condition.Not {
			f.Where[at].refused = append(f.Where[at].refused, condition.Value)
		} else {
			f.Where[at].wanted = append(f.Where[at].wanted, condition.Value)
		}
	}
}
