package live

import (
	"strconv"
	"time"

	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

// repeats drops the batches and the posts that a log has held before. It depends
// on nothing but the log, so an owner, its successor and an export all agree.
type repeats struct{ Batches, Posts memory }

// fresh returns the new posts in a record, and how many it dropped.
func (r *repeats) fresh(entry *record) (posts *post.Posts, dropped int, err error) {
	all, err := pack.Decode(entry.Data)
	if err != nil {
		return nil, 0, err
	}
	batch, err := strconv.ParseUint(entry.Header.Get(batchKey), 16, 64)
	switch {
	case err != nil:
		return nil, 0, err
	case r.Batches.meet(batch):
		posts = &post.Posts{}
	case len(all.ID) == 0:
		posts = all
	default:
		posts = r.freshByID(all)
	}
	return posts, all.Len() - posts.Len(), nil
}

// freshByID drops the posts that have come before with the same id, time and place. An id alone says
// little, since files and sources number their rows from 1. But among posts that are nearly
// all being sent again, one that has only moved has been corrected.
func (r *repeats) freshByID(all *post.Posts) *post.Posts {
	const copiesToACorrection = 10
	likeness, tally := make([]likeness, all.Len()), [copied + 1]int{}
	for i, id := range all.ID {
		if id != 0 {
			likeness[i] = r.Posts.compare(id, all.Time[i], all.Point(i))
			tally[likeness[i]]++
		}
	}
	corrected := tally[copied] >= copiesToACorrection*tally[sameID]
	return keep(all, func(i int) bool { return likeness[i] == unseen || likeness[i] == sameID && !corrected })
}

func (r *repeats) pass(watermark time.Time) {
	r.Batches.pass(watermark.Unix())
	r.Posts.pass(watermark.Unix())
}
