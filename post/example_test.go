package post_test

import (
	"fmt"

	"github.com/throng/throng/post"
)

func ExampleQuorum() {
	var people post.Quorum
	for _, author := range []uint64{7, 7, 8, 9} {
		people.AddAuthor(author, 1)
		fmt.Println(people.Met())
	}
	// Output:
	// false
	// false
	// false
	// true
}
