package convert

import (
	"slices"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/hashtag"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

func (c *Converter) readWords() error {
	job, plan := c.job, c.plan
	hasTags := plan.Has(columns.Text) || plan.Has(columns.Tags) || plan.Has(columns.Category)
	if hasTags && (job.WithTags || job.WithUntaggedText) {
		if err := c.readTags(); err != nil {
			return err
		}
	}
	if !plan.Has(columns.Text) || !job.WithText && !job.WithUntaggedText {
		return nil
	}
	start := c.part.Len() - len(c.kept)
	for to, i := range c.kept {
		text := c.cell(i, columns.Text)
		if !job.WithText && len(c.part.Tags.At(start+to)) > 0 || scalar.IsMissing(text) {
			text = nil
		}
		if job.WithoutHashtags && plan.Has(columns.User) { // with no authors, equal texts tell of bots
			c.bare = hashtag.AppendWithout(c.bare[:0], text)
			text = c.bare
		}
		c.part.Text.Add(text...)
	}
	return nil
}

func (c *Converter) readTags() error {
	c.words, c.wordEnds = c.words[:0], c.wordEnds[:0]
	for _, i := range c.kept {
		start := len(c.words)
		if c.plan.Has(columns.Tags) {
			c.words = hashtag.AppendListed(c.words, c.cell(i, columns.Tags))
		}
		if c.plan.Has(columns.Category) {
			c.words = hashtag.AppendCategory(c.words, c.cell(i, columns.Category))
		}
		listed := len(c.words)
		if c.plan.Has(columns.Text) {
			c.words = hashtag.AppendFromText(c.words, c.cell(i, columns.Text))
		}
		if max(listed-start, len(c.words)-listed) > hashtag.MaxPerPost {
			return table.OnLine(int(c.Rows[i].Line), table.Errorf(table.ErrLimit, "a post has more than %d tags, the limit", hashtag.MaxPerPost))
		}
		c.wordEnds = append(c.wordEnds, len(c.words))
	}
	ids, start := c.tags.lookUp(c.words), 0
	for _, end := range c.wordEnds {
		AddDistinct(&c.part.Tags, ids[start:end])
		start = end
	}
	return nil
}

// AddDistinct adds a row of tags, each once.
func AddDistinct(tags *post.Lists[int32], ids []int32) {
	if len(tags.Starts) == 0 {
		tags.Starts = append(tags.Starts, 0)
	}
	items, start, seen := tags.Items, len(tags.Items), uint64(0)
	for _, id := range ids {
		bit := uint64(1) << (id & 63)
		if id != noName && (seen&bit == 0 || !slices.Contains(items[start:], id)) {
			items, seen = append(items, id), seen|bit
		}
	}
	tags.Items, tags.Starts = items, append(tags.Starts, uint32(len(items)))
}
