package detect

import (
	"fmt"
	"slices"
	"testing"

	"github.com/throng/throng/internal/testkit/towntest"
)

func TestTheCommonestTagsAreThoseOfEnoughPeopleUpToALimit(t *testing.T) {
	town := towntest.New(1, 1, 0)
	var want []string
	for tag := range maxCategories + 100 {
		name := fmt.Sprintf("tag%03d", tag)
		for person := range 9 - tag/90 { // so the limit falls among equals
			town.Posts = append(town.Posts, towntest.Post{Author: fmt.Sprint(person), Tags: []string{name}}, towntest.Post{Author: "bot", Tags: []string{"jobs"}})
		}
		want = append(want, name)
	}
	posts := town.Table()
	if got := CommonestTags(posts.TagNames, posts); !slices.Equal(got, want[:maxCategories]) {
		t.Errorf("got %d tags: %v", len(got), got)
	}
}
