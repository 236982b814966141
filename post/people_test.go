package post

import (
	"testing"

	"pgregory.net/rapid"
)

func TestQuorumAgreesWithASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		posts := &Posts{Author: rapid.SliceOfN(rapid.Uint64Range(0, 4), 1, 6).Draw(t, "authors")}
		var halves [2]Quorum
		people, cut := map[int]bool{}, rapid.IntRange(0, 6).Draw(t, "cut")
		for i, author := range posts.Author {
			halves[min(i/max(cut, 1), 1)].Add(posts, i)
			if author == 0 {
				people[-1-i] = true
			} else {
				people[int(author)] = true
			}
		}
		halves[0].Merge(halves[1])
		if halves[0].Met() != (len(people) >= MinAuthors) {
			t.Fatalf("%d people, but met is %v", len(people), halves[0].Met())
		}
	})
}
